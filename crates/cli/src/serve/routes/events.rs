//! The event log, and what it records.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Cleared, number, yes};
use crate::library::{Arguments, Library};
use crate::serve::hosted::DEFAULT_TIMEOUT;
use crate::serve::problem::Answer;
use crate::serve::route::Request;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Listener {
    /// The same id replaces.
    #[schemars(length(min = 1, max = 100))]
    id: String,
    #[schemars(length(min = 1))]
    selector: String,
    #[schemars(length(min = 1))]
    event: String,
    #[serde(default = "yes")]
    capture: bool,
    /// After one event, ignore others for this long.
    #[serde(default)]
    #[schemars(range(max = 60_000))]
    debounce_ms: u64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListenerInstalled {
    installed: Listener,
}

pub fn add_listener(request: &Request, listener: Listener) -> Answer<ListenerInstalled> {
    Ok(request.running()?.call("listen", json!(listener))?)
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ListenerRemoved {
    /// False if there was none with this id.
    removed: bool,
    id: String,
}

pub fn remove_listener(request: &Request, (): ()) -> Answer<ListenerRemoved> {
    Ok(request.running()?.call("unlisten", json!({ "id": request.parameter("listener_id") }))?)
}

/// What is left out returns to its default.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Instrumentation {
    #[serde(default = "yes")]
    network: bool,
    #[serde(default)]
    mutations: bool,
    /// Only the changes within this selector's first match.
    mutation_selector: Option<String>,
    #[serde(default)]
    capture_request_bodies: bool,
    #[serde(default)]
    capture_response_bodies: bool,
    #[serde(default = "number::<20_000>")]
    #[schemars(range(min = 100, max = 1_000_000))]
    max_body_chars: u64,
}

pub fn set_instrumentation(request: &Request, mut wanted: Instrumentation) -> Answer<Instrumentation> {
    wanted.mutation_selector.take_if(|selector| selector.is_empty());
    Ok(request.running()?.call("instrument", json!(wanted))?)
}

#[derive(Deserialize, JsonSchema)]
pub struct Poll {
    /// An earlier reply's `latest_sequence`.
    #[serde(default)]
    after: u64,
    #[serde(default = "number::<200>")]
    #[schemars(range(min = 1, max = 1000))]
    limit: u64,
    /// With commas between them, such as `console,network`. Default: all.
    #[serde(default)]
    kinds: String,
    /// Seconds to wait for a first event.
    #[serde(default)]
    #[schemars(range(min = 0, max = 30))]
    timeout: f64,
    /// Do not mask credential headers.
    #[serde(default)]
    unmask: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Event {
    sequence: u64,
    timestamp: String,
    kind: String,
    /// The id that commands take.
    window: String,
    payload: Arguments,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct EventPage {
    /// Oldest first.
    events: Vec<Event>,
    /// Pass it as `after` to go on. No event is skipped.
    #[serde(alias = "next")]
    latest_sequence: u64,
    oldest_sequence: u64,
    /// `oldest_sequence`, if events after `after` are no longer held.
    dropped_before: Option<u64>,
}

pub fn read_events(
    request: &Request,
    Poll { after, limit, kinds, timeout, unmask }: Poll,
) -> Answer<EventPage> {
    let mut kinds: Vec<&str> = kinds.split(',').map(str::trim).filter(|kind| !kind.is_empty()).collect();
    let is_filtered = !kinds.is_empty();
    let spec = Library::load()?.table()?.commands.iter().find(|spec| spec.name == "events");
    let known = spec.and_then(|spec| spec.arguments["properties"]["kinds"]["items"]["enum"].as_array());
    kinds.retain(|kind| known.is_some_and(|known| known.iter().any(|one| one == kind)));
    // An unknown kind matches nothing, whereas no kind at all matches everything.
    let start = if is_filtered && kinds.is_empty() { u64::MAX } else { after };
    let wait_ms = (timeout * 1000.0) as u64;
    let arguments =
        json!({ "after": start, "limit": limit, "kinds": kinds, "wait_ms": wait_ms, "unmask": unmask });
    let mut page: EventPage =
        request.visit(request.running()?.hosted, timeout + DEFAULT_TIMEOUT).look("events", arguments)?;
    page.dropped_before = Some(page.oldest_sequence).filter(|oldest| after < oldest - 1);
    page.events.iter_mut().for_each(Event::spell_out_nulls);
    Ok(page)
}

impl Event {
    /// The library leaves out what has no value, and clients of `/v1` look it up.
    fn spell_out_nulls(&mut self) {
        let text = |name: &str| self.payload.get(name).and_then(Value::as_str).unwrap_or_default();
        let names: &[&str] = match (self.kind.as_str(), text("transport"), text("phase")) {
            ("dom", ..) => &["key", "code", "button", "clientX", "clientY", "inputType", "data"],
            (_, "fetch" | "xhr", "request") | (_, "xhr", "response") | (_, "websocket", "message") => {
                &["body"]
            }
            (_, "websocket", "connect") => &["protocols"],
            (_, _, "resource") => &["transfer_size", "encoded_body_size", "decoded_body_size"],
            _ => &[],
        };
        let members = match self.payload.get_mut("data") {
            Some(Value::Object(data)) if self.kind == "dom" => data,
            _ => &mut self.payload,
        };
        for name in names {
            members.entry(*name).or_insert(Value::Null);
        }
    }
}

pub fn clear_events(request: &Request, (): ()) -> Answer<Cleared> {
    Ok(request.running()?.look("clear_events", Value::Null)?)
}
