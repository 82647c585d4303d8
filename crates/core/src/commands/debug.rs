//! Commands that read the event log, and choose what it records.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::command::{Command, CommandSpec, EffectClass};
pub use crate::events::reports::Level;
pub use crate::events::requests::Pending;
use crate::events::{
    Event, EventPage, Instrumentation, Kind, Listener, Selection, Watch, har, mask_credentials,
};
use crate::{Call, Error, Result, files};

const DEFAULT_LIMIT: usize = 200;
const MAX_LIMIT: usize = 5000;
/// Where a reply stops if the caller has set no limit.
const DEFAULT_MAX_BYTES: usize = 40_000;
const MAX_PENDING: usize = 20;

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<Console>(),
        CommandSpec::of::<Network>(),
        CommandSpec::of::<Events>(),
        CommandSpec::of::<ClearEvents>(),
        CommandSpec::of::<Instrumentation>(),
        CommandSpec::of::<Listener>(),
        CommandSpec::of::<Unlisten>(),
    ]
}

/// Where to read the log, and how much of it.
struct Range {
    after: Option<u64>,
    limit: Option<usize>,
    wait_ms: Option<u64>,
}

impl Range {
    fn read(self, call: &Call, kinds: &[Kind], accept: impl Fn(&mut Event) -> bool) -> Result<EventPage> {
        if self.limit.is_some_and(|limit| !(1..=MAX_LIMIT).contains(&limit)) {
            return Err(Error::invalid(format!("`limit` must be 1 to {MAX_LIMIT}")));
        }
        let window = call.named_window().map(|_| call.window()).transpose()?.map(|window| window.id.clone());
        let wait = Duration::from_millis(self.wait_ms.unwrap_or(0)).min(call.deadline.remaining());
        let selection = Selection {
            after: self.after.unwrap_or(0),
            kinds,
            limit: self.limit.unwrap_or(DEFAULT_LIMIT),
            max_bytes: self.limit.map_or(DEFAULT_MAX_BYTES, |_| usize::MAX),
            wait: call.deadline.within(wait),
        };
        let is_of_window = |event: &Event| window.as_deref().is_none_or(|id| *id == *event.window);
        let page = call.session.events().read(&selection, |event| is_of_window(event) && accept(event))?;
        Ok(EventPage { page_began: call.window().map_or(0, |window| window.state().log.page_began), ..page })
    }
}

/// Read console messages, uncaught errors, failed resources and CSP violations, from every frame.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Console {
    /// This level and worse.
    pub level: Option<Level>,
    /// Only messages that contain this.
    pub text: Option<String>,
    /// An earlier reply's `next`.
    pub after: Option<u64>,
    /// Default: 200.
    pub limit: Option<usize>,
    /// How long to wait for a first match.
    pub wait_ms: Option<u64>,
}

impl Command for Console {
    const NAME: &'static str = "console";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = EventPage;

    fn run(self, call: &Call) -> Result<EventPage> {
        let Self { level, text, after, limit, wait_ms } = self;
        Range { after, limit, wait_ms }.read(call, &[Kind::Console], |Event { payload, .. }| {
            // A loss may have been of what the caller looks for.
            let is_loss = payload["type"] == "dropped";
            is_loss
                || (Level::deserialize(&payload["level"]).ok() >= level && contains(&payload["text"], &text))
        })
    }
}

/// Read the requests that pages made: method, status, timing and failure. `instrument` adds bodies.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Network {
    /// Only URLs that contain this.
    pub url: Option<String>,
    /// Only failures, and statuses from 400.
    #[serde(default)]
    pub failed: bool,
    /// Include headers.
    #[serde(default)]
    pub headers: bool,
    /// Include headers, without masking credentials.
    #[serde(default)]
    pub unmask: bool,
    /// Write the matches to this HAR file instead of listing them.
    pub har: Option<String>,
    /// An earlier reply's `next`.
    pub after: Option<u64>,
    /// Default: 200.
    pub limit: Option<usize>,
    /// How long to wait for a first match.
    pub wait_ms: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Traffic {
    #[serde(flatten)]
    pub page: EventPage,
    /// The oldest requests that have not ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<Pending>,
    /// How many others have not ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_pending: Option<NonZeroUsize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub har: Option<HarFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct HarFile {
    pub path: String,
    pub entries: usize,
}

impl Command for Network {
    const NAME: &'static str = "network";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = Traffic;

