//! The seam to the system webview. Only the back end's folder names wry, tao, GTK or WebKit.
//!
//! A back end supplies `start`, `check_process` and `View`, a handle whose methods queue work for the UI
//! thread and return at once. Answers come through [`Done`], and everything else as a [`ViewEvent`].

#[cfg(not(target_os = "linux"))]
compile_error!("agent-dock has a back end for Linux only");

mod webkitgtk;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use webkitgtk::{
    Profile, View, WebProcess, capture_monitor, check_desktop, check_process, check_running, list_monitors,
    start,
};

use crate::events::reports::Report;
use crate::events::requests::Progress;
use crate::keys::{Key, Modifiers};
use crate::{Error, Result};

/// Takes the answer to one request. Dropped unanswered, as by a panic, it answers with an error.
pub struct Done<T>(Option<Box<dyn FnOnce(Result<T>) + Send>>);

impl<T> Done<T> {
    pub fn new(receive: impl FnOnce(Result<T>) + Send + 'static) -> Self {
        Self(Some(Box::new(receive)))
    }

    pub fn answer(mut self, result: Result<T>) {
        if let Some(receive) = self.0.take() {
            receive(result);
        }
    }
}

impl<T> Drop for Done<T> {
    fn drop(&mut self) {
        if let Some(receive) = self.0.take() {
            let cause = if std::thread::panicking() { "panicked on" } else { "dropped" };
            receive(Err(Error::internal(format!("the UI thread {cause} the request"))));
        }
    }
}

/// Hears a view's events on the UI thread, and must not block.
pub type Listener = Box<dyn Fn(ViewEvent) + Send>;

/// The session of a [`Profile`]. Called on the UI thread.
pub trait Owner: Send + Sync {
    /// None refuses the popup.
    fn adopt_popup(&self, opener: View, popup: View, url: &str) -> Option<Listener>;
    /// None refuses the download.
    fn start_download(&self, source: Option<View>, url: String) -> Option<Arc<dyn DownloadSink>>;
}

/// Takes one download. `prepare` and `finish` run on a worker thread, and may block.
pub trait DownloadSink: Send + Sync {
    /// The file to write, or None to refuse. A size of 0 is unknown.
    fn prepare(&self, suggested_name: &str, size: u64) -> Option<PathBuf>;
    /// False stops the download.
    fn receive(&self, bytes: u64) -> bool;
    fn finish(&self, failure: Option<String>);
}

pub enum ViewEvent {
    Load(LoadEvent),
    Agent {
        frame: String,
        notice: Notice,
    },
    /// News of a request of any frame.
    Request {
        id: u64,
        progress: Progress,
    },
    TitleChanged(String),
    DialogOpened(Dialog),
    DialogClosed,
    /// The page asked for files: whether it got those on offer, or None if there were none.
    FileChooser(Option<bool>),
    Notification {
        id: u64,
        text: String,
    },
    /// The page is now served by this process.
    Process(WebProcess),
    /// The web process ended; the text completes "the page's process …".
    Crashed(String),
    Closed,
}

/// Why a load failed before its request was sent, where another attempt may succeed or find the real reason.
pub const CONNECTION_GIVEN_UP: &str = "the server did not connect in time, or has a bad TLS certificate";

/// The progress of loads; the main frame's unless it says otherwise.
pub enum LoadEvent {
    /// Our request has reached the engine, so no load that has ended by now is ours.
    Ordered,
    /// The page that is being left has cancelled our load, by a move of its own.
    Displaced,
    Busy(bool),
    /// Some frame is about to navigate, or no longer is.
    Expected(bool),
    Started,
    Committed {
        url: String,
        status: Option<u16>,
    },
    /// The address changed within the document.
    Moved(String),
    Failed {
        url: String,
        reason: String,
    },
    /// Some frame was not let go to this address, and stays as it was.
    Blocked {
        url: String,
        reason: String,
    },
    /// Follows a failure too.
    Finished,
    /// A link or form began to load a child frame.
    FrameStarted,
    FrameEnded,
    /// How many requests of any frame are now in flight.
    Requests(u32),
    /// An address for another program, such as `mailto:`, was not followed.
    External(String),
    /// A form is being posted again to this address.
    Resubmitted(String),
    ResubmissionRefused(String),
}

/// What a page agent says unasked.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    Started {
        main: bool,
    },
    Child {
        frame: String,
    },
    Parsed,
    /// The document may have changed since a wait looked at it.
    Changed,
    Gone,
    /// A script has asked to go back or forward.
    Traversing,
    Copied {
        text: String,
    },
    /// A key chord has asked for the clipboard.
    Paste,
    Reports {
        reports: Vec<Report>,
    },
}

#[derive(Clone)]
pub enum Destination {
    Url(String),
    /// Without `resubmit`, a page that answered a posted form is refused.
    History {
        to: Revisit,
        resubmit: bool,
    },
}

impl Destination {
    /// Whether it is back or forward, which may stay within the document.
    pub fn is_traversal(&self) -> bool {
        matches!(self, Self::History { to: Revisit::Back | Revisit::Forward, .. })
    }
}

#[derive(Clone, Copy)]
pub enum Revisit {
    Back,
    Forward,
    Reload,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Hidden,
    /// On the desktop, without taking its focus.
    Shown,
    /// On the desktop, with its focus.
    Focused,
}

/// In the desktop's pixels.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[schemars(rename = "WindowBounds")]
pub struct Bounds {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<i32>,
    pub width: i32,
    pub height: i32,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: DialogKind,
    pub message: String,
    /// A prompt's suggested answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_text: Option<String>,
    /// Absent while it is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Accepted,
    Dismissed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", format!("{:?}", self.kind).to_lowercase(), self.message)
    }
}

/// In CSS pixels from a viewport's top left corner.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

/// Input that the page sees as trusted. Keys overtake queued pointer events, so wait for the page to
/// acknowledge one kind before sending the other.
#[derive(Debug, Clone, Copy)]
pub enum Input {
    Move(Point),
    /// `repeat` continues the previous click into a double or triple one.
    Down {
        at: Point,
        button: Button,
        repeat: bool,
    },
    Up {
        at: Point,
        button: Button,
    },
    KeyDown(Key),
    KeyUp(Key),
    /// The modifiers that the following events carry, besides those whose keys are down.
    Hold(Modifiers),
    Wheel {
        at: Point,
        distance: Point,
    },
    /// Marks the pointer's place for a person who watches. The page and its screenshots do not show it.
    ShowPointer,
}

pub struct Monitor {
    pub id: String,
    pub bounds: crate::snapshot::Bounds,
    pub primary: bool,
    pub scale: f64,
}

#[derive(Clone, Copy)]
pub enum Area {
    Viewport,
    Document,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    #[default]
    #[serde(alias = "A4")]
    A4,
    #[serde(alias = "Letter")]
    Letter,
}

/// Opaque pixels as blue, green, red and one unused byte, in rows without padding.
pub struct Bitmap {
    pub width: u32,
    pub bgrx: Vec<u8>,
}
