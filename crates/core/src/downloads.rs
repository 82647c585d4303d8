//! A session's downloads: their limits, their names and their way into the folder.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use schemars::JsonSchema;
use serde::Serialize;
use tempfile::{TempDir, TempPath};

use crate::deadline::Deadline;
use crate::engine::DownloadSink;
use crate::events::{Kind, WindowLog};
use crate::window_list::brief;
use crate::{Result, home};

/// Both are for a whole session, so that a page cannot fill the disk with many files either.
const MAX_GIB: u64 = 4;
const MAX_DOWNLOADS: usize = 1000;
/// Leaves room for a number within a file system's 255.
const LONGEST_NAME_BYTES: usize = 200;
const LONGEST_EXTENSION_BYTES: usize = 20;
const PARTIAL_FILE: &str = "partial";

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Download {
    pub id: usize,
    pub url: String,
    pub state: DownloadState,
    /// Received so far.
    pub bytes: u64,
    /// The file, once it is complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DownloadState {
    InProgress,
    Completed,
    Failed,
}

pub struct Downloads {
    /// An error only matters to a session that downloads something.
    pub folder: Result<PathBuf>,
    /// By id, which counts from 1.
    all: Mutex<Vec<Download>>,
    ended: Condvar,
}

impl Downloads {
    pub fn new(folder: Result<PathBuf>) -> Self {
        Self { folder, all: Mutex::default(), ended: Condvar::new() }
    }

    pub fn list(&self) -> Vec<Download> {
        self.all.lock().clone()
    }

    pub fn get(&self, id: usize) -> Option<Download> {
        self.all.lock().get(id - 1).cloned()
    }

    /// Records a download. It has no sink if it is refused. `name` takes the place of the server's.
    pub fn start(
        self: &Arc<Self>,
        url: &str,
        name: Option<String>,
        log: WindowLog,
    ) -> (Download, Option<Arc<dyn DownloadSink>>) {
        let mut all = self.all.lock();
        let (id, url) = (all.len() + 1, brief(url));
        let download =
            Download { id, url, state: DownloadState::InProgress, bytes: 0, path: None, reason: None };
        if id > MAX_DOWNLOADS {
            let reason = Some(format!("the session has reached its limit of {MAX_DOWNLOADS} downloads"));
            return (Download { state: DownloadState::Failed, reason, ..download }, None);
        }
        all.push(download.clone());
        (
            download,
            Some(Arc::new(Transfer {
                downloads: self.clone(),
                index: id - 1,
                name,
                staged: Mutex::default(),
                log,
            })),
        )
    }

    pub fn wait_until(
        &self,
        deadline: &Deadline,
        awaited: &str,
        test: impl Fn(&[Download]) -> bool,
    ) -> Result<()> {
        let mut all = self.all.lock();
        while !test(&all) {
            self.ended.wait_for(&mut all, deadline.next_sleep(awaited)?);
        }
        Ok(())
    }
}

/// One download. It is written in a hidden folder, so a file that has its name is always whole.
struct Transfer {
    downloads: Arc<Downloads>,
    index: usize,
    name: Option<String>,
    staged: Mutex<Option<(TempDir, String)>>,
    log: WindowLog,
}

impl Transfer {
    /// Whether the session has room for this many more bytes.
    fn admit(&self, all: &mut [Download], bytes: u64) -> bool {
        let kept = all.iter().filter(|download| download.state != DownloadState::Failed);
        let fits = kept.map(|download| download.bytes).sum::<u64>().saturating_add(bytes) <= MAX_GIB << 30;
        if !fits {
            all[self.index].reason = Some(format!("it would pass the session's limit of {MAX_GIB} GiB"));
        }
        fits
    }

