//! Listening on a port until a signal ends it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::Notify;

use super::problem::Answer;
use crate::failure::{Failure, Result};

/// Each call in progress has a thread, and a long poll keeps its own.
const MAX_CALLS: usize = 4096;
/// How long the last replies get to leave.
const FAREWELL: Duration = Duration::from_secs(1);

pub struct Listener {
    pub base_url: String,
    socket: TcpListener,
    signals: [Signal; 2],
    runtime: Runtime,
}

impl Listener {
    /// From here on, SIGINT and SIGTERM wait for [`Self::serve`].
    pub fn bind(host: &str, port: u16) -> Result<Self> {
        let host = host.trim_matches(['[', ']']);
        let bind = || -> io::Result<Self> {
            let runtime =
                Builder::new_current_thread().enable_all().max_blocking_threads(MAX_CALLS).build()?;
            let (socket, signals) = runtime.block_on(async {
                let signals = [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
                TcpListener::bind((host, port)).await.map(|socket| (socket, signals))
            })?;
            let host = if host.contains(':') { format!("[{host}]") } else { host.into() };
            Ok(Self {
                base_url: format!("http://{host}:{}", socket.local_addr()?.port()),
                socket,
                signals,
                runtime,
            })
        };
        bind().map_err(|cause| {
            Failure::cannot(format_args!("listen on port {port} of {host}"), cause)
                .suggest("Choose another with --port, or any free one with --port 0.")
        })
    }

    /// `stop` has to end the calls in progress.
    pub fn serve(self, router: Router, stop: impl FnOnce()) -> Result<()> {
        let Self { socket, signals: [mut interrupt, mut terminate], runtime, .. } = self;
        let stopping = Arc::new(Notify::new());
        let socket = socket.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server = axum::serve(socket, router).with_graceful_shutdown(stopping.clone().notified_owned());
        let served = runtime.spawn(server.into_future());
        runtime.block_on(async {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            stopping.notify_one();
            stop();
            tokio::time::timeout(FAREWELL, served).await.ok();
        });
        runtime.shutdown_background();
        Ok(())
    }
}

/// Runs what may block on a thread of its own.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
    tokio::task::spawn_blocking(work).await.map_err(Failure::internal)?
}
