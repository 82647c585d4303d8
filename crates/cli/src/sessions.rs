//! The named sessions of a process that serves many: the owner or the HTTP server.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use crate::failure::Result;
use crate::library::{Arguments, Browser, Caller, Library, Reply};

#[derive(Default)]
pub struct Sessions(Mutex<BTreeMap<String, Arc<Session>>>);

pub struct Session {
    pub name: String,
    /// A call made directly on it, as an onlooker's is, does not count as activity.
    pub browser: Browser,
    activity: Mutex<Activity>,
}

struct Activity {
    calls_running: usize,
    last_used: Instant,
    last_command: Option<String>,
}

impl Sessions {
    pub fn get(&self, name: &str) -> Option<Arc<Session>> {
        self.0.lock().get(name).cloned()
    }

    pub fn list(&self) -> Vec<Arc<Session>> {
        self.0.lock().values().cloned().collect()
    }

    /// Opens the session, or joins it. The library refuses to join one that has other options.
    pub fn open(&self, name: &str, mut options: Arguments) -> Result<Arc<Session>> {
        options.insert("session".into(), name.into());
        let browser = Library::load()?.browser(&options)?;
        let activity = Activity { calls_running: 0, last_used: Instant::now(), last_command: None };
        let session = Arc::new(Session { name: name.into(), browser, activity: activity.into() });
        Ok(self.0.lock().entry(name.into()).or_insert_with(|| session.clone()).clone())
    }

    /// Takes the session off the list and closes it, which fails its calls in progress.
    pub fn close(&self, name: &str) -> Result<bool> {
        let Some(session) = self.0.lock().remove(name) else { return Ok(false) };
        session.browser.call("close", &(), &Library::load()?.caller()).data::<Arguments>()?;
        Ok(true)
    }
}

impl Session {
    pub fn call(&self, command: &str, arguments: &impl Serialize, caller: &Caller) -> Reply {
        {
            let mut activity = self.activity.lock();
            activity.calls_running += 1;
            activity.last_command = Some(command.into());
        }
        let reply = self.browser.call(command, arguments, caller);
        let mut activity = self.activity.lock();
        activity.calls_running -= 1;
        activity.last_used = Instant::now();
        reply
    }

    pub fn last_command(&self) -> Option<String> {
        self.activity.lock().last_command.clone()
    }

    /// Zero while a call runs.
    pub fn idle_for(&self) -> Duration {
        let activity = self.activity.lock();
        if activity.calls_running > 0 { Duration::ZERO } else { activity.last_used.elapsed() }
    }
}
