//! What a caller has asked the session's pages to report.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::arguments::check_length;
use crate::target::MAX_SELECTOR_CHARS;
use crate::{Call, Error, ErrorCode, Result};

const BODY_CHARS: RangeInclusive<u32> = 100..=1_000_000;
const MAX_LISTENERS: usize = 100;
const MAX_ID_CHARS: usize = 100;
const MAX_DEBOUNCE_MS: u32 = 60_000;

/// Choose what the event log records, from now on and after navigation. What is left out returns to its default.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Instrumentation {
    pub network: bool,
    /// Record DOM changes as `mutation` events.
    pub mutations: bool,
    /// Only the changes within this CSS selector's first match.
    pub mutation_selector: Option<String>,
    /// Of fetch, XHR and WebSocket.
    pub capture_request_bodies: bool,
    pub capture_response_bodies: bool,
    /// 100 to 1,000,000.
    pub max_body_chars: u32,
}

impl Default for Instrumentation {
    fn default() -> Self {
        Self {
            network: true,
            mutations: false,
            mutation_selector: None,
            capture_request_bodies: false,
            capture_response_bodies: false,
            max_body_chars: 20_000,
        }
    }
}

/// Record a DOM event on matching elements as `dom` events, in every frame and after navigation.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Listener {
    /// Names it for `unlisten`. The same id replaces.
    pub id: String,
    /// A CSS selector.
    pub selector: String,
    /// Such as `click`.
    pub event: String,
    /// False hears it after the page's handlers, and only if it bubbles.
    #[serde(default = "captures")]
    pub capture: bool,
    /// After one event, ignore others for this long.
    #[serde(default)]
    pub debounce_ms: u32,
}

fn captures() -> bool {
    true
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Watch {
    pub instrumentation: Instrumentation,
    pub listeners: Vec<Listener>,
}

impl Watch {
    /// Edits the session's settings, and puts them in force in every document, present and future.
    pub fn change<T>(call: &Call, edit: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut watch = call.session.events().watch.lock().clone();
        let edited = edit(&mut watch);
        watch.check()?;
        // Any document's agent can check the selectors, before anything has changed.
        let window = call.session.window_or_new(&call.deadline)?;
        Agent::ask_main::<()>(&window, call, "checkWatch", &watch)?;
        *call.session.events().watch.lock() = watch.clone();

        let json = serde_json::to_string(&watch).map_err(Error::internal)?;
        window.ask_engine(&call.deadline, "the engine", |view, done| view.watch_from_start(json, done))?;
        let windows = call.session.windows.all();
        let mut failures = windows
            .iter()
            .filter_map(Agent::if_started)
            .flat_map(|main| main.all())
            .filter_map(|agent| agent.call_unless_gone::<()>(call, "setWatch", &watch).err());
        failures
            .find(|error| !matches!(error.code, ErrorCode::WindowNotFound | ErrorCode::PageCrashed))
            .map_or(Ok(edited), Err)
    }

    fn check(&self) -> Result<()> {
        let require = |holds: bool, rule: String| if holds { Ok(()) } else { Err(Error::invalid(rule)) };
        require(
            BODY_CHARS.contains(&self.instrumentation.max_body_chars),
            format!("`max_body_chars` must be {} to {}", BODY_CHARS.start(), BODY_CHARS.end()),
        )?;
        require(
            self.listeners.len() <= MAX_LISTENERS,
            format!("a session has at most {MAX_LISTENERS} listeners"),
        )?;
        self.listeners.iter().try_for_each(|Listener { id, selector, event, debounce_ms, .. }| {
            check_length("`selector`", selector, MAX_SELECTOR_CHARS)?;
            check_length("`event`", event, MAX_ID_CHARS)?;
            let id_chars = id.chars().count();
            require(
                (1..=MAX_ID_CHARS).contains(&id_chars),
                format!("`id` must be 1 to {MAX_ID_CHARS} characters"),
            )?;
            require(!event.trim().is_empty(), "`event` is empty".into())?;
            require(
                *debounce_ms <= MAX_DEBOUNCE_MS,
                format!("`debounce_ms` is over the limit of {MAX_DEBOUNCE_MS}"),
            )
        })
    }
}
