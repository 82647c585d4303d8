//! Filling and typing.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::keyboard::Recipient;
use super::verify::Verdict;
use super::{Action, Mechanism, Outcome};
use crate::agent::Agent;
use crate::arguments::check_length;
use crate::keys::{Chord, Key, Modifiers};
use crate::navigation::ignore_timeout;
use crate::target::{Located, Target};
use crate::{Delivery, Error, ErrorCode, Result};

/// Up to here the page gets a turn after every key, as masks and code boxes need. Then keys go in bursts.
const PACED_KEYS: usize = 200;
const BURST: usize = 100;
const MAX_TYPED_CHARS: usize = 100_000;
const MAX_SLIDER_ROUNDS: usize = 8;
const MAX_SLIDER_KEYS: f64 = 2000.0;

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Field {
    Text,
    Editor,
    List,
    Stepper,
    Thumb,
    Picker,
    Cell,
    /// A field of one line, from which a tab or Enter may lead on to another.
    Fields,
    Other,
}

impl Action<'_> {
    pub fn fill(&mut self, target: &Target, text: &str, submit: bool) -> Result<()> {
        let agent =
            target.attempt(self.call, |located| self.edit(located, text).map(|()| located.agent.clone()))?;
        let verdict = self.verify(&agent)?;
        if submit { self.submit(&agent, verdict) } else { Ok(()) }
    }

    /// [`Self::fill`], and the `change` event that would otherwise wait for the focus to leave.
    pub fn fill_and_commit(&mut self, target: &Target, text: &str) -> Result<()> {
        self.fill(target, text, false)?;
        let Some(agent) = self.reader.clone() else { return Ok(()) };
        self.ask_after::<()>(&agent, "commitEdit", ()).map(drop)
    }

    /// Adds text at the caret in one edit, with no key events.
    pub fn insert_text(&mut self, target: &Target, text: &str) -> Result<()> {
        let agent = target.attempt(self.call, |located| {
            self.prepare::<()>(located, "prepareInsertion", json!({ "text": text }))?;
            self.apply(&located.agent, "insert_text", "insertText").map(|()| located.agent.clone())
        })?;
        self.verify(&agent).map(drop)
    }

    pub(super) fn edit(&mut self, located: &Located, text: &str) -> Result<()> {
        let field = self.prepare(located, "prepareFill", json!({ "text": text }))?;
        let agent = &located.agent;
        match field {
            Field::List => return self.choose(located, Some(&[text.to_owned()])),
            Field::Stepper => return self.step_to_value(agent),
            Field::Thumb => return self.set_and_nudge(agent),
            // Only the editor knows what all of its text is: it may draw just a part.
            Field::Editor => {
                self.unrecorded(|action| action.press_on_subject(agent, "select_all", "Control+a"))?
            }
            _ => {}
        }
        self.apply(agent, if text.is_empty() { "clear" } else { "fill" }, "replaceAndReadBack")
    }

    /// Runs steps that change nothing by themselves.
    pub(super) fn unrecorded(&mut self, steps: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (count, delivery) = (self.steps.len(), self.delivery);
        steps(self)?;
        self.steps.truncate(count);
        self.delivery = delivery;
        Ok(())
    }

    /// A slider that the page draws may tell its app only when a key or a drag ends.
    fn set_and_nudge(&mut self, agent: &Agent) -> Result<()> {
        self.apply(agent, "fill", "replaceText")?;
        let keys: Vec<String> = self.ask_after(agent, "nudges", ())?.unwrap_or_default();
        keys.iter().try_for_each(|key| self.unrecorded(|action| action.press_on_subject(agent, "fill", key)))
    }

    /// Moves a slider with its arrow keys, learning their step from the first.
    fn step_to_value(&mut self, agent: &Agent) -> Result<()> {
        let (mut step, mut keys) = (None::<f64>, ["ArrowRight", "ArrowLeft"]);
        let mut shortfall: f64 = agent.call(self.call, "shortfall", ())?;
        if shortfall == 0.0 {
            self.skip(agent, "fill", "it was so already");
            return Ok(());
        }
        for _ in 0..MAX_SLIDER_ROUNDS {
            let presses = step.map_or(shortfall.abs().signum(), |step| {
                (shortfall / step).abs().round().min(MAX_SLIDER_KEYS)
            });
            if presses == 0.0 || shortfall == 0.0 {
                break;
            }
            let key = Chord::parse(keys[usize::from(shortfall < 0.0)])?;
            for _ in 0..presses as usize {
                self.unrecorded(|action| action.send_keys(agent, "fill", Recipient::Subject, key.strokes()))?;
                self.delivery = Delivery::DeliveredUnverified;
            }
            let before = std::mem::replace(&mut shortfall, agent.call(self.call, "shortfall", ())?);
            let gain = (before - shortfall) * before.signum() / presses;
            match gain {
                _ if gain > 0.0 => step = Some(gain),
                _ if keys[0] == "ArrowRight" => keys = ["ArrowUp", "ArrowDown"],
                _ => break,
            }
        }
        self.record("fill", Mechanism::PhysicalSynthetic, false, None);
        Ok(())
    }

    fn submit(&mut self, agent: &Agent, verdict: Verdict) -> Result<()> {
        let note = self.steps.last().and_then(|step| step.note.clone()).unwrap_or_default();
        if verdict == Verdict::Altered {
            return Err(Error::new(ErrorCode::ActionFailed, format!("not submitted, since {note}"))
                .suggest("If that text will do, press Enter."));
        }
        if agent.is_gone() {
            return Ok(());
        }
        let filled = self.post_state.take();
        if verdict == Verdict::Unknown {
            self.send_keys(&agent.top()?, "submit", Recipient::AnyField, Chord::parse("Enter")?.strokes())?;
        } else {
            self.press_on_subject(agent, "submit", "Enter")?;
        }
        (self.post_state, self.reader) = (self.post_state.take().or(filled), None);
        Ok(())
    }

    /// Types at the caret, or at the end of a field that does not have the focus.
    pub fn type_text(&mut self, target: &Target, text: &str, delay: Duration, submit: bool) -> Result<()> {
        check_length("text to type", text, MAX_TYPED_CHARS).map_err(|error| error.suggest("Use `fill`."))?;
        let text = text.replace("\r\n", "\n");
        let keys: Vec<Chord> = text
            .chars()
            .map(|it| Chord { modifiers: Modifiers::default(), key: Key::for_character(it) })
            .collect();
        let (agent, field) = target.attempt(self.call, |located| {
            let mut field: Field = self.prepare(located, "prepareTyping", json!({ "text": text }))?;
            // A grid gives keys to the cell that the pointer chose, wherever the focus is.
            if field == Field::Cell {
                self.click_subject(&located.agent)?;
                field = located.agent.call(self.call, "prepareTypingInCell", json!({ "text": text }))?;
            }
            match keys.first() {
                _ if field == Field::Picker => self.edit(located, &text)?,
                Some(first) => self.send_keys(&located.agent, "type", Recipient::Subject, first.strokes())?,
                None => self.skip(&located.agent, "type", "there is no text"),
            }
            Ok((located.agent.clone(), field))
        })?;
        if field != Field::Picker {
            self.type_on(&agent, &keys, delay, field == Field::Fields)?;
        }
        let mut finding = self.await_finding(&agent)?;
        if field == Field::Fields {
            finding.verdict = Some(Verdict::Unknown);
            finding.note = Some(
                "a tab or Enter may have taken the text to another field, so it is not read back".into(),
            );
        }
        let verdict = self.accept(&agent, finding)?;
        if submit { self.submit(&agent, verdict) } else { Ok(()) }
    }

    /// Types all but the first key.
    fn type_on(&mut self, agent: &Agent, keys: &[Chord], delay: Duration, moves_on: bool) -> Result<()> {
        let mut typed = 1;
        while typed < keys.len() {
            let burst =
                if typed < PACED_KEYS || !delay.is_zero() { 1 } else { BURST.min(keys.len() - typed) };
            let strokes = keys[typed..typed + burst].iter().flat_map(|key| key.strokes()).collect();
            let to = match keys[typed].key {
                _ if !moves_on => Recipient::AnyField,
                // Only these two keys are meant for a button or link on the way.
                Key::Named("Tab" | "Enter") if burst == 1 => Recipient::Focused,
                _ => Recipient::AnyInput,
            };
            let deadline = &self.call.deadline;
            let paused = agent.window.wait_until(&deadline.within(delay), "the next key", |_| Ok(None));
            let sent = ignore_timeout(paused)
                .and_then(|()| deadline.next_sleep("the typing to end"))
                .and_then(|_| agent.top())
                .and_then(|main| self.unrecorded(|action| action.send_keys(&main, "type", to, strokes)));
            if let Err(error) = sent {
                self.steps.retain(|step| step.outcome != Outcome::Stopped);
                self.delivery = Delivery::DeliveredUnverified;
                let cause = if error.details.is_some() && error.code == ErrorCode::ActionFailed {
                    "the focus moved to something that takes no text"
                } else {
                    &error.message
                };
                let message = format!("stopped after {typed} of {} characters: {cause}", keys.len());
                return Err(Error::new(error.code, message));
            }
            typed += burst;
        }
        Ok(())
    }
}
