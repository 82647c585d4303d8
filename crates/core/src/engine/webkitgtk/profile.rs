//! What the pages of one session share: cookies, storage, downloads and the session that hears about them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gtk::prelude::*;
use webkit2gtk::{
    AutoplayPolicy, Settings, UserContentManager, WebContext, WebView, WebViewExt, WebsitePolicies,
};
use wry::WebViewExtUnix;

use super::host_limit::HostLimit;
use super::network_process::CookieJar;
use super::spare::{self, FirstView};
use super::view::Parts;
use super::{downloads, local_files, preferences, script, storage, ui_thread};
use crate::engine::Owner;
use crate::{Error, Result, SessionOptions};

thread_local! {
    static PROFILES: RefCell<HashMap<u64, Rc<ProfileData>>> = RefCell::default();
}

/// An empty browser, which the engine makes with its first view. Dropping it discards what it stored.
pub struct Profile {
    id: u64,
    options: SessionOptions,
    owner: Arc<dyn Owner>,
}

/// The UI thread's side of a [`Profile`].
pub(super) struct ProfileData {
    pub options: SessionOptions,
    pub owner: Arc<dyn Owner>,
    pub context: WebContext,
    pub cookies: Rc<CookieJar>,
    pub downloads: downloads::Running,
    pub file_limit: local_files::FileLimit,
    pub host_limit: Option<HostLimit>,
    pub scripts: script::Scripts,
    pub origins: storage::Origins,
    pub is_ending: Cell<bool>,
    settings: Settings,
}

impl Profile {
    pub fn new(options: SessionOptions, owner: Arc<dyn Owner>) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: LAST_ID.fetch_add(1, Ordering::Relaxed), options, owner }
    }

    /// Says that all its views are about to close, so their processes can be ended at once.
    pub fn announce_end(&self) {
        let id = self.id;
        ui_thread::post(move || {
            PROFILES
                .with_borrow(|profiles| profiles.get(&id).iter().for_each(|data| data.is_ending.set(true)));
        });
    }

    /// Makes a view in a window of its own, on the UI thread.
    pub(super) fn add_view(&self) -> Result<(Rc<ProfileData>, Parts)> {
        if let Some(data) = PROFILES.with_borrow(|profiles| profiles.get(&self.id).cloned()) {
            let parts = data.add_view(None, None);
            return Ok((data, parts));
        }
        let FirstView { window, owner: first, process } = FirstView::take(self.options.language()?)?;
        let webview = first.webview();
        let parts = webview.context().zip(WebViewExt::settings(&webview));
        let (context, settings) = parts.ok_or_else(|| Error::internal("a view has no context"))?;
        let (options, owner) = (self.options.clone(), self.owner.clone());
        preferences::configure(&options, &context, &settings)?;
        let data = Rc::new(ProfileData {
            cookies: CookieJar::new(&context)?,
            host_limit: HostLimit::impose(&options, &context)?,
            options,
            owner,
            context,
            downloads: Default::default(),
            file_limit: Default::default(),
            scripts: Default::default(),
            origins: Default::default(),
            is_ending: Cell::new(false),
            settings,
        });
        downloads::connect(&data);
        PROFILES.with_borrow_mut(|profiles| profiles.insert(self.id, data.clone()));
        Ok((data, Parts { window, webview, owner: Some(first), process }))
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        let id = self.id;
        ui_thread::post(move || {
            drop(PROFILES.with_borrow_mut(|profiles| profiles.remove(&id)));
            if PROFILES.with_borrow(HashMap::is_empty) {
                spare::discard_soon();
            }
        });
    }
}

impl ProfileData {
    pub fn all() -> Vec<Rc<Self>> {
        PROFILES.with_borrow(|profiles| profiles.values().cloned().collect())
    }

    /// wry cannot add a view to an incognito context. One with an `opener` shares its process.
    pub fn add_view(&self, opener: Option<&WebView>, manager: Option<UserContentManager>) -> Parts {
        // As wry has it for the first view.
        let policies = WebsitePolicies::builder().autoplay(AutoplayPolicy::Allow).build();
        let builder = WebView::builder()
            .settings(&self.settings)
            .website_policies(&policies)
            .user_content_manager(&manager.unwrap_or_default());
        let webview = match opener {
            Some(opener) => builder.related_view(opener).build(),
            None => builder.web_context(&self.context).build(),
        };
        let window = gtk::OffscreenWindow::new();
        window.add(&webview);
        Parts { window, webview, owner: None, process: None }
    }
}
