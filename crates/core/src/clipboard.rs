//! A session's own clipboard, which holds plain text.

use parking_lot::Mutex;
use serde_json::json;

use crate::engine::Done;
use crate::window::Window;

#[derive(Default)]
pub struct Clipboard(Mutex<String>);

impl Clipboard {
    pub fn text(&self) -> String {
        self.0.lock().clone()
    }

    pub fn set_text(&self, text: String) {
        *self.0.lock() = text;
    }

    /// Answers a frame's paste chord. The text is on its way before any later request to the page.
    pub(crate) fn paste_into(&self, window: &Window, frame: String) {
        let request = json!({ "method": "paste", "args": { "text": self.text() } });
        window.view.call_agent(frame, request.to_string(), Done::new(drop));
    }
}
