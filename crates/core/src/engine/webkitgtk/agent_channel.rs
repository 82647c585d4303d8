//! Carries requests to the page agent of any frame, and its answers and notices back.
//!
//! WebKit evaluates scripts in the main frame only, and fakes a user gesture when it does. So each agent
//! instead keeps one script message awaiting its reply, and takes that reply as its next request.
//! A message is `<frame id> <request id> <JSON>`. Request id 0 carries a notice, or nothing.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use gtk::glib::{self, translate::ToGlibPtr};
use gtk::prelude::*;
use javascriptcore::ValueExt;
use webkit2gtk::{
    UserContentInjectedFrames, UserContentManager, UserContentManagerExt, UserStyleLevel, UserStyleSheet,
    WebViewExt, ffi,
};

use super::switchboard::Switchboard;
use super::ui_thread::guarded;
use super::view::{Page, View};
use crate::engine::{Done, Notice, ViewEvent};
use crate::{Error, ErrorCode, Result};

pub(super) const AGENT: &str = include_str!("../../../../../page/dist/agent.js");
/// Names both the isolated world and its message handler.
pub(super) const NAME: &str = "agentDock";
/// GTK's scrollbars lie over a box's content, and take the presses meant for it even while they are invisible.
const NO_SCROLLBARS: &str = "* { scrollbar-width: none !important }";

#[derive(Default)]
pub(super) struct Agents {
    frames: RefCell<HashMap<String, Channel>>,
    last_request: Cell<u64>,
    pub board: OnceCell<Rc<Switchboard>>,
}

pub(super) struct Message {
    pub frame: String,
    pub notice: Option<Notice>,
    request: u64,
    answer: String,
    reply: PendingReply,
}

#[derive(Default)]
struct Channel {
    is_main: bool,
    listening: Option<PendingReply>,
    unsent: VecDeque<String>,
    unanswered: HashMap<u64, Done<String>>,
}

impl View {
    /// Sends a JSON request to a frame's agent; the answer is JSON too.
    pub fn call_agent(&self, frame: String, request: String, done: Done<String>) {
        self.with_page(done, move |page, done| {
            let agents = &page.agents;
            let mut frames = agents.frames.borrow_mut();
            let Some(channel) = frames.get_mut(&frame) else {
                return done.answer(Err(Error::new(ErrorCode::StaleRef, "the frame has gone")));
            };
            let id = agents.last_request.get() + 1;
            agents.last_request.set(id);
            channel.unanswered.insert(id, done);
            channel.unsent.push_back(format!("{id} {request}"));
            channel.flush();
        });
    }
}

impl Agents {
    pub fn knows(&self, frame: &str) -> bool {
        self.frames.borrow().contains_key(frame)
    }

    pub fn has_main(&self) -> bool {
        self.frames.borrow().values().any(|channel| channel.is_main)
    }

    /// Call after telling the listener why, so that it can explain the requests that this fails.
    pub fn forget_all(&self) {
        self.frames.take();
    }
}

impl Channel {
    fn flush(&mut self) {
        if self.listening.is_some()
            && let Some(request) = self.unsent.pop_front()
            && let Some(reply) = self.listening.take()
        {
            reply.send(&request);
        }
    }
}

pub(super) fn connect(page: &Rc<Page>) -> Result<()> {
    let manager = page
        .webview
        .user_content_manager()
        .ok_or_else(|| Error::internal("a view has no content manager"))?;
    let sharer = Page::find(|other| other.webview.user_content_manager().as_ref() == Some(&manager));
    let shared = sharer.and_then(|other| other.agents.board.get().cloned());
    page.agents.board.get_or_init(|| shared.unwrap_or_else(|| install(manager))).add(page);
    Ok(())
}

fn install(manager: UserContentManager) -> Rc<Switchboard> {
    let board = Switchboard::new(manager.clone());
    let weak = Rc::downgrade(&board);
    manager.connect_local(&format!("script-message-with-reply-received::{NAME}"), false, move |values| {
        guarded(|| {
            let message = values[1].get::<javascriptcore::Value>().ok()?;
            let message = Message::parse(&message.to_str(), PendingReply(values[2].clone()))?;
            weak.upgrade().map(|board| board.route(message))
        });
        Some(true.into())
    });
    manager.register_script_message_handler_with_reply(NAME, Some(NAME));
    manager.add_script(&super::script::for_agent_world(AGENT));
    let frames = UserContentInjectedFrames::AllFrames;
    manager.add_style_sheet(&UserStyleSheet::new(NO_SCROLLBARS, frames, UserStyleLevel::User, &[], &[]));
    board
}

impl Message {
    fn parse(text: &str, reply: PendingReply) -> Option<Self> {
        let (frame, rest) = text.split_once(' ')?;
        let (request, json) = rest.split_once(' ')?;
        let request = request.parse().ok()?;
        let notice =
            (request == 0 && !json.is_empty()).then(|| serde_json::from_str(json)).transpose().ok()?;
        let answer = if request == 0 { String::new() } else { json.to_owned() };
        Some(Self { frame: frame.to_owned(), notice, request, answer, reply })
    }
}

pub(super) fn receive(page: &Page, message: Message) -> Option<()> {
    let Message { frame, notice, request, answer, reply } = message;
    let frames = &page.agents.frames;
    if let Some(notice) = notice {
        let is_gone = matches!(notice, Notice::Gone);
        if let Notice::Started { main } = notice {
            frames.borrow_mut().insert(frame.clone(), Channel { is_main: main, ..Channel::default() });
        }
        page.emit(ViewEvent::Agent { frame: frame.clone(), notice });
        if is_gone {
            return frames.borrow_mut().remove(&frame).map(drop);
        }
    }
    let mut frames = frames.borrow_mut();
    let channel = frames.get_mut(&frame)?;
    if let Some(done) = channel.unanswered.remove(&request) {
        done.answer(Ok(answer));
    }
    channel.listening = Some(reply);
    channel.flush();
    Some(())
}

/// A `WebKitScriptMessageReply`, which the bindings lack. Dropped, it replies with `undefined`.
struct PendingReply(glib::Value);

impl PendingReply {
    /// Sends the text as an error, which needs no JavaScript value. WebKit replaces its own JavaScript VM after ten
    /// idle seconds, and a string from the earlier one would then be left dangling in the new one.
    fn send(self, text: &str) {
        // SAFETY: the value holds a reference to the signal's boxed reply, which has not been sent yet.
        unsafe {
            let reply = glib::gobject_ffi::g_value_get_boxed(self.0.to_glib_none().0);
            ffi::webkit_script_message_reply_return_error_message(reply.cast(), text.to_glib_none().0);
        }
    }
}
