//! Manifests and traces. They are files, so none of this starts the browser.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::trace::{self, SessionFolder};
use agent_dock_core::{Error, Result};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::Text;
use crate::error::AdResult;

fn data(value: impl Serialize) -> Result<Box<RawValue>> {
    to_raw_value(&value).map_err(Error::internal)
}

fn named(session_id: Text) -> Result<SessionFolder> {
    SessionFolder::of(session_id.required("session_id")?)
}

fn folder_of(adapter: *const AdAdapter) -> Result<SessionFolder> {
    let adapter = ADAPTERS.get(adapter)?;
    SessionFolder::of(adapter.session.options().id().ok_or_else(|| {
        Error::invalid("an anonymous session has no trace").suggest("Give the session an id, and start it.")
    })?)
}

/// None for the default.
fn event_limit(limit: i32) -> Result<Option<usize>> {
    if limit < -1 {
        return Err(Error::invalid(format!("`limit` is {limit}; use -1 for the default, or 0 for all")));
    }
    Ok(limit.try_into().ok())
}

fn show(folder: SessionFolder, limit: i32, event_prefix: Text) -> Result<Box<RawValue>> {
    data(folder.show(event_limit(limit)?, event_prefix.optional("event_prefix")?.unwrap_or_default())?)
}

fn export(folder: SessionFolder, limit: i32, path: Text) -> Result<Box<RawValue>> {
    data(folder.export(event_limit(limit)?, path.path())?)
}

/// Writes a session's manifest, and an envelope whose data is {version, id, trace, started_ms}. With `trace`,
/// every process records that session's commands from now on. Null or "" makes up an id.
#[unsafe(no_mangle)]
pub extern "C" fn ad_session_start(
    session_id: Text,
    trace: bool,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("session_start", out, || {
        let id = session_id.optional("session_id")?.filter(|id| !id.is_empty());
        data(id.map_or_else(SessionFolder::fresh, SessionFolder::of)?.start(trace)?)
    })
}

/// Adds `ended_ms` to a session's manifest, which stops its tracing, and writes an envelope with the manifest.
/// The trace and the session's adapters stay. Without a manifest it is AD_RESULT_ERR_APP_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn ad_session_end(session_id: Text, out: Option<&mut MaybeUninit<*mut c_char>>) -> AdResult {
    boundary::envelope("session_end", out, || data(named(session_id)?.end()?))
}

/// Writes an envelope whose data is {folder, sessions, unreadable?}: every manifest, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn ad_session_list(out: Option<&mut MaybeUninit<*mut c_char>>) -> AdResult {
    boundary::envelope("session_list", out, || data(trace::list()?))
}

/// Writes an envelope whose data is {session, events, total, skipped_lines, warnings?}: the latest `limit`
/// events (-1: 500; 0: all) of every process whose name starts with `event_prefix` (null: any), oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn ad_trace_show(
    adapter: *const AdAdapter,
    limit: i32,
    event_prefix: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("trace_show", out, || show(folder_of(adapter)?, limit, event_prefix))
}

/// Saves the latest `limit` events (-1 or 0: all) as one standalone HTML file at `path` (null: trace.html beside
/// the manifest), and writes an envelope whose data is {path, commands, skipped_lines}.
#[unsafe(no_mangle)]
pub extern "C" fn ad_trace_export(
    adapter: *const AdAdapter,
    limit: i32,
    path: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("trace_export", out, || export(folder_of(adapter)?, limit, path))
}

/// ad_trace_show by session id, with no adapter and so no browser.
#[unsafe(no_mangle)]
pub extern "C" fn ad_session_trace_show(
    session_id: Text,
    limit: i32,
    event_prefix: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("trace_show", out, || show(named(session_id)?, limit, event_prefix))
}

/// ad_trace_export by session id, with no adapter and so no browser.
#[unsafe(no_mangle)]
pub extern "C" fn ad_session_trace_export(
    session_id: Text,
    limit: i32,
    path: Text,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("trace_export", out, || export(named(session_id)?, limit, path))
}
