//! Starts loads, and reports the progress of ours and of the page's own.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gtk::gio::TlsCertificateFlags;
use gtk::glib;
use gtk::prelude::*;
use webkit2gtk::{
    NavigationPolicyDecision, NavigationPolicyDecisionExt, NavigationType, NetworkError, PolicyDecisionType,
    PolicyError, URIRequestExt, URIResponseExt, WebResource, WebResourceExt, WebViewExt,
};

use super::view::{Page, View};
use crate::engine::{Destination, Done, LoadEvent, ViewEvent};

#[derive(Default)]
pub(super) struct LoadTracker {
    /// The navigation that was allowed last. WebKit does not say which frame it is for.
    expected: RefCell<Option<Expected>>,
    /// Until a load commits, the view's address is not its document's.
    provisional: Cell<bool>,
    /// Our own request is in the view's address but has not been looked at yet.
    requesting: Cell<bool>,
}

struct Expected {
    url: String,
    by_input: bool,
}

impl View {
    /// Answers once the load is in hand, and so after `LoadEvent::Busy(true)`.
    pub fn navigate(&self, destination: Destination, done: Done<()>) {
        self.with_page(done, move |page, done| {
            page.loading.requesting.set(true);
            match destination {
                Destination::Url(url) => page.webview.load_uri(&url),
            }
            done.answer(Ok(()));
        });
    }
}

impl Page {
    fn report(&self, event: LoadEvent) {
        self.emit(ViewEvent::Load(event));
    }

    fn address(&self) -> String {
        self.webview.uri().unwrap_or_default().into()
    }

    fn report_move(&self) {
        if !self.loading.provisional.get() && !self.loading.requesting.get() {
            self.report(LoadEvent::Moved(self.address()));
        }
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
    webview.connect_is_loading_notify(move |webview| {
        handle.with(|page| {
            if !webview.is_loading() && page.loading.requesting.take() {
                page.report_move();
            }
            page.report(LoadEvent::Busy(webview.is_loading()));
        });
    });
    let handle = page.handle();
    webview.connect_uri_notify(move |_| handle.with(|page| page.report_move()));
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
        handle.with(|page| page.report(LoadEvent::Failed { url: url.into(), reason }));
        true
    });
    let handle = page.handle();
    webview.connect_decide_policy(move |_, decision, kind| {
        if let (PolicyDecisionType::NavigationAction, Some(decision)) = (kind, decision.downcast_ref()) {
            handle.with(|page| on_navigation_requested(page, decision));
        }
        false
    });
    let handle = page.handle();
    webview
        .connect_resource_load_started(move |_, resource, _| handle.with(|page| on_resource(page, resource)));
}

fn on_load_changed(page: &Page, event: webkit2gtk::LoadEvent) {
    let tracker = &page.loading;
    match event {
        webkit2gtk::LoadEvent::Started => {
            tracker.provisional.set(true);
            tracker.requesting.set(false);
            tracker.expected.take();
            page.report(LoadEvent::Started);
        }
        webkit2gtk::LoadEvent::Committed => {
            super::memory::watch_new_processes();
            tracker.provisional.set(false);
            let response = page.webview.main_resource().and_then(|resource| resource.response());
            let url = page.address();
            let status =
                response.map(|response| response.status_code() as u16).filter(|_| url.starts_with("http"));
            page.report(LoadEvent::Committed { url, status });
            page.agents.forget_all();
        }
        webkit2gtk::LoadEvent::Finished => {
            tracker.provisional.set(false);
            page.report(LoadEvent::Finished);
        }
        _ => {}
    }
}

fn on_load_failed(page: &Page, url: &str, error: &glib::Error) {
    let reason = if error.matches(NetworkError::Cancelled) {
        // Once committed, a page that stops its own loading or moves on has not failed.
        if !page.loading.provisional.get() {
            return;
        }
        "the load was cancelled"
    } else if error.matches(PolicyError::FrameLoadInterruptedByPolicyChange) {
        "the response is not a page"
    } else {
        error.message()
    };
    page.report(LoadEvent::Failed { url: url.into(), reason: reason.into() });
}

fn on_navigation_requested(page: &Page, decision: &NavigationPolicyDecision) -> Option<()> {
    let mut action = decision.navigation_action()?;
    let url = String::from(action.request()?.uri()?);
    let address = page.address();
    let within_document =
        url.split_once('#').is_some_and(|(base, _)| address.split('#').next() == Some(base));
    // Other schemes load no resource in a child frame, so nothing would end the wait for them.
    let is_fetched = ["http", "file:", "blob:"].iter().any(|scheme| url.starts_with(scheme));
    if is_fetched && !within_document && !action.is_redirect() {
        let by_input = action.is_user_gesture() || action.navigation_type() != NavigationType::Other;
        page.loading.expected.replace(Some(Expected { url, by_input }));
        page.report(LoadEvent::Expected(true));
    }
    Some(())
}

/// An expected document that loads without the main frame having started is a child frame's.
fn on_resource(page: &Rc<Page>, resource: &WebResource) {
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

fn certificate_faults(faults: TlsCertificateFlags) -> String {
    let meanings = [
        (TlsCertificateFlags::UNKNOWN_CA, "is not signed by a known authority"),
        (TlsCertificateFlags::BAD_IDENTITY, "is for another host"),
        (TlsCertificateFlags::NOT_ACTIVATED, "is not valid yet"),
        (TlsCertificateFlags::EXPIRED, "has expired"),
        (TlsCertificateFlags::REVOKED, "was revoked"),
        (TlsCertificateFlags::INSECURE, "uses an insecure algorithm"),
        (TlsCertificateFlags::GENERIC_ERROR, "is invalid"),
    ];
    let found: Vec<&str> =
        meanings.iter().filter(|(flag, _)| faults.contains(*flag)).map(|(_, text)| *text).collect();
    found.join(" and ")
}
