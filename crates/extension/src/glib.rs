//! The functions of GLib that we use. The web process has loaded it already.

use core::ffi::{c_char, c_int, c_uint, c_ulong, c_void};

pub const PRIORITY_HIGH: c_int = -100;

pub type Source = *mut c_void;
/// Room for a `GSource`, and to spare.
pub type SourceHeader = [usize; 32];

#[repr(C)]
pub struct SourceFuncs {
    pub prepare: unsafe extern "C" fn(Source, timeout_ms: &mut c_int) -> c_int,
    pub check: unsafe extern "C" fn(Source) -> c_int,
    pub unused: [usize; 4],
}

unsafe extern "C" {
    pub safe fn g_get_monotonic_time() -> i64;
    pub fn g_main_context_find_source_by_id(context: *mut c_void, id: c_uint) -> Source;
    pub fn g_signal_connect_data(
        instance: *mut c_void,
        signal: *const c_char,
        handler: extern "C" fn(),
        data: *mut c_void,
        destroy: Option<extern "C" fn()>,
        flags: c_int,
    ) -> c_ulong;
    pub fn g_source_attach(source: Source, context: *mut c_void) -> c_uint;
    pub fn g_source_destroy(source: Source);
    pub fn g_source_get_name(source: Source) -> *const c_char;
    pub fn g_source_get_ready_time(source: Source) -> i64;
    pub fn g_source_is_destroyed(source: Source) -> c_int;
    pub fn g_source_new(functions: &'static SourceFuncs, size: c_uint) -> Source;
    pub fn g_source_ref(source: Source) -> Source;
    pub fn g_source_set_priority(source: Source, priority: c_int);
    pub fn g_source_set_ready_time(source: Source, time: i64);
    pub fn g_source_unref(source: Source);
}
