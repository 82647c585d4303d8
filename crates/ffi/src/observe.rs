//! Snapshots.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::snapshot::{Bounds, Surface};
use serde_json::json;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;

/// A part of a window.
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

/// In CSS pixels from the viewport's top left corner; for a display, in the desktop's coordinates.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdRect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl From<Bounds> for AdRect {
    fn from(Bounds { x, y, width, height }: Bounds) -> Self {
        Self { x, y, width, height }
    }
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
        let args = json!({
            "format": "tree",
            "window": window.optional("window")?,
            "surface": convert::variant::<Surface>(surface, "surface")?,
            "max_depth": max_depth,
            "interactive_only": interactive_only,
            "compact": compact,
        });
        ADAPTERS.get(adapter)?.call("snapshot", args)
    })
}
