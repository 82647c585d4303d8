//! A session's cookies and localStorage: taking them from the engine, and putting them back.

mod cookie;
mod file;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

pub use self::cookie::{Cookie, SameSite};
pub(crate) use self::file::cookies_of;
use crate::agent::Agent;
use crate::deadline::Deadline;
use crate::engine::View;
use crate::window::Window;
use crate::{Call, Error, ErrorCode, Result};

const FLUSH_PATIENCE: Duration = Duration::from_millis(500);

type Items = BTreeMap<String, String>;

#[derive(Default)]
pub(crate) struct State {
    pub cookies: Vec<Cookie>,
    /// Each origin's localStorage.
    pub origins: BTreeMap<String, Items>,
    /// What its file holds besides, such as IndexedDB.
    pub unread: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Restored {
    /// The names of the cookies that are now set.
    pub restored: Vec<String>,
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
pub struct Skipped {
    pub name: String,
    pub reason: &'static str,
}

impl State {
    pub fn of(call: &Call) -> Result<Self> {
        let (window, deadline) = (&call.window()?, &call.deadline);
        flush_cookies(call);
        let mut others = window.ask_engine(deadline, "the engine", View::origins)?;
        // The origin that the window shows needs no visit.
        let shown = Agent::if_started(window).map(|agent| agent.call_unless_gone(call, "localItems", ()));
        let shown: Option<(String, _)> = shown.transpose()?.flatten().flatten();
        let mut origins = BTreeMap::from_iter(shown.filter(|(origin, _)| others.contains(origin)));
        others.retain(|origin| !origins.contains_key(origin));
        origins.extend(read_storage(window, deadline, others)?);
        origins.retain(|_, items: &mut Items| !items.is_empty());
        Ok(Self { cookies: all_cookies(window, deadline)?, origins, unread: Vec::new() })
    }

    /// Adds it to what the session holds. No request is made.
    pub fn restore(&self, window: &Arc<Window>, deadline: &Deadline) -> Result<Restored> {
        self.check_room(window, deadline)?;
        let items = self.origins.iter().map(|(origin, items)| (origin, serde_json::json!(items).to_string()));
        visit(window, deadline, items)?;
        // An old file must not delete the session's newer cookie.
        let (expired, live): (Vec<_>, Vec<_>) = self.cookies.iter().cloned().partition(Cookie::has_expired);
        let mut restored = set_cookies(window, deadline, live)?;
        let expired =
            expired.into_iter().map(|cookie| Skipped { name: cookie.name, reason: "it has expired" });
        let unread =
            self.unread.iter().map(|name| Skipped { name: name.clone(), reason: "it is not supported" });
        restored.skipped.extend(expired.chain(unread));
        Ok(restored)
    }

    /// The engine would store some items before it found the storage full.
    fn check_room(&self, window: &Arc<Window>, deadline: &Deadline) -> Result<()> {
        let mut in_use = window.ask_engine(deadline, "the engine", View::origins)?;
        in_use.retain(|origin| self.origins.contains_key(origin));
        for (origin, mut items) in read_storage(window, deadline, in_use)? {
            items.extend(self.origins[&origin].clone());
            file::check_quota(&items).map_err(|fault| {
                Error::invalid(format!("with what the session holds for {origin}, {fault}"))
            })?;
        }
        Ok(())
    }
}

fn read_storage(
    window: &Arc<Window>,
    deadline: &Deadline,
    origins: Vec<String>,
) -> Result<Vec<(String, Items)>> {
    let held = visit(window, deadline, origins.iter().map(|origin| (origin, "{}".into())))?;
    let parse =
        |(origin, json): (_, String)| Ok((origin, serde_json::from_str(&json).map_err(Error::internal)?));
    origins.into_iter().zip(held).map(parse).collect()
}

/// Adds items, given as JSON, to each origin's localStorage, and gets all that it then holds.
fn visit<'a>(
    window: &Arc<Window>,
    deadline: &Deadline,
    additions: impl Iterator<Item = (&'a String, String)>,
) -> Result<Vec<String>> {
    let additions: Vec<_> = additions.map(|(origin, items)| (origin.clone(), items)).collect();
    if additions.is_empty() {
        return Ok(Vec::new());
    }
    // The visits share the window's process, which this starts. Its page need not be a readable one.
    match Agent::main(window, deadline) {
        Err(error) if error.code != ErrorCode::ActionNotSupported => Err(error),
        _ => window.ask_page(deadline, "localStorage", |view, done| view.merge_storage(additions, done)),
    }
}

/// Waits until the store has the cookies that scripts have set: the engine sends them without waiting.
pub(crate) fn flush_cookies(call: &Call) {
    for agent in call.session.windows.all().iter().filter_map(Agent::if_started) {
        // The store can be read while a page is stuck or shows a dialog.
        _ = agent.call::<()>(&call.within(FLUSH_PATIENCE), "flushCookies", ());
    }
}

/// By domain, path and name.
pub(crate) fn all_cookies(window: &Window, deadline: &Deadline) -> Result<Vec<Cookie>> {
    let mut cookies = window.ask_engine(deadline, "the cookie store", View::cookies)?;
    cookies.retain(|cookie| !cookie.has_expired());
    cookies.sort_by(|a, b| a.key().cmp(&b.key()));
    Ok(cookies)
}

/// Sets the cookies and reads them back, since the engine drops some without a word.
pub(crate) fn set_cookies(window: &Window, deadline: &Deadline, cookies: Vec<Cookie>) -> Result<Restored> {
    window.ask_engine(deadline, "the cookie store", |view, done| view.set_cookies(cookies.clone(), done))?;
    let stored = all_cookies(window, deadline)?;
    let stored: BTreeSet<_> = stored.iter().map(|cookie| (cookie.key(), &cookie.value)).collect();
    let mut outcome = Restored { restored: Vec::new(), skipped: Vec::new() };
    for cookie in &cookies {
        let name = cookie.name.clone();
        let reason = match stored.contains(&(cookie.key(), &cookie.value)) {
            true => {
                outcome.restored.push(name);
                continue;
            }
            false if cookie.has_expired() => "it has expired, which deletes it",
            false if cookies.iter().filter(|other| other.key() == cookie.key()).count() > 1 => {
                "a later one replaced it"
            }
            false => "the engine refused it: its domain may be a public suffix",
        };
        outcome.skipped.push(Skipped { name, reason });
    }
    Ok(outcome)
}

/// None for an address whose pages have no storage that we can carry.
pub(crate) fn origin_of(url: &str) -> Option<String> {
    let origin = Url::parse(url).ok()?.origin().ascii_serialization();
    origin.starts_with("http").then_some(origin)
}
