//! A named session's manifest, which says whether it is traced.

use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{
    FORMAT_VERSION, SessionFolder, check_version, entries, now_ms, sessions_folder, without_byte_order_mark,
};
use crate::home::make_private_folder;
use crate::{Error, ErrorCode, Result, files};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Switch {
    On,
    Off,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    #[serde(skip_deserializing)]
    version: u64,
    /// The folder's name decides, so a copied folder is a session of its own.
    #[serde(skip_deserializing)]
    id: String,
    trace: Switch,
    #[serde(skip_serializing_if = "Option::is_none")]
    started_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ended_ms: Option<u64>,
}

/// Read first, since the other fields of a later version may mean something else.
#[derive(Deserialize)]
struct Versioned {
    #[serde(default)]
    version: u64,
}

impl Manifest {
    pub(super) fn is_tracing(&self) -> bool {
        self.trace == Switch::On && self.ended_ms.is_none()
    }
}

#[derive(Default, Serialize)]
pub struct Listing {
    folder: String,
    /// Oldest first.
    sessions: Vec<Manifest>,
    /// Why each of the others could not be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unreadable: Vec<String>,
}

/// Every session that has a manifest.
pub fn list() -> Result<Listing> {
    let folder = sessions_folder()?;
    let mut listing = Listing { folder: folder.display().to_string(), ..Listing::default() };
    for path in entries(&folder)?.iter().filter(|path| path.is_dir()) {
        let Ok(session) = SessionFolder::of(&path.file_name().unwrap_or_default().to_string_lossy()) else {
            continue;
        };
        match session.manifest() {
            Ok(manifest) => listing.sessions.extend(manifest),
            Err(error) => listing.unreadable.push(error.message),
        }
    }
    listing.sessions.sort_by_key(|manifest| manifest.started_ms);
    Ok(listing)
}

impl SessionFolder {
    /// Writes the manifest. An earlier trace is kept, and grows.
    pub fn start(&self, trace: bool) -> Result<Manifest> {
        let started_ms = self.manifest()?.and_then(|earlier| earlier.started_ms).or_else(|| Some(now_ms()));
        let trace = if trace { Switch::On } else { Switch::Off };
        self.save(Manifest {
            version: FORMAT_VERSION,
            id: self.id.clone(),
            trace,
            started_ms,
            ended_ms: None,
        })
    }

    /// Stops tracing, in every process. The trace is kept.
    pub fn end(&self) -> Result<Manifest> {
        let mut manifest = self.manifest()?.ok_or_else(|| self.never_started())?;
        manifest.ended_ms.get_or_insert_with(now_ms);
        self.save(manifest)
    }

    pub(super) fn never_started(&self) -> Error {
        let message =
            format!("session `{}` was never started: {} is missing", self.id, self.manifest_path().display());
        Error::new(ErrorCode::AppNotFound, message).suggest(
            "`agent-dock session list` names the sessions, and `agent-dock session start` traces one.",
        )
    }

    pub(super) fn manifest_path(&self) -> PathBuf {
        self.path.join("session.json")
    }

    pub(super) fn manifest(&self) -> Result<Option<Manifest>> {
        let path = self.manifest_path();
        let bytes = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|cause| Error::file(format_args!("read {}", path.display()), &cause))?,
        };
        let json = without_byte_order_mark(&bytes);
        let malformed = |cause: serde_json::Error| {
            Error::invalid(format!("{} is not a session manifest in UTF-8 JSON: {cause}", path.display()))
                .suggest("Correct it, or delete it and start the session again.")
        };
        check_version(serde_json::from_slice::<Versioned>(json).map_err(malformed)?.version, &path)?;
        let manifest = serde_json::from_slice(json).map_err(malformed)?;
        Ok(Some(Manifest { version: FORMAT_VERSION, id: self.id.clone(), ..manifest }))
    }

    fn save(&self, manifest: Manifest) -> Result<Manifest> {
        make_private_folder(&self.path)
            .map_err(|cause| Error::file(format_args!("make {}", self.path.display()), &cause))?;
        let json = serde_json::to_string_pretty(&manifest).map_err(Error::internal)? + "\n";
        files::save(&self.manifest_path(), json.as_bytes())?;
        Ok(manifest)
    }
}
