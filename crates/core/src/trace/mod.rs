//! Traces: what a session was asked and how it ended, without what was typed or shown.
//!
//! ```text
//! <home>/sessions/<id>/session.json                  the manifest, which turns tracing on
//! <home>/sessions/<id>/trace/<pid>-<start ms>.jsonl  one file for each process
//! ```

mod manifest;
mod read;
mod record;
mod timeline;

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub use manifest::{Listing, Manifest, list};
pub use read::Excerpt;
pub(crate) use record::Recorder;
use serde::Serialize;

use crate::home::home;
use crate::{Error, Result, files, options};

/// Of the manifest and of each line.
const FORMAT_VERSION: u64 = 1;

/// Where a named session's manifest and trace are kept. Using it starts no browser.
pub struct SessionFolder {
    id: String,
    path: PathBuf,
}

#[derive(Serialize)]
pub struct Exported {
    path: String,
    commands: usize,
    skipped_lines: usize,
}

impl SessionFolder {
    pub fn of(id: &str) -> Result<Self> {
        options::check_id(id)?;
        Ok(Self { id: id.to_owned(), path: sessions_folder()?.join(id) })
    }

    /// For a session that has yet to be named.
    pub fn fresh() -> Result<Self> {
        Self::of(&format!("run-{:08x}", getrandom::u32().map_err(Error::internal)?))
    }

    /// Writes the latest events as one HTML file. Default: all of them, to `trace.html` in this folder.
    pub fn export(&self, limit: Option<usize>, path: Option<PathBuf>) -> Result<Exported> {
        let mut trace = self.read_trace()?;
        trace.keep_latest(limit.unwrap_or(0));
        let timeline = timeline::Timeline::of(&self.id, &trace);
        let path = path.unwrap_or_else(|| self.path.join("trace.html"));
        let path = std::path::absolute(&path)
            .map_err(|cause| Error::file(format_args!("use the path `{}`", path.display()), &cause))?;
        files::save(&path, timeline.to_string().as_bytes())?;
        let path = path.display().to_string();
        Ok(Exported { path, commands: timeline.command_count(), skipped_lines: trace.skipped_lines })
    }

    fn trace_folder(&self) -> PathBuf {
        self.path.join("trace")
    }
}

fn sessions_folder() -> Result<PathBuf> {
    Ok(home()?.join("sessions"))
}

/// The paths in a folder, by name. A folder that is not there has none.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match paths {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        paths => paths.map_err(|cause| Error::file(format_args!("read {}", folder.display()), &cause))?,
    };
    paths.sort();
    Ok(paths)
}

fn check_version(version: u64, file: &Path) -> Result<()> {
    if version <= FORMAT_VERSION {
        return Ok(());
    }
    let message =
        format!("{} has version {version}, and this agent-dock reads {FORMAT_VERSION}", file.display());
    Err(Error::invalid(message).suggest("Use a newer agent-dock."))
}

fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
}

fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
