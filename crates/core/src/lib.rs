//! A hidden, isolated browser for each agent.
//!
//! Requests flow one way: front end → [command](commands) → [`Session`] → engine (UI thread) → page agent.
//!
//! ```no_run
//! use agent_dock_core::{Caller, Session, SessionOptions};
//! use serde_json::json;
//!
//! let session = Session::open(SessionOptions::default())?;
//! session.call("open", json!({"url": "localhost:3000"}), &Caller::default()).result?;
//! session.call("click", json!({"target": "Sign in"}), &Caller::default()).result?;
//! # Ok::<(), agent_dock_core::Error>(())
//! ```

pub mod action;
mod address;
mod agent;
mod arguments;
mod call;
mod clipboard;
pub mod command;
pub mod commands;
mod confinement;
pub mod confirm;
mod deadline;
pub mod displays;
mod downloads;
mod effects;
mod engine;
mod error;
pub mod events;
pub mod exact;
mod files;
#[cfg(test)]
mod fuzz;
mod holders;
mod home;
mod hosts;
mod keys;
mod liveness;
mod navigation;
mod offshoots;
mod options;
mod picture;
mod quota;
pub mod redact;
pub mod refs;
pub mod render;
mod reply;
mod session;
pub mod snapshot;
mod state;
pub mod target;
pub mod tools;
pub mod trace;
mod waiting;
mod window;
mod window_list;

pub use call::{Call, Caller};
pub use clipboard::Clipboard;
pub use deadline::Cancel;
pub use error::{Delivery, Disposition, Error, ErrorCode, Result, Retry};
pub use hosts::HostList;
pub use options::{ColorScheme, SessionOptions, Viewport};
pub use reply::Reply;
pub use session::Session;

/// The settings of every property test: the same cases on each run.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(500) }
}
