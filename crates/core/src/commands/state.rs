//! Cookies and saved logins.

use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use crate::command::{Command, CommandSpec, EffectClass};
use crate::state::{self, State};
pub use crate::state::{Cookie, Restored, SameSite, Skipped};
use crate::window::Window;
use crate::{Call, Error, Result, address};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<Cookies>(),
        CommandSpec::of::<SetCookies>(),
        CommandSpec::of::<ClearCookies>(),
        CommandSpec::of::<SaveState>(),
        CommandSpec::of::<LoadState>(),
    ]
}

/// List the session's cookies, HttpOnly ones included.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Cookies {
    /// Only those of this URL's host.
    pub url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CookieList {
    /// The current page's.
    pub url: Option<String>,
    pub cookies: Vec<Cookie>,
}

impl Command for Cookies {
    const NAME: &'static str = "cookies";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = CookieList;

    fn run(self, call: &Call) -> Result<CookieList> {
        let window = window(call)?;
        let cookies = selected(call, &window, self.url.as_deref())?;
        Ok(CookieList { url: page_of(&window).map(String::from), cookies })
    }
}

/// Any window reaches the session's store, which this brings up to date.
fn window(call: &Call) -> Result<Arc<Window>> {
    state::flush_cookies(call);
    call.named_window().map_or_else(|| call.session.window_or_new(&call.deadline), |_| call.window())
}

fn selected(call: &Call, window: &Window, url: Option<&str>) -> Result<Vec<Cookie>> {
    let mut cookies = state::all_cookies(window, &call.deadline)?;
    if let Some(url) = url {
        let url = address::parse(url, |path| call.absolute_path(path))?;
        let host = url.host_str().ok_or_else(|| Error::invalid("`url` has no host"))?;
        cookies.retain(|cookie| cookie.is_for(host.trim_matches(['[', ']'])));
    }
    Ok(cookies)
}

fn page_of(window: &Window) -> Option<Url> {
    Url::parse(&window.state().loads.url).ok()
}

/// Set cookies, HttpOnly ones included. They go with the next request.
#[derive(Deserialize, JsonSchema)]
pub struct SetCookies {
    // Serde's errors would quote the values.
    #[schemars(schema_with = "cookies_schema")]
    pub cookies: Value,
}

fn cookies_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "array",
        "items": {
            "type": "object",
            "required": ["name", "value"],
            "properties": {
                "name": { "type": "string" },
                "value": { "type": "string" },
                "domain": { "type": "string", "description": "Default: the host of `url`, or of the page." },
                "url": { "type": "string" },
                "path": { "type": "string" },
                "expires": { "type": ["number", "string"], "description": "Epoch seconds or a date." },
                "secure": { "type": "boolean" },
                "http_only": { "type": "boolean" },
                "same_site": { "enum": ["Strict", "Lax", "None"] },
            },
        },
    })
}

impl Command for SetCookies {
    const NAME: &'static str = "set_cookies";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["cookies"];
    type Output = Restored;

    fn run(self, call: &Call) -> Result<Restored> {
        let window = window(call)?;
        let cookies = state::cookies_of(&self.cookies, page_of(&window).as_ref()).map_err(Error::invalid)?;
        state::set_cookies(&window, &call.deadline, cookies)
    }
}

/// Delete the session's cookies.
#[derive(Default, Deserialize, JsonSchema)]
pub struct ClearCookies {
    /// Only those of this URL's host.
    pub url: Option<String>,
    /// Only those with this name.
    pub name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CookiesCleared {
    pub cleared: bool,
    pub count: usize,
}

impl Command for ClearCookies {
    const NAME: &'static str = "clear_cookies";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = CookiesCleared;

    fn run(self, call: &Call) -> Result<CookiesCleared> {
        let window = window(call)?;
        let mut cookies = selected(call, &window, self.url.as_deref())?;
        cookies.retain(|cookie| self.name.as_ref().is_none_or(|name| *name == cookie.name));
        let count = cookies.len();
        window.ask_engine(&call.deadline, "the cookie store", |view, done| {
            view.delete_cookies(cookies, done)
        })?;
        Ok(CookiesCleared { cleared: true, count })
    }
}

/// Save cookies and localStorage, and so a login, to a file in Playwright's storage-state format.
#[derive(Deserialize, JsonSchema)]
pub struct SaveState {
    pub path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct StateFile {
    pub path: String,
    /// How many cookies were saved or loaded.
    pub cookies: usize,
    /// How many origins' localStorage.
    pub origins: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
}

impl Command for SaveState {
    const NAME: &'static str = "save_state";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["path"];
    type Output = StateFile;

    fn run(self, call: &Call) -> Result<StateFile> {
        let path = call.path(&self.path)?;
        let state = State::of(call)?;
        state.write(&path)?;
        let (cookies, origins) = (state.cookies.len(), state.origins.len());
        Ok(StateFile { path: path.display().to_string(), cookies, origins, skipped: Vec::new() })
    }
}

/// Add a file's cookies and localStorage: a saved state, a cookies.txt or an extension's JSON export.
#[derive(Deserialize, JsonSchema)]
pub struct LoadState {
    pub path: String,
}

impl Command for LoadState {
    const NAME: &'static str = "load_state";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["path"];
    type Output = StateFile;

    fn run(self, call: &Call) -> Result<StateFile> {
        let path = call.path(&self.path)?;
        let state = State::read(&path)?;
        let Restored { restored, skipped } = state.restore(&window(call)?, &call.deadline)?;
        let (cookies, origins) = (restored.len(), state.origins.len());
        Ok(StateFile { path: path.display().to_string(), cookies, origins, skipped })
    }
}
