//! The host's descriptors, which a process of ours must not hold open.

use std::fs;

/// Parts of the names of what WebKit itself leaves inheritable, or nobody minds.
const HARMLESS: [&str; 6] =
    ["/dev/null", "/dev/urandom", "/.flatpak/", "/memfd:bwrap", "/memfd:flatpak-info", "/memfd:seccomp-bpf"];

/// Whether a child would inherit any. Closing them takes a `fork`, which is slow in a large host.
pub fn are_inheritable() -> bool {
    let Ok(open) = fs::read_dir("/proc/self/fd") else { return true };
    open.flatten().any(|entry| {
        let number = entry.file_name().to_str().and_then(|name| name.parse().ok());
        // SAFETY: takes no pointer, and only reads a flag.
        number.is_some_and(|number| number > 2 && unsafe { libc::fcntl(number, libc::F_GETFD) } == 0)
            && fs::read_link(entry.path())
                .is_ok_and(|file| !HARMLESS.iter().any(|name| file.to_string_lossy().contains(name)))
    })
}
