//! The table of routes. Each is a thin mapping onto commands.

mod cookies;
mod events;
mod page;
mod sessions;

use axum::http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hosted::DEFAULT_TIMEOUT;
use super::route::{Kind, Route};
use crate::replies::Table;

const URL_PATTERN: &str = "^(http://|https://|about:)";

/// Seconds, which include the wait for the page to load.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("exclusiveMinimum" = 0, "maximum" = 300))]
struct Timeout(f64);

impl Default for Timeout {
    fn default() -> Self {
        Self(DEFAULT_TIMEOUT)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Cleared {
    cleared: bool,
}

fn yes() -> bool {
    true
}

fn number<const N: u64>() -> u64 {
    N
}

#[rustfmt::skip]
pub fn all(table: &'static Table) -> Vec<Route> {
    use Method as M;
    let v1 = |rest: &str| format!("/v1{rest}");
    let own = |rest: &str| format!("/v1/sessions/{{session_id}}{rest}");
    let snapshot = || v1("/cookie-snapshots/{snapshot_id}");
    let mut routes = vec![
        Route::new(M::POST, v1("/sessions"), "Open a session, and start to load its page.", sessions::create_session).creating(),
        Route::new(M::GET, v1("/sessions"), "List the sessions, the oldest first.", sessions::list_sessions),
        Route::new(M::GET, own(""), "Describe a session, its process and its window.", sessions::get_session),
        Route::new(M::DELETE, own(""), "Close a session, and discard its cookies and storage.", sessions::delete_session),
        Route::new(M::POST, own("/window/show"), "Show the window on the desktop.", sessions::show_window),
        Route::new(M::POST, own("/window/hide"), "Take the window off the desktop.", sessions::hide_window),
        Route::new(M::POST, own("/navigate"), "Start to load a page.", page::navigate),
        Route::new(M::POST, own("/javascript/evaluate"), "Run an expression, and await its value.", page::evaluate),
        Route::new(M::POST, own("/javascript/execute"), "Run statements. The value is always null.", page::execute),
        Route::new(M::POST, own("/dom/query"), "Describe the matches of a selector.", page::dom_query),
        Route::new(M::POST, own("/dom/click"), "Click a match. A hidden one gets a DOM click.", page::dom_click),
        Route::new(M::POST, own("/dom/input"), "Replace a field's text, and send `change`.", page::dom_input),
        Route::new(M::POST, own("/dom/dispatch"), "Send a CustomEvent to a match.", page::dom_dispatch),
        Route::new(M::POST, own("/dom/listeners"), "Record a DOM event as `dom` events.", events::add_listener),
        Route::new(M::DELETE, own("/dom/listeners/{listener_id}"), "Remove a listener.", events::remove_listener),
        Route::new(M::PUT, own("/instrumentation"), "Choose what is recorded.", events::set_instrumentation),
        Route::new(M::GET, own("/events"), "Read the event log, or wait for it to grow.", events::read_events),
        Route::new(M::DELETE, own("/events"), "Empty the event log. Sequence numbers go on.", events::clear_events),
        Route::new(M::GET, own("/cookies"), "List the cookies, HttpOnly ones included.", cookies::list_cookies),
        Route::new(M::DELETE, own("/cookies"), "Delete the cookies.", cookies::clear_cookies),
        Route::new(M::POST, own("/cookies/restore"), "Set cookies, and reload the page.", cookies::restore_cookies),
        Route::new(M::POST, own("/cookie-snapshots"), "Save the cookies to a snapshot.", cookies::create_snapshot).creating(),
        Route::new(M::GET, v1("/cookie-snapshots"), "List the snapshots, the newest first.", cookies::list_snapshots),
        Route::new(M::GET, snapshot(), "Read a snapshot.", cookies::get_snapshot),
        Route::new(M::DELETE, snapshot(), "Delete a snapshot.", cookies::delete_snapshot),
    ];
    routes.extend(table.commands.iter().map(|spec| Route {
        method: M::POST,
        path: own(&format!("/commands/{}", spec.name)),
        name: format!("command_{}", spec.name),
        description: spec.description.clone(),
        status: StatusCode::OK,
        kind: Kind::Command(spec),
    }));
    routes
}
