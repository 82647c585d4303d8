//! The conditions that a caller can wait for. Each is looked at again whenever the page reports a change.

mod reported;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::reported::{look_at_requests, look_at_titles, look_at_url};
use crate::agent::Agent;
use crate::deadline::Deadline;
use crate::navigation::{Stage, ignore_timeout};
use crate::refs::Identity;
use crate::target::{Located, RECHECK, Target};
use crate::window::Window;
use crate::{Call, Error, ErrorCode, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Predicate {
    #[serde(alias = "attached")]
    Exists,
    Visible,
    Hidden,
    #[serde(alias = "detached")]
    Gone,
    Enabled,
    Actionable,
    Value,
}

pub enum Condition {
    Pause(Duration),
    Element {
        target: Target,
        predicate: Predicate,
        value: Option<String>,
    },
    Text {
        text: String,
        count: Option<usize>,
    },
    Url(String),
    Title(String),
    Idle,
    Expression(String),
    Menu {
        open: bool,
    },
    /// With the messages that the last look saw.
    Notification(Option<HashSet<Message>>),
}

/// Where a message is shown, and its text.
type Message = (String, String);

/// What a look saw. Each condition fills its own fields.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Seen {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ref_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<String>,
}

#[derive(Default)]
struct Look {
    is_met: bool,
    seen: Seen,
    /// What was seen, in words for a timeout.
    account: String,
    /// It gets a ref only if the caller is told of it.
    element: Option<(Agent, Identity)>,
}

impl Look {
    fn new(is_met: bool, account: impl Into<String>, seen: Seen) -> Self {
        Self { is_met, seen, account: account.into(), element: None }
    }

    fn report(self, call: &Call) -> Seen {
        let Some((agent, identity)) = self.element else { return self.seen };
        let (role, name) = (Some(identity.role.clone()), Some(identity.name.clone()));
        let ref_id = Some(call.session.refs.lock().mention(&agent, identity).to_string());
        Seen { ref_id, role, name: name.filter(|name| !name.is_empty()), ..self.seen }
    }
}

pub fn wait(call: &Call, mut condition: Condition) -> Result<Seen> {
    let (window, deadline) = (condition.window(call)?, call.deadline.for_waiting());
    if let Condition::Pause(length) = condition {
        return pause(&window, &call.deadline, length);
    }
    let awaited = condition.to_string();
    let mut last = Look::new(false, "the page did not answer", Seen::default());
    let expiry = loop {
        let (revision, start) = (window.state().revision, Instant::now());
        match condition.look(call, &window) {
            Ok(look) if look.is_met => return Ok(look.report(call)),
            Ok(look) => last = look,
            Err(error) if error.code == ErrorCode::Timeout => {}
            Err(error) => return Err(error),
        }
        // A page that never rests keeps at least half of its time.
        std::thread::sleep(start.elapsed().min(RECHECK).min(deadline.remaining()));
        if let Err(expiry) = deadline.next_sleep(&awaited) {
            break expiry;
        }
        let changed = window.wait_until(&deadline.within(RECHECK), &awaited, |state| {
            Ok((state.revision != revision && !state.closed).then_some(()))
        });
        ignore_timeout(changed)?;
    };
    let message = format!("{}: {}", expiry.message, last.account);
    Err(Error { message, ..expiry }.with_details(json!({ "last_seen": last.report(call) })))
}

fn pause(window: &Window, deadline: &Deadline, length: Duration) -> Result<Seen> {
    if length > deadline.elapsed() + deadline.remaining() {
        return Err(
            Error::invalid("`ms` is longer than the call's time limit").suggest("Raise `timeout_ms`.")
        );
    }
    ignore_timeout(window.wait_until(&deadline.within(length), "the pause to end", |_| Ok(None)))?;
    Ok(Seen::default())
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Pause(_) => write!(f, "the pause to end"),
            Self::Element { value: Some(_), .. } => write!(f, "the target to hold the value"),
            Self::Element { predicate: Predicate::Exists, .. } => write!(f, "the target to exist"),
            Self::Element { predicate, .. } => {
                write!(f, "the target to be {}", format!("{predicate:?}").to_lowercase())
            }
            Self::Text { text, count: None } => write!(f, "the text {text:?}"),
            Self::Text { text, count: Some(count) } => write!(f, "{count} of the text {text:?}"),
            Self::Url(pattern) => write!(f, "a URL like {pattern:?}"),
            Self::Title(part) => write!(f, "a title with {part:?}"),
            Self::Idle => write!(f, "the network to be idle"),
            Self::Expression(_) => write!(f, "the expression to be truthy"),
            Self::Menu { open } => write!(f, "a menu to {}", if *open { "open" } else { "close" }),
            Self::Notification(_) => write!(f, "a notification"),
        }
    }
}

