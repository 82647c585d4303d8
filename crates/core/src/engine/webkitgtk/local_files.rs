//! Keeps a session's local pages to some folders. Otherwise one could show any file in a frame or an image.
//!
//! WebKit asks before it loads a document. Other resources only a content filter can stop.

use std::cell::RefCell;
use std::ffi::CStr;
use std::rc::Rc;

use serde_json::{Value, json};
use url::Url;
use webkit2gtk::{UserContentManagerExt, WebViewExt};

use super::content_filter::{self, Filter};
use super::view::{Page, View};
use crate::confinement::Folders;
use crate::engine::{Done, LoadEvent};

const FILTER: &CStr = c"local-files";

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
                Some(folders) => Filter::compile(FILTER, rules(&folders), move |filter| {
                    done.answer(filter.map(|filter| set(Some((folders, filter)))))
                }),
                None => {
                    set(None);
                    done.answer(Ok(()));
                }
            }
        });
    }
}

pub(super) fn apply(page: &Page) {
    match (&*page.profile.file_limit.0.borrow(), page.webview.user_content_manager()) {
        (Some((_, filter)), _) => filter.add_to(&page.webview),
        (None, Some(manager)) => manager.remove_filter_by_id(&FILTER.to_string_lossy()),
        (None, None) => {}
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
    let allowed = folders
        .paths()
        .iter()
        .filter_map(|folder| Url::from_directory_path(folder).ok())
        .map(|url| rule("ignore-previous-rules", &format!("^{}", content_filter::literal(url.as_str()))));
    // `..%2F` would climb out once it is decoded.
    [rule("block", "^file:")]
        .into_iter()
        .chain(allowed)
        .chain([rule("block", "^file:[^?#]*%2[fF]")])
        .collect()
}
