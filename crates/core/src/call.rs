//! One call on a session: who makes it, on which window and by when.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::arguments::Arguments;
use crate::command::{Command, CommandSpec, CommonArguments, EffectClass};
use crate::confirm::Confirmer;
use crate::deadline::{Cancel, Deadline};
use crate::window::Window;
use crate::{Delivery, Error, ErrorCode, Result, Session, arguments, commands};

/// What a front end knows about the caller. A command's arguments cannot change it.
#[derive(Debug, Clone, Default)]
pub struct Caller {
    pub cancel: Cancel,
    /// What relative paths start from. Default: the process's working directory.
    pub directory: Option<PathBuf>,
    /// The folders that hold every local file the call may read or write. Default: no limit.
    /// `.` is `directory`, unless that holds the home folder.
    pub allowed_folders: Option<Vec<PathBuf>>,
    /// Whom to ask before a command that needs approval. Default: nobody, which denies it.
    pub confirmer: Option<Confirmer>,
}

impl Caller {
    pub(crate) fn absolute_path(&self, path: &str) -> Result<PathBuf> {
        let expanded = match (path.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.directory.clone().unwrap_or_default().join(path),
        };
        std::path::absolute(expanded)
            .map_err(|cause| Error::file(format_args!("use the path `{path}`"), &cause))
    }
}

pub struct Call<'a> {
    pub session: &'a Session,
    pub(crate) caller: &'a Caller,
    pub(crate) deadline: Deadline,
    window: Option<String>,
}

impl<'a> Call<'a> {
    pub fn new(session: &'a Session, caller: &'a Caller, common: CommonArguments) -> Result<Self> {
        let deadline = Deadline::new(common.timeout()?, caller.cancel.or(&session.holders.all_gone));
        Ok(Self { session, caller, deadline, window: common.window })
    }

    /// Runs a command from the table by name.
    pub(crate) fn dispatch(
        session: &Session,
        caller: &Caller,
        name: &str,
        args: Value,
    ) -> Result<Box<RawValue>> {
        let (spec, common, arguments) = parse(name, args)?;
        let call = Call::new(session, caller, common)?;
        call.confine_open_pages()?;
        (spec.run)(&call, arguments)
    }

    /// Runs a command from the table as a part of this call, by default on its window.
    pub(crate) fn run_named(&self, name: &str, args: Value) -> Result<Box<RawValue>> {
        let (spec, common, arguments) = parse(name, args)?;
        self.deadline
            .next_sleep("the earlier steps")
            .map_err(|error| error.or_delivery(Delivery::NotDelivered))?;
        let deadline = self.deadline.for_step(common.timeout()?);
        (spec.run)(&Self { deadline, window: common.window.or(self.window.clone()), ..*self }, arguments)
    }

    /// This call, ending `limit` from now at the latest.
    pub(crate) fn within(&self, limit: Duration) -> Self {
        Self { deadline: self.deadline.within(limit), window: self.window.clone(), ..*self }
    }

    pub(crate) fn with_patience(&self, patience: Duration) -> Self {
        Self { deadline: self.deadline.with_patience(patience), window: self.window.clone(), ..*self }
    }

    /// Runs a typed command. A command may run others: it keeps its place in the session's order.
    pub fn run<C: Command>(&self, command: C) -> Result<C::Output> {
        let waited = C::ORDERED.then(|| self.session.wait_for_turn(&self.deadline)).transpose();
        let _turn = waited.map_err(|error| error.or_delivery(Delivery::NotDelivered))?;
        command.run(self).map_err(|error| match error.code {
            ErrorCode::InvalidArgs if C::EFFECT != EffectClass::Reads => {
                error.or_delivery(Delivery::NotDelivered)
            }
            ErrorCode::Timeout => match self.window() {
                Ok(window) => window.explain_timeout(error),
                Err(_) => error,
            },
            _ => error,
        })
    }

    /// The window that the caller named, if any.
    pub(crate) fn named_window(&self) -> Option<&str> {
        self.window.as_deref()
    }

    pub(crate) fn window(&self) -> Result<Arc<Window>> {
        self.session.window(self.named_window())
    }

    /// This call, aimed at a window that one of its refs has led to.
    pub(crate) fn on_window(&self, window: &Window) -> Self {
        Self { window: Some(window.id.clone()), deadline: self.deadline.clone(), ..*self }
    }

    /// This call, as though it named no window.
    pub(crate) fn on_no_window(&self) -> Self {
        Self { window: None, deadline: self.deadline.clone(), ..*self }
    }

    /// A caller's path made absolute, whether or not the caller may use it.
    pub(crate) fn absolute_path(&self, path: &str) -> Result<PathBuf> {
        self.caller.absolute_path(path)
    }

    /// The local file that a caller's path names. Every path argument goes through here.
    pub(crate) fn path(&self, path: &str) -> Result<PathBuf> {
        let path = self.absolute_path(path)?;
        self.check_allowed(&path)?;
        Ok(path)
    }
}

fn parse(name: &str, args: Value) -> Result<(&'static CommandSpec, CommonArguments, Arguments)> {
    let spec = commands::unlisted(name).map_or_else(|| commands::find(name), Ok)?;
    let mut arguments = arguments::members(args)?;
    arguments::check_names(&arguments, spec.arguments_schema())?;
    Ok((spec, CommonArguments::take(&mut arguments)?, arguments))
}
