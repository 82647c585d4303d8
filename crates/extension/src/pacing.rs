//! Holds a page's painting back until its process has a quiet moment.
//!
//! Without compositing, WebKit paints on the main thread as soon as anything changes: between the press and the
//! release of a click, after every key, and ahead of our next request. One paint afterwards shows the same.

use core::ffi::{CStr, c_int, c_uint};
use core::ptr;

use crate::glib::{self, Source, SourceFuncs, SourceHeader};

/// Longer than the gaps between the messages of an action.
const QUIET_US: i64 = 2000;
/// A process that never pauses still draws 20 frames a second.
const LONGEST_HOLD_US: i64 = 50_000;
const TIMER_NAME: &[u8] = b"::DisplayTimer";
/// How many sources making a page may add after its timer.
const MOST_LATER_SOURCES: usize = 1000;

// A timer's ready time tells its state. WebKit leaves a started timer alone, unless it stops it.
const STARTED: i64 = 0;
const RELEASED: i64 = 1;
const HELD: i64 = 1 << 60;

static WATCHER: SourceFuncs = SourceFuncs { prepare: before_waiting, check: after_waiting, unused: [0; 4] };

/// A source that never fires, but hears each turn of the main loop.
#[repr(C)]
struct Watcher {
    header: SourceHeader,
    timer: Source,
    held_since: i64,
    waiting_since: i64,
}

/// Finds the page's timer by its name. Where WebKit has none by that name, the page paints as usual.
pub extern "C" fn watch_newest_page() {
    // SAFETY: the sources made since the timer are the page's own, which only this thread ends. GLib gives null for
    // an id whose source has ended. The context keeps our source.
    unsafe {
        let source = glib::g_source_new(&WATCHER, size_of::<Watcher>() as c_uint);
        glib::g_source_set_priority(source, glib::PRIORITY_HIGH);
        let earlier_ids = (1..glib::g_source_attach(source, ptr::null_mut())).rev().take(MOST_LATER_SOURCES);
        let is_timer = |&other: &Source| {
            let name = if other.is_null() { ptr::null() } else { glib::g_source_get_name(other) };
            !name.is_null() && CStr::from_ptr(name).to_bytes().ends_with(TIMER_NAME)
        };
        match earlier_ids.map(|id| glib::g_main_context_find_source_by_id(ptr::null_mut(), id)).find(is_timer)
        {
            Some(timer) => (*source.cast::<Watcher>()).timer = glib::g_source_ref(timer),
            None => glib::g_source_destroy(source),
        }
        glib::g_source_unref(source);
    }
}

unsafe extern "C" fn before_waiting(source: Source, timeout_ms: &mut c_int) -> c_int {
    let (watcher, now) = (source.cast::<Watcher>(), glib::g_get_monotonic_time());
    *timeout_ms = -1;
    // SAFETY: GLib passes a watcher, which holds a reference to its timer until it is destroyed.
    unsafe {
        let timer = (*watcher).timer;
        if glib::g_source_is_destroyed(timer) != 0 {
            glib::g_source_unref(timer);
            glib::g_source_destroy(source);
            return 0;
        }
        if glib::g_source_get_ready_time(timer) == STARTED {
            glib::g_source_set_ready_time(timer, HELD);
            (*watcher).held_since = now;
        }
        if glib::g_source_get_ready_time(timer) == HELD {
            (*watcher).waiting_since = now;
            *timeout_ms = (QUIET_US / 1000) as c_int;
        }
    }
    0
}

unsafe extern "C" fn after_waiting(source: Source) -> c_int {
    let now = glib::g_get_monotonic_time();
    // SAFETY: GLib passes a watcher that has not been destroyed, and so still holds its timer.
    unsafe {
        let Watcher { timer, held_since, waiting_since, .. } = *source.cast();
        let is_due = now - waiting_since >= QUIET_US || now - held_since >= LONGEST_HOLD_US;
        if is_due && glib::g_source_get_ready_time(timer) == HELD {
            glib::g_source_set_ready_time(timer, RELEASED);
        }
    }
    0
}
