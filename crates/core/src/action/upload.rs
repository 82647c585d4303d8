//! Giving files to a page, by answering its file chooser.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::{Action, Mechanism};
use crate::agent::Agent;
use crate::engine::{Button, Input, Point};
use crate::navigation::ignore_timeout;
use crate::target::Target;
use crate::{Delivery, Error, ErrorCode, Result};

/// How long a click gets to open a chooser.
const CHOOSER_PATIENCE: Duration = Duration::from_secs(2);

impl Action<'_> {
    pub fn upload(&mut self, target: &Target, files: &[PathBuf]) -> Result<()> {
        let names: Vec<_> =
            files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy())).collect();
        let agent = target.attempt(self.call, |located| {
            let point = self.prepare(located, "prepareUpload", json!({ "names": names }))?;
            let window = &located.agent.window;
            window.state().chooser = None;
            window.view.offer_files(Some(files.to_vec()));
            let answered = self.open_chooser(&located.agent, point);
            window.view.offer_files(None);
            answered.map(|()| located.agent.clone())
        })?;
        self.record("upload", Mechanism::PhysicalSynthetic, false, None);
        self.verify(&agent).map(drop)
    }

    fn open_chooser(&mut self, agent: &Agent, point: Option<Point>) -> Result<()> {
        if let Some(point) = point {
            let (at, button) = (self.approach(agent, point)?, Button::Left);
            self.send(agent, vec![Input::Down { at, button, repeat: false }, Input::Up { at, button }])?;
            self.ask_after::<()>(agent, "chooserOpened", ())?;
        } else {
            self.click_subject(agent)?;
        }
        let window = &agent.window;
        ignore_timeout(window.wait_until(
            &self.call.deadline.within(CHOOSER_PATIENCE),
            "a file chooser",
            |state| state.check_usable().map(|()| state.chooser.map(drop)),
        ))?;
        let problem = match window.state().chooser {
            Some(true) => return Ok(()),
            Some(false) => Error::invalid("the page's file chooser takes one file"),
            None => Error::new(ErrorCode::ActionFailed, "no file chooser opened")
                .suggest("Name the file input, even if it is hidden: `css=input[type=file]`."),
        };
        Err(problem.or_delivery(Delivery::DeliveredUnverified))
    }
}
