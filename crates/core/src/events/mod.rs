//! A session's event log: what its pages did, in order.

mod failures;
pub(crate) mod har;
mod payload;
pub(crate) mod reports;
pub(crate) mod requests;
mod secrets;
mod watch;

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::{Condvar, Mutex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::secrets::mask_credentials;
pub(crate) use self::watch::Watch;
pub use self::watch::{Instrumentation, Listener};
use crate::deadline::Deadline;
use crate::window::Window;
use crate::{ErrorCode, Result};

const MAX_EVENTS: usize = 5000;
const MAX_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Lifecycle,
    Console,
    Network,
    Dom,
    Mutation,
    Dialog,
    Download,
    Share,
    Cookies,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Event {
    /// From 1, never reused in a session.
    pub sequence: u64,
    #[serde(serialize_with = "serialize_time")]
    #[schemars(with = "String")]
    pub timestamp: Timestamp,
    pub kind: Kind,
    pub window: Arc<str>,
    pub payload: Value,
}

/// ISO 8601 in UTC, to the millisecond.
pub fn format_time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S%.3f+00:00").to_string()
}

fn serialize_time<S: serde::Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format_time(*time))
}

/// The payload stays text until it is read, which keeps it small and its size known.
struct Entry {
    sequence: u64,
    timestamp: Timestamp,
    kind: Kind,
    window: Arc<str>,
    payload: Box<str>,
}

#[derive(Default)]
pub struct EventLog {
    kept: Mutex<Kept>,
    grown: Condvar,
    pub(crate) watch: Mutex<Watch>,
}

#[derive(Default)]
struct Kept {
    entries: VecDeque<Arc<Entry>>,
    bytes: usize,
    latest: u64,
    closings: u64,
}

impl Kept {
    fn oldest(&self) -> u64 {
        self.latest + 1 - self.entries.len() as u64
    }
}

/// Which events to read.
pub(crate) struct Selection<'a> {
    pub after: u64,
    /// Empty for all.
    pub kinds: &'a [Kind],
    pub limit: usize,
    /// The size at which to stop short of `limit`.
    pub max_bytes: usize,
    /// Until when to wait for a first event.
    pub wait: Deadline,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct EventPage {
    /// Oldest first.
    pub events: Vec<Event>,
    /// Pass it as `after` to go on. No event is skipped.
    pub next: u64,
    /// Further events match already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    /// The oldest event that the log still holds.
    pub oldest_sequence: u64,
    /// The `after` that gives what has happened since the window's page began to load.
    pub page_began: u64,
    /// Says which of the events asked for are no longer held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped: Option<String>,
}

impl EventLog {
    /// Never blocks for long, so the UI thread may call it.
    fn add(&self, window: Arc<str>, kind: Kind, payload: &impl Serialize) {
        let Ok(payload) = serde_json::to_string(payload).map(String::into_boxed_str) else { return };
        let mut kept = self.kept.lock();
        kept.latest += 1;
        kept.bytes += payload.len();
        let entry = Entry { sequence: kept.latest, timestamp: Timestamp::now(), kind, window, payload };
        kept.entries.push_back(Arc::new(entry));
        while (kept.entries.len() > MAX_EVENTS || kept.bytes > MAX_BYTES)
            && let Some(oldest) = kept.entries.pop_front()
        {
            kept.bytes -= oldest.payload.len();
        }
        self.grown.notify_all();
    }

    /// The sequence of the newest event, or 0.
    pub fn latest(&self) -> u64 {
        self.kept.lock().latest
    }

    /// Empties the log, and returns the sequence that later events follow.
    pub(crate) fn clear(&self) -> u64 {
        let mut kept = self.kept.lock();
        (kept.entries, kept.bytes) = Default::default();
        kept.latest
    }

    /// The session has closed: long polls end, and nothing is watched any more.
    pub(crate) fn on_close(&self) {
        *self.watch.lock() = Watch::default();
        self.kept.lock().closings += 1;
        self.grown.notify_all();
    }

    /// Reads the events that `accept` passes, which may also edit them.
    pub(crate) fn read(&self, wanted: &Selection, accept: impl Fn(&mut Event) -> bool) -> Result<EventPage> {
        let mut page = EventPage { next: wanted.after, ..EventPage::default() };
        let closings = self.kept.lock().closings;
        let mut is_last_look = false;
        loop {
            let (unread, latest) = self.unread(&mut page);
            let mut bytes = 0;
            for entry in
                unread.iter().filter(|entry| wanted.kinds.is_empty() || wanted.kinds.contains(&entry.kind))
            {
                let Entry { sequence, timestamp, kind, .. } = **entry;
                let payload = serde_json::from_str(&entry.payload).unwrap_or_default();
                let mut event = Event { sequence, timestamp, kind, window: entry.window.clone(), payload };
                if !accept(&mut event) {
                    continue;
                }
                if page.events.len() == wanted.limit || bytes >= wanted.max_bytes {
                    return Ok(EventPage { next: sequence - 1, more: true, ..page });
                }
                bytes += event.payload.to_string().len();
                page.events.push(event);
            }
            page.next = page.next.max(latest);
            if !page.events.is_empty() || is_last_look {
                return Ok(EventPage { next: latest, ..page });
            }
            is_last_look = !self.wait_for_more(page.next, closings, &wanted.wait)?;
        }
    }

    /// The entries after the page's cursor, and the newest sequence. Notes on the page what is missing.
    fn unread(&self, page: &mut EventPage) -> (Vec<Arc<Entry>>, u64) {
        let kept = self.kept.lock();
        let (first, oldest) = (page.next.saturating_add(1), kept.oldest());
        page.oldest_sequence = oldest;
        if first < oldest {
            page.dropped = Some(format!(
                "events before {oldest} were cleared or dropped: the log keeps the newest {MAX_EVENTS}, within {} MB",
                MAX_BYTES >> 20
            ));
        }
        (kept.entries.iter().skip(first.saturating_sub(oldest) as usize).cloned().collect(), kept.latest)
    }

    /// False if the time ran out or the session closed first.
    fn wait_for_more(&self, seen: u64, closings: u64, deadline: &Deadline) -> Result<bool> {
        let mut kept = self.kept.lock();
        loop {
            let sleep = match deadline.next_sleep("an event") {
                Err(error) if error.code == ErrorCode::Timeout => return Ok(false),
                sleep => sleep?,
            };
            if kept.closings != closings || kept.latest > seen {
                return Ok(kept.closings == closings);
            }
            self.grown.wait_for(&mut kept, sleep);
        }
    }
}

/// Adds a window's events to its session's log: `window.state().log.add(Kind::Share, &json!({…}))`.
#[derive(Clone, Default)]
pub struct WindowLog {
    log: Arc<EventLog>,
    window: Arc<str>,
    /// The newest sequence when the latest load began, and when that of the page shown did.
    load_began: u64,
    pub(crate) page_began: u64,
}

impl WindowLog {
    pub(crate) fn opened(log: &Arc<EventLog>, window: &Window) -> Self {
        let opened = Self { log: log.clone(), window: window.id.as_str().into(), ..Self::default() };
        if let Some(opener) = &window.opener {
            opened.add(Kind::Lifecycle, &serde_json::json!({ "event": "opened", "opener": opener }));
        }
        opened
    }

    pub fn add(&self, kind: Kind, payload: &impl Serialize) {
        if kind != Kind::Network || self.log.watch.lock().instrumentation.network {
            self.log.add(self.window.clone(), kind, payload);
        }
    }

    pub(crate) fn lifecycle(&self, event: &str) {
        self.add(Kind::Lifecycle, &serde_json::json!({ "event": event }));
    }
}
