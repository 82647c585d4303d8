//! Clicking and hovering.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Action, Mechanism, Receipt, Step, stopped};
use crate::agent::Agent;
use crate::engine::{Button, Done, Input, Point};
use crate::keys::Modifiers;
use crate::target::{Located, Target, until_ready};
use crate::{Call, Delivery, Error, ErrorCode, Result};

/// Long enough for a hover menu to slide open, should the element be in one.
const TIME_TO_UNCOVER: Duration = Duration::from_millis(700);
const OFF_THE_PAGE: Point = Point { x: -1.0, y: -1.0 };

#[derive(Clone, Copy)]
pub(crate) struct Click {
    pub button: Button,
    pub count: u8,
    pub modifiers: Modifiers,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Modifiers::default() }
    }
}

impl Click {
    fn strokes(self, at: Point) -> Vec<Input> {
        let button = self.button;
        let clicks = (0..self.count)
            .flat_map(|done| [Input::Down { at, button, repeat: done > 0 }, Input::Up { at, button }]);
        let start = [Input::Hold(self.modifiers), Input::Move(at)];
        start.into_iter().chain(clicks).chain([Input::Hold(Modifiers::default())]).collect()
    }
}

impl Action<'_> {
    /// The one click. `offset` is from the element's top left corner.
    pub fn click(&mut self, target: &Target, offset: Option<Point>, click: Click) -> Result<()> {
        let mut may_repeat = true;
        loop {
            let again = target.attempt(self.call, |located| {
                let agent = &located.agent;
                match self.prepare(located, "aim", json!({ "offset": offset })) {
                    Ok(Some(point)) => self.click_at(agent, point, click),
                    Ok(None) => self.choose(located, None).map(|()| false),
                    Err(error) => self.click_by_force(agent, click, error).map(|()| false),
                }
            })?;
            if !again || !std::mem::take(&mut may_repeat) {
                return Ok(());
            }
            // The press replaced the element by its twin, so no click came of it.
            self.withdraw_step();
        }
    }

    /// Clicks whatever is at a point of the viewport.
    pub fn click_point(&mut self, mut point: Point, click: Click) -> Result<()> {
        #[derive(Deserialize)]
        struct InFrame {
            frame: String,
            point: Point,
        }
        let mut agent = Agent::main(&self.call.window()?, &self.call.deadline)?;
        self.begin(&agent)?;
        while let Some(inner) =
            agent.call::<Option<InFrame>>(self.call, "aimAt", json!({ "point": point }))?
        {
            (agent, point) = (child_agent(&agent, &inner.frame)?, inner.point);
        }
        self.click_at(&agent, point, click).map(drop)
    }

    /// Clicks the element that the agent holds.
    pub(super) fn click_subject(&mut self, agent: &Agent) -> Result<()> {
        match agent.call(self.call, "aim", json!({ "force": self.manner.force })) {
            Ok(point) => self.click_at(agent, point, Click::default()).map(drop),
            Err(error) => self.click_by_force(agent, Click::default(), error),
        }
    }

    fn click_by_force(&mut self, agent: &Agent, click: Click, obstacle: Error) -> Result<()> {
        let is_plain =
            click.button == Button::Left && click.count == 1 && click.modifiers == Modifiers::default();
        if !(self.manner.force && is_plain && obstacle.code == ErrorCode::ActionFailed) {
            return Err(obstacle);
        }
        self.apply(agent, "click", "clickDirectly")?;
        self.steps.pop();
        self.record(
            "click",
            Mechanism::SemanticApi,
            false,
            Some(format!("a scripted click, since {obstacle}")),
        );
        Ok(())
    }

    /// Clicks at a point of the agent's frame, for which it has armed its guard. True if it needs another.
    fn click_at(&mut self, agent: &Agent, point: Point, click: Click) -> Result<bool> {
        let receipt = self.press_and_release(agent, point, click)?;
        if !receipt.is_broken_up {
            return Ok(receipt.again);
        }
        let pressed = self.withdraw_step();
        // A script may still be moving the element.
        let completed = until_ready(self.call, agent, || {
            let point = agent.call(self.call, "aimRelease", ())?;
            let receipt = self.press_and_release(agent, point, click)?;
            if receipt.is_broken_up {
                self.withdraw_step();
                return Err(stopped());
            }
            Ok(receipt.again)
        });
        completed.map_err(|error| {
            self.steps.extend(pressed);
            error.or_delivery(Delivery::DeliveredUnverified)
        })
    }

    fn press_and_release(&mut self, agent: &Agent, point: Point, click: Click) -> Result<Receipt> {
        let at = self.approach(agent, point)?;
        let mut strokes = click.strokes(at);
        if click.button == Button::Right {
            // The engine drops a release that comes before it has given up its own menu.
            let rest = strokes.split_off(3);
            self.send(agent, std::mem::replace(&mut strokes, rest))?;
            self.ask_after::<()>(agent, "pressed", ()).ok();
        }
        self.send(agent, strokes)?;
        let (primary, observed) = (click.button == Button::Left, self.manner.observe);
        let args = json!({ "count": click.count, "primary": primary, "observed": observed });
        self.receive(agent, "click", "clicked", args)
    }

    /// Takes back the step of an incomplete click, for which the next will stand.
    fn withdraw_step(&mut self) -> Option<Step> {
        self.delivery = Delivery::DeliveredVerified;
        self.steps.pop()
    }

    pub fn hover(&mut self, target: &Target) -> Result<()> {
        target.attempt(self.call, |located: &Located| {
            let point = self.prepare(located, "aim", json!({ "hover": true }))?;
            let at = self.approach(&located.agent, point)?;
            self.send(&located.agent, vec![Input::Move(at)])?;
            self.receive(&located.agent, "hover", "hovered", Value::Null).map(drop)
        })
    }

    /// What covers an element may be a menu or tooltip that only our resting pointer keeps open.
    pub(super) fn lift_pointer_if_stuck(&mut self, agent: &Agent) {
        if self.covered_since.get_or_insert_with(Instant::now).elapsed() > TIME_TO_UNCOVER {
            self.covered_since = None;
            agent.window.view.send_input(vec![Input::Move(OFF_THE_PAGE)], Done::new(drop));
        }
    }

    /// The place in the window for a press in the agent's frame, which no other frame will then take.
    pub(super) fn approach(&mut self, agent: &Agent, point: Point) -> Result<Point> {
        // What the page's polls have sent until now is not the press's doing.
        if let Some(begun) = self.begun.as_mut().filter(|_| self.steps.is_empty()) {
            begun.time = Instant::now();
        }
        self.shield_others(agent);
        in_window(self.call, agent, point)
    }
}

/// Carries a point up through the frames, each of which must be still and uncovered there.
pub(super) fn in_window(call: &Call, agent: &Agent, mut point: Point) -> Result<Point> {
    let mut agent = agent.clone();
    while let Some(parent) = agent.parent()? {
        point = parent.call(call, "aimThroughFrame", json!({ "frame": agent.frame.id, "point": point }))?;
        agent = parent;
    }
    Ok(point)
}

pub(super) fn child_agent(agent: &Agent, frame: &str) -> Result<Agent> {
    agent.other(frame).ok_or_else(|| Error::new(ErrorCode::ActionFailed, "the frame there is still loading"))
}
