//! Reading the page.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::refs::Identity;
use crate::snapshot::{
    self, Bounds, DEFAULT_MAX_CHARS, Observation, Placement, Reading, Request, Surface, View,
};
use crate::target::Target;
use crate::{Call, Error, ErrorCode, Result};

const DEFAULT_MATCHES: usize = 50;

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<Snapshot>(),
        CommandSpec::of::<Find>(),
        CommandSpec::of::<Get>(),
        CommandSpec::of::<Read>(),
    ]
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Text,
    Tree,
}

/// See the page: its text and controls, each control with a ref such as `e5` to act on.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Snapshot {
    /// Default: text.
    pub format: Option<Format>,
    /// Only controls, errors and alerts.
    pub interactive_only: bool,
    /// Without descriptions and unnamed containers.
    pub compact: bool,
    /// Levels of nodes to show. 0: all.
    pub max_depth: usize,
    /// Only this element. A heading stands for its section.
    pub root: Option<Target>,
    /// Only what is open over the page, or holds the focus.
    pub surface: Option<Surface>,
    /// Default: 20,000 for text, starting with what is in view. 0: no limit.
    pub max_chars: Option<usize>,
    /// Goes on where a cut-off snapshot ended.
    pub cursor: Option<String>,
    /// Only what changed since the last snapshot.
    pub diff: bool,
    /// With each node's box in the viewport.
    pub bounds: bool,
}

impl Command for Snapshot {
    const NAME: &'static str = "snapshot";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = Observation;

    fn run(self, call: &Call) -> Result<Observation> {
        let Self {
            format,
            interactive_only,
            compact,
            max_depth,
            root,
            surface,
            max_chars,
            cursor,
            diff,
            bounds,
        } = self;
        let cursor = cursor.filter(|cursor| !cursor.is_empty());
        let view = View { surface: surface.unwrap_or_default(), interactive_only, compact, max_depth };
        let request = |default| Request { root, view, bounds, max_chars: max_chars.unwrap_or(default) };
        match (format.unwrap_or_default(), cursor) {
            (Format::Text, Some(cursor)) => snapshot::resume(call, &cursor, max_chars),
            (Format::Text, None) => request(DEFAULT_MAX_CHARS).text(call, diff),
            (Format::Tree, None) if !diff => request(0).tree(call),
            (Format::Tree, _) => Err(Error::invalid("`diff` and `cursor` work with the text format only")),
        }
    }
}

/// List the elements that pass every filter given, in all frames, with refs.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Find {
    /// An ARIA role, such as `button`.
    pub role: Option<String>,
    /// Part of the accessible name, in any case.
    pub name: Option<String>,
    /// Part of the visible text, in any case.
    pub text: Option<String>,
    pub css: Option<String>,
    /// Default: 50. 0: all.
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Match {
    #[serde(default)]
    pub ref_id: String,
    pub role: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The start of its visible text, where that is not its name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What tells it from controls with the same role and name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    identity: Identity,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Matches {
    pub matches: Vec<Match>,
    /// How many there are, beyond `limit` too.
    pub count: usize,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    frames: Vec<String>,
}

impl Command for Find {
    const NAME: &'static str = "find";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["text"];
    type Output = Matches;

    fn run(mut self, call: &Call) -> Result<Matches> {
        for filter in [&mut self.role, &mut self.name, &mut self.text, &mut self.css] {
            filter.take_if(|filter| filter.trim().is_empty());
        }
        if [&self.role, &self.name, &self.text, &self.css].iter().all(|filter| filter.is_none()) {
            return Err(Error::invalid("`find` needs at least one of `role`, `name`, `text` and `css`"));
        }
        let limit =
            Some(self.limit.unwrap_or(DEFAULT_MATCHES)).filter(|&limit| limit > 0).unwrap_or(usize::MAX);
        let (mut found, mut count) = (Vec::new(), 0);
        let mut unsearched = vec![Agent::main(&call.window()?, &call.deadline)?];
        while let Some(agent) = unsearched.pop() {
            self.limit = Some(limit - found.len());
            match agent.call::<Matches>(call, "find", &self) {
                Ok(in_frame) => {
                    count += in_frame.count;
                    unsearched.extend(in_frame.frames.iter().rev().filter_map(|frame| agent.other(frame)));
                    found.extend(in_frame.matches.into_iter().map(|one| (agent.clone(), one)));
                }
                Err(error) if error.code == ErrorCode::StaleRef => {}
                Err(error) => return Err(error),
            }
        }
        let mut refs = call.session.refs.lock();
        let with_ref = |(agent, one): (Agent, Match)| Match {
            ref_id: refs.mention(&agent, one.identity.clone()).to_string(),
            ..one
        };
        Ok(Matches { matches: found.into_iter().map(with_ref).collect(), count, frames: Vec::new() })
    }
}

/// Everything about one element, even a hidden one.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    pub target: Target,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Element {
    pub role: String,
    pub name: String,
    pub description: String,
    /// A control's value, masked if it is a secret.
    pub value: Option<String>,
    /// What a person sees in it. With the state `hidden`, what it would show.
    pub text: String,
    pub states: Vec<String>,
    pub attributes: Map<String, Value>,
    pub bounds: Bounds,
}

impl Command for Get {
    const NAME: &'static str = "get";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["target"];
    type Output = Element;

    fn run(self, call: &Call) -> Result<Element> {
        self.target.attempt(call, |located| {
            let element: Element = located.call(call, "inspect", json!({}))?;
            Ok(Element { bounds: Placement::of(call, &located.agent)?.apply(element.bounds), ..element })
        })
    }
}

/// Read the page's content as Markdown.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Read {
    /// Only this element. A heading stands for its section.
    pub root: Option<Target>,
    /// Default: 20,000. 0: no limit.
    pub max_chars: Option<usize>,
    /// Goes on where a cut-off reply ended.
    pub cursor: Option<String>,
}

impl Command for Read {
    const NAME: &'static str = "read";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["root"];
    type Output = Reading;

    fn run(self, call: &Call) -> Result<Reading> {
        match self.cursor.filter(|cursor| !cursor.is_empty()) {
            Some(cursor) => snapshot::read_on(call, &cursor, self.max_chars),
            None => snapshot::read(call, self.root.as_ref(), self.max_chars.unwrap_or(DEFAULT_MAX_CHARS)),
        }
    }
}
