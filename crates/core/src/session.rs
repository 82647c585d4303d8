//! One agent's browser: its windows, refs and the order of its changes.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use once_cell::sync::Lazy;
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use serde_json::Value;

use crate::command::EffectClass;
use crate::confirm::Confirmations;
use crate::deadline::{Cancel, Deadline};
use crate::downloads::Downloads;
use crate::events::EventLog;
use crate::holders::Holders;
use crate::quota::Seat;
use crate::refs::RefStore;
use crate::state::State;
use crate::trace::Recorder;
use crate::window::Window;
use crate::window_list::WindowList;
use crate::{
    Call, Caller, Clipboard, Error, Reply, Result, SessionOptions, arguments, commands, engine, snapshot,
};

static NAMED: Lazy<Mutex<HashMap<String, Weak<Session>>>> = Lazy::new(Mutex::default);

/// Shares nothing with another session, and keeps nothing on disk. Dropping it closes its windows.
pub struct Session {
    options: SessionOptions,
    /// What the `state` option's file held.
    first_state: Option<State>,
    pub(crate) windows: Arc<WindowList>,
    pub(crate) refs: Mutex<RefStore>,
    pub(crate) seen: Mutex<snapshot::Memory>,
    pub(crate) holders: Holders,
    pub(crate) confirmations: Confirmations,
    pub(crate) page_exec: Mutex<commands::page_exec::Memory>,
    recorder: Option<Recorder>,
    turn: ReentrantMutex<()>,
    _seat: Seat,
}

impl Session {
    /// The live session with this id, or a new one with a blank window.
    pub fn open(options: SessionOptions) -> Result<Arc<Self>> {
        options.check()?;
        let first_state = options.read_state()?;
        engine::start()?;
        if options.starts_shown() {
            engine::check_desktop()?;
        }
        let session = Self::shared(options, first_state)?;
        session.window_or_new(&Deadline::new(None, Cancel::default()))?;
        Ok(session)
    }

    fn shared(options: SessionOptions, first_state: Option<State>) -> Result<Arc<Self>> {
        let new = |options: SessionOptions| {
            let windows = WindowList::new(Downloads::new(options.download_folder()));
            Ok(Arc::new(Self {
                _seat: Seat::take()?,
                recorder: options.id().and_then(Recorder::new),
                options,
                first_state,
                windows,
                refs: Mutex::default(),
                seen: Mutex::default(),
                holders: Holders::default(),
                confirmations: Confirmations::default(),
                page_exec: Mutex::default(),
                turn: ReentrantMutex::new(()),
            }))
        };
        let Some(id) = options.id().map(str::to_owned) else { return new(options) };
        let mut named = NAMED.lock();
        named.retain(|_, session| session.strong_count() > 0);
        let live = named.get(&id).and_then(Weak::upgrade);
        let Some(session) = live.filter(|session| !session.holders.all_gone.is_cancelled()) else {
            let session = new(options)?;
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

    pub fn events(&self) -> &EventLog {
        &self.windows.events
    }

    pub fn clipboard(&self) -> &Clipboard {
        &self.windows.clipboard
    }

    /// Runs any command of the table.
    pub fn call(&self, command: &str, args: Value, caller: &Caller) -> Reply {
        self.reply(command, Ok(args), |args| Call::dispatch(self, caller, command, args))
    }

    /// [`Self::call`] with the arguments as JSON text.
    pub fn call_json(&self, command: &str, args: &str, caller: &Caller) -> Reply {
        self.reply(command, arguments::from_text(args), |args| Call::dispatch(self, caller, command, args))
    }

    /// Runs a command as a step of `whole`: within its deadline and, unless the step says otherwise, on its window.
    pub(crate) fn step(&self, whole: &Call, command: &str, args: Value) -> Reply {
        self.reply(command, Ok(args), |args| whole.run_named(command, args))
    }

    fn reply(
        &self,
        command: &str,
        args: Result<Value>,
        run: impl FnOnce(Value) -> Result<Box<serde_json::value::RawValue>>,
    ) -> Reply {
        if let Err(forked) = engine::check_process() {
            return Reply { command: command.to_owned(), result: Err(forked) };
        }
        let spec = commands::unlisted(command).or_else(|| commands::find(command).ok());
        let given = args.as_ref().unwrap_or(&Value::Null);
        // An onlooker's polling is no part of what the session did.
        let is_onlooker = commands::unlisted(command).is_some_and(|spec| spec.effect == EffectClass::Reads);
        let traced =
            self.recorder.as_ref().filter(|_| !is_onlooker).and_then(|recorder| recorder.start(spec, given));
        let start = std::time::Instant::now();
        let result = args.and_then(run).map_err(Error::shortened);
        // Only a name from the table is logged: any other text came from the caller.
        let name = spec.map_or("unknown", |spec| spec.name);
        let elapsed_ms = start.elapsed().as_secs_f64() * 1000.0;
        match &result {
            Ok(_) => tracing::debug!(command = name, elapsed_ms, "command succeeded"),
            Err(error) => tracing::info!(
                command = name,
                elapsed_ms,
                code = serde_json::json!(error.code).as_str(),
                "command failed"
            ),
        }
        if let Some(traced) = traced {
            traced.finish(&result, elapsed_ms);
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
        name.map_or_else(|| self.windows.current(), |name| self.windows.named(name))
    }

    /// The current window, or a blank one if there is none.
    pub(crate) fn window_or_new(&self, deadline: &Deadline) -> Result<Arc<Window>> {
        self.windows.current().or_else(|_| {
            let _turn = self.wait_for_turn(deadline)?;
            self.windows.current().or_else(|_| self.new_window(deadline))
        })
    }

    /// Opens a blank window, which becomes the current one.
    pub(crate) fn new_window(&self, deadline: &Deadline) -> Result<Arc<Window>> {
        let first_state = self.first_state.as_ref().filter(|_| !self.windows.has_profile());
        let window = self.windows.open(&self.options, deadline)?;
        first_state
            .map(|state| state.restore(&window, deadline))
            .transpose()
            .inspect_err(|_| self.close())?;
        Ok(window)
    }

    /// Closes every window, which discards the cookies and storage and fails the calls in progress.
    pub fn close(&self) {
        self.confirmations.end_cover();
        *self.page_exec.lock() = Default::default();
        self.windows.close_all();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if engine::check_process().is_ok() {
            self.close();
        }
    }
}
