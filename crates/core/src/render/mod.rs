//! A reply as short text, for the command line and for models.
//!
//! It works on the envelope's JSON, so a command with no form of its own gets the [`generic`] one.

mod events;
mod generic;

use serde::Serialize;
use serde_json::{Value, json};

use self::generic::{fields, fields_except, items, quoted, text, word};

const NOTHING_SHOWN: &str = "(nothing to show: if that is wrong, `console` may say why)";

#[derive(Debug, Default, Serialize)]
pub struct Rendered {
    /// May hold page text.
    pub text: String,
    /// After a failure, the next step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// A picture or document that the reply held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<File>,
}

#[derive(Debug, Serialize)]
pub struct File {
    pub mime_type: String,
    pub base64: String,
}

impl Rendered {
    pub fn of(mut envelope: Value) -> Self {
        let file = take_file(&mut envelope);
        let suggestion = envelope.get("error").and_then(next_step).map(printable);
        Self { text: printable(&reply(&envelope).join("\n")), suggestion, file }
    }
}

fn next_step(error: &Value) -> Option<&str> {
    error["suggestion"].as_str().or(match text(&error["code"]) {
        "NAVIGATION_FAILED" => Some("Check the address, and that its server is running."),
        "TIMEOUT" => Some("Take a snapshot to see where the page is, or allow more time with `timeout_ms`."),
        _ => None,
    })
}

/// Base64 is of no use as text. Of a batch's files, the last is kept.
fn take_file(envelope: &mut Value) -> Option<File> {
    let is_pdf = envelope["command"] == "pdf";
    let steps = ["/data/steps", "/error/details/steps"].into_iter().find(|at| envelope.pointer(at).is_some());
    if let Some(steps) = steps.filter(|_| envelope["command"] == "batch") {
        return envelope
            .pointer_mut(steps)?
            .as_array_mut()?
            .iter_mut()
            .map(take_file)
            .fold(None, |last, file| file.or(last));
    }
    let is_page_exec = envelope["command"] == "page_exec";
    let data = envelope.get_mut("data")?.as_object_mut()?;
    if let Some(Value::String(base64)) = data.shift_remove("base64") {
        let image = || format!("image/{}", data.get("format").and_then(Value::as_str).unwrap_or("png"));
        return Some(File { mime_type: if is_pdf { "application/pdf".into() } else { image() }, base64 });
    }
    let result = data.get_mut("result").filter(|_| is_page_exec)?.as_object_mut()?;
    let (format, base64) =
        result.get("dataUrl")?.as_str()?.strip_prefix("data:image/")?.split_once(";base64,")?;
    let file = File { mime_type: format!("image/{format}"), base64: base64.into() };
    result.shift_remove("dataUrl");
    Some(file)
}

/// A page must not be able to drive the terminal that shows its text.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            _ if character.is_control() => shown.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => shown.push(character),
        }
    }
    shown
}

fn reply(envelope: &Value) -> Vec<String> {
    if let Some(error) = envelope.get("error") {
        return failure(error);
    }
    let data = &envelope["data"];
    let mut lines = match text(&envelope["command"]) {
        _ if data.get("disposition").is_some() => action(data),
        "open" | "back" | "forward" | "reload" => vec![page(data)],
        "snapshot" => snapshot(data),
        "windows" => items(&data["windows"]).iter().map(window).collect(),
        "switch_window" | "show" | "hide" => vec![window(data)],
        "dialog" => vec![words([
            Some(word(&data["answer"])),
            Some(word(&data["type"])),
            data["message"].as_str().map(quoted),
        ])],
        "read" => reading(data),
        "find" => matches(data),
        "eval" => value(&data["value"], data),
        "page_exec" => value(&data["result"], data),
        "batch" => steps(data),
        "console" | "network" | "events" => events::page(data),
        "trace_show" => events::trace(data),
        _ => generic::lines(data, &["effects", "changes"]),
    };
    lines.extend(items(&data["effects"]).iter().map(effect));
    lines.extend(changes(data));
    lines
}

