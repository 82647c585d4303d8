//! A window's requests in flight, and their `network` events.
//!
//! The engine is the source of every request. The page's word adds only which call made it, and bodies.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::failures::{Failures, Need};
use super::payload::{Payload, Transport};
use super::{Kind, WindowLog};
use crate::address;

const MAX_IN_FLIGHT: usize = 5000;
const POLL_GAP: Duration = Duration::from_millis(100);
const MAX_REMEMBERED: usize = 100;
/// The page agent cuts addresses at the same length, so that the two match.
const MAX_URL_BYTES: usize = 2000;
const CANCELLED: &str = "cancelled";
const OUTLIVED: &str = "its page was left: it goes on, but its outcome is not reported";
const FRAME_CANCELLED: &str = "cancelled: its site may forbid framing, or the frame went elsewhere";

/// By lower-case name.
pub type Headers = BTreeMap<String, String>;

pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Headers,
}

pub struct Response {
    pub url: String,
    pub status: u16,
    pub headers: Headers,
}

pub enum Progress {
    Started { request: Request, is_main: bool },
    Redirected { response: Response, request: Request },
    Responded(Response),
    Failed(String),
    Cancelled,
    Finished,
}

/// The page is about to make a request with `fetch` or XHR.
#[derive(Debug, Deserialize)]
pub struct Announcement {
    id: String,
    transport: Transport,
    url: String,
    body: Option<String>,
    /// A timer from before the latest action made it.
    background: bool,
    keepalive: bool,
}

#[derive(Debug, Deserialize)]
pub struct Body {
    of: Side,
    id: String,
    transport: Transport,
    url: String,
    body: String,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Request,
    Response,
}

struct InFlight {
    id: String,
    transport: Transport,
    request: Request,
    started: Instant,
    response: Option<Response>,
    redirected: bool,
    /// An XHR's, which is part of its `response` event.
    response_body: Option<String>,
    /// An element has failed to use it, though it may load well.
    unmet: Option<Need>,
    /// A timer from before the latest action made it, or the page cannot read its answer.
    is_background: bool,
    outlives_page: bool,
    /// Until when it counts as the next action's too, since the one that made it did not wait for it.
    owed_until: Option<Instant>,
    /// The lifetime of the request for the same path that it followed at once, as a long poll does.
    follows: Option<Range<Instant>>,
}

impl InFlight {
    /// An `EventSource`. A call that asks for events, as for a chat's answer, ends.
    fn is_stream(&self) -> bool {
        let accepted = self.request.headers.get("accept");
        !self.transport.is_call() && accepted.is_some_and(|kind| kind == "text/event-stream")
    }

    fn is_due_to(&self, action: Instant) -> bool {
        let is_passive = matches!(self.transport, Transport::Img | Transport::Font | Transport::Media);
        let is_poll = self.is_background || self.follows.as_ref().is_some_and(|last| last.contains(&action));
        self.started >= action && !is_passive && !self.is_stream() && !is_poll
    }

    fn payload<'a>(&'a self, phase: &'a str) -> Payload<'a> {
        let Request { method, url, .. } = &self.request;
        Payload {
            phase,
            transport: self.transport,
            method: Some(method),
            url,
            request_id: &self.id,
            ..Payload::default()
        }
    }

