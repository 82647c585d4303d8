//! Carries requests to the page agent of any frame, and its answers and notices back.
//!
//! WebKit evaluates scripts in the main frame only, and fakes a user gesture when it does. So each agent
//! instead keeps one script message awaiting its reply, and takes that reply as its next request.
//! A message is `<frame id> <request id> <JSON>`. Request id 0 carries a notice, or nothing.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use gtk::glib::{self, translate::ToGlibPtr};
use gtk::prelude::*;
use javascriptcore::ValueExt;
use webkit2gtk::{
    UserContentInjectedFrames, UserContentManagerExt, UserScript, UserScriptInjectionTime, WebViewExt, ffi,
};

use super::view::{Page, View};
use crate::engine::{Done, Notice, ViewEvent};
use crate::{Error, ErrorCode, Result};

const AGENT: &str = include_str!("../../../../../page/dist/agent.js");
/// Names both the isolated world and its message handler.
const NAME: &str = "agentDock";

#[derive(Default)]
pub(super) struct Agents {
    frames: RefCell<HashMap<String, Channel>>,
    last_request: Cell<u64>,
}

#[derive(Default)]
struct Channel {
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
    let handle = page.handle();
    manager.connect_local(&format!("script-message-with-reply-received::{NAME}"), false, move |values| {
        handle.with(|page| {
            if let Ok(message) = values[1].get::<javascriptcore::Value>() {
                receive(page, &message.to_str(), PendingReply { reply: values[2].clone(), message });
            }
        });
        Some(true.into())
    });
    manager.register_script_message_handler_with_reply(NAME, Some(NAME));
    let (frames, time) = (UserContentInjectedFrames::AllFrames, UserScriptInjectionTime::Start);
    manager.add_script(&UserScript::for_world(AGENT, frames, time, NAME, &[], &[]));
    Ok(())
}

fn receive(page: &Page, text: &str, reply: PendingReply) -> Option<()> {
    let (frame, rest) = text.split_once(' ')?;
    let (id, json) = rest.split_once(' ')?;
    let id: u64 = id.parse().ok()?;
    let frames = &page.agents.frames;
    if id == 0 && !json.is_empty() {
        let notice: Notice = serde_json::from_str(json).ok()?;
        let is_gone = matches!(notice, Notice::Gone);
        if matches!(notice, Notice::Started { .. }) {
            frames.borrow_mut().insert(frame.to_owned(), Channel::default());
        }
        page.emit(ViewEvent::Agent { frame: frame.to_owned(), notice });
        if is_gone {
            return frames.borrow_mut().remove(frame).map(drop);
        }
    }
    let mut frames = frames.borrow_mut();
    let channel = frames.get_mut(frame)?;
    if let Some(done) = channel.unanswered.remove(&id) {
        done.answer(Ok(json.to_owned()));
    }
    channel.listening = Some(reply);
    channel.flush();
    Some(())
}

/// A `WebKitScriptMessageReply`, which the bindings lack. Dropped, it replies with `undefined`.
struct PendingReply {
    reply: glib::Value,
    message: javascriptcore::Value,
}

impl PendingReply {
    fn send(self, text: &str) {
        let Some(context) = self.message.context() else { return };
        let value = javascriptcore::Value::new_string(&context, Some(text));
        // SAFETY: `reply` holds a reference to the signal's boxed reply, which has not been sent yet.
        unsafe {
            let reply = glib::gobject_ffi::g_value_get_boxed(self.reply.to_glib_none().0);
            ffi::webkit_script_message_reply_return_value(reply.cast(), value.to_glib_none().0);
        }
    }
}
