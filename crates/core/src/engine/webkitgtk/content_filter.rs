//! WebKit's content filters, which the bindings lack.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::ptr::{self, NonNull};

use gtk::glib::translate::{ToGlibPtr, from_glib_full};
use gtk::{gio, glib};
use serde_json::Value;
use webkit2gtk::{WebView, WebViewExt, ffi};

use super::scratch::Scratch;
use super::ui_thread::guarded;
use super::view::engine_error;
use crate::{Error, Result};

/// The pattern that matches just this text.
pub(super) fn literal(text: &str) -> String {
    let escape =
        |letter: char| if ".*+?^$()[]{}|\\".contains(letter) { format!("\\{letter}") } else { letter.into() };
    text.chars().map(escape).collect()
}

pub(super) struct Filter(NonNull<ffi::WebKitUserContentFilter>);

type Compiled = Box<dyn FnOnce(Result<Filter>)>;

impl Filter {
    /// It replaces a filter of the same name.
    pub fn add_to(&self, webview: &WebView) {
        let Some(manager) = webview.user_content_manager() else { return };
        // SAFETY: both are live, and the manager takes its own reference.
        unsafe { ffi::webkit_user_content_manager_add_filter(manager.to_glib_none().0, self.0.as_ptr()) };
    }

    pub fn compile(name: &CStr, rules: Value, then: impl FnOnce(Result<Self>) + 'static) {
        let made = Scratch::get().and_then(|scratch| {
            tempfile::tempdir_in(&scratch.folder)
                .map_err(|cause| Error::file("make a temporary folder", &cause))
        });
        let store = match made {
            Ok(store) => store,
            Err(error) => return then(Err(error)),
        };
        let folder = CString::new(store.path().as_os_str().as_bytes()).unwrap_or_default();
        // A compiled filter stays mapped, and so outlasts its file.
        let then: Compiled = Box::new(move |filter| {
            drop(store);
            then(filter)
        });
        let source = glib::Bytes::from_owned(rules.to_string());
        // SAFETY: the call keeps the store and the source until it calls `finish`, once, with the box.
        unsafe {
            let store = ffi::webkit_user_content_filter_store_new(folder.as_ptr());
            let (name, then) = (name.as_ptr(), Box::into_raw(Box::new(then)).cast());
            ffi::webkit_user_content_filter_store_save(
                store,
                name,
                source.to_glib_none().0,
                ptr::null_mut(),
                Some(finish),
                then,
            );
            glib::gobject_ffi::g_object_unref(store.cast());
        }
    }
}

unsafe extern "C" fn finish(
    store: *mut glib::gobject_ffi::GObject,
    result: *mut gio::ffi::GAsyncResult,
    then: glib::ffi::gpointer,
) {
    let mut error = ptr::null_mut();
    // SAFETY: these are what `Filter::compile` passed, and we own the filter or else the error.
    let (then, filter) = unsafe {
        let filter = ffi::webkit_user_content_filter_store_save_finish(store.cast(), result, &mut error);
        (
            Box::from_raw(then.cast::<Compiled>()),
            NonNull::new(filter).map(Filter).ok_or_else(|| engine_error(from_glib_full(error))),
        )
    };
    guarded(|| then(filter));
}

impl Drop for Filter {
    fn drop(&mut self) {
        // SAFETY: this is our own reference.
        unsafe { ffi::webkit_user_content_filter_unref(self.0.as_ptr()) };
    }
}
