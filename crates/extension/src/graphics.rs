//! Loads the graphics driver only for a page that uses WebGL.
//!
//! WebKit 2.50 initialises EGL for each new page, just before it reads our setting against compositing. Mesa and
//! LLVM then take 45 MB. WebGL initialises the display again by itself, so that first call can be left undone.

use core::ffi::{c_uint, c_void};

const AFFECTED_VERSION: (c_uint, c_uint) = (2, 50);
const EGL_VERSION: (i32, i32) = (1, 5);

type Initialize = extern "C" fn(*mut c_void, Option<&mut i32>, Option<&mut i32>) -> c_uint;

unsafe extern "C" {
    /// WebKit calls EGL through libepoxy's pointers. ANGLE, which runs WebGL, does not.
    static mut epoxy_eglInitialize: Initialize;
    safe fn webkit_get_major_version() -> c_uint;
    safe fn webkit_get_minor_version() -> c_uint;
}

pub fn defer_driver() {
    if (webkit_get_major_version(), webkit_get_minor_version()) == AFFECTED_VERSION {
        // SAFETY: the process has no page yet, so no thread is using EGL.
        unsafe { epoxy_eglInitialize = initialize_nothing };
    }
}

extern "C" fn initialize_nothing(_: *mut c_void, major: Option<&mut i32>, minor: Option<&mut i32>) -> c_uint {
    if let (Some(major), Some(minor)) = (major, minor) {
        (*major, *minor) = EGL_VERSION;
    }
    1
}
