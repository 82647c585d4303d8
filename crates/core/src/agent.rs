//! The host's side of the page agents: which frames there are, and calling into them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::deadline::Deadline;
use crate::engine::{Destination, Notice};
use crate::navigation::Stage;
use crate::window::{Window, WindowState};
use crate::{Call, Error, ErrorCode, Result};

/// A document and the agent in it. A frame that navigates becomes another `Frame`.
pub struct Frame {
    /// Random, and unknown to the page.
    pub id: String,
    /// The ref number of each element id that a caller has seen.
    pub ref_numbers: Mutex<HashMap<u32, u32>>,
}

#[derive(Default)]
pub struct Frames {
    main: Option<Arc<Frame>>,
    /// In the order that they started.
    children: Vec<Arc<Frame>>,
    parent_ids: HashMap<String, String>,
}

impl Frames {
    /// The main frame first.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Frame>> {
        self.main.iter().chain(&self.children)
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Frame>> {
        self.all().find(|frame| frame.id == id)
    }

    pub fn is_main(&self, frame: &Frame) -> bool {
        self.main.as_ref().is_some_and(|main| main.id == frame.id)
    }

    pub fn parent_of(&self, frame: &Frame) -> Option<&Arc<Frame>> {
        self.get(self.parent_ids.get(&frame.id)?)
    }

    /// A greeting passes through the page. One that put a frame inside itself would make a walk upwards endless.
    fn may_hold(&self, parent: &str, child: &str) -> bool {
        let mut ancestors =
            std::iter::successors(Some(parent), |id| self.parent_ids.get(*id).map(String::as_str));
        self.get(child).is_some() && ancestors.all(|ancestor| ancestor != child)
    }
}

impl WindowState {
    pub fn apply_notice(&mut self, id: String, notice: Notice) {
        let frames = &mut self.frames;
        match notice {
            Notice::Started { main } => {
                let frame = Arc::new(Frame { id, ref_numbers: Mutex::default() });
                if main { frames.main = Some(frame) } else { frames.children.push(frame) }
            }
            Notice::Child { frame } if frames.may_hold(&id, &frame) => {
                drop(frames.parent_ids.insert(frame, id))
            }
            Notice::Parsed if frames.main.as_ref().is_some_and(|main| main.id == id) => {
                self.loads.reach(Stage::DomContentLoaded);
            }
            Notice::Gone => {
                frames.main.take_if(|main| main.id == id);
                frames.children.retain(|frame| frame.id != id);
                frames.parent_ids.remove(&id);
            }
            Notice::Traversing => self.loads.is_traversing = true,
            Notice::Reports { reports } => reports.into_iter().for_each(|report| self.apply_report(report)),
            Notice::Child { .. }
            | Notice::Parsed
            | Notice::Changed
            | Notice::Copied { .. }
            | Notice::Paste => {}
        }
    }
}

/// The agent of one frame, for the length of a call.
#[derive(Clone)]
pub struct Agent {
    pub window: Arc<Window>,
    pub frame: Arc<Frame>,
}

#[derive(Serialize)]
struct Request<'a, A> {
    method: &'a str,
    args: A,
    /// Epoch milliseconds. A busy page must not act on a request that its caller has given up on.
    expires: u128,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Response<T> {
    Value(T),
    Error(Error),
}

impl Agent {
    /// The agent of a window's main frame, once it has started.
    pub fn main(window: &Arc<Window>, deadline: &Deadline) -> Result<Self> {
        let never_loaded = {
            let state = window.state();
            state.loads.url.is_empty() && !state.loads.busy && state.crash.is_none()
        };
        if never_loaded {
            let blank = Destination::Url("about:blank".into());
            window.ask_engine(deadline, "a blank page", |view, done| view.navigate(blank, done))?;
        }
        let frame = window.wait_until(deadline, "the page to start", |state| {
            state.check_usable()?;
            match &state.frames.main {
                None if !state.loads.busy && state.loads.stage == Stage::Load => Err(Error::new(
                    ErrorCode::ActionNotSupported,
                    format!("{} is not a document that can be read", state.loads.url),
                )),
                main => Ok(main.clone()),
            }
        })?;
        Ok(Self { window: window.clone(), frame })
    }

