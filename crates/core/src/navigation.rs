//! Follows a window's loads, and waits for them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::agent::{Agent, Frames};
use crate::deadline::Deadline;
use crate::effects::Effect;
use crate::engine::{CONNECTION_GIVEN_UP, Destination, LoadEvent};
use crate::window::{Window, WindowState};
use crate::{Call, Delivery, Error, ErrorCode, Result, address, offshoots};

/// How long a parsed page gets to finish loading. One slow image should not fail a call.
const LOAD_GRACE: Duration = Duration::from_secs(2);
/// How long a frame gets to load. It may be a tracker's, which nobody waits for.
const FRAME_GRACE: Duration = Duration::from_secs(3);
/// How long a navigation that the page asked for gets to start.
const START_GRACE: Duration = Duration::from_secs(1);

/// How far a load has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[serde(skip)]
    Requested,
    Commit,
    #[serde(alias = "DOMContentLoaded", alias = "dom_content_loaded")]
    DomContentLoaded,
    #[default]
    Load,
}

#[derive(Default)]
pub struct Loads {
    /// The address of the document that is shown. Empty before the first load.
    pub url: String,
    pub status: Option<u16>,
    /// The stage of the latest load.
    pub stage: Stage,
    started: Option<Instant>,
    pub failure: Option<Error>,
    /// Why our request was not even started.
    refusal: Option<Error>,
    /// The page that was to be left has cancelled our request.
    pub is_displaced: bool,
    /// The engine has a load in hand, which may turn out to stay within the document.
    pub busy: bool,
    /// When the page asked for a navigation that has not started yet.
    expected: Option<Instant>,
    /// A script has asked to go back or forward, which nobody has followed yet.
    pub is_traversing: bool,
    /// Frame documents on their way because of an input event.
    frames_loading: u32,
    /// The input went to a child frame, whose load is then the action's own.
    pub is_input_in_frame: bool,
    /// How many of the document's requests are in flight.
    pub requests: u32,
    pub last_request_event: Option<Instant>,
}

/// Tells later loads from earlier ones, in any window.
#[derive(Clone, Copy)]
pub struct LoadMark(Instant);

impl Loads {
    pub fn mark(&self) -> LoadMark {
        LoadMark(Instant::now())
    }

    pub fn shown_url(&self) -> String {
        if self.url.is_empty() { "about:blank".to_owned() } else { self.url.clone() }
    }

    pub fn started_since(&self, mark: LoadMark) -> bool {
        self.started > Some(mark.0)
    }

    /// A load has started or been asked for.
    pub fn stirred_since(&self, mark: LoadMark) -> bool {
        self.started.max(self.expected) > Some(mark.0)
    }

    /// Whether our request since `mark` has come as far as `stage`, or has ended before it.
    pub fn has_left(&self, mark: LoadMark, stage: Stage) -> bool {
        (self.started_since(mark) && self.stage >= stage) || !self.busy || self.refusal.is_some()
    }

    pub fn reach(&mut self, stage: Stage) {
        // The document on its way out may still report.
        if self.stage != Stage::Requested {
            self.stage = self.stage.max(stage);
        }
    }
}

