//! The Linux back end: wry and tao over WebKitGTK.

mod agent_channel;
mod capacity;
mod capture;
mod children;
mod descriptors;
mod dialogs;
mod display;
mod environment;
mod failures;
mod input;
mod loading;
mod memory;
mod monitors;
mod sandbox;
mod scratch;
mod script;
mod selections;
mod signals;
mod subprocess;
mod ui_thread;
mod view;

pub use monitors::list_monitors;
pub use ui_thread::{check_process, check_running, start};
pub use view::View;
