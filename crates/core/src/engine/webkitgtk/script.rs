//! Runs a caller's script in the page's own world.

use gtk::gio::Cancellable;
use javascriptcore::ValueExt;
use webkit2gtk::WebViewExt;

use super::view::View;
use crate::engine::Done;
use crate::{Error, ErrorCode};

impl View {
    /// Runs `body` as an async function in the main frame, whatever its CSP, and answers with the string
    /// that it returns. A body that throws or does not parse is `SCRIPT_ERROR`.
    pub fn run_in_page(&self, body: String, done: Done<String>) {
        self.with_page(done, move |page, done| {
            page.webview.call_async_javascript_function(
                &body,
                None,
                None,
                None,
                Cancellable::NONE,
                |result| {
                    let text = result.map(|value| value.to_str().into());
                    done.answer(text.map_err(|cause| Error::new(ErrorCode::ScriptError, cause.message())));
                },
            );
        });
    }
}
