//! Any command of the table, and who calls it.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;
use std::slice;

use agent_dock_core::{Caller, Cancel, Error, Result};
use serde_json::json;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;
use crate::registry::Registry;
use crate::sigint;

static TOKENS: Registry<AdCancelToken> = Registry::new("token");

/// Ends calls early from another thread.
pub struct AdCancelToken {
    /// None for the token that SIGINT cancels.
    cancel: Option<Cancel>,
}

/// What the host knows about whoever makes a call. A command's arguments cannot change it.
#[repr(C)]
pub struct AdCaller {
    /// Null: the call cannot be cancelled.
    cancel: *const AdCancelToken,
    /// What relative paths start from. Null: the process's working directory.
    directory: Text,
    /// The folders that hold every local file that the call may read or write. Null: no limit.
    allowed_folders: *const *const c_char,
    allowed_folder_count: usize,
}

impl AdCaller {
    pub(crate) fn read(&self) -> Result<Calling> {
        let mut caller = Caller { directory: self.directory.path(), ..Caller::default() };
        let mut _sigint = None;
        if !self.cancel.is_null() {
            let own = TOKENS.get(self.cancel)?.cancel.clone();
            caller.cancel = own.unwrap_or_else(|| _sigint.insert(sigint::Listener::start()).cancel.clone());
        }
        if !self.allowed_folders.is_null() || self.allowed_folder_count > 0 {
            let first = convert::required(NonNull::new(self.allowed_folders.cast_mut()), "allowed_folders")?;
            // SAFETY: the host states how many strings there are, and `Text` is a `const char *`.
            let folders: &[Text] =
                unsafe { slice::from_raw_parts(first.as_ptr().cast(), self.allowed_folder_count) };
            let paths = folders.iter().map(|folder| convert::required(folder.path(), "allowed_folders[]"));
            caller.allowed_folders = Some(paths.collect::<Result<_>>()?);
        }
        Ok(Calling { caller, _sigint })
    }
}

/// A caller, for the length of one call.
#[derive(Default)]
pub(crate) struct Calling {
    caller: Caller,
    _sigint: Option<sigint::Listener>,
}

impl Deref for Calling {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.caller
    }
}

/// Runs any command that ad_describe lists, such as "click" with {"target": "Sign in"}, and writes an
/// envelope. Null `args_json` means no arguments.
#[unsafe(no_mangle)]
pub extern "C" fn ad_call(
    adapter: *const AdAdapter,
    command: Text,
    args_json: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    ad_call_as(adapter, None, command, args_json, out)
}

/// ad_call with a cancel token, a working directory or a limit on local files. Null `caller` is ad_call.
#[unsafe(no_mangle)]
pub extern "C" fn ad_call_as(
    adapter: *const AdAdapter,
    caller: Option<&AdCaller>,
    command: Text,
    args_json: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope(&command.lossy(), out, || {
        let adapter = ADAPTERS.get(adapter)?;
        let caller = caller.map(AdCaller::read).transpose()?.unwrap_or_default();
        let args = args_json.optional("args_json")?.unwrap_or_default();
        adapter.session.call_json(command.required("command")?, args, &adapter.caller(&caller)).result
    })
}

/// The library's sizeof(AdCaller).
#[unsafe(no_mangle)]
pub extern "C" fn ad_caller_size() -> usize {
    size_of::<AdCaller>()
}

/// Loads a page in the current window and writes an envelope whose data is {url, title, status, window}.
/// It takes what people type: "localhost:3000", a full URL or the path of an HTML file.
#[unsafe(no_mangle)]
pub extern "C" fn ad_open(
    adapter: *const AdAdapter,
    url: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("open", out, || {
        ADAPTERS.get(adapter)?.call("open", json!({ "url": url.required("url")? }))
    })
}

/// Makes a token for AdCaller. Free it with ad_cancel_token_free.
#[unsafe(no_mangle)]
pub extern "C" fn ad_cancel_token_create() -> *mut AdCancelToken {
    boundary::value(|| Ok(TOKENS.insert(AdCancelToken { cancel: Some(Cancel::default()) })))
}

/// Makes a token that Ctrl-C cancels, for a host whose SIGINT handler cannot end a call by itself. During a
/// call that has this token, SIGINT runs the host's handler and then cancels the call. Later calls start
/// afresh. Where SIGINT has no handler, nothing changes. Free it with ad_cancel_token_free.
#[unsafe(no_mangle)]
pub extern "C" fn ad_cancel_token_create_for_sigint() -> *mut AdCancelToken {
    boundary::value(|| Ok(TOKENS.insert(AdCancelToken { cancel: None })))
}

/// Makes the calls that were given this token, now or later, stop waiting and fail with
/// AD_RESULT_ERR_CANCELLED. It takes a lock, so it is not for signal handlers.
#[unsafe(no_mangle)]
pub extern "C" fn ad_cancel_token_cancel(token: *const AdCancelToken) -> AdResult {
    boundary::status(|| {
        let cancelled = TOKENS.get(token)?.cancel.as_ref().map(Cancel::cancel);
        cancelled.ok_or_else(|| Error::invalid("only SIGINT cancels this token"))
    })
}

/// Frees a token. A call that is using it goes on.
#[unsafe(no_mangle)]
pub extern "C" fn ad_cancel_token_free(token: *mut AdCancelToken) {
    TOKENS.remove(token);
}
