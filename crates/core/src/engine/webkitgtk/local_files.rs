//! Keeps a session's local pages to some folders. Otherwise one could show any file in a frame or an image.
//!
//! WebKit asks before it loads a document. Other resources only a content filter can stop.

use std::cell::RefCell;
use std::ffi::CString;
use std::os::unix::ffi::OsStringExt;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use gtk::glib::translate::{ToGlibPtr, from_glib_full};
use gtk::{gio, glib};
use serde_json::{Value, json};
use url::Url;
use webkit2gtk::{UserContentManagerExt, WebViewExt, ffi};

use super::scratch::Scratch;
use super::ui_thread::guarded;
use super::view::{Page, View, engine_error};
use crate::confinement::Folders;
use crate::engine::{Done, LoadEvent};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct FileLimit(RefCell<Option<(Folders, Filter)>>);

impl View {
    /// For every page of this one's session, now and later. None lifts the limit.
    pub fn confine(&self, folders: Option<Folders>, done: Done<()>) {
        self.with_page(done, move |page, done| {
            let profile = page.profile.clone();
            if profile.file_limit.0.borrow().as_ref().map(|(folders, _)| folders) == folders.as_ref() {
                return done.answer(Ok(()));
            }
            let set = move |limit| {
                profile.file_limit.0.replace(limit);
                Page::all()
                    .iter()
                    .filter(|page| Rc::ptr_eq(&page.profile, &profile))
                    .for_each(|page| apply(page));
            };
            match folders {
                Some(folders) => Filter::compile(
                    rules(&folders),
                    Box::new(move |filter| done.answer(filter.map(|filter| set(Some((folders, filter)))))),
                ),
                None => {
                    set(None);
                    done.answer(Ok(()));
                }
            }
        });
    }
}

pub(super) fn apply(page: &Page) {
    let Some(manager) = page.webview.user_content_manager() else { return };
    match &*page.profile.file_limit.0.borrow() {
        // SAFETY: both are live. The manager takes its own reference, and replaces a filter of the same name.
        Some((_, filter)) => unsafe {
            ffi::webkit_user_content_manager_add_filter(manager.to_glib_none().0, filter.0.as_ptr())
        },
        None => manager.remove_all_filters(),
    }
}

/// Whether a frame must not go to `url`. It reports the refusal.
pub(super) fn refuses(page: &Page, url: &str) -> bool {
    let is_outside =
        page.profile.file_limit.0.borrow().as_ref().is_some_and(|(folders, _)| folders.exclude(url));
    if is_outside {
        page.report(LoadEvent::Blocked {
            url: url.into(),
            reason: "it is outside the allowed folders".into(),
        });
    }
    is_outside
}

fn rules(folders: &Folders) -> Value {
    let rule = |action: &str, pattern: &str| json!({"action": {"type": action}, "trigger": {"url-filter": pattern, "url-filter-is-case-sensitive": true}});
    let escape =
        |letter: char| if ".*+?^$()[]{}|\\".contains(letter) { format!("\\{letter}") } else { letter.into() };
    let allowed =
        folders.paths().iter().filter_map(|folder| Url::from_directory_path(folder).ok()).map(|url| {
            rule(
                "ignore-previous-rules",
                &format!("^{}", url.as_str().chars().map(escape).collect::<String>()),
            )
        });
    // `..%2F` would climb out once it is decoded.
    [rule("block", "^file:")]
        .into_iter()
        .chain(allowed)
        .chain([rule("block", "^file:[^?#]*%2[fF]")])
        .collect()
}

struct Filter(NonNull<ffi::WebKitUserContentFilter>);

type Compiled = Box<dyn FnOnce(Result<Filter>)>;

impl Filter {
    fn compile(rules: Value, then: Compiled) {
        // A store of its own, since a filter is read from its file for as long as it is used.
        let folder =
            Scratch::get().map(|scratch| scratch.folder.join(format!("filter-{:x}", fastrand::u64(..))));
        let folder = match folder
            .and_then(|folder| CString::new(folder.into_os_string().into_vec()).map_err(Error::internal))
        {
            Ok(folder) => folder,
            Err(error) => return then(Err(error)),
        };
        let source = glib::Bytes::from_owned(rules.to_string());
        // SAFETY: the call keeps the store and the source until it calls `finish`, once, with the box.
        unsafe {
            let store = ffi::webkit_user_content_filter_store_new(folder.as_ptr());
            let (name, then) = (c"local-files".as_ptr(), Box::into_raw(Box::new(then)).cast());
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