impl WindowState {
    pub fn apply_load(&mut self, event: LoadEvent) {
        let loads = &mut self.loads;
        match event {
            LoadEvent::External(url) => self.effects.push(Effect::ExternalLink { url }),
            LoadEvent::Busy(busy) => {
                loads.busy = busy;
                // Any sooner, and another thread's read would take the window for an empty one.
                self.crash.take_if(|_| busy);
            }
            LoadEvent::Expected(expected) => loads.expected = expected.then(Instant::now),
            LoadEvent::FrameStarted => loads.frames_loading += 1,
            LoadEvent::FrameEnded => loads.frames_loading = loads.frames_loading.saturating_sub(1),
            LoadEvent::Requests(count) => {
                (loads.requests, loads.last_request_event) = (count, Some(Instant::now()))
            }
            LoadEvent::Resubmitted(url) => self.effects.push(Effect::FormResubmitted { url }),
            LoadEvent::ResubmissionRefused(url) => {
                let message =
                    format!("{url} is the answer to a form, and loading it again would post the form again");
                let error = Error::new(ErrorCode::NavigationFailed, message)
                    .suggest("Pass `resubmit: true` if that is safe, or `open` the URL.");
                loads.refusal = Some(error.or_delivery(Delivery::NotDelivered));
            }
            LoadEvent::Ordered => _ = loads.started.take_if(|_| loads.stage == Stage::Load),
            LoadEvent::Displaced => {
                loads.is_displaced = true;
                loads.failure = Some(Error::new(
                    ErrorCode::NavigationFailed,
                    "the page that was to be left cancelled the load",
                ));
            }
            LoadEvent::Started => {
                loads.started = Some(Instant::now());
                loads.stage = Stage::Requested;
                loads.failure = None;
                loads.expected = None;
                self.crash = None;
            }
            LoadEvent::Committed { url, status } => {
                self.effects.push(Effect::Navigation { url: url.clone(), status, same_document: false });
                (loads.url, loads.status, loads.stage, loads.frames_loading) =
                    (url, status, Stage::Commit, 0);
                self.frames = Frames::default();
            }
            LoadEvent::Moved(url) if url == loads.url => {}
            LoadEvent::Moved(url) => {
                self.effects.push(Effect::Navigation { url: url.clone(), status: None, same_document: true });
                loads.url = url;
            }
            LoadEvent::Failed { url, reason } => {
                let error = Error::new(ErrorCode::NavigationFailed, format!("cannot load {url}: {reason}"));
                loads.failure = Some(error.with_details(json!({ "url": url, "reason": reason })));
                self.effects.push(Effect::NavigationFailed { url, reason });
            }
            LoadEvent::Blocked { url, reason } => self.effects.push(Effect::NavigationFailed { url, reason }),
            LoadEvent::Finished => loads.stage = Stage::Load,
        }
    }
}

impl Window {
    /// Loads a page and waits for `stage`. With none: until it has loaded, or is parsed and had its grace.
    pub fn navigate(
        self: &Arc<Self>,
        call: &Call,
        destination: Destination,
        stage: Option<Stage>,
    ) -> Result<()> {
        loop {
            let outcome = self.try_to_navigate(call, destination.clone(), stage);
            let failure = outcome.as_ref().err().and_then(|error| error.details.as_deref());
            let is_unsent = |url: &str| {
                failure
                    == Some(
                        &json!({ "url": address::without_credentials(url), "reason": CONNECTION_GIVEN_UP }),
                    )
            };
            if !matches!(&destination, Destination::Url(url) if is_unsent(url)) {
                return outcome;
            }
            call.deadline.next_sleep("the server to connect")?;
        }
    }

