//! Focus and keys.

use serde_json::json;

use super::pointer::child_agent;
use super::{Action, Mechanism};
use crate::Result;
use crate::agent::Agent;
use crate::engine::Input;
use crate::keys::Chord;
use crate::target::Target;

/// Which part of a chord to play.
#[derive(Clone, Copy)]
pub(crate) enum Stroke {
    Press,
    Down,
    Up,
}

/// Who may get the keys.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Recipient {
    /// The element that the agent holds.
    Subject,
    Focused,
    /// The subject, or another field that the page has moved the focus to.
    AnyField,
    /// That, or a list or tick box that a tab has led to.
    AnyInput,
    /// Whatever has the focus while the subject's popup is open.
    Popup,
}

impl Action<'_> {
    pub fn focus(&mut self, target: &Target) -> Result<()> {
        let agent = target.attempt(self.call, |located| {
            self.prepare::<()>(located, "focus", json!({})).map(|()| located.agent.clone())
        })?;
        self.record("focus", Mechanism::SemanticApi, false, None);
        self.verify(&agent).map(drop)
    }

    pub fn blur(&mut self, target: &Target) -> Result<()> {
        let agent = target.attempt(self.call, |located| {
            self.prepare::<()>(located, "prepareBlur", json!({})).map(|()| located.agent.clone())
        })?;
        self.apply(&agent, "blur", "blur")?;
        self.verify(&agent).map(drop)
    }

    /// Plays a chord on the target, or on whatever has focus.
    pub fn press(&mut self, target: Option<&Target>, chord: Chord, stroke: Stroke) -> Result<()> {
        let (label, strokes) = match stroke {
            Stroke::Press => ("press", chord.strokes()),
            Stroke::Down => ("key_down", chord.downs()),
            Stroke::Up => ("key_up", chord.ups()),
        };
        let Some(target) = target else {
            let main = Agent::main(&self.call.window()?, &self.call.deadline)?;
            self.begin(&main)?;
            return self.send_keys(&main, label, Recipient::Focused, strokes);
        };
        target.attempt(self.call, |located| {
            self.prepare::<()>(located, "focus", json!({ "forKeys": true }))?;
            self.send_keys(&located.agent, label, Recipient::Subject, strokes.clone())
        })
    }

    /// Presses a chord on the element that the agent holds.
    pub(super) fn press_on_subject(&mut self, agent: &Agent, label: &'static str, chord: &str) -> Result<()> {
        agent.call::<()>(self.call, "focus", json!({ "force": true, "forKeys": true }))?;
        self.send_keys(agent, label, Recipient::Subject, Chord::parse(chord)?.strokes())
    }

    /// A page does not hear when Tab takes the focus from one foreign frame to another, and names the first.
    fn focused_frame(&self, named: Agent) -> Result<Agent> {
        let parent_of = |agent: &Agent| agent.parent().ok().flatten().map(|parent| parent.frame.id.clone());
        let is_sibling = |other: &Agent| parent_of(other) == parent_of(&named);
        for agent in [named.clone()].into_iter().chain(named.all().into_iter().filter(is_sibling)) {
            if agent.call_unless_gone(self.call, "holdsFocus", ())? == Some(true) {
                return Ok(agent);
            }
        }
        Ok(named)
    }

    /// Follows focus down from the agent's frame; the agent that holds it guards the keys.
    pub(super) fn send_keys(
        &mut self,
        agent: &Agent,
        label: &'static str,
        mut to: Recipient,
        strokes: Vec<Input>,
    ) -> Result<()> {
        let mut agent = agent.clone();
        while let Some(frame) = agent.call::<Option<String>>(self.call, "expectKeys", json!({ "to": to }))? {
            agent = self.focused_frame(child_agent(&agent, &frame)?)?;
            to = if matches!(to, Recipient::Subject) { Recipient::Focused } else { to };
        }
        self.shield_others(&agent);
        let count = |test: fn(&&Input) -> bool| strokes.iter().filter(test).count();
        let (downs, ups) =
            (count(|key| matches!(key, Input::KeyDown(_))), count(|key| matches!(key, Input::KeyUp(_))));
        self.send(&agent, strokes)?;
        let args = json!({ "downs": downs, "ups": ups, "submits": label == "submit" });
        self.receive(&agent, label, "keyed", args).map(drop)
    }
}
