//! Keeps GTK, GIO and JavaScriptCore from changing how the host takes signals.

use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use gtk::prelude::*;
use gtk::{gio, glib};

unsafe extern "C" {
    fn JSConfigureSignalForGC(signal: c_int) -> bool;
}

/// Runs the engine's start on the UI thread.
pub fn preserved<T>(start: impl FnOnce() -> T) -> T {
    let broken_pipe = action_of(libc::SIGPIPE);
    // SAFETY: the set is initialised before it is used, and the other calls take no pointers.
    unsafe {
        // GTK and GIO would ignore SIGPIPE in the whole process. Blocking it covers our threads alone.
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, &set, ptr::null_mut());
        // The garbage collector needs one signal, and would take SIGUSR1. Valgrind keeps the last one.
        let is_unused = |&signal: &c_int| action_of(signal).sa_sigaction == libc::SIG_DFL;
        if let Some(signal) = (libc::SIGRTMIN()..libc::SIGRTMAX()).rev().find(is_unused) {
            JSConfigureSignalForGC(signal);
        }
    }
    let started = start();
    // GIO would do it with its first socket.
    mem::forget(glib::Class::<gio::Socket>::from_type(gio::Socket::static_type()));
    // SAFETY: puts back what `sigaction` gave.
    unsafe { libc::sigaction(libc::SIGPIPE, &broken_pipe, ptr::null_mut()) };
    started
}

/// JavaScriptCore takes SIGXCPU once, in a task of its own, some time after it has started.
pub struct CpuLimitHandler(Option<libc::sigaction>);

impl CpuLimitHandler {
    pub fn of_host() -> Self {
        Self(Some(action_of(libc::SIGXCPU)))
    }

    /// For each turn of the UI thread's loop.
    pub fn take_back(&mut self) {
        let Some(hosts) = &mut self.0 else { return };
        let current = action_of(libc::SIGXCPU);
        if current.sa_sigaction == hosts.sa_sigaction {
            return;
        }
        if library_of(current.sa_sigaction as _) == library_of(JSConfigureSignalForGC as _) {
            // SAFETY: puts back what `sigaction` gave.
            unsafe { libc::sigaction(libc::SIGXCPU, hosts, ptr::null_mut()) };
            self.0 = None;
        } else {
            *hosts = current;
        }
    }
}

fn library_of(code: *const c_void) -> *mut c_void {
    // SAFETY: zero is a valid `Dl_info`, and the address is only looked up.
    unsafe {
        let mut found: libc::Dl_info = mem::zeroed();
        libc::dladdr(code, &mut found);
        found.dli_fbase
    }
}

fn action_of(signal: c_int) -> libc::sigaction {
    // SAFETY: zero is a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}
