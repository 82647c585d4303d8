//! Commands that load or leave pages.

use std::sync::Arc;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::effects::Effect;
use crate::engine::{Destination, Revisit};
pub use crate::navigation::Stage;
use crate::window::Window;
use crate::{Call, Delivery, Error, Result, action, address};

/// A page that has loaded may go straight into a long script.
const TITLE_PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<Open>(),
        CommandSpec::of::<Back>(),
        CommandSpec::of::<Forward>(),
        CommandSpec::of::<Reload>(),
        CommandSpec::of::<Close>(),
    ]
}

/// Load a page. An HTTP error status is reported, and is not a failure.
#[derive(Deserialize, JsonSchema)]
pub struct Open {
    /// A URL, a host such as `localhost:3000`, or the path of a file.
    pub url: String,
    /// What to wait for. Default: `load`, but at most 2 s past `domcontentloaded`.
    pub wait: Option<Stage>,
    /// In another window, which becomes the current one.
    #[serde(default)]
    pub new_window: bool,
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
    /// The dialogs, popups and downloads that came with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
}

impl Opened {
    fn after(
        call: &Call,
        window: &Arc<Window>,
        destination: Destination,
        wait: Option<Stage>,
    ) -> Result<Self> {
        if matches!(&destination, Destination::Url(url) if url.starts_with("file:")) {
            call.confine_pages(window)?;
        }
        let (before, began) = (Agent::if_started(window), Instant::now());
        before.iter().for_each(|agent| agent.tell("trackWork"));
        window.navigate(call, destination, wait)?;
        // Within a document no load tells when the page's router has drawn the new view.
        if wait.is_none() && before.is_some_and(|agent| !agent.is_gone()) {
            let loads = window.state().loads.mark();
            action::await_rest(call, window, loads, began)
                .map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))?;
        }
        let mut effects = window.state().effects.take();
        effects.retain(|effect| !matches!(effect, Effect::Navigation { .. } | Effect::PageError { .. }));
        // The engine reports a title a moment after the load, so the page is asked first.
        let call = &call.within(TITLE_PATIENCE);
        let ask = || Agent::main(window, &call.deadline).and_then(|agent| agent.call(call, "title", ()));
        let title = (wait != Some(Stage::Requested)).then(ask);
        let mut state = window.state();
        if let Some(Ok(title)) = title {
            state.title = title;
        }
        state.check_alive().map_err(|error| error.or_delivery(Delivery::DeliveryUncertain))?;
        Ok(Self {
            url: state.loads.shown_url(),
            title: state.title.clone(),
            status: state.loads.status,
            window: window.id.clone(),
            loading: state.loads.stage < Stage::Load,
            effects,
        })
    }
}

impl Command for Open {
    const NAME: &'static str = "open";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["url"];
    type Output = Opened;

    fn run(self, call: &Call) -> Result<Opened> {
        let url = address::parse(&self.url, |path| call.path(path))?;
        call.check_host(url.as_str()).map_err(|error| error.or_delivery(Delivery::NotDelivered))?;
        if url.scheme() == "data" {
            call.check_scripts_allowed()?;
        }
        let url = if url.scheme() == "file" { call.admit_local_page(url)? } else { url };
        let (session, destination) = (call.session, Destination::Url(url.into()));
        let window = match (call.named_window(), self.new_window) {
            (Some(_), true) => return Err(Error::invalid("pass `window` or `new_window`, not both")),
            (None, true) => return open_in_new_window(call, destination, self.wait),
            (Some(_), false) => call.window()?,
            (None, false) => session.window_or_new(&call.deadline)?,
        };
        Opened::after(call, &window, destination, self.wait)
    }
}

/// A failure leaves the windows as they were.
fn open_in_new_window(call: &Call, destination: Destination, wait: Option<Stage>) -> Result<Opened> {
    let windows = &call.session.windows;
    let earlier = windows.current();
    let window = call.session.new_window(&call.deadline)?;
    Opened::after(call, &window, destination, wait).inspect_err(|_| {
        windows.close(&window);
        earlier.iter().for_each(|earlier| windows.switch_to(earlier));
    })
}

macro_rules! history_command {
    ($(#[$doc:meta])* $command:ident, $name:literal) => {
        $(#[$doc])*
        #[derive(Deserialize, JsonSchema)]
        pub struct $command {
            /// Allow a form to be posted again.
            #[serde(default)]
            pub resubmit: bool,
        }

        impl Command for $command {
            const NAME: &'static str = $name;
            const EFFECT: EffectClass = EffectClass::Changes;
            type Output = Opened;

            fn run(self, call: &Call) -> Result<Opened> {
                let destination = Destination::History { to: Revisit::$command, resubmit: self.resubmit };
                let window = call.window()?;
                window.stop_waiting_for_server(&call.deadline)?;
                Opened::after(call, &window, destination, None)
            }
        }
    };
}

history_command!(
    /// Go to the previous page.
    Back, "back"
);
history_command!(
    /// Go to the next page, after `back`.
    Forward, "forward"
);
history_command!(
    /// Load the page again.
    Reload, "reload"
);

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
