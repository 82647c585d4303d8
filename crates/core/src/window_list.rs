//! A session's windows: which there are, which is current, and how they affect each other.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::deadline::Deadline;
use crate::downloads::Downloads;
use crate::effects::Effect;
use crate::engine::{DownloadSink, Listener, Notice, Owner, Profile, View, ViewEvent};
use crate::events::{EventLog, Kind, WindowLog};
use crate::window::{Blocker, Window};
use crate::{Clipboard, Error, ErrorCode, Result, SessionOptions};

const MAX_WINDOWS: usize = 32;
const LONGEST_DATA_URL: usize = 60;

/// The UI thread changes it too. Its lock comes before a window's, and is never held while waiting.
pub struct WindowList {
    members: Mutex<Members>,
    pub downloads: Arc<Downloads>,
    pub events: Arc<EventLog>,
    pub clipboard: Clipboard,
}

#[derive(Default)]
struct Members {
    open: Vec<Arc<Window>>,
    current: Option<Arc<Window>>,
    ever_opened: u32,
    /// Holds the cookies and storage, with or without a window.
    profile: Option<Arc<Profile>>,
}

impl WindowList {
    pub fn new(downloads: Downloads) -> Arc<Self> {
        Arc::new(Self {
            members: Mutex::default(),
            downloads: Arc::new(downloads),
            clipboard: Clipboard::default(),
            events: Arc::default(),
        })
    }

    /// In the order that they opened.
    pub fn all(&self) -> Vec<Arc<Window>> {
        self.members.lock().open.clone()
    }

    pub fn current(&self) -> Result<Arc<Window>> {
        self.members.lock().current.clone().ok_or_else(|| {
            Error::new(ErrorCode::WindowNotFound, "the session has no open window")
                .suggest("Call `open` to start again.")
        })
    }

    pub fn with_id(&self, id: &str) -> Option<Arc<Window>> {
        self.all().into_iter().find(|window| window.id == id)
    }

    /// The window with this id or part of a title.
    pub fn named(&self, name: &str) -> Result<Arc<Window>> {
        let (open, part) = (self.all(), name.trim().to_lowercase());
        if let Some(window) = self.with_id(&part) {
            return Ok(window);
        }
        // The id of a window that has closed must not pick another by its title.
        let is_id = part.strip_prefix('w').is_some_and(|number| number.parse::<u32>().is_ok());
        let titled = |fits: &dyn Fn(&str) -> bool| -> Vec<&Arc<Window>> {
            open.iter().filter(|window| !is_id && fits(&window.state().title.to_lowercase())).collect()
        };
        let (code, problem) =
            match (&titled(&|title| title == part)[..], &titled(&|title| title.contains(&part))[..]) {
                ([window], _) | (_, [window]) => return Ok(Arc::clone(window)),
                (_, []) => (ErrorCode::WindowNotFound, "no window has"),
                _ => (ErrorCode::AmbiguousTarget, "several windows have"),
            };
        let ids: Vec<&str> = open.iter().map(|window| window.id.as_str()).collect();
        Err(Error::new(code, format!("{problem} the id or title `{name}`")).suggest(match ids[..] {
            [] => "Call `open` to start again.".to_owned(),
            _ => format!("Use a window id: {}.", ids.join(", ")),
        }))
    }

    /// Whether there is a store of cookies and storage, which the first window brings.
    pub fn has_profile(&self) -> bool {
        self.members.lock().profile.is_some()
    }

    /// Opens a blank window, which becomes the current one.
    pub fn open(self: &Arc<Self>, options: &SessionOptions, deadline: &Deadline) -> Result<Arc<Window>> {
        let new_profile = || Arc::new(Profile::new(options.clone(), Arc::new(Arc::downgrade(self))));
        let profile = self.members.lock().profile.get_or_insert_with(new_profile).clone();
        let (window, listener) = self.add(View::unopened(), None)?;
        window
            .ask_engine(deadline, "a new window", |view, done| view.open(profile, listener, done))
            .inspect_err(|_| self.close(&window))?;
        self.switch_to(&window);
        Ok(window)
    }

    fn add(self: &Arc<Self>, view: View, opener: Option<&Window>) -> Result<(Arc<Window>, Listener)> {
        let mut members = self.members.lock();
        if members.open.len() >= MAX_WINDOWS {
            let message = format!("the session has {MAX_WINDOWS} windows, which is the limit");
            return Err(
                Error::new(ErrorCode::PolicyDenied, message).suggest("Close one with `close_window`.")
            );
        }
        members.ever_opened += 1;
        let window = Window::new(format!("w{}", members.ever_opened), view, opener);
        // An idle, empty window would be given a blank page in place of the one that the popup is for.
        window.state().loads.busy = opener.is_some();
        window.state().log = WindowLog::opened(&self.events, &window);
        members.open.push(window.clone());
        let (list, listening) = (Arc::downgrade(self), Arc::downgrade(&window));
        let listener = move |event| {
            if let Some((list, window)) = list.upgrade().zip(listening.upgrade()) {
                list.hear(&window, event);
            }
        };
        Ok((window, Box::new(listener)))
    }

