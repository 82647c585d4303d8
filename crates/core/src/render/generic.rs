//! Any JSON as lines of `name=value`. Text with a space or a line break is quoted, so it cannot forge a line.

use serde_json::Value;

use super::words;
use crate::refs::Ref;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

pub fn word(value: &Value) -> String {
    let is_plain = |text: &str| !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == '"');
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Object(_) => format!("{{{}}}", fields(value)),
        Value::Array(items) => format!("[{}]", items.iter().map(word).collect::<Vec<_>>().join(" ")),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        _ => value.to_string(),
    }
}

pub fn fields(object: &Value) -> String {
    fields_except(object, &[])
}

/// One line, without what is null, false or empty. An element leads with the form that it has in a snapshot.
pub fn fields_except(object: &Value, left_out: &[&str]) -> String {
    let Some(members) = object.as_object() else { return word(object) };
    let element = element(object);
    let in_element: &[&str] =
        if element.is_some() { &["ref_id", "role", "name", "value", "states"] } else { &[] };
    let shown = members.iter().filter(|(name, _)| ![left_out, in_element].concat().contains(&name.as_str()));
    let field = |(name, value): (&String, &Value)| match value {
        Value::Bool(true) => Some(word(&name.as_str().into())),
        Value::Null | Value::Bool(false) => None,
        Value::String(text) if element.is_some() && (text.is_empty() || *value == object["name"]) => None,
        _ if name == "bounds" && value["x"].is_number() => {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|side| word(&value[side]));
            Some(format!("at {x},{y} {width}x{height}"))
        }
        Value::Array(items) if items.is_empty() => None,
        Value::Object(members) if members.is_empty() => None,
        _ => Some(format!("{}={}", word(&name.as_str().into()), word(value))),
    };
    words([element.clone()].into_iter().chain(shown.map(field)))
}

/// `e5 textbox "Email" = "ann@example.com" required`
fn element(object: &Value) -> Option<String> {
    let (role, name) = (object["role"].as_str()?, text(&object["name"]));
    // An element's attributes can have these names too.
    ["ref_id", "states", "bounds"].iter().find_map(|name| object.get(name))?;
    let short_ref = Ref::parse(text(&object["ref_id"])).map(|full| format!("e{}", full.number));
    let value = Some(&object["value"]).filter(|value| !value.is_null()).map(|value| format!("= {value}"));
    let head = [short_ref, Some(role.into()), (!name.is_empty()).then(|| quoted(name)), value];
    Some(words(head.into_iter().chain(items(&object["states"]).iter().map(|state| Some(word(state))))))
}

/// A line for an object's plain members, and then one for each item of its lists.
pub fn lines(object: &Value, left_out: &[&str]) -> Vec<String> {
    let members =
        object.as_object().into_iter().flatten().filter(|(name, _)| !left_out.contains(&name.as_str()));
    let (mut apart, mut denials, mut lists) = (left_out.to_vec(), Vec::new(), Vec::new());
    for (name, value) in members {
        match value {
            Value::Bool(false) => denials.push(Some(format!("{name}=false"))),
            Value::Array(items) if name != "states" && items.iter().all(Value::is_object) => {
                apart.push(name);
                lists.push(if items.is_empty() { format!("no {name}") } else { format!("{name}:") });
                lists.extend(items.iter().map(|item| format!(" {}", fields(item))));
            }
            _ => {}
        }
    }
    let first = words([Some(fields_except(object, &apart))].into_iter().chain(denials));
    [first].into_iter().filter(|line| !line.is_empty()).chain(lists).collect()
}
