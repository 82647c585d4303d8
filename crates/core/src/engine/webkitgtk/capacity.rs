//! Keeps the engine within the host's descriptors, threads and disk. WebKit aborts or hangs without them, so we look first.

use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::{fs, io, mem, thread};

use parking_lot::RwLock;

use super::scratch::Scratch;
use crate::{Error, ErrorCode, Result};

const SPARE_DESCRIPTORS: usize = 48;
/// A web process and its sandbox count towards the same limit as the host's threads.
const SPARE_THREADS: usize = 64;

pub fn check() -> Result<()> {
    check_descriptors()?;
    if may_lack_threads() {
        try_threads()?;
    }
    Scratch::get()?.check_room()
}

pub fn check_descriptors() -> Result<()> {
    let held = UnixDatagram::unbound()
        .and_then(|first| (1..SPARE_DESCRIPTORS).map(|_| first.try_clone()).collect::<io::Result<Vec<_>>>());
    held.map(drop).map_err(|cause| shortage(SPARE_DESCRIPTORS, "file descriptors", "ulimit -n", &cause))
}

/// Whether the user's limit or a control group's is near. Trying takes milliseconds, and this does not.
fn may_lack_threads() -> bool {
    // SAFETY: zero is valid for both structures, which the calls only write.
    let (limit, on_machine) = unsafe {
        let (mut limit, mut system): (libc::rlimit, libc::sysinfo) = mem::zeroed();
        libc::getrlimit(libc::RLIMIT_NPROC, &mut limit);
        libc::sysinfo(&mut system);
        (limit.rlim_cur as usize, usize::from(system.procs))
    };
    let is_nearly_full = |group: &Path| {
        let count = |name| fs::read_to_string(group.join(name)).ok()?.trim().parse::<usize>().ok();
        count("pids.max").is_some_and(|limit| count("pids.current").unwrap_or(0) + SPARE_THREADS > limit)
    };
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    on_machine + SPARE_THREADS > limit
        || Path::new("/sys/fs/cgroup").join(own).ancestors().any(is_nearly_full)
}

fn try_threads() -> Result<()> {
    let barrier = RwLock::new(());
    let started = thread::scope(|scope| {
        let _closed = barrier.write();
        let waiter = || thread::Builder::new().stack_size(0).spawn_scoped(scope, || drop(barrier.read()));
        (0..SPARE_THREADS).try_for_each(|_| waiter().map(drop))
    });
    started.map_err(|cause| shortage(SPARE_THREADS, "threads or processes", "ulimit -u", &cause))
}

fn shortage(count: usize, what: &str, setting: &str, cause: &io::Error) -> Error {
    Error::new(ErrorCode::ActionFailed, format!("the host has fewer than {count} {what} to spare: {cause}"))
        .suggest(format!("Close some sessions, or raise the limit (`{setting}`)."))
}
