//! Finds the page that an agent's message came from.
//!
//! WebKit gives a popup its opener's content manager, whose messages do not name their page. So once a
//! manager is shared, a new agent's messages are held until its page is known: a main frame's by asking the
//! pages, and a child frame's from its parent's notice.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use gtk::gio::Cancellable;
use javascriptcore::ValueExt;
use webkit2gtk::{UserContentManager, UserContentManagerExt, WebViewExt};

use super::agent_channel::{AGENT, Message, NAME, receive};
use super::view::Page;
use crate::engine::Notice;

const MAX_HELD_FRAMES: usize = 1000;
const MAX_HELD_MESSAGES: usize = 1000;
const ASK_FOR_ID: &str = "globalThis.running?.frameId";

/// Serves the pages of one content manager, and lasts as long as they do.
pub(super) struct Switchboard {
    manager: UserContentManager,
    pages: RefCell<Vec<Weak<Page>>>,
    /// Stays set, since a page that has closed may still be heard.
    is_shared: Cell<bool>,
    held: RefCell<HashMap<String, Vec<Message>>>,
}

impl Switchboard {
    pub fn new(manager: UserContentManager) -> Rc<Self> {
        Rc::new(Self {
            manager,
            pages: RefCell::default(),
            is_shared: Cell::new(false),
            held: RefCell::default(),
        })
    }

    pub fn add(&self, page: &Rc<Page>) {
        let mut pages = self.pages.borrow_mut();
        self.is_shared.set(!pages.is_empty());
        pages.retain(|page| page.strong_count() > 0);
        pages.push(Rc::downgrade(page));
    }

    pub fn route(&self, message: Message) {
        let mut pages: Vec<_> = self.pages.borrow().iter().filter_map(Weak::upgrade).collect();
        if let Some(page) =
            pages.iter().find(|page| !self.is_shared.get() || page.agents.knows(&message.frame))
        {
            return self.deliver(page, message);
        }
        let mut held = self.held.borrow_mut();
        match message.notice {
            Some(Notice::Gone) => drop(held.remove(&message.frame)),
            Some(Notice::Started { main }) if main || held.len() < MAX_HELD_FRAMES => {
                held.insert(message.frame.clone(), vec![message]);
                if main {
                    // Asking counts as a gesture, so spare the pages that have their agent.
                    if pages.iter().any(|page| !page.agents.has_main()) {
                        pages.retain(|page| !page.agents.has_main());
                    }
                    pages.iter().for_each(|page| ask(page, ASK_FOR_ID));
                }
            }
            _ => {
                if let Some(earlier) =
                    held.get_mut(&message.frame).filter(|all| all.len() < MAX_HELD_MESSAGES)
                {
                    earlier.push(message);
                }
            }
        }
    }

    fn deliver(&self, page: &Page, message: Message) {
        if let Some(Notice::Child { frame }) = &message.notice {
            self.place(frame, page);
        }
        receive(page, message);
    }

    fn place(&self, frame: &str, page: &Page) {
        let held = self.held.borrow_mut().remove(frame);
        held.into_iter().flatten().for_each(|message| self.deliver(page, message));
    }
}

impl Drop for Switchboard {
    fn drop(&mut self) {
        // WebKit complains on stderr of a message that outlives its manager.
        self.manager.unregister_script_message_handler_in_world(NAME, NAME);
    }
}

/// Starts the agent in a main frame's document that has missed the user script.
pub(super) fn inject(page: &Rc<Page>) {
    ask(page, &format!("{AGENT};{ASK_FOR_ID}"));
    super::script::inject(page);
}

/// Runs a script that ends with the id of the page's main agent.
fn ask(page: &Rc<Page>, script: &str) {
    page.postpone_finish();
    let handle = page.handle();
    page.webview.evaluate_javascript(script, Some(NAME), None, Cancellable::NONE, move |id| {
        handle.with(|page| {
            if let Some((id, board)) = id.ok().zip(page.agents.board.get()) {
                board.place(&id.to_str(), page);
            }
            page.resume_finish();
        });
    });
}
