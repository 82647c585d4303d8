//! A top-level page: what the engine has reported about it, and waiting for more.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex, MutexGuard};
use serde_json::json;

use crate::agent::Frames;
use crate::deadline::Deadline;
use crate::effects::{Effect, EffectLog};
use crate::engine::{Answer, Dialog, Done, Presence, View, ViewEvent, WebProcess};
use crate::events::WindowLog;
use crate::events::requests::Requests;
use crate::exact::Generation;
use crate::liveness::Liveness;
use crate::navigation::{LoadMark, Loads};
use crate::{Delivery, Error, ErrorCode, Result};

const INPUTS_TO_A_SWEEP: usize = 2000;

pub struct Window {
    pub id: String,
    pub view: View,
    /// The id of the window whose page opened this one.
    pub opener: Option<String>,
    monitor: Arc<Monitor>,
}

#[derive(Default)]
struct Monitor {
    state: Mutex<WindowState>,
    changed: Condvar,
}

#[derive(Default)]
pub struct WindowState {
    pub title: String,
    pub loads: Loads,
    pub frames: Frames,
    pub effects: EffectLog,
    pub log: WindowLog,
    pub requests: Requests,
    pub dialog: Option<Dialog>,
    pub blocker: Option<Blocker>,
    /// Whether a file chooser took the files on offer.
    pub chooser: Option<bool>,
    /// The id and text of the latest web notification.
    pub notification: Option<(u64, String)>,
    pub process: Option<WebProcess>,
    /// Counts what the engine has reported.
    pub revision: u64,
    /// Why the web process ended, until the next load starts another.
    pub crash: Option<String>,
    pub(crate) generation: Generation,
    pub liveness: Liveness,
    /// When the latest action ended.
    pub acted: Option<Instant>,
    pub closed: bool,
    inputs_since_sweep: usize,
}

/// A dialog of another window in the same web process.
#[derive(Clone)]
pub struct Blocker {
    pub window: String,
    pub dialog: Dialog,
}

impl WindowState {
    /// Runs on the UI thread.
    fn apply(&mut self, event: ViewEvent) {
        self.revision += 1;
        self.record(&event);
        self.liveness.hear(&event);
        match event {
            ViewEvent::Load(event) => self.apply_load(event),
            ViewEvent::Agent { frame, notice } => self.apply_notice(frame, notice),
            ViewEvent::Request { id, progress } => self.requests.apply(&self.log, id, progress),
            ViewEvent::TitleChanged(title) => self.title = title,
            ViewEvent::DialogOpened(dialog) => {
                self.effects.push(Effect::Dialog(dialog.clone()));
                self.dialog = dialog.answer.is_none().then_some(dialog);
            }
            ViewEvent::DialogClosed => self.dialog = None,
            ViewEvent::FileChooser(None) => {
                self.effects.push(Effect::FileChooser { message: "no file was chosen: use `upload`" });
            }
            ViewEvent::FileChooser(taken) => self.chooser = taken,
            ViewEvent::Notification { id, text } => self.notification = Some((id, text)),
            ViewEvent::Process(process) => {
                if self.process.replace(process).is_some() {
                    self.generation = Generation::default();
                }
            }
            ViewEvent::Crashed(reason) => {
                self.process = None;
                self.crash = Some(reason);
                self.generation = Generation::default();
                self.dialog = None;
                self.frames = Frames::default();
            }
            ViewEvent::Closed => self.closed = true,
        }
    }

    /// What happens from here on is an effect of the command that calls this.
    pub fn begin_change(&mut self) -> LoadMark {
        self.effects.take();
        self.loads.mark()
    }

    /// True when it is time to free what the engine keeps of past input.
    pub fn count_input(&mut self, events: usize) -> bool {
        self.inputs_since_sweep += events;
        let is_due = self.inputs_since_sweep >= INPUTS_TO_A_SWEEP;
        self.inputs_since_sweep %= INPUTS_TO_A_SWEEP;
        is_due
    }

    pub fn check_alive(&self) -> Result<()> {
        if let Some(reason) = self.crash.as_ref().filter(|_| !self.closed) {
            return Err(Error::new(ErrorCode::PageCrashed, format!("the page's process {reason}"))
                .suggest("Call `open` to load a page again."));
        }
        Ok(())
    }

