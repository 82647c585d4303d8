//! Windows and elements for callers that keep hold of them, and must never get another in their place.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::command::CommonArguments;
use crate::commands::see::{Find, Get, Match};
use crate::refs::{Identity, Ref, Source};
use crate::snapshot::{self, Bounds, Surface};
use crate::target::Target;
use crate::{Call, Caller, Error, ErrorCode, Result, Session, engine};

const MAX_CANDIDATES: usize = 10;

/// One web process's time in one window. No two are equal, even across sessions.
#[derive(Clone, Copy)]
pub(crate) struct Generation(pub u64);

impl Default for Generation {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A row of the `windows` command.
#[derive(Deserialize)]
pub struct WindowInfo {
    pub id: String,
    pub title: String,
    pub url: String,
    pub current: bool,
    pub generation: u64,
}

/// The windows whose title or URL contains `filter`, in any case.
pub fn windows(session: &Session, filter: &str) -> Result<Vec<WindowInfo>> {
    #[derive(Deserialize)]
    struct Listed {
        windows: Vec<WindowInfo>,
    }
    let listed: Listed = data_of(session, "windows", json!({}))?;
    let filter = filter.to_lowercase();
    let fits =
        |info: &WindowInfo| [&info.title, &info.url].iter().any(|text| text.to_lowercase().contains(&filter));
    Ok(listed.windows.into_iter().filter(fits).collect())
}

pub fn open_window(session: &Session, url: &str) -> Result<WindowInfo> {
    #[derive(Deserialize)]
    struct Opened {
        window: String,
        title: String,
        url: String,
    }
    let Opened { window: id, title, url } =
        data_of(session, "open", json!({ "url": url, "new_window": true }))?;
    let generation = session.window(Some(&id))?.state().generation.0;
    Ok(WindowInfo { id, title, url, current: true, generation })
}

fn data_of<T: DeserializeOwned>(session: &Session, command: &str, args: Value) -> Result<T> {
    serde_json::from_str(session.call(command, args, &Caller::default()).result?.get())
        .map_err(Error::internal)
}

pub struct ExactWindow {
    pub id: String,
    pub generation: u64,
}

pub struct SurfaceInfo {
    /// A ref, or `dialog` for a script's dialog.
    pub id: String,
    pub kind: Surface,
    pub role: String,
    pub name: String,
    pub bounds: Option<Bounds>,
}

pub struct Surfaces {
    pub open: Vec<SurfaceInfo>,
    /// The kinds that could not be read.
    pub unclassified: Vec<Surface>,
}

impl ExactWindow {
    /// Runs `read` on this window, if the same process shows it from start to end.
    pub fn with_call<T>(&self, session: &Session, read: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        engine::check_process()?;
        let caller = Caller::default();
        let call = Call::new(
            session,
            &caller,
            CommonArguments { timeout_ms: Some(0), window: Some(self.id.clone()) },
        )?;
        self.check(&call)?;
        let outcome = read(&call)?;
        self.check(&call).map(|()| outcome)
    }

    fn check(&self, call: &Call) -> Result<()> {
        let window = call.window()?;
        if window.id == self.id && window.state().generation.0 == self.generation {
            return Ok(());
        }
        let message =
            format!("window {} is not shown by the process of generation {}", self.id, self.generation);
        Err(Error::new(ErrorCode::WindowNotFound, message)
            .suggest("Its process has ended, or it is another session's. List the windows again."))
    }

