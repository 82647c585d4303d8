//! Dragging: with the pointer, and as HTML drag and drop where the page makes it that.

use serde_json::{Value, json};

use super::pointer::in_window;
use super::{Action, Mechanism};
use crate::agent::Agent;
use crate::engine::{Button, Input, Point};
use crate::target::Target;
use crate::{Delivery, Error, ErrorCode, Result};

/// Past the distance at which the engine and libraries take a press for a drag.
const THRESHOLD_PX: f64 = 12.0;

#[derive(Clone, Copy)]
pub(crate) enum DragEnd<'a> {
    On(&'a Target),
    /// A distance from the press.
    By(Point),
}

/// Where the pointer is on its way.
struct Course {
    source: Agent,
    /// The agent of the destination, where that is an element.
    destination: Option<Agent>,
    at: Point,
    /// The data of HTML drag and drop, once it has begun.
    cargo: Option<Value>,
}

impl Action<'_> {
    pub fn drag(&mut self, target: &Target, end: DragEnd) -> Result<()> {
        let call = self.call;
        let destination = match end {
            DragEnd::On(to) => Some(to.attempt(call, |located| {
                located.call::<()>(call, "prepareDrop", json!({})).map(|()| located.agent.clone())
            })?),
            DragEnd::By(_) => None,
        };
        let (source, refusal) = target.attempt(call, |located| {
            let source = located.agent.clone();
            if destination.as_ref().is_some_and(|it| it.window.id != source.window.id) {
                return Err(Error::invalid("`target` and `to` are in different windows"));
            }
            let grip = self.prepare(located, "aim", json!({ "drag": true }))?;
            source.call::<()>(call, "beginDrag", ())?;
            let at = self.approach(&source, grip)?;
            self.send(
                &source,
                vec![Input::Move(at), Input::Down { at, button: Button::Left, repeat: false }],
            )?;
            let mut course =
                Course { source: source.clone(), destination: destination.clone(), at, cargo: None };
            let carried = self.carry(&mut course, grip, end);
            self.send(&source, vec![Input::Up { at: course.at, button: Button::Left }])?;
            let is_dropped = course.cargo.is_some() && matches!(carried, Ok(None));
            self.receive(&source, "drag", "endDrag", json!({ "isDropped": is_dropped, "point": course.at }))?;
            if course.cargo.is_some() {
                self.record("drop", Mechanism::SemanticApi, false, None);
            }
            Ok((source, carried.map_err(|error| error.or_delivery(Delivery::DeliveredUnverified))?))
        })?;
        match refusal {
            Some(reason) => Err(Error::new(ErrorCode::ActionFailed, reason)),
            None => self.verify(&source).map(drop),
        }
    }

    /// Takes the held pointer to the end. Returns why the page refused the drop, if it did.
    fn carry(&mut self, course: &mut Course, grip: Point, end: DragEnd) -> Result<Option<String>> {
        let (call, start) = (self.call, course.at);
        self.follow(course, &[])?;
        let by =
            if let DragEnd::By(by) = end { by } else { Point { x: THRESHOLD_PX, y: THRESHOLD_PX / 2.0 } };
        let length = by.x.hypot(by.y);
        let along = |distance: f64| {
            between(start, Point { x: start.x + by.x, y: start.y + by.y }, (distance / length).min(1.0))
        };
        self.follow(course, &[along(THRESHOLD_PX / 2.0), along(THRESHOLD_PX)])?;
        let receiver = course.destination.clone().unwrap_or_else(|| course.source.clone());
        let point = match end {
            DragEnd::On(_) => receiver.call(call, "aimDrop", ())?,
            DragEnd::By(by) => Point { x: grip.x + by.x, y: grip.y + by.y },
        };
        let goal = match end {
            DragEnd::On(_) => in_window(call, &receiver, point)?,
            DragEnd::By(_) => along(length),
        };
        let from = course.at;
        let corner = match end {
            // A sortable grid misplaces an item that comes in on a diagonal.
            DragEnd::On(_) if (goal.y - start.y).abs() > THRESHOLD_PX => Point { x: goal.x, y: from.y },
            _ => between(from, goal, 0.5),
        };
        // Sortable lists judge the place by the move before the last.
        for stop in [between(from, corner, 0.5), corner, between(corner, goal, 0.5), goal, goal] {
            // A link has to go much further than other things before it becomes HTML drag and drop.
            if course.cargo.is_none() {
                self.follow(course, &[stop])?;
            }
        }
        let Some(cargo) = &course.cargo else { return Ok(None) };
        course.at = goal;
        self.ask_after(&receiver, "drop", json!({ "cargo": cargo, "point": point })).map(Option::flatten)
    }

    fn follow(&mut self, course: &mut Course, path: &[Point]) -> Result<()> {
        self.send(&course.source, path.iter().copied().map(Input::Move).collect())?;
        course.at = path.last().copied().unwrap_or(course.at);
        course.cargo = course.source.call(self.call, "dragged", ())?;
        Ok(())
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: (from.x + (to.x - from.x) * share).round(), y: (from.y + (to.y - from.y) * share).round() }
}
