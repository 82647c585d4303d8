//! Cuts pages off from the display's clipboard and primary selection.
//!
//! WebKit has one of each for all its pages, shared with the desktop, and no setting to change that. It
//! reaches them through `GtkClipboard`, so we make that class keep nothing and find nothing.

use std::ffi::{c_uint, c_void};
use std::mem;

use gtk::gdk::ffi::GdkAtom;
use gtk::glib::ffi::{GFALSE, gboolean, gpointer};
use gtk::glib::gobject_ffi::{GObjectClass, GTypeQuery, g_type_class_ref, g_type_query};
use gtk::glib::translate::{IntoGlib, ToGlibPtr};
use gtk::prelude::*;
use gtk::{Clipboard, ffi, gdk};
use once_cell::sync::OnceCell;

use crate::{Error, ErrorCode, Result};

type SetContents = unsafe extern "C" fn(
    *mut ffi::GtkClipboard,
    gpointer,
    c_uint,
    gpointer,
    gpointer,
    gpointer,
    gboolean,
) -> gboolean;
type RequestContents = unsafe extern "C" fn(*mut ffi::GtkClipboard, GdkAtom, gpointer, gpointer);

/// `GtkClipboardClass`, which is private but final: GTK 3 takes no more changes.
#[repr(C)]
struct ClipboardClass {
    parent: GObjectClass,
    set_contents: SetContents,
    clear: *const c_void,
    request_contents: RequestContents,
    set_can_store: *const c_void,
    store: *const c_void,
    owner_change: *const c_void,
}

static REQUEST_CONTENTS: OnceCell<RequestContents> = OnceCell::new();

pub fn disconnect() -> Result<()> {
    let class_type = Clipboard::static_type().into_glib();
    // SAFETY: the class is only written to if it has our layout's size, and our reference keeps it for good.
    unsafe {
        let mut query: GTypeQuery = mem::zeroed();
        g_type_query(class_type, &mut query);
        if query.class_size as usize != size_of::<ClipboardClass>() {
            let message = "this build of GTK cannot keep pages away from the desktop's clipboard";
            return Err(Error::new(ErrorCode::PlatformNotSupported, message));
        }
        let class = &mut *g_type_class_ref(class_type).cast::<ClipboardClass>();
        REQUEST_CONTENTS.get_or_init(|| class.request_contents);
        (class.set_contents, class.request_contents) = (keep_nothing, find_nothing);
    }
    Ok(())
}

extern "C" fn keep_nothing(
    _: *mut ffi::GtkClipboard,
    _: gpointer,
    _: c_uint,
    _: gpointer,
    _: gpointer,
    _: gpointer,
    _: gboolean,
) -> gboolean {
    GFALSE
}

/// Asks a selection that nobody owns, so that GTK itself delivers the empty answer.
unsafe extern "C" fn find_nothing(
    _: *mut ffi::GtkClipboard,
    target: GdkAtom,
    callback: gpointer,
    data: gpointer,
) {
    let unowned = Clipboard::get(&gdk::Atom::intern("AGENT_DOCK_NO_SELECTION"));
    if let Some(request_contents) = REQUEST_CONTENTS.get() {
        // SAFETY: the arguments are GTK's own, for another live clipboard.
        unsafe { request_contents(unowned.to_glib_none().0, target, callback, data) };
    }
}
