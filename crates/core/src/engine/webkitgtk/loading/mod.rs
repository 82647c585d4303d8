//! Starts loads, and reports the progress of ours and of the page's own.

mod policy;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use gtk::gio::IOErrorEnum;
use gtk::glib;
use webkit2gtk::{
    BackForwardListExt, BackForwardListItemExt, NetworkError, PluginError, PolicyError, URIResponseExt,
    WebResource, WebResourceExt, WebViewExt,
};

use super::certificates::certificate_faults;
use super::view::{Page, View};
use super::{capacity, flood, host_limit, memory, network_process, process, ui_thread};
use crate::engine::{CONNECTION_GIVEN_UP, Destination, Done, LoadEvent, Revisit, ViewEvent};
use crate::{Delivery, Error, ErrorCode, Result, address};

#[derive(Default)]
pub(super) struct LoadTracker {
    /// The navigation that was allowed last. WebKit does not say which frame it is for.
    expected: RefCell<Option<Expected>>,
    /// Until a load commits, the view's address is not its document's.
    provisional: Cell<bool>,
    /// The address that the latest load started with.
    started_with: RefCell<String>,
    /// Our own request is in the view's address but has not been looked at yet.
    requesting: Cell<bool>,
    own: RefCell<Option<OwnLoad>>,
    /// What the page asked for between our request and the latest start: for a child frame, or in place of ours.
    rival: RefCell<Option<String>>,
    /// The network process had ended before our request, which WebKit may not have noticed.
    began_cut_off: Cell<bool>,
    /// Our request is for a page of the history; whether that may post a form again.
    revisiting: Cell<Option<bool>>,
    /// The main frame's response is being saved, so the end of its load is no failure.
    downloading: Cell<bool>,
    /// How many things keep back the news that a load has finished, and whether it has.
    postponements: Cell<u32>,
    has_finished: Cell<bool>,
    /// The requests in flight.
    requests: RefCell<HashSet<WebResource>>,
}

/// How far our own load has come before its commit. Any move of the page that is being left cancels it.
#[derive(Clone, PartialEq)]
enum OwnLoad {
    /// The page's process has yet to ask about this address.
    Sent(String),
    Allowed(String),
    /// The process may never ask about a page of the history.
    Revisiting,
    Started,
}

struct Expected {
    url: String,
    by_input: bool,
}

impl LoadTracker {
    /// Works out whose load has started at `started_at`. True if it is the page's own, in place of ours.
    fn note_start(&self, started_at: &str) -> bool {
        let latest = self.expected.take().map(|expected| expected.url);
        let mut rival = None;
        let own = self.own.take().map(|own| match (&own, latest) {
            // A load of the page's own has crossed our request, which is still to come.
            (OwnLoad::Sent(url), Some(latest))
                if address::without_credentials(&latest) != address::without_credentials(url) =>
            {
                own
            }
            (OwnLoad::Allowed(url), Some(latest)) if latest != *url => {
                rival = Some(latest);
                OwnLoad::Started
            }
            _ => OwnLoad::Started,
        });
        let is_displaced = rival.as_deref() == Some(started_at);
        self.own.replace(own);
        self.rival.replace(rival);
        is_displaced
    }
}

impl View {
    /// Answers once the load is in hand, and so after `LoadEvent::Busy(true)`.
    pub fn navigate(&self, destination: Destination, done: Done<()>) {
        self.with_page(done, move |page, done| {
            if page.process.get().is_none()
                && let Err(error) = capacity::check()
            {
                return done.answer(Err(error.or_delivery(Delivery::NotDelivered)));
            }
            page.loading.began_cut_off.set(network_process::has_ended());
            page.loading.requesting.set(true);
            page.report(LoadEvent::Ordered);
            let started = process::launching(page, || start(page, destination));
            done.answer(started.inspect_err(|_| page.loading.requesting.set(false)));
        });
    }

    pub fn stop_loading(&self) {
        self.with_page(Done::<()>::new(drop), |page, _| {
            page.stop_following_own_load();
            page.webview.stop_loading();
        });
    }
}

fn start(page: &Page, destination: Destination) -> Result<()> {
    let webview = &page.webview;
    let (to, resubmit) = match destination {
        Destination::History { to, resubmit } => (to, resubmit),
        Destination::Url(url) => {
            page.loading.revisiting.set(None);
            webview.load_uri(&url);
            page.loading.own.replace(webview.uri().map(|url| OwnLoad::Sent(url.into())));
            return Ok(());
        }
    };
    let (offset, missing) = match to {
        Revisit::Back => (-1, "there is no earlier page in this window's history"),
        Revisit::Forward => (1, "there is no later page in this window's history"),
        Revisit::Reload => (0, "this window has not loaded a page"),
    };
    let item = webview.back_forward_list().and_then(|list| list.nth_item(offset));
    let missing = || Error::new(ErrorCode::NavigationFailed, missing).or_delivery(Delivery::NotDelivered);
    let item = item.ok_or_else(missing)?;
    page.loading.revisiting.set(Some(resubmit));
    page.loading.own.replace(Some(OwnLoad::Revisiting));
    if offset == 0 {
        webview.reload()
    } else {
        webview.go_to_back_forward_list_item(&item)
    }
    Ok(())
}

