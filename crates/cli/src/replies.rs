//! The JSON that the library answers with.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::library::Arguments;

/// The command table.
#[derive(Deserialize)]
pub struct Table {
    pub commands: Vec<CommandSpec>,
    /// A JSON Schema.
    pub session_options: Value,
}

#[derive(Deserialize)]
pub struct CommandSpec {
    pub name: String,
    pub description: String,
    pub positional: Vec<String>,
    /// A JSON Schema.
    pub arguments: Value,
    /// A JSON Schema.
    pub result: Value,
}

/// An envelope, as JSON text.
pub struct Reply {
    pub ok: bool,
    pub json: String,
}

impl Reply {
    pub fn success(command: &str, data: Value) -> Self {
        Self {
            ok: true,
            json: json!({"version": "1", "ok": true, "command": command, "data": data}).to_string(),
        }
    }

    pub fn failure(command: &str, error: &Failure) -> Self {
        let envelope = json!({"version": "1", "ok": false, "command": command, "error": error});
        Self { ok: false, json: envelope.to_string() }
    }

    pub fn error(&self) -> Option<Failure> {
        if self.ok { None } else { self.data::<Value>().err() }
    }

    pub fn data<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Envelope<T> {
            data: Option<T>,
            error: Option<Failure>,
        }
        let Envelope { data, error } = serde_json::from_str(&self.json).map_err(Failure::internal)?;
        data.ok_or_else(|| error.unwrap_or_else(|| Failure::internal("the reply has no data")))
    }
}

/// A reply as short text.
#[derive(Deserialize)]
pub struct Rendered {
    pub text: String,
    pub suggestion: Option<String>,
    pub file: Option<File>,
}

#[derive(Deserialize)]
pub struct File {
    pub mime_type: String,
    pub base64: String,
}

#[derive(Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Arguments,
    pub read_only: bool,
}

#[derive(Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub image: Option<File>,
    pub is_error: bool,
}

/// Of a session that was started, by any process.
#[derive(Deserialize)]
pub struct Manifest {
    pub id: String,
    /// `on` or `off`.
    pub trace: String,
    pub ended_ms: Option<u64>,
}

#[derive(Deserialize)]
pub struct Manifests {
    pub sessions: Vec<Manifest>,
    #[serde(default)]
    pub unreadable: Vec<String>,
}

/// A `page_exec` command that waits for a person's approval.
#[derive(Clone, Serialize, Deserialize)]
pub struct Confirmation {
    pub id: u64,
    /// `danger`, whose approval may cover further ones; `gesture`; or `files`, whose approval names paths.
    pub kind: String,
    pub cmd: String,
    pub args: Value,
    /// One line for a person. It may quote the page.
    pub summary: String,
    pub url: String,
    pub expires_in_ms: u64,
}
