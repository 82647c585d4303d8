//! The options of a session.

use std::path::PathBuf;

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::command::schema_of;
use crate::state::State;
use crate::{Caller, Error, HostList, Result, arguments, home};

/// In device pixels, each of which the host and the display keep in memory.
const MAX_VIEWPORT_SIDE: u32 = 8192;
const SCALES: [f64; 4] = [1.0, 2.0, 3.0, 4.0];
const MAX_USER_AGENT_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}

impl Viewport {
    pub(crate) fn check(self, scale: Option<f64>) -> Result<()> {
        let Self { width, height } = self;
        let longest = MAX_VIEWPORT_SIDE / scale.map_or(1, |scale| scale as u32);
        if [width, height].iter().all(|side| (1..=longest).contains(side)) {
            return Ok(());
        }
        let at_scale = scale.map(|scale| format!(" at a `scale` of {scale}")).unwrap_or_default();
        Err(Error::invalid(format!(
            "the viewport is {width}×{height}; each side must be 1 to {longest}{at_scale}"
        )))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColorScheme {
    #[default]
    #[serde(alias = "no-preference")]
    Light,
    Dark,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SessionOptions {
    /// 1 to 64 of `A-Za-z0-9_-`. Within a process, one id gives one session. Default: a fresh anonymous one.
    pub session: Option<String>,
    /// In CSS pixels.
    pub viewport: Viewport,
    /// Show windows on the desktop from the start.
    pub visible: bool,
    /// The title of a shown window. Default: its page's.
    pub window_title: Option<String>,
    /// The id of an X11 window, which the session's windows fill as panels. Implies `visible`.
    pub parent_window: Option<u32>,
    /// Where downloads are saved. Default: the session's own folder under `downloads` in agent-dock's home.
    pub download_dir: Option<PathBuf>,
    /// A file of cookies and localStorage to start with, as `load_state` reads it.
    pub state: Option<PathBuf>,
    /// Device pixels to a CSS pixel: a whole number from 1 to 4. Default: the display's.
    pub scale: Option<f64>,
    pub user_agent: Option<String>,
    /// A language tag such as `de-DE`. Default: `en-US`.
    pub locale: Option<String>,
    /// Default: light.
    pub color_scheme: ColorScheme,
    /// For every request: `http://`, `https://` or `socks5://`, then `[user:password@]host:port`.
    pub proxy: Option<String>,
    /// The only hosts that pages may reach, such as `example.com`, `*.example.com` or `localhost:3000`. `file://`
    /// allows local pages. Default: all.
    #[schemars(with = "Option<Vec<String>>")]
    pub allow_hosts: Option<HostList>,
    /// False refuses every command that runs a caller's script, and `data:` addresses.
    pub allow_eval: bool,
    /// Approve every `page_exec` command that would ask the host.
    pub unattended: bool,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            session: None,
            viewport: Viewport::default(),
            visible: false,
            window_title: None,
            parent_window: None,
            download_dir: None,
            state: None,
            scale: None,
            user_agent: None,
            locale: None,
            color_scheme: ColorScheme::default(),
            proxy: None,
            allow_hosts: None,
            allow_eval: true,
            unattended: false,
        }
    }
}

impl SessionOptions {
    pub fn schema() -> Schema {
        schema_of::<Self>()
    }

    pub fn from_json(text: &str) -> Result<Self> {
        let members = arguments::members(arguments::from_text(text)?)?;
        arguments::check_names(&members, &Self::schema())?;
        arguments::parse(members)
    }

    pub fn id(&self) -> Option<&str> {
        self.session.as_deref().filter(|id| !id.is_empty())
    }

    pub(crate) fn starts_shown(&self) -> bool {
        self.visible || self.parent_window.is_some()
    }

    /// It is made by the first download.
    pub(crate) fn download_folder(&self) -> Result<PathBuf> {
        if let Some(folder) = self.download_dir.as_ref().filter(|folder| !folder.as_os_str().is_empty()) {
            return Caller::default().absolute_path(&folder.to_string_lossy());
        }
        let own = self.id().map_or_else(|| format!("anonymous-{:016x}", fastrand::u64(..)), str::to_owned);
        Ok(home::home()?.join("downloads").join(own))
    }

