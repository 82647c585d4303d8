//! Reading back whether the page ended up as asked.

use std::time::Duration;

use serde::Deserialize;

use super::{Action, Outcome, PostState, interruption, settle, unless_interrupted};
use crate::agent::Agent;
use crate::target::RECHECK;
use crate::{Delivery, Error, ErrorCode, Result};

/// How long a page that shows no work in hand still gets to reach the wanted state.
const LAST_CHANCE: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Met,
    /// The same content in another dress.
    Reformatted,
    /// The page took it, but made something else of it.
    Altered,
    Unmet,
    Unknown,
}

#[derive(Default, Deserialize)]
pub(super) struct Finding {
    /// None where the action has no state to reach.
    pub verdict: Option<Verdict>,
    pub note: Option<String>,
    post_state: Option<PostState>,
    #[serde(default)]
    is_final: bool,
}

impl Action<'_> {
    /// Judges the steps so far by the state that they led to. Fails if the page refused.
    pub(super) fn verify(&mut self, agent: &Agent) -> Result<Verdict> {
        let finding = self.await_finding(agent)?;
        self.accept(agent, finding)
    }

    /// Reads back, giving the page time if the state is not there yet.
    pub(super) fn await_finding(&mut self, agent: &Agent) -> Result<Finding> {
        let mut finding = self.finding.take().map_or_else(|| self.read_back(agent), Ok)?;
        let is_open = |finding: &Finding| matches!(finding.verdict, Some(Verdict::Unmet | Verdict::Altered));
        if let Some(begun) = self.begun.as_ref().filter(|_| is_open(&finding)) {
            unless_interrupted(settle::settle(self.call, begun))?;
            finding = self.read_back(agent)?;
        }
        let last_chance = self.call.deadline.within(LAST_CHANCE);
        while finding.verdict == Some(Verdict::Unmet) && !last_chance.remaining().is_zero() {
            unless_interrupted(agent.wait_for_change(self.call, last_chance.remaining().min(RECHECK)))?;
            finding = self.read_back(agent)?;
        }
        Ok(finding)
    }

    /// Once the page has settled, it may have undone what was verified.
    pub(super) fn read_back_again(&mut self) -> Result<()> {
        let Some(agent) = self.reader.clone() else { return Ok(()) };
        match unless_interrupted(agent.call(self.call, "readBackNow", ()))? {
            Some(finding) => self.accept(&agent, finding).map(drop),
            None => Ok(()),
        }
    }

    pub(super) fn read_back(&self, agent: &Agent) -> Result<Finding> {
        let unread = || Finding {
            verdict: Some(Verdict::Unknown),
            note: Some(interruption(agent)),
            ..Finding::default()
        };
        Ok(unless_interrupted(agent.call(self.call, "readBack", ()))?.unwrap_or_else(unread))
    }

    pub(super) fn accept(&mut self, agent: &Agent, finding: Finding) -> Result<Verdict> {
        let Finding { verdict, note, post_state, is_final } = finding;
        (self.post_state, self.reader, self.is_final) = (post_state, Some(agent.clone()), is_final);
        let last = self.steps.iter_mut().rfind(|step| step.outcome == Outcome::Succeeded);
        let (Some(verdict), Some(last)) = (verdict, last) else { return Ok(Verdict::Unknown) };
        let is_met = verdict == Verdict::Met;
        (last.verified, last.note) = (Some(is_met), note.clone());
        self.delivery = if is_met { Delivery::DeliveredVerified } else { Delivery::DeliveredUnverified };
        if verdict == Verdict::Unmet {
            return Err(Error::new(ErrorCode::ActionFailed, note.unwrap_or_default())
                .suggest("Take a snapshot to see what the page made of it."));
        }
        Ok(verdict)
    }
}