impl Condition {
    /// A ref names its own window.
    fn window(&self, call: &Call) -> Result<Arc<Window>> {
        match self {
            Self::Element { target: target @ Target::Ref(_), .. } => {
                target.locate(call).map(|located| located.agent.window).or_else(|_| call.window())
            }
            _ => call.window(),
        }
    }

    fn look(&mut self, call: &Call, window: &Arc<Window>) -> Result<Look> {
        // Switching windows meanwhile must not move the wait.
        let pinned = &call.on_window(window);
        let look = match self {
            Self::Pause(_) => Ok(Look::default()),
            Self::Title(part) => Ok(look_at_titles(call, window, part)),
            Self::Url(pattern) => Ok(look_at_url(window, pattern)),
            Self::Idle => Ok(look_at_requests(window)),
            Self::Expression(expression) => evaluate(pinned, window, expression),
            Self::Element { target, predicate, value } => {
                look_at_target(pinned, window, target, *predicate, value.as_deref())
            }
            Self::Text { text, count } => {
                let found = search(call, window, "findText", json!({ "text": text }))?;
                let is_met = count.map_or(found.is_met, |count| found.seen.count == Some(count));
                Ok(Look { is_met: is_met && (count.is_none() || is_parsed(window)), ..found })
            }
            Self::Menu { open } => search(call, window, "findMenus", json!({}))
                .map(|found| Look { is_met: found.is_met == *open, ..found }),
            Self::Notification(known) => look_at_messages(call, window, known),
        }?;
        if !look.is_met {
            // Nothing more will happen in a page that a dialog has stopped.
            window.state().check_usable()?;
        }
        Ok(look)
    }
}

/// Until then, what is absent may only not have arrived.
fn is_parsed(window: &Window) -> bool {
    window.state().loads.stage >= Stage::DomContentLoaded
}

/// Asks the agent of every frame, and has each report its next change.
fn ask_frames<T: DeserializeOwned>(
    call: &Call,
    window: &Arc<Window>,
    method: &str,
    args: &Value,
) -> Result<Vec<(Agent, T)>> {
    loop {
        let (main, mut answers) = (Agent::main(window, &call.deadline)?, Vec::new());
        for agent in main.all() {
            answers.extend(agent.call_unless_gone(call, method, args)?.map(|answer| (agent, answer)));
        }
        if !main.is_gone() {
            return Ok(answers);
        }
        call.deadline.next_sleep("the page to stop navigating")?;
    }
}

/// Met if anything is found.
fn search(call: &Call, window: &Arc<Window>, method: &str, args: Value) -> Result<Look> {
    #[derive(Deserialize)]
    struct Found {
        count: usize,
        first: Option<Identity>,
        text: Option<String>,
    }
    let mut answers = Vec::new();
    for (agent, found) in ask_frames::<Found>(call, window, method, &args)? {
        if found.count > 0 && problem_of_frames(call, &agent, Predicate::Visible)?.is_none() {
            answers.push((agent, found));
        }
    }
    let count = answers.iter().map(|(_, found)| found.count).sum();
    let first = answers.into_iter().find_map(|(agent, found)| Some(((agent, found.first?), found.text)));
    let (element, text) = first.unzip();
    let seen = Seen { count: Some(count), text: text.flatten(), ..Seen::default() };
    Ok(Look { element, ..Look::new(count > 0, format!("the page shows {count}"), seen) })
}

#[derive(Deserialize)]
struct Standing {
    identity: Identity,
    value: Option<String>,
    /// Why the predicate does not hold.
    problem: Option<String>,
}

/// Why the predicate does not hold for one of the frames around the agent's document.
fn problem_of_frames(call: &Call, agent: &Agent, predicate: Predicate) -> Result<Option<String>> {
    let Some(parent) = agent.parent()? else { return Ok(None) };
    let args = json!({ "target": { "by": "frame", "frame": agent.frame.id }, "predicate": predicate });
    match parent.call_unless_gone::<Standing>(call, "standing", args)?.and_then(|standing| standing.problem) {
        None => problem_of_frames(call, &parent, predicate),
        problem => Ok(problem),
    }
}

