//! Has a web process that is kept ready load and read a small page of ours.
//!
//! A process's first page and first snapshot each take some 50 ms more than the next, for fonts, built-in styles and
//! compiling our scripts. The page is in a view of its own, so the session's view stays as new.

use gtk::{glib, prelude::*};
use webkit2gtk::{LoadEvent, UserContentManager, UserContentManagerExt, WebView, WebViewExt};

use super::{agent_channel, script, view};

const PAGE: &str = include_str!("rehearsal.html");
const PROMPTER: &str = include_str!("../../../../../page/dist/prompter.js");

pub(super) fn start_beside(ready: &WebView) {
    let manager = UserContentManager::new();
    for source in [PROMPTER, agent_channel::AGENT] {
        manager.add_script(&script::for_agent_world(source));
    }
    manager.add_script(&script::probe());
    let view = view::beside(ready, &manager);
    let end = |view: &WebView| {
        let view = view.clone();
        // SAFETY: nothing uses the view after its page, and its signal has returned by then.
        glib::idle_add_local_once(move || unsafe { view.destroy() });
    };
    // The handler keeps the view alive until it is destroyed.
    let kept = view.clone();
    view.connect_web_process_terminated(move |_, _| end(&kept));
    view.connect_load_changed(move |view, event| {
        if event == LoadEvent::Finished {
            end(view);
        }
    });
    view.load_html(PAGE, None);
}
