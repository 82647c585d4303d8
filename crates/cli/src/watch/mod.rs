//! `agent-dock watch`: a live board for the person who supervises sessions.

mod holders;
mod presence;
mod queries;

use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::Response;
use axum::routing::{get, post};
use clap::Args;
use serde_json::{Value, json};

pub use self::holders::{Offer, offer};
pub use self::presence::is_watched;
use self::queries::Query;
use crate::failure::{Failure, Result};
use crate::folders::RunFolder;
use crate::output::Output;
use crate::serve::access::Access;
use crate::serve::listen::{Listener, blocking};
use crate::serve::problem::{self, Answer};

/// The server sets the page's pace, because a browser slows the timers of a tab that is in the background.
const REFRESH: Duration = Duration::from_millis(400);
/// No other page may frame the buttons that approve.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
    base-uri 'none'; frame-ancestors 'none'";
const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html; charset=utf-8", include_str!("board.html")),
    ("/board.css", "text/css", include_str!("board.css")),
    ("/board.js", "text/javascript", include_str!("../../../../page/dist/board.js")),
];

#[derive(Args)]
pub struct Settings {
    /// On loopback. 0 picks a free one.
    #[arg(long, default_value_t = 0)]
    port: u16,
}

/// Serves the board until SIGINT or SIGTERM.
pub fn run(settings: Settings) -> Result<Output> {
    let folder: &RunFolder = Box::leak(Box::new(RunFolder::open()?));
    // The token is never AGENT_DOCK_TOKEN, which agents hold.
    let access = Access::new(None, false)?;
    let listener = Listener::bind("127.0.0.1", settings.port)?;
    // A browser sends the fragment to no server and to no log.
    let link = format!("{}/#token={}", listener.base_url, access.token);
    let stderr = "Open this link in your browser. Ctrl-C ends the board, and no session.".into();
    Output { stderr, ..Output::text(link) }.print();
    let api = Router::new().route("/v1/board", get(board)).route("/v1/holders/{holder}", post(relay));
    let router = FILES.into_iter().fold(api.with_state(folder), |router, (path, kind, content)| {
        let headers = [(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "no-store")];
        router.route(path, get((headers, content)))
    });
    listener.serve(access.guard(router), || {}).map(|()| Output::default())
}

/// Every session, and the processes that did not say which they hold. `?paced` is answered after a pause.
async fn board(State(folder): State<&'static RunFolder>, RawQuery(paced): RawQuery) -> Answer<Response> {
    if paced.is_some() {
        tokio::time::sleep(REFRESH).await;
    }
    blocking(|| {
        presence::note(folder);
        let (mut sessions, mut silent) = (Vec::new(), Vec::new());
        for holder in holders::list(folder) {
            match holders::ask(folder, holder, &Query::Sessions) {
                Ok(Value::Array(own)) => sessions.extend(own),
                Err(failure) if failure.code == "APP_NOT_FOUND" => {}
                _ => silent.push(holder),
            }
        }
        Ok(problem::json(json!({ "sessions": sessions, "silent": silent }).to_string()))
    })
    .await
}

async fn relay(
    State(folder): State<&'static RunFolder>,
    Path(holder): Path<u32>,
    body: Bytes,
) -> Answer<Response> {
    let query = serde_json::from_slice(&body).map_err(|cause| Failure::invalid(cause.to_string()))?;
    blocking(move || Ok(problem::json(holders::ask(folder, holder, &query)?.to_string()))).await
}
