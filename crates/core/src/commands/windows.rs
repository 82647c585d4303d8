//! Commands on a session's windows, and on the dialogs and downloads that they bring.

use std::sync::Arc;
use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Command, CommandSpec, EffectClass};
use crate::downloads::{Download, DownloadState};
use crate::effects::Effect;
use crate::engine::{self, Answer, Bounds, DialogKind, Presence};
use crate::snapshot::Observation;
use crate::window::Window;
use crate::{Call, Delivery, Error, ErrorCode, Result, action};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![
        CommandSpec::of::<Dialog>(),
        CommandSpec::of::<Downloads>(),
        CommandSpec::of::<Windows>(),
        CommandSpec::of::<SwitchWindow>(),
        CommandSpec::of::<CloseWindow>(),
        CommandSpec::of::<Show>(),
        CommandSpec::of::<Hide>(),
    ]
}

/// Answer the open alert, confirm or prompt.
#[derive(Deserialize, JsonSchema)]
pub struct Dialog {
    /// False cancels. Default: true.
    pub accept: Option<bool>,
    /// A prompt's answer. Default: the text that it suggests.
    pub text: Option<String>,
    /// Wait for the page to settle, and return what changed.
    #[serde(default)]
    pub observe: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Answered {
    #[serde(flatten)]
    pub dialog: engine::Dialog,
    pub window: String,
    /// What the page did next.
    pub effects: Vec<Effect>,
    /// With `observe`, as for an action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Observation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
}

impl Command for Dialog {
    const NAME: &'static str = "dialog";
    const EFFECT: EffectClass = EffectClass::Changes;
    const ORDERED: bool = false;
    type Output = Answered;

    fn run(self, call: &Call) -> Result<Answered> {
        let (window, dialog) =
            open_dialog(call).map_err(|error| error.or_delivery(Delivery::NotDelivered))?;
        let answer = if self.accept.unwrap_or(true) { Answer::Accepted } else { Answer::Dismissed };
        match &self.text {
            Some(text) if text.contains('\0') => return Err(Error::invalid("`text` holds a NUL character")),
            Some(text)
                if !text.is_empty() && (dialog.kind != DialogKind::Prompt || answer != Answer::Accepted) =>
            {
                return Err(Error::invalid(format!(
                    "`text` is for accepting a prompt; the dialog is {dialog}"
                )));
            }
            _ => {}
        }
        let (mark, began) = (window.state().begin_change(), Instant::now());
        let dialog = window.answer_dialog(&call.deadline, answer, self.text)?;
        let observe = |()| self.observe.then(|| action::observe(call, &window, mark, began)).transpose();
        let observed = window.follow_answer(call, mark).and_then(observe);
        let (changes, settled) =
            observed.map_err(|error| error.or_delivery(Delivery::DeliveredUnverified))?.unwrap_or_default();
        let effects = window.state().effects.take();
        Ok(Answered { dialog, window: window.id.clone(), effects, changes, settled })
    }
}

/// The dialog that stops the call's window, or else the session's only one.
fn open_dialog(call: &Call) -> Result<(Arc<Window>, engine::Dialog)> {
    let window = call.window()?;
    let blocker = window.state().blocker.as_ref().map(|blocker| blocker.window.clone());
    let with_dialog = |window: Arc<Window>| {
        let dialog = window.state().dialog.clone();
        dialog.map(|dialog| (window, dialog))
    };
    let mut open: Vec<_> = call.session.windows.all().into_iter().filter_map(with_dialog).collect();
    let own = open.iter().position(|(other, _)| other.id == *blocker.as_ref().unwrap_or(&window.id));
    match own.or((open.len() == 1 && call.named_window().is_none()).then_some(0)) {
        Some(index) => Ok(open.swap_remove(index)),
        None if open.is_empty() => Err(Error::new(ErrorCode::ActionFailed, "no dialog is open")
            .suggest("A dialog that is part of the page has buttons: take a snapshot and click one.")),
        None => {
            let ids: Vec<&str> = open.iter().map(|(window, _)| window.id.as_str()).collect();
            Err(Error::new(ErrorCode::ActionFailed, format!("no dialog is open in window {}", window.id))
                .suggest(format!("Pass a `window` that has one: {}.", ids.join(", "))))
        }
    }
}

/// List the session's downloads.
#[derive(Deserialize, JsonSchema)]
pub struct Downloads {
    /// First wait until there is one and none is in progress.
    #[serde(default)]
    pub wait: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct DownloadList {
    pub downloads: Vec<Download>,
    pub directory: String,
}

impl Command for Downloads {
    const NAME: &'static str = "downloads";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = DownloadList;

