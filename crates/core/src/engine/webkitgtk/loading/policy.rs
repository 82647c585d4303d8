//! Decides what becomes of each navigation and response: shown, saved, opened elsewhere or refused.

use std::rc::Rc;

use gtk::prelude::*;
use webkit2gtk::{
    NavigationPolicyDecision, NavigationPolicyDecisionExt, NavigationType, PolicyDecisionExt,
    PolicyDecisionType, ResponsePolicyDecision, ResponsePolicyDecisionExt, URIRequestExt, URIResponseExt,
    WebViewExt,
};

use super::{Expected, is_external, is_fetched};
use crate::engine::LoadEvent;
use crate::engine::webkitgtk::view::Page;
use crate::engine::webkitgtk::{flood, host_limit, local_files, popups, preferences};

pub(super) fn connect(page: &Rc<Page>) {
    let handle = page.handle();
    page.webview.connect_decide_policy(move |_, decision, kind| {
        // True where the decision has been made.
        let decided = handle.with(|page| match kind {
            PolicyDecisionType::NavigationAction => on_navigation_requested(page, decision.downcast_ref()?),
            PolicyDecisionType::Response => on_response(page, decision.downcast_ref()?),
            _ => {
                // A link or form is about to open a window.
                page.report(LoadEvent::Expected(true));
                None
            }
        });
        decided == Some(true)
    });
}

fn on_navigation_requested(page: &Rc<Page>, decision: &NavigationPolicyDecision) -> Option<bool> {
    preferences::use_language(&page.profile);
    let mut action = decision.navigation_action()?;
    let request = action.request()?;
    let url = String::from(request.uri()?);
    let by_input = action.is_user_gesture() || action.navigation_type() != NavigationType::Other;
    let within_document = page.is_within_document(&url);
    if !within_document {
        flood::count(page, flood::NAVIGATION);
    }
    // The gate stops the other loads of a server, so that a page's own frames add nothing to a call's effects.
    let is_judged_here = (by_input && !action.is_redirect()) || url.starts_with("file:");
    let is_refused = (is_judged_here && host_limit::refuses(page, &url))
        || local_files::refuses(page, &url)
        || popups::open_if_asked(page, &action);
    page.follow_own_load(&url, within_document, is_refused);
    if is_refused {
        decision.ignore();
        return Some(true);
    }
    if is_external(&url) && !action.is_redirect() {
        page.report(LoadEvent::External(url));
        decision.ignore();
        return Some(true);
    }
    let revisiting = page.loading.revisiting.get();
    let is_repeat = revisiting.is_some()
        || matches!(
            action.navigation_type(),
            NavigationType::FormResubmitted | NavigationType::Reload | NavigationType::BackForward
        );
    if is_repeat && request.http_method().is_some_and(|method| method == "POST") {
        if revisiting == Some(false) {
            page.report(LoadEvent::ResubmissionRefused(url));
            decision.ignore();
            return Some(true);
        }
        page.report(LoadEvent::Resubmitted(url.clone()));
    }
    let may_be_saved = by_input && url.starts_with("data:");
    if (is_fetched(&url) || may_be_saved) && !within_document && !action.is_redirect() {
        page.loading.expected.replace(Some(Expected { url, by_input }));
        page.report(LoadEvent::Expected(true));
    }
    Some(false)
}

/// Saves an attachment, and a file that cannot be shown, which WebKit would drop.
fn on_response(page: &Page, decision: &ResponsePolicyDecision) -> Option<bool> {
    let response = decision.response()?;
    let disposition = response.http_headers().and_then(|headers| headers.one("Content-Disposition"));
    let is_attachment =
        disposition.is_some_and(|value| value.trim().to_lowercase().starts_with("attachment"));
    let has_file = matches!(response.status_code(), 0 | 200..=203 | 206);
    let url = response.uri().unwrap_or_default();
    // The engine could show these, but whoever follows a link to one wants the file.
    let is_document_file = decision.is_main_frame_main_resource()
        && !url.starts_with("file:")
        && response.mime_type().is_some_and(|kind| ["application/pdf", "text/csv"].contains(&kind.as_str()));
    let is_saved = has_file && (is_attachment || is_document_file || !decision.is_mime_type_supported());
    if is_saved {
        if decision.is_main_frame_main_resource() {
            page.loading.downloading.set(true);
        }
        // The engine announces the download only after the load has ended.
        page.report(LoadEvent::Expected(true));
        decision.download();
    } else if url.starts_with("data:") {
        page.stop_expecting();
    }
    Some(is_saved)
}
