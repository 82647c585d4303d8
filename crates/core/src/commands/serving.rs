//! Unlisted commands with which the servers follow a session, load without waiting and restore cookies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::debug::{Console, Level};
use super::navigate::{Open, Stage};
use super::picture::{Format, Picture, Screenshot};
use super::windows::WindowRow;
use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
use crate::engine::{Destination, Revisit};
use crate::events::Kind;
use crate::state::{self, Cookie};
use crate::window::WindowState;
use crate::{Call, Delivery, Error, ErrorCode, Result};

const GLANCE_WIDTH: u32 = 800;
const GLANCE_ERRORS: usize = 3;
const GLANCE_ERROR_CHARS: usize = 500;

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<WindowFacts>(),
        CommandSpec::of::<Require>(),
        CommandSpec::of::<StartLoad>(),
        CommandSpec::of::<RestoreCookies>(),
        CommandSpec::of::<Glance>(),
    ]
}

fn is_loaded(state: &WindowState) -> bool {
    !state.loads.busy && state.loads.stage == Stage::Load
}

/// Describe the current window, without asking its page.
#[derive(Deserialize, JsonSchema)]
struct WindowFacts {}

#[derive(Serialize, JsonSchema)]
struct Facts {
    #[serde(flatten)]
    row: WindowRow,
    ready: bool,
    crashed: bool,
    load_error: Option<String>,
    latest_event: u64,
}

impl Command for WindowFacts {
    const NAME: &'static str = "window_facts";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = Facts;

    fn run(self, call: &Call) -> Result<Facts> {
        let window = call.window()?;
        let (ready, crashed, load_error) = {
            let state = window.state();
            (is_loaded(&state), state.crash.is_some(), state.loads.failure.as_ref().map(Error::to_string))
        };
        let latest_event = call.session.events().latest();
        Ok(Facts { row: WindowRow::of(call, &window)?, ready, crashed, load_error, latest_event })
    }
}

/// Fail unless the current window has a live process.
#[derive(Deserialize, JsonSchema)]
struct Require {
    /// Also wait for its load to end. A load that failed and left an earlier page is reported, once.
    loaded: bool,
}

impl Command for Require {
    const NAME: &'static str = "require";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = Value;

    fn run(self, call: &Call) -> Result<Value> {
        call.window()?.wait_until(&call.deadline, "the page to load", |state| {
            if state.crash.is_some() || (self.loaded && !is_loaded(state)) {
                return state.check_usable().map(|()| None);
            }
            let shown = state.loads.shown_url();
            match state.loads.failure.take_if(|_| self.loaded && shown != "about:blank") {
                Some(failure) => Err(failure.suggest(format!("The window still shows {shown}."))),
                None => Ok(Some(json!({}))),
            }
        })
    }
}

/// Run `open` only until the load has started.
#[derive(Deserialize, JsonSchema)]
struct StartLoad {
    /// Default: the page that is shown, without posting its form again.
    url: Option<String>,
}

impl StartLoad {
    fn start(self, call: &Call) -> Result<()> {
        let (window, wait) = (call.window()?, Some(Stage::Requested));
        let open = |url| call.run(Open { url, wait, new_window: false }).map(drop);
        if let Some(url) = self.url {
            return open(url);
        }
        let shown = window.state().loads.shown_url();
        match window.navigate(call, Destination::History { to: Revisit::Reload, resubmit: false }, wait) {
            Err(refused) if refused.disposition == Some(Delivery::NotDelivered.into()) => open(shown),
            reloaded => reloaded,
        }
    }
}

impl Command for StartLoad {
    const NAME: &'static str = "start_load";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = Value;

    fn run(self, call: &Call) -> Result<Value> {
        match self.start(call) {
            // A failure counts the same however soon it comes.
            Err(error) if error.code == ErrorCode::NavigationFailed => {
                call.window()?.state().loads.failure = Some(error)
            }
            started => started?,
        }
        Ok(json!({}))
    }
}

/// Set the cookies that can be set, and name the rest.
#[derive(Deserialize, JsonSchema)]
struct RestoreCookies {
    cookies: Vec<Value>,
    /// The first page, when it is still to be loaded. The outcome is then an event too.
    first_url: Option<String>,
}

impl Command for RestoreCookies {
    const NAME: &'static str = "restore_cookies";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = Value;

    fn run(self, call: &Call) -> Result<Value> {
        let window = call.window()?;
        let page =
            Url::parse(&self.first_url.clone().unwrap_or_else(|| window.state().loads.shown_url())).ok();
        let (mut cookies, mut skipped) = (Vec::<Cookie>::new(), Vec::new());
        for given in &self.cookies {
            match Cookie::from_json(given, page.as_ref()) {
                Ok(cookie) => {
                    cookies.retain(|earlier| earlier.key() != cookie.key());
                    cookies.push(cookie);
                }
                Err(fault) => skipped.push(json!({ "name": given["name"], "reason": fault })),
            }
        }
        let set = state::set_cookies(&window, &call.deadline, cookies)?;
        skipped.extend(set.skipped.iter().map(|skipped| json!(skipped)));
        let readable = match Agent::if_started(&window).filter(|_| self.first_url.is_none()) {
            Some(_) => Agent::ask_main(&window, call, "documentCookie", &())?,
            None => String::new(),
        };
        let mut outcome =
            json!({ "restored": set.restored, "skipped": skipped, "document_cookie": readable });
        if self.first_url.is_some() {
            outcome["event"] = "initial_restore".into();
            window.state().log.add(Kind::Cookies, &outcome);
        }
        Ok(outcome)
    }
}

/// Look at a session as an onlooker, who changes nothing.
#[derive(Deserialize, JsonSchema)]
struct Glance {}

#[derive(Serialize, JsonSchema)]
struct Glimpse {
    picture: Option<Picture>,
    /// Why there is no picture.
    problem: Option<String>,
    error_count: usize,
    /// The latest console errors of the page that is shown.
    errors: Vec<String>,
}

impl Command for Glance {
    const NAME: &'static str = "glance";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = Glimpse;

    fn run(self, call: &Call) -> Result<Glimpse> {
        let after = call.window().ok().map(|window| window.state().log.page_began);
        let console = Console { level: Some(Level::Error), after, limit: Some(5000), ..Console::default() };
        let messages = call.run(console)?.events.into_iter().map(|event| event.payload);
        let mut errors: Vec<String> = messages
            .filter(|message| message["type"] != "dropped")
            .filter_map(|message| Some(message["text"].as_str()?.chars().take(GLANCE_ERROR_CHARS).collect()))
            .collect();
        let picture = call.window().and_then(|window| {
            window.state().check_usable()?;
            let small = Screenshot {
                format: Some(Format::Jpeg),
                max_width: Some(GLANCE_WIDTH),
                ..Screenshot::default()
            };
            // A screenshot would give an empty window a blank page.
            Agent::if_started(&window).map(|_| call.run(small)).transpose()
        });
        Ok(Glimpse {
            problem: picture.as_ref().err().map(Error::to_string),
            picture: picture.unwrap_or_default(),
            error_count: errors.len(),
            errors: errors.split_off(errors.len().saturating_sub(GLANCE_ERRORS)),
        })
    }
}
