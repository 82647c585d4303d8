//! What the owner does with a command line.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::records::Record;
use super::{Owner, Request};
use crate::failure::{Failure, Result};
use crate::library::{Arguments, Caller};
use crate::output::Output;
use crate::replies::{Manifests, Reply};
use crate::sessions::Session;
use crate::verbs::{self, Invocation, Verb};

/// The commands that make sense before any page is open.
const STARTERS: [&str; 7] = ["open", "batch", "load_state", "set_cookies", "resize", "instrument", "listen"];
const ENGINE_STOPPED: &str = "the browser engine has stopped";

impl Owner {
    pub(super) fn answer(&self, request: &Request, caller: &Caller) -> Result<Output> {
        let Invocation { session, json, verb } =
            match self.command_line.parse(&request.words, request.input.as_deref()) {
                Ok(invocation) => invocation,
                Err(error) => return Ok(Output::from_clap(&request.words, &error)),
            };
        let name = session.as_ref().unwrap_or(&request.default_session);
        verbs::check_session_name(name)?;
        let mut note = String::new();
        let reply = self.perform(verb, name, request, caller, &mut note);
        let failure = reply.as_ref().map_or_else(|failure| Some(failure.clone()), Reply::error);
        if let Some(failure) = failure.filter(|failure| failure.message.starts_with(ENGINE_STOPPED)) {
            // With no session left the owner leaves, and the next call starts a working one.
            self.sessions.list().iter().for_each(|session| drop(self.sessions.close(&session.name)));
            return Err(failure.suggest("Every session is gone: run `agent-dock open` again."));
        }
        let mut output = Output::of(reply?, json)?;
        if !note.is_empty() {
            output.stderr.insert_str(0, &format!("note: {note}\n"));
        }
        Ok(output)
    }

    /// `note` gets what the caller should know, whatever the reply.
    fn perform(
        &self,
        verb: Verb,
        name: &str,
        request: &Request,
        caller: &Caller,
        note: &mut String,
    ) -> Result<Reply> {
        Ok(match verb {
            Verb::Command { command: "close", .. } => {
                Reply::success("close", json!({"closed": self.close(name)?}))
            }
            Verb::Command { command, arguments, options } => {
                let session = match self.sessions.get(name).filter(|_| options.is_empty()) {
                    Some(session) => session,
                    None => {
                        let record = self.records.read(name)?;
                        let is_gone = self.sessions.get(name).is_none();
                        let loss =
                            record.as_ref().filter(|_| is_gone).and_then(|record| loss_note(name, record));
                        if !STARTERS.contains(&command) {
                            return Err(not_open(name, loss));
                        }
                        *note = loss.unwrap_or_default();
                        self.open(name, reopened(name, record, options)?, request)?
                    }
                };
                session.call(command, &arguments, caller)
            }
            Verb::StartSession { options, trace } => {
                let has_new_options = !options.is_empty();
                let record = Record::new(reopened(name, self.records.read(name)?, options)?.options, true);
                // Only opening a browser checks its options.
                match has_new_options {
                    true => drop(self.open(name, record, request)?),
                    false => self.records.write(name, &record)?,
                }
                let manifest = self.library.start_manifest(name, trace)?;
                Reply::success("session", json!({"started": name, "trace": manifest.trace}))
            }
            Verb::ListSessions => Reply::success("session", self.list()?),
            Verb::EndSession => {
                self.end(name)?;
                Reply::success("session", json!({"ended": name}))
            }
        })
    }

    fn open(&self, name: &str, record: Record, request: &Request) -> Result<Arc<Session>> {
        if self.sandbox_variable.is_some() && self.sandbox_variable != request.sandbox_variable {
            let message = "the background owner was started with another AGENT_DOCK_SANDBOX, which holds for all its sessions";
            return Err(Failure::new("POLICY_DENIED", message)
                .suggest("Set the same value, or close its sessions first."));
        }
        // The owner's working directory is not the caller's.
        let mut options = record.options;
        verbs::anchor_paths(&mut options, &request.directory());
        let session =
            self.sessions.open(name, options.clone()).map_err(|failure| match self.sessions.get(name) {
                Some(_) if failure.code == "INVALID_ARGS" => failure.suggest(
                    "Leave the options out, or first run `agent-dock close`, which discards its cookies. \
                     `agent-dock resize` changes the viewport.",
                ),
                _ => failure,
            })?;
        self.idle_seconds.lock().insert(name.into(), request.idle_seconds);
        self.records.write(name, &Record::new(options, record.started))?;
        Ok(session)
    }

    /// Whether a browser was open.
    fn close(&self, name: &str) -> Result<bool> {
        if !self.records.read(name)?.is_some_and(|record| record.started) {
            self.records.remove(name);
        }
        self.sessions.close(name)
    }

    fn end(&self, name: &str) -> Result<()> {
        let was_known = self.records.remove(name) | self.sessions.close(name)?;
        match self.library.end_manifest(name) {
            Err(failure) if failure.code != "APP_NOT_FOUND" => Err(failure),
            Err(_) if !was_known => {
                Err(Failure::new("APP_NOT_FOUND", format!("there is no session `{name}`"))
                    .suggest("See which there are: agent-dock session list"))
            }
            _ => Ok(()),
        }
    }

    fn list(&self) -> Result<Value> {
        let closed = |name: &str| json!({"session": name, "open": false});
        let mut rows: BTreeMap<String, Value> =
            self.records.names().map(|name| (name.clone(), closed(&name))).collect();
        rows.extend(
            self.sessions.list().iter().map(|session| (session.name.clone(), json!(session.status()))),
        );
        let Manifests { sessions, unreadable } = self.library.manifests()?;
        for manifest in sessions {
            let row = rows.entry(manifest.id.clone()).or_insert_with(|| closed(&manifest.id));
            row["trace"] = if manifest.ended_ms.is_some() { "ended".into() } else { manifest.trace.into() };
        }
        let mut list = json!({"sessions": rows.into_values().collect::<Vec<_>>()});
        if !unreadable.is_empty() {
            list["unreadable"] = unreadable.into();
        }
        Ok(list)
    }
}

/// A session keeps its options. Only `session end` changes those that `session start` gave it.
fn reopened(name: &str, record: Option<Record>, mut options: Arguments) -> Result<Record> {
    match record {
        Some(record) if options.is_empty() => Ok(record),
        Some(record) if record.started => {
            options.retain(|option, value| record.options.get(option) != Some(value));
            options.keys().next().map_or(Ok(record), |option| {
                Err(Failure::invalid(format!("session `{name}` was started with another `{option}`"))
                    .suggest(format!("Leave the option out, or first run: agent-dock session end {name}")))
            })
        }
        _ => Ok(Record::new(options, false)),
    }
}

/// `close` leaves a record only of a session that was started.
fn loss_note(name: &str, record: &Record) -> Option<String> {
    let how = match record.idled_after {
        Some(seconds) => format!("ended after {seconds} s without a call"),
        None if record.started => return None,
        None => "has ended".into(),
    };
    Some(format!("session `{name}` {how}, and its pages and cookies are gone"))
}

fn not_open(name: &str, loss: Option<String>) -> Failure {
    Failure::new("APP_NOT_FOUND", loss.unwrap_or_else(|| format!("session `{name}` has no page open")))
        .suggest("Open one first: agent-dock open URL")
}
