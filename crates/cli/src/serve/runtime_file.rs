//! The file that tells clients where the server is, and the lock that admits one server to it.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::failure::{Failure, Result};
use crate::folders::{self, RunFolder};

const VERSION: u32 = 1;

/// Dropping it deletes the file.
pub struct RuntimeFile {
    pub path: PathBuf,
    _lock: File,
}

pub fn path(given: Option<&Path>) -> Result<PathBuf> {
    match given {
        Some(path) => std::path::absolute(path).map_err(|cause| Failure::invalid(cause.to_string())),
        None => Ok(RunFolder::open()?.path.join("controller.json")),
    }
}

impl RuntimeFile {
    pub fn lock(path: PathBuf) -> Result<Self> {
        let lock_path = path.with_added_extension("lock");
        let cannot = |cause| Failure::cannot(format_args!("lock {}", lock_path.display()), cause);
        folders::create_parent(&path).map_err(cannot)?;
        let lock = File::options().append(true).create(true).mode(0o600).open(&lock_path).map_err(cannot)?;
        match lock.try_lock() {
            Ok(()) => {
                fs::remove_file(&path).ok();
                Ok(Self { path, _lock: lock })
            }
            Err(TryLockError::Error(cause)) => Err(cannot(cause)),
            Err(TryLockError::WouldBlock) => {
                Err(Failure::invalid(format!("another server holds {}", path.display()))
                    .suggest("Stop it, or give this one another --runtime-file."))
            }
        }
    }

    pub fn write(&self, base_url: &str, token: &str) -> Result<()> {
        let contents = json!({
            "version": VERSION,
            "pid": std::process::id(),
            "base_url": base_url,
            "token": token,
            "docs_url": format!("{base_url}/docs"),
        });
        folders::save_json(&self.path, &contents)
    }
}

impl Drop for RuntimeFile {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
