//! One agent's browser: its windows, refs and the order of its changes.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use once_cell::sync::Lazy;
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use serde_json::Value;

use crate::deadline::{Cancel, Deadline};
use crate::holders::Holders;
use crate::refs::RefStore;
use crate::window::Window;
use crate::{
    Call, Caller, Error, ErrorCode, Reply, Result, SessionOptions, arguments, commands, engine, snapshot,
};

static NAMED: Lazy<Mutex<HashMap<String, Weak<Session>>>> = Lazy::new(Mutex::default);

/// Shares nothing with another session, and keeps nothing on disk. Dropping it closes its windows.
pub struct Session {
    options: SessionOptions,
    windows: Mutex<Windows>,
    pub(crate) refs: Mutex<RefStore>,
    pub(crate) seen: Mutex<snapshot::Memory>,
    pub(crate) holders: Holders,
    turn: ReentrantMutex<()>,
}

#[derive(Default)]
struct Windows {
    open: Vec<Arc<Window>>,
    current: Option<Arc<Window>>,
    ever_opened: u32,
}

impl Session {
    /// The live session with this id, or a new one with a blank window.
    pub fn open(options: SessionOptions) -> Result<Arc<Self>> {
        options.check()?;
        engine::start()?;
        let session = Self::shared(options)?;
        session.window_or_new(&Deadline::new(None, Cancel::default()))?;
        Ok(session)
    }

    fn shared(options: SessionOptions) -> Result<Arc<Self>> {
        let new = |options| {
            Arc::new(Self {
                options,
                windows: Mutex::default(),
                refs: Mutex::default(),
                seen: Mutex::default(),
                holders: Holders::default(),
                turn: ReentrantMutex::new(()),
            })
        };
        let Some(id) = options.id().map(str::to_owned) else { return Ok(new(options)) };
        let mut named = NAMED.lock();
        named.retain(|_, session| session.strong_count() > 0);
        let live = named.get(&id).and_then(Weak::upgrade);
        let Some(session) = live.filter(|session| !session.holders.all_gone.is_cancelled()) else {
            let session = new(options);
            named.insert(id, Arc::downgrade(&session));
            return Ok(session);
        };
        // Joining must not silently drop an option such as a host list.
        let only_id = SessionOptions { session: Some(id.clone()), ..SessionOptions::default() };
        if options != only_id && options != session.options {
            return Err(Error::invalid(format!("session `{id}` is already open with other options"))
                .suggest("Pass only its id to join it, or choose another id."));
        }
        Ok(session)
    }

    pub fn options(&self) -> &SessionOptions {
        &self.options
    }

    /// Runs any command of the table.
    pub fn call(&self, command: &str, args: Value, caller: &Caller) -> Reply {
        self.reply(command, || Call::dispatch(self, caller, command, args))
    }

    /// [`Self::call`] with the arguments as JSON text.
    pub fn call_json(&self, command: &str, args: &str, caller: &Caller) -> Reply {
        self.reply(command, || Call::dispatch(self, caller, command, arguments::from_text(args)?))
    }

    fn reply(&self, command: &str, run: impl FnOnce() -> Result<Box<serde_json::value::RawValue>>) -> Reply {
        let start = std::time::Instant::now();
        let result = engine::check_process().and_then(|()| run());
        // Only a name from the table is logged: any other text came from the caller.
        let name = commands::find(command).map_or("unknown", |spec| spec.name);
        let elapsed_ms = start.elapsed().as_secs_f64() * 1000.0;
        match &result {
            Ok(_) => tracing::debug!(command = name, elapsed_ms, "command succeeded"),
            Err(error) => tracing::info!(command = name, elapsed_ms, code = ?error.code, "command failed"),
        }
        Reply { command: command.to_owned(), result }
    }

    pub(crate) fn wait_for_turn(&self, deadline: &Deadline) -> Result<ReentrantMutexGuard<'_, ()>> {
        loop {
            if let Some(turn) = self.turn.try_lock_for(deadline.next_sleep("the session's earlier command")?)
            {
                return Ok(turn);
            }
        }
    }

    /// The window with this id or part of a title, or the current one.
    pub(crate) fn window(&self, name: Option<&str>) -> Result<Arc<Window>> {
        let windows = self.windows.lock();
        let Some(name) = name else {
            return windows.current.clone().ok_or_else(|| {
                Error::new(ErrorCode::WindowNotFound, "the session is closed")
                    .suggest("Call `open` to start again.")
            });
        };
        if let Some(window) = windows.open.iter().find(|window| window.id == name) {
            return Ok(window.clone());
        }
        let part = name.to_lowercase();
        let titled: Vec<_> =
            windows.open.iter().filter(|w| w.state().title.to_lowercase().contains(&part)).collect();
        let (code, problem) = match titled[..] {
            [window] => return Ok(window.clone()),
            [] => (ErrorCode::WindowNotFound, "no window has"),
            _ => (ErrorCode::AmbiguousTarget, "several windows have"),
        };
        let ids: Vec<&str> = windows.open.iter().map(|window| window.id.as_str()).collect();
        Err(Error::new(code, format!("{problem} the id or title `{name}`"))
            .suggest(format!("Use a window id: {}.", ids.join(", "))))
    }

    /// The current window, or the first window of a fresh browser if the session was closed.
    pub(crate) fn window_or_new(&self, deadline: &Deadline) -> Result<Arc<Window>> {
        if let Ok(window) = self.window(None) {
            return Ok(window);
        }
        let _turn = self.wait_for_turn(deadline)?;
        let id = {
            let mut windows = self.windows.lock();
            if let Some(window) = &windows.current {
                return Ok(window.clone());
            }
            windows.ever_opened += 1;
            format!("w{}", windows.ever_opened)
        };
        let window = Window::open(id, &self.options, deadline)?;
        let mut windows = self.windows.lock();
        windows.open.push(window.clone());
        windows.current = Some(window.clone());
        Ok(window)
    }

    /// Closes every window, which discards the cookies and storage and fails the calls in progress.
    pub fn close(&self) {
        let closing = {
            let mut windows = self.windows.lock();
            windows.current = None;
            std::mem::take(&mut windows.open)
        };
        closing.iter().for_each(|window| window.close());
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if engine::check_process().is_ok() {
            self.close();
        }
    }
}
