//! Running a caller's script.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::target::{Query, Target};
use crate::window::WindowState;
use crate::{Call, Delivery, Error, ErrorCode, Result};

const AWAITED: &str = "the script to finish";
/// In bytes. The UI thread parses such a script.
const LONGEST_QUICK_SCRIPT: usize = 8192;
/// JSON parsers stop at 128 levels, and a reply adds some.
const MAX_DEPTH: u32 = 64;
/// How long a page that a script went to gets to become readable.
const NAVIGATION_GRACE: Duration = Duration::from_secs(5);

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Eval>()]
}

/// Run JavaScript in the page and return its value. A promise is awaited.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Eval {
    /// An expression, or statements: the last expression or a `return` gives the value.
    pub expression: String,
    /// An iframe or an element in one, or a frame's name or part of its URL. Default: the main frame.
    pub frame: Option<Target>,
    /// How deep to follow the value, up to 64. Default: 20.
    pub max_depth: Option<u32>,
    /// Of each array or object. Default: what fits in 16 million characters.
    pub max_entries: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Evaluated {
    /// What JSON lacks, and each cut, is an object with a `__type`.
    pub value: Value,
    /// The value is null because the script gave `undefined`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub undefined: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
}

impl Command for Eval {
    const NAME: &'static str = "eval";
    const EFFECT: EffectClass = EffectClass::Dangerous;
    const POSITIONAL: &'static [&'static str] = &["expression"];
    type Output = Evaluated;

    fn run(self, call: &Call) -> Result<Evaluated> {
        call.check_scripts_allowed()?;
        let usual = Limits::default();
        let limits = Limits {
            depth: self.max_depth.unwrap_or(usual.depth),
            entries: self.max_entries.unwrap_or(usual.entries),
        };
        if limits.depth > MAX_DEPTH {
            return Err(Error::invalid(format!("`max_depth` is over the limit of {MAX_DEPTH}")));
        }
        let agent = match &self.frame {
            Some(frame) => frame_named_by(call, frame)?,
            None => Agent::main(&call.window()?, &call.deadline)?,
        };
        let mark = agent.window.state().loads.mark();
        let evaluated = agent.run_script(call, &self.expression, limits)?;
        match agent.window.follow_navigation(&call.within(NAVIGATION_GRACE), mark) {
            Err(error) if error.code == ErrorCode::Cancelled => Err(error),
            // The script has its value, whatever has become of the page.
            _ => Ok(evaluated),
        }
    }
}

/// Where a value is cut.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Limits {
    pub depth: u32,
    pub entries: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 20, entries: 1_000_000 }
    }
}

impl Call<'_> {
    /// The gate for everything that runs a caller's script.
    pub(crate) fn check_scripts_allowed(&self) -> Result<()> {
        if self.session.options().allow_eval {
            return Ok(());
        }
        Err(Error::new(ErrorCode::PolicyDenied, "this session runs no scripts: `allow_eval` is false")
            .suggest("Read the page with `snapshot`, `get` or `read`.")
            .or_delivery(Delivery::NotDelivered))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Value(Value),
    Undefined,
    Thrown(Thrown),
}

#[derive(Serialize, Deserialize)]
struct Thrown {
    name: String,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<String>,
}

