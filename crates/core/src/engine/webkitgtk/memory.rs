//! Ends any of WebKit's processes that outgrows the memory limit.
//!
//! WebKit's own limit is checked by a timer that a busy script starves. Ours runs on the process's CPU clock:
//! growing takes CPU time, and an idle process is never looked at.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::ffi::{c_int, c_void};
use std::{fs, ptr};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::children;
use crate::{Result, quota};

const VARIABLE: &str = "AGENT_DOCK_MEMORY_LIMIT_MB";
const DEFAULT_LIMIT_MB: u64 = 4096;
const CPU_TIME_BETWEEN_LOOKS: libc::timespec = libc::timespec { tv_sec: 0, tv_nsec: 100_000_000 };
/// When the machine runs out first, the kernel ends a page before it ends the host.
const OUT_OF_MEMORY_SCORE: &str = "500";
const KILLS_KEPT: usize = 64;

static LIMIT_MB: OnceCell<u64> = OnceCell::new();
/// The children of ours whose programs went over the limit.
static KILLED: Mutex<VecDeque<u32>> = Mutex::new(VecDeque::new());

thread_local! {
    static TIMERS: RefCell<HashMap<u32, CpuTimer>> = RefCell::default();
}

pub fn limit_mb() -> Result<u64> {
    LIMIT_MB.get_or_try_init(|| quota::limit_from(VARIABLE, "megabytes", DEFAULT_LIMIT_MB)).copied()
}

/// Call on the UI thread whenever a new process may be about to run a page.
pub fn watch_new_processes() {
    let running = children::of_this_thread();
    TIMERS.with_borrow_mut(|timers| {
        timers.retain(|child, _| running.contains(child));
        for child in running {
            if !timers.contains_key(&child)
                && let Some(program) = children::program_of(child)
            {
                fs::write(format!("/proc/{program}/oom_score_adj"), OUT_OF_MEMORY_SCORE).ok();
                timers.extend(CpuTimer::start(program, look_at, child as usize).map(|timer| (child, timer)));
            }
        }
    });
}

/// Completes "the page's process …" for one that has ended without being asked to.
pub fn cause_of_death(child: Option<u32>) -> String {
    match LIMIT_MB.get().filter(|_| child.is_some_and(|child| KILLED.lock().contains(&child))) {
        Some(limit_mb) => format!("went over the memory limit of {limit_mb} MB"),
        None => "crashed or was killed".into(),
    }
}

extern "C" fn look_at(child: usize) {
    let Some(program) = children::program_of(child as u32) else { return };
    if resident_mb(program).zip(LIMIT_MB.get()).is_some_and(|(used, &limit)| used > limit) {
        let mut killed = KILLED.lock();
        killed.truncate(KILLS_KEPT);
        killed.push_front(child as u32);
        children::kill(program);
    }
}

fn resident_mb(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    line.trim_end_matches("kB").trim().parse::<u64>().ok().map(|kilobytes| kilobytes >> 10)
}

struct CpuTimer(libc::timer_t);

/// `sigevent` with the members for `SIGEV_THREAD`, which the libc crate hides.
#[repr(C)]
struct ThreadEvent {
    value: usize,
    signal: c_int,
    kind: c_int,
    function: extern "C" fn(usize),
    attributes: *mut c_void,
    padding: [c_int; 10],
}

impl CpuTimer {
    /// Calls `function(value)` on a passing thread each time that `process` has run for a while.
    fn start(process: u32, function: extern "C" fn(usize), value: usize) -> Option<Self> {
        let (kind, attributes) = (libc::SIGEV_THREAD, ptr::null_mut());
        let mut event = ThreadEvent { value, signal: 0, kind, function, attributes, padding: [0; 10] };
        let period =
            libc::itimerspec { it_interval: CPU_TIME_BETWEEN_LOOKS, it_value: CPU_TIME_BETWEEN_LOOKS };
        let (mut clock, mut timer) = (0, ptr::null_mut());
        // SAFETY: every pointer is to a live local, and the event is at least as large as a `sigevent`.
        unsafe {
            let is_made = libc::clock_getcpuclockid(process as libc::pid_t, &mut clock) == 0
                && libc::timer_create(clock, ptr::from_mut(&mut event).cast(), &mut timer) == 0;
            is_made.then(|| {
                libc::timer_settime(timer, 0, &period, ptr::null_mut());
                Self(timer)
            })
        }
    }
}

impl Drop for CpuTimer {
    fn drop(&mut self) {
        // SAFETY: the timer is ours, and is not used again.
        unsafe { libc::timer_delete(self.0) };
    }
}
