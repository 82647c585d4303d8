//! The desktop's displays. These are for the host alone: no command reaches them.

use std::sync::mpsc;
use std::time::Duration;

pub use crate::engine::Monitor;
use crate::engine::{self, Done};
use crate::picture::{Encoded, Format, Image};
use crate::{Error, ErrorCode, Result};

const ANSWER_LIMIT: Duration = Duration::from_secs(30);

pub fn list() -> Result<Vec<Monitor>> {
    ask(engine::list_monitors)
}

/// A picture of the display at this position in [`list`]. Hidden windows are not on it.
pub fn picture(index: usize, format: Format, max_width: Option<u32>) -> Result<Encoded> {
    let bitmap = ask(|done| engine::capture_monitor(index, done))?;
    let mut image = Image::blank(bitmap.width, (bitmap.bgrx.len() / 4) as u32 / bitmap.width.max(1));
    image.paste(&bitmap, 0, 0);
    let image = image.narrowed(max_width)?;
    let bytes = image.encode(format, None)?;
    Ok(Encoded { bytes, width: image.width, height: image.height, note: None, labels: None })
}

fn ask<T: Send + 'static>(send: impl FnOnce(Done<T>)) -> Result<T> {
    engine::start()?;
    let (sender, answer) = mpsc::channel();
    send(Done::new(move |result| drop(sender.send(result))));
    answer
        .recv_timeout(ANSWER_LIMIT)
        .map_err(|_| Error::new(ErrorCode::Timeout, "the display did not answer"))?
}
