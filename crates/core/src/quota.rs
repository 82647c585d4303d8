//! How many sessions a process may have, so that a caller who forgets to close them cannot fill the machine.

use std::env;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, ErrorCode, Result};

const VARIABLE: &str = "AGENT_DOCK_SESSION_LIMIT";
const DEFAULT_LIMIT: u64 = 256;

static TAKEN: AtomicU64 = AtomicU64::new(0);

/// One session's place, which is free again when this is dropped.
pub struct Seat(());

impl Seat {
    pub fn take() -> Result<Self> {
        let limit = limit_from(VARIABLE, "sessions", DEFAULT_LIMIT)?;
        let one_more = |taken| (taken < limit).then_some(taken + 1);
        TAKEN.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).map(|_| Self(())).map_err(|_| {
            Error::new(ErrorCode::PolicyDenied, format!("this process is at its limit of {limit} sessions"))
                .suggest(format!("End one, or raise {VARIABLE}."))
        })
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        TAKEN.fetch_sub(1, Ordering::Relaxed);
    }
}

/// A limit that an environment variable may change.
pub fn limit_from(variable: &str, unit: &str, default: u64) -> Result<u64> {
    let Some(text) = env::var(variable).ok().filter(|text| !text.is_empty()) else { return Ok(default) };
    let limit = text.trim().parse().ok().filter(|&limit| limit > 0);
    limit.ok_or_else(|| Error::invalid(format!("{variable} is `{text}`, not a number of {unit}")))
}