    /// Runs on the UI thread.
    fn hear(&self, window: &Arc<Window>, event: ViewEvent) {
        use ViewEvent::*;
        let concerns_others = matches!(event, DialogOpened(_) | DialogClosed | Process(_) | Crashed(_));
        match event {
            Closed => {
                window.state().effects.push(Effect::WindowClosed { window: window.id.clone() });
                self.close(window);
            }
            Agent { notice: Notice::Copied { text }, .. } => self.clipboard.set_text(text),
            Agent { notice: Notice::Paste, frame } => self.clipboard.paste_into(window, frame),
            event => window.apply(event),
        }
        if concerns_others {
            self.spread_dialogs();
        }
    }

    /// A dialog stops the whole web process, and so every window in it.
    pub fn spread_dialogs(&self) {
        let members = self.members.lock();
        let blocker_in = |window: &Arc<Window>| {
            let state = window.state();
            Some((state.process?, Blocker { window: window.id.clone(), dialog: state.dialog.clone()? }))
        };
        let blockers: Vec<_> = members.open.iter().filter_map(blocker_in).collect();
        for window in &members.open {
            window.update(|state| {
                let stops = |(process, blocker): &&(_, Blocker)| {
                    state.process == Some(*process) && blocker.window != window.id
                };
                state.blocker = blockers.iter().find(stops).map(|(_, blocker)| blocker.clone());
            });
        }
    }

    pub fn switch_to(&self, window: &Arc<Window>) {
        let mut members = self.members.lock();
        if members.open.iter().any(|open| Arc::ptr_eq(open, window)) {
            members.current = Some(window.clone());
        }
    }

    /// If it was current, its opener takes over, or else the newest window.
    pub fn close(&self, window: &Arc<Window>) {
        {
            let Members { open, current, .. } = &mut *self.members.lock();
            open.retain(|other| !Arc::ptr_eq(other, window));
            if current.as_ref().is_some_and(|current| Arc::ptr_eq(current, window)) {
                let opener = open.iter().find(|other| Some(&other.id) == window.opener.as_ref());
                *current = opener.or(open.last()).cloned().inspect(|next| next.view.raise());
            }
        }
        self.spread_dialogs();
        window.close();
    }

    /// Also discards the cookies and storage, and stops the downloads.
    pub fn close_all(&self) {
        let (closing, profile) = {
            let mut members = self.members.lock();
            members.current = None;
            (std::mem::take(&mut members.open), members.profile.take())
        };
        profile.iter().for_each(|profile| profile.announce_end());
        closing.iter().for_each(|window| window.close());
        self.events.on_close();
        self.clipboard.set_text(String::new());
    }

    fn showing(&self, view: View) -> Option<Arc<Window>> {
        self.all().into_iter().find(|window| window.view == view)
    }
}

impl Owner for Weak<WindowList> {
    fn adopt_popup(&self, opener: View, popup: View, url: &str) -> Option<Listener> {
        let list = self.upgrade()?;
        let opener = list.showing(opener)?;
        let url = if url.is_empty() { "about:blank".to_owned() } else { brief(url) };
        let (effect, listener) = match list.add(popup, Some(&opener)) {
            Ok((popup, listener)) => (Effect::Popup { window: popup.id.clone(), url }, Some(listener)),
            Err(error) => (Effect::PopupBlocked { url, reason: error.message }, None),
        };
        opener.update(|state| state.effects.push(effect));
        listener
    }

    fn start_download(&self, source: Option<View>, url: String) -> Option<Arc<dyn DownloadSink>> {
        let list = self.upgrade()?;
        let mut window = source.and_then(|view| list.showing(view));
        // A popup that was opened only to fetch a file has nothing to show.
        let empty_popup = window.clone().filter(|window| window.state().loads.url.is_empty());
        let opener = empty_popup.as_ref().and_then(|popup| list.with_id(popup.opener.as_ref()?));
        let empty_popup = empty_popup.filter(|_| opener.is_some());
        window = opener.or(window);
        let log = window.as_ref().map(|window| window.state().log.clone()).unwrap_or_default();
        let (download, sink) = list.downloads.start(&url, None, log.clone());
        log.add(Kind::Download, &download);
        if let Some(window) = window {
            let is_empty_popup =
                |effect: &Effect| empty_popup.as_ref().is_some_and(|popup| effect.is_popup(&popup.id));
            window.update(|state| {
                state.effects.pending().retain(|effect| !is_empty_popup(effect));
                state.effects.push(Effect::Download(download));
            });
        }
        empty_popup.inspect(|popup| list.close(popup));
        sink
    }
}

/// A data URL holds a whole file.
pub fn brief(url: &str) -> String {
    match url.char_indices().nth(LONGEST_DATA_URL).filter(|_| url.starts_with("data:")) {
        Some((end, _)) => format!("{}…", &url[..end]),
        None => url.to_owned(),
    }
}
