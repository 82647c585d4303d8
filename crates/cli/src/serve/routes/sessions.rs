//! Sessions and their windows.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cookies::Restore;
use super::{URL_PATTERN, number};
use crate::failure::Failure;
use crate::library::Library;
use crate::serve::hosted::{DEFAULT_TIMEOUT, Hosted, Visit};
use crate::serve::problem::{Answer, Problem};
use crate::serve::process::Process;
use crate::serve::route::Request;
use crate::serve::snapshots::Cookie;
use crate::serve::validate::FieldError;

const NO_INSPECTOR: &str = "cannot be served: WebKit has one inspector port for a whole process, with no token, \
    so it would open every session to any local program or page";

#[derive(Deserialize, JsonSchema)]
pub struct NewSession {
    /// Default: the snapshot's URL, else `about:blank`.
    #[schemars(extend("pattern" = URL_PATTERN))]
    url: Option<String>,
    /// Of the window, when it is shown.
    #[serde(default = "usual_title")]
    title: String,
    #[serde(default = "number::<1280>")]
    #[schemars(range(min = 320, max = 8192))]
    width: u64,
    #[serde(default = "number::<900>")]
    #[schemars(range(min = 240, max = 8192))]
    height: u64,
    #[serde(default)]
    visible: bool,
    user_agent: Option<String>,
    /// `http://`, `https://` or `socks5://`, then `[user:password@]host:port`. Default: the server's.
    proxy: Option<String>,
    /// A cookie snapshot to start with.
    snapshot_id: Option<String>,
    /// They replace the snapshot's cookies of the same name, domain and path.
    #[serde(default)]
    cookies: Vec<Cookie>,
    /// Refused, since WebKit's inspector cannot be opened for one session alone.
    #[schemars(range(min = 1024, max = 65535))]
    remote_debugging_port: Option<u16>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: BTreeMap<String, IgnoredAny>,
}

fn usual_title() -> String {
    "Agent Webview".into()
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    Running,
    Exited,
}

#[derive(Serialize, JsonSchema)]
pub struct Session {
    session_id: String,
    window_id: String,
    /// Of the web process where that is known, else of the server.
    pid: u32,
    /// Always null.
    launcher_pid: Option<u32>,
    created_at: String,
    requested_url: String,
    state: State,
    /// 0 if its window was closed. A crash has none.
    exit_code: Option<i32>,
    process: Option<Process>,
    window: Option<Window>,
    /// On creation with cookies, what became of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    initial_restore: Option<Restore>,
}

#[derive(Serialize, JsonSchema)]
pub struct Window {
    session_id: String,
    window_id: String,
    /// Always null.
    native_window_id: Option<u64>,
    pid: u32,
    /// No load is in progress.
    ready: bool,
    closed: bool,
    visible: bool,
    url: String,
    /// The window's, not the document's.
    title: String,
    bounds: Bounds,
    latest_event_sequence: u64,
    /// Why the latest load failed. The window then still shows `url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    load_error: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Bounds {
    x: Option<i32>,
    y: Option<i32>,
    width: i32,
    height: i32,
}

/// The result of `window_facts`.
#[derive(Deserialize)]
struct Facts {
    url: String,
    visible: bool,
    pid: Option<u32>,
    bounds: Bounds,
    ready: bool,
    crashed: bool,
    load_error: Option<String>,
    latest_event: u64,
}

impl Window {
    fn of(visit: &Visit) -> Answer<Option<Self>> {
        let Facts { url, visible, pid, bounds, ready, crashed, load_error, latest_event } =
            visit.look("window_facts", Value::Null)?;
        let hosted = &visit.hosted;
        if crashed {
            return Ok(None);
        }
        // A process that has just died is no longer found, some time before the window hears of it.
        let pid = pid.unwrap_or_else(|| hosted.pid.load(Ordering::Relaxed));
        hosted.pid.store(pid, Ordering::Relaxed);
        Ok(Some(Self {
            session_id: hosted.session.name.clone(),
            window_id: hosted.window_id.clone(),
            native_window_id: None,
            title: hosted.title.clone(),
            closed: false,
            latest_event_sequence: latest_event,
            pid,
            ready,
            visible,
            url,
            bounds,
            load_error,
        }))
    }
}

fn describe(request: &Request, hosted: Arc<Hosted>) -> Answer<Session> {
    let (window, exit_code) = match Window::of(&request.visit(hosted.clone(), DEFAULT_TIMEOUT)) {
        Err(problem) if problem.status == axum::http::StatusCode::GONE => (None, Some(0)),
        window => (window?, None),
    };
    Ok(Session {
        session_id: hosted.session.name.clone(),
        window_id: hosted.window_id.clone(),
        pid: hosted.pid.load(Ordering::Relaxed),
        launcher_pid: None,
        created_at: hosted.created_at.clone(),
        requested_url: hosted.requested_url.clone(),
        state: if window.is_some() { State::Running } else { State::Exited },
        exit_code,
        process: window.as_ref().and_then(|window| Process::read(window.pid)),
        window,
        initial_restore: None,
    })
}