/// Other schemes load no resource, so nothing would end a wait for them.
pub(super) fn is_fetched(url: &str) -> bool {
    ["http:", "https:", "file:", "blob:"].iter().any(|scheme| url.starts_with(scheme))
}

/// Whether an address is for another program.
pub(super) fn is_external(url: &str) -> bool {
    // `webkit-` covers the engine's own viewers.
    let own = ["about:", "data:", "javascript:", "webkit-"];
    !url.is_empty() && !is_fetched(url) && !own.iter().any(|scheme| url.starts_with(scheme))
}

impl Page {
    pub(super) fn report(&self, event: LoadEvent) {
        self.emit(ViewEvent::Load(event));
    }

    fn address(&self) -> String {
        address::without_credentials(&self.webview.uri().unwrap_or_default())
    }

    fn report_move(&self) {
        if !self.loading.provisional.get() && !self.loading.requesting.get() {
            self.report(LoadEvent::Moved(self.address()));
        }
    }

    fn report_busy(&self) {
        let (tracker, is_busy) = (&self.loading, self.webview.is_loading());
        if !is_busy {
            tracker.own.borrow_mut().take_if(|own| *own == OwnLoad::Revisiting);
            // WebKit says so before it says why, and also when the page that is being left changes its address.
            if tracker.own.borrow().is_some() {
                return;
            }
            if tracker.requesting.take() {
                tracker.revisiting.set(None);
                self.report_move();
            }
        }
        self.report(LoadEvent::Busy(is_busy));
    }

    /// From here on, the engine's word counts for whether it is busy.
    pub(super) fn stop_following_own_load(&self) {
        if self.loading.own.take().is_some() && !self.webview.is_loading() {
            self.report_busy();
        }
    }

    /// Call for each navigation that the page's process asks about.
    fn follow_own_load(&self, url: &str, within_document: bool, is_refused: bool) {
        let own = self.loading.own.borrow().clone();
        match own {
            Some(OwnLoad::Sent(sent)) if sent == url && (within_document || is_refused) => {
                self.stop_following_own_load()
            }
            Some(OwnLoad::Sent(sent)) if sent == url => {
                drop(self.loading.own.replace(Some(OwnLoad::Allowed(sent))))
            }
            Some(OwnLoad::Allowed(_)) if within_document => {
                self.report(LoadEvent::Displaced);
                self.stop_following_own_load();
            }
            _ => {}
        }
    }

    fn is_within_document(&self, url: &str) -> bool {
        let shown = self.webview.back_forward_list().and_then(|list| list.current_item()?.uri());
        let shown = shown.unwrap_or_else(|| self.address().into());
        url.split_once('#').is_some_and(|(base, _)| shown.split('#').next() == Some(base))
    }

    /// A popup has its address before its load has started.
    pub(super) fn await_first_load(&self) {
        self.loading.requesting.set(true);
    }

    /// A finished page without an agent counts as unreadable, so one whose agent is being found has to wait.
    pub(super) fn postpone_finish(&self) {
        self.loading.postponements.update(|count| count + 1);
    }

    pub(super) fn resume_finish(&self) {
        self.loading.postponements.update(|count| count - 1);
        self.report_finish();
    }

    fn report_finish(&self) {
        if self.loading.postponements.get() == 0 && self.loading.has_finished.take() {
            self.report(LoadEvent::Finished);
        }
    }

    fn change_requests(&self, change: impl FnOnce(&mut HashSet<WebResource>)) {
        change(&mut self.loading.requests.borrow_mut());
        self.report(LoadEvent::Requests(self.loading.requests.borrow().len() as u32));
    }

    /// The expected navigation will not load a document, or has begun to.
    pub(super) fn stop_expecting(&self) {
        self.loading.expected.take();
        self.report(LoadEvent::Expected(false));
    }
}

pub(super) fn connect(page: &Rc<Page>) {
    let webview = &page.webview;
    let handle = page.handle();
    webview.connect_is_loading_notify(move |_| handle.with(|page| after_any_crash(page, Page::report_busy)));
    let handle = page.handle();
    webview.connect_uri_notify(move |_| handle.with(|page| after_any_crash(page, Page::report_move)));
    let handle = page.handle();
    webview.connect_load_changed(move |_, event| handle.with(|page| on_load_changed(page, event)));
    let handle = page.handle();
    webview.connect_load_failed(move |_, _, url, error| {
        handle.with(|page| on_load_failed(page, url, error));
        // WebKit's error page would pass for the site's content.
        true
    });
    let handle = page.handle();
    webview.connect_load_failed_with_tls_errors(move |_, url, _, faults| {
        let reason = format!("its TLS certificate {}", certificate_faults(faults));
        handle.with(|page| page.report(LoadEvent::Failed { url: address::without_credentials(url), reason }));
        true
    });
    policy::connect(page);
    let handle = page.handle();
    webview
        .connect_resource_load_started(move |_, resource, _| handle.with(|page| on_resource(page, resource)));
}

