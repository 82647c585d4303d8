//! Commands that act on the page as a person would.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::{Action, ActionResult, Click as ClickGesture};
use crate::command::{Command, CommandSpec, EffectClass};
pub use crate::engine::Button;
pub use crate::keys::{Chord, Modifiers};
use crate::target::Target;
use crate::{Call, Error, Result};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Click>(), CommandSpec::of::<Fill>(), CommandSpec::of::<Press>()]
}

/// Click an element, once it is visible, still, enabled and uncovered.
#[derive(Deserialize, JsonSchema)]
pub struct Click {
    pub target: Target,
    pub button: Option<Button>,
    /// 2 for a double click, 3 for a triple one.
    pub count: Option<u8>,
    /// Keys to hold.
    pub modifiers: Option<Modifiers>,
}

impl Command for Click {
    const NAME: &'static str = "click";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["target"];
    type Output = ActionResult;

    fn run(self, call: &Call) -> Result<ActionResult> {
        let count = self.count.unwrap_or(1);
        if !(1..=3).contains(&count) {
            return Err(Error::invalid("`count` must be 1, 2 or 3"));
        }
        let gesture = ClickGesture {
            button: self.button.unwrap_or_default(),
            count,
            modifiers: self.modifiers.unwrap_or_default(),
        };
        Action::perform(call, Self::NAME, |action| action.click(&self.target, gesture))
    }
}

/// Replace the text of a field or editor in one edit, and read it back.
#[derive(Deserialize, JsonSchema)]
pub struct Fill {
    pub target: Target,
    pub text: String,
    /// Press Enter afterwards.
    #[serde(default)]
    pub submit: bool,
}

impl Command for Fill {
    const NAME: &'static str = "fill";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["target", "text"];
    type Output = ActionResult;

    fn run(self, call: &Call) -> Result<ActionResult> {
        Action::perform(call, Self::NAME, |action| {
            action.fill(&self.target, &self.text)?;
            if self.submit {
                action.press(None, Chord::parse("Enter")?)?;
            }
            Ok(())
        })
    }
}

/// Press a key or chord.
#[derive(Deserialize, JsonSchema)]
pub struct Press {
    pub key: Chord,
    /// An element to focus first. Default: the one that has focus.
    pub target: Option<Target>,
}

impl Command for Press {
    const NAME: &'static str = "press";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["key"];
    type Output = ActionResult;

    fn run(self, call: &Call) -> Result<ActionResult> {
        Action::perform(call, Self::NAME, |action| action.press(self.target.as_ref(), self.key))
    }
}
