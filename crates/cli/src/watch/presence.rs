//! Whether a person has the board open. If nobody has, a command that needs approval is denied at once.
//!
//! It is the time of a file, so that a process knows before the board has found it.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::folders::RunFolder;

const FILE: &str = "watched";
/// Longer than a board's slowest refresh.
const LASTS: Duration = Duration::from_secs(5);

pub fn note(folder: &RunFolder) {
    File::create(folder.short_path(FILE)).and_then(|file| file.set_modified(SystemTime::now())).ok();
}

pub fn is_watched() -> bool {
    let age = || RunFolder::open().ok()?.path.join(FILE).metadata().ok()?.modified().ok()?.elapsed().ok();
    age().is_some_and(|age| age < LASTS)
}
