//! The course of every action: preflight, dispatch, verify, follow what it caused, and report.

mod keyboard;
mod pointer;
mod result;

use std::sync::Arc;

use serde::Deserialize;

pub(crate) use self::pointer::Click;
pub use self::result::{ActionResult, Mechanism, Outcome, PostState, Step};
use crate::agent::Agent;
pub use crate::effects::Effect;
use crate::engine::Input;
use crate::navigation::LoadMark;
use crate::window::Window;
use crate::{Call, Delivery, ErrorCode, Result};

/// An action in progress.
pub(crate) struct Action<'a> {
    call: &'a Call<'a>,
    /// The window acted on, and its loads before the first dispatch.
    begun: Option<(Arc<Window>, LoadMark)>,
    steps: Vec<Step>,
    post_state: Option<PostState>,
    delivery: Delivery,
}

/// The page agent's account of one dispatch.
#[derive(Deserialize)]
struct Receipt {
    outcome: Outcome,
    /// Whether the page ended up as asked, where that can be checked.
    verified: Option<bool>,
    note: Option<String>,
    post_state: Option<PostState>,
}

impl<'a> Action<'a> {
    pub fn perform(
        call: &'a Call<'a>,
        name: &'static str,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<ActionResult> {
        let mut action =
            Self { call, begun: None, steps: Vec::new(), post_state: None, delivery: Delivery::NotDelivered };
        let outcome = body(&mut action).and_then(|()| action.follow_navigation());
        outcome.map_err(|error| error.or_delivery(action.delivery))?;
        let effects = action.begun.map(|(window, _)| window.state().effects.take()).unwrap_or_default();
        let Self { steps, post_state, delivery, .. } = action;
        Ok(ActionResult { action: name, post_state, steps, disposition: delivery.into(), effects })
    }

    fn follow_navigation(&self) -> Result<()> {
        let Some((window, mark)) = &self.begun else { return Ok(()) };
        match window.follow_navigation(self.call, *mark) {
            // The action is done; these are among its effects.
            Err(error) if matches!(error.code, ErrorCode::DialogOpen | ErrorCode::WindowNotFound) => Ok(()),
            followed => followed,
        }
    }

    /// Call before anything that the page could notice. What happens from here on is an effect.
    fn begin(&mut self, window: &Arc<Window>) -> Result<()> {
        let mut state = window.state();
        state.check_usable()?;
        if self.delivery == Delivery::NotDelivered {
            state.effects.take();
            self.begun = Some((window.clone(), state.loads.mark()));
        }
        Ok(())
    }

    /// Sends engine input to the element that `agent` has armed its guard for, and gets the receipt.
    fn dispatch(&mut self, agent: &Agent, label: &'static str, events: Vec<Input>) -> Result<Outcome> {
        self.begin(&agent.window)?;
        let call = self.call;
        let receipt = agent
            .window
            .ask_engine(&call.deadline, "the input to be sent", |view, done| view.send_input(events, done))
            .and_then(|()| agent.call(call, "receipt", ()));
        self.record(label, Mechanism::PhysicalSynthetic, receipt)
    }

    fn record(
        &mut self,
        label: &'static str,
        mechanism: Mechanism,
        receipt: Result<Receipt>,
    ) -> Result<Outcome> {
        let receipt = match receipt {
            Ok(receipt) => receipt,
            // The page's response to the input kept the agent from reporting.
            Err(error)
                if matches!(
                    error.code,
                    ErrorCode::DialogOpen | ErrorCode::StaleRef | ErrorCode::WindowNotFound
                ) =>
            {
                let note = Some(format!("not read back: {}", error.message));
                Receipt { outcome: Outcome::Succeeded, verified: Some(false), note, post_state: None }
            }
            Err(error) => return Err(error.or_delivery(Delivery::DeliveryUncertain)),
        };
        if receipt.outcome == Outcome::Succeeded {
            let all_verified =
                receipt.verified == Some(true) && self.delivery != Delivery::DeliveredUnverified;
            self.delivery =
                if all_verified { Delivery::DeliveredVerified } else { Delivery::DeliveredUnverified };
        }
        self.post_state = receipt.post_state.or(self.post_state.take());
        let Receipt { outcome, verified, note, .. } = receipt;
        self.steps.push(Step { label, outcome, mechanism: Some(mechanism), verified, note });
        Ok(outcome)
    }
}
