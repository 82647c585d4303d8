//! The options of a session.

use std::path::PathBuf;

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

use crate::command::schema_of;
use crate::{Caller, Error, Result, arguments, home};

const MAX_VIEWPORT_SIDE: u32 = 8192;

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
    pub(crate) fn check(self) -> Result<()> {
        let Self { width, height } = self;
        if [width, height].iter().all(|side| (1..=MAX_VIEWPORT_SIDE).contains(side)) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the viewport is {width}×{height}; each side must be 1 to {MAX_VIEWPORT_SIDE}"
        )))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SessionOptions {
    /// 1 to 64 of `A-Za-z0-9_-`. Within a process, one id gives one session. Default: a fresh anonymous one.
    pub session: Option<String>,
    /// In CSS pixels.
    pub viewport: Viewport,
    /// Show windows on the desktop from the start.
    pub visible: bool,
    /// The id of an X11 window, which the session's windows fill as panels. Implies `visible`.
    pub parent_window: Option<u32>,
    /// Where downloads are saved. Default: the session's own folder under `downloads` in agent-dock's home.
    pub download_dir: Option<PathBuf>,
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

    pub(crate) fn check(&self) -> Result<()> {
        self.id().map_or(Ok(()), check_id)?;
        self.viewport.check()
    }
}

/// An id also names a folder.
pub(crate) fn check_id(id: &str) -> Result<()> {
    if (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b)) {
        return Ok(());
    }
    Err(Error::invalid("a session id is 1 to 64 letters, digits, `_` or `-`"))
}