impl Agent {
    /// Runs a caller's script, once, in the page's own world of this frame. What it throws is
    /// `SCRIPT_ERROR`, with `{name, message, stack?}` as the details.
    pub(crate) fn run_script(&self, call: &Call, source: &str, limits: Limits) -> Result<Evaluated> {
        #[derive(Deserialize)]
        struct InChildFrame {
            outcome: String,
            isolated: bool,
        }
        call.check_scripts_allowed()?;
        // Without a call or an assignment, a script only reads.
        let settings = json!({ "limits": limits, "mayNavigate": source.contains(['(', '=', '`']) });
        let InChildFrame { outcome, isolated } = if self.window.state().frames.is_main(&self.frame) {
            InChildFrame { outcome: self.run_in_main_frame(call, source, &settings)?, isolated: false }
        } else {
            self.call(call, "runScript", json!({ "source": source, "settings": settings })).map_err(
                |error| match error.code {
                    ErrorCode::StaleRef => left_early(),
                    ErrorCode::Timeout => call.deadline.next_sleep(AWAITED).err().unwrap_or(error),
                    _ => error,
                },
            )?
        };
        let note =
            isolated.then_some("the frame forbids scripts, so this one saw its DOM but not its variables");
        match serde_json::from_str(&outcome).map_err(Error::internal)? {
            Outcome::Value(value) => {
                let uncalled =
                    (value["__type"] == "function").then_some("to run a function, call it: `(() => …)()`");
                Ok(Evaluated { value, undefined: false, note: note.or(uncalled) })
            }
            Outcome::Undefined => Ok(Evaluated { value: Value::Null, undefined: true, note }),
            Outcome::Thrown(thrown) => {
                let error =
                    Error::new(ErrorCode::ScriptError, format!("{}: {}", thrown.name, thrown.message));
                let error = error.with_details(json!(thrown));
                Err(Error { suggestion: note.map(|note| format!("Note that {note}.")), ..error })
            }
        }
    }

    fn run_in_main_frame(&self, call: &Call, source: &str, settings: &Value) -> Result<String> {
        let can_answer = |state: &WindowState| {
            state.check_usable()?;
            state.frames.get(&self.frame.id).map(drop).ok_or_else(left_early)
        };
        let run = |body: String, check_syntax: bool| {
            self.window.ask(&call.deadline, AWAITED, can_answer, |view, done| {
                view.run_in_page(body, check_syntax, settings.to_string(), done)
            })
        };
        // Most scripts are one short expression, which needs no trip to the agent's parser.
        let expression = source.trim_end().trim_end_matches(';');
        if source.len() <= LONGEST_QUICK_SCRIPT
            && let Some(outcome) = run(format!("return ({expression}\n)"), true)?
        {
            return Ok(outcome);
        }
        run(self.call(call, "functionBody", source)?, false).map(Option::unwrap_or_default)
    }
}

fn left_early() -> Error {
    Error::new(ErrorCode::ScriptError, "the page navigated before the script finished")
}

fn frame_named_by(call: &Call, target: &Target) -> Result<Agent> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Shown {
        is_frame: bool,
        id: Option<String>,
    }
    if let Target::Query(Query::Bare { text }) = target
        && let Some(agent) = frame_labelled(call, text)?
    {
        return Ok(agent);
    }
    target.attempt(call, |located| match located.call(call, "frameShownBy", json!({}))? {
        Shown { is_frame: false, .. } if located.agent.parent()?.is_some() => Ok(located.agent.clone()),
        Shown { is_frame: false, .. } => {
            Err(Error::invalid("`frame` names an element that is not in a frame"))
        }
        Shown { id, .. } => id.and_then(|id| located.agent.other(&id)).ok_or_else(|| {
            Error::new(ErrorCode::ElementNotFound, "the frame has no document that runs scripts")
        }),
    })
}

/// The child frame with this name, or else with this in its URL.
pub(super) fn frame_labelled(call: &Call, text: &str) -> Result<Option<Agent>> {
    #[derive(Deserialize)]
    struct Label {
        name: String,
        url: String,
    }
    let mut found = Vec::new();
    for agent in Agent::main(&call.window()?, &call.deadline)?.all().into_iter().skip(1) {
        let label: Option<Label> = agent.call_unless_gone(call, "frameLabel", ())?;
        found.extend(label.filter(|label| label.name == text || label.url.contains(text)).zip(Some(agent)));
    }
    if found.iter().any(|(label, _)| label.name == text) {
        found.retain(|(label, _)| label.name == text);
    }
    if found.len() > 1 {
        let urls: Vec<&str> = found.iter().map(|(label, _)| label.url.as_str()).collect();
        return Err(Error::new(ErrorCode::AmbiguousTarget, format!("{} frames match `{text}`", urls.len()))
            .suggest("Use the ref or a selector of one iframe.")
            .with_details(json!({ "urls": urls })));
    }
    Ok(found.pop().map(|(_, agent)| agent))
}
