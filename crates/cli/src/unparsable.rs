//! MCP requests that are not valid JSON, as with half an emoji. The SDK drops them, and the client waits for ever.

use rmcp::ErrorData;
use rmcp::model::{CustomRequest, ErrorCode};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader};

const STAND_IN: &str = "agent-dock/unparsable";
const BUFFER_BYTES: usize = 1 << 16;

/// The input, with a request that [`refusal`] answers in place of each such line.
pub fn replaced_in(input: impl AsyncRead + Send + Unpin + 'static) -> impl AsyncRead + Send + Unpin {
    let (output, mut feed) = tokio::io::duplex(BUFFER_BYTES);
    tokio::spawn(async move {
        let mut lines = BufReader::new(input).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            let mut line = stand_in_for(&line).map_or(line, String::into_bytes);
            line.push(b'\n');
            feed.write_all(&line).await?;
        }
        std::io::Result::Ok(())
    });
    output
}

/// None for a line that is sound, or too broken to have an id.
fn stand_in_for(line: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Numbered {
        id: Value,
    }
    let cause = serde_json::from_slice::<Value>(line).err()?.to_string();
    let Numbered { id } = serde_json::from_slice(line).ok()?;
    Some(json!({"jsonrpc": "2.0", "id": id, "method": STAND_IN, "params": {"cause": cause}}).to_string())
}

/// The answer to a request whose method the SDK does not know.
pub fn refusal(CustomRequest { method, params, .. }: CustomRequest) -> ErrorData {
    match params.as_ref().and_then(|params| params["cause"].as_str()).filter(|_| method == STAND_IN) {
        Some(cause) => ErrorData::parse_error(format!("the request is not valid JSON: {cause}"), None),
        None => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, method, None),
    }
}