    /// What to say of it if it is cancelled.
    fn cancellation(&self) -> Option<&'static str> {
        match &self.response {
            // The engine does not read the body of an error page that it cannot use.
            Some(response) if response.status >= 400 => None,
            None if self.outlives_page => Some(OUTLIVED),
            None if self.transport == Transport::Iframe => Some(FRAME_CANCELLED),
            _ => Some(CANCELLED),
        }
    }

    /// The payload of a phase that says how the request went.
    fn outcome<'a>(&'a self, phase: &'a str) -> Payload<'a> {
        let response = self.response.as_ref();
        Payload {
            status: response.map(|response| response.status),
            duration_ms: Some((self.started.elapsed().as_secs_f64() * 1e4).round() / 10.0),
            encoded_body_size: response
                .and_then(|response| response.headers.get("content-length")?.parse().ok()),
            headers: response.map(|response| &response.headers),
            request_headers: Some(&self.request.headers),
            ..self.payload(phase)
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Pending {
    pub method: String,
    pub url: String,
    pub elapsed_ms: u64,
}

#[derive(Default)]
pub struct Requests {
    /// By the engine's id, and so in the order that they started.
    in_flight: BTreeMap<u64, InFlight>,
    announced: VecDeque<Announcement>,
    failures: Failures,
    /// The addresses and lifetimes of the latest requests that were answered.
    answered: VecDeque<(String, Range<Instant>)>,
}

impl Requests {
    /// Whether the page may yet change with the answer to a request that an action at `time` led to.
    pub fn awaits_since(&self, time: Instant) -> bool {
        self.in_flight.values().any(|it| it.is_due_to(time) || it.owed_until > Some(Instant::now()))
    }

    /// Leaves what an action at `time` has led to for the next to await, for up to `limit`.
    pub fn hand_on(&mut self, time: Instant, limit: Duration) {
        for request in self.in_flight.values_mut().filter(|it| it.is_due_to(time)) {
            request.owed_until = Some(request.started + limit);
        }
    }

    /// How many are event streams, which never end.
    pub fn streams(&self) -> u32 {
        self.in_flight.values().filter(|it| it.is_stream()).count() as u32
    }

    /// The requests that have not ended, oldest first.
    pub fn pending(&self) -> impl Iterator<Item = Pending> {
        self.in_flight.values().map(|InFlight { request, started, .. }| Pending {
            method: request.method.clone(),
            url: request.url.clone(),
            elapsed_ms: started.elapsed().as_millis() as u64,
        })
    }

    pub fn apply(&mut self, log: &WindowLog, id: u64, progress: Progress) {
        match progress {
            Progress::Started { request, is_main } => self.start(log, id, request, is_main),
            Progress::Redirected { response, request } => {
                let Some(hop) = self.in_flight.get_mut(&id) else { return };
                let request = shortened(request);
                hop.response = Some(response);
                log.add(Kind::Network, &Payload { location: Some(&request.url), ..hop.outcome("redirect") });
                (hop.request, hop.response, hop.redirected, hop.started) =
                    (request, None, true, Instant::now());
            }
            Progress::Responded(response) => self.respond(log, id, response),
            Progress::Failed(reason) => {
                if let Some(failed) = self.end(log, id, Some(&reason)) {
                    self.failures.state(log, &failed.request.url, &reason);
                }
            }
            Progress::Cancelled => {
                let error = self.in_flight.get(&id).and_then(InFlight::cancellation);
                self.end(log, id, error);
            }
            Progress::Finished => drop(self.end(log, id, None)),
        }
    }

    fn start(&mut self, log: &WindowLog, id: u64, request: Request, is_main: bool) {
        if self.in_flight.len() == MAX_IN_FLIGHT {
            return;
        }
        let request = shortened(request);
        let address = request.url.split('#').next();
        // The newest, since a call that the engine refused leaves its announcement behind.
        let announced = self.announced.iter().rposition(|call| Some(call.url.as_str()) == address);
        // The engine marks a beacon or a link's ping so.
        let is_beacon = announced.is_none()
            && request.method == "POST"
            && Transport::of(&request.headers) != Transport::Iframe
            && request.headers.get("cache-control").is_some_and(|rule| rule == "max-age=0");
        let call = announced.map(|at| &self.announced[at]);
        let is_background = is_beacon || call.is_some_and(|call| call.background);
        let outlives_page = is_beacon || call.is_some_and(|call| call.keepalive);
        let same_path =
            self.answered.iter().rfind(|(url, _)| url.split('?').next() == request.url.split('?').next());
        let follows = same_path.map(|(_, life)| life.clone()).filter(|life| life.end.elapsed() < POLL_GAP);
        let (name, transport, body) = match announced.and_then(|at| self.announced.remove(at)) {
            _ if is_main => (id.to_string(), Transport::Document, None),
            Some(call) => (call.id, call.transport, call.body),
            None => (id.to_string(), Transport::of(&request.headers), None),
        };
        let started = InFlight {
            id: name,
            transport,
            request,
            started: Instant::now(),
            response: None,
            redirected: false,
            response_body: None,
            unmet: None,
            is_background,
            outlives_page,
            owed_until: None,
            follows,
        };
        if transport.is_call() {
            let (headers, body) = (Some(&started.request.headers), body.as_deref());
            log.add(Kind::Network, &Payload { headers, body, ..started.payload("request") });
        }
        self.in_flight.insert(id, started);
    }

    fn respond(&mut self, log: &WindowLog, id: u64, response: Response) {
        let Some(request) = self.in_flight.get_mut(&id) else { return };
        let (status, url) = (response.status, &request.request.url);
        if status >= 400 {
            self.failures.state(log, url, &format!("the server answered {status}"));
        } else if request.transport == Transport::Script
            // A classic script runs whatever its type.
            && request.request.headers.get("sec-fetch-mode").is_some_and(|mode| mode == "cors")
            && let Some(content_type) = response.headers.get("content-type")
        {
            self.failures.check_script_type(log, url, content_type);
        }
        // The engine reports no hops of a request that a service worker has passed on.
        let location = Some(logged_url(&response.url))
            .filter(|end| !end.is_empty() && end.split('#').next() != url.split('#').next());
        request.response = Some(response);
        if request.transport == Transport::Fetch {
            let (ok, redirected) =
                (Some((200..300).contains(&status)), location.is_none().then_some(request.redirected));
            log.add(
                Kind::Network,
                &Payload { ok, redirected, location: location.as_deref(), ..request.outcome("response") },
            );
        }
    }

    fn end(&mut self, log: &WindowLog, id: u64, error: Option<&str>) -> Option<InFlight> {
        let ended = self.in_flight.remove(&id)?;
        if error.is_none() {
            remember(&mut self.answered, (ended.request.url.clone(), ended.started..Instant::now()));
        }
        let payload = match ended.transport {
            Transport::Fetch if error.is_none() => return Some(ended),
            Transport::Fetch => ended.outcome("error"),
            Transport::Xhr => {
                let outcome = ended.outcome("response");
                Payload {
                    status: outcome.status.or(Some(0)),
                    body: ended.response_body.as_deref(),
                    ..outcome
                }
            }
            _ => ended.outcome("resource"),
        };
        log.add(Kind::Network, &Payload { error, ..payload });
        if let Some(need) = ended.unmet.filter(|_| error.is_none_or(|error| error == CANCELLED)) {
            self.on_unusable(log, &ended.request.url, need);
        }
        Some(ended)
    }

    /// States it unless the engine has, or will, with a better reason.
    pub fn on_unusable(&mut self, log: &WindowLog, url: &str, need: Need) {
        match self.in_flight.values_mut().find(|loading| loading.request.url == url) {
            Some(loading) => loading.unmet = Some(need),
            None => self.failures.state_unusable(log, url, need),
        }
    }

    pub fn announce(&mut self, announcement: Announcement) {
        remember(&mut self.announced, announcement);
    }

    pub fn add_body(&mut self, log: &WindowLog, Body { of, id, transport, url, body }: Body) {
        let is_its_xhr = |request: &&mut InFlight| transport == Transport::Xhr && request.id == id;
        if let Some(request) = self.in_flight.values_mut().find(is_its_xhr) {
            request.response_body = Some(body);
            return;
        }
        let phase = if of == Side::Request { "request-body" } else { "response-body" };
        let payload =
            Payload { phase, transport, url: &url, request_id: &id, body: Some(&body), ..Payload::default() };
        log.add(Kind::Network, &payload);
    }

    /// A new document has arrived. The engine does not always report the end of the old one's requests.
    pub fn leave_document(&mut self, log: &WindowLog) {
        let document = self.in_flight.iter().rfind(|(_, request)| request.transport == Transport::Document);
        let arriving = document.map(|(id, _)| *id).and_then(|id| self.in_flight.remove_entry(&id));
        self.cancel_all(log);
        self.in_flight.extend(arriving);
    }

    pub fn cancel_all(&mut self, log: &WindowLog) {
        while let Some(&id) = self.in_flight.keys().next() {
            self.apply(log, id, Progress::Cancelled);
        }
        self.announced.clear();
        self.failures = Failures::default();
    }
}

fn shortened(request: Request) -> Request {
    Request { url: logged_url(&request.url), ..request }
}

fn logged_url(url: &str) -> String {
    let url = address::without_credentials(url);
    match url.len() > MAX_URL_BYTES {
        true => format!("{}…", &url[..url.floor_char_boundary(MAX_URL_BYTES)]),
        false => url,
    }
}

pub(super) fn remember<T>(latest: &mut VecDeque<T>, item: T) {
    if latest.len() == MAX_REMEMBERED {
        latest.pop_front();
    }
    latest.push_back(item);
}
