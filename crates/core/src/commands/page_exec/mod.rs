//! `page_exec`: commands named as in the Chrome DevTools Protocol, mapped onto ours and onto the page agent.

mod args;
mod browser;
mod context;
mod input;
mod page;
mod runtime;
mod table;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::context::Context;
pub(crate) use self::context::Memory;
use self::table::Access;
use crate::arguments::Arguments;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::{Call, Delivery, Error, Result};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<PageExec>()]
}

/// Run a DevTools-style command, such as DOM.querySelector or CSS.getMatchedRules. `help` lists them.
#[derive(Deserialize, JsonSchema)]
pub struct PageExec {
    pub cmd: String,
    #[serde(default, deserialize_with = "args::object")]
    pub args: Arguments,
    /// A window or frame.
    #[serde(rename = "pageId")]
    pub page_id: Option<String>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Executed {
    pub result: Value,
    /// A string or list of the result was cut.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Executed {
    fn of(result: impl Serialize) -> Self {
        Self { result: json!(result), ..Self::default() }
    }
}

impl Command for PageExec {
    const NAME: &'static str = "page_exec";
    const EFFECT: EffectClass = EffectClass::Dangerous;
    const POSITIONAL: &'static [&'static str] = &["cmd", "args"];
    // A change takes its turn once it is approved, so a person who hesitates holds nothing up.
    const ORDERED: bool = false;
    type Output = Executed;

    fn run(mut self, call: &Call) -> Result<Executed> {
        if self.cmd.trim().eq_ignore_ascii_case("help") {
            return Ok(Executed::of(table::signatures()));
        }
        let row = table::find(&self.cmd)?;
        if let Some(page) = self.page_id.map(Value::from)
            && *self.args.entry("pageId").or_insert(page.clone()) != page
        {
            return Err(Error::invalid("`pageId` is given both in `args` and beside it"));
        }
        let prepare = || {
            let mut context = Context::new(call, row, args::read(row, self.args)?)?;
            if let Access::Asks(kind, introduce) = row.access {
                let summary = introduce(&mut context)?;
                context.files = context.call.confirm(kind, row.name, json!(context.args), summary)?;
            }
            let is_change = !matches!(row.access, Access::Reads);
            Ok((context, is_change.then(|| call.session.wait_for_turn(&call.deadline)).transpose()?))
        };
        let (mut context, _turn) =
            prepare().map_err(|error: Error| error.or_delivery(Delivery::NotDelivered))?;
        (row.run)(&mut context)
    }
}
