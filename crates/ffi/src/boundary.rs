//! What surrounds every export: panics become errors, errors become codes, and logs reach the host.

use std::ffi::c_char;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use agent_dock_core::{Error, Reply, Result};
use serde_json::value::RawValue;

use crate::convert::{self, Out};
use crate::error::{self, AdResult};
use crate::log;

fn catch<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    // The hook belongs to this library's own copy of std, so a Rust host keeps its own.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(Error::from_panic(&*payload)))
}

/// Runs the body of an export. A failure becomes the thread's last error.
pub(crate) fn guard<T>(body: impl FnOnce() -> Result<T>) -> Result<T, AdResult> {
    catch(|| log::capture(|| catch(body))).map_err(error::remember)
}

/// [`guard`] for an export that returns a code.
pub(crate) fn status(body: impl FnOnce() -> Result<()>) -> AdResult {
    guard(body).err().unwrap_or(AdResult::Ok)
}

/// [`guard`] for an export that returns a value: null or zero on failure.
pub(crate) fn value<T: Default>(body: impl FnOnce() -> Result<T>) -> T {
    guard(body).unwrap_or_default()
}

/// [`guard`] for an export that writes to `out`, which stays cleared on failure.
pub(crate) fn output<T: Default>(out: Out<T>, body: impl FnOnce() -> Result<T>) -> AdResult {
    status(|| {
        let out = convert::cleared(out, "out")?;
        body().map(|value| *out = value)
    })
}

/// [`guard`] for an export that writes an envelope to `out`, whether it succeeds or not.
pub(crate) fn envelope(
    command: &str,
    out: Out<*mut c_char>,
    body: impl FnOnce() -> Result<Box<RawValue>>,
) -> AdResult {
    status(|| {
        let out = convert::cleared(out, "out")?;
        let reply = Reply { command: command.to_owned(), result: catch(body) };
        *out = convert::c_string(reply.to_json()).into_raw();
        reply.result.map(drop)
    })
}
