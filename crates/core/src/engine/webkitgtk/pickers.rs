//! Keeps the native menus and pickers of form controls shut. One would take the input meant for the page.

use std::path::PathBuf;
use std::rc::Rc;

use webkit2gtk::{ColorChooserRequestExt, FileChooserRequest, FileChooserRequestExt, OptionMenuExt, WebViewExt};

use super::view::{Page, View};
use crate::engine::{Done, ViewEvent};

impl View {
    /// Sets what the page's next file chooser gets. With None it is cancelled.
    pub fn offer_files(&self, files: Option<Vec<PathBuf>>) {
        self.with_page(Done::<()>::new(drop), move |page, _| page.input.files.set(files));
    }
}

pub(super) fn connect(page: &Rc<Page>) {
    let webview = &page.webview;
    webview.connect_context_menu(|_, _, _, _| true);
    webview.connect_show_option_menu(|_, menu, _, _| {
        menu.close();
        true
    });
    webview.connect_run_color_chooser(|_, request| {
        request.finish();
        true
    });
    let handle = page.handle();
    webview.connect_run_file_chooser(move |_, request| {
        handle.with(|page| answer_chooser(page, request));
        true
    });
}

fn answer_chooser(page: &Page, request: &FileChooserRequest) {
    let offer = page.input.files.take();
    let fitting = offer.as_ref().filter(|files| files.len() == 1 || request.selects_multiple());
    match fitting {
        Some(files) => request.select_files(&files.iter().filter_map(|file| file.to_str()).collect::<Vec<_>>()),
        None => request.cancel(),
    }
    page.emit(ViewEvent::FileChooser(offer.as_ref().map(|_| fitting.is_some())));
}
