//! Puts `crates/extension` where WebKit can load it into each web process.

use std::fs;
use std::path::PathBuf;

use super::scratch::Scratch;
use crate::{Error, Result};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/extension.so"));

pub fn folder(scratch: &Scratch) -> PathBuf {
    scratch.folder.join("extension")
}

pub fn install(scratch: &Scratch) -> Result<()> {
    fs::create_dir_all(folder(scratch))
        .and_then(|()| fs::write(folder(scratch).join("agent-dock.so"), LIBRARY))
        .map_err(|cause| Error::file("write to the temporary folder", &cause))
}
