//! The course of every action: preflight, dispatch, verify, follow what it caused, and report.

mod activation;
mod aftermath;
mod choose;
mod drag;
mod keyboard;
mod pointer;
mod result;
mod scroll;
mod settle;
mod text;
mod upload;
mod verify;

use std::sync::Arc;
use std::time::Instant;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::aftermath::{await_rest, observe};
pub(crate) use self::choose::Switch;
pub(crate) use self::drag::DragEnd;
pub(crate) use self::keyboard::Stroke;
pub(crate) use self::pointer::Click;
pub use self::result::{ActionResult, Mechanism, Outcome, PostState, Step};
pub(crate) use self::scroll::Edge;
use self::verify::Finding;
use crate::agent::Agent;
pub use crate::effects::Effect;
use crate::engine::{Done, Input, Presence};
use crate::navigation::LoadMark;
use crate::target::Located;
use crate::window::Window;
use crate::{Call, Delivery, Error, ErrorCode, Result};

/// How far an action may reach into the desktop.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    #[default]
    Headless,
    FocusFallback,
    Headed,
}

// The arguments that every action takes.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Manner {
    /// Wait for the page to settle, and return what changed.
    pub observe: bool,
    /// Skip the checks that the element is visible, still and uncovered.
    pub force: bool,
    /// `focus_fallback` gives a shown window the desktop's focus; `headed` shows the window and the pointer.
    pub policy: Option<Policy>,
}

/// An action in progress.
pub(crate) struct Action<'a> {
    pub call: &'a Call<'a>,
    manner: Manner,
    begun: Option<Beginning>,
    /// The agents whose guards may be armed.
    guards: Vec<Agent>,
    /// The agent that can read the last step back, while nothing has followed that.
    reader: Option<Agent>,
    /// What the last step read back by itself.
    finding: Option<Finding>,
    /// The page had no more work in hand when the last step was read back.
    is_final: bool,
    /// Since when the element has been covered with the pointer where it is.
    covered_since: Option<Instant>,
    steps: Vec<Step>,
    post_state: Option<PostState>,
    delivery: Delivery,
}

/// How things stood before the first dispatch.
#[derive(Clone)]
struct Beginning {
    agent: Agent,
    loads: LoadMark,
    time: Instant,
    revision: u64,
}

/// The page agent's account of one dispatch.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Receipt {
    arrival: Arrival,
    /// Whether all of it reached the element.
    whole: bool,
    /// The element was replaced by its twin before the click was complete.
    again: bool,
    /// The page's response to the press kept the rest of the click from the element.
    is_broken_up: bool,
    is_final: bool,
    note: Option<String>,
    post_state: Option<PostState>,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Arrival {
    #[default]
    Landed,
    Stopped,
    Missed,
}

/// The page agent's account of a change by DOM calls.
#[derive(Deserialize)]
#[serde(untagged)]
enum Applied {
    Changed(Option<bool>),
    ReadBack(Finding),
}

