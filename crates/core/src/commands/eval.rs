//! Running a caller's script.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::window::WindowState;
use crate::{Call, Error, ErrorCode, Result};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Eval>()]
}

/// Run JavaScript in the page and return its value. A promise is awaited.
#[derive(Deserialize, JsonSchema)]
pub struct Eval {
    /// An expression, or statements with a `return`.
    pub expression: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Evaluated {
    pub value: Value,
}

#[derive(Deserialize)]
struct Outcome {
    #[serde(default)]
    value: Value,
    thrown: Option<String>,
}

impl Command for Eval {
    const NAME: &'static str = "eval";
    const EFFECT: EffectClass = EffectClass::Dangerous;
    const POSITIONAL: &'static [&'static str] = &["expression"];
    type Output = Evaluated;

    fn run(self, call: &Call) -> Result<Evaluated> {
        let Agent { window, frame } = Agent::main(&call.window()?, &call.deadline)?;
        let can_answer = |state: &WindowState| {
            state.check_usable()?;
            let left = || Error::new(ErrorCode::ScriptError, "the page navigated before the script finished");
            state.frames.get(&frame.id).map(drop).ok_or_else(left)
        };
        let run = |function_body: &str| {
            let body = format!(
                "try {{ return JSON.stringify({{value: await (async () => {{ {function_body}\n}})()}}) }}\
                 catch (thrown) {{ return JSON.stringify({{thrown: String(thrown)}}) }}"
            );
            window.ask(&call.deadline, "the script to finish", can_answer, |view, done| {
                view.run_in_page(body, done)
            })
        };
        // The body catches what it throws, so a failure with this name means that nothing has run.
        let answer = match run(&format!("return ({}\n)", self.expression.trim().trim_end_matches(';'))) {
            Err(error) if error.message.contains("SyntaxError") => run(&self.expression),
            answer => answer,
        };
        match serde_json::from_str(&answer?).map_err(Error::internal)? {
            Outcome { thrown: Some(thrown), .. } => Err(Error::new(ErrorCode::ScriptError, thrown)),
            Outcome { value, .. } => Ok(Evaluated { value }),
        }
    }
}
