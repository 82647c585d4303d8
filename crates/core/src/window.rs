//! A top-level page: what the engine has reported about it, and waiting for more.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::agent::Frames;
use crate::deadline::Deadline;
use crate::effects::{Effect, EffectLog};
use crate::engine::{Dialog, Done, View, ViewEvent};
use crate::exact::Generation;
use crate::navigation::Loads;
use crate::{Error, ErrorCode, Result, SessionOptions};

pub struct Window {
    pub id: String,
    pub view: View,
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
    pub dialog: Option<Dialog>,
    /// Why the web process ended, until the next load starts another.
    pub crash: Option<String>,
    pub(crate) generation: Generation,
    pub closed: bool,
}

impl WindowState {
    /// Runs on the UI thread.
    fn apply(&mut self, event: ViewEvent) {
        match event {
            ViewEvent::Load(event) => self.apply_load(event),
            ViewEvent::Agent { frame, notice } => self.apply_notice(frame, notice),
            ViewEvent::TitleChanged(title) => self.title = title,
            ViewEvent::DialogOpened(dialog) => {
                self.effects.push(Effect::Dialog(dialog.clone()));
                self.dialog = Some(dialog);
            }
            ViewEvent::DialogClosed => self.dialog = None,
            ViewEvent::Crashed(reason) => {
                self.crash = Some(reason);
                self.generation = Generation::default();
                self.dialog = None;
                self.frames = Frames::default();
            }
            ViewEvent::Closed => self.closed = true,
        }
    }

    /// Fails if the page cannot answer now.
    pub fn check_usable(&self) -> Result<()> {
        if let Some(reason) = self.crash.as_ref().filter(|_| !self.closed) {
            return Err(Error::new(ErrorCode::PageCrashed, format!("the page's process {reason}"))
                .suggest("Call `open` to load a page again."));
        }
        match &self.dialog {
            Some(dialog) if !self.closed => {
                Err(Error::new(ErrorCode::DialogOpen, format!("a dialog is open: {dialog}"))
                    .suggest("Answer it with `dialog`.")
                    .with_details(serde_json::json!({ "dialog": dialog })))
            }
            _ => Ok(()),
        }
    }
}

impl Window {
    pub fn open(id: String, options: &SessionOptions, deadline: &Deadline) -> Result<Arc<Self>> {
        let monitor = Arc::<Monitor>::default();
        let window = Self { id, view: View::unopened(), monitor: monitor.clone() };
        let listener = move |event| {
            monitor.state.lock().apply(event);
            monitor.changed.notify_all();
        };
        window
            .ask_engine(deadline, "a new window", |view, done| view.open(options.clone(), listener, done))?;
        Ok(Arc::new(window))
    }

    pub fn close(&self) {
        self.state().closed = true;
        self.monitor.changed.notify_all();
        self.view.close();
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