    pub fn surfaces(&self, session: &Session) -> Result<Surfaces> {
        self.with_call(session, |call| {
            let dialog = call.window()?.state().dialog.clone();
            if let Some(dialog) = dialog {
                let (id, role) = ("dialog".to_owned(), "alertdialog".to_owned());
                return Ok(Surfaces {
                    open: vec![SurfaceInfo {
                        id,
                        kind: Surface::Alert,
                        role,
                        name: dialog.message,
                        bounds: None,
                    }],
                    unclassified: vec![
                        Surface::Menu,
                        Surface::Menubar,
                        Surface::Sheet,
                        Surface::Popover,
                        Surface::Alert,
                    ],
                });
            }
            let open = snapshot::surfaces(call)?.into_iter().map(|(kind, element)| SurfaceInfo {
                id: element.ref_id,
                kind,
                role: element.role,
                name: element.name,
                bounds: Some(element.bounds),
            });
            Ok(Surfaces { open: open.collect(), unclassified: Vec::new() })
        })
    }
}

/// An element as it was shown, which stays usable when its snapshot has been forgotten.
#[derive(Clone)]
pub struct Pinned {
    shown_as: Ref,
    source: Source,
    identity: Identity,
}

impl Pinned {
    fn new(call: &Call, shown_as: Ref) -> Result<Self> {
        let located = Target::Ref(shown_as.clone()).locate(call)?;
        let identity = located.call(call, "recall", json!({}))?;
        Ok(Self { shown_as, source: (&located.agent).into(), identity })
    }

    /// The `nth` match, from 1; with 0, the only one.
    pub fn find(call: &Call, find: Find, nth: usize) -> Result<Self> {
        let found = call.run(Find { limit: Some(nth.max(MAX_CANDIDATES)), ..find })?;
        match nth.checked_sub(1) {
            None => Self::only(call, &found.matches, found.count),
            Some(index) => Self::only(call, found.matches.get(index..nth).unwrap_or_default(), 1),
        }
    }

    fn only(call: &Call, matches: &[Match], count: usize) -> Result<Self> {
        match matches {
            [] => Err(Error::new(ErrorCode::ElementNotFound, "no element matches")
                .suggest("Take a snapshot to see what the page holds.")),
            [only] => Self::new(call, Ref::parse(&only.ref_id).ok_or_else(|| Error::internal("a bad ref"))?),
            _ => Err(Error::new(ErrorCode::AmbiguousTarget, format!("{count} elements match"))
                .suggest("Use the ref of one candidate.")
                .with_details(json!({ "candidates": matches[..matches.len().min(MAX_CANDIDATES)] }))),
        }
    }

    pub fn to_ref(&self, session: &Session) -> Result<Ref> {
        let mut refs = session.refs.lock();
        if refs.shown(&self.shown_as).is_ok() {
            return Ok(self.shown_as.clone());
        }
        let closed = || Error::new(ErrorCode::StaleRef, "the element's window has closed");
        let agent = Agent {
            window: self.source.window.upgrade().ok_or_else(closed)?,
            frame: self.source.frame.clone(),
        };
        Ok(refs.mention(&agent, self.identity.clone()))
    }
}

/// What a caller noted about an element: its ref, or its role and whole name, or both.
pub struct Entry {
    pub ref_id: Option<Ref>,
    pub role: Option<String>,
    pub name: Option<String>,
}

impl Entry {
    pub fn resolve(self, call: &Call) -> Result<Pinned> {
        let Self { ref_id, role, name } = self;
        let Some(ref_id) = ref_id else {
            let role = role.ok_or_else(|| Error::invalid("the entry needs a ref or a role"))?;
            let wanted = name.clone().unwrap_or_default();
            let mut matches =
                call.run(Find { role: Some(role), name, limit: Some(0), ..Find::default() })?.matches;
            matches.retain(|one| one.name == wanted && !one.states.iter().any(|state| state == "hidden"));
            return Pinned::only(call, &matches, matches.len());
        };
        let element = call.run(Get { target: Target::Ref(ref_id.clone()) })?;
        if role.is_some_and(|role| role != element.role) || name.is_some_and(|name| name != element.name) {
            let message = format!(
                "{ref_id} is the {} {:?}, which the entry does not describe",
                element.role, element.name
            );
            return Err(Error::new(ErrorCode::StaleRef, message).suggest("Take a new snapshot."));
        }
        Pinned::new(call, ref_id)
    }
}
