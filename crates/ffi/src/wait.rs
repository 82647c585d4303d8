//! Waiting for a condition.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::Result;
use serde_json::{Value, json};

use crate::action::full_ref;
use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;

#[repr(C)]
pub struct AdWaitSurfaces {
    menu: bool,
    menu_closed: bool,
    /// A new live-region message or web notification.
    notification: bool,
}

#[repr(C)]
pub struct AdWaitScope {
    /// 0: the default of 30,000.
    timeout_ms: u64,
    /// An id or part of a title. Null: the current window.
    window: Text,
}

/// Set exactly one of `pause`, `element`, `window`, `text` and the members of `surfaces`.
#[repr(C)]
pub struct AdWaitArgs {
    /// In milliseconds.
    pause: u64,
    /// A ref.
    element: Text,
    /// For `element`: "exists", "enabled", "visible", "actionable" or "value".
    predicate: Text,
    /// For the predicate "value".
    value: Text,
    /// Part of the title of any window.
    window: Text,
    /// Text in the page, whatever its case and spacing.
    text: Text,
    /// With `has_count`, exactly how many elements show `text`; 0 waits for it to go.
    count: u32,
    has_count: bool,
    surfaces: AdWaitSurfaces,
    scope: AdWaitScope,
}

impl AdWaitArgs {
    fn arguments(&self) -> Result<Value> {
        let element = self.element.optional("args.element")?.map(full_ref).transpose()?;
        Ok(json!({
            "ms": (self.pause > 0).then_some(self.pause),
            "target": element.map(|element| element.to_string()),
            "predicate": self.predicate.optional("args.predicate")?,
            "value": self.value.optional("args.value")?,
            "title": self.window.optional("args.window")?,
            "text": self.text.optional("args.text")?,
            "count": self.has_count.then_some(self.count),
            "menu": self.surfaces.menu.then_some(true),
            "menu_closed": self.surfaces.menu_closed.then_some(true),
            "notification": self.surfaces.notification.then_some(true),
            "timeout_ms": (self.scope.timeout_ms > 0).then_some(self.scope.timeout_ms),
            "window": self.scope.window.optional("args.scope.window")?,
        }))
    }
}

/// Waits, and writes an envelope with what was found. Expiry is AD_RESULT_ERR_TIMEOUT, with what was last seen.
#[unsafe(no_mangle)]
pub extern "C" fn ad_wait(
    adapter: *const AdAdapter,
    args: Option<&AdWaitArgs>,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("wait", out, || {
        ADAPTERS.get(adapter)?.call("wait", convert::required(args, "args")?.arguments()?)
    })
}

/// The library's sizeof(AdWaitArgs).
#[unsafe(no_mangle)]
pub extern "C" fn ad_wait_args_size() -> usize {
    size_of::<AdWaitArgs>()
}
