//! The Linux back end: wry and tao over WebKitGTK.

mod agent_channel;
mod capacity;
mod capture;
mod children;
mod descriptors;
mod dialogs;
mod display;
mod downloads;
mod environment;
mod failures;
mod input;
mod loading;
mod local_files;
mod memory;
mod monitors;
mod panel;
mod popups;
mod presence;
mod process;
mod profile;
mod sandbox;
mod scratch;
mod script;
mod selections;
mod signals;
mod subprocess;
mod switchboard;
mod ui_thread;
mod view;

pub use monitors::list_monitors;
pub use process::WebProcess;
pub use profile::Profile;
pub use ui_thread::{check_desktop, check_process, check_running, start};
pub use view::View;