    fn in_folder<T>(&self, work: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, String> {
        let folder = self.downloads.folder.as_ref().map_err(ToString::to_string)?;
        work(folder).map_err(|cause| format!("cannot write in {}: {cause}", folder.display()))
    }
}

impl DownloadSink for Transfer {
    fn prepare(&self, suggested_name: &str, size: u64) -> Option<PathBuf> {
        if !self.admit(&mut self.downloads.all.lock(), size) {
            return None;
        }
        let staging = self.in_folder(|folder| {
            home::make_private_folder(folder).and_then(|()| TempDir::with_prefix_in(".download-", folder))
        });
        let refuse = |reason| self.downloads.all.lock()[self.index].reason = Some(reason);
        let staging = staging.map_err(refuse).ok()?;
        let file = staging.path().join(PARTIAL_FILE);
        *self.staged.lock() = Some((staging, safe_name(self.name.as_deref().unwrap_or(suggested_name))));
        Some(file)
    }

    fn receive(&self, bytes: u64) -> bool {
        let mut all = self.downloads.all.lock();
        all[self.index].bytes += bytes;
        self.admit(&mut all, 0)
    }

    fn finish(&self, failure: Option<String>) {
        let refusal = self.downloads.all.lock()[self.index].reason.take();
        let outcome = match (refusal.or(failure), self.staged.lock().take()) {
            (None, Some((staging, name))) => {
                self.in_folder(|folder| move_in(&staging.path().join(PARTIAL_FILE), folder, &name))
            }
            (reason, _) => Err(reason.unwrap_or_else(|| "nothing arrived".to_owned())),
        };
        let download = &mut self.downloads.all.lock()[self.index];
        match outcome {
            Ok(path) => {
                (download.state, download.path) = (DownloadState::Completed, Some(path.display().to_string()))
            }
            Err(reason) => (download.state, download.reason) = (DownloadState::Failed, Some(reason)),
        }
        self.log.add(Kind::Download, download);
        self.downloads.ended.notify_all();
    }
}

/// Moves a file to the first of `name.ext`, `name (1).ext`… that is free.
fn move_in(file: &Path, folder: &Path, name: &str) -> io::Result<PathBuf> {
    let (stem, extension) = split_extension(name);
    let (mut file, mut path, mut number) = (TempPath::try_from_path(file)?, folder.join(name), 0);
    loop {
        match file.persist_noclobber(&path) {
            Ok(()) => return Ok(path),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => file = taken.path,
            Err(failure) => return Err(failure.error),
        }
        number += 1;
        path = folder.join(format!("{stem} ({number}){extension}"));
    }
}

/// A name that stays in its folder, is not hidden, does not read as an option and shows as what it is.
fn safe_name(suggested: &str) -> String {
    let is_unsafe = |character: char| {
        character.is_control()
            || r#"/\<>:"|?*$`"#.contains(character)
            || matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = suggested.replace(is_unsafe, "_");
    let name = name.trim_start_matches(|first: char| first.is_whitespace() || ".-~".contains(first));
    let (stem, extension) = split_extension(name.trim_end_matches(['.', ' ']));
    let stem = &stem[..stem.floor_char_boundary(LONGEST_NAME_BYTES - extension.len())];
    format!("{}{extension}", if stem.is_empty() { "download" } else { stem })
}

/// The extension has its dot, and `.tar.gz` is one.
fn split_extension(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').map(|dot| name[..dot].strip_suffix(".tar").map_or(dot, str::len));
    name.split_at(dot.filter(|dot| name.len() - dot <= LONGEST_EXTENSION_BYTES).unwrap_or(name.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn ordinary_names_are_kept() {
        for name in ["report.csv", "Résumé 2024 (final).pdf", "src.tar.gz", "LICENSE", "日本語.txt"] {
            assert_eq!(safe_name(name), name);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_name_becomes_one_plain_file_name(suggested in r"(\.\.|[./\\ ~\-\x00\n]|\.tar|\PC{0,40}){0,12}") {
            let name = safe_name(&suggested);
            prop_assert_eq!(Path::new(&name).file_name(), Some(name.as_ref()));
            prop_assert!(name.len() <= LONGEST_NAME_BYTES);
            prop_assert!(!name.starts_with(['.', '-', '~', ' ']) && !name.contains(char::is_control));
        }
    }
}