    /// Runs a method that changes nothing in the main frame, and again if its document is replaced meanwhile.
    pub fn ask_main<T: DeserializeOwned>(
        window: &Arc<Window>,
        call: &Call,
        method: &str,
        args: &impl Serialize,
    ) -> Result<T> {
        loop {
            if let Some(answer) = Self::main(window, &call.deadline)?.call_unless_gone(call, method, args)? {
                return Ok(answer);
            }
        }
    }

    /// The main frame's agent, without waiting for one.
    pub fn if_started(window: &Arc<Window>) -> Option<Self> {
        let frame = window.state().frames.main.clone()?;
        Some(Self { window: window.clone(), frame })
    }

    /// The agent of another frame of this window, by the id that the page agent's `frameIdOf` gives.
    pub fn other(&self, id: &str) -> Option<Self> {
        self.window.state().frames.get(id).map(|frame| self.in_frame(frame))
    }

    /// None for the main frame.
    pub fn parent(&self) -> Result<Option<Self>> {
        let frames = &self.window.state().frames;
        if frames.is_main(&self.frame) {
            return Ok(None);
        }
        frames.parent_of(&self.frame).map(|frame| Some(self.in_frame(frame))).ok_or_else(document_gone)
    }

    /// The agent of the main frame, as long as this one's document is in it.
    pub fn top(&self) -> Result<Self> {
        self.parent()?.map_or_else(|| Ok(self.clone()), |parent| parent.top())
    }

    /// The agents of all the window's frames, the main frame first.
    pub fn all(&self) -> Vec<Self> {
        self.window.state().frames.all().map(|frame| self.in_frame(frame)).collect()
    }

    fn in_frame(&self, frame: &Arc<Frame>) -> Self {
        Self { window: self.window.clone(), frame: frame.clone() }
    }

    pub fn is_gone(&self) -> bool {
        self.window.state().frames.get(&self.frame.id).is_none()
    }

    /// Runs a method of the page agent, before any later request or input, without waiting for it.
    pub fn tell(&self, method: &str) {
        let request = serde_json::json!({ "method": method });
        self.window.view.call_agent(
            self.frame.id.clone(),
            request.to_string(),
            crate::engine::Done::new(drop),
        );
    }

    /// [`Self::call`], with None if the document goes away first.
    pub fn call_unless_gone<T: DeserializeOwned>(
        &self,
        call: &Call,
        method: &str,
        args: impl Serialize,
    ) -> Result<Option<T>> {
        match self.call(call, method, args) {
            Err(error) if error.code == ErrorCode::StaleRef && self.is_gone() => Ok(None),
            result => result.map(Some),
        }
    }

    /// Runs a method of the page agent. If the document goes away first, that is `STALE_REF`.
    pub fn call<T: DeserializeOwned>(&self, call: &Call, method: &str, args: impl Serialize) -> Result<T> {
        let deadline = &call.deadline;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or(Duration::ZERO);
        let expires = (now + deadline.with_grace().remaining()).as_millis();
        let request = serde_json::to_string(&Request { method, args, expires }).map_err(Error::internal)?;
        let can_answer = |state: &WindowState| {
            state.check_usable()?;
            state.frames.get(&self.frame.id).map(drop).ok_or_else(document_gone)
        };
        let response = self.window.ask(deadline, "the page to answer", can_answer, |view, done| {
            view.call_agent(self.frame.id.clone(), request, done);
        })?;
        match serde_json::from_str(&response) {
            Ok(Response::Value(value)) => Ok(value),
            Ok(Response::Error(error)) => Err(call.session.refs.lock().add_refs_to_error(self, error)),
            Err(cause) => {
                Err(Error::internal(format!("the page agent's `{method}` sent a bad answer: {cause}")))
            }
        }
    }
}

fn document_gone() -> Error {
    Error::new(ErrorCode::StaleRef, "the page or frame has navigated away").suggest("Take a new snapshot.")
}
