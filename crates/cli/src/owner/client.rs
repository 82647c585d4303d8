//! Reaching the owner, and starting it when there is none.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::wire::{self, Request};
use crate::failure::{Failure, Result};
use crate::folders::{self, RunFolder};
use crate::library;
use crate::output::Output;

const LOG: &str = "owner.log";
/// An owner that is leaving accepts nothing. Several in a row mean that it cannot start.
const ATTEMPTS: usize = 20;

/// Runs a command line in the owner of this build and this AGENT_DOCK_HOME.
pub fn ask(request: &Request) -> Result<Output> {
    let address = Address::of_this_build()?;
    let log = || address.folder.path.join(LOG).display().to_string();
    for _ in 0..ATTEMPTS {
        let mut stream =
            address.connect().map_err(|cause| Failure::cannot("reach the background owner", cause))?;
        if request.send(&stream).and_then(|()| stream.read_exact(&mut [0])).is_err() {
            continue;
        }
        let output = wire::receive_output(&stream).map_err(|_| {
            Failure::internal("the background owner ended during the command, which may have taken effect")
                .suggest(format!("Its sessions are gone: run `agent-dock open` again. See {}.", log()))
        })?;
        // An owner with nothing left to do hangs up by ending.
        stream.read_exact(&mut [0]).ok();
        return Ok(output);
    }
    Err(Failure::internal("the background owner does not start").suggest(format!("See {}.", log())))
}

struct Address {
    folder: RunFolder,
    socket: String,
    program: PathBuf,
    library: PathBuf,
}

impl Address {
    fn of_this_build() -> Result<Self> {
        let program = folders::this_program()?;
        let library = library::locate(&program)?;
        let mut build = DefaultHasher::new();
        for file in [&program, &library] {
            file.metadata()
                .ok()
                .map(|file| (file.ino(), file.size(), file.mtime(), file.mtime_nsec()))
                .hash(&mut build);
        }
        let socket = format!("owner-{:016x}.sock", build.finish());
        Ok(Self { folder: RunFolder::open()?, socket, program, library })
    }

    fn connect(&self) -> io::Result<UnixStream> {
        let path = self.folder.short_path(&self.socket);
        UnixStream::connect(&path).or_else(|_| {
            // Of the clients that race here, the first binds the socket and the rest find it listening.
            self.folder.handle.lock()?;
            let connected = UnixStream::connect(&path).or_else(|cause| {
                match cause.kind() {
                    ErrorKind::ConnectionRefused => fs::remove_file(&path)?,
                    ErrorKind::NotFound => {}
                    _ => return Err(cause),
                }
                let listener = UnixListener::bind(&path)?;
                let stream = UnixStream::connect(&path)?;
                self.start_owner(listener).map(|()| stream)
            });
            self.folder.handle.unlock().and(connected)
        })
    }

    /// The owner gets the listener as its standard input, and nothing else that this process has open.
    fn start_owner(&self, listener: UnixListener) -> io::Result<()> {
        let mut owner = Command::new(&self.program);
        owner
            .args(["owner", &self.socket])
            .current_dir("/")
            .env("AGENT_DOCK_LIBRARY", &self.library)
            .envs(folders::path_variable("AGENT_DOCK_HOME").map(|home| ("AGENT_DOCK_HOME", home)))
            .stdin(OwnedFd::from(listener))
            .stdout(Stdio::null())
            .stderr(File::create(self.folder.path.join(LOG))?);
        // SAFETY: both are plain system calls, which may run between fork and exec.
        unsafe {
            owner.pre_exec(|| {
                libc::setsid();
                libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
                Ok(())
            })
        };
        owner.spawn().map(drop)
    }
}
