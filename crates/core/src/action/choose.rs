//! Checking, expanding and selecting: clicks that must lead to a state.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::keyboard::Recipient;
use super::verify::Verdict;
use super::{Action, settle, unless_interrupted};
use crate::agent::Agent;
use crate::keys::Chord;
use crate::target::{Located, Target, until_ready};
use crate::{Delivery, Error, ErrorCode, Result};

/// How long an opened list gets to draw an option, once the page shows no more work in hand.
const OPTION_PATIENCE: Duration = Duration::from_millis(500);
const MAX_DESELECTIONS: usize = 200;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Switch {
    Checked,
    Expanded,
    Either,
}

#[derive(Deserialize)]
struct Standing {
    is_satisfied: bool,
    is_mixed: bool,
    key: Option<String>,
    is_key_first: bool,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum List {
    Native,
    /// A text field with a `<datalist>`.
    Suggesting,
    Drawn {
        /// What it holds, if typing in it filters the options.
        text: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Surplus {
    Option,
    OutOfSight,
    None,
}

impl Action<'_> {
    /// With no `wanted` state, the opposite of the present one.
    pub fn switch(
        &mut self,
        target: &Target,
        label: &'static str,
        state: Switch,
        wanted: Option<bool>,
    ) -> Result<()> {
        let (agent, standing) = target.attempt(self.call, |located| {
            let standing: Standing =
                self.prepare(located, "prepareToggle", json!({ "state": state, "wanted": wanted }))?;
            match &standing.key {
                _ if standing.is_satisfied => self.skip(&located.agent, label, "it was so already"),
                Some(key) if key == "Escape" => self.escape(&located.agent)?,
                Some(key) if standing.is_key_first => self.press_on_subject(&located.agent, "press", key)?,
                _ => self.click_subject(&located.agent)?,
            }
            Ok((located.agent.clone(), standing))
        })?;
        let mut finding = self.await_finding(&agent)?;
        if finding.verdict == Some(Verdict::Unmet) && (standing.is_mixed || standing.key.is_some()) {
            match standing.key.filter(|_| !standing.is_key_first) {
                Some(key) => self.press_on_subject(&agent, "press", &key)?,
                None => self.click_subject(&agent)?,
            }
            finding = self.await_finding(&agent)?;
        }
        self.accept(&agent, finding).map(drop)
    }

    fn escape(&mut self, agent: &Agent) -> Result<()> {
        self.send_keys(agent, "press", Recipient::Popup, Chord::parse("Escape")?.strokes())
    }

    pub fn select(&mut self, target: &Target, values: &[String]) -> Result<()> {
        let agent = target.attempt(self.call, |located| {
            let chosen = self.choose(located, Some(values));
            // A list that has been opened is not to be opened again.
            let is_begun = self.delivery != Delivery::NotDelivered;
            chosen.map_err(|error| {
                if is_begun { error.or_delivery(Delivery::DeliveredUnverified) } else { error }
            })?;
            Ok(located.agent.clone())
        })?;
        self.verify(&agent).map(drop)
    }

    /// Without `values`, the element is itself the option.
    pub(super) fn choose(&mut self, located: &Located, values: Option<&[String]>) -> Result<()> {
        let agent = &located.agent;
        match (self.prepare(located, "prepareSelect", json!({ "values": values }))?, values) {
            (List::Drawn { text }, Some(values)) => self.choose_drawn(agent, values, text.as_deref()),
            (List::Suggesting, Some([value])) => self.edit(located, value),
            (List::Suggesting, _) => Err(Error::invalid("a text field takes exactly one value")),
            (_, Some(_)) => self.apply(agent, "select", "chooseNative"),
            (_, None) => {
                self.apply(agent, "select", "chooseNative").and_then(|()| self.verify(agent).map(drop))
            }
        }
    }

    fn choose_drawn(&mut self, agent: &Agent, values: &[String], text: Option<&str>) -> Result<()> {
        let picked = values.iter().try_for_each(|value| self.pick(agent, value, text));
        let picked = picked.and_then(|()| self.release_surplus(agent));
        if picked.is_ok() {
            if self.steps.is_empty() {
                self.skip(agent, "select", "it was so already");
            }
            self.let_page_respond()?;
        }
        if !self.steps.is_empty() && self.ask_after(agent, "isLeftOpen", ())? == Some(true) {
            let closing = self.unrecorded(|action| action.escape(agent));
            return picked.and(closing);
        }
        picked
    }

    /// Some lists close after each click, and show what is chosen only when they are opened again.
    fn release_surplus(&mut self, agent: &Agent) -> Result<()> {
        let mut is_reopened = false;
        for _ in 0..MAX_DESELECTIONS {
            let surplus = self.ask_after(agent, "findSurplus", ())?;
            match surplus {
                Some(Surplus::Option) => self.click_option(agent, "deselect")?,
                Some(Surplus::OutOfSight) if !is_reopened => {
                    self.let_page_respond()?;
                    self.open_list(agent)?;
                    self.let_page_respond()?;
                }
                _ => break,
            }
            is_reopened = surplus == Some(Surplus::OutOfSight);
        }
        Ok(())
    }

    fn open_list(&mut self, agent: &Agent) -> Result<()> {
        if !agent.call::<bool>(self.call, "isListOpen", ())? {
            self.click_subject(agent)?;
            self.relabel("open");
        }
        Ok(())
    }

    fn pick(&mut self, agent: &Agent, value: &str, text: Option<&str>) -> Result<()> {
        self.open_list(agent)?;
        let mut found = self.find_option(agent, value, text.is_none());
        if let (Err(missing), Some(text)) = (&found, text)
            && missing.code == ErrorCode::ElementNotFound
        {
            self.filter_options(agent, value)?;
            found = self.find_option(agent, value, true);
            if found.is_err() {
                self.filter_options(agent, text)?;
            }
        }
        if found? { self.click_option(agent, "select") } else { Ok(()) }
    }

    fn filter_options(&mut self, agent: &Agent, text: &str) -> Result<()> {
        agent.call::<()>(self.call, "prepareFilter", json!({ "text": text }))?;
        self.apply(agent, "filter", "replaceText")
    }

    /// Whether the option needs a click. With `patient`, options that are on their way are waited for.
    fn find_option(&mut self, agent: &Agent, value: &str, patient: bool) -> Result<bool> {
        let args = json!({ "value": value });
        match agent.call(self.call, "findOption", &args) {
            Err(error) if patient && error.code == ErrorCode::ElementNotFound => {
                self.let_page_respond()?;
                let brief = self.call.with_patience(OPTION_PATIENCE);
                until_ready(&brief, agent, || agent.call(&brief, "findOption", &args))
            }
            found => found,
        }
    }

    fn click_option(&mut self, agent: &Agent, label: &'static str) -> Result<()> {
        // The list may still be sliding open, whatever patience the caller had for the control.
        let patient = self.call.with_patience(4 * OPTION_PATIENCE);
        until_ready(&patient, agent, || self.click_subject(agent))?;
        self.relabel(label);
        Ok(())
    }

    fn let_page_respond(&self) -> Result<()> {
        self.begun
            .as_ref()
            .map_or(Ok(()), |begun| unless_interrupted(settle::settle(self.call, begun)).map(drop))
    }

    fn relabel(&mut self, label: &'static str) {
        if let Some(step) = self.steps.last_mut() {
            (step.label, step.note) = (label, None);
        }
    }
}
