//! Our scripts in the page's own world: the probe, and what a caller runs through it.

use std::cell::RefCell;
use std::ptr;
use std::time::Duration;

use gtk::gio::Cancellable;
use gtk::glib;
use gtk::prelude::*;
use javascriptcore::ValueExt;
use javascriptcore_rs_sys as ffi;
use webkit2gtk::UserContentInjectedFrames::AllFrames;
use webkit2gtk::UserScriptInjectionTime::Start;
use webkit2gtk::{JavascriptError, UserContentManager, UserContentManagerExt, UserScript, WebViewExt};

use super::agent_channel;
use super::ui_thread::guarded;
use super::view::{Page, View};
use crate::engine::Done;
use crate::{Error, ErrorCode, Result};

const PROBE: &str = include_str!("../../../../../page/dist/probe.js");
/// WebKit fails the scripts of a process that has ended before it says so.
const TIME_TO_HEAR_OF_A_CRASH: Duration = Duration::from_millis(200);

/// A session's scripts. A popup shares its opener's content manager, so they are added to each manager once.
#[derive(Default)]
pub(super) struct Scripts {
    managers: RefCell<Vec<glib::WeakRef<UserContentManager>>>,
    /// The script that tells each new document's agent what to watch, and its source.
    watch: RefCell<Option<(UserScript, String)>>,
}

impl Scripts {
    fn managers(&self) -> Vec<UserContentManager> {
        let mut managers = self.managers.borrow_mut();
        managers.retain(|manager| manager.upgrade().is_some());
        managers.iter().filter_map(glib::WeakRef::upgrade).collect()
    }
}

impl View {
    /// Runs `body` as an async function in the main frame, whatever its CSP, and answers with the JSON that
    /// the probe's `settle` makes of it and of `settings`. None if it does not parse, which is only found out
    /// with `check_syntax`: otherwise the page would hear of the error.
    pub fn run_in_page(
        &self,
        body: String,
        check_syntax: bool,
        settings: String,
        done: Done<Option<String>>,
    ) {
        let function = format!("(async function () {{{body}\n}})");
        self.with_page(done, move |page, done| {
            if check_syntax && !parses(&function) {
                return done.answer(Ok(None));
            }
            let finish = |result: Result<javascriptcore::Value, glib::Error>| {
                let is_cut_off =
                    matches!(&result, Err(error) if error.matches(JavascriptError::InvalidResult));
                let answer = move || {
                    guarded(|| done.answer(result.map(|json| Some(json.to_str().into())).map_err(failure)))
                };
                if is_cut_off {
                    _ = glib::timeout_add_local_once(TIME_TO_HEAR_OF_A_CRASH, answer)
                } else {
                    answer()
                }
            };
            let body = format!("return (async function* () {{}}).agentDockSettle({function}, {settings})");
            page.webview.call_async_javascript_function(&body, None, None, None, Cancellable::NONE, finish);
        });
    }

    /// Gives the agents of future documents a `Watch`, as JSON, before the page's first script runs.
    pub fn watch_from_start(&self, watch: String, done: Done<()>) {
        self.with_page(done, move |page, done| {
            let source = format!("running.setWatch({watch})");
            let script = for_agent_world(&source);
            let earlier = page.profile.scripts.watch.replace(Some((script.clone(), source)));
            for manager in page.profile.scripts.managers() {
                manager.add_script(&script);
                earlier.iter().for_each(|(earlier, _)| manager.remove_script(earlier));
            }
            done.answer(Ok(()));
        });
    }
}

/// Each check leaves some 400 bytes in its context, so that is replaced from time to time.
fn parser() -> javascriptcore::Context {
    const MOST_USES: u32 = 2000;
    thread_local! {
        static PARSER: RefCell<Option<(javascriptcore::Context, u32)>> = RefCell::default();
    }
    let (parser, uses) = PARSER.take().unwrap_or_else(|| (javascriptcore::Context::new(), 0));
    PARSER.set((uses < MOST_USES).then(|| (parser.clone(), uses + 1)));
    parser
}

fn parses(source: &str) -> bool {
    let (mode, length) = (ffi::JSC_CHECK_SYNTAX_MODE_SCRIPT, source.len() as isize);
    // SAFETY: the source has that length, and the rest is optional. The binding cannot take a success.
    let check = |parser: &javascriptcore::Context| unsafe {
        ffi::jsc_context_check_syntax(
            parser.as_ptr(),
            source.as_ptr().cast(),
            length,
            mode,
            ptr::null(),
            0,
            ptr::null_mut(),
        )
    };
    check(&parser()) == ffi::JSC_CHECK_SYNTAX_RESULT_SUCCESS
}

/// `settle` catches what a script throws, so these failures are the engine's.
fn failure(cause: glib::Error) -> Error {
    let never = "the script's promise can never settle: nothing is left that could resolve or reject it";
    let message = cause.message();
    Error::new(ErrorCode::ScriptError, if message.contains("no longer reachable") { never } else { message })
}

pub(super) fn probe() -> UserScript {
    UserScript::new(PROBE, AllFrames, Start, &[], &[])
}

pub(super) fn for_agent_world(source: &str) -> UserScript {
    UserScript::for_world(source, AllFrames, Start, agent_channel::NAME, &[], &[])
}

/// Call after the agent's script has been added, which the watch script needs.
pub(super) fn connect(page: &Page) {
    let scripts = &page.profile.scripts;
    let new = page.webview.user_content_manager().filter(|manager| !scripts.managers().contains(manager));
    let Some(manager) = new else { return };
    scripts.managers.borrow_mut().push(manager.downgrade());
    manager.add_script(&probe());
    scripts.watch.borrow().iter().for_each(|(script, _)| manager.add_script(script));
}

/// Does for a document in which WebKit runs no user script what [`connect`] does for the others.
pub(super) fn inject(page: &Page) {
    let run =
        |source: &str, world| page.webview.evaluate_javascript(source, world, None, Cancellable::NONE, drop);
    run(PROBE, None);
    page.profile.scripts.watch.borrow().iter().for_each(|(_, source)| run(source, Some(agent_channel::NAME)));
}
