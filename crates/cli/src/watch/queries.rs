//! What the board asks of a process that holds sessions. `page/src/board/server.ts` has the answers' shapes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::library::Library;
use crate::sessions::{Session, Sessions};

/// A page that is busy for longer keeps its last picture.
const GLANCE_TIMEOUT_MS: u64 = 1500;

#[derive(Serialize, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Query {
    /// Every session's status, and its requests for approval.
    Sessions,
    /// One session's picture and console errors.
    Glance { session: String },
    /// The person's answer to a request.
    Answer { session: String, id: u64, answer: Value },
}

impl Query {
    /// Looking is no activity, so it keeps no session from idling.
    pub fn answer(&self, source: &str, sessions: &Sessions) -> Result<Value> {
        let named =
            |name| sessions.get(name).ok_or_else(|| Failure::new("APP_NOT_FOUND", "the session has ended"));
        match self {
            Self::Sessions => Ok(sessions.list().iter().map(|session| describe(source, session)).collect()),
            Self::Glance { session } => {
                let arguments = json!({ "timeout_ms": GLANCE_TIMEOUT_MS });
                named(session)?.browser.call("glance", &arguments, &Library::load()?.caller()).data()
            }
            Self::Answer { session, id, answer } => {
                named(session)?.browser.answer(*id, answer).map(|()| json!({}))
            }
        }
    }
}

fn describe(source: &str, session: &Session) -> Value {
    let mut status = json!(session.status());
    status["holder"] = std::process::id().into();
    status["waiting"] = json!(session.browser.confirmations().unwrap_or_default());
    status["source"] = source.into();
    status
}