impl<'a> Action<'a> {
    pub fn perform(
        call: &'a Call<'a>,
        name: &'static str,
        manner: Manner,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<ActionResult> {
        let mut action = Self {
            call,
            manner,
            begun: None,
            guards: Vec::new(),
            reader: None,
            finding: None,
            is_final: false,
            covered_since: None,
            steps: Vec::new(),
            post_state: None,
            delivery: Delivery::NotDelivered,
        };
        let outcome = body(&mut action);
        action.lower_guards();
        action.note_end();
        let (changes, settled) =
            outcome.and_then(|()| action.conclude()).map_err(|error| action.explain(error))?;
        let effects = action.take_effects();
        let Self { steps, post_state, delivery, .. } = action;
        Ok(ActionResult {
            action: name,
            post_state,
            steps,
            disposition: delivery.into(),
            effects,
            changes,
            settled,
        })
    }

    /// Runs the agent method that finds and checks the element, which becomes that agent's subject.
    fn prepare<T: DeserializeOwned>(
        &mut self,
        located: &Located,
        method: &str,
        mut args: Value,
    ) -> Result<T> {
        self.begin(&located.agent)?;
        if !self.manner.force {
            located.agent.check_shown(self.call)?;
        }
        args["force"] = self.manner.force.into();
        match located.call(self.call, method, args.clone()) {
            // A frame of another origin cannot take the focus by script until a person has used it.
            Err(error)
                if failed_check(&error)["check"] == "focusable" && located.agent.parent()?.is_some() =>
            {
                located.agent.activate(self.call)?;
                located.call(self.call, method, args)
            }
            Err(error) if method == "aim" && failed_check(&error)["occluder"].is_object() => {
                self.lift_pointer_if_stuck(&located.agent);
                Err(error)
            }
            prepared => prepared,
        }
    }

    /// Call before anything that the page could notice. What happens from here on is an effect.
    fn begin(&mut self, agent: &Agent) -> Result<()> {
        let window = &agent.window;
        if self.begun.is_none() {
            self.apply_policy(window)?;
        }
        let mut state = window.state();
        state.check_usable()?;
        if self.delivery == Delivery::NotDelivered {
            state.loads.is_input_in_frame = !state.frames.is_main(&agent.frame);
            let (loads, revision) = (state.begin_change(), state.revision);
            self.begun = Some(Beginning { agent: agent.clone(), loads, time: Instant::now(), revision });
        }
        Ok(())
    }

    fn apply_policy(&self, window: &Arc<Window>) -> Result<()> {
        let deadline = &self.call.deadline;
        let is_shown = || {
            window.ask_engine(deadline, "the window", |view, done| view.bounds(done)).map(|at| at.x.is_some())
        };
        let presence = match self.manner.policy.unwrap_or_default() {
            Policy::Headed => Presence::Shown,
            Policy::FocusFallback if is_shown()? => Presence::Focused,
            _ => return Ok(()),
        };
        window.ask_engine(deadline, "the window to be shown", |view, done| view.present(presence, done))
    }

    /// Has every frame but the agent's stop any press that reaches it.
    fn shield_others(&mut self, agent: &Agent) {
        self.guards = agent.all();
        let others = self.guards.iter().filter(|other| other.frame.id != agent.frame.id);
        others.for_each(|other| other.tell("shield"));
    }

    fn lower_guards(&mut self) {
        self.guards.drain(..).for_each(|agent| agent.tell("standDown"));
    }

    fn send(&mut self, agent: &Agent, mut events: Vec<Input>) -> Result<()> {
        (self.reader, self.finding, self.is_final) = (None, None, false);
        if self.manner.policy == Some(Policy::Headed) {
            events.push(Input::ShowPointer);
        }
        self.call.deadline.with_grace().next_sleep("the input to be sent")?;
        if agent.window.state().count_input(events.len()) {
            agent.tell("sweepGestures");
        }
        // The page's receipt tells more than the engine's would.
        agent.window.view.send_input(events, Done::new(drop));
        Ok(())
    }

    /// Asks the agent about input that is on its way. None if the page's response keeps it from answering.
    fn ask_after<T: DeserializeOwned>(
        &self,
        agent: &Agent,
        method: &str,
        args: impl Serialize,
    ) -> Result<Option<T>> {
        unless_interrupted(agent.call(self.call, method, args))
            .map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))
    }

    /// Gets the receipt for engine input, and makes a step of it. Input that was stopped may be sent again.
    fn receive(&mut self, agent: &Agent, label: &'static str, method: &str, args: Value) -> Result<Receipt> {
        let unread = || Receipt { note: Some(interruption(agent)), ..Receipt::default() };
        let mut receipt = self.ask_after(agent, method, args)?.unwrap_or_else(unread);
        self.guards.retain(|other| other.frame.id != agent.frame.id);
        if receipt.arrival == Arrival::Missed && self.was_stopped_elsewhere()? {
            receipt.arrival = Arrival::Stopped;
        }
        self.lower_guards();
        match receipt.arrival {
            Arrival::Landed => {
                self.post_state = receipt.post_state.take();
                self.record(label, Mechanism::PhysicalSynthetic, receipt.whole, receipt.note.take());
                (self.reader, self.is_final) = (Some(agent.clone()), receipt.is_final);
                Ok(receipt)
            }
            Arrival::Stopped => {
                if self.steps.last().is_none_or(|last| last.outcome != Outcome::Stopped) {
                    self.steps.push(Step::idle(label, Outcome::Stopped, None));
                }
                Err(stopped())
            }
            Arrival::Missed => {
                Err(Error::new(ErrorCode::ActionFailed, "the input was sent, but the element never got it")
                    .suggest("Take a snapshot to see what happened.")
                    .or_delivery(Delivery::DeliveryUncertain))
            }
        }
    }

    fn was_stopped_elsewhere(&self) -> Result<bool> {
        self.guards.iter().try_fold(false, |stopped, agent| {
            Ok(stopped || self.ask_after(agent, "standDown", ())? == Some(true))
        })
    }

    /// Has the agent change the page with DOM calls.
    fn apply(&mut self, agent: &Agent, label: &'static str, method: &str) -> Result<()> {
        agent.window.state().check_usable()?;
        (self.reader, self.finding, self.is_final) = (None, None, false);
        match unless_interrupted(agent.call(self.call, method, ())) {
            Ok(Some(Applied::Changed(Some(false)))) => self.skip(agent, label, "it was so already"),
            Ok(Some(Applied::ReadBack(finding))) => {
                self.record(label, Mechanism::SemanticApi, false, None);
                self.finding = Some(finding);
            }
            Ok(_) => self.record(label, Mechanism::SemanticApi, false, None),
            Err(error) if error.code == ErrorCode::ActionFailed => return Err(error),
            Err(error) => return Err(error.or_delivery(Delivery::DeliveryUncertain)),
        }
        Ok(())
    }

    fn record(&mut self, label: &'static str, mechanism: Mechanism, verified: bool, note: Option<String>) {
        let all_verified = verified && self.delivery != Delivery::DeliveredUnverified;
        self.delivery =
            if all_verified { Delivery::DeliveredVerified } else { Delivery::DeliveredUnverified };
        let (mechanism, verified) = (Some(mechanism), Some(verified));
        self.steps.push(Step { label, outcome: Outcome::Succeeded, mechanism, verified, note });
    }

    fn skip(&mut self, agent: &Agent, label: &'static str, why: &str) {
        self.steps.push(Step::idle(label, Outcome::Skipped, Some(why.to_owned())));
        self.reader = Some(agent.clone());
    }
}

/// None where the page's own response ended a wait: a dialog, a new document or a closed window.
pub(crate) fn unless_interrupted<T>(result: Result<T>) -> Result<Option<T>> {
    use ErrorCode::{DialogOpen, StaleRef, WindowNotFound};
    match result {
        Err(error) if matches!(error.code, DialogOpen | StaleRef | WindowNotFound) => Ok(None),
        result => result.map(Some),
    }
}

/// The preflight check that an error reports, or null.
fn failed_check(error: &Error) -> &Value {
    let checks = error.details.as_ref().and_then(|details| details["checks"].as_array());
    checks.and_then(|checks| checks.last()).unwrap_or(&Value::Null)
}

fn stopped() -> Error {
    let reason = "it moved, changed or was covered as the input arrived, so that was stopped";
    let check = json!({ "check": "receives_events", "status": "failed", "reason": reason });
    Error::new(ErrorCode::ActionFailed, format!("the element is not actionable: {reason}"))
        .with_details(json!({ "actionable": false, "checks": [check] }))
}

fn interruption(agent: &Agent) -> String {
    let cause =
        if agent.window.state().check_usable().is_err() { "a dialog opened" } else { "the page was left" };
    format!("not read back: {cause}")
}
