//! The named sessions of a process that serves many: the owner or a server.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

use crate::failure::Result;
use crate::library::{Arguments, Browser, Caller, Library};
use crate::replies::{Reply, ToolResult};

const MAX_TARGET_CHARS: usize = 80;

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
    last_action: Option<Action>,
}

/// A command and what it was aimed at, but never what was typed.
#[derive(Clone, Serialize)]
pub struct Action {
    pub command: String,
    pub target: Option<String>,
    /// If it failed: the error code, where the reply has one.
    pub failed: Option<String>,
}

/// What a person who supervises a session wants to know.
#[derive(Serialize)]
pub struct Status {
    pub session: String,
    pub open: bool,
    /// Of the current window. Page text.
    pub url: Option<String>,
    pub title: Option<String>,
    pub last_action: Option<Action>,
    /// Whether a call is running.
    pub busy: bool,
    pub idle_seconds: u64,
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
        let browser = Library::load()?.browser(&options)?.asking(|_| crate::watch::is_watched());
        Ok(self.add(name, browser))
    }

    /// Lists the browser, unless the name has one already.
    pub fn add(&self, name: &str, browser: Browser) -> Arc<Session> {
        let activity = Activity { calls_running: 0, last_used: Instant::now(), last_action: None };
        let session = Arc::new(Session { name: name.into(), browser, activity: activity.into() });
        self.0.lock().entry(name.into()).or_insert_with(|| session.clone()).clone()
    }

    /// Takes the session off the list and closes it, which fails its calls in progress.
    pub fn close(&self, name: &str) -> Result<bool> {
        let Some(session) = self.0.lock().remove(name) else { return Ok(false) };
        session.browser.call("close", &(), &Library::load()?.caller()).data::<Arguments>()?;
        Ok(true)
    }
}

impl Session {
    pub fn call(&self, command: &str, arguments: &Arguments, caller: &Caller) -> Reply {
        let failed = |reply: &Reply| reply.error().map(|failure| failure.code);
        self.track(command, arguments, || self.browser.call(command, arguments, caller), failed)
    }

    pub fn call_tool(&self, tool: &str, arguments: &Arguments, caller: &Caller) -> Result<ToolResult> {
        let chosen = ["action", "command"].iter().find_map(|name| arguments.get(*name)?.as_str());
        let command = chosen.unwrap_or(tool.trim_start_matches("browser_"));
        let failed = |result: &Result<ToolResult>| {
            (!result.as_ref().is_ok_and(|result| !result.is_error)).then(|| "failed".into())
        };
        self.track(command, arguments, || self.browser.call_tool(tool, arguments, caller), failed)
    }

    fn track<T>(
        &self,
        command: &str,
        arguments: &Arguments,
        call: impl FnOnce() -> T,
        failed: impl FnOnce(&T) -> Option<String>,
    ) -> T {
        let target = ["target", "selector", "cmd"].iter().find_map(|name| arguments.get(*name)?.as_str());
        let target = target.map(|target| target.chars().take(MAX_TARGET_CHARS).collect());
        let action = Action { command: command.into(), target, failed: None };
        {
            let mut activity = self.activity.lock();
            activity.calls_running += 1;
            activity.last_action = Some(action.clone());
        }
        let reply = call();
        let failed = failed(&reply);
        let mut activity = self.activity.lock();
        activity.calls_running -= 1;
        activity.last_used = Instant::now();
        activity.last_action = Some(Action { failed, ..action });
        reply
    }

    /// Zero while a call runs.
    pub fn idle_for(&self) -> Duration {
        let activity = self.activity.lock();
        if activity.calls_running > 0 { Duration::ZERO } else { activity.last_used.elapsed() }
    }

    /// Asks nothing of the page, so it answers for a hung one too.
    pub fn status(&self) -> Status {
        let facts =
            |library: &'static Library| self.browser.call("window_facts", &(), &library.caller()).data();
        let facts: Value = Library::load().and_then(facts).unwrap_or_default();
        let text = |name: &str| Some(facts[name].as_str()?.to_owned());
        let idle_seconds = self.idle_for().as_secs();
        let activity = self.activity.lock();
        Status {
            session: self.name.clone(),
            open: true,
            url: text("url"),
            title: text("title"),
            last_action: activity.last_action.clone(),
            busy: activity.calls_running > 0,
            idle_seconds,
        }
    }
}
