//! Actions, and the commands that they stand for.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::refs::Ref;
use agent_dock_core::{Delivery, Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;

#[derive(Clone, Copy, Deserialize)]
#[repr(C)]
pub enum AdActionKind {
    Click = 0,
    DoubleClick = 1,
    RightClick = 2,
    TripleClick = 3,
    /// Replaces a field's content with `text`.
    SetValue = 4,
    SetFocus = 5,
    Expand = 6,
    Collapse = 7,
    /// Chooses the option whose label or value is `text`.
    Select = 8,
    Toggle = 9,
    Check = 10,
    Uncheck = 11,
    /// Scrolls inside the element by `scroll_dx` and `scroll_dy`.
    Scroll = 12,
    /// Scrolls the element into view.
    ScrollTo = 13,
    /// Presses and releases `key`.
    PressKey = 14,
    KeyDown = 15,
    KeyUp = 16,
    /// Types `text` key by key.
    TypeText = 17,
    Clear = 18,
    Hover = 19,
    /// Drags the element onto `drag_to`.
    Drag = 20,
}

/// How far an action may reach into the desktop.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(C)]
pub enum AdPolicyKind {
    /// Trusted input that never touches the desktop's focus or pointer.
    Headless = 0,
    /// May give a visible window the desktop's focus.
    FocusFallback = 1,
    /// Shows the window and the pointer's place, so that a person can watch.
    Headed = 2,
}

/// What to do to an element. A kind reads only the fields that its comment names.
#[repr(C)]
pub struct AdAction {
    /// An AdActionKind.
    kind: i32,
    text: Text,
    /// A key or a chord, such as "Enter" or "Control+a".
    key: Text,
    /// In CSS pixels; positive is right and down.
    scroll_dx: i32,
    scroll_dy: i32,
    /// A ref, or any other target.
    drag_to: Text,
}

impl AdActionKind {
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Click | Self::DoubleClick | Self::RightClick | Self::TripleClick => "click",
            Self::SetValue => "fill",
            Self::SetFocus => "focus",
            Self::Expand => "expand",
            Self::Collapse => "collapse",
            Self::Select => "select",
            Self::Toggle => "toggle",
            Self::Check => "check",
            Self::Uncheck => "uncheck",
            Self::Scroll | Self::ScrollTo => "scroll",
            Self::PressKey => "press",
            Self::KeyDown => "key_down",
            Self::KeyUp => "key_up",
            Self::TypeText => "type",
            Self::Clear => "clear",
            Self::Hover => "hover",
            Self::Drag => "drag",
        }
    }
}

impl AdAction {
    pub(crate) fn kind(action: Option<&Self>) -> Result<AdActionKind> {
        convert::variant(convert::required(action, "action")?.kind, "action.kind")
    }

    /// The arguments of the kind's command.
    pub(crate) fn arguments(&self, kind: AdActionKind, target: &Ref, policy: i32) -> Result<Value> {
        use AdActionKind::*;
        let text = || self.text.required("action.text");
        let mut args = match kind {
            DoubleClick => json!({ "count": 2 }),
            TripleClick => json!({ "count": 3 }),
            RightClick => json!({ "button": "right" }),
            SetValue | TypeText => json!({ "text": text()? }),
            Select => json!({ "values": [text()?] }),
            Scroll => json!({ "dx": self.scroll_dx, "dy": self.scroll_dy }),
            PressKey | KeyDown | KeyUp => json!({ "key": self.key.required("action.key")? }),
            Drag => json!({ "to": self.drag_to.required("action.drag_to")? }),
            Click | SetFocus | Expand | Collapse | Toggle | Check | Uncheck | ScrollTo | Clear | Hover => {
                json!({})
            }
        };
        args[if matches!(kind, ScrollTo) { "to" } else { "target" }] = target.to_string().into();
        let policy: AdPolicyKind = convert::variant(policy, "policy")?;
        args["policy"] = json!((policy != AdPolicyKind::Headless).then_some(policy));
        Ok(args)
    }
}

/// A short ref means "whatever was shown last", which another thread's snapshot may change.
pub(crate) fn full_ref(text: &str) -> Result<Ref> {
    Ref::parse(text).filter(|parsed| parsed.snapshot.is_some()).ok_or_else(|| {
        Error::invalid("the ref does not have the form @<snapshot>:e<N>")
            .suggest("Pass a `ref_id` from a snapshot's tree as it is.")
    })
}

/// Runs what precedes an action, so a failure in it has delivered nothing.
pub(crate) fn undelivered<T>(prepare: impl FnOnce() -> Result<T>) -> Result<T> {
    prepare().map_err(|error| error.or_delivery(Delivery::NotDelivered))
}

/// In this interface, whether an element supports the action is one of the checks before acting.
pub(crate) fn as_failed_preflight(error: Error) -> Error {
    if error.code != ErrorCode::ActionNotSupported || error.disposition != Some(Delivery::NotDelivered.into())
    {
        return error;
    }
    let check = json!({ "check": "supported_action", "status": "failed", "reason": error.message });
    Error { code: ErrorCode::ActionFailed, ..error }
        .with_details(json!({ "actionable": false, "checks": [check] }))
}

/// Acts on the element that a snapshot showed as `ref_id` ("@s8f3k2p9:e5"), and writes an envelope whose data
/// is the action's result. It waits up to 5,000 ms for the element to become actionable. An element that is
/// no longer what was shown is AD_RESULT_ERR_STALE_REF. `policy` is an AdPolicyKind.
#[unsafe(no_mangle)]
pub extern "C" fn ad_execute_by_ref(
    adapter: *const AdAdapter,
    ref_id: Text,
    action: Option<&AdAction>,
    policy: i32,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    ad_execute_by_ref_timeout(adapter, ref_id, action, policy, -1, out)
}

/// ad_execute_by_ref with a time limit. -1 is the default, and 0 is one attempt.
#[unsafe(no_mangle)]
pub extern "C" fn ad_execute_by_ref_timeout(
    adapter: *const AdAdapter,
    ref_id: Text,
    action: Option<&AdAction>,
    policy: i32,
    timeout_ms: i64,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    let kind = AdAction::kind(action);
    let command = kind.as_ref().map_or("execute_by_ref", |kind| kind.command());
    boundary::envelope(command, out, || {
        let (adapter, args) = undelivered(|| {
            let target = full_ref(ref_id.required("ref_id")?)?;
            let mut args = convert::required(action, "action")?.arguments(kind?, &target, policy)?;
            args["timeout_ms"] = json!((timeout_ms != -1).then_some(timeout_ms));
            Ok((ADAPTERS.get(adapter)?, args))
        })?;
        adapter.call(command, args).map_err(as_failed_preflight)
    })
}

/// The library's sizeof(AdAction).
#[unsafe(no_mangle)]
pub extern "C" fn ad_action_size() -> usize {
    size_of::<AdAction>()
}