fn look_at_target(
    call: &Call,
    window: &Arc<Window>,
    target: &Target,
    predicate: Predicate,
    value: Option<&str>,
) -> Result<Look> {
    let look_at = |target: &Target| -> Result<Look> {
        let located: Located = target.locate(call)?;
        let standing: Standing =
            located.call(call, "standing", json!({ "predicate": predicate, "value": value }))?;
        let seen = Seen { value: standing.value.map(Value::from), ..Seen::default() };
        let of_frames = |predicate| problem_of_frames(call, &located.agent, predicate);
        let problem = match (predicate, standing.problem) {
            (Predicate::Visible | Predicate::Actionable, None) => of_frames(predicate)?,
            (Predicate::Hidden, Some(_)) if of_frames(Predicate::Visible)?.is_some() => None,
            (_, problem) => problem,
        };
        let look = Look::new(problem.is_none(), problem.unwrap_or_default(), seen);
        Ok(Look { element: Some((located.agent, standing.identity)), ..look })
    };
    ask_frames::<()>(call, window, "watch", &Value::Null)?;
    let was_parsed = is_parsed(window);
    let error = match look_at(target) {
        Err(error) => error,
        look => return look,
    };
    let (is_ref, awaits_absence) =
        (matches!(target, Target::Ref(_)), matches!(predicate, Predicate::Hidden | Predicate::Gone));
    let unmet = Look::new(false, error.message.clone(), Seen::default());
    match (error.code, predicate) {
        (ErrorCode::ElementNotFound, _) => Ok(Look { is_met: awaits_absence && was_parsed, ..unmet }),
        (ErrorCode::StaleRef, _) if is_ref && awaits_absence => Ok(Look { is_met: true, ..unmet }),
        // A twin may yet replace an element, but its document never comes back.
        (ErrorCode::StaleRef, _) if !is_ref || target.locate(call).is_ok() => Ok(unmet),
        (ErrorCode::AmbiguousTarget, Predicate::Gone) => Ok(unmet),
        // The candidates are all shown, or else all hidden, so one stands for the rest.
        (ErrorCode::AmbiguousTarget, Predicate::Exists | Predicate::Visible | Predicate::Hidden) => {
            let first =
                error.details.as_ref().and_then(|details| details["candidates"][0]["ref_id"].as_str());
            match look_at(&Target::parse(first.ok_or_else(|| error.clone())?)?) {
                Err(error) if error.code == ErrorCode::StaleRef => Ok(unmet),
                look => look,
            }
        }
        _ => Err(error),
    }
}

/// A script that throws has not become true yet: what it reads may still be on its way.
fn evaluate(call: &Call, window: &Arc<Window>, expression: &str) -> Result<Look> {
    ask_frames::<()>(call, window, "watch", &Value::Null)?;
    match call.run_named("eval", json!({ "expression": expression })) {
        Ok(data) => {
            let value = serde_json::from_str::<Value>(data.get()).map_err(Error::internal)?["value"].take();
            let is_odd_zero =
                value["__type"].is_string() && (value["value"] == "NaN" || value["value"] == "0");
            let is_falsy = value.is_null() || value == false || value == "" || value == 0.0 || is_odd_zero;
            Ok(Look::new(!is_falsy, format!("it is {value}"), Seen { value: Some(value), ..Seen::default() }))
        }
        Err(error) if error.code == ErrorCode::ScriptError && !error.message.contains("SyntaxError") => {
            Ok(Look::new(false, error.message, Seen::default()))
        }
        Err(error) => Err(error),
    }
}

fn look_at_messages(call: &Call, window: &Arc<Window>, known: &mut Option<HashSet<Message>>) -> Result<Look> {
    let mut messages = Vec::new();
    for (agent, regions) in ask_frames::<Vec<(u32, String)>>(call, window, "liveMessages", &Value::Null)? {
        messages.extend(regions.into_iter().map(|(id, text)| (format!("{} {id}", agent.frame.id), text)));
    }
    messages.extend(window.state().notification.clone().map(|(id, text)| (id.to_string(), text)));
    let new = known.as_ref().and_then(|known| messages.iter().find(|message| !known.contains(*message)));
    let seen = Seen { text: new.or(messages.last()).map(|(_, text)| text.clone()), ..Seen::default() };
    let look = Look::new(new.is_some(), "none is new", seen);
    *known = Some(messages.into_iter().collect());
    Ok(look)
}
