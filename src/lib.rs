//! The shared library. Its exports are those of `crates/ffi`.

pub use agent_dock_ffi::*;
