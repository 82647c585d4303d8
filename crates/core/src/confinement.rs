//! The folders that hold every local file that a caller, and the local pages that it opens, may use.

use std::path::{Component, Path, PathBuf};

use url::Url;

use crate::window::Window;
use crate::{Call, Caller, Error, ErrorCode, Result};

/// Real paths: no links, no `..`.
#[derive(Clone, PartialEq)]
pub struct Folders(Vec<PathBuf>);

impl Folders {
    /// None if the caller has no limit.
    pub fn of(caller: &Caller) -> Option<Self> {
        let home = || std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or("/".into());
        let real = |folder: &PathBuf| {
            let real = caller.directory.clone().unwrap_or_default().join(folder).canonicalize().ok()?;
            // Desktop apps start their servers in such a place, where no one chose to work.
            let is_too_wide = folder == Path::new(".") && home().starts_with(&real);
            (!is_too_wide).then_some(real)
        };
        Some(Self(caller.allowed_folders.as_ref()?.iter().filter_map(real).collect()))
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    fn hold(&self, real: &Path) -> bool {
        self.0.iter().any(|folder| real.starts_with(folder))
    }

    /// Whether `url` is a local file that is out of bounds.
    pub fn exclude(&self, url: &str) -> bool {
        let real = || follow_links(&Url::parse(url).ok()?.to_file_path().ok()?);
        url.starts_with("file:") && !real().is_some_and(|real| self.hold(&real))
    }

    /// Where `path` really is.
    pub fn check(&self, path: &Path) -> Result<PathBuf> {
        follow_links(path).filter(|real| self.hold(real)).ok_or_else(|| {
            let folders: Vec<_> = self.0.iter().map(|folder| folder.to_string_lossy()).collect();
            let allowed = match folders[..] {
                [] => "No folder is allowed: a working directory that holds the home folder does not count."
                    .into(),
                _ => format!("Use a path inside {}.", folders.join(" or ")),
            };
            Error::new(ErrorCode::PolicyDenied, format!("{} is outside the allowed folders", path.display()))
                .suggest(format!("{allowed} The user can allow more, with a server's --allow-folder."))
        })
    }
}

/// Where a path leads, though its last parts may not exist yet. None if that cannot be told.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(rest);
    rest.components().all(|part| matches!(part, Component::Normal(_))).then_some(real)
}

impl Call<'_> {
    pub(crate) fn check_allowed(&self, path: &Path) -> Result<()> {
        Folders::of(self.caller).map_or(Ok(()), |folders| folders.check(path).map(drop))
    }

    /// Checks a local page that is about to open, and gives the address to load.
    pub(crate) fn admit_local_page(&self, mut url: Url) -> Result<Url> {
        let path = url.to_file_path().map_err(|()| Error::invalid(format!("{url} is not a local file")))?;
        if let Some(folders) = Folders::of(self.caller) {
            let real = Url::from_file_path(folders.check(&path)?);
            // The engine judges the page's images and scripts by their addresses.
            if let (false, Ok(real)) = (folders.hold(&path), real) {
                url.set_path(real.path());
            }
        }
        Ok(url)
    }

    /// Gives the session's local pages this caller's limit, or none.
    pub(crate) fn confine_pages(&self, window: &Window) -> Result<()> {
        let folders = Folders::of(self.caller);
        window.ask_engine(&self.deadline.with_grace(), "the limit on files", |view, done| {
            view.confine(folders, done)
        })
    }

    /// A local page that the host has opened must not take a confined caller further.
    pub(crate) fn confine_open_pages(&self) -> Result<()> {
        if self.caller.allowed_folders.is_none() {
            return Ok(());
        }
        let local = self
            .session
            .windows
            .all()
            .into_iter()
            .find(|window| window.state().loads.url.starts_with("file:"));
        local.map_or(Ok(()), |window| self.confine_pages(&window))
    }
}
