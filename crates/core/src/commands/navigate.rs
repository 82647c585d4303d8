//! Commands that load or leave pages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::engine::Destination;
pub use crate::navigation::Stage;
use crate::{Call, Error, Result, address};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Open>(), CommandSpec::of::<Close>()]
}

/// Load a page. An HTTP error status is reported, and is not a failure.
#[derive(Deserialize, JsonSchema)]
pub struct Open {
    /// A URL, a host such as `localhost:3000`, or the path of a file.
    pub url: String,
    /// What to wait for. Default: `load`, but at most 2 s past `domcontentloaded`.
    pub wait: Option<Stage>,
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    pub url: String,
    pub title: String,
    /// Null where the page did not come over HTTP.
    pub status: Option<u16>,
    pub window: String,
    /// Parts of the page are still on their way.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub loading: bool,
}

impl Command for Open {
    const NAME: &'static str = "open";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["url"];
    type Output = Opened;

    fn run(self, call: &Call) -> Result<Opened> {
        let url = address::parse(&self.url, |path| call.absolute_path(path))?;
        if url.scheme() == "file" {
            let path =
                url.to_file_path().map_err(|()| Error::invalid(format!("{url} is not a local file")))?;
            call.check_allowed(&path)?;
        }
        let window = match call.named_window() {
            Some(_) => call.window()?,
            None => call.session.window_or_new(&call.deadline)?,
        };
        window.navigate(call, Destination::Url(url.into()), self.wait)?;
        // The engine reports a title a moment after the load, so the page is asked first.
        let title = Agent::main(&window, &call.deadline).and_then(|agent| agent.call(call, "title", ()));
        let state = window.state();
        Ok(Opened {
            url: state.loads.url.clone(),
            title: title.unwrap_or_else(|_| state.title.clone()),
            status: state.loads.status,
            window: window.id.clone(),
            loading: state.loads.stage < Stage::Load,
        })
    }
}

/// Close the session's windows and discard its cookies and storage. `open` starts afresh.
#[derive(Deserialize, JsonSchema)]
pub struct Close {}

#[derive(Serialize, JsonSchema)]
pub struct Closed {
    pub closed: bool,
}

impl Command for Close {
    const NAME: &'static str = "close";
    const EFFECT: EffectClass = EffectClass::Changes;
    // Closing is the way out of a call that is stuck.
    const ORDERED: bool = false;
    type Output = Closed;

    fn run(self, call: &Call) -> Result<Closed> {
        call.session.close();
        Ok(Closed { closed: true })
    }
}
