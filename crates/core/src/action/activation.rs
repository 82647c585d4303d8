//! Giving a frame user activation, which the engine demands for some things.

use serde_json::json;

use crate::agent::Agent;
use crate::keys::Chord;
use crate::{Call, Error, ErrorCode, Result};

impl Agent {
    /// Sends the frame a real key, which its agent keeps from the page.
    pub(crate) fn activate(&self, call: &Call) -> Result<()> {
        match self.parent()? {
            Some(parent) => {
                // Without activation, a frame of another origin cannot move the focus.
                parent.parent()?.map(|_| parent.activate(call)).transpose()?;
                parent.call::<()>(call, "focusFrame", json!({ "frame": self.frame.id }))?;
            }
            None => self.call(call, "focusFrame", json!({}))?,
        }
        let (strokes, frames) = (Chord::parse("F9")?.strokes(), self.all());
        frames.iter().for_each(|frame| frame.tell("shield"));
        let has_arrived = self
            .call::<()>(call, "shield", ())
            .and_then(|()| {
                self.window.ask_engine(&call.deadline, "the input to be sent", |view, done| {
                    view.send_input(strokes, done)
                })
            })
            .and_then(|()| self.call::<bool>(call, "keyArrived", ()));
        frames.iter().for_each(|frame| frame.tell("standDown"));
        match has_arrived? {
            true => Ok(()),
            false => Err(Error::new(ErrorCode::ActionFailed, "the frame does not take the focus")),
        }
    }
}
