//! A session's cookies, and snapshots of them.

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Cleared, Timeout, yes};
use crate::serve::hosted::DEFAULT_TIMEOUT;
use crate::serve::problem::Answer;
use crate::serve::route::Request;
use crate::serve::snapshots::{Cookie, Snapshot, Summary};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CookieList {
    /// The current page's.
    url: Option<String>,
    cookies: Vec<Cookie>,
}

pub fn list_cookies(request: &Request, (): ()) -> Answer<CookieList> {
    Ok(request.ready(DEFAULT_TIMEOUT)?.call("cookies", Value::Null)?)
}

pub fn clear_cookies(request: &Request, (): ()) -> Answer<Cleared> {
    Ok(request.ready(DEFAULT_TIMEOUT)?.call("clear_cookies", Value::Null)?)
}

#[derive(Deserialize, JsonSchema)]
pub struct Restoring {
    cookies: Vec<Cookie>,
    /// Then start to load the page again. A form is not posted again.
    #[serde(default = "yes")]
    reload: bool,
    #[serde(default)]
    timeout: Timeout,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Restore {
    /// The names of the cookies that are now set.
    restored: Vec<String>,
    skipped: Vec<Skipped>,
    /// What the page's scripts can read. Empty before the first load.
    document_cookie: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Skipped {
    name: String,
    reason: String,
}

pub fn restore_cookies(
    request: &Request,
    Restoring { cookies, reload, timeout }: Restoring,
) -> Answer<Restore> {
    let visit = request.ready(timeout.0)?;
    let restore = visit.call("restore_cookies", json!({ "cookies": cookies }))?;
    if reload {
        visit.look::<IgnoredAny>("start_load", Value::Null)?;
    }
    Ok(restore)
}

#[derive(Deserialize, JsonSchema)]
pub struct NewSnapshot {
    #[schemars(length(max = 100))]
    name: Option<String>,
}

pub fn create_snapshot(request: &Request, NewSnapshot { name }: NewSnapshot) -> Answer<Snapshot> {
    let CookieList { url, cookies } = list_cookies(request, ())?;
    request.server.snapshots.save(request.parameter("session_id"), name, url, cookies)
}

#[derive(Serialize, JsonSchema)]
pub struct SnapshotList {
    snapshots: Vec<Summary>,
}

pub fn list_snapshots(request: &Request, (): ()) -> Answer<SnapshotList> {
    Ok(SnapshotList { snapshots: request.server.snapshots.list() })
}

pub fn get_snapshot(request: &Request, (): ()) -> Answer<Snapshot> {
    request.server.snapshots.read(request.parameter("snapshot_id"))
}

#[derive(Serialize, JsonSchema)]
pub struct SnapshotDeleted {
    deleted: bool,
    snapshot_id: String,
}

pub fn delete_snapshot(request: &Request, (): ()) -> Answer<SnapshotDeleted> {
    let snapshot_id = request.parameter("snapshot_id");
    request.server.snapshots.delete(snapshot_id)?;
    Ok(SnapshotDeleted { deleted: true, snapshot_id: snapshot_id.into() })
}
