//! What WebKit loads into each web process to spare it needless work. Pages behave the same without it.

#![no_std]

mod glib;
mod graphics;
mod pacing;

use core::ffi::c_void;
use core::ptr;

/// # Safety
/// For WebKit to call once, on the main thread, with its `WebKitWebExtension`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn webkit_web_extension_initialize(extension: *mut c_void) {
    graphics::defer_driver();
    // SAFETY: the extension has this signal, whose handler may ignore its arguments.
    unsafe {
        glib::g_signal_connect_data(
            extension,
            c"page-created".as_ptr(),
            pacing::watch_newest_page,
            ptr::null_mut(),
            None,
            0,
        );
    }
}

#[panic_handler]
fn end_process(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
