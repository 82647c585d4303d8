//! Writing the files that a caller asks for.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::{Error, Result};

/// Makes missing folders, and replaces the file whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    save_with_mode(path, bytes, 0o666)
}

/// [`save`] for a file that only its owner may read.
pub fn save_private(path: &Path, bytes: &[u8]) -> Result<()> {
    save_with_mode(path, bytes, 0o600)
}

fn save_with_mode(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let write = || -> io::Result<()> {
        // Renaming would replace a link or a device instead of writing to it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return fs::write(path, bytes);
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::file(format_args!("write {}", path.display()), &cause))
}