/// WebKit empties a view before it says that its process has ended. Told in that order, another thread would take
/// the window for a blank one that has finished loading.
pub(super) fn after_any_crash(page: &Rc<Page>, report: fn(&Page)) {
    if page.webview.is_loading() || page.webview.uri().is_some_and(|url| !url.is_empty()) {
        return report(page);
    }
    let handle = page.handle();
    ui_thread::run_next(move || handle.with(|page| report(page)));
}

fn on_load_changed(page: &Page, event: webkit2gtk::LoadEvent) {
    let tracker = &page.loading;
    match event {
        webkit2gtk::LoadEvent::Started => {
            tracker.provisional.set(true);
            let is_displaced = tracker.note_start(&page.address());
            tracker.started_with.replace(page.address());
            tracker.requesting.set(false);
            tracker.revisiting.set(None);
            tracker.downloading.set(false);
            tracker.has_finished.set(false);
            page.report(LoadEvent::Started);
            if is_displaced {
                page.report(LoadEvent::Displaced);
            }
        }
        webkit2gtk::LoadEvent::Committed => {
            memory::watch_new_processes();
            process::note_commit(page);
            tracker.own.take();
            tracker.began_cut_off.set(false);
            tracker.provisional.set(false);
            let response = page.webview.main_resource().and_then(|resource| resource.response());
            let url = page.address();
            let status =
                response.map(|response| response.status_code() as u16).filter(|_| url.starts_with("http"));
            let wanted = tracker.started_with.take();
            // For a restricted port WebKit reports no failure, and shows an empty page.
            let was_refused = url == "about:blank" && wanted.starts_with("http");
            page.report(LoadEvent::Committed { url, status });
            if was_refused {
                let reason =
                    "the engine refuses this address, as it does the ports of other protocols".into();
                page.report(LoadEvent::Failed { url: wanted, reason });
            }
            page.agents.forget_all();
            let main = page.webview.main_resource();
            page.change_requests(|requests| requests.retain(|request| Some(request) == main.as_ref()));
        }
        webkit2gtk::LoadEvent::Finished => {
            // The end of a load that has failed while ours is to come would pass for the end of ours.
            if tracker.provisional.take()
                && matches!(*tracker.own.borrow(), Some(OwnLoad::Sent(_) | OwnLoad::Allowed(_)))
            {
                return;
            }
            if *tracker.own.borrow() == Some(OwnLoad::Started) {
                page.stop_following_own_load();
            }
            tracker.has_finished.set(true);
            page.report_finish();
        }
        _ => {}
    }
}

fn on_load_failed(page: &Page, url: &str, error: &glib::Error) {
    // The player of a video or audio document takes its load over.
    if page.loading.downloading.get() || error.matches(PluginError::WillHandleLoad) {
        return;
    }
    let is_rivals = page.loading.rival.take().is_some_and(|rival| rival == url);
    if (is_rivals || error.matches(NetworkError::Cancelled))
        && *page.loading.own.borrow() == Some(OwnLoad::Started)
    {
        return page.report(LoadEvent::Displaced);
    }
    let reason = if error.matches(NetworkError::Cancelled) {
        // Once committed, a page that stops its own loading or moves on has not failed.
        if !page.loading.provisional.get() {
            return;
        }
        "the load was cancelled".into()
    } else if error.matches(PolicyError::FrameLoadInterruptedByPolicyChange) {
        "the response is not a page".into()
    } else if error.matches(IOErrorEnum::Cancelled)
        || (page.loading.began_cut_off.take() && network_process::describe(error) == network_process::LOST)
    {
        // WebKit connects ahead of a load. When it gives that up, the load ends too, and is not told why.
        // In neither case has the request been sent.
        CONNECTION_GIVEN_UP.into()
    } else {
        host_limit::failure_reason(page, url, network_process::describe(error))
    };
    page.report(LoadEvent::Failed { url: address::without_credentials(url), reason });
}

/// An expected document that loads without the main frame having started is a child frame's.
fn on_resource(page: &Rc<Page>, resource: &WebResource) {
    flood::count(page, flood::REQUEST);
    page.change_requests(|requests| _ = requests.insert(resource.clone()));
    let handle = page.handle();
    resource.connect_finished(move |resource| {
        handle.with(|page| page.change_requests(|requests| _ = requests.remove(resource)));
    });
    let is_this =
        |expected: &mut Expected| resource.uri().is_some_and(|url| expected.url.starts_with(url.as_str()));
    let Some(expected) = page.loading.expected.borrow_mut().take_if(is_this) else { return };
    if expected.by_input {
        page.report(LoadEvent::FrameStarted);
        let handle = page.handle();
        resource.connect_finished(move |_| handle.with(|page| page.report(LoadEvent::FrameEnded)));
    }
    page.stop_expecting();
}
