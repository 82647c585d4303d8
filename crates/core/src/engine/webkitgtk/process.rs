//! Which web process serves a page. WebKit does not say, so we note the ones that it starts, and when.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use gtk::{gio, glib, prelude::*};
use webkit2gtk::{WebView, WebViewExt};

use super::ui_thread::{self, guarded};
use super::view::{Page, View};
use super::{children, memory};
use crate::engine::{Done, ViewEvent};

pub(super) const PROGRAM: &str = "WebKitWebProcess";
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

thread_local! {
    static LAUNCHED: RefCell<Option<gio::Subprocess>> = RefCell::default();
    /// The children that have shown a document, and so are past their start.
    static STARTED: RefCell<HashSet<u32>> = RefCell::default();
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WebProcess {
    number: u64,
    /// Our own child: the web process, or the sandbox around it.
    child: Option<u32>,
}

impl WebProcess {
    fn new(child: Option<u32>) -> Self {
        static LAST_NUMBER: AtomicU64 = AtomicU64::new(0);
        Self { number: LAST_NUMBER.fetch_add(1, Ordering::Relaxed), child }
    }

    fn just_launched() -> Option<Self> {
        LAUNCHED.take().map(|child| Self::new(child.identifier().and_then(|id| id.parse().ok())))
    }

    /// Reads files, so it is not for the UI thread.
    pub fn pid(self) -> Option<u32> {
        children::program_of(self.child?)
    }
}

impl View {
    /// Answers once the page's process has had a free moment.
    pub fn ping(&self, done: Done<()>) {
        self.with_page(done, |page, done| ping(&page.webview, || done.answer(Ok(()))));
    }

    /// Answers after `ViewEvent::Crashed`.
    pub fn end_process(&self, done: Done<()>) {
        self.with_page(done, |page, done| {
            page.webview.terminate_web_process();
            done.answer(Ok(()));
        });
    }
}

/// Unlike a script, this question needs no document and fakes no gesture.
pub(super) fn ping(webview: &WebView, answered: impl FnOnce() + 'static) {
    webview.can_execute_editing_command("Ping", gio::Cancellable::NONE, |_| guarded(answered));
}

/// Kills a process that nothing needs any more, and runs `destroy` once its view has heard of that.
///
/// When WebKit hangs up first, it often keeps the connection's thread and descriptor for good, and a process that
/// is stuck in a script lasts ten seconds more.
pub(super) fn end_before(process: Option<WebProcess>, webview: &WebView, destroy: impl FnOnce() + 'static) {
    let child = process.and_then(|process| process.child);
    let has_started = |child| STARTED.with_borrow_mut(|started| started.remove(&child));
    if child.is_none_or(|child| has_started(child) || !children::of_this_thread().contains(&child)) {
        return kill_before(child, webview, destroy);
    }
    // The end of a process that is still starting is a fatal error to WebKit.
    let view = webview.clone();
    ping(webview, move || kill_before(child, &view, destroy));
}

pub(super) fn note_commit(page: &Page) {
    STARTED.with_borrow_mut(|started| started.extend(page.process.get().and_then(|process| process.child)));
}

/// Call when the page's process has ended.
pub(super) fn forget(page: &Page) {
    let child = page.process.take().and_then(|process| process.child);
    STARTED.with_borrow_mut(|started| child.map(|child| started.remove(&child)));
}

fn kill_before(child: Option<u32>, webview: &WebView, destroy: impl FnOnce() + 'static) {
    let Some(child) = child.filter(|child| children::of_this_thread().contains(child)) else {
        return destroy();
    };
    children::kill(child);
    let pending = Rc::new(Cell::new(Some(destroy)));
    let finish = move || guarded(|| _ = pending.take().map(|destroy| destroy()));
    glib::timeout_add_local_once(TIME_TO_EXIT, finish.clone());
    webview.connect_web_process_terminated(move |_, _| _ = glib::idle_add_local_once(finish.clone()));
}

pub(super) fn cause_of_death(page: &Page) -> String {
    memory::cause_of_death(page.process.get().and_then(|process| process.child))
}

pub(super) fn note_launch(child: gio::Subprocess) {
    LAUNCHED.set(Some(child));
}

pub(super) fn connect(page: &Rc<Page>) {
    // A page gets another id when a navigation moves it to another process.
    let handle = page.handle();
    page.webview.connect_notify_local(Some("page-id"), move |_, _| {
        handle.with(|page| assign(page, WebProcess::new(None)));
    });
}

/// Runs `load`, during which WebKit starts a process for a page that has none.
pub(super) fn launching<T>(page: &Page, load: impl FnOnce() -> T) -> T {
    let (outcome, process) = launched_by(load);
    process.inspect(|&process| assign(page, process));
    outcome
}

pub(super) fn launched_by<T>(work: impl FnOnce() -> T) -> (T, Option<WebProcess>) {
    LAUNCHED.take();
    (work(), WebProcess::just_launched())
}

/// A popup is in its opener's process, unless WebKit starts one as soon as it has been handed the popup.
pub(super) fn inherit(popup: &Rc<Page>, opener: &Page) {
    LAUNCHED.take();
    let (handle, shared) = (popup.handle(), opener.process.get());
    ui_thread::run_next(move || {
        handle.with(|popup| WebProcess::just_launched().or(shared).map(|process| assign(popup, process)));
    });
}

pub(super) fn assign(page: &Page, process: WebProcess) {
    page.process.set(Some(process));
    page.emit(ViewEvent::Process(process));
}
