//! What the pages of one session share: cookies, storage, downloads and the session that hears about them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gtk::prelude::*;
use webkit2gtk::{Settings, UserContentManager, WebContext, WebView, WebViewExt};
use wry::{WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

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
    pub downloads: downloads::Running,
    pub file_limit: local_files::FileLimit,
    pub scripts: script::Scripts,
    pub origins: storage::Origins,
    settings: Settings,
}

impl Profile {
    pub fn new(options: SessionOptions, owner: Arc<dyn Owner>) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: LAST_ID.fetch_add(1, Ordering::Relaxed), options, owner }
    }

    /// Makes a view inside `window`, on the UI thread. The first view is wry's, and lasts while its owner does.
    pub(super) fn add_view(
        &self,
        window: &gtk::OffscreenWindow,
    ) -> Result<(Rc<ProfileData>, WebView, Option<wry::WebView>)> {
        if let Some(data) = PROFILES.with_borrow(|profiles| profiles.get(&self.id).cloned()) {
            let webview = data.add_view(window, None, None);
            return Ok((data, webview, None));
        }
        let builder = WebViewBuilder::new().with_incognito(true).with_focused(false);
        let first = builder
            .build_gtk(window)
            .map_err(|cause| Error::internal(format!("cannot make a view: {cause}")))?;
        let webview = first.webview();
        let parts = webview.context().zip(WebViewExt::settings(&webview));
        let (context, settings) = parts.ok_or_else(|| Error::internal("a view has no context"))?;
        let (options, owner) = (self.options.clone(), self.owner.clone());
        preferences::configure(&options, &context, &settings)?;
        let data = Rc::new(ProfileData {
            options,
            owner,
            context,
            downloads: Default::default(),
            file_limit: Default::default(),
            scripts: Default::default(),
            origins: Default::default(),
            settings,
        });
        downloads::connect(&data);
        PROFILES.with_borrow_mut(|profiles| profiles.insert(self.id, data.clone()));
        Ok((data, webview, Some(first)))
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        let id = self.id;
        ui_thread::post(move || drop(PROFILES.with_borrow_mut(|profiles| profiles.remove(&id))));
    }
}

impl ProfileData {
    /// wry cannot add a view to an incognito context. One with an `opener` shares its process.
    pub fn add_view(
        &self,
        window: &gtk::OffscreenWindow,
        opener: Option<&WebView>,
        manager: Option<UserContentManager>,
    ) -> WebView {
        let builder =
            WebView::builder().settings(&self.settings).user_content_manager(&manager.unwrap_or_default());
        let webview = match opener {
            Some(opener) => builder.related_view(opener).build(),
            None => builder.web_context(&self.context).build(),
        };
        window.add(&webview);
        webview
    }
}
