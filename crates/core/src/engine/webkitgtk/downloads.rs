//! Hands the engine's downloads to the session. The network process writes the bytes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use gtk::glib::{self, gobject_ffi, translate::IntoGlib};
use gtk::{gio, prelude::*};
use webkit2gtk::{
    Download, DownloadExt, URIRequestExt, URIResponseExt, WebContext, WebContextExt, WebViewExt,
};

use super::profile::ProfileData;
use super::ui_thread::guarded;
use super::view::{Page, View};
use crate::engine::{Done, DownloadSink, LoadEvent};

/// The downloads in progress, which end with their session.
#[derive(Default)]
pub(super) struct Running(RefCell<Vec<Download>>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.take().iter().for_each(DownloadExt::cancel);
    }
}

pub(super) fn connect(profile: &Rc<ProfileData>) {
    disconnect_wry(&profile.context);
    let weak = Rc::downgrade(profile);
    profile.context.connect_download_started(move |_, download| {
        guarded(|| match weak.upgrade() {
            Some(profile) => on_started(&profile, download),
            None => download.cancel(),
        });
    });
}

/// wry's handler, which has no off switch, saves every download to the user's own folder.
fn disconnect_wry(context: &WebContext) {
    let Some(signal) = glib::subclass::SignalId::lookup("download-started", context.type_()) else { return };
    let (object, none) = (context.as_ptr().cast(), std::ptr::null_mut());
    // SAFETY: the context is alive, and a match by signal id reads none of the null arguments.
    unsafe {
        let by_id = gobject_ffi::G_SIGNAL_MATCH_ID;
        let found = gobject_ffi::g_signal_handler_find(
            object,
            by_id,
            signal.into_glib(),
            0,
            none,
            none.cast(),
            none.cast(),
        );
        if found != 0 {
            gobject_ffi::g_signal_handler_disconnect(object, found);
        }
    }
}

impl View {
    /// Fetches `url` with the session's cookies, whatever its type.
    pub fn download(&self, url: String, sink: Arc<dyn DownloadSink>, done: Done<()>) {
        self.with_page(done, move |page, done| {
            match page.webview.download_uri(&url) {
                Some(download) => follow(&page.profile, &download, sink),
                None => drop(gio::spawn_blocking(move || sink.finish(Some("the engine refused it".into())))),
            }
            done.answer(Ok(()));
        });
    }
}

fn on_started(profile: &Rc<ProfileData>, download: &Download) {
    if profile.downloads.0.borrow().contains(download) {
        return;
    }
    let url = download.request().and_then(|request| request.uri()).unwrap_or_default();
    let page = page_of(download);
    let sink = profile.owner.start_download(page.as_ref().map(|page| page.view), url.into());
    page.inspect(|page| page.stop_expecting());
    let Some(sink) = sink else { return download.cancel() };
    follow(profile, download, sink);
}

fn follow(profile: &Rc<ProfileData>, download: &Download, sink: Arc<dyn DownloadSink>) {
    profile.downloads.0.borrow_mut().push(download.clone());

    let preparing = sink.clone();
    download.connect_decide_destination(move |download, name| {
        let (sink, download, name) = (preparing.clone(), download.clone(), name.to_owned());
        let size = download.response().map_or(0, |response| response.content_length());
        glib::spawn_future_local(async move {
            let file = gio::spawn_blocking(move || sink.prepare(&name, size)).await.ok().flatten();
            match file.and_then(|file| glib::filename_to_uri(file, None).ok()) {
                Some(uri) => download.set_destination(&uri),
                None => download.cancel(),
            }
        });
        true
    });
    let receiving = sink.clone();
    download.connect_received_data(move |download, bytes| {
        if !guarded(|| receiving.receive(bytes)) {
            download.cancel();
        }
    });
    // `finished` follows `failed` too.
    let failure = Rc::new(Cell::new(None));
    let failed = failure.clone();
    download.connect_failed(move |download, error| failed.set(Some(guarded(|| explain(download, error)))));
    let profile = Rc::downgrade(profile);
    download.connect_finished(move |download| {
        guarded(|| {
            let (sink, failure) = (sink.clone(), failure.take().or_else(|| shortfall(download)));
            drop(gio::spawn_blocking(move || sink.finish(failure)));
            if let Some(profile) = profile.upgrade() {
                profile.downloads.0.borrow_mut().retain(|running| running != download);
            }
        });
    });
}

/// WebKit gives up a link's download that is redirected to another site, and follows the link instead.
fn explain(download: &Download, error: &glib::Error) -> String {
    if download.response().is_some() || error.message() != "Load request cancelled" {
        return error.message().to_owned();
    }
    page_of(download).inspect(|page| page.report(LoadEvent::Expected(true)));
    "it was redirected to another site, and is followed as a link".to_owned()
}

fn page_of(download: &Download) -> Option<Rc<Page>> {
    download.web_view().and_then(|webview| Page::find(|page| page.webview == webview))
}

/// WebKit takes a connection that closed early for the end of the file.
fn shortfall(download: &Download) -> Option<String> {
    let response = download.response()?;
    let is_encoded = response.http_headers()?.one("Content-Encoding").is_some();
    let (received, size) = (download.received_data_length(), response.content_length());
    (!is_encoded && received < size).then(|| format!("the connection ended after {received} of {size} bytes"))
}
