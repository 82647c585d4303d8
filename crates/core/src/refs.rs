//! Refs, and what each snapshot showed for them.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::{Agent, Frame};
use crate::target::Query;
use crate::window::Window;
use crate::{Error, ErrorCode, Result};

/// The page agent keeps as many walks.
const KEPT_SNAPSHOTS: usize = 128;

/// `@<snapshot>:e<N>`, or the short `e<N>`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ref {
    pub snapshot: Option<String>,
    pub number: u32,
}

impl Ref {
    /// Takes a ref as people and models copy it: with or without `@`, `ref=` or brackets.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let text = text.strip_prefix("ref=").unwrap_or(text);
        let bare = text.strip_prefix('@').unwrap_or(text);
        let (snapshot, element) = match bare.split_once(':') {
            Some((snapshot, element)) => (Some(snapshot), element),
            None => (None, bare),
        };
        let is_id =
            |id: &str| id.starts_with('s') && id.len() <= 64 && id.bytes().all(|b| b.is_ascii_alphanumeric());
        let digits = element.strip_prefix('e').filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()))?;
        let number = digits.parse().ok()?;
        snapshot.is_none_or(is_id).then(|| Self { snapshot: snapshot.map(str::to_owned), number })
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.snapshot {
            Some(snapshot) => write!(f, "@{snapshot}:e{}", self.number),
            None => write!(f, "e{}", self.number),
        }
    }
}

/// An element as a caller was shown it. The page agent checks it again before every use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The page agent's id for the element.
    pub id: u32,
    pub role: String,
    pub name: String,
    /// What its row or card said.
    pub row: String,
}

/// An element as one of its agent's walks saw it. The agent keeps its [`Identity`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Sighting {
    pub id: u32,
    pub walk: u32,
}

/// A document, for as long as its window is open.
#[derive(Clone)]
pub(crate) struct Source {
    pub window: Weak<Window>,
    pub frame: Arc<Frame>,
}

impl From<&Agent> for Source {
    fn from(agent: &Agent) -> Self {
        Self { window: Arc::downgrade(&agent.window), frame: agent.frame.clone() }
    }
}

struct Snapshot {
    id: String,
    /// Empty where the snapshot only holds mentions.
    sources: Vec<Source>,
    walked: Vec<Walked>,
    mentioned: HashMap<u32, (Source, Identity)>,
}

struct Walked {
    number: u32,
    /// An index into the snapshot's sources.
    source: u32,
    sighting: Sighting,
}

impl Snapshot {
    fn shown(&self, number: u32) -> Option<(Source, Query)> {
        if let Some((source, identity)) = self.mentioned.get(&number) {
            return Some((source.clone(), Query::Shown(identity.clone())));
        }
        let walked = self.walked.iter().find(|walked| walked.number == number)?;
        Some((self.sources[walked.source as usize].clone(), Query::Walked(walked.sighting)))
    }
}

#[derive(Default)]
pub(crate) struct RefStore {
    /// The newest first.
    snapshots: VecDeque<Snapshot>,
    last_number: u32,
}

/// A snapshot whose refs are being handed out.
pub(crate) struct Recording<'a>(&'a mut RefStore);

impl RefStore {
    /// Begins a snapshot of these documents. Those that only hold mentions are counted apart.
    pub fn record(&mut self, sources: Vec<Source>) -> Recording<'_> {
        let mut alike = 1;
        self.snapshots.retain(|snapshot| {
            let is_alike = snapshot.sources.is_empty() == sources.is_empty();
            alike += usize::from(is_alike);
            !is_alike || alike <= KEPT_SNAPSHOTS
        });
        let (id, walked, mentioned) = (new_snapshot_id(), Vec::new(), HashMap::new());
        self.snapshots.push_front(Snapshot { id, sources, walked, mentioned });
        Recording(self)
    }

    /// What was shown for a ref; for a short one, what was shown last.
    pub fn shown(&self, wanted: &Ref) -> Result<(Source, Query)> {
        let found = match &wanted.snapshot {
            None => self.snapshots.iter().find_map(|snapshot| snapshot.shown(wanted.number)),
            Some(id) => self.snapshot(id)?.shown(wanted.number),
        };
        found.ok_or_else(|| {
            Error::new(ErrorCode::StaleRef, format!("no snapshot has shown {wanted}"))
                .suggest("Take a new snapshot and use a ref from it.")
        })
    }

    fn snapshot(&self, id: &str) -> Result<&Snapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.id == id).ok_or_else(|| {
            let message = format!("snapshot {id} is not among this session's last {KEPT_SNAPSHOTS}");
            Error::new(ErrorCode::SnapshotNotFound, message).suggest("Take a new snapshot.")
        })
    }

    /// Gives a ref to each element that an agent's error mentions as `{identity}`, in place of that.
    pub fn add_refs_to_error(&mut self, agent: &Agent, mut error: Error) -> Error {
        let mut unvisited: Vec<&mut Value> = error.details.as_deref_mut().into_iter().collect();
        while let Some(value) = unvisited.pop() {
            if let Value::Object(members) = value {
                if let Some(Ok(identity)) = members.shift_remove("identity").map(serde_json::from_value) {
                    members.insert("ref_id".into(), self.mention(agent, identity).to_string().into());
                }
                unvisited.extend(members.values_mut().rev());
            } else if let Value::Array(items) = value {
                unvisited.extend(items.iter_mut().rev());
            }
        }
        error
    }

    /// A ref for an element named outside a snapshot. A retrying action mentions its obstacle many
    /// times, so this joins the newest snapshot unless that may have shown the element differently.
    pub fn mention(&mut self, agent: &Agent, identity: Identity) -> Ref {
        let number = self.number(&agent.frame, identity.id);
        let shown = Query::Shown(identity.clone());
        let fits = |newest: &Snapshot| newest.shown(number).is_none_or(|(_, before)| before == shown);
        let recording =
            if self.snapshots.front().is_some_and(fits) { Recording(self) } else { self.record(Vec::new()) };
        recording.0.snapshots[0].mentioned.insert(number, (agent.into(), identity));
        recording.full_ref(number)
    }

    fn number(&mut self, frame: &Frame, element: u32) -> u32 {
        *frame.ref_numbers.lock().entry(element).or_insert_with(|| {
            self.last_number += 1;
            self.last_number
        })
    }
}

impl Recording<'_> {
    pub fn snapshot_id(&self) -> &str {
        &self.0.snapshots[0].id
    }

    pub fn full_ref(&self, number: u32) -> Ref {
        Ref { snapshot: Some(self.snapshot_id().to_owned()), number }
    }

    /// Notes that the caller is shown this element of one of the sources, and returns its ref number.
    pub fn add(&mut self, source: usize, sighting: Sighting) -> u32 {
        let frame = self.0.snapshots[0].sources[source].frame.clone();
        let number = self.0.number(&frame, sighting.id);
        self.0.snapshots[0].walked.push(Walked { number, source: source as u32, sighting });
        number
    }
}

/// Random, so that another session's ref is refused instead of hitting something here.
fn new_snapshot_id() -> String {
    let mut id = String::from("s");
    id.extend((0..7).map(|_| fastrand::digit(36)));
    id
}