    fn run(self, call: &Call) -> Result<Traffic> {
        let Self { url, failed, headers, unmask, har, after, limit, wait_ms } = self;
        let path = har.map(|path| call.path(&path)).transpose()?;
        let limit = limit.or(path.as_ref().map(|_| MAX_LIMIT));
        let has_headers = headers || unmask || path.is_some();
        let failures = if failed { failed_requests(call)? } else { HashSet::new() };
        let is_of_failure = |payload: &Value| {
            is_failure(payload) || (payload["body"].is_string() && failures.contains(&payload["request_id"]))
        };
        let mut page =
            Range { after, limit, wait_ms }.read(call, &[Kind::Network], |Event { payload, .. }| {
                if let Some(members) = payload.as_object_mut().filter(|_| !has_headers) {
                    members.retain(|name, _| !name.ends_with("headers"));
                } else if !unmask {
                    mask_credentials(payload);
                }
                contains(&payload["url"], &url) && (!failed || is_of_failure(payload))
            })?;
        let har = path.map(|path| {
            let entries = har::entries(&std::mem::take(&mut page.events));
            let file = HarFile { path: path.display().to_string(), entries: entries.len() };
            files::save_private(&path, format!("{:#}\n", har::archive(entries)).as_bytes()).map(|()| file)
        });
        let windows = match call.named_window() {
            Some(_) => vec![call.window()?],
            None => call.session.windows.all(),
        };
        let pending = windows.iter().flat_map(|window| window.state().requests.pending().collect::<Vec<_>>());
        let mut pending = pending.filter(|request| contains(&request.url.as_str().into(), &url));
        let oldest = pending.by_ref().take(MAX_PENDING).collect();
        let more_pending = NonZeroUsize::new(pending.count());
        Ok(Traffic { page, pending: oldest, more_pending, har: har.transpose()? })
    }
}

/// Their ids. A fetch's bodies are events of their own, which do not say how it went.
fn failed_requests(call: &Call) -> Result<HashSet<Value>> {
    let all = Range { after: None, limit: Some(MAX_LIMIT), wait_ms: None };
    let failures = all.read(call, &[Kind::Network], |event| is_failure(&event.payload))?;
    Ok(failures.events.into_iter().map(|event| event.payload["request_id"].clone()).collect())
}

fn is_failure(payload: &Value) -> bool {
    payload["phase"] == "error" || payload["error"].is_string() || payload["status"].as_u64() >= Some(400)
}

/// Ignores case.
fn contains(text: &Value, part: &Option<String>) -> bool {
    let text = text.as_str().unwrap_or_default();
    part.as_ref().is_none_or(|part| text.to_lowercase().contains(&part.to_lowercase()))
}

/// Read the session's event log.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Events {
    /// Default: all.
    #[serde(default)]
    pub kinds: Vec<Kind>,
    /// Do not mask credential headers.
    #[serde(default)]
    pub unmask: bool,
    /// An earlier reply's `next`.
    pub after: Option<u64>,
    /// Default: 200.
    pub limit: Option<usize>,
    /// How long to wait for a first match.
    pub wait_ms: Option<u64>,
}

impl Command for Events {
    const NAME: &'static str = "events";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = EventPage;

    fn run(self, call: &Call) -> Result<EventPage> {
        let Self { kinds, unmask, after, limit, wait_ms } = self;
        Range { after, limit, wait_ms }.read(call, &kinds, |Event { kind, payload, timestamp, .. }| {
            if *kind == Kind::Network && !unmask {
                mask_credentials(payload);
            }
            if matches!(kind, Kind::Network | Kind::Dom | Kind::Mutation) {
                payload["kind"] = serde_json::json!(kind);
                payload["timestamp"] = timestamp.as_millisecond().into();
            }
            true
        })
    }
}

/// Empty the event log. Sequence numbers go on.
#[derive(Deserialize, JsonSchema)]
pub struct ClearEvents {}

#[derive(Serialize, JsonSchema)]
pub struct EventsCleared {
    pub cleared: bool,
    /// The `after` that reads what follows.
    pub next: u64,
}

impl Command for ClearEvents {
    const NAME: &'static str = "clear_events";
    const EFFECT: EffectClass = EffectClass::Changes;
    const ORDERED: bool = false;
    type Output = EventsCleared;

    fn run(self, call: &Call) -> Result<EventsCleared> {
        Ok(EventsCleared { cleared: true, next: call.session.events().clear() })
    }
}

impl Command for Instrumentation {
    const NAME: &'static str = "instrument";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = Self;

    fn run(self, call: &Call) -> Result<Self> {
        Watch::change(call, |watch| watch.instrumentation = self.clone())?;
        Ok(self)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Installed {
    pub installed: Listener,
}

impl Command for Listener {
    const NAME: &'static str = "listen";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["id", "selector", "event"];
    type Output = Installed;

    fn run(self, call: &Call) -> Result<Installed> {
        Watch::change(call, |watch| {
            watch.listeners.retain(|listener| listener.id != self.id);
            watch.listeners.push(self.clone());
        })?;
        Ok(Installed { installed: self })
    }
}

/// Remove a listener that `listen` added.
#[derive(Deserialize, JsonSchema)]
pub struct Unlisten {
    pub id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Removed {
    /// False if there was none with this id.
    pub removed: bool,
    pub id: String,
}

impl Command for Unlisten {
    const NAME: &'static str = "unlisten";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["id"];
    type Output = Removed;

    fn run(self, call: &Call) -> Result<Removed> {
        let is_it = |listener: &mut Listener| listener.id == self.id;
        let removed = Watch::change(call, |watch| watch.listeners.extract_if(.., is_it).count() > 0)?;
        Ok(Removed { removed, id: self.id })
    }
}
