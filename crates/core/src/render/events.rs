//! The event log and traces, a line for each event.

use jiff::Timestamp;
use serde_json::Value;

use super::generic::{self, fields_except, items, quoted, text, word};
use super::words;

const STACK_FRAMES: usize = 4;

pub fn page(data: &Value) -> Vec<String> {
    let events = items(&data["events"]);
    let is_one_window = events.iter().all(|event| event["window"] == events[0]["window"]);
    let line = |event: &Value| {
        let payload = &event["payload"];
        let line = match text(&event["kind"]) {
            "console" => message(payload),
            "network" if says_nothing_new(payload, events) => return None,
            "network" => request(payload),
            kind => format!("{kind} {}", fields_except(payload, &["kind", "timestamp"])),
        };
        Some(if is_one_window { line } else { format!("{} {line}", text(&event["window"])) })
    };
    let listed = |events: &[Value]| {
        let lines: Vec<String> = events.iter().filter_map(line).collect();
        lines.chunk_by(String::eq).map(with_count).collect::<Vec<_>>()
    };
    // An error from before a reload must not pass for one that is still there.
    let began = &data["page_began"];
    let (earlier, current) =
        events.split_at(events.partition_point(|event| event["sequence"].as_u64() <= began.as_u64()));
    let mut lines = listed(earlier);
    if !lines.is_empty() {
        lines.push(format!("(the above came before the current page, which begins after {began})"));
    }
    lines.extend(listed(current));
    lines.extend(generic::lines(data, &["events", "next", "more", "oldest_sequence", "page_began"]));
    let state = match (data["more"] == true, lines.is_empty()) {
        (true, _) => "there is more: go on with",
        (false, true) => "none; for later ones:",
        (false, false) => "for later ones:",
    };
    lines.push(format!("({state} after {})", data["next"]));
    lines
}

fn with_count(same: &[String]) -> String {
    if same.len() == 1 { same[0].clone() } else { format!("{}× {}", same.len(), same[0]) }
}

fn message(payload: &Value) -> String {
    let cause = Some(text(&payload["type"]))
        .filter(|cause| !matches!(*cause, "console" | "resource"))
        .map(str::to_owned);
    let is_trouble = matches!(text(&payload["level"]), "error" | "warn");
    let place = payload["line"]
        .as_u64()
        .filter(|_| is_trouble)
        .map(|line| format!("at {}:{line}", word(&payload["url"])));
    let frames: Vec<&str> = text(&payload["stack"]).lines().take(STACK_FRAMES).collect();
    // The first frame is the place again.
    let end = if frames.len() < 2 {
        place.map(|place| format!(" {place}"))
    } else {
        Some(format!("\n  {}", frames.join("\n  ")))
    };
    words([Some(word(&payload["level"])), cause, Some(quoted(text(&payload["text"])))])
        + &end.unwrap_or_default()
}

/// A request's start, where its outcome is listed too.
fn says_nothing_new(payload: &Value, events: &[Value]) -> bool {
    let is_outcome =
        |other: &Value| other["request_id"] == payload["request_id"] && other["phase"] != "request";
    payload["phase"] == "request"
        && ["headers", "body"].iter().all(|name| payload[name].is_null())
        && events.iter().any(|event| is_outcome(&event["payload"]))
}

fn request(payload: &Value) -> String {
    let phase = Some(text(&payload["phase"])).filter(|phase| !matches!(*phase, "response" | "resource"));
    let shown = ["method", "url", "status", "transport"].map(|name| payload.get(name).map(word));
    let duration = payload["duration_ms"].as_f64().map(|ms| format!("{ms:.0}ms"));
    let left_out = [
        "method",
        "url",
        "status",
        "transport",
        "phase",
        "duration_ms",
        "ok",
        "request_id",
        "timestamp",
        "kind",
        "encoded_body_size",
    ];
    words(shown.into_iter().chain([
        phase.map(str::to_owned),
        duration,
        Some(fields_except(payload, &left_out)),
    ]))
}

pub fn trace(data: &Value) -> Vec<String> {
    let line = |event: &Value| {
        let time = event["ts_ms"].as_i64().and_then(|ms| Timestamp::from_millisecond(ms).ok());
        let left_out = ["version", "event", "ts_ms", "seq", "start_seq", "process", "command"];
        words([
            time.map(|time| format!("{time:.3}")),
            Some(word(&event["event"])),
            event.get("command").map(word),
            Some(fields_except(event, &left_out)),
        ])
    };
    items(&data["events"]).iter().map(line).chain(generic::lines(data, &["events"])).collect()
}
