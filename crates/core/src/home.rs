//! The folder that holds everything stored.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::{Error, Result};

/// `AGENT_DOCK_HOME`, else `agent-dock` in the user's data folder. It may not exist yet.
pub fn home() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let default = || {
        let data = variable("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")))?;
        Some(data.join("agent-dock"))
    };
    let home = variable("AGENT_DOCK_HOME").or_else(default).ok_or_else(|| {
        Error::invalid("this user has no home folder").suggest("Set AGENT_DOCK_HOME to a folder.")
    })?;
    std::path::absolute(&home).map_err(|cause| Error::file(format_args!("use {}", home.display()), &cause))
}

/// Makes a folder, and those above it, that only this user can enter.
pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
