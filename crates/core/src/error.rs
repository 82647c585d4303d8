//! The one error type, and what a caller may conclude about delivery.

use std::any::Any;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const LONGEST_MESSAGE_BYTES: usize = 10_000;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// In bytes.
const KEPT_AT_EACH_END: usize = 290;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    PermDenied,
    ElementNotFound,
    AppNotFound,
    ActionFailed,
    ActionNotSupported,
    StaleRef,
    WindowNotFound,
    PlatformNotSupported,
    Timeout,
    InvalidArgs,
    Internal,
    SnapshotNotFound,
    PolicyDenied,
    AmbiguousTarget,
    AppUnresponsive,
    NavigationFailed,
    ScriptError,
    DialogOpen,
    PageCrashed,
    Cancelled,
}

/// Whether an action reached the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    Unknown,
    NotDelivered,
    DeliveryUncertain,
    DeliveredUnverified,
    DeliveredVerified,
}

/// Whether sending an action again could do it twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Retry {
    Unknown,
    Safe,
    Unsafe,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Disposition {
    pub delivery: Delivery,
    pub retry: Retry,
}

impl From<Delivery> for Disposition {
    fn from(delivery: Delivery) -> Self {
        let retry = match delivery {
            Delivery::Unknown => Retry::Unknown,
            Delivery::NotDelivered => Retry::Safe,
            _ => Retry::Unsafe,
        };
        Self { delivery, retry }
    }
}

#[derive(Debug, Clone, thiserror::Error, Serialize, Deserialize, JsonSchema)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
    /// The next step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// May hold page text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disposition: Option<Disposition>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), suggestion: None, details: None, disposition: None }
    }

    /// The message may quote input of any size, so a long one loses its middle.
    pub fn invalid(message: impl Into<String>) -> Self {
        let mut message = message.into();
        let head = message.ceil_char_boundary(KEPT_AT_EACH_END);
        let tail = message.floor_char_boundary(message.len().saturating_sub(KEPT_AT_EACH_END));
        if head < tail {
            message.replace_range(head..tail, "…");
        }
        Self::new(ErrorCode::InvalidArgs, message)
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(ErrorCode::Internal, message.to_string())
    }

    /// The error for a payload of `catch_unwind`.
    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let literal = payload.downcast_ref::<&str>().copied();
        let message = literal.or(payload.downcast_ref::<String>().map(String::as_str));
        Self::internal(format!("agent-dock panicked: {}", message.unwrap_or("no message")))
    }

    /// A failed file operation; `attempt` reads like "write /a/b.png".
    pub fn file(attempt: impl std::fmt::Display, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let code = match cause.kind() {
            PermissionDenied | ReadOnlyFilesystem => ErrorCode::PermDenied,
            NotFound | NotADirectory | IsADirectory | InvalidInput | InvalidData | InvalidFilename => {
                ErrorCode::InvalidArgs
            }
            _ => ErrorCode::ActionFailed,
        };
        Self::new(code, format!("cannot {attempt}: {cause}"))
    }

    pub fn suggest(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestion = Some(suggestion.into());
        self
    }

    pub fn with_details(mut self, details: Value) -> Self {
        self.details = Some(Box::new(details));
        self
    }

    /// A message may quote a caller or a page at any length. Its ends hold our own words, so the middle goes.
    pub(crate) fn shortened(mut self) -> Self {
        for text in std::iter::once(&mut self.message).chain(&mut self.suggestion) {
            if text.len() > LONGEST_MESSAGE_BYTES {
                let half = LONGEST_MESSAGE_BYTES / 2;
                let (start, end) =
                    (text.floor_char_boundary(half), text.ceil_char_boundary(text.len() - half));
                *text = format!("{}…[{} bytes left out]…{}", &text[..start], end - start, &text[end..]);
            }
        }
        self
    }

    /// States the delivery, unless code closer to the failure already has.
    pub fn or_delivery(mut self, delivery: Delivery) -> Self {
        self.disposition.get_or_insert(delivery.into());
        self
    }
}
