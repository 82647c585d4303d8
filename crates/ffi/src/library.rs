//! The library as a whole: its version, its command table and its strings.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use agent_dock_core::command::CommandSpec;
use agent_dock_core::{Error, SessionOptions, commands};
use serde_json::json;
use serde_json::value::to_raw_value;

use crate::boundary;
use crate::error::AdResult;

/// Rises when a symbol goes or a layout changes.
pub const AD_ABI_VERSION_MAJOR: u32 = 1;

/// The ABI version of the library that was loaded.
#[unsafe(no_mangle)]
pub extern "C" fn ad_abi_version() -> u32 {
    AD_ABI_VERSION_MAJOR
}

/// Checks that the library matches the header: pass AD_ABI_VERSION_MAJOR. It starts nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ad_init(expected_major: u32) -> AdResult {
    boundary::status(|| match expected_major {
        AD_ABI_VERSION_MAJOR => Ok(()),
        _ => Err(Error::invalid(format!(
            "the program expects ABI version {expected_major}, and the library has {AD_ABI_VERSION_MAJOR}"
        ))
        .suggest("Build the program against this library's agent_dock.h.")),
    })
}

/// Writes an envelope whose data is {version, commands, session_options}, without starting the browser.
/// A command is {name, description, effect, positional, arguments, result}. `arguments`, `result` and
/// `session_options` are JSON Schemas.
#[unsafe(no_mangle)]
pub extern "C" fn ad_describe(out: Option<&mut MaybeUninit<*mut c_char>>) -> AdResult {
    boundary::envelope("describe", out, || {
        let commands: Vec<_> = commands::all().iter().map(CommandSpec::describe).collect();
        let description = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "commands": commands,
            "session_options": SessionOptions::schema(),
        });
        to_raw_value(&description).map_err(Error::internal)
    })
}

/// Frees a string that the library wrote to a `char **`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ad_free_string(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: the host returns a pointer that came from `CString::into_raw`.
        drop(unsafe { CString::from_raw(string) });
    }
}
