//! The unlisted commands behind `/v1`'s DOM routes, which name an element by a selector and an index.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::action::unless_interrupted;
use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::effects::Effect;
use crate::refs::Identity;
use crate::{Call, Delivery, Disposition, Error, Result};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<DomQuery>(),
        CommandSpec::of::<DomClick>(),
        CommandSpec::of::<DomInput>(),
        CommandSpec::of::<DomDispatch>(),
    ]
}

/// Describe the main frame's matches of a selector.
#[derive(Serialize, Deserialize, JsonSchema)]
struct DomQuery {
    selector: String,
    limit: u32,
    /// Give passwords and card numbers as they are.
    unmask: bool,
}

impl Command for DomQuery {
    const NAME: &'static str = "dom_query";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = Value;

    fn run(self, call: &Call) -> Result<Value> {
        if self.unmask {
            call.check_scripts_allowed()?;
        }
        Agent::ask_main(&call.window()?, call, "queryElements", &self)
    }
}

/// The element that the agent now holds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Picked {
    identity: Identity,
    element: Value,
    in_view: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Acted {
    /// Afterwards, unless its document has gone or a dialog stops it.
    #[serde(default)]
    element: Value,
    disposition: Disposition,
    #[serde(default)]
    effects: Vec<Value>,
    /// False if the page cancelled the event.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<bool>,
}

struct Subject<'a> {
    call: &'a Call<'a>,
    agent: Agent,
    picked: Picked,
}

impl<'a> Subject<'a> {
    /// Does not wait for a match: clients take the refusal as the sign that there is none.
    fn pick(call: &'a Call<'a>, selector: &str, index: u64) -> Result<Self> {
        let pick = || {
            let agent = Agent::main(&call.window()?, &call.deadline)?;
            let picked = agent.call(call, "pick", json!({ "selector": selector, "index": index }))?;
            Ok(Self { call, agent, picked })
        };
        pick().map_err(|error: Error| error.or_delivery(Delivery::NotDelivered))
    }

    fn is_visible(&self) -> bool {
        self.picked.element["visible"] == true
    }

    /// Runs a real action of the table on the element.
    fn act(&self, command: &str, mut arguments: Value) -> Result<Acted> {
        let target = self.call.session.refs.lock().mention(&self.agent, self.picked.identity.clone());
        arguments["target"] = target.to_string().into();
        serde_json::from_str(self.call.run_named(command, arguments)?.get()).map_err(Error::internal)
    }

    /// Has the agent send a DOM event, whose outcome nothing verifies, and follows what it causes.
    fn fire(&self, method: &str, arguments: Value) -> Result<Acted> {
        let window = &self.agent.window;
        let mark = window.state().begin_change();
        let accepted = unless_interrupted(self.agent.call(self.call, method, arguments))?;
        unless_interrupted(window.follow_navigation(self.call, mark))
            .map_err(|error| error.or_delivery(Delivery::DeliveredUnverified))?;
        let effects: Vec<Effect> = window.state().effects.take();
        Ok(Acted {
            element: Value::Null,
            disposition: Delivery::DeliveredUnverified.into(),
            effects: effects.iter().map(|effect| json!(effect)).collect(),
            accepted: accepted.or(Some(true)),
        })
    }

    fn can_answer(&self) -> bool {
        !self.agent.is_gone() && self.agent.window.state().check_usable().is_ok()
    }

    fn report(self, acted: Acted) -> Acted {
        let afterwards = self.agent.call(self.call, "describePicked", ());
        Acted { element: afterwards.unwrap_or(self.picked.element), ..acted }
    }
}

/// Run `click` on a match. One that no pointer can reach gets a DOM click.
#[derive(Deserialize, JsonSchema)]
struct DomClick {
    selector: String,
    index: u64,
    scroll: bool,
}

impl Command for DomClick {
    const NAME: &'static str = "dom_click";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = Acted;

    fn run(self, call: &Call) -> Result<Acted> {
        let subject = Subject::pick(call, &self.selector, self.index)?;
        let acted = match subject.is_visible() && (self.scroll || subject.picked.in_view) {
            true => subject.act("click", json!({})),
            false => subject.fire("clickPicked", Value::Null),
        };
        Ok(subject.report(acted?))
    }
}

/// Run `fill` on a match, then send `change`. A hidden field has its value assigned.
#[derive(Deserialize, JsonSchema)]
struct DomInput {
    selector: String,
    index: u64,
    value: String,
}

impl Command for DomInput {
    const NAME: &'static str = "dom_input";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = Acted;

    fn run(self, call: &Call) -> Result<Acted> {
        let subject = Subject::pick(call, &self.selector, self.index)?;
        let mut acted = match subject.is_visible() {
            true => subject.act("fill", json!({ "text": self.value }))?,
            false => subject.fire("assignPicked", self.value.into())?,
        };
        if subject.can_answer() {
            acted.effects.extend(subject.fire("commitPicked", Value::Null)?.effects);
        }
        Ok(subject.report(acted))
    }
}

/// Send a bubbling, cancelable CustomEvent to a match.
#[derive(Deserialize, JsonSchema)]
struct DomDispatch {
    selector: String,
    index: u64,
    event: String,
    #[serde(default)]
    detail: Value,
}

impl Command for DomDispatch {
    const NAME: &'static str = "dom_dispatch";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = Acted;

    fn run(self, call: &Call) -> Result<Acted> {
        let subject = Subject::pick(call, &self.selector, self.index)?;
        let acted =
            subject.fire("dispatchOnPicked", json!({ "event": self.event, "detail": self.detail }))?;
        Ok(subject.report(acted))
    }
}
