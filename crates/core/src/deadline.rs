//! One deadline follows each call to the page and back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, ErrorCode, Result, engine};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(5);
/// Lets an attempt that began just before the timeout report its real outcome.
const REPLY_GRACE: Duration = Duration::from_millis(400);
/// How soon a waiting call notices that it was cancelled.
const CANCEL_CHECK: Duration = Duration::from_millis(50);

/// Ends a call early from another thread. Clones share the flag.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>, Option<Arc<AtomicBool>>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) || self.1.as_ref().is_some_and(|other| other.load(Ordering::Relaxed))
    }

    /// A clone that `other` cancels too.
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self(self.0.clone(), Some(other.0.clone()))
    }
}

#[derive(Debug, Clone)]
pub struct Deadline {
    start: Instant,
    end: Instant,
    /// When to stop waiting for a target to appear or become actionable.
    patience: Instant,
    cancel: Cancel,
}

impl Deadline {
    /// A zero timeout means one attempt, which still gets the default time to finish.
    pub fn new(timeout: Option<Duration>, cancel: Cancel) -> Self {
        let start = Instant::now();
        let end = start + timeout.filter(|timeout| !timeout.is_zero()).unwrap_or(DEFAULT_TIMEOUT);
        Self { start, end, patience: start + timeout.unwrap_or(DEFAULT_PATIENCE), cancel }
    }

    /// This deadline, or `limit` from now if that is sooner.
    pub fn within(&self, limit: Duration) -> Self {
        let end = self.end.min(Instant::now() + limit);
        Self { end, patience: self.patience.min(end), ..self.clone() }
    }

    /// The deadline of a step with a timeout of its own, which cannot outlast this one.
    pub fn for_step(&self, timeout: Option<Duration>) -> Self {
        let own = Self::new(timeout, self.cancel.clone());
        let end = if timeout.is_some() { own.end.min(self.end) } else { self.end };
        Self { end, patience: own.patience.min(end), ..own }
    }

    /// The deadline of a command whose work is to wait: with a zero timeout, it has passed.
    pub fn for_waiting(&self) -> Self {
        if self.patience == self.start { self.within(Duration::ZERO) } else { self.clone() }
    }

    /// This deadline, with a fresh wait for something to become ready.
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience: self.end.min(Instant::now() + patience), ..self.clone() }
    }

    /// The deadline for the answer to a request that is already on its way.
    pub fn with_grace(&self) -> Self {
        Self { end: self.end + REPLY_GRACE, ..self.clone() }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn remaining(&self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    pub fn patience(&self) -> Duration {
        self.patience.saturating_duration_since(Instant::now())
    }

    /// How long to sleep before looking again, or why to stop waiting for `awaited`.
    pub fn next_sleep(&self, awaited: &str) -> Result<Duration> {
        engine::check_running()?;
        if self.cancel.is_cancelled() {
            return Err(Error::new(ErrorCode::Cancelled, format!("cancelled while waiting for {awaited}")));
        }
        let remaining = self.remaining();
        if remaining.is_zero() {
            let message = format!("timed out after {} ms waiting for {awaited}", self.elapsed().as_millis());
            return Err(Error::new(ErrorCode::Timeout, message));
        }
        Ok(remaining.min(CANCEL_CHECK))
    }
}
