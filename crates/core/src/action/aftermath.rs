//! After the input: following what it caused, and reading what changed.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::{Action, Beginning, Effect, settle, unless_interrupted};
use crate::agent::Agent;
use crate::navigation::LoadMark;
use crate::window::Window;
use crate::{Call, Delivery, Error, ErrorCode, Result, snapshot};

impl Beginning {
    /// Whether it was in the main frame, and the engine has had nothing to report or await since.
    fn is_uneventful(&self) -> bool {
        let state = self.agent.window.state();
        state.revision == self.revision
            && state.frames.is_main(&self.agent.frame)
            && !state.requests.awaits_since(self.time)
    }
}

impl Action<'_> {
    pub(super) fn note_end(&self) {
        let Some(begun) = &self.begun else { return };
        let mut state = begun.agent.window.state();
        state.acted = Some(Instant::now());
        if !self.manner.observe {
            state.requests.hand_on(begun.time, settle::REQUEST_LIMIT);
        }
    }

    /// Follows what the action caused. `Some(false)` if it gave up on a page that is still at work.
    pub(super) fn conclude(&mut self) -> Result<(Option<snapshot::Observation>, Option<bool>)> {
        let Some(begun) = self.begun.clone() else { return Ok((self.changes(), None)) };
        let window = &begun.agent.window;
        if !self.manner.observe {
            return unless_interrupted(window.follow_navigation(self.call, begun.loads))
                .map(|_| (None, None));
        }
        // A request may still start before the page is read, so the engine is asked again afterwards.
        if self.is_final
            && begun.is_uneventful()
            && self.call.session.windows.all().len() == 1
            && let Ok(Some(changes)) =
                snapshot::changes_if(&self.call.on_window(window), || begun.is_uneventful())
        {
            return Ok((Some(changes), None));
        }
        let settled = unless_interrupted(settle::settle(self.call, &begun))?;
        self.read_back_again()?;
        Ok((self.changes(), settled.filter(|settled| !settled)))
    }

    /// Nothing if the page cannot be read now: the action is done, and its effects say why.
    fn changes(&self) -> Option<snapshot::Observation> {
        let acted_on = self.begun.as_ref().map(|begun| &begun.agent).or(self.reader.as_ref());
        let window = acted_on.filter(|_| self.manner.observe)?.window.clone();
        snapshot::changes(&self.call.on_window(&window)).ok()
    }

    pub(super) fn take_effects(&self) -> Vec<Effect> {
        self.begun.as_ref().map(|begun| begun.agent.window.state().effects.take()).unwrap_or_default()
    }

    /// A failure after something has reached the page says what that was.
    pub(super) fn explain(&mut self, error: Error) -> Error {
        let mut error = error.or_delivery(self.delivery);
        if self.delivery != Delivery::NotDelivered {
            let details = error.details.get_or_insert_with(|| Box::new(json!({})));
            details["steps"] = json!(self.steps);
            details["effects"] = json!(self.take_effects());
            if let Some(state) = &self.post_state {
                details["post_state"] = json!(state);
            }
            if let Some(changes) = (error.code == ErrorCode::ActionFailed).then(|| self.changes()).flatten() {
                details["changes"] = json!(changes);
                error.suggestion.take_if(|advice| advice.starts_with("Take a snapshot"));
            }
        }
        error
    }
}

/// `observe` for a change that is no action, and began at `time`: the changes, and whether the page settled.
pub(crate) fn observe(
    call: &Call,
    window: &Arc<Window>,
    loads: LoadMark,
    time: Instant,
) -> Result<(Option<snapshot::Observation>, Option<bool>)> {
    let settled = await_rest(call, window, loads, time)?;
    Ok((snapshot::changes(&call.on_window(window)).ok(), settled.filter(|settled| !settled)))
}

/// Waits for what such a change has set off. `Some(false)` if the page is still at work.
pub(crate) fn await_rest(
    call: &Call,
    window: &Arc<Window>,
    loads: LoadMark,
    time: Instant,
) -> Result<Option<bool>> {
    let Some(agent) = Agent::if_started(window) else { return Ok(None) };
    let revision = window.state().revision;
    unless_interrupted(settle::settle(call, &Beginning { agent, loads, time, revision }))
}
