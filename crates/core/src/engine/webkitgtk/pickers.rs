//! Keeps the native menus and pickers of form controls shut. One would take the input meant for the page.

use std::path::PathBuf;

use webkit2gtk::{FileChooserRequest, FileChooserRequestExt};

use super::view::{Page, View};
use crate::engine::{Done, ViewEvent};

impl View {
    /// Sets what the page's next file chooser gets. With None it is cancelled.
    pub fn offer_files(&self, files: Option<Vec<PathBuf>>) {
        self.with_page(Done::<()>::new(drop), move |page, _| page.input.files.set(files));
    }
}

pub(super) fn answer_chooser(page: &Page, request: &FileChooserRequest) {
    let offer = page.input.files.take();
    let fitting = offer.as_ref().filter(|files| files.len() == 1 || request.selects_multiple());
    match fitting {
        Some(files) => {
            // WebKit asks for paths, but decodes them as if they were URLs.
            let paths: Vec<_> =
                files.iter().filter_map(|file| Some(file.to_str()?.replace('%', "%25"))).collect();
            request.select_files(&paths.iter().map(String::as_str).collect::<Vec<_>>())
        }
        None => request.cancel(),
    }
    page.emit(ViewEvent::FileChooser(offer.as_ref().map(|_| fitting.is_some())));
}
