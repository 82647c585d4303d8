//! Result codes, and each thread's last error.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use agent_dock_core::{Delivery, Disposition, Error, ErrorCode, Retry};

use crate::convert::{self, c_string};

#[derive(Clone, Copy)]
#[repr(C)]
pub enum AdResult {
    Ok = 0,
    ErrPermDenied = -1,
    ErrElementNotFound = -2,
    /// No such session.
    ErrAppNotFound = -3,
    ErrActionFailed = -4,
    ErrActionNotSupported = -5,
    ErrStaleRef = -6,
    ErrWindowNotFound = -7,
    ErrPlatformNotSupported = -8,
    ErrTimeout = -9,
    ErrInvalidArgs = -10,
    /// A fault of the library's own, such as a panic.
    ErrInternal = -12,
    ErrSnapshotNotFound = -13,
    ErrPolicyDenied = -14,
    ErrAmbiguousTarget = -15,
    ErrAppUnresponsive = -16,
    ErrNavigationFailed = -17,
    ErrScriptError = -18,
    ErrDialogOpen = -19,
    ErrPageCrashed = -20,
    ErrCancelled = -21,
}

impl From<ErrorCode> for AdResult {
    fn from(code: ErrorCode) -> Self {
        match code {
            ErrorCode::PermDenied => Self::ErrPermDenied,
            ErrorCode::ElementNotFound => Self::ErrElementNotFound,
            ErrorCode::AppNotFound => Self::ErrAppNotFound,
            ErrorCode::ActionFailed => Self::ErrActionFailed,
            ErrorCode::ActionNotSupported => Self::ErrActionNotSupported,
            ErrorCode::StaleRef => Self::ErrStaleRef,
            ErrorCode::WindowNotFound => Self::ErrWindowNotFound,
            ErrorCode::PlatformNotSupported => Self::ErrPlatformNotSupported,
            ErrorCode::Timeout => Self::ErrTimeout,
            ErrorCode::InvalidArgs => Self::ErrInvalidArgs,
            ErrorCode::Internal => Self::ErrInternal,
            ErrorCode::SnapshotNotFound => Self::ErrSnapshotNotFound,
            ErrorCode::PolicyDenied => Self::ErrPolicyDenied,
            ErrorCode::AmbiguousTarget => Self::ErrAmbiguousTarget,
            ErrorCode::AppUnresponsive => Self::ErrAppUnresponsive,
            ErrorCode::NavigationFailed => Self::ErrNavigationFailed,
            ErrorCode::ScriptError => Self::ErrScriptError,
            ErrorCode::DialogOpen => Self::ErrDialogOpen,
            ErrorCode::PageCrashed => Self::ErrPageCrashed,
            ErrorCode::Cancelled => Self::ErrCancelled,
        }
    }
}

/// Whether an action reached the page.
#[repr(C)]
pub enum AdDeliveryDisposition {
    Unknown = 0,
    NotDelivered = 1,
    DeliveryUncertain = 2,
    DeliveredUnverified = 3,
    DeliveredVerified = 4,
}

/// Whether sending an action again could do it twice.
#[repr(C)]
pub enum AdRetryDisposition {
    Unknown = 0,
    /// Only when it was not delivered.
    Safe = 1,
    Unsafe = 2,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdDeliverySemantics {
    /// An AdDeliveryDisposition.
    delivery: i32,
    /// An AdRetryDisposition.
    retry: i32,
}

impl From<Disposition> for AdDeliverySemantics {
    fn from(disposition: Disposition) -> Self {
        let delivery = match disposition.delivery {
            Delivery::Unknown => AdDeliveryDisposition::Unknown,
            Delivery::NotDelivered => AdDeliveryDisposition::NotDelivered,
            Delivery::DeliveryUncertain => AdDeliveryDisposition::DeliveryUncertain,
            Delivery::DeliveredUnverified => AdDeliveryDisposition::DeliveredUnverified,
            Delivery::DeliveredVerified => AdDeliveryDisposition::DeliveredVerified,
        };
        let retry = match disposition.retry {
            Retry::Unknown => AdRetryDisposition::Unknown,
            Retry::Safe => AdRetryDisposition::Safe,
            Retry::Unsafe => AdRetryDisposition::Unsafe,
        };
        Self { delivery: delivery as i32, retry: retry as i32 }
    }
}

struct LastError {
    code: AdResult,
    message: CString,
    suggestion: Option<CString>,
    details: Option<CString>,
    json: Option<CString>,
    semantics: AdDeliverySemantics,
}

thread_local! {
    static LAST: RefCell<Option<LastError>> = const { RefCell::new(None) };
}

pub(crate) fn remember(error: Error) -> AdResult {
    let code = error.code.into();
    let last = LastError {
        code,
        json: serde_json::to_string(&error).ok().map(c_string),
        message: c_string(error.message),
        suggestion: error.suggestion.map(c_string),
        details: error.details.map(|details| c_string(details.to_string())),
        semantics: error.disposition.map(Into::into).unwrap_or_default(),
    };
    // A call from a destructor that runs as its thread ends has nowhere to keep an error.
    let _ = LAST.try_with(|slot| slot.replace(Some(last)));
    code
}

fn last<T>(read: impl FnOnce(&LastError) -> T) -> Option<T> {
    LAST.try_with(|slot| slot.borrow().as_ref().map(read)).ok().flatten()
}

fn last_text(field: impl FnOnce(&LastError) -> Option<&CString>) -> *const c_char {
    last(|last| field(last).map(|text| text.as_ptr())).flatten().unwrap_or(ptr::null())
}

/// The code of this thread's last failure, or AD_RESULT_OK if it has had none. A success does not clear it.
/// The strings of the functions below belong to the library, and last until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ad_last_error_code() -> AdResult {
    last(|last| last.code).unwrap_or(AdResult::Ok)
}

/// The cause. Null if this thread has had no failure.
#[unsafe(no_mangle)]
pub extern "C" fn ad_last_error_message() -> *const c_char {
    last_text(|last| Some(&last.message))
}

/// The next step, or null.
#[unsafe(no_mangle)]
pub extern "C" fn ad_last_error_suggestion() -> *const c_char {
    last_text(|last| last.suggestion.as_ref())
}

/// Details as JSON, or null. They may hold page text.
#[unsafe(no_mangle)]
pub extern "C" fn ad_last_error_details() -> *const c_char {
    last_text(|last| last.details.as_ref())
}

/// The whole error as an envelope has it, {code, message, suggestion, details, disposition}, or null.
#[unsafe(no_mangle)]
pub extern "C" fn ad_last_error_json() -> *const c_char {
    last_text(|last| last.json.as_ref())
}

/// Whether the failed action reached the page, and whether a retry is safe. It never changes the last error.
#[unsafe(no_mangle)]
pub extern "C" fn ad_last_error_delivery_semantics(
    out: Option<&mut MaybeUninit<AdDeliverySemantics>>,
) -> AdResult {
    let Ok(out) = convert::cleared(out, "out") else { return AdResult::ErrInvalidArgs };
    *out = last(|last| last.semantics).unwrap_or_default();
    AdResult::Ok
}
