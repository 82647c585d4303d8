//! A web view in an offscreen window, and the handle by which other threads reach it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gtk::glib;
use gtk::prelude::*;
use webkit2gtk::{
    CacheModel, HardwareAccelerationPolicy, SettingsExt, UserContentManager, WebContextExt,
    WebProcessTerminationReason, WebView, WebViewExt, WebsiteDataManager, WebsiteDataManagerExt,
};

use super::process::{self, WebProcess};
use super::profile::{Profile, ProfileData};
use super::ui_thread::{self, guarded};
use super::{
    agent_channel, dialogs, features, flood, host_limit, input, loading, local_files, permissions, popups,
    preferences, presence, resources, script, spare, storage,
};
use crate::engine::{Done, Listener, Presence, ViewEvent};
use crate::{Error, ErrorCode, Result, SessionOptions, Viewport};

thread_local! {
    static PAGES: RefCell<HashMap<u64, Rc<Page>>> = RefCell::default();
}

/// Names a page on the UI thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    id: u64,
}

/// The UI thread's side of a [`View`].
pub(super) struct Page {
    pub view: View,
    pub webview: WebView,
    pub profile: Rc<ProfileData>,
    pub is_popup: bool,
    pub process: Cell<Option<WebProcess>>,
    pub agents: agent_channel::Agents,
    pub dialog: dialogs::OpenDialog,
    pub backlog: flood::Backlog,
    pub input: input::InputState,
    pub loading: loading::LoadTracker,
    listener: Listener,
    owner: Option<wry::WebView>,
    pub shown: RefCell<Option<presence::Shown>>,
    /// Holds the view while it is hidden.
    pub window: gtk::OffscreenWindow,
}

/// What a page is made of.
pub(super) struct Parts {
    /// A hidden toplevel gives a dead page: no size, frames or timers. A shown offscreen one does not.
    pub window: gtk::OffscreenWindow,
    pub webview: WebView,
    /// A session's first view is wry's, and lasts while this does.
    pub owner: Option<wry::WebView>,
    pub process: Option<WebProcess>,
}

impl View {
    pub fn unopened() -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: LAST_ID.fetch_add(1, Ordering::Relaxed) }
    }

    /// Makes a blank page with a process of its own.
    pub fn open(&self, profile: Arc<Profile>, listener: Listener, done: Done<()>) {
        let view = *self;
        ui_thread::post(move || {
            let page = profile
                .add_view()
                .and_then(|(data, parts)| Page::assemble(view, data, parts, listener, None));
            match page {
                Ok(page) => host_limit::prepare(page, done),
                Err(error) => done.answer(Err(error)),
            }
        });
    }

    pub fn resize(&self, viewport: Viewport, done: Done<()>) {
        self.with_page(done, move |page, done| {
            page.set_viewport(viewport);
            done.answer(Ok(()));
        });
    }

    pub fn close(&self) {
        let id = self.id;
        ui_thread::post(move || drop(PAGES.with_borrow_mut(|pages| pages.remove(&id))));
    }

    /// Runs `task` on the UI thread. It answers `done`, now or later.
    pub(super) fn with_page<T: 'static>(
        &self,
        done: Done<T>,
        task: impl FnOnce(&Rc<Page>, Done<T>) + Send + 'static,
    ) {
        let id = self.id;
        ui_thread::post(move || match PAGES.with_borrow(|pages| pages.get(&id).cloned()) {
            Some(page) => {
                preferences::take_effect(&page.profile);
                task(&page, done);
            }
            None => done.answer(Err(Error::new(ErrorCode::WindowNotFound, "the window was closed"))),
        });
    }
}

/// Process-wide set-up, before the first page.
pub(super) fn prepare_engine() {
    // Ephemeral sessions share the network process of a persistent store, if there is one, instead of
    // starting one each. No page uses this store, and nothing can be created at its path.
    let nowhere = "/dev/null/agent-dock";
    let store =
        WebsiteDataManager::builder().base_data_directory(nowhere).base_cache_directory(nowhere).build();
    store.set_itp_enabled(false);
    std::mem::forget(store);
    // WebKit reads its start-up variables when the first settings object is made.
    webkit2gtk::Settings::new().set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
    // It reads the rest when it starts its first web process.
    spare::prepare(SessionOptions::default().language().unwrap_or_default());
}

impl Page {
    pub fn assemble(
        view: View,
        profile: Rc<ProfileData>,
        Parts { window, webview, owner, process }: Parts,
        listener: Listener,
        opener: Option<&Self>,
    ) -> Result<Rc<Self>> {
        let options = &profile.options;
        configure(&webview);
        let page = Rc::new(Self {
            view,
            webview,
            profile: profile.clone(),
            is_popup: opener.is_some(),
            process: Cell::default(),
            shown: RefCell::default(),
            agents: Default::default(),
            dialog: Default::default(),
            backlog: Default::default(),
            input: Default::default(),
            loading: Default::default(),
            listener,
            owner,
            window,
        });
        page.set_viewport(options.viewport);
        page.window.show_all();
        // Nobody sees this window, and pictures come from the web process.
        page.window.window().inspect(|window| window.freeze_updates());
        page.connect_life_cycle();
        agent_channel::connect(&page)?;
        preferences::connect(&page);
        dialogs::connect(&page);
        host_limit::apply(&page);
        loading::connect(&page);
        local_files::apply(&page);
        permissions::deny_all(&page.webview);
        popups::connect(&page);
        presence::connect(&page);
        process::connect(&page);
        resources::connect(&page);
        script::connect(&page);
        storage::connect(&page);
        input::give_focus(&page.webview);
        process.inspect(|&process| process::assign(&page, process));
        if opener.map_or(options.starts_shown(), Self::is_shown) {
            page.present(Presence::Shown)?;
        }
        PAGES.with_borrow_mut(|pages| pages.insert(view.id, page.clone()));
        Ok(page)
    }

