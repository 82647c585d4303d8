//! The server's sessions, and a request's calls on one.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::Instant;

use axum::http::StatusCode;
use parking_lot::Mutex;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::access::random_bytes;
use super::problem::{Answer, Problem};
use super::route::Request;
use super::validate::FieldError;
use crate::failure::{Failure, Result};
use crate::library::{Arguments, Caller};
use crate::sessions::{Session, Sessions};

pub const DEFAULT_TIMEOUT: f64 = 30.0;

/// 32 lowercase hex digits.
pub fn new_id() -> Result<String> {
    Ok(format!("{:032x}", u128::from_ne_bytes(random_bytes()?)))
}

pub fn now() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%S%.6f+00:00").to_string()
}

pub struct Hosted {
    pub session: Arc<Session>,
    pub window_id: String,
    pub created_at: String,
    pub requested_url: String,
    pub title: String,
    /// Of the web process when it was last seen. Until then, the server's.
    pub pid: AtomicU32,
}

#[derive(Default)]
pub struct Registry {
    pub sessions: Sessions,
    /// The oldest first.
    hosted: Mutex<Vec<Arc<Hosted>>>,
}

impl Registry {
    pub fn open(&self, options: Arguments, requested_url: String, title: String) -> Result<Arc<Hosted>> {
        let (window_id, session) = (new_id()?, self.sessions.open(&new_id()?, options)?);
        let pid = std::process::id().into();
        let hosted = Arc::new(Hosted { session, window_id, created_at: now(), requested_url, title, pid });
        self.hosted.lock().push(hosted.clone());
        Ok(hosted)
    }

    pub fn list(&self) -> Vec<Arc<Hosted>> {
        self.hosted.lock().clone()
    }

    pub fn close(&self, id: &str) -> Result<()> {
        self.hosted.lock().retain(|hosted| hosted.session.name != id);
        self.sessions.close(id).map(drop)
    }

    pub fn close_all(&self) {
        self.list().iter().for_each(|hosted| drop(self.close(&hosted.session.name)));
    }
}

/// A session, for the length of one request's timeout.
pub struct Visit<'a> {
    pub hosted: Arc<Hosted>,
    caller: &'a Caller,
    start: Instant,
    timeout: f64,
}

impl Request {
    pub fn hosted(&self) -> Answer<Arc<Hosted>> {
        let is_named = |hosted: &&Arc<Hosted>| hosted.session.name == self.parameter("session_id");
        let found = self.server.registry.hosted.lock().iter().find(is_named).cloned();
        Ok(found.ok_or_else(|| Failure::new("APP_NOT_FOUND", "there is no such session"))?)
    }

    pub fn visit(&self, hosted: Arc<Hosted>, timeout: f64) -> Visit<'_> {
        Visit { hosted, caller: &self.caller, start: Instant::now(), timeout }
    }

    /// The session, unless it has exited.
    pub fn running(&self) -> Answer<Visit<'_>> {
        let visit = self.visit(self.hosted()?, DEFAULT_TIMEOUT);
        visit.look::<IgnoredAny>("require", json!({ "loaded": false }))?;
        Ok(visit)
    }

    /// The session, once its page has loaded.
    pub fn ready(&self, timeout: f64) -> Answer<Visit<'_>> {
        let visit = self.visit(self.hosted()?, timeout);
        match visit.look::<IgnoredAny>("require", json!({ "loaded": true })) {
            Err(failure) if failure.code == "TIMEOUT" => {
                let failure = failure
                    .suggest("Try again, or use a `commands/` route, which does not wait for the load.");
                Err(Problem::new(StatusCode::CONFLICT, failure))
            }
            required => Ok(required.map(|_| visit)?),
        }
    }

    /// Gives the command's envelope.
    pub fn run_command(&self, name: &str, body: Value) -> Answer<Vec<u8>> {
        let arguments = match body {
            Value::Object(arguments) => arguments,
            Value::Null => Arguments::new(),
            _ => {
                return Err(Problem::invalid(vec![FieldError::new(
                    "body",
                    "dict_type",
                    "must be an object",
                )]));
            }
        };
        let reply = self.hosted()?.session.call(name, &arguments, &self.caller);
        let Some(failure) = reply.error() else { return Ok(reply.json.into()) };
        let is_unknown_window = failure.code == "WINDOW_NOT_FOUND" && arguments.contains_key("window");
        let problem =
            Problem::of_command(failure, serde_json::from_str(&reply.json).map_err(Failure::internal)?);
        Err(Problem {
            status: if is_unknown_window { StatusCode::NOT_FOUND } else { problem.status },
            ..problem
        })
    }
}

impl Visit<'_> {
    /// Runs a command, which the watch page then shows as the last action.
    pub fn call<T: DeserializeOwned>(&self, command: &str, arguments: Value) -> Result<T> {
        self.hosted.session.call(command, &self.timed(arguments), self.caller).data()
    }

    /// Runs a command that is no action of the client's.
    pub fn look<T: DeserializeOwned>(&self, command: &str, arguments: Value) -> Result<T> {
        self.hosted.session.browser.call(command, &self.timed(arguments), self.caller).data()
    }

    fn timed(&self, arguments: Value) -> Arguments {
        let mut arguments = if let Value::Object(members) = arguments { members } else { Arguments::new() };
        // Zero would mean one attempt, of any length.
        let left_ms = ((self.timeout - self.start.elapsed().as_secs_f64()) * 1000.0).ceil().max(1.0);
        arguments.insert("timeout_ms".into(), (left_ms as u64).into());
        arguments
    }
}