pub fn create_session(request: &Request, new: NewSession) -> Answer<Session> {
    if new.remote_debugging_port.is_some() {
        return Err(Problem::invalid(vec![FieldError::new(
            "body.remote_debugging_port",
            "value_error",
            NO_INSPECTOR,
        )]));
    }
    // Other unknown fields are ignored, but a client that sets `allow_hosts` counts on it.
    let options = &Library::load()?.table()?.session_options["properties"];
    if let Some(name) = new.unknown.keys().find(|name| options.get(name).is_some()) {
        let rule = "is set for every session, by a flag of `agent-dock serve`";
        return Err(Problem::invalid(vec![FieldError::new(
            &format!("body.{name}"),
            "extra_forbidden",
            rule,
        )]));
    }
    let server = request.server;
    let snapshot =
        new.snapshot_id.filter(|id| !id.is_empty()).map(|id| server.snapshots.read(&id)).transpose()?;
    let (saved_url, saved) =
        snapshot.map(|snapshot| (snapshot.summary.url, snapshot.cookies)).unwrap_or_default();
    let url = new.url.or(saved_url).unwrap_or_else(|| "about:blank".into());
    let cookies: Vec<Cookie> = saved.into_iter().chain(new.cookies).collect();

    let mut options = server.options.clone();
    // A proxy can be any host, and can put a script into any plain page.
    let is_limited = options.contains_key("allow_hosts") || options.get("allow_eval") == Some(&false.into());
    if is_limited && new.proxy.as_ref().is_some_and(|proxy| !proxy.trim().is_empty()) {
        let message =
            "a session cannot choose its `proxy` on a server that limits `allow_hosts` or `allow_eval`";
        return Err(Failure::new("POLICY_DENIED", message).into());
    }
    let texts =
        [("user_agent", new.user_agent), ("proxy", new.proxy), ("window_title", Some(new.title.clone()))];
    options.extend(
        texts.into_iter().filter_map(|(name, text)| {
            Some((name.into(), text.filter(|text| !text.trim().is_empty())?.into()))
        }),
    );
    options.insert("viewport".into(), json!({ "width": new.width, "height": new.height }));
    options.insert("visible".into(), new.visible.into());
    let hosted = server.registry.open(options, url.clone(), new.title)?;

    let visit = request.visit(hosted.clone(), DEFAULT_TIMEOUT);
    let start = || {
        let restore = || visit.look("restore_cookies", json!({ "cookies": cookies, "first_url": url }));
        let initial_restore = (!cookies.is_empty()).then(restore).transpose()?;
        visit.call::<IgnoredAny>("start_load", json!({ "url": url }))?;
        Ok(Session { initial_restore, ..describe(request, hosted.clone())? })
    };
    start().inspect_err(|_| drop(server.registry.close(&hosted.session.name)))
}

#[derive(Serialize, JsonSchema)]
pub struct SessionList {
    sessions: Vec<Session>,
}

pub fn list_sessions(request: &Request, (): ()) -> Answer<SessionList> {
    let described = request.server.registry.list().into_iter().map(|hosted| describe(request, hosted));
    Ok(SessionList { sessions: described.collect::<Answer<_>>()? })
}

pub fn get_session(request: &Request, (): ()) -> Answer<Session> {
    describe(request, request.hosted()?)
}

#[derive(Serialize, JsonSchema)]
pub struct SessionDeleted {
    session_id: String,
    pid: u32,
    /// Null if it had crashed.
    exit_code: Option<i32>,
}

pub fn delete_session(request: &Request, (): ()) -> Answer<SessionDeleted> {
    let hosted = request.hosted()?;
    let (session_id, last) = (hosted.session.name.clone(), describe(request, hosted.clone()).ok());
    request.server.registry.close(&session_id)?;
    let exit_code = last.and_then(|last| last.window.map_or(last.exit_code, |_| Some(0)));
    Ok(SessionDeleted { session_id, pid: hosted.pid.load(Ordering::Relaxed), exit_code })
}

pub fn show_window(request: &Request, (): ()) -> Answer<Window> {
    present(request, "show")
}

pub fn hide_window(request: &Request, (): ()) -> Answer<Window> {
    present(request, "hide")
}

fn present(request: &Request, command: &str) -> Answer<Window> {
    let visit = request.running()?;
    visit.call::<IgnoredAny>(command, Value::Null)?;
    Ok(Window::of(&visit)?
        .ok_or_else(|| crate::failure::Failure::new("PAGE_CRASHED", "the page's process has ended"))?)
}