    fn run(self, call: &Call) -> Result<DownloadList> {
        let downloads = &call.session.windows.downloads;
        let have_ended = |all: &[Download]| {
            !all.is_empty() && all.iter().all(|download| download.state != DownloadState::InProgress)
        };
        if self.wait {
            downloads
                .wait_until(&call.deadline.for_waiting(), "a download to finish", have_ended)
                .map_err(|error| error.with_details(serde_json::json!({ "downloads": downloads.list() })))?;
        }
        Ok(DownloadList {
            downloads: downloads.list(),
            directory: downloads.folder.clone()?.display().to_string(),
        })
    }
}

/// List the session's windows, popups included.
#[derive(Deserialize, JsonSchema)]
pub struct Windows {}

#[derive(Serialize, JsonSchema)]
pub struct WindowRows {
    pub windows: Vec<WindowRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct WindowRow {
    pub id: String,
    pub url: String,
    pub title: String,
    pub current: bool,
    pub visible: bool,
    /// The window whose page opened this one.
    pub opener: Option<String>,
    /// Changes when the window's web process ends or is replaced.
    pub generation: u64,
    /// Of the web process, where that is known.
    pub pid: Option<u32>,
    /// Of the viewport. Only a visible window has a place on the screen.
    pub bounds: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<engine::Dialog>,
}

impl WindowRow {
    pub(super) fn of(call: &Call, window: &Window) -> Result<Self> {
        let bounds =
            window.ask_engine(&call.deadline, "the window's bounds", |view, done| view.bounds(done))?;
        let current = call.session.window(None).is_ok_and(|current| current.id == window.id);
        let process = window.state().process;
        let pid = process.and_then(engine::WebProcess::pid);
        let state = window.state();
        Ok(Self {
            id: window.id.clone(),
            url: state.loads.shown_url(),
            title: state.title.clone(),
            current,
            visible: bounds.x.is_some(),
            opener: window.opener.clone(),
            generation: state.generation.0,
            pid,
            bounds,
            dialog: state.dialog.clone(),
        })
    }
}

impl Command for Windows {
    const NAME: &'static str = "windows";
    const EFFECT: EffectClass = EffectClass::Reads;
    type Output = WindowRows;

    fn run(self, call: &Call) -> Result<WindowRows> {
        let windows = call.session.windows.all();
        let rows = windows.iter().map(|window| WindowRow::of(call, window));
        let has_closed =
            |row: &Result<_>| row.as_ref().is_err_and(|error| error.code == ErrorCode::WindowNotFound);
        Ok(WindowRows { windows: rows.filter(|row| !has_closed(row)).collect::<Result<_>>()? })
    }
}

/// Make `window` the current window.
#[derive(Deserialize, JsonSchema)]
pub struct SwitchWindow {}

impl Command for SwitchWindow {
    const NAME: &'static str = "switch_window";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["window"];
    type Output = WindowRow;

    fn run(self, call: &Call) -> Result<WindowRow> {
        if call.named_window().is_none() {
            return Err(Error::invalid("missing argument `window`").suggest("`windows` lists their ids."));
        }
        let window = call.window()?;
        call.session.windows.switch_to(&window);
        window.view.raise();
        WindowRow::of(call, &window)
    }
}

/// Close a window. The session keeps its cookies and storage.
#[derive(Deserialize, JsonSchema)]
pub struct CloseWindow {}

#[derive(Serialize, JsonSchema)]
pub struct WindowClosed {
    pub closed: String,
    /// Null if no window is left.
    pub current: Option<String>,
}

impl Command for CloseWindow {
    const NAME: &'static str = "close_window";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["window"];
    // Closing is the way out of a call that is stuck.
    const ORDERED: bool = false;
    type Output = WindowClosed;

    fn run(self, call: &Call) -> Result<WindowClosed> {
        let (windows, window) = (&call.session.windows, call.window()?);
        windows.close(&window);
        Ok(WindowClosed {
            closed: window.id.clone(),
            current: windows.current().ok().map(|next| next.id.clone()),
        })
    }
}

/// Show a window on the desktop. The page keeps its state.
#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// Also give it the desktop's focus.
    #[serde(default)]
    pub focus: bool,
}

impl Command for Show {
    const NAME: &'static str = "show";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = WindowRow;

    fn run(self, call: &Call) -> Result<WindowRow> {
        engine::check_desktop().map_err(|error| error.or_delivery(Delivery::NotDelivered))?;
        present(call, if self.focus { Presence::Focused } else { Presence::Shown })
    }
}

/// Take a window off the desktop. The page keeps running.
#[derive(Deserialize, JsonSchema)]
pub struct Hide {}

impl Command for Hide {
    const NAME: &'static str = "hide";
    const EFFECT: EffectClass = EffectClass::Changes;
    type Output = WindowRow;

    fn run(self, call: &Call) -> Result<WindowRow> {
        present(call, Presence::Hidden)
    }
}

fn present(call: &Call, presence: Presence) -> Result<WindowRow> {
    let window = call.window()?;
    window.present(&call.deadline, presence)?;
    WindowRow::of(call, &window)
}
