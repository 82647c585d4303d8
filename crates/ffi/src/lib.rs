//! The `ad_*` exports. Each one guards, converts, calls core and stores; none holds logic.
//!
//! Doc comments become the C header, so they speak C. Modules are declared in the header's order.

// Every export has the same contract, which opens the header: pointers are null or valid.
#![allow(clippy::missing_safety_doc)]

pub mod library;

pub mod adapter;

pub mod call;

pub mod tools;

pub mod confirm;

pub mod observe;

pub mod action;

pub mod wait;

pub mod window;

pub mod surface;

pub mod tree;

pub mod handle;

pub mod typed_action;

pub mod screenshot;

pub mod display;

pub mod error;

pub mod log;

pub mod trace;

mod boundary;
mod convert;
mod owned;
mod registry;
mod sigint;
