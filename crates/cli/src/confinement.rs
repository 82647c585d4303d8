//! Which local files a server's clients may open, upload and write.

use std::path::PathBuf;

use clap::Args;

use crate::failure::Result;
use crate::library::{Caller, Library};

#[derive(Args, Clone)]
pub struct Confinement {
    /// Let clients use local files in this folder, besides the working directory. May be repeated.
    #[arg(long, value_name = "FOLDER", value_parser = existing_folder)]
    allow_folder: Vec<PathBuf>,
}

impl Confinement {
    pub fn caller(&self) -> Result<Caller> {
        let mut caller = Library::load()?.caller();
        caller.allowed_folders = Some([".".into()].into_iter().chain(self.allow_folder.clone()).collect());
        Ok(caller)
    }
}

/// A client's configuration file has no shell to expand `~`.
fn existing_folder(word: &str) -> std::io::Result<PathBuf> {
    let path = match (std::path::Path::new(word).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => word.into(),
    };
    path.join(".").canonicalize()
}
