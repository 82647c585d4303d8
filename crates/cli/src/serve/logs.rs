//! The server's log, on standard error.

use std::ffi::{CStr, c_char};

use tracing::Level;

use crate::library::Library;

/// An unknown `level` means INFO.
pub fn start(library: &Library, level: &str, json: bool) {
    let level = match level.trim().to_uppercase().as_str() {
        "CRITICAL" | "FATAL" | "ERROR" => Level::ERROR,
        "WARN" | "WARNING" => Level::WARN,
        "DEBUG" | "TRACE" => Level::DEBUG,
        _ => Level::INFO,
    };
    let logger =
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level).with_target(false);
    // Reporting that standard error has closed would be a panic.
    let logger = logger.log_internal_errors(false);
    if json {
        logger.json().flatten_event(true).init()
    } else {
        logger.init()
    }
    if level == Level::DEBUG {
        library.log_to(forward);
    }
}

extern "C" fn forward(_level: i32, json: *const c_char) {
    // SAFETY: the library passes a string that lasts until this returns.
    let event = unsafe { CStr::from_ptr(json) }.to_string_lossy();
    tracing::debug!(%event, "library");
}
