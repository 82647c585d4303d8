//! An envelope's error, whether the library or this program raised it.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    /// Such as `INVALID_ARGS`.
    pub code: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disposition: Option<Box<Value>>,
}

impl Failure {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
            suggestion: None,
            details: None,
            disposition: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("INVALID_ARGS", message)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new("INTERNAL", cause.to_string())
    }

    /// `attempt` reads like "write /a/b.png".
    pub fn cannot(attempt: impl Display, cause: impl Display) -> Self {
        Self::new("ACTION_FAILED", format!("cannot {attempt}: {cause}"))
    }

    pub fn suggest(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestion = Some(suggestion.into());
        self
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)?;
        self.suggestion.iter().try_for_each(|suggestion| write!(f, "\n{suggestion}"))
    }
}
