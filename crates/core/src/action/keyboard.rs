//! Actions with keys and text.

use serde_json::json;

use super::{Action, Mechanism, Outcome};
use crate::agent::Agent;
use crate::engine::Input;
use crate::keys::Chord;
use crate::target::Target;
use crate::{Delivery, Error, ErrorCode, Result};

impl Action<'_> {
    pub fn fill(&mut self, target: &Target, text: &str) -> Result<()> {
        let call = self.call;
        target.attempt(call, |located| {
            located.call::<()>(call, "focusField", json!({}))?;
            self.begin(&located.agent.window)?;
            let receipt = located.agent.call(call, "replaceText", json!({ "text": text }));
            self.record("fill", Mechanism::SemanticApi, receipt).map(drop)
        })
    }

    /// Presses a chord on the target, or on whatever has focus.
    pub fn press(&mut self, target: Option<&Target>, chord: Chord) -> Result<()> {
        let call = self.call;
        let strokes = chord.strokes();
        let releases = strokes.iter().filter(|stroke| matches!(stroke, Input::KeyUp(_))).count();
        let args = json!({ "releases": releases });
        let agent = match target {
            Some(target) => target.attempt(call, |located| {
                located.call::<()>(call, "focusForKeys", args.clone()).map(|()| located.agent.clone())
            })?,
            None => self.arm_focused_frame(&args)?,
        };
        match self.dispatch(&agent, "press", strokes)? {
            Outcome::Stopped => {
                Err(Error::new(ErrorCode::ActionFailed, "focus moved away before the key arrived")
                    .or_delivery(Delivery::NotDelivered))
            }
            _ => Ok(()),
        }
    }

    /// Follows focus down through the frames; the agent that holds it arms its guard.
    fn arm_focused_frame(&self, args: &serde_json::Value) -> Result<Agent> {
        let window =
            self.begun.as_ref().map_or_else(|| self.call.window(), |(window, _)| Ok(window.clone()))?;
        let mut agent = Agent::main(&window, &self.call.deadline)?;
        while let Some(child) = agent.call::<Option<String>>(self.call, "expectKeys", args)? {
            agent = agent
                .other(&child)
                .ok_or_else(|| Error::new(ErrorCode::ActionFailed, "the focused frame is loading"))?;
        }
        Ok(agent)
    }
}
