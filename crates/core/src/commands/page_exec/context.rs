//! What a command is aimed at: its window, its frame and its element.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::args::Args;
use super::table::{Access, Row};
use super::{Executed, page};
use crate::agent::Agent;
use crate::commands::eval::frame_labelled;
use crate::refs::{Identity, Ref};
use crate::target::{Located, Query, Target};
use crate::{Call, Delivery, Error, ErrorCode, Result};

/// What a session keeps between commands.
#[derive(Default)]
pub(crate) struct Memory {
    pub(super) eval_enabled: bool,
    /// The selected element's frame and id.
    selected: Option<(String, u32)>,
}

pub struct Context<'a> {
    /// Aimed at the window, whichever is current by the time of an approval.
    pub call: Call<'a>,
    pub args: Args,
    /// What the host chose.
    pub files: Vec<PathBuf>,
    row: &'static Row,
    /// The child frame that `pageId` names.
    pub frame: Option<Agent>,
    /// The document and element that the host was asked about.
    pub asked_about: Option<Agent>,
    element: Option<Query>,
}

#[derive(Deserialize)]
struct Match {
    id: u32,
    count: usize,
}

impl<'a> Context<'a> {
    pub fn new(call: &Call<'a>, row: &'static Row, args: Args) -> Result<Self> {
        let (window, frame) =
            match (args.page_id.as_deref().map(str::trim).filter(|id| !id.is_empty()), &args.r#ref) {
                (Some(id), _) => match call.session.window(Some(id)) {
                    Err(error) if error.code == ErrorCode::WindowNotFound => {
                        let frame = page::frame_with_id(call, id)
                            .transpose()
                            .or_else(|| frame_labelled(call, id).transpose());
                        let frame = frame.ok_or(error)??;
                        (frame.window.clone(), Some(frame))
                    }
                    window => (window?, None),
                },
                (None, Some(text)) => (parse_ref(text)?.locate(call)?.agent.window, None),
                (None, None) => (call.window()?, None),
            };
        if call.named_window().is_some() && call.window()?.id != window.id {
            return Err(Error::invalid("`pageId` is not in `window`"));
        }
        Ok(Self {
            call: call.on_window(&window),
            args,
            files: Vec::new(),
            row,
            frame,
            asked_about: None,
            element: None,
        })
    }

    pub fn agent(&self) -> Result<Agent> {
        let fixed = self.asked_about.as_ref().or(self.frame.as_ref()).cloned();
        fixed.map_or_else(|| Agent::main(&self.call.window()?, &self.call.deadline), Ok)
    }

    /// The element that the arguments name, or else the selected one.
    pub fn target(&self) -> Result<Option<Target>> {
        let query = match (&self.element, &self.args) {
            (Some(element), _) => element.clone(),
            (_, Args { r#ref: Some(text), .. }) => return parse_ref(text).map(Some),
            (_, Args { selector: Some(css), .. }) => Query::Css { css: css.clone() },
            (_, Args { xpath: Some(xpath), .. }) => Query::Xpath { xpath: xpath.clone() },
            _ => return Ok(self.selected()),
        };
        Ok(Some(self.in_frame(query)))
    }

    pub fn in_frame(&self, query: Query) -> Target {
        let frame = self.asked_about.as_ref().or(self.frame.as_ref()).map(|agent| agent.frame.id.clone());
        Target::InFrame { frame, query }
    }

    fn selected(&self) -> Option<Target> {
        let (frame, id) = self.call.session.page_exec.lock().selected.clone()?;
        let is_here = self.frame.as_ref().is_none_or(|named| named.frame.id == frame);
        is_here.then_some(Target::InFrame { frame: Some(frame), query: Query::Held { id } })
    }

    pub fn required_target(&self) -> Result<Target> {
        self.target()?.ok_or_else(|| {
            Error::new(ErrorCode::ElementNotFound, "no element is named, and none is selected")
                .suggest("Pass `selector`, `xpath` or `ref`, or first run DOM.querySelector.")
                .or_delivery(Delivery::NotDelivered)
        })
    }

    /// A read takes the first match, as `querySelector` does. A change does not guess.
    fn first_match(&self) -> Result<(Located, Match)> {
        let only = !matches!(self.row.access, Access::Reads);
        let find = || {
            let located = self.required_target()?.locate(&self.call)?;
            let found: Match = located.call(&self.call, "firstMatch", json!({ "only": only }))?;
            Ok((Located { query: Query::Held { id: found.id }, ..located }, found))
        };
        find().map_err(|error: Error| error.or_delivery(Delivery::NotDelivered))
    }

    pub fn element(&self) -> Result<Located> {
        Ok(self.first_match()?.0)
    }

    pub fn name(&self) -> &'static str {
        self.row.name
    }

    fn agent_arguments(&self) -> Value {
        let mut arguments = json!(self.args);
        arguments["mayRunScripts"] = self.call.session.options().allow_eval.into();
        arguments["limitMs"] = json!(self.call.deadline.remaining().as_millis());
        arguments
    }

    pub fn on_document(&self) -> Result<Executed> {
        self.agent()?.call(&self.call, self.row.name, self.agent_arguments())
    }

    pub fn on_element(&self) -> Result<Executed> {
        let (located, found) = self.first_match()?;
        self.on_match(&located, &found)
    }

    fn on_match(&self, located: &Located, found: &Match) -> Result<Executed> {
        let mut executed: Executed = located.call(&self.call, self.row.name, self.agent_arguments())?;
        if found.count > 1 {
            let first = format!("this is the first of {} matches", found.count);
            executed.note = Some(executed.note.map_or(first.clone(), |note| format!("{first}; {note}")));
        }
        Ok(executed)
    }

    /// A failure leaves nothing selected, or the next command would reach the earlier element.
    pub fn select(&self) -> Result<Executed> {
        let found = self.first_match();
        self.clear_selection();
        let (located, found) = found?;
        let executed = self.on_match(&located, &found)?;
        self.call.session.page_exec.lock().selected = Some((located.agent.frame.id.clone(), found.id));
        Ok(executed)
    }

    pub fn clear_selection(&self) -> Executed {
        let selected = self.call.session.page_exec.lock().selected.take();
        let windows = self.call.session.windows.all();
        let holder = |(frame, _): &(String, u32)| {
            windows.iter().find_map(|window| Agent::if_started(window)?.other(frame))
        };
        selected.as_ref().and_then(holder).inspect(|agent| agent.tell("clearOutline"));
        Executed::of(json!({ "cleared": selected.is_some() }))
    }

    /// From here on the command holds to this element as it is now.
    pub fn about_element(&mut self, verb: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Introduced {
            identity: Identity,
            description: String,
        }
        let located = self.element()?;
        let Introduced { identity, description } = located.call(&self.call, "introduce", json!({}))?;
        (self.asked_about, self.element) = (Some(located.agent), Some(Query::Shown(identity)));
        Ok(format!("{verb} {description}"))
    }
}

fn parse_ref(text: &str) -> Result<Target> {
    Ref::parse(text)
        .map(Target::Ref)
        .ok_or_else(|| Error::invalid("`ref` must be a ref from a snapshot, such as `e5`"))
}