    fn try_to_navigate(
        self: &Arc<Self>,
        call: &Call,
        destination: Destination,
        stage: Option<Stage>,
    ) -> Result<()> {
        let deadline = &call.deadline;
        {
            let mut state = self.state();
            // Going to a URL cancels the page's dialog.
            let leaves_dialog = state.dialog.is_some() && matches!(destination, Destination::Url(_));
            if state.crash.is_none() && !leaves_dialog {
                state.check_usable()?;
            }
            state.loads.refusal = None;
            state.begin_change();
        }
        let is_traversal = destination.is_traversal();
        let mark = self
            .leave_for(destination, stage.unwrap_or_default().min(Stage::Commit), deadline)
            .map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))?;
        match stage {
            Some(stage) => {
                self.reach(stage, mark, deadline).and_then(|()| offshoots::follow(call, self, mark))
            }
            None => self.follow_navigation(call, mark),
        }
        .or_else(|error| {
            let loads = &self.state().loads;
            let has_arrived =
                if loads.started_since(mark) { loads.stage >= Stage::Commit } else { is_traversal };
            // The new page's own dialog is an effect.
            if error.code == ErrorCode::DialogOpen && has_arrived { Ok(()) } else { Err(error) }
        })
        .map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))?;
        let loads = &mut self.state().loads;
        let failure = loads.failure.take().filter(|_| loads.started_since(mark));
        if let Some(url) = failure.as_ref().and_then(|error| error.details.as_ref()?["url"].as_str()) {
            // A redirect led there, so the first server has had its request.
            call.check_host(url).map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))?;
        }
        loads.refusal.take().or(failure).map_or(Ok(()), Err)
    }

    /// Follows what a page does once its dialog is answered, which may be to open the next.
    pub fn follow_answer(self: &Arc<Self>, call: &Call, mark: LoadMark) -> Result<()> {
        let brief = call.within(START_GRACE);
        let resumed = Agent::if_started(self)
            .map_or(Ok(None), |agent| agent.call_unless_gone::<()>(&brief, "nextTask", ()));
        match ignore_timeout(resumed.map(drop)).and_then(|()| self.follow_navigation(call, mark)) {
            Err(error) if matches!(error.code, ErrorCode::DialogOpen | ErrorCode::WindowNotFound) => Ok(()),
            followed => followed,
        }
    }

    /// Waits until a snapshot would see the pages, frames and popups that loads since `mark` lead to.
    pub fn follow_navigation(self: &Arc<Self>, call: &Call, mark: LoadMark) -> Result<()> {
        // `history.back()` has a round trip with the engine before it asks for its page.
        let is_traversing = std::mem::take(&mut self.state().loads.is_traversing);
        if let Some(agent) = Agent::if_started(self).filter(|_| is_traversing) {
            ignore_timeout(agent.call_unless_gone::<()>(&call.within(START_GRACE), "ping", ()).map(drop))?;
        }
        self.follow_own_loads(call, mark)?;
        let followed = self.state().loads.mark();
        offshoots::follow(call, self, mark)?;
        // A link's download that is redirected to another site starts over as a navigation.
        if self.state().loads.stirred_since(followed) || self.state().loads.expected.is_some() {
            self.follow_own_loads(call, followed)?;
            offshoots::follow(call, self, followed)?;
        }
        Ok(())
    }

    /// Abandons a load that has no response yet.
    pub fn stop_waiting_for_server(&self, deadline: &Deadline) -> Result<()> {
        let is_waiting = |loads: &Loads| loads.busy && loads.stage == Stage::Requested;
        if !is_waiting(&self.state().loads) {
            return Ok(());
        }
        self.view.stop_loading();
        ignore_timeout(
            self.wait_for_loads(&deadline.within(START_GRACE), "a load to stop", |loads| !is_waiting(loads)),
        )
    }

    pub fn follow_own_loads(self: &Arc<Self>, call: &Call, mut mark: LoadMark) -> Result<()> {
        let deadline = &call.deadline;
        for followed in 0.. {
            self.let_expected_start(deadline)?;
            if !self.state().loads.started_since(mark) {
                if followed > 1 {
                    // There was no time left to see whether the redirects go on.
                    deadline.next_sleep("the page to stop redirecting")?;
                }
                break;
            }
            self.reach(Stage::DomContentLoaded, mark, deadline)?;
            let parsed = self.state().loads.mark();
            ignore_timeout(self.reach(Stage::Load, mark, &deadline.within(LOAD_GRACE)))?;
            // A redirect by script or by a meta tag is only requested a task after the load ends.
            if let Some(agent) = Agent::if_started(self) {
                agent.call_unless_gone::<()>(call, "nextTask", ())?;
            }
            deadline.with_grace().next_sleep("the page to stop redirecting")?;
            mark = parsed;
        }
        let await_frames =
            |deadline| self.wait_for_loads(deadline, "a frame to load", |loads| loads.frames_loading == 0);
        let (is_own, patience) = (self.state().loads.is_input_in_frame, deadline.within(FRAME_GRACE));
        let frames = if is_own { await_frames(deadline) } else { ignore_timeout(await_frames(&patience)) };
        self.state().loads.frames_loading = 0;
        frames.and_then(|()| self.let_expected_start(deadline))
    }

    fn let_expected_start(&self, deadline: &Deadline) -> Result<()> {
        let started =
            self.wait_for_loads(&deadline.within(START_GRACE), "a load", |loads| loads.expected.is_none());
        self.state().loads.expected = None;
        ignore_timeout(started)
    }

    fn reach(&self, stage: Stage, mark: LoadMark, deadline: &Deadline) -> Result<()> {
        self.wait_for_loads(deadline, "the page to load", |loads| {
            loads.stage >= stage || !loads.started_since(mark)
        })
    }

    pub fn wait_for_loads(
        &self,
        deadline: &Deadline,
        awaited: &str,
        test: impl Fn(&Loads) -> bool,
    ) -> Result<()> {
        self.wait_until(deadline, awaited, |state| {
            state.check_usable().map(|()| test(&state.loads).then_some(()))
        })
    }
}

pub fn ignore_timeout(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.code == ErrorCode::Timeout { Ok(()) } else { Err(error) })
}
