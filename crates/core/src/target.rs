//! The ways to name an element, and finding the frame that holds it.

use std::borrow::Cow;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::refs::{Identity, Ref, Sighting};
use crate::{Call, Error, ErrorCode, Result, arguments};

pub(crate) const MAX_SELECTOR_CHARS: usize = 100_000;
/// How often to look again at a page that reports no change: styles and layout change silently.
pub(crate) const RECHECK: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Ref(Ref),
    Query(Query),
    /// In the frame with this id alone. None is the main frame.
    InFrame {
        frame: Option<String>,
        query: Query,
    },
}

/// What the page agent's `resolve` takes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Query {
    Shown(Identity),
    Walked(Sighting),
    /// By the agent's id, whatever it has become.
    Held {
        id: u32,
    },
    /// The element of a child frame.
    Frame {
        frame: String,
    },
    Xpath {
        xpath: String,
    },
    Css {
        css: String,
    },
    Text {
        text: String,
    },
    Role {
        role: Option<String>,
        name: Option<String>,
    },
    /// A CSS selector if it matches, else visible text or a label.
    Bare {
        text: String,
    },
}

impl Target {
    pub fn parse(text: &str) -> Result<Self> {
        arguments::check_length("the target", text, MAX_SELECTOR_CHARS)?;
        let text = text.trim();
        if let Some(parsed) = Ref::parse(text).or_else(|| ref_of_line(text)) {
            return Ok(Self::Ref(parsed));
        }
        // Command lines can only pass the object form as text.
        if let Ok(object @ Value::Object(_)) = serde_json::from_str(text) {
            return Self::from_json(object);
        }
        let (rest, query): (_, fn(String) -> Query) = match text.split_once('=') {
            Some(("css", css)) => (css.trim(), |css| Query::Css { css }),
            Some(("text", text)) => (unquote(text.trim()), |text| Query::Text { text }),
            _ => (text, |text| Query::Bare { text }),
        };
        if rest.trim().is_empty() {
            return Err(Error::invalid("the target is empty"));
        }
        Ok(Self::Query(query(rest.to_owned())))
    }

    fn from_json(value: Value) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct RoleAndName {
            role: Option<String>,
            name: Option<String>,
        }
        match value {
            Value::String(text) => Self::parse(&text),
            // A match, a candidate or a node of a tree stands for its ref.
            Value::Object(mut shown) if shown.contains_key("ref_id") => {
                let wanted = shown["ref_id"].take();
                let refusal = || Error::invalid(format!("the `ref_id` {wanted} is not a ref such as e5"));
                wanted.as_str().and_then(Ref::parse).map(Self::Ref).ok_or_else(refusal)
            }
            Value::Object(_) => match serde_json::from_value(value) {
                Ok(RoleAndName { role, name })
                    if role.iter().chain(&name).all(|text| text.trim().is_empty()) =>
                {
                    Err(Error::invalid("the target needs a role or a name"))
                }
                Ok(RoleAndName { role, name }) => Ok(Self::Query(Query::Role { role, name })),
                Err(cause) => Err(Error::invalid(cause.to_string())),
            },
            _ => Err(Error::invalid("a target is a string or {role, name}")),
        }
    }

    /// Whether it was written as just this word.
    pub(crate) fn is_word(&self, word: &str) -> bool {
        matches!(self, Self::Query(Query::Bare { text }) if text.eq_ignore_ascii_case(word))
    }

    /// The frame that holds the element, and what to ask its agent for.
    pub(crate) fn locate(&self, call: &Call) -> Result<Located> {
        match self {
            Self::Ref(wanted) => locate_ref(call, wanted),
            Self::Query(query) => Ok(Located { agent: frame_with_match(call, query)?, query: query.clone() }),
            Self::InFrame { frame, query } => {
                let main = Agent::main(&call.window()?, &call.deadline)?;
                let left = || {
                    Error::new(ErrorCode::StaleRef, "the element's document is not in this window any more")
                };
                let agent =
                    frame.as_ref().map_or(Some(main.clone()), |id| main.other(id)).ok_or_else(left)?;
                Ok(Located { agent, query: query.clone() })
            }
        }
    }

    /// Repeats `attempt` as the page changes, until it stops failing for a reason that may pass: the
    /// element is missing or not actionable. Such a failure must have changed nothing.
    pub(crate) fn attempt<T>(
        &self,
        call: &Call,
        mut attempt: impl FnMut(&Located) -> Result<T>,
    ) -> Result<T> {
        loop {
            let located = self.locate(call)?;
            let error = match attempt(&located) {
                Ok(outcome) => return Ok(outcome),
                Err(error) => error,
            };
            let is_replaceable = error.code == ErrorCode::StaleRef
                && matches!(self, Self::Query(_) | Self::InFrame { frame: None, .. });
            wait_to_retry(call, &located.agent, error, is_replaceable)?;
        }
    }
}

