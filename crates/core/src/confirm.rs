//! Asking the host before a command that a person should approve.
//!
//! No command lists or answers a request: whoever can send commands could then approve their own.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::command::schema_of;
use crate::deadline::Deadline;
use crate::window::Window;
use crate::{Call, Delivery, Error, ErrorCode, Result, Session, arguments};

const MAX_WAITING: usize = 100;
const MAX_COVER_MS: u64 = 24 * 60 * 60 * 1000;
const AWAITED: &str = "the host's approval";

/// Unique in the process, so that an answer cannot reach a later session of the same name.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It discards something. One approval may cover further ones.
    Danger,
    /// A page could do it only after a person's gesture.
    Gesture,
    /// The answer names files.
    Files,
}

#[derive(Debug, Clone, Serialize)]
pub struct Request {
    pub id: u64,
    pub kind: Kind,
    pub cmd: &'static str,
    pub args: Value,
    /// One line for a person. It may quote the page.
    pub summary: String,
    pub window: String,
    pub url: String,
    pub expires_in_ms: u64,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Answer {
    pub approve: bool,
    /// For how long an approval also covers the session's other requests of the kind `danger`.
    #[serde(default, rename = "dangerAutoOkMs")]
    pub danger_auto_ok_ms: u64,
    #[serde(default)]
    pub files: Vec<PathBuf>,
}

impl Answer {
    pub fn from_json(text: &str) -> Result<Self> {
        let members = arguments::members(arguments::from_text(text)?)?;
        arguments::check_names(&members, &schema_of::<Self>())?;
        arguments::parse(members)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Deny,
    Approve,
    /// The request waits for [`Session::answer_confirmation`].
    Later,
    NobodyToAsk,
}

/// Runs on the thread of the call that asks. A session's requests reach it in order, one at a time.
#[derive(Clone)]
pub struct Confirmer(pub Arc<dyn Fn(&Request) -> Verdict + Send + Sync>);

impl fmt::Debug for Confirmer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Confirmer")
    }
}

#[derive(Default)]
pub(crate) struct Confirmations {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    entries: Vec<Entry>,
    danger_covered_until: Option<Instant>,
}

struct Entry {
    request: Request,
    deadline: Deadline,
    thread: ThreadId,
    /// Whether the confirmer has had it and returned.
    was_put: bool,
    answer: Option<Answer>,
}

impl Entry {
    fn is_waiting(&self) -> bool {
        self.answer.is_none() && self.deadline.next_sleep(AWAITED).is_ok()
    }

    fn shown(&self) -> Request {
        Request { expires_in_ms: self.deadline.remaining().as_millis() as u64, ..self.request.clone() }
    }
}

impl Session {
    /// The requests that wait for an answer, oldest first.
    pub fn confirmations(&self) -> Vec<Request> {
        let queue = self.confirmations.queue.lock();
        queue.entries.iter().filter(|entry| entry.is_waiting()).map(Entry::shown).collect()
    }

    /// The first answer counts.
    pub fn answer_confirmation(&self, id: u64, answer: Answer) -> Result<()> {
        if answer.danger_auto_ok_ms > MAX_COVER_MS {
            return Err(Error::invalid(format!(
                "`dangerAutoOkMs` is over the limit of {MAX_COVER_MS} (one day)"
            )));
        }
        let mut queue = self.confirmations.queue.lock();
        let entry = queue.entries.iter_mut().find(|entry| entry.request.id == id && entry.is_waiting());
        let entry = entry.ok_or_else(|| {
            Error::new(
                ErrorCode::ActionFailed,
                format!("request {id} is not waiting: it was answered, or has ended"),
            )
        })?;
        let cover = Duration::from_millis(if answer.approve { answer.danger_auto_ok_ms } else { 0 });
        entry.answer = Some(answer);
        if !cover.is_zero() {
            queue.danger_covered_until = Some(Instant::now() + cover);
            for covered in queue.entries.iter_mut().filter(|entry| entry.request.kind == Kind::Danger) {
                covered.answer.get_or_insert_with(approval);
            }
        }
        self.confirmations.changed.notify_all();
        Ok(())
    }
}

impl Confirmations {
    /// An approval does not outlive the session that it was given for.
    pub fn end_cover(&self) {
        self.queue.lock().danger_covered_until = None;
    }

    fn covers_danger(&self) -> bool {
        self.queue.lock().danger_covered_until.is_some_and(|until| Instant::now() < until)
    }

