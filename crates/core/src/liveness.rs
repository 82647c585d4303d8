//! Tells a page that is stuck from one that is merely slow to do what a call waits for, and gets away from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::deadline::Deadline;
use crate::effects::Effect;
use crate::engine::{Answer, Destination, Done, LoadEvent, ViewEvent};
use crate::navigation::{LoadMark, Stage};
use crate::window::{Window, WindowState};
use crate::{Error, ErrorCode, Result};

/// Calls that end sooner do not pay for a ping.
const PING_AFTER: Duration = Duration::from_millis(40);
const PING_INTERVAL: Duration = Duration::from_millis(200);
/// A call that times out blames a page that has been silent for this long.
const UNRESPONSIVE_AFTER: Duration = Duration::from_millis(400);
/// A load ends the process of a page that has been silent for this long, or for half of the load's time.
const ENDED_AFTER: Duration = Duration::from_secs(2);
/// A load ends the process of a page that meets it with more dialogs than this.
const DIALOGS_DISMISSED: usize = 3;

#[derive(Default)]
pub struct Liveness {
    /// A process that is still starting has reason to be silent.
    has_started: bool,
    ping: Option<Ping>,
}

struct Ping {
    sent: Instant,
    is_answered: Arc<AtomicBool>,
}

enum Departure {
    Free,
    Dialog,
    /// Completes "the page that was left …".
    Stuck(&'static str),
}

impl Liveness {
    pub fn hear(&mut self, event: &ViewEvent) {
        match event {
            ViewEvent::Load(LoadEvent::Committed { .. }) => *self = Self { has_started: true, ping: None },
            ViewEvent::Crashed(_) | ViewEvent::Process(_) => *self = Self::default(),
            ViewEvent::DialogClosed => self.ping = None,
            _ => {}
        }
    }
}

impl WindowState {
    /// How long the page has left a ping unanswered.
    fn silence(&self) -> Duration {
        let unanswered = self.liveness.ping.as_ref().filter(|ping| !ping.is_answered.load(Ordering::Relaxed));
        unanswered.filter(|_| self.check_usable().is_ok()).map(|ping| ping.sent.elapsed()).unwrap_or_default()
    }
}

impl Window {
    /// For each round of a wait.
    pub fn watch_liveness(&self, state: &mut WindowState, deadline: &Deadline) {
        let is_due =
            |ping: &Ping| ping.is_answered.load(Ordering::Relaxed) && ping.sent.elapsed() > PING_INTERVAL;
        let liveness = &mut state.liveness;
        if liveness.has_started
            && deadline.elapsed() > PING_AFTER
            && liveness.ping.as_ref().is_none_or(is_due)
        {
            let is_answered = Arc::new(AtomicBool::new(false));
            liveness.ping = Some(Ping { sent: Instant::now(), is_answered: is_answered.clone() });
            self.view.ping(Done::new(move |_| is_answered.store(true, Ordering::Relaxed)));
        }
    }

    /// Names the real cause of a timeout, if that is a stuck page.
    pub fn explain_timeout(&self, error: Error) -> Error {
        if self.state().silence() < UNRESPONSIVE_AFTER {
            return error;
        }
        let message = format!("the page is busy and does not respond: {}", error.message);
        Error { code: ErrorCode::AppUnresponsive, message, ..error }
            .suggest("Try again in case its script finishes, or call `open` or `reload`, which end it.")
    }

    /// Starts a load and sees the old page off, by ending its process if it will not go.
    /// Returns the mark of the attempt that counts, once that has come as far as `stage`.
    pub fn leave_for(&self, destination: Destination, stage: Stage, deadline: &Deadline) -> Result<LoadMark> {
        let start = || -> Result<LoadMark> {
            self.state().loads.is_displaced = false;
            let (mark, destination) = (self.state().loads.mark(), destination.clone());
            self.ask_engine(deadline, "the load to start", |view, done| view.navigate(destination, done))?;
            Ok(mark)
        };
        let patience = (deadline.remaining() / 2).clamp(UNRESPONSIVE_AFTER, ENDED_AFTER);
        let mark = start()?;
        let mut reason = "kept opening dialogs";
        for _ in 0..=DIALOGS_DISMISSED {
            match self.wait_for_departure(mark, stage, patience, deadline)? {
                Departure::Free => return Ok(mark),
                // A router asks so whether to leave, which is for the caller to answer.
                Departure::Dialog
                    if destination.is_traversal() && !self.state().loads.started_since(mark) =>
                {
                    return Ok(mark);
                }
                Departure::Dialog => self.dismiss_dialog(deadline),
                Departure::Stuck(fault) => {
                    reason = fault;
                    break;
                }
            }
        }
        self.ask_engine(deadline, "the page to be stopped", |view, done| view.end_process(done))?;
        let mut state = self.state();
        state.effects.push(Effect::PageEnded { reason: format!("the page that was left {reason}") });
        if state.loads.started_since(mark)
            && matches!(destination, Destination::History { resubmit: true, .. })
        {
            // The form may be on its way already.
            state.check_usable()?;
        }
        drop(state);
        let mark = start()?;
        self.wait_for_departure(mark, stage, Duration::MAX, deadline).map(|_| mark)
    }

    fn wait_for_departure(
        &self,
        mark: LoadMark,
        stage: Stage,
        patience: Duration,
        deadline: &Deadline,
    ) -> Result<Departure> {
        self.wait_until(deadline, "the page to respond", |state| {
            state.check_alive()?;
            Ok(if state.loads.is_displaced {
                Some(Departure::Stuck("kept cancelling the load"))
            } else if state.loads.has_left(mark, stage) {
                Some(Departure::Free)
            } else if state.dialog.is_some() {
                Some(Departure::Dialog)
            } else {
                state.check_usable()?;
                (state.silence() >= patience).then_some(Departure::Stuck("did not respond"))
            })
        })
    }

    /// Leaving a page cancels its dialog, as it does for a person.
    fn dismiss_dialog(&self, deadline: &Deadline) {
        if let Ok(dialog) = self.answer_dialog(deadline, Answer::Dismissed, None) {
            let effects = &mut self.state().effects;
            effects
                .pending()
                .retain(|effect| !matches!(effect, Effect::Dialog(open) if open.answer.is_none()));
            effects.push(Effect::Dialog(dialog));
        }
    }
}
