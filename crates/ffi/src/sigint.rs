//! Ctrl-C for hosts such as Python, whose own handler only takes a note that is read after the call.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::{mem, ptr};

use agent_dock_core::Cancel;
use libc::{SA_SIGINFO, SIG_DFL, SIG_IGN, SIGINT, sigaction, siginfo_t};
use once_cell::sync::Lazy;
use parking_lot::Mutex;

static INTERRUPTED: Lazy<Cancel> = Lazy::new(Cancel::default);
/// How many calls are listening, and the host's action while ours stands in for it.
static LISTENERS: Mutex<(usize, Option<sigaction>)> = Mutex::new((0, None));
/// The same action in a form that a signal handler may read.
static HOST_HANDLER: AtomicUsize = AtomicUsize::new(SIG_IGN);
static HOST_TAKES_INFO: AtomicBool = AtomicBool::new(false);

/// While one lives, SIGINT cancels [`Listener::cancel`] on its way to the host's handler.
pub(crate) struct Listener {
    pub cancel: Cancel,
}

impl Listener {
    pub fn start() -> Self {
        let mut listeners = LISTENERS.lock();
        if listeners.0 == 0 {
            INTERRUPTED.reset();
            listeners.1 = stand_in();
        }
        listeners.0 += 1;
        Self { cancel: INTERRUPTED.clone() }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut listeners = LISTENERS.lock();
        listeners.0 -= 1;
        if let (0, Some(hosts)) = &*listeners {
            let replaced = exchange(Some(hosts));
            // The host chose another handler meanwhile.
            if replaced.sa_sigaction != our_handler() {
                exchange(Some(&replaced));
            }
        }
    }
}

/// Returns the host's action, unless the signal is ignored or ends the process.
fn stand_in() -> Option<sigaction> {
    let hosts = Some(exchange(None)).filter(|action| ![SIG_DFL, SIG_IGN].contains(&action.sa_sigaction))?;
    HOST_HANDLER.store(hosts.sa_sigaction, SeqCst);
    HOST_TAKES_INFO.store(hosts.sa_flags & SA_SIGINFO != 0, SeqCst);
    exchange(Some(&sigaction {
        sa_sigaction: our_handler(),
        sa_flags: hosts.sa_flags | SA_SIGINFO,
        ..hosts
    }));
    Some(hosts)
}

fn exchange(action: Option<&sigaction>) -> sigaction {
    // SAFETY: zeroes are a valid `sigaction`, and each pointer is valid or null.
    unsafe {
        let mut earlier = mem::zeroed();
        libc::sigaction(SIGINT, action.map_or(ptr::null(), ptr::from_ref), &mut earlier);
        earlier
    }
}

fn our_handler() -> usize {
    type WithInfo = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
        let hosts = HOST_HANDLER.load(SeqCst);
        // SAFETY: it is the function that the host installed, and its flags tell its signature.
        unsafe {
            if HOST_TAKES_INFO.load(SeqCst) {
                mem::transmute::<usize, WithInfo>(hosts)(signal, info, context);
            } else {
                mem::transmute::<usize, extern "C" fn(c_int)>(hosts)(signal);
            }
        }
        INTERRUPTED.cancel();
    }
    handle as WithInfo as usize
}
