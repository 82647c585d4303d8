//! The windows that a page opens.

use std::rc::Rc;

use gtk::gdk::{self, ModifierType};
use gtk::prelude::*;
use webkit2gtk::{NavigationAction, NavigationType, URIRequestExt, UserContentManager, WebViewExt};

use super::loading::{is_external, is_fetched};
use super::view::{Page, View};
use super::{host_limit, process, switchboard};
use crate::engine::LoadEvent;

/// What the page agent opens to free WebKit's tokens: see [`super::features`].
const SWEEP_URL: &str = "about:blank#agent-dock-sweep";

pub(super) fn connect(page: &Rc<Page>) {
    let handle = page.handle();
    page.webview.connect_create(move |_, action| {
        handle.with(|opener| {
            let url = action.request().and_then(|request| request.uri()).unwrap_or_default();
            if url == SWEEP_URL {
                return None;
            }
            if is_external(&url) {
                opener.report(LoadEvent::External(url.into()));
                opener.stop_expecting();
                return None;
            }
            // WebKit uses the opener's content manager for this view, whichever it is given.
            let popup = open(opener, &url, opener.webview.user_content_manager())?;
            if !is_fetched(&url) {
                // WebKit runs no user script in a blank popup's first document.
                let handle = popup.handle();
                popup.webview.connect_ready_to_show(move |_| handle.with(switchboard::inject));
            }
            Some(popup.webview.clone().upcast())
        })
    });
}

/// Opens the link of a middle or Control click in a window of its own, which WebKit leaves to the browser.
pub(super) fn open_if_asked(opener: &Page, action: &NavigationAction) -> bool {
    let has_control =
        ModifierType::from_bits_truncate(action.modifiers()).contains(ModifierType::CONTROL_MASK);
    let is_asked = action.navigation_type() == NavigationType::LinkClicked
        && action.is_user_gesture()
        && (has_control || action.mouse_button() == gdk::BUTTON_MIDDLE);
    let Some(request) = action.request().filter(|_| is_asked) else { return false };
    let Some(url) = request.uri().filter(|url| is_fetched(url)) else { return false };
    if let Some(popup) = open(opener, &url, None) {
        popup.webview.load_request(&request);
    }
    true
}

fn open(opener: &Page, url: &str, manager: Option<UserContentManager>) -> Option<Rc<Page>> {
    if host_limit::refuses(opener, url) {
        opener.stop_expecting();
        return None;
    }
    let view = View::unopened();
    let listener = opener.profile.owner.adopt_popup(opener.view, view, url);
    opener.stop_expecting();
    let listener = listener?;
    let parts = opener.profile.add_view(Some(&opener.webview), manager);
    let popup = Page::assemble(view, opener.profile.clone(), parts, listener, Some(opener)).ok()?;
    process::inherit(&popup, opener);
    if is_fetched(url) {
        popup.await_first_load();
    } else {
        // The opener fills a blank popup's first document.
        popup.report(LoadEvent::Committed { url: "about:blank".into(), status: None });
        popup.report(LoadEvent::Busy(false));
    }
    Some(popup)
}
