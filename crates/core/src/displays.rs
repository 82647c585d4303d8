//! The desktop's displays. These are for the host alone: no command reaches them.

use std::sync::mpsc;
use std::time::Duration;

pub use crate::engine::Monitor;
use crate::engine::{self, Done};
use crate::{Error, ErrorCode, Result};

const ANSWER_LIMIT: Duration = Duration::from_secs(30);

pub fn list() -> Result<Vec<Monitor>> {
    ask(engine::list_monitors)
}

fn ask<T: Send + 'static>(send: impl FnOnce(Done<T>)) -> Result<T> {
    engine::start()?;
    let (sender, answer) = mpsc::channel();
    send(Done::new(move |result| drop(sender.send(result))));
    answer
        .recv_timeout(ANSWER_LIMIT)
        .map_err(|_| Error::new(ErrorCode::Timeout, "the display did not answer"))?
}
