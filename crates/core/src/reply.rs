//! The envelope that every front end returns.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::{Error, ErrorCode, Result};

const ENVELOPE_VERSION: &str = "1";
/// page/src/channel.ts holds the page agent's answers to the same.
const MAX_RESULT_BYTES: usize = 64 << 20;

/// Serialises as `{version, ok, command, data}` or `{version, ok: false, command, error}`.
#[derive(Debug)]
pub struct Reply {
    pub command: String,
    pub result: Result<Box<RawValue>>,
}

impl Reply {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an envelope holds only JSON")
    }
}

pub(crate) fn check_result_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_RESULT_BYTES {
        return Ok(());
    }
    let message = format!("the result is over the limit of {} MB", MAX_RESULT_BYTES >> 20);
    Err(Error::new(ErrorCode::ActionFailed, message)
        .suggest("Ask for a part of it, or save a picture or PDF to a `path`."))
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut envelope = serializer.serialize_map(Some(4))?;
        envelope.serialize_entry("version", ENVELOPE_VERSION)?;
        envelope.serialize_entry("ok", &self.result.is_ok())?;
        envelope.serialize_entry("command", &self.command)?;
        match &self.result {
            Ok(data) => envelope.serialize_entry("data", data)?,
            Err(error) => envelope.serialize_entry("error", error)?,
        }
        envelope.end()
    }
}
