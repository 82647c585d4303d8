//! Several commands in one call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::{self, Arguments};
use crate::command::{Command, CommandSpec, EffectClass};
use crate::reply::check_result_size;
use crate::{Call, Delivery, Error, Reply, Result, commands};

const MAX_STEPS: usize = 200;

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Batch>()]
}

/// Run commands in order, with no other change between them. Stops at the first failure.
#[derive(Deserialize, JsonSchema)]
pub struct Batch {
    pub steps: Vec<Step>,
    /// If the last step is an action: wait for the page to settle, and return what changed.
    #[serde(default)]
    pub observe: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Step {
    pub command: String,
    #[serde(default)]
    pub args: Arguments,
    /// Arguments may also stand beside `command`.
    #[serde(flatten)]
    #[schemars(skip)]
    pub beside: Arguments,
}

#[derive(Serialize, JsonSchema)]
pub struct Replies {
    /// Each step's reply.
    #[schemars(with = "Vec<Value>")]
    pub steps: Vec<Reply>,
}

impl Command for Batch {
    const NAME: &'static str = "batch";
    // A step can be any command.
    const EFFECT: EffectClass = EffectClass::Dangerous;
    const POSITIONAL: &'static [&'static str] = &["steps"];
    type Output = Replies;

    fn run(self, call: &Call) -> Result<Replies> {
        let count = self.steps.len();
        if !(1..=MAX_STEPS).contains(&count) {
            return Err(Error::invalid(format!("a batch has 1 to {MAX_STEPS} steps, and this has {count}")));
        }
        let in_step = |index: usize, error: Error| Error {
            message: format!("step {} of {count}: {}", index + 1, error.message),
            ..error
        };
        let checked =
            self.steps.into_iter().enumerate().map(|(at, step)| step.check().map_err(|e| in_step(at, e)));
        let (mut replies, mut has_changed, mut bytes) = (Vec::new(), false, 0);
        let mut steps = checked.collect::<Result<Vec<_>>>()?;
        if let Some((spec, arguments)) = steps.last_mut().filter(|_| self.observe)
            && spec.arguments_schema().pointer("/properties/observe").is_some()
        {
            arguments.entry("observe").or_insert(true.into());
        }
        for (index, (spec, arguments)) in steps.into_iter().enumerate() {
            let mut reply = call.session.step(call, spec.name, arguments.into());
            if let Ok(result) = &reply.result {
                has_changed |= spec.effect != EffectClass::Reads;
                bytes += result.get().len();
                reply.result = check_result_size(bytes).and(reply.result);
            }
            let failure = reply.result.as_ref().err().cloned();
            replies.push(reply);
            if let Some(mut error) = failure {
                if has_changed {
                    // Sending the batch again would repeat the earlier steps.
                    error.disposition = Some(Delivery::DeliveredUnverified.into());
                }
                return Err(in_step(index, error).with_details(json!({ "steps": replies })));
            }
        }
        Ok(Replies { steps: replies })
    }
}

impl Step {
    /// Catches a misspelt name before any step has run.
    fn check(mut self) -> Result<(&'static CommandSpec, Arguments)> {
        let spec = commands::find(&self.command)?;
        if spec.name == Batch::NAME {
            return Err(Error::invalid("a batch cannot hold another").suggest("List its steps in this one."));
        }
        if let Some(name) = self.beside.keys().find(|name| self.args.contains_key(*name)) {
            return Err(Error::invalid(format!("`{name}` is given both in `args` and beside it")));
        }
        self.args.extend(self.beside);
        let arguments = arguments::members(self.args.into())?;
        arguments::check_names(&arguments, spec.arguments_schema())?;
        Ok((spec, arguments))
    }
}
