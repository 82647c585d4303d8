//! The folders and files that the program works with.

use std::env;
use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result};

/// An environment variable as an absolute path. An empty one counts as unset.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

pub fn working_directory() -> Result<PathBuf> {
    env::current_dir().map_err(|cause| Failure::cannot("read the working directory", cause))
}

pub fn this_program() -> Result<PathBuf> {
    env::current_exe().map_err(|cause| Failure::cannot("find this program's file", cause))
}

/// For what is kept. It may not exist yet.
pub fn data() -> Result<PathBuf> {
    let shared = || path_variable("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")));
    path_variable("AGENT_DOCK_HOME").or_else(|| Some(shared()?.join("agent-dock"))).ok_or_else(|| {
        Failure::invalid("this user has no home folder").suggest("Set AGENT_DOCK_HOME to a folder.")
    })
}

/// Makes the folders above a file. The new ones are private.
pub fn create_parent(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(path);
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map(|()| folder)
}

/// Replaces a file, in one step, with one that only this user can read.
pub fn save_json(path: &Path, contents: &impl serde::Serialize) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(create_parent(path)?)?;
        file.write_all(&serde_json::to_vec_pretty(contents)?)?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(|cause| Failure::cannot(format_args!("write {}", path.display()), cause))
}

/// The private folder for sockets, locks and whatever else lasts no longer than a login.
pub struct RunFolder {
    pub path: PathBuf,
    pub handle: File,
}

impl RunFolder {
    /// Creates the folder if need be, and refuses one that another user could enter.
    pub fn open() -> Result<Self> {
        // SAFETY: `geteuid` has no preconditions.
        let user = unsafe { libc::geteuid() };
        let runtime = || path_variable("XDG_RUNTIME_DIR").filter(|folder| is_owned_by(folder, user));
        let path = path_variable("AGENT_DOCK_HOME")
            .map(|home| home.join("run"))
            .or_else(|| Some(runtime()?.join("agent-dock")))
            .unwrap_or_else(|| format!("/tmp/agent-dock-{user}").into());
        let open =
            || File::options().read(true).custom_flags(libc::O_DIRECTORY | libc::O_NOFOLLOW).open(&path);
        let opened = open().or_else(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                DirBuilder::new().recursive(true).mode(0o700).create(&path).and_then(|()| open())
            }
            _ => Err(cause),
        });
        let (metadata, handle) =
            opened.and_then(|handle| Ok((handle.metadata()?, handle))).map_err(|cause| {
                Failure::cannot(format_args!("use the folder {}", path.display()), cause)
                    .suggest("Set AGENT_DOCK_HOME to a folder that you can write to.")
            })?;
        if metadata.uid() != user || metadata.mode() & 0o077 != 0 {
            return Err(Failure::new("PERM_DENIED", format!("other users can enter {}", path.display()))
                .suggest("Make it yours with mode 700, or set AGENT_DOCK_HOME to another folder."));
        }
        Ok(Self { path, handle })
    }

    /// A path to a file in the folder that was checked, and short enough for a socket's address.
    pub fn short_path(&self, name: &str) -> PathBuf {
        format!("/proc/self/fd/{}/{name}", self.handle.as_raw_fd()).into()
    }
}

/// `su` keeps the variables of the user who ran it.
fn is_owned_by(folder: &Path, user: u32) -> bool {
    folder.metadata().is_ok_and(|metadata| metadata.uid() == user)
}
