//! The localStorage of any origin, reached without a request.
//!
//! WebKit can neither read it nor list its origins. So we note each origin that a window shows, and visit
//! it in a spare view, with an empty document that claims its address.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use gtk::gio::Cancellable;
use gtk::glib;
use gtk::prelude::*;
use javascriptcore::ValueExt;
use webkit2gtk::{LoadEvent, UserContentManager, WebView, WebViewExt};

use super::ui_thread::guarded;
use super::view::{self, Page, View};
use crate::engine::Done;
use crate::state::origin_of;
use crate::{Error, ErrorCode, Result};

/// `getItem`, because a name such as `length` is hidden from the object's own keys.
const MERGE: &str = "
    for (const [name, value] of Object.entries(JSON.parse(items))) localStorage.setItem(name, value);
    const names = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at));
    const held = names.map((name) => [name.toWellFormed(), localStorage.getItem(name).toWellFormed()]);
    return JSON.stringify(Object.fromEntries(held));";

#[derive(Default)]
pub(super) struct Origins(RefCell<BTreeSet<String>>);

pub(super) fn connect(page: &Rc<Page>) {
    let handle = page.handle();
    page.webview.connect_load_changed(move |webview, event| {
        let origin = webview.uri().filter(|_| event == LoadEvent::Committed).and_then(|url| origin_of(&url));
        handle.with(|page| page.profile.origins.0.borrow_mut().extend(origin));
    });
}

impl View {
    /// Every origin for which the session may have stored something.
    pub fn origins(&self, done: Done<Vec<String>>) {
        self.with_page(done, |page, done| {
            done.answer(Ok(page.profile.origins.0.borrow().iter().cloned().collect()))
        });
    }

    /// Adds items to each origin's localStorage, and answers with all that each then holds. Items are JSON objects.
    pub fn merge_storage(&self, additions: Vec<(String, String)>, done: Done<Vec<String>>) {
        self.with_page(done, |page, done| {
            page.profile.origins.0.borrow_mut().extend(additions.iter().map(|(origin, _)| origin.clone()));
            let spare = view::beside(&page.webview, &UserContentManager::new());
            let tour = Rc::new(RefCell::new(Tour {
                spare: spare.clone(),
                additions,
                held: Vec::new(),
                done: Some(done),
            }));
            let arrived = tour.clone();
            spare.connect_load_changed(move |_, event| {
                if event == LoadEvent::Finished {
                    guarded(|| merge(&arrived));
                }
            });
            let stopped = tour.clone();
            spare.connect_web_process_terminated(move |_, _| {
                let error = Error::new(ErrorCode::PageCrashed, "the page's process ended");
                guarded(|| stopped.borrow_mut().end(Err(error)));
            });
            tour.borrow_mut().go_on();
        });
    }
}

/// The spare view's handlers keep it alive until it ends.
struct Tour {
    spare: WebView,
    additions: Vec<(String, String)>,
    held: Vec<String>,
    done: Option<Done<Vec<String>>>,
}

impl Tour {
    fn go_on(&mut self) {
        match self.additions.get(self.held.len()) {
            Some((origin, _)) => self.spare.load_html("", Some(origin)),
            None => {
                let held = std::mem::take(&mut self.held);
                self.end(Ok(held));
            }
        }
    }

    fn end(&mut self, outcome: Result<Vec<String>>) {
        let Some(done) = self.done.take() else { return };
        done.answer(outcome);
        let spare = self.spare.clone();
        // SAFETY: nothing uses the view once its tour has ended, and its signal has returned by then.
        glib::idle_add_local_once(move || unsafe { spare.destroy() });
    }
}

fn merge(shared: &Rc<RefCell<Tour>>) {
    let tour = shared.borrow();
    let Some((origin, items)) = tour.additions.get(tour.held.len()).filter(|_| tour.done.is_some()) else {
        return;
    };
    let arguments = glib::VariantDict::new(None);
    arguments.insert("items", items);
    let (shared, origin) = (shared.clone(), origin.clone());
    let finish = move |result: Result<javascriptcore::Value, glib::Error>| {
        guarded(|| {
            let mut tour = shared.borrow_mut();
            match result {
                Ok(json) => {
                    tour.held.push(json.to_str().into());
                    tour.go_on();
                }
                Err(cause) => {
                    let message = format!("cannot use the localStorage of {origin}: {}", cause.message());
                    tour.end(Err(Error::new(ErrorCode::ActionFailed, message)));
                }
            }
        });
    };
    tour.spare.call_async_javascript_function(
        MERGE,
        Some(&arguments.end()),
        None,
        None,
        Cancellable::NONE,
        finish,
    );
}
