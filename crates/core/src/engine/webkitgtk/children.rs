//! WebKit's processes, as the system shows them.

use std::{fs, io};

use gtk::gio;

/// The processes that the calling thread has started.
pub fn of_this_thread() -> Vec<u32> {
    listed_in("/proc/thread-self/children")
}

/// The WebKit program that a child of ours runs, itself or inside its sandbox. None until that has started.
pub fn program_of(child: u32) -> Option<u32> {
    let program = fs::read_to_string(format!("/proc/{child}/comm")).ok()?;
    if program.starts_with("WebKit") {
        return Some(child);
    }
    program_of(*listed_in(&format!("/proc/{child}/task/{child}/children")).first()?)
}

/// True before its sockets close, which is sooner than GLib hears of it.
pub fn has_ended(child: &gio::Subprocess) -> bool {
    child.identifier().is_none_or(|id| {
        fs::read_link(format!("/proc/{id}/exe")).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound)
    })
}

pub fn kill(process: u32) {
    // SAFETY: takes no pointer.
    unsafe { libc::kill(process as libc::pid_t, libc::SIGKILL) };
}

fn listed_in(file: &str) -> Vec<u32> {
    fs::read_to_string(file).unwrap_or_default().split_whitespace().filter_map(|id| id.parse().ok()).collect()
}
