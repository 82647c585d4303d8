//! Network events as an HTTP Archive, version 1.2.

use std::collections::HashMap;

use jiff::SignedDuration;
use serde_json::{Value, json};
use url::Url;

use super::{Event, format_time};

/// What the events of one request say beyond its outcome.
#[derive(Default)]
struct Extras<'a> {
    request_body: Option<&'a str>,
    response_body: Option<&'a str>,
    /// A fetch can fail after its response.
    error: Option<&'a str>,
    has_response: bool,
}

/// One entry for each request that has an outcome, and for each redirect.
pub fn entries(events: &[Event]) -> Vec<Value> {
    let mut extras: HashMap<&Value, Extras> = HashMap::new();
    for Event { payload, .. } in events {
        let extra = extras.entry(&payload["request_id"]).or_default();
        let body = payload["body"].as_str();
        match payload["phase"].as_str() {
            Some("request" | "request-body") => extra.request_body = body.or(extra.request_body),
            _ => extra.response_body = body.or(extra.response_body),
        }
        extra.error = payload["error"].as_str().or(extra.error);
        extra.has_response |= payload["phase"] == "response";
    }
    let mut entries: Vec<Value> = events
        .iter()
        .filter(|event| event.payload["duration_ms"].is_number())
        .map(|event| (event, &extras[&event.payload["request_id"]]))
        .filter(|(event, extra)| !(event.payload["phase"] == "error" && extra.has_response))
        .map(|(event, extra)| entry(event, extra))
        .collect();
    entries.sort_by(|a, b| a["startedDateTime"].as_str().cmp(&b["startedDateTime"].as_str()));
    entries
}

pub fn archive(entries: Vec<Value>) -> Value {
    let creator = json!({ "name": "agent-dock", "version": env!("CARGO_PKG_VERSION") });
    json!({ "log": { "version": "1.2", "creator": creator, "entries": entries } })
}

fn entry(Event { payload, timestamp, .. }: &Event, extra: &Extras) -> Value {
    let time = payload["duration_ms"].as_f64().unwrap_or_default();
    let started = *timestamp - SignedDuration::from_secs_f64(time / 1000.0);
    let url = payload["url"].as_str().and_then(|url| Url::parse(url).ok());
    let query: Vec<Value> =
        url.iter().flat_map(Url::query_pairs).map(|(name, value)| pair(&name, value)).collect();
    let content_type = |headers: &str| payload[headers]["content-type"].as_str().unwrap_or_default();
    let size = payload["encoded_body_size"].as_i64();
    let mut entry = json!({
        "startedDateTime": format_time(started),
        "time": time,
        "request": {
            "method": payload["method"],
            "url": payload["url"],
            "httpVersion": "",
            "cookies": [],
            "headers": pairs(&payload["request_headers"]),
            "queryString": query,
            "headersSize": -1,
            "bodySize": -1,
        },
        "response": {
            "status": payload["status"].as_u64().unwrap_or(0),
            "statusText": "",
            "httpVersion": "",
            "cookies": [],
            "headers": pairs(&payload["headers"]),
            "content": { "size": size.unwrap_or(0), "mimeType": content_type("headers") },
            "redirectURL": payload["location"].as_str().unwrap_or_default(),
            "headersSize": -1,
            "bodySize": size.unwrap_or(-1),
        },
        "cache": {},
        "timings": { "send": 0, "wait": time, "receive": 0 },
        "_resourceType": payload["transport"],
    });
    if let Some(text) = extra.request_body.filter(|_| payload["method"] != "GET") {
        entry["request"]["postData"] = json!({ "mimeType": content_type("request_headers"), "text": text });
    }
    if payload["phase"] != "redirect" {
        if let Some(text) = extra.response_body {
            entry["response"]["content"]["text"] = text.into();
        }
        if let Some(error) = extra.error {
            entry["response"]["_error"] = error.into();
        }
    }
    entry
}

fn pairs(headers: &Value) -> Vec<Value> {
    headers.as_object().into_iter().flatten().map(|(name, value)| pair(name, value)).collect()
}

fn pair(name: &str, value: impl serde::Serialize) -> Value {
    json!({ "name": name, "value": value })
}
