//! Snapshots.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;

/// A part of a window.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(C)]
pub enum AdSnapshotSurface {
    Window = 0,
    Focused = 1,
    Menu = 2,
    Menubar = 3,
    /// A modal dialog.
    Sheet = 4,
    Popover = 5,
    Alert = 6,
}

/// Reads a window as a tree of {role, name, ref_id, ..., children} and writes an envelope that has it in
/// data.tree. `window` is an id or part of a title; null is the current window. `surface` is an
/// AdSnapshotSurface. `max_depth` counts emitted nodes; 0 is no limit. A tree that was cut short has
/// data.complete false.
#[unsafe(no_mangle)]
pub extern "C" fn ad_snapshot(
    adapter: *const AdAdapter,
    window: Text,
    surface: i32,
    max_depth: u8,
    interactive_only: bool,
    compact: bool,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("snapshot", out, || {
        let surface: AdSnapshotSurface = convert::variant(surface, "surface")?;
        let args = json!({
            "format": "tree",
            "window": window.optional("window")?,
            "surface": (surface != AdSnapshotSurface::Window).then_some(surface),
            "max_depth": (max_depth > 0).then_some(max_depth),
            "interactive_only": interactive_only,
            "compact": compact,
        });
        ADAPTERS.get(adapter)?.call("snapshot", args)
    })
}