    pub(crate) fn read_state(&self) -> Result<Option<State>> {
        let file = self.state.as_ref().filter(|file| !file.as_os_str().is_empty());
        file.map(|file| State::read(&Caller::default().absolute_path(&file.to_string_lossy())?)).transpose()
    }

    pub(crate) fn user_agent(&self) -> Result<Option<&str>> {
        let Some(text) = given(&self.user_agent) else { return Ok(None) };
        if text.len() > MAX_USER_AGENT_BYTES || !text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            let rule = format!("one line of at most {MAX_USER_AGENT_BYTES} ASCII characters");
            return Err(Error::invalid(format!("`user_agent` must be {rule}")));
        }
        Ok(Some(text))
    }

    /// The locale as a language tag. A POSIX name such as `de_DE.UTF-8` is one too.
    pub(crate) fn language(&self) -> Result<String> {
        let name = given(&self.locale).and_then(|name| name.split(['.', '@']).next()).unwrap_or("en-US");
        let subtag = |(at, part): (usize, &str)| {
            let is_word = part.bytes().all(|byte| byte.is_ascii_alphabetic());
            match (at, part.len()) {
                (0, 2 | 3) if is_word => Some(part.to_lowercase()),
                (1.., 2) if is_word => Some(part.to_uppercase()),
                (1, 4) if is_word => Some(part[..1].to_uppercase() + &part[1..].to_lowercase()),
                (1.., 3) if part.bytes().all(|byte| byte.is_ascii_digit()) => Some(part.to_owned()),
                _ => None,
            }
        };
        let subtags: Option<Vec<_>> = name.splitn(3, ['-', '_']).enumerate().map(subtag).collect();
        let tag = subtags.map(|subtags| subtags.join("-"));
        tag.ok_or_else(|| {
            Error::invalid("`locale` must be one language tag, such as `de`, `de-DE` or `zh-Hant-TW`")
        })
    }

    /// It may hold a password, so no error quotes it.
    pub(crate) fn proxy_url(&self) -> Result<Option<Url>> {
        let Some(text) = given(&self.proxy) else { return Ok(None) };
        let bad = |fault: &str| {
            Error::invalid(format!("`proxy` {fault}"))
                .suggest("Write it as `http://host:port` or `socks5://user:password@host:port`.")
        };
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let scheme = match scheme.to_lowercase().as_str() {
            "http" => "http",
            "https" => "https",
            // The engine always leaves names for the proxy to resolve.
            "socks" | "socks5" | "socks5h" => "socks5",
            _ => return Err(bad("must be an http, https or socks5 proxy")),
        };
        let url = Url::parse(&format!("{scheme}://{rest}"))
            .map_err(|cause| bad(&format!("is not a URL: {cause}")))?;
        if !url.has_host() || !["", "/"].contains(&&url[url::Position::BeforePath..]) {
            return Err(bad("must name a host, and no path"));
        }
        Ok(Some(url))
    }

    /// Why `allow_hosts` forbids loading `url`, if it does.
    pub(crate) fn host_objection(&self, url: &str) -> Option<String> {
        self.allow_hosts.as_ref()?.objection(url)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.id().map_or(Ok(()), check_id)?;
        self.user_agent()?;
        self.language()?;
        self.proxy_url()?;
        if self.scale.is_some_and(|scale| !SCALES.contains(&scale)) {
            return Err(Error::invalid("`scale` must be 1, 2, 3 or 4: the engine has no other"));
        }
        self.viewport.check(self.scale)
    }
}

/// An id also names a folder.
pub(crate) fn check_id(id: &str) -> Result<()> {
    if (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b)) {
        return Ok(());
    }
    Err(Error::invalid("a session id is 1 to 64 letters, digits, `_` or `-`"))
}

/// Blank text is an option left out.
fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
