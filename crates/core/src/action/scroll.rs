//! Scrolling, by the wheel where that reaches the box that is meant.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::pointer::in_window;
use super::{Action, Mechanism};
use crate::Result;
use crate::agent::Agent;
use crate::engine::{Input, Point};
use crate::target::Target;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edge {
    Top,
    Bottom,
}

#[derive(Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
enum Route {
    Nothing {
        note: String,
    },
    Script,
    Wheel {
        at: Point,
        distance: Point,
    },
    /// The target is a frame, whose own document is to scroll.
    Frame {
        frame: String,
    },
}

impl Action<'_> {
    /// Scrolls the target's box, or else the page's main one, to an edge or by a distance.
    pub fn scroll(&mut self, target: Option<&Target>, edge: Option<Edge>, by: Point) -> Result<()> {
        let args = json!({ "edge": edge, "by": by });
        let (mut agent, mut route) = match target {
            Some(target) => target.attempt(self.call, |located| {
                Ok((located.agent.clone(), self.prepare(located, "prepareScroll", args.clone())?))
            })?,
            None => {
                let main = Agent::main(&self.call.window()?, &self.call.deadline)?;
                self.begin(&main)?;
                let route = main.call(self.call, "prepareScroll", &args)?;
                (main, route)
            }
        };
        loop {
            match route {
                Route::Frame { frame } => {
                    agent = super::pointer::child_agent(&agent, &frame)?;
                    route = agent.call(self.call, "prepareScroll", &args)?;
                    continue;
                }
                Route::Nothing { note } => self.skip(&agent, "scroll", &note),
                Route::Script => self.apply(&agent, "scroll", "scrollByScript")?,
                Route::Wheel { at, distance } => {
                    let at = in_window(self.call, &agent, at)?;
                    // The engine drops the lesser part of a slanting turn.
                    let turns = [Point { y: 0.0, ..distance }, Point { x: 0.0, ..distance }]
                        .into_iter()
                        .filter(|turn| turn.x != 0.0 || turn.y != 0.0)
                        .map(|distance| Input::Wheel { at, distance });
                    self.send(&agent, [Input::Move(at)].into_iter().chain(turns).collect())?;
                    self.record("scroll", Mechanism::PhysicalSynthetic, false, None);
                    self.ask_after::<()>(&agent, "scrolled", ())?;
                }
            }
            return self.verify(&agent).map(drop);
        }
    }

    pub fn scroll_into_view(&mut self, target: &Target) -> Result<()> {
        let agent = target.attempt(self.call, |located| {
            let mut point: Point = self.prepare(located, "scrollIntoView", json!({}))?;
            let mut agent = located.agent.clone();
            while let Some(parent) = agent.parent()? {
                point = parent.call(
                    self.call,
                    "centreFrame",
                    json!({ "frame": agent.frame.id, "point": point }),
                )?;
                agent = parent;
            }
            Ok(located.agent.clone())
        })?;
        self.record("scroll", Mechanism::SemanticApi, false, None);
        self.verify(&agent).map(drop)
    }
}
