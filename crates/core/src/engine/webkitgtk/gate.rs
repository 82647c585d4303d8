//! The loopback proxy through which a session with a host list makes every connection.
//!
//! WebKit asks before some loads only: not for a worker's, a socket or a download's redirect. But all of them
//! use the session's proxy. The gate reads where a connection is going, and then passes bytes on unread.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use gtk::gio::{self, Cancellable, CancellableFuture, OutputStreamSpliceFlags, SocketConnection};
use gtk::glib::{self, MainContext, Priority};
use gtk::prelude::*;
use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use url::{Position, Url};

use super::capacity;
use crate::{Error, ErrorCode, HostList, Result};

const GREETING_TIME: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);
/// Holds a request line up to the end of its host.
const REQUEST_START_BYTES: usize = 1024;

const SOCKS: u8 = 5;
const BY_PASSWORD: u8 = 2;
const PASSWORD_ACCEPTED: [u8; 2] = [1, 0];
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const IPV6: u8 = 4;
const CONNECTED: u8 = 0;
const NOT_ALLOWED: u8 = 2;
const UNREACHABLE: u8 = 4;

/// Dropping it ends its connections.
pub(super) struct Gate {
    address: SocketAddr,
    route: Arc<Route>,
    closed: Cancellable,
}

struct Route {
    hosts: HostList,
    /// The session's own proxy.
    proxy: Option<Url>,
    /// Keeps the machine's other users from borrowing that proxy's login.
    password: String,
    /// SOCKS has no room for the reason.
    last_failure: Mutex<Option<(Url, String)>>,
}

impl Gate {
    pub fn open(hosts: HostList, proxy: Option<Url>) -> Result<Self> {
        let password = format!("{:x}", getrandom::u64().map_err(Error::internal)?);
        let route = Arc::new(Route { hosts, proxy, password, last_failure: Mutex::default() });
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(|cause| {
            Error::new(ErrorCode::ActionFailed, format!("`allow_hosts` needs a loopback port: {cause}"))
        })?;
        let closed = Cancellable::new();
        let address = socket.local_addr().map_err(Error::internal)?;
        let (served, until) = (route.clone(), closed.clone());
        context()?
            .spawn_from_within(move || CancellableFuture::new(accept(socket, served, until.clone()), until));
        Ok(Self { address, route, closed })
    }

    pub fn url(&self) -> String {
        match self.route.http_proxy() {
            Some(_) => format!("http://{}", self.address),
            None => format!("socks5://gate:{}@{}", self.route.password, self.address),
        }
    }

    /// What the engine would have said without the gate, where `message` blames it for not reaching `url`.
    pub fn real_failure(&self, url: &str, message: &str) -> Option<String> {
        let url = Url::parse(url).ok().filter(|_| message.contains("SOCKSv5"))?;
        let (server, reason) = self.route.last_failure.lock().clone()?;
        let is_same =
            server.host() == url.host() && server.port_or_known_default() == url.port_or_known_default();
        is_same.then_some(reason)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.closed.cancel();
    }
}

/// All gates share one thread, so that a large transfer holds up no page.
fn context() -> Result<&'static MainContext> {
    static CONTEXT: OnceCell<MainContext> = OnceCell::new();
    CONTEXT.get_or_try_init(|| {
        let context = MainContext::new();
        let own = context.clone();
        let run = move || own.with_thread_default(|| glib::MainLoop::new(Some(&own), false).run());
        let thread = std::thread::Builder::new().name("agent-dock-gate".into()).spawn(run);
        thread.map(|_| context).map_err(|cause| Error::internal(format!("cannot start a thread: {cause}")))
    })
}