    pub fn set_viewport(&self, viewport: Viewport) {
        let (width, height) = (viewport.width as i32, viewport.height as i32);
        self.webview.set_size_request(width, height);
        self.window.resize(width, height);
        self.shown.borrow().as_ref().inspect(|shown| shown.resize(width, height));
    }

    pub fn all() -> Vec<Rc<Self>> {
        PAGES.with_borrow(|pages| pages.values().cloned().collect())
    }

    pub fn find(test: impl Fn(&Self) -> bool) -> Option<Rc<Self>> {
        Self::all().into_iter().find(|page| test(page))
    }

    pub fn emit(&self, event: ViewEvent) {
        (self.listener)(event);
    }

    /// What a signal handler holds instead of the page, which owns the handler.
    pub fn handle(self: &Rc<Self>) -> PageHandle {
        PageHandle(Rc::downgrade(self))
    }

    fn connect_life_cycle(self: &Rc<Self>) {
        let page = self.handle();
        self.webview.connect_title_notify(move |_| {
            let report = |page: &Self| {
                page.emit(ViewEvent::TitleChanged(page.webview.title().unwrap_or_default().into()))
            };
            page.with(|page| loading::after_any_crash(page, report));
        });
        let page = self.handle();
        self.webview.connect_web_process_terminated(move |_, reason| {
            page.with(|page| {
                let reason = match reason {
                    WebProcessTerminationReason::TerminatedByApi => "was stopped".into(),
                    _ => process::cause_of_death(page),
                };
                page.emit(ViewEvent::Crashed(page.backlog.take_cause().unwrap_or(reason)));
                process::forget(page);
                page.stop_following_own_load();
                page.dialog.close();
                page.agents.forget_all();
            });
        });
        // When the page calls `window.close()`, wry destroys a view that it made before we hear of it.
        let page = self.handle();
        self.webview.connect_close(move |_| page.with(|page| page.emit(ViewEvent::Closed)));
        let page = self.handle();
        self.webview.connect_destroy(move |_| page.with(|page| page.emit(ViewEvent::Closed)));
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.dialog.close();
        // Destroying a window destroys the view in it.
        self.hide();
        // While its session lasts, other pages and workers may be using the process.
        let unneeded = self.process.get().filter(|_| self.profile.is_ending.get());
        let (window, owner) = (self.window.clone(), self.owner.take());
        process::end_before(unneeded, &self.webview, move || {
            // SAFETY: the page owned the window, and nothing uses it or its children after this.
            unsafe { window.destroy() };
            drop(owner);
        });
    }
}

#[derive(Clone)]
pub(super) struct PageHandle(Weak<Page>);

impl PageHandle {
    /// Runs a signal handler's body, unless the page has closed.
    pub fn with<T: Default>(&self, body: impl FnOnce(&Rc<Page>) -> T) -> T {
        guarded(|| self.0.upgrade().map(|page| body(&page)).unwrap_or_default())
    }
}

/// A view for our own use in the process of `other`. With other settings, it would get a process of its own.
pub(super) fn beside(other: &WebView, scripts: &UserContentManager) -> WebView {
    let settings = WebViewExt::settings(other).unwrap_or_default();
    WebView::builder().related_view(other).settings(&settings).user_content_manager(scripts).build()
}

pub(super) fn configure(webview: &WebView) {
    if let Some(settings) = WebViewExt::settings(webview) {
        settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
        // A restored page would come back with an agent that has already said goodbye.
        settings.set_enable_page_cache(false);
        // WebKit forgets a click sooner than other browsers do, and would block a sign-in popup unseen.
        settings.set_javascript_can_open_windows_automatically(true);
        settings.set_enable_smooth_scrolling(false);
        features::configure(&settings);
    }
    if let Some(context) = webview.context() {
        // The browser cache model keeps a spare web process for each context.
        context.set_cache_model(CacheModel::DocumentBrowser);
    }
    // An input method would compose or delay our key events.
    webview.set_input_method_context(None::<&webkit2gtk::InputMethodContext>);
    release_text_view_on_destroy(webview);
}

/// WebKit translates keys with a text view, which it adopts as an inner child and never lets go of.
fn release_text_view_on_destroy(webview: &WebView) {
    webview.forall(|child| {
        if child.is::<gtk::TextView>() {
            let child = child.downgrade();
            webview.connect_destroy(move |_| child.upgrade().iter().for_each(WidgetExt::unparent));
        }
    });
}

/// The error for an engine call that failed for no reason that a caller can act on.
pub(super) fn engine_error(cause: glib::Error) -> Error {
    Error::new(ErrorCode::ActionFailed, format!("the engine failed: {cause}"))
}
