//! A session's first view, and one kept ready for the next session, which has loaded nothing and is used once.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use gtk::gio::Cancellable;
use gtk::{glib, prelude::*};
use webkit2gtk::WebViewExt;
use wry::{WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::process::{self, WebProcess};
use super::scratch::Scratch;
use super::ui_thread::{self, guarded};
use super::{capacity, extension, preferences, rehearsal, view};
use crate::{Error, Result};

/// Lets the session that took the last one load its first page in peace.
const REFILL_DELAY: Duration = Duration::from_millis(100);
const LIFETIME: Duration = Duration::from_secs(300);
const LIFETIME_ALONE: Duration = Duration::from_secs(2);

thread_local! {
    static SPARE: RefCell<Option<(String, FirstView)>> = RefCell::default();
    static TAKEN: Cell<u64> = Cell::default();
}

/// wry's view, with an ephemeral context of its own.
pub(super) struct FirstView {
    pub window: gtk::OffscreenWindow,
    pub owner: wry::WebView,
    pub process: Option<WebProcess>,
}

impl FirstView {
    fn new() -> Result<Self> {
        let window = gtk::OffscreenWindow::new();
        let builder = WebViewBuilder::new().with_incognito(true).with_focused(false).with_devtools(false);
        let owner = builder
            .with_extensions_path(extension::folder(Scratch::get()?))
            .build_gtk(&window)
            .map_err(|cause| Error::internal(format!("cannot make a view: {cause}")))?;
        ui_thread::stop_at_exit();
        Ok(Self { window, owner, process: None })
    }

    /// The spare, if it speaks this language. From the second session on, another is made ready.
    pub fn take(language: String) -> Result<Self> {
        let taken = TAKEN.get() + 1;
        TAKEN.set(taken);
        let spare = SPARE.with_borrow_mut(|spare| spare.take_if(|(spoken, _)| *spoken == language));
        discard();
        if taken > 1 {
            after(REFILL_DELAY, move || {
                prepare(language);
                rehearse_once_started();
            });
        }
        spare.map_or_else(Self::new, |(_, view)| Ok(view))
    }
}

/// Starts a web process, which is most of the time that a session takes to open.
pub(super) fn prepare(language: String) {
    let Ok(mut view) = capacity::check().and_then(|()| FirstView::new()) else { return };
    let webview = view.owner.webview();
    view::configure(&webview);
    preferences::speak(&language);
    // Unlike a blank page, this leaves no history.
    let start = || webview.evaluate_javascript("", None, None, Cancellable::NONE, drop);
    view.process = process::launched_by(start).1;
    SPARE.set(Some((language, view)));
    after(LIFETIME, discard);
}

/// Only if no session has taken it by then.
fn rehearse_once_started() {
    let Some(webview) = SPARE.with_borrow(|spare| Some(spare.as_ref()?.1.owner.webview())) else { return };
    let (taken, ready) = (TAKEN.get(), webview.clone());
    process::ping(&webview, move || {
        if TAKEN.get() == taken && SPARE.with_borrow(Option::is_some) {
            rehearsal::start_beside(&ready);
        }
    });
}

/// A host that has closed its last session expects no process to stay, unless it opens another at once.
pub(super) fn discard_soon() {
    after(LIFETIME_ALONE, discard);
}

fn discard() {
    if let Some((_, view)) = SPARE.take() {
        process::end_before(view.process, &view.owner.webview(), move || {
            // SAFETY: nothing else has used the window or its view.
            unsafe { view.window.destroy() };
            drop(view);
        });
    }
}

/// Runs `task` later, unless a session opens meanwhile.
fn after(delay: Duration, task: impl FnOnce() + 'static) {
    let taken = TAKEN.get();
    glib::timeout_add_local_once(delay, move || guarded(|| _ = (TAKEN.get() == taken).then(task)));
}
