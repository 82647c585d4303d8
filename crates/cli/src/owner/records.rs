//! What outlasts a session's browser, and the owner too: its options, and whether it ended by idling.
//!
//! Without it, a session that was limited to some hosts would come back with no limit.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::folders;
use crate::library::Arguments;

const VERSION: u32 = 1;
const SUFFIX: &str = ".session.json";

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub options: Arguments,
    /// `session start` made it, so it lasts until `session end`, and not only until `close`.
    pub started: bool,
    /// The seconds without a call after which the browser was closed.
    pub idled_after: Option<u64>,
}

impl Record {
    pub fn new(options: Arguments, started: bool) -> Self {
        Self { version: VERSION, options, started, idled_after: None }
    }
}

pub struct Records {
    /// Lasts as long as a login.
    passing: PathBuf,
    /// For sessions that were started.
    lasting: PathBuf,
}

impl Records {
    pub fn new(passing: PathBuf, lasting: PathBuf) -> Self {
        Self { passing, lasting }
    }

    /// A lasting record comes first.
    fn paths(&self, session: &str) -> [PathBuf; 2] {
        [&self.lasting, &self.passing].map(|folder| folder.join(format!("{session}{SUFFIX}")))
    }

    pub fn read(&self, session: &str) -> Result<Option<Record>> {
        let Some(path) = self.paths(session).into_iter().find(|path| path.exists()) else { return Ok(None) };
        let unreadable = |cause: &dyn std::fmt::Display| {
            Failure::cannot(format_args!("read {}", path.display()), cause)
                .suggest(format!("Discard it: agent-dock session end {session}"))
        };
        match fs::read(&path).and_then(|json| Ok(serde_json::from_slice::<Record>(&json)?)) {
            Ok(record) if record.version == VERSION => Ok(Some(record)),
            Ok(record) => Err(unreadable(&format_args!("it has version {}", record.version))),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(unreadable(&cause)),
        }
    }

    pub fn write(&self, session: &str, record: &Record) -> Result<()> {
        let folder = if record.started { &self.lasting } else { &self.passing };
        folders::save_json(&folder.join(format!("{session}{SUFFIX}")), record)
    }

    pub fn note_idled(&self, session: &str, seconds: u64) -> Result<()> {
        let record = self.read(session)?.unwrap_or_else(|| Record::new(Arguments::new(), false));
        self.write(session, &Record { idled_after: Some(seconds), ..record })
    }

    /// Whether there was one.
    pub fn remove(&self, session: &str) -> bool {
        self.paths(session).map(|path| fs::remove_file(path).is_ok()).contains(&true)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let files =
            [&self.lasting, &self.passing].map(fs::read_dir).into_iter().flatten().flatten().flatten();
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(SUFFIX)?.to_owned()))
    }
}