    fn join(&self, request: Request, deadline: &Deadline) -> Result<Place<'_>> {
        let (mut queue, thread) = (self.queue.lock(), thread::current().id());
        if queue.entries.iter().any(|entry| entry.thread == thread) {
            return Err(denied(request.cmd, "the confirm callback itself called it")
                .suggest("Call it once the callback has returned."));
        }
        if queue.entries.len() >= MAX_WAITING {
            return Err(denied(
                request.cmd,
                &format!("{MAX_WAITING} requests are waiting, which is the limit"),
            )
            .suggest("Wait for their answers."));
        }
        let (id, cmd) = (NEXT_ID.fetch_add(1, Ordering::Relaxed), request.cmd);
        let request = Request { id, ..request };
        queue.entries.push(Entry {
            request,
            deadline: deadline.clone(),
            thread,
            was_put: false,
            answer: None,
        });
        Ok(Place { confirmations: self, id, cmd })
    }
}

/// A request's place in the queue, which it leaves however its call ends.
struct Place<'a> {
    confirmations: &'a Confirmations,
    id: u64,
    cmd: &'static str,
}

impl Place<'_> {
    fn wait(&self, call: &Call, window: &Window, confirmer: &Confirmer) -> Result<Answer> {
        loop {
            let is_closed = window.state().closed;
            let mut queue = self.confirmations.queue.lock();
            let sleep = call.deadline.next_sleep(AWAITED).map_err(|error| match error.code {
                ErrorCode::Timeout => denied(self.cmd, "no answer came in time")
                    .suggest("Ask the user to answer, and send it again with a longer `timeout_ms`."),
                _ => error,
            })?;
            if is_closed {
                return Err(
                    denied(self.cmd, "its window was closed first").suggest("Call `open` to start again.")
                );
            }
            let next = queue.entries.iter().find(|entry| !entry.was_put).map(|entry| entry.request.id);
            let entry = self.entry(&mut queue);
            if let Some(answer) = &entry.answer {
                return Ok(answer.clone());
            }
            if next != Some(self.id) {
                self.confirmations.changed.wait_for(&mut queue, sleep);
                continue;
            }
            let request = entry.shown();
            drop(queue);
            self.note(confirmer.0(&request))?;
        }
    }

    fn note(&self, verdict: Verdict) -> Result<()> {
        let mut queue = self.confirmations.queue.lock();
        let entry = self.entry(&mut queue);
        entry.was_put = true;
        self.confirmations.changed.notify_all();
        match verdict {
            Verdict::NobodyToAsk => return Err(nobody_to_ask(self.cmd)),
            Verdict::Later => {}
            Verdict::Approve => drop(entry.answer.get_or_insert_with(approval)),
            Verdict::Deny => drop(entry.answer.get_or_insert_default()),
        }
        Ok(())
    }

    fn entry<'q>(&self, queue: &'q mut Queue) -> &'q mut Entry {
        queue
            .entries
            .iter_mut()
            .find(|entry| entry.request.id == self.id)
            .expect("only its place removes an entry")
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.confirmations.queue.lock().entries.retain(|entry| entry.request.id != self.id);
        self.confirmations.changed.notify_all();
    }
}

impl Call<'_> {
    /// Succeeds only with an approval, and gives the files that came with it.
    pub(crate) fn confirm(
        &self,
        kind: Kind,
        cmd: &'static str,
        args: Value,
        summary: String,
    ) -> Result<Vec<PathBuf>> {
        let confirmations = &self.session.confirmations;
        let is_approved = match kind {
            Kind::Danger => self.session.options().unattended || confirmations.covers_danger(),
            Kind::Gesture => self.session.options().unattended,
            Kind::Files => false,
        };
        if is_approved {
            return Ok(Vec::new());
        }
        let ask = || {
            let confirmer = self.caller.confirmer.as_ref().ok_or_else(|| nobody_to_ask(cmd))?;
            let window = self.window()?;
            let url = window.state().loads.shown_url();
            let request =
                Request { id: 0, kind, cmd, args, summary, window: window.id.clone(), url, expires_in_ms: 0 };
            match confirmations.join(request, &self.deadline)?.wait(self, &window, confirmer)? {
                Answer { approve: true, files, .. } => Ok(files),
                _ => Err(denied(cmd, "the host refused it").suggest("Do not try another way: ask the user.")),
            }
        };
        ask().map_err(|error: Error| error.or_delivery(Delivery::NotDelivered))
    }
}

fn approval() -> Answer {
    Answer { approve: true, ..Answer::default() }
}

fn denied(cmd: &str, cause: &str) -> Error {
    Error::new(ErrorCode::PolicyDenied, format!("{cmd} was not approved: {cause}"))
}

fn nobody_to_ask(cmd: &str) -> Error {
    denied(cmd, "there is nobody to ask").suggest(
        "The user can open `agent-dock watch`, use an MCP client with elicitation, set a confirm callback, \
         or start the session with the option `unattended`.",
    )
}
