//! Refs, and what each snapshot showed for them.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::{Agent, Frame};
use crate::window::Window;
use crate::{Error, ErrorCode, Result};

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

pub(crate) struct Shown {
    pub window: Weak<Window>,
    pub frame: Arc<Frame>,
    pub identity: Identity,
}

struct Snapshot {
    id: String,
    shown: HashMap<u32, Arc<Shown>>,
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
    pub fn record(&mut self) -> Recording<'_> {
        self.snapshots.truncate(KEPT_SNAPSHOTS - 1);
        self.snapshots.push_front(Snapshot { id: new_snapshot_id(), shown: HashMap::new() });
        Recording(self)
    }

    /// What was shown for a ref; for a short one, what was shown last.
    pub fn shown(&self, wanted: &Ref) -> Result<Arc<Shown>> {
        let found = match &wanted.snapshot {
            None => self.snapshots.iter().find_map(|snapshot| snapshot.shown.get(&wanted.number)),
            Some(id) => self.snapshot(id)?.shown.get(&wanted.number),
        };
        found.cloned().ok_or_else(|| {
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
    /// times, so this joins the newest snapshot unless that showed the element differently.
    pub fn mention(&mut self, agent: &Agent, identity: Identity) -> Ref {
        let number = self.number(&agent.frame, identity.id);
        let fits =
            |newest: &Snapshot| newest.shown.get(&number).is_none_or(|shown| shown.identity == identity);
        let mut recording =
            if self.snapshots.front().is_some_and(fits) { Recording(self) } else { self.record() };
        recording.add(agent, identity);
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

    /// Notes that the caller is shown this element, and returns its ref number.
    pub fn add(&mut self, agent: &Agent, identity: Identity) -> u32 {
        let number = self.0.number(&agent.frame, identity.id);
        // Snapshots of a page mostly agree, so they share their entries.
        let before = self.0.snapshots.get(1).and_then(|previous| previous.shown.get(&number));
        let shown = before.filter(|before| before.identity == identity).cloned().unwrap_or_else(|| {
            Arc::new(Shown { window: Arc::downgrade(&agent.window), frame: agent.frame.clone(), identity })
        });
        self.0.snapshots[0].shown.insert(number, shown);
        number
    }
}

/// Random, so that another session's ref is refused instead of hitting something here.
fn new_snapshot_id() -> String {
    let mut id = String::from("s");
    id.extend((0..7).map(|_| fastrand::digit(36)));
    id
}
