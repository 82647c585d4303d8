//! Follows a window's loads, and waits for them.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::{Agent, Frames};
use crate::deadline::Deadline;
use crate::effects::Effect;
use crate::engine::{Destination, LoadEvent};
use crate::window::{Window, WindowState};
use crate::{Call, Delivery, Error, ErrorCode, Result};

/// How long a parsed page gets to finish loading. One slow image should not fail a call.
const LOAD_GRACE: Duration = Duration::from_secs(2);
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
    started: u64,
    failure: Option<Error>,
    /// The engine has a load in hand, which may turn out to stay within the document.
    pub busy: bool,
    /// The page asked for a navigation that has not started yet.
    expected: bool,
    /// Frame documents on their way because of an input event.
    frames_loading: u32,
}

/// Tells later loads from earlier ones.
#[derive(Clone, Copy)]
pub struct LoadMark(u64);

impl Loads {
    pub fn mark(&self) -> LoadMark {
        LoadMark(self.started)
    }

    pub fn started_since(&self, mark: LoadMark) -> bool {
        self.started > mark.0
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
            LoadEvent::Busy(busy) => loads.busy = busy,
            LoadEvent::Expected(expected) => loads.expected = expected,
            LoadEvent::FrameStarted => loads.frames_loading += 1,
            LoadEvent::FrameEnded => loads.frames_loading = loads.frames_loading.saturating_sub(1),
            LoadEvent::Started => {
                loads.started += 1;
                loads.stage = Stage::Requested;
                loads.failure = None;
                loads.expected = false;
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
                loads.failure = Some(error.with_details(serde_json::json!({ "url": url, "reason": reason })));
                self.effects.push(Effect::NavigationFailed { url, reason });
            }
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
        let deadline = &call.deadline;
        let mark = {
            let mut state = self.state();
            state.crash = None;
            state.check_usable()?;
            state.effects.take();
            state.loads.mark()
        };
        self.ask_engine(deadline, "the load to start", |view, done| view.navigate(destination, done))?;
        self.wait_for_loads(deadline, "the page to respond", |loads| {
            loads.started_since(mark) || !loads.busy
        })
        .and_then(|()| match stage {
            Some(stage) => self.reach(stage, mark, deadline),
            None => self.follow_navigation(call, mark),
        })
        .map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))?;
        let mut state = self.state();
        match state.loads.failure.take() {
            Some(failure) if state.loads.started_since(mark) => Err(failure),
            _ => Ok(()),
        }
    }

    /// Waits until a snapshot would see the page or frame that loads since `mark` lead to.
    pub fn follow_navigation(self: &Arc<Self>, call: &Call, mut mark: LoadMark) -> Result<()> {
        let deadline = &call.deadline;
        loop {
            let started =
                self.wait_for_loads(&deadline.within(START_GRACE), "a load", |loads| !loads.expected);
            self.state().loads.expected = false;
            ignore_timeout(started)?;
            if !self.state().loads.started_since(mark) {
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
        let frames = self.wait_for_loads(deadline, "a frame to load", |loads| loads.frames_loading == 0);
        self.state().loads.frames_loading = 0;
        frames
    }

    fn reach(&self, stage: Stage, mark: LoadMark, deadline: &Deadline) -> Result<()> {
        self.wait_for_loads(deadline, "the page to load", |loads| {
            loads.stage >= stage || !loads.started_since(mark)
        })
    }

    fn wait_for_loads(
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

fn ignore_timeout(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.code == ErrorCode::Timeout { Ok(()) } else { Err(error) })
}
