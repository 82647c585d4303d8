//! `agent-dock serve`: the `/v1` HTTP API.

pub mod access;
mod docs;
mod hosted;
pub mod listen;
mod logs;
mod openapi;
pub mod problem;
mod process;
mod route;
mod routes;
mod runtime_file;
mod snapshots;
mod validate;

use std::env;
use std::path::PathBuf;

use axum::Router;
use axum::response::{Html, Redirect};
use axum::routing::get;
use clap::Args;

use self::access::Access;
use self::hosted::Registry;
use self::listen::Listener;
use self::runtime_file::RuntimeFile;
use self::snapshots::Snapshots;
use crate::confinement::Confinement;
use crate::failure::{Failure, Result};
use crate::library::{Arguments, Library};
use crate::output::Output;
use crate::replies::Table;
use crate::verbs::{self, Flags};
use crate::{folders, watch};

const TOKEN_VARIABLES: [&str; 2] = ["AGENT_DOCK_TOKEN", "AGENT_WEBVIEW_TOKEN"];

#[derive(Args)]
pub struct Settings {
    /// Anything but localhost or a loopback address needs --allow-remote.
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// 0 picks a free one.
    #[arg(long, default_value_t = 8765)]
    port: u16,
    /// Default: AGENT_DOCK_TOKEN, else AGENT_WEBVIEW_TOKEN, else a random one.
    #[arg(long, allow_hyphen_values = true)]
    token: Option<String>,
    /// Where cookie snapshots are kept. Default: agent-dock's home.
    #[arg(long, value_name = "FOLDER")]
    data_dir: Option<PathBuf>,
    /// Has no effect: sessions need no scratch files.
    #[arg(long, value_name = "FOLDER")]
    runtime_dir: Option<PathBuf>,
    /// Where to write the server's address and token.
    #[arg(long, value_name = "FILE")]
    runtime_file: Option<PathBuf>,
    /// Print the runtime file's path, and do not serve.
    #[arg(long)]
    print_runtime_file: bool,
    /// Listen beyond loopback, and accept any Host header.
    #[arg(long)]
    allow_remote: bool,
    /// ERROR, WARNING, INFO or DEBUG, which logs each request.
    #[arg(long, default_value = "INFO", value_name = "LEVEL")]
    log_level: String,
    /// Write each log line as JSON.
    #[arg(long)]
    json_logs: bool,
    #[command(flatten)]
    confinement: Confinement,
}

/// The session options that hold for all of a server's sessions. A request sets the rest.
pub fn session_options(table: &'static Table) -> Flags {
    ["viewport", "visible", "window_title"].into_iter().fold(verbs::session_options(table), Flags::without)
}

struct Server {
    registry: Registry,
    snapshots: Snapshots,
    confinement: Confinement,
    options: Arguments,
}

/// Serves until SIGINT or SIGTERM.
pub fn run(settings: Settings, options: Arguments) -> Result<Output> {
    let path = runtime_file::path(settings.runtime_file.as_deref())?;
    if settings.print_runtime_file {
        return Ok(Output::text(path.display().to_string()));
    }
    let started = check_host(&settings).and_then(|()| serve(settings, options, path));
    started.map(|()| Output::default()).or_else(|failure| match failure.code.as_str() {
        "INVALID_ARGS" => Ok(Output::usage(failure.to_string())),
        _ => Err(failure),
    })
}

fn check_host(Settings { host, allow_remote, .. }: &Settings) -> Result<()> {
    if *allow_remote || access::is_loopback(host) {
        return Ok(());
    }
    Err(Failure::invalid(format!("--host {host} is not a loopback address"))
        .suggest("Add --allow-remote if other machines are to reach the server, which has no TLS."))
}

fn serve(settings: Settings, options: Arguments, path: PathBuf) -> Result<()> {
    let given =
        settings.token.into_iter().chain(TOKEN_VARIABLES.iter().filter_map(|name| env::var(name).ok()));
    let access = Access::new(given, settings.allow_remote)?;
    let library = Library::load()?;
    logs::start(library, &settings.log_level, settings.json_logs);
    let runtime_file = RuntimeFile::lock(path)?;
    let listener = Listener::bind(&settings.host, settings.port)?;
    // This checks the options and starts the engine, so that neither is left to the first client.
    library.browser(&options)?;
    let server: &Server = Box::leak(Box::new(Server {
        registry: Registry::default(),
        snapshots: Snapshots::new(settings.data_dir.map_or_else(folders::data, Ok)?),
        confinement: settings.confinement,
        options,
    }));
    let router = router(server, library.table()?);
    let offer = watch::offer("HTTP", &server.registry.sessions);
    let offer =
        offer.inspect_err(|failure| tracing::warn!("`agent-dock watch` cannot see this server: {failure}"));
    runtime_file.write(&listener.base_url, &access.token)?;
    tracing::info!("listening on {}; the token is in {}", listener.base_url, runtime_file.path.display());
    listener.serve(access.guard(router), move || {
        drop((runtime_file, offer));
        server.registry.close_all();
    })
}

fn router(server: &'static Server, table: &'static Table) -> Router {
    let routes = routes::all(table).leak();
    let description = openapi::describe(routes);
    let (page, json): (&str, &str) = (docs::page(&description).leak(), description.to_string().leak());
    let open = Router::new()
        .route("/health", get(async || problem::json(r#"{"ok":true}"#)))
        .route("/openapi.json", get(async move || problem::json(json)))
        .route("/docs", get(Html(page)))
        .route("/redoc", get(Html(page)))
        .route("/", get(Redirect::temporary("/docs")));
    routes.iter().fold(open, |router, route| router.route(&route.path, route.service(server)))
}