/// The page after a command. Its first line goes, since short refs need no snapshot id.
fn changes(data: &Value) -> Vec<String> {
    let changes = &data["changes"];
    let Some(seen) = changes["text"].as_str() else { return Vec::new() };
    let is_whole = changes["diff"] != true;
    let title = (is_whole && changes["title"] != data["title"])
        .then(|| format!("page {}:", quoted(text(&changes["title"]))).replace(r#"page "":"#, "page:"));
    let body =
        seen.split_once('\n').map_or(if is_whole { NOTHING_SHOWN } else { "(no change)" }, |(_, body)| body);
    let unsettled =
        (data["settled"] == false).then_some("(the page is still at work: `wait` for what you expect)");
    title.into_iter().chain([body].into_iter().chain(unsettled).map(str::to_owned)).collect()
}

fn failure(error: &Value) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", text(&error["code"]), text(&error["message"]))];
    let details = &error["details"];
    let is_batch = items(&details["steps"]).first().is_some_and(|step| step.get("command").is_some());
    if is_batch {
        lines.extend(steps(details));
    } else if details.is_object() {
        let members = details.as_object().into_iter().flatten();
        let said = members
            .filter(|(_, value)| is_said(value, text(&error["message"])))
            .map(|(name, _)| name.as_str());
        let left_out: Vec<&str> = said.chain(["actionable", "steps", "effects", "changes"]).collect();
        lines.extend(generic::lines(details, &left_out));
        lines.extend(items(&details["effects"]).iter().map(effect));
        lines.extend(changes(details));
    }
    lines.extend(match text(&error["disposition"]["delivery"]) {
        // Each step has said what became of it.
        _ if is_batch => None,
        "delivery_uncertain" => Some("It may have reached the page: look before you repeat it.".into()),
        "delivered_unverified" | "delivered_verified" => {
            Some("It did reach the page: look before you repeat it.".into())
        }
        _ => None,
    });
    lines
}

fn is_said(detail: &Value, message: &str) -> bool {
    match detail {
        Value::String(detail) => message.contains(detail),
        Value::Array(items) => items.iter().all(|item| is_said(item, message)),
        Value::Object(members) => members.values().all(|member| is_said(member, message)),
        _ => false,
    }
}

fn page(data: &Value) -> String {
    let left_out = ["url", "title", "window", "effects", "changes", "status"];
    let status = notable_status(data);
    let window =
        Some(text(&data["window"])).filter(|window| *window != "w1").map(|id| format!("window={id}"));
    let title = Some(text(&data["title"])).filter(|title| !title.is_empty()).map(quoted);
    words([Some(word(&data["url"])), title, status, window, Some(fields_except(data, &left_out))])
}

/// 304 only says that the page came from the cache.
fn notable_status(load: &Value) -> Option<String> {
    load["status"]
        .as_u64()
        .filter(|status| ![200, 304].contains(status))
        .map(|status| format!("HTTP {status}"))
}

fn snapshot(data: &Value) -> Vec<String> {
    let Some(text) = data["text"].as_str() else { return vec![data["tree"].to_string()] };
    let is_empty = !text.contains('\n') && data["diff"] != true;
    let has_page = !matches!(self::text(&data["url"]), "" | "about:blank");
    let advice = if has_page { NOTHING_SHOWN } else { "(no page is open: `open` one)" };
    [text].into_iter().chain(is_empty.then_some(advice)).map(str::to_owned).collect()
}

fn window(row: &Value) -> String {
    let rest = fields_except(row, &["id", "url", "title", "generation", "pid", "bounds"]);
    words([Some(word(&row["id"])), Some(word(&row["url"])), Some(quoted(text(&row["title"]))), Some(rest)])
}

fn action(data: &Value) -> Vec<String> {
    let outcome = match text(&data["disposition"]["delivery"]) {
        "delivered_verified" => "done",
        "not_delivered" => "not needed",
        _ => "sent",
    };
    let state = &data["post_state"];
    let is_bare = state["name"] == "" && matches!(text(&state["role"]), "generic" | "document");
    // The changes are later, so their states are the truer.
    let stateless =
        fields(&json!({"role": state["role"], "name": state["name"], "value": state["value"], "states": []}));
    let is_listed =
        text(&data["changes"]["text"]).lines().any(|line| line.starts_with('~') && line.contains(&stateless));
    let element = (state.is_object() && !is_bare && !is_listed).then(|| format!(": {}", fields(state)));
    let first = format!("{} {outcome}{}", text(&data["action"]), element.unwrap_or_default());
    let notes = items(&data["steps"])
        .iter()
        .filter_map(|step| step["note"].as_str())
        .map(|note| format!("note: {note}"));
    let rest = generic::lines(
        data,
        &["action", "post_state", "steps", "disposition", "effects", "changes", "settled"],
    );
    [first].into_iter().chain(notes).chain(rest).collect()
}

fn effect(effect: &Value) -> String {
    let kind = text(&effect["kind"]);
    let url = effect.get("url").map(word);
    let status = notable_status(effect);
    let message = effect["message"].as_str().map(quoted);
    let dialog = effect["type"].as_str().map(str::to_owned);
    let rest = fields_except(effect, &["kind", "url", "status", "message", "type", "same_document"]);
    let advice = (kind == "dialog" && effect["answer"].is_null()).then(|| "(answer it with `dialog`)".into());
    words([Some(format!("{}:", kind.replace('_', " "))), dialog, url, status, message, Some(rest), advice])
}

fn reading(data: &Value) -> Vec<String> {
    let end = match data["cursor"].as_str() {
        Some(cursor) => Some(format!("(there is more: go on with cursor {cursor})")),
        None if data["complete"] == false => {
            Some("(the page is too large or too slow to read in full)".into())
        }
        None => text(&data["text"]).is_empty().then(|| "(no text)".into()),
    };
    [text(&data["text"]).trim_end().to_owned()]
        .into_iter()
        .filter(|text| !text.is_empty())
        .chain(end)
        .collect()
}

fn matches(data: &Value) -> Vec<String> {
    let (shown, count) = (items(&data["matches"]), data["count"].as_u64().unwrap_or_default());
    let end = match count.saturating_sub(shown.len() as u64) {
        _ if count == 0 => Some("no matches".into()),
        0 => None,
        left => Some(format!("({left} more: raise `limit`)")),
    };
    shown.iter().map(fields).chain(end).collect()
}

/// JSON, which tells `"1"` from `1`.
fn value(value: &Value, data: &Value) -> Vec<String> {
    let shown = if value["__type"] == "undefined" || data["undefined"] == true {
        "undefined".into()
    } else {
        value.to_string()
    };
    let first = if value.get("disposition").is_some() && data.get("result").is_some() {
        reply(&json!({ "data": value }))
    } else {
        vec![shown]
    };
    first
        .into_iter()
        .chain(generic::lines(data, &["value", "undefined", "result", "effects", "changes"]))
        .collect()
}

fn steps(data: &Value) -> Vec<String> {
    let step = |(index, step): (usize, &Value)| format!("[{}] {}", index + 1, reply(step).join("\n"));
    items(&data["steps"]).iter().enumerate().map(step).collect()
}

fn words(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
