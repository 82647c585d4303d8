//! The commands that are actions.

use std::time::Duration;

use super::{Context, Executed};
use crate::Result;
use crate::action::{Action, Manner, Stroke};
use crate::commands::act::{Chord, Click};
use crate::target::{Query, Target};

fn manner(context: &Context) -> Manner {
    Manner { observe: context.args.observe.unwrap_or_default(), ..Manner::default() }
}

fn act(
    context: &Context,
    name: &'static str,
    body: impl FnOnce(&mut Action) -> Result<()>,
) -> Result<Executed> {
    Action::perform(&context.call, name, manner(context), body).map(Executed::of)
}

/// Keys go to the focus, unless an element is named or selected.
fn keyboard_target(context: &Context) -> Result<Target> {
    let focused = Query::Css { css: ":focus".into() };
    Ok(match context.target()? {
        Some(target) => target,
        None if context.frame.is_some() => context.in_frame(focused),
        None => Target::Query(focused),
    })
}

pub fn click(context: &mut Context) -> Result<Executed> {
    let click =
        Click { target: Some(context.required_target()?), manner: manner(context), ..Click::default() };
    context.call.run(click).map(Executed::of)
}

pub fn hover(context: &mut Context) -> Result<Executed> {
    act(context, "hover", |action| action.hover(&context.required_target()?))
}

pub fn focus(context: &mut Context) -> Result<Executed> {
    act(context, "focus", |action| action.focus(&context.required_target()?))
}

pub fn blur(context: &mut Context) -> Result<Executed> {
    act(context, "blur", |action| action.blur(&keyboard_target(context)?))
}

pub fn set_value(context: &mut Context) -> Result<Executed> {
    let value = context.args.value.as_deref().unwrap_or_default();
    act(context, "fill", |action| action.fill_and_commit(&context.required_target()?, value))
}

pub fn type_text(context: &mut Context) -> Result<Executed> {
    let text = context.args.text.as_deref().unwrap_or_default();
    act(context, "type", |action| action.type_text(&keyboard_target(context)?, text, Duration::ZERO, false))
}

pub fn insert_text(context: &mut Context) -> Result<Executed> {
    let text = context.args.text.as_deref().unwrap_or_default();
    act(context, "insert_text", |action| action.insert_text(&keyboard_target(context)?, text))
}

pub fn press(context: &mut Context) -> Result<Executed> {
    let key = Chord::parse(context.args.key.as_deref().unwrap_or_default())?;
    let body = || context.in_frame(Query::Css { css: ":focus, body:not(:focus-within)".into() });
    let target = context.target()?.or_else(|| context.frame.is_some().then(body));
    act(context, "press", |action| action.press(target.as_ref(), key, Stroke::Press))
}

pub fn scroll_into_view(context: &mut Context) -> Result<Executed> {
    act(context, "scroll", |action| action.scroll_into_view(&context.required_target()?))
}