async fn accept(socket: TcpListener, route: Arc<Route>, closed: Cancellable) -> Option<()> {
    let (socket, listener) = (gio::Socket::from_fd(socket.into()).ok()?, gio::SocketListener::new());
    listener.add_socket(&socket, None::<&glib::Object>).ok()?;
    loop {
        match listener.accept_future().await {
            // A page that opens sockets without end must not use up the host's descriptors.
            Ok((browser, _)) if capacity::check_descriptors().is_ok() => {
                glib::spawn_future_local(CancellableFuture::new(
                    serve(browser, route.clone()),
                    closed.clone(),
                ));
            }
            Ok(_) => {}
            Err(_) => glib::timeout_future(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

async fn serve(browser: SocketConnection, route: Arc<Route>) -> Option<()> {
    let server = match route.http_proxy() {
        Some(proxy) => route.pass_to_http_proxy(&browser, proxy).await?,
        None => route.answer_socks(&browser).await?,
    };
    let (sent, hang_up) = (copy(&browser, &server), server.socket());
    let _upload = AbortOnDrop(glib::spawn_future_local(async move {
        // A server that has stopped reading may still have an answer on its way.
        if sent.await.is_ok() {
            hang_up.shutdown(true, true).ok();
        }
    }));
    copy(&server, &browser).await.ok().map(drop)
}

struct AbortOnDrop(glib::JoinHandle<()>);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Route {
    fn http_proxy(&self) -> Option<&Url> {
        self.proxy.as_ref().filter(|proxy| proxy.scheme() == "http")
    }

    /// Such a proxy takes plain requests whole, and may refuse to tunnel them. The engine keeps a connection to
    /// one server, so its first request speaks for the rest.
    async fn pass_to_http_proxy(&self, browser: &SocketConnection, proxy: &Url) -> Option<SocketConnection> {
        let (start, server) = glib::future_with_timeout(GREETING_TIME, read_http(browser)).await.ok()??;
        self.hosts.allows_server(&server).then_some(())?;
        let client = gio::SocketClient::new();
        client.set_enable_proxy(false);
        let authority = &proxy[Position::BeforeHost..Position::AfterPort];
        let connection = client.connect_to_host_future(authority, 80).await.ok()?;
        write(&connection, start).await.map(|()| connection)
    }

    async fn answer_socks(&self, browser: &SocketConnection) -> Option<SocketConnection> {
        let server = glib::future_with_timeout(GREETING_TIME, self.read_socks(browser)).await.ok()??;
        let outcome =
            if self.hosts.allows_server(&server) { self.connect(server).await } else { Err(NOT_ALLOWED) };
        let code = *outcome.as_ref().err().unwrap_or(&CONNECTED);
        // The rest is a bound address, which nobody reads.
        write(browser, vec![SOCKS, code, 0, IPV4, 0, 0, 0, 0, 0, 0]).await.and(outcome.ok())
    }

    /// The client's side of RFC 1928 and 1929, as GIO speaks them.
    async fn read_socks(&self, browser: &SocketConnection) -> Option<Url> {
        (read(browser, 1).await? == [SOCKS]).then_some(())?;
        let _methods = read_counted(browser).await?;
        write(browser, vec![SOCKS, BY_PASSWORD]).await?;
        let (_version, _user) = (read(browser, 1).await?, read_counted(browser).await?);
        (read_counted(browser).await? == self.password.as_bytes()).then_some(())?;
        write(browser, PASSWORD_ACCEPTED.into()).await?;
        let host = match read_array(browser).await? {
            [SOCKS, CONNECT, _, IPV4] => Ipv4Addr::from(read_array::<4>(browser).await?).to_string(),
            [SOCKS, CONNECT, _, IPV6] => format!("[{}]", Ipv6Addr::from(read_array::<16>(browser).await?)),
            [SOCKS, CONNECT, _, NAME] => String::from_utf8(read_counted(browser).await?).ok()?,
            _ => return None,
        };
        let port = u16::from_be_bytes(read_array(browser).await?);
        // The scheme only picks among the system's proxies.
        Url::parse(&format!("{}://{host}:{port}", if port == 80 { "http" } else { "https" })).ok()
    }

    async fn connect(&self, server: Url) -> Result<SocketConnection, u8> {
        let client = gio::SocketClient::new();
        if let Some(proxy) = &self.proxy {
            client.set_proxy_resolver(Some(&gio::SimpleProxyResolver::new(
                Some(proxy.as_str()),
                &[] as &[&str],
            )));
        }
        let port = server.port_or_known_default().unwrap_or_default();
        client.connect_to_uri_future(server.as_str(), port).await.map_err(|error| {
            *self.last_failure.lock() = Some((server, error.message().into()));
            UNREACHABLE
        })
    }
}

/// The first bytes of a request to an HTTP proxy, and the server that it is for.
async fn read_http(browser: &SocketConnection) -> Option<(Vec<u8>, Url)> {
    let mut start = Vec::new();
    while start.len() < REQUEST_START_BYTES && !start.contains(&b'\n') {
        let piece = browser.input_stream().read_bytes_future(REQUEST_START_BYTES, Priority::DEFAULT).await;
        start.extend_from_slice(&piece.ok().filter(|piece| !piece.is_empty())?);
    }
    let text = String::from_utf8_lossy(&start);
    let server = match text.split_once(' ')? {
        ("CONNECT", rest) => format!("https://{}", rest.split_once(' ')?.0),
        (_, rest) => {
            let (scheme, rest) =
                rest.split_once("://").filter(|(scheme, _)| ["http", "ws"].contains(scheme))?;
            format!("{scheme}://{}", rest.split_once(['/', ' '])?.0)
        }
    };
    Url::parse(&server).ok().map(|server| (start, server))
}

async fn read(from: &SocketConnection, count: usize) -> Option<Vec<u8>> {
    let (bytes, filled, _) =
        from.input_stream().read_all_future(vec![0; count], Priority::DEFAULT).await.ok()?;
    (filled == count).then_some(bytes)
}

async fn read_array<const COUNT: usize>(from: &SocketConnection) -> Option<[u8; COUNT]> {
    read(from, COUNT).await?.try_into().ok()
}

async fn read_counted(from: &SocketConnection) -> Option<Vec<u8>> {
    read(from, read(from, 1).await?[0].into()).await
}

async fn write(to: &SocketConnection, bytes: Vec<u8>) -> Option<()> {
    let (.., error) = to.output_stream().write_all_future(bytes, Priority::DEFAULT).await.ok()?;
    error.is_none().then_some(())
}

fn copy(
    from: &SocketConnection,
    to: &SocketConnection,
) -> impl Future<Output = Result<isize, glib::Error>> + use<> {
    to.output_stream().splice_future(&from.input_stream(), OutputStreamSpliceFlags::NONE, Priority::DEFAULT)
}
