//! Actions with the pointer.

use serde_json::json;

use super::{Action, Outcome};
use crate::agent::Agent;
use crate::engine::{Button, Input, Point};
use crate::keys::Modifiers;
use crate::target::{Located, Target};
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy)]
pub(crate) struct Click {
    pub button: Button,
    pub count: u8,
    pub modifiers: Modifiers,
}

impl Click {
    fn events(self, at: Point) -> Vec<Input> {
        let Self { button, count, modifiers } = self;
        let presses = (0..count)
            .flat_map(|index| [Input::Down { at, button, repeat: index > 0 }, Input::Up { at, button }]);
        let mut events = vec![Input::Hold(modifiers), Input::Move(at)];
        events.extend(presses);
        events.push(Input::Hold(Modifiers::default()));
        events
    }
}

impl Action<'_> {
    /// The one click.
    pub fn click(&mut self, target: &Target, click: Click) -> Result<()> {
        target.attempt(self.call, |located| {
            let at = self.aim(located, click.count)?;
            match self.dispatch(&located.agent, "click", click.events(at))? {
                Outcome::Stopped => Err(moved_away()),
                _ => Ok(()),
            }
        })
    }

    /// Preflights the element, arms the guard, and returns a point of the window that hits the element.
    fn aim(&self, located: &Located, presses: u8) -> Result<Point> {
        let mut point: Point = located.call(self.call, "aim", json!({ "presses": presses }))?;
        let mut agent: Agent = located.agent.clone();
        while let Some(parent) = agent.parent()? {
            point = parent.call(
                self.call,
                "aimThroughFrame",
                json!({ "frame": agent.frame.id, "point": point }),
            )?;
            agent = parent;
        }
        Ok(point)
    }
}

fn moved_away() -> Error {
    let reason = "it moved or was covered as the pointer arrived";
    let check = json!({ "check": "receives_events", "status": "failed", "reason": reason });
    Error::new(ErrorCode::ActionFailed, format!("the element is not actionable: {reason}"))
        .with_details(json!({ "actionable": false, "checks": [check] }))
}
