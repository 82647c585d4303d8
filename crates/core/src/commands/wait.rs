//! Waiting for a page to reach some state.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, CommandSpec, EffectClass};
use crate::target::Target;
use crate::waiting::{self, Condition, Predicate, Seen};
use crate::{Call, Error, Result};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Wait>()]
}

/// Wait for one condition, in any frame and across navigations.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Wait {
    /// A fixed pause.
    pub ms: Option<u64>,
    pub target: Option<Target>,
    /// For `target`. Default: visible.
    pub predicate: Option<Predicate>,
    /// The value that `target` has to hold.
    pub value: Option<String>,
    /// Visible text, in any case.
    pub text: Option<String>,
    /// Exactly how many elements show `text`. 0: it has gone.
    pub count: Option<usize>,
    /// Part of the URL, or all of it with `*` for any text.
    pub url: Option<String>,
    /// Part of the title of `window`, or else of any window.
    pub title: Option<String>,
    /// Loaded, and no request for 500 ms.
    pub idle: bool,
    /// JavaScript that has to become truthy.
    pub expression: Option<String>,
    /// A menu is open.
    pub menu: bool,
    pub menu_closed: bool,
    /// A new alert, status message or web notification.
    pub notification: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Waited {
    pub elapsed_ms: u64,
    #[serde(flatten)]
    pub found: Seen,
}

impl Command for Wait {
    const NAME: &'static str = "wait";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["target"];
    type Output = Waited;

    fn run(self, call: &Call) -> Result<Waited> {
        let found = waiting::wait(call, self.condition()?)?;
        Ok(Waited { elapsed_ms: call.deadline.elapsed().as_millis() as u64, found })
    }
}

impl Wait {
    fn condition(self) -> Result<Condition> {
        let Self { predicate, value, count, .. } = self;
        let predicate = predicate.or(value.as_ref().map(|_| Predicate::Value));
        let mistakes = [
            (predicate.is_some() && self.target.is_none(), "`predicate` and `value` need a `target`"),
            (
                (predicate == Some(Predicate::Value)) != value.is_some(),
                "`value` and the predicate `value` go together",
            ),
            (count.is_some() && self.text.is_none(), "`count` needs a `text`"),
        ];
        if let Some((_, mistake)) = mistakes.into_iter().find(|(is_made, _)| *is_made) {
            return Err(Error::invalid(mistake));
        }
        let texts = [
            ("text", &self.text),
            ("url", &self.url),
            ("title", &self.title),
            ("expression", &self.expression),
        ];
        if let Some((name, _)) =
            texts.iter().find(|(_, text)| text.as_ref().is_some_and(|text| text.trim().is_empty()))
        {
            return Err(Error::invalid(format!("`{name}` is empty")));
        }
        let predicate = predicate.unwrap_or(Predicate::Visible);
        let modes = [
            ("ms", self.ms.map(|ms| Condition::Pause(Duration::from_millis(ms)))),
            ("target", self.target.map(|target| Condition::Element { target, predicate, value })),
            ("text", self.text.map(|text| Condition::Text { text, count })),
            ("url", self.url.map(Condition::Url)),
            ("title", self.title.map(Condition::Title)),
            ("idle", self.idle.then_some(Condition::Idle)),
            ("expression", self.expression.map(Condition::Expression)),
            ("menu", self.menu.then_some(Condition::Menu { open: true })),
            ("menu_closed", self.menu_closed.then_some(Condition::Menu { open: false })),
            ("notification", self.notification.then_some(Condition::Notification(None))),
        ];
        let all = modes.each_ref().map(|(name, _)| *name).join(", ");
        let mut given = modes.into_iter().filter_map(|(name, condition)| Some((name, condition?)));
        match (given.next(), given.next()) {
            (Some((_, condition)), None) => Ok(condition),
            (Some((first, _)), Some((second, _))) => {
                Err(Error::invalid(format!("`wait` takes one condition, and has `{first}` and `{second}`"))
                    .suggest("Wait for each in turn."))
            }
            (None, _) => Err(Error::invalid(format!("`wait` needs one of: {all}"))),
        }
    }
}