    /// Fails if the page cannot answer now.
    pub fn check_usable(&self) -> Result<()> {
        self.check_alive()?;
        let (message, details) = match (&self.dialog, &self.blocker) {
            _ if self.closed => return Ok(()),
            (Some(dialog), _) => (format!("a dialog is open: {dialog}"), json!({ "dialog": dialog })),
            (None, Some(Blocker { window, dialog })) => (
                format!("a dialog in window {window} has stopped this one too: {dialog}"),
                json!({ "dialog": dialog, "window": window }),
            ),
            (None, None) => return Ok(()),
        };
        Err(Error::new(ErrorCode::DialogOpen, message)
            .suggest("Answer it with `dialog`, which accepts it unless `accept` is false.")
            .with_details(details))
    }
}

impl Window {
    pub fn new(id: String, view: View, opener: Option<&Self>) -> Arc<Self> {
        Arc::new(Self { id, view, opener: opener.map(|opener| opener.id.clone()), monitor: Arc::default() })
    }

    /// Runs on the UI thread.
    pub fn apply(&self, event: ViewEvent) {
        self.update(|state| state.apply(event));
    }

    /// Changes the state, and wakes whatever waits on it.
    pub fn update(&self, change: impl FnOnce(&mut WindowState)) {
        change(&mut self.state());
        self.monitor.changed.notify_all();
    }

    pub fn close(&self) {
        self.update(|state| {
            state.record(&ViewEvent::Closed);
            state.closed = true;
        });
        self.view.close();
    }

    /// Returns the dialog that was answered.
    pub fn answer_dialog(&self, deadline: &Deadline, answer: Answer, text: Option<String>) -> Result<Dialog> {
        self.ask_engine(deadline, "the dialog to close", |view, done| view.answer_dialog(answer, text, done))?
            .ok_or_else(|| {
                Error::new(ErrorCode::ActionFailed, "the dialog has closed")
                    .or_delivery(Delivery::NotDelivered)
            })
    }

    /// Shows or hides the window.
    pub fn present(&self, deadline: &Deadline, presence: Presence) -> Result<()> {
        self.ask_engine(deadline, "the window to be placed", |view, done| view.present(presence, done))?;
        self.state().log.lifecycle(if presence == Presence::Hidden { "hidden" } else { "shown" });
        Ok(())
    }

    pub fn state(&self) -> MutexGuard<'_, WindowState> {
        self.monitor.state.lock()
    }

    /// Sleeps until `outcome` has one, the window closes or the deadline passes.
    pub fn wait_until<T>(
        &self,
        deadline: &Deadline,
        awaited: &str,
        mut outcome: impl FnMut(&mut WindowState) -> Result<Option<T>>,
    ) -> Result<T> {
        let mut state = self.state();
        loop {
            if let Some(outcome) = outcome(&mut state)? {
                return Ok(outcome);
            }
            if state.closed {
                return Err(Error::new(ErrorCode::WindowNotFound, format!("window {} was closed", self.id)));
            }
            self.watch_liveness(&mut state, deadline);
            self.monitor.changed.wait_for(&mut state, deadline.next_sleep(awaited)?);
        }
    }

    /// Sends a request that the UI thread can answer whatever the page is doing.
    pub fn ask_engine<T: Send + 'static>(
        &self,
        deadline: &Deadline,
        awaited: &str,
        send: impl FnOnce(&View, Done<T>),
    ) -> Result<T> {
        self.ask(deadline, awaited, |_| Ok(()), send)
    }

    /// Sends a request that needs the page, so a dialog or a crash ends it at once.
    pub fn ask_page<T: Send + 'static>(
        &self,
        deadline: &Deadline,
        awaited: &str,
        send: impl FnOnce(&View, Done<T>),
    ) -> Result<T> {
        self.ask(deadline, awaited, WindowState::check_usable, send)
    }

    /// Sends a request and waits for its answer while `can_answer` holds.
    pub fn ask<T: Send + 'static>(
        &self,
        deadline: &Deadline,
        awaited: &str,
        can_answer: impl Fn(&WindowState) -> Result<()>,
        send: impl FnOnce(&View, Done<T>),
    ) -> Result<T> {
        can_answer(&self.state())?;
        let answer = Arc::new(Mutex::new(None));
        let (slot, monitor) = (answer.clone(), self.monitor.clone());
        send(
            &self.view,
            Done::new(move |result| {
                *slot.lock() = Some(result);
                // Taking the lock orders this after a waiter's last look at the slot.
                drop(monitor.state.lock());
                monitor.changed.notify_all();
            }),
        );
        self.wait_until(&deadline.with_grace(), awaited, |state| match answer.lock().take() {
            Some(Ok(answer)) => Ok(Some(answer)),
            // A crash or a navigation explains a failed request better than the engine does.
            Some(Err(_)) if state.closed => Ok(None),
            Some(Err(error)) => can_answer(state).and(Err(error)),
            None => can_answer(state).map(|()| None),
        })
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.view.close();
    }
}
