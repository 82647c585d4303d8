//! Error responses.

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::validate::FieldError;
use crate::failure::Failure;
use crate::library::Arguments;

pub type Answer<T> = Result<T, Problem>;

pub struct Problem {
    pub status: StatusCode,
    pub body: Box<ErrorBody>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub struct ErrorBody {
    /// The cause.
    pub detail: String,
    /// Such as `ELEMENT_NOT_FOUND`.
    code: String,
    /// The next step.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Box<Value>>,
    /// Whether an action reached the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    disposition: Option<Box<Value>>,
    /// What is wrong with the request.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<FieldError>,
    /// What a script threw, as `{name, message, stack?}`. For a command, its envelope's error.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Value>,
    /// The rest of a command's envelope.
    #[serde(flatten)]
    envelope: Arguments,
}

pub fn json(body: impl Into<Body>) -> Response {
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    (headers.map(|(name, value)| (name, HeaderValue::from_static(value))), body.into()).into_response()
}

impl Problem {
    pub fn new(status: StatusCode, failure: Failure) -> Self {
        let Failure { code, message: detail, suggestion, details, disposition } = failure;
        let (errors, error, envelope) = Default::default();
        let body = ErrorBody { detail, code, suggestion, details, disposition, errors, error, envelope };
        Self { status, body: body.into() }
    }

    pub fn invalid(errors: Vec<FieldError>) -> Self {
        let faults: Vec<String> = errors.iter().map(FieldError::to_string).collect();
        let mut problem = Self::new(StatusCode::UNPROCESSABLE_ENTITY, Failure::invalid(faults.join("; ")));
        problem.body.errors = errors;
        problem
    }

    /// Keeps the command's `envelope`, which failed with `failure`.
    pub fn of_command(failure: Failure, mut envelope: Arguments) -> Self {
        let mut problem = Self::new(status_of(&failure.code), Failure::new(&failure.code, failure.message));
        problem.body.error = envelope.shift_remove("error");
        problem.body.envelope = envelope;
        problem
    }
}

fn status_of(code: &str) -> StatusCode {
    match code {
        "PERM_DENIED" | "POLICY_DENIED" => StatusCode::FORBIDDEN,
        "APP_NOT_FOUND" => StatusCode::NOT_FOUND,
        "DIALOG_OPEN" => StatusCode::CONFLICT,
        "PAGE_CRASHED" | "WINDOW_NOT_FOUND" | "CANCELLED" => StatusCode::GONE,
        "INTERNAL" => StatusCode::INTERNAL_SERVER_ERROR,
        "APP_UNRESPONSIVE" | "NAVIGATION_FAILED" => StatusCode::BAD_GATEWAY,
        "TIMEOUT" => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

/// Clients expect whatever the page refuses in the form of a script's exception.
impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let mut problem = Self::new(status_of(&failure.code), failure);
        let body = &mut problem.body;
        if let Some(thrown) = body.details.take_if(|_| body.code == "SCRIPT_ERROR") {
            body.detail = thrown["message"].as_str().unwrap_or(&body.detail).to_owned();
            body.error = Some(*thrown);
        } else if problem.status == StatusCode::UNPROCESSABLE_ENTITY {
            let name = if body.detail.ends_with("is not a CSS selector") { "SyntaxError" } else { "Error" };
            body.error = Some(json!({ "name": name, "message": body.detail }));
        }
        problem
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        if self.status == StatusCode::INTERNAL_SERVER_ERROR {
            tracing::error!("{}", self.body.detail);
        }
        let challenge = (self.status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (self.status, challenge, json(json!(self.body).to_string())).into_response()
    }
}
