//! What a `network` event says.

use serde::{Deserialize, Serialize};

use super::requests::Headers;

/// What made a request, in the words of Resource Timing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Document,
    Iframe,
    Script,
    Css,
    Img,
    Font,
    Media,
    Fetch,
    Xhr,
    #[default]
    Resource,
}

impl Transport {
    /// `sec-fetch-dest` goes only to secure origins and loopback; elsewhere `accept` tells some kinds apart.
    pub fn of(headers: &Headers) -> Self {
        let header = |name: &str| headers.get(name).map_or("", String::as_str);
        match (header("sec-fetch-dest"), header("accept").split([',', ';']).next().unwrap_or_default()) {
            ("iframe" | "frame" | "document", _) | ("", "text/html") => Self::Iframe,
            ("script" | "worker" | "sharedworker", _) => Self::Script,
            ("style", _) | ("", "text/css") => Self::Css,
            ("font", _) => Self::Font,
            ("audio" | "video" | "track", _) => Self::Media,
            (_, "text/event-stream") => Self::Resource,
            ("empty", _) => Self::Fetch,
            (destination, accepted) if destination == "image" || accepted.starts_with("image/") => Self::Img,
            _ => Self::Resource,
        }
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Fetch | Self::Xhr)
    }
}

/// The payload of a `network` event.
#[derive(Default, Serialize)]
pub struct Payload<'a> {
    pub phase: &'a str,
    pub transport: Transport,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<&'a str>,
    pub url: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ok: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoded_body_size: Option<u64>,
    pub request_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headers: Option<&'a Headers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_headers: Option<&'a Headers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<&'a str>,
}
