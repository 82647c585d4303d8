//! Ends a page that asks for loads in an endless loop.
//!
//! WebKit keeps each load in the host's memory until the page's process has had a free moment to deal with it.

use std::cell::Cell;
use std::rc::Rc;

use webkit2gtk::WebViewExt;

use super::view::Page;
use super::{process, ui_thread};

/// What each kind of load adds to the backlog. A navigation may be a download, which takes more memory.
pub(super) const REQUEST: u32 = 1;
pub(super) const NAVIGATION: u32 = 10;
const MAX_BACKLOG: u32 = 50_000;
/// Most pages never come this far, and so are never pinged.
const PING_AT: u32 = 1000;

/// The loads since the page was last known to pause.
#[derive(Default)]
pub(super) struct Backlog(Cell<u32>);

impl Backlog {
    /// Completes "the page's process …" if this is why it has ended. The count starts again.
    pub fn take_cause(&self) -> Option<String> {
        (self.0.take() >= MAX_BACKLOG).then(|| "was ended for starting loads without a pause".into())
    }
}

pub(super) fn count(page: &Rc<Page>, load: u32) {
    let before = page.backlog.0.replace(page.backlog.0.get() + load);
    let (passes, handle) = (|mark| before < mark && mark <= before + load, page.handle());
    if passes(PING_AT) {
        // The end of the process answers too.
        let clear = |backlog| if backlog < MAX_BACKLOG { 0 } else { backlog };
        process::ping(&page.webview, move || handle.with(|page| page.backlog.0.update(clear)));
    } else if passes(MAX_BACKLOG) {
        // WebKit is still using the process.
        ui_thread::run_next(move || handle.with(|page| page.webview.terminate_web_process()));
    }
}
