//! The commands that run a caller's script or request.

use serde_json::{Value, json};

use super::{Context, Executed, page};
use crate::commands::eval::{Eval, Evaluated};
use crate::target::{Query, Target};
use crate::{Delivery, Error, ErrorCode, Result};

/// A function of any value. A getter that throws leaves its error.
const OWN_PROPERTIES: &str = "(value) => Object.fromEntries(Object.getOwnPropertyNames(value).map((name) => {
    try { return [name, value[name]] } catch (error) { return [name, error] } }))";
const PROPERTY_DEPTH: u32 = 2;
const MAX_PROPERTIES: u32 = 500;

pub fn set_eval_enabled(context: &mut Context) -> Result<Executed> {
    context.call.check_scripts_allowed()?;
    let enabled = context.args.enabled == Some(true);
    context.call.session.page_exec.lock().eval_enabled = enabled;
    Ok(Executed::of(json!({ "enabled": enabled })))
}

pub fn evaluate(context: &mut Context) -> Result<Executed> {
    let Evaluated { mut value, note, .. } =
        run(context, "(value) => [typeof value, value]", Eval::default())?;
    let (kind, value) = match value.as_array_mut().map(Vec::as_mut_slice) {
        Some([kind, _]) if kind == "undefined" => (kind.take(), Value::Null),
        Some([kind, value]) => (kind.take(), value.take()),
        _ => return Err(Error::new(ErrorCode::ScriptError, "the script's value could not be read")),
    };
    Ok(Executed { note: note.map(str::to_owned), ..Executed::of(json!({ "type": kind, "value": value })) })
}

pub fn properties(context: &mut Context) -> Result<Executed> {
    match (&context.args.expression, context.args.target_count()) {
        (None, _) => context.on_element(),
        (Some(_), 0) => {
            let limits = Eval {
                max_depth: Some(PROPERTY_DEPTH),
                max_entries: Some(MAX_PROPERTIES),
                ..Eval::default()
            };
            run(context, OWN_PROPERTIES, limits).map(|evaluated| Executed::of(evaluated.value))
        }
        _ => Err(Error::invalid("pass `expression` or an element, not both")),
    }
}

/// Gives what the function `finish` makes of the caller's value.
fn run(context: &Context, finish: &str, limits: Eval) -> Result<Evaluated> {
    let Context { call, args, .. } = context;
    call.check_scripts_allowed()?;
    if !call.session.page_exec.lock().eval_enabled {
        return Err(Error::new(
            ErrorCode::PolicyDenied,
            format!("{} runs no script until that is enabled", context.name()),
        )
        .suggest("First run Runtime.setEvalEnabled with {\"enabled\": true}.")
        .or_delivery(Delivery::NotDelivered));
    }
    let agent = page::numbered_frame(call, context.agent()?, args.context_id.unwrap_or(0))?;
    let body: String = agent.call(call, "functionBody", &args.expression)?;
    let expression = match args.await_promise {
        Some(false) => format!("({finish})((() => {{{body}\n}})())"),
        _ => format!("({finish})(await (async () => {{{body}\n}})())"),
    };
    let root =
        Target::InFrame { frame: Some(agent.frame.id.clone()), query: Query::Css { css: ":root".into() } };
    call.run(Eval { expression, frame: agent.parent()?.map(|_| root), ..limits })
}

pub fn fetch(context: &mut Context) -> Result<Executed> {
    let url = page::resource_url(context, context.args.url.as_deref().unwrap_or_default())?;
    context.args.url = Some(url.into());
    context.on_document().map_err(|error| match error.code {
        ErrorCode::InvalidArgs => error,
        _ => error.or_delivery(Delivery::DeliveryUncertain),
    })
}