/// [`Target::attempt`] for an element that the agent already holds.
pub(crate) fn until_ready<T>(
    call: &Call,
    agent: &Agent,
    mut attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    loop {
        match attempt() {
            Err(error) => wait_to_retry(call, agent, error, false)?,
            outcome => return outcome,
        }
    }
}

/// Gives the error back unless it may pass and there is time.
fn wait_to_retry(call: &Call, agent: &Agent, error: Error, is_replaceable: bool) -> Result<()> {
    let is_unready = error.details.as_ref().is_some_and(|details| details["actionable"] == false);
    let may_pass = is_replaceable || is_unready || error.code == ErrorCode::ElementNotFound;
    if !may_pass || error.disposition.is_some() || call.deadline.patience().is_zero() {
        return Err(error);
    }
    agent.wait_for_change(call, call.deadline.patience().min(RECHECK))?;
    if call.deadline.remaining().is_zero() { Err(error) } else { Ok(()) }
}

pub(crate) struct Located {
    pub agent: Agent,
    pub query: Query,
}

impl Located {
    /// Runs an agent method on the element, which it gets as the `target` member of `args`.
    pub fn call<T: DeserializeOwned>(&self, call: &Call, method: &str, mut args: Value) -> Result<T> {
        args["target"] = json!(self.query);
        self.agent.call(call, method, args)
    }
}

impl Agent {
    /// Fails if a frame around this document is hidden or behind a modal, which the document cannot tell.
    pub fn check_shown(&self, call: &Call) -> Result<()> {
        let Some(parent) = self.parent()? else { return Ok(()) };
        parent.call::<()>(call, "checkFrame", json!({ "frame": self.frame.id }))?;
        parent.check_shown(call)
    }

    /// Returns when the document changes or goes away, or after `limit`.
    pub fn wait_for_change(&self, call: &Call, limit: Duration) -> Result<()> {
        self.call_unless_gone::<()>(call, "changed", json!({ "limitMs": limit.as_millis() })).map(drop)
    }
}

/// A line of a snapshot that was copied whole: `e4 textbox "Title"`.
fn ref_of_line(line: &str) -> Option<Ref> {
    let (first, rest) = line.split_once(' ')?;
    let (role, _) = rest.split_once(" \"")?;
    Ref::parse(first).filter(|_| role.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

fn locate_ref(call: &Call, wanted: &Ref) -> Result<Located> {
    let (source, query) = call.session.refs.lock().shown(wanted)?;
    let stale =
        |cause| Error::new(ErrorCode::StaleRef, format!("{wanted} {cause}")).suggest("Take a new snapshot.");
    let window = source.window.upgrade().filter(|window| !window.state().closed);
    let window = window.ok_or_else(|| stale("is from a window that has closed"))?;
    if call.named_window().is_some() && call.window()?.id != window.id {
        return Err(stale(&format!("is from window {}", window.id)));
    }
    let agent = Agent { window, frame: source.frame };
    if agent.is_gone() {
        return Err(stale("is from a page or frame that has since been left"));
    }
    Ok(Located { agent, query })
}

/// The one frame whose match is best, or else the main frame, whose agent then says what is wrong.
fn frame_with_match(call: &Call, query: &Query) -> Result<Agent> {
    let main = Agent::main(&call.window()?, &call.deadline)?;
    let agents = main.all();
    if agents.len() == 1 {
        return Ok(main);
    }
    let args = json!({ "target": query });
    let mut found = Vec::new();
    for agent in agents {
        // Lower is a closer kind of match.
        let rank: Option<Option<u32>> = agent.call_unless_gone(call, "rank", &args)?;
        found.extend(rank.flatten().map(|rank| (agent, rank)));
    }
    if found.len() > 1 {
        found.iter_mut().filter(|(agent, _)| agent.check_shown(call).is_err()).for_each(|it| it.1 = u32::MAX);
    }
    let best = found.iter().map(|&(_, rank)| rank).min();
    found.retain(|&(_, rank)| Some(rank) == best);
    if found.len() <= 1 {
        return Ok(found.pop().map_or(main, |(agent, _)| agent));
    }
    let mut matches = Vec::new();
    for (agent, _) in &found {
        let identities: Option<Vec<Identity>> = agent.call_unless_gone(call, "matches", &args)?;
        matches.extend(identities.into_iter().flatten().map(|identity| (agent, identity)));
    }
    let mut refs = call.session.refs.lock();
    let candidates: Vec<Value> = matches
        .into_iter()
        .take(10)
        .map(|(agent, identity)| {
            let ref_id = refs.mention(agent, identity.clone()).to_string();
            json!({ "role": identity.role, "name": identity.name, "ref_id": ref_id })
        })
        .collect();
    Err(Error::new(
        ErrorCode::AmbiguousTarget,
        format!("the target matches elements in {} frames", found.len()),
    )
    .suggest("Use the ref of one candidate.")
    .with_details(json!({ "candidates": candidates })))
}

fn unquote(text: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl JsonSchema for Target {
    fn schema_name() -> Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A ref (`e5`), `css=…`, `text=…`, `{role, name}`, or a selector, text or label.",
            "type": ["string", "object"],
        })
    }
}
