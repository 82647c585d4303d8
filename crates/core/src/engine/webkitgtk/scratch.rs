//! A private folder, and shell scripts that clean up when the host ends, even by SIGKILL.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use once_cell::sync::OnceCell;

use super::descriptors;
use crate::{Error, Result};

const ROOM_BYTES: usize = 16 << 10;

/// A script whose standard input is a pipe from the host, so `read` returns when the host is gone.
pub struct Watcher(pub Child);

impl Watcher {
    /// The script gets `folder` as `$1`.
    pub fn spawn(script: &str, folder: &Path) -> io::Result<Self> {
        // In a subshell, because some hosts, such as Ray's workers, kill their own children as they end.
        let script = format!("trap '' HUP INT TERM; exec 3<&0; ({script}) <&3 3<&- & exec >/dev/null; wait");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script, "agent-dock"]).arg(folder).current_dir("/");
        if descriptors::are_inheritable() {
            // SAFETY: one system call, which is safe between fork and exec. Without it a pipe or socket that
            // the host closes would stay open here. Kernels before 5.11 lack the flag.
            unsafe {
                shell.pre_exec(|| {
                    libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
                    Ok(())
                })
            };
        }
        // In the host's process group, Ctrl-C would reach what the script starts.
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map(Self)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        self.0.wait().ok();
    }
}

/// Holds the display's cookie, the extension and the sandbox's bookkeeping; never a page's data.
pub struct Scratch {
    pub folder: PathBuf,
    _remover: Watcher,
}

impl Scratch {
    /// One for the life of the process, since GLib remembers its path even if the engine fails to start.
    pub fn get() -> Result<&'static Self> {
        static SCRATCH: OnceCell<Scratch> = OnceCell::new();
        let create = || {
            let folder = tempfile::Builder::new()
                .prefix("agent-dock-")
                .permissions(Permissions::from_mode(0o700))
                .tempdir()?;
            let _remover = Watcher::spawn(r#"read -r _; rm -rf "$1""#, folder.path())?;
            Ok(Self { folder: folder.keep(), _remover })
        };
        SCRATCH.get_or_try_init(create).map_err(|cause| Error::file("make a temporary folder", &cause))
    }

    /// On a full disk a page's sandbox fails to start, and WebKit waits for it for ever.
    pub fn check_room(&self) -> Result<()> {
        tempfile::tempfile_in(&self.folder).and_then(|mut file| file.write_all(&[0; ROOM_BYTES])).map_err(
            |cause| {
                Error::file(format_args!("write to {}", self.folder.display()), &cause).suggest(
                    "A new page needs a little room in the temporary folder. Free some, and try again.",
                )
            },
        )
    }
}
