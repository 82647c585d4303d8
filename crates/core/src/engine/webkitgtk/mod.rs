//! The Linux back end: wry and tao over WebKitGTK.

mod agent_channel;
mod capture;
mod dialogs;
mod display;
mod environment;
mod input;
mod loading;
mod monitors;
mod sandbox;
mod scratch;
mod script;
mod subprocess;
mod ui_thread;
mod view;

pub use monitors::list_monitors;
pub use ui_thread::{check_process, start};
pub use view::View;
