//! Sessions that end when their last holder lets go, even while calls are running.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Cancel, Result, Session, SessionOptions, engine};

#[derive(Default)]
pub(crate) struct Holders {
    count: Mutex<usize>,
    /// Cancels every call of the session, and frees its id.
    pub all_gone: Cancel,
}

impl Session {
    /// [`Self::open`] for a holder, who must later call [`Self::let_go`] once.
    pub fn hold(options: SessionOptions) -> Result<Arc<Self>> {
        loop {
            let session = Self::open(options.clone())?;
            let mut count = session.holders.count.lock();
            // Otherwise its last holder let go just now, and the id leads to a new session.
            if !session.holders.all_gone.is_cancelled() {
                *count += 1;
                return Ok(session.clone());
            }
        }
    }

    pub fn let_go(&self) {
        if engine::check_process().is_err() {
            return;
        }
        let mut count = self.holders.count.lock();
        *count -= 1;
        if *count == 0 {
            self.holders.all_gone.cancel();
            self.close();
        }
    }
}
