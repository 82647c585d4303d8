//! What may be logged or traced. Everything that is not listed here is redacted.

use schemars::Schema;
use serde_json::{Map, Value, json};
use url::Url;

use crate::refs::Ref;

#[derive(Clone, Copy)]
enum Keep {
    /// A number, or a word that we chose. Never a page's or a caller's text.
    Value,
    /// A web address up to its port. Paths carry tokens as often as queries do.
    Origin,
    /// A ref's number. Any other target is text.
    Ref,
    /// A key that types nothing.
    ControlKey,
}

/// By path from the top of a log or trace event. A list adds nothing to a path.
const LOGGABLE: &[(&str, Keep)] = &[
    ("message", Keep::Value),
    ("command", Keep::Value),
    ("code", Keep::Value),
    ("count", Keep::Value),
    ("elapsed_ms", Keep::Value),
    ("status", Keep::Value),
    ("window", Keep::Value),
    ("args.key", Keep::ControlKey),
    ("args.root", Keep::Ref),
    ("args.target", Keep::Ref),
    ("args.to", Keep::Ref),
    ("data.action", Keep::Value),
    ("data.complete", Keep::Value),
    ("data.count", Keep::Value),
    ("data.disposition", Keep::Value),
    ("data.effects.kind", Keep::Value),
    ("data.effects.status", Keep::Value),
    ("data.effects.type", Keep::Value),
    ("data.effects.url", Keep::Origin),
    ("data.height", Keep::Value),
    ("data.post_state.role", Keep::Value),
    ("data.ref_count", Keep::Value),
    ("data.snapshot_id", Keep::Value),
    ("data.status", Keep::Value),
    ("data.steps.label", Keep::Value),
    ("data.steps.mechanism", Keep::Value),
    ("data.steps.ok", Keep::Value),
    ("data.steps.outcome", Keep::Value),
    ("data.steps.verified", Keep::Value),
    ("data.url", Keep::Origin),
    ("data.width", Keep::Value),
    ("data.window", Keep::Value),
    ("error.code", Keep::Value),
    ("error.details.checks.check", Keep::Value),
    ("error.details.checks.status", Keep::Value),
    ("error.disposition", Keep::Value),
];

const CONTROL_KEYS: &[&str] =
    &["ArrowDown", "ArrowLeft", "ArrowRight", "ArrowUp", "Enter", "Escape", "PageDown", "PageUp", "Tab"];

fn redacted() -> Value {
    json!({ "redacted": true })
}

/// What may be kept of the value at `path`.
pub fn field(path: &str, value: &Value) -> Value {
    if let Some((_, keep)) = LOGGABLE.iter().find(|(listed, _)| *listed == path) {
        return keep.apply(value).unwrap_or_else(redacted);
    }
    let leads_on = |listed: &str| listed.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'));
    match value {
        _ if !LOGGABLE.iter().any(|(listed, _)| leads_on(listed)) => redacted(),
        Value::Null => Value::Null,
        Value::Array(items) => items.iter().map(|item| field(path, item)).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name, field(&format!("{path}.{name}"), member))).collect()
        }
        _ => redacted(),
    }
}

/// What may be kept of arguments that have not been checked yet: beyond the list, the switches, numbers and
/// fixed choices of `schema`. The name of an unknown argument is the caller's text too, so it is left out.
pub(crate) fn arguments(arguments: &Value, schema: &Schema) -> Value {
    let given = arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let kept = given.filter_map(|(name, value)| {
        let schema = schema.get("properties")?.get(name)?;
        let kept =
            if is_setting(value, schema) { value.clone() } else { field(&format!("args.{name}"), value) };
        Some((name.clone(), kept))
    });
    kept.collect::<Map<_, _>>().into()
}

fn is_setting(value: &Value, schema: &Value) -> bool {
    let is_or_holds = |allowed: &Value, wanted: &Value| {
        allowed == wanted || allowed.as_array().is_some_and(|allowed| allowed.contains(wanted))
    };
    let has_type = |name: &str| is_or_holds(&schema["type"], &name.into());
    let mut alternatives = ["anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten();
    alternatives.any(|alternative| value.is_string() && is_setting(value, alternative))
        || match value {
            Value::Bool(_) => has_type("boolean"),
            // Where text would do as well, a number may be a PIN.
            Value::Number(_) => (has_type("integer") || has_type("number")) && !has_type("string"),
            Value::String(_) => is_or_holds(&schema["enum"], value) || schema["const"] == *value,
            _ => false,
        }
}

impl Keep {
    fn apply(self, value: &Value) -> Option<Value> {
        let text = value.as_str();
        match self {
            Self::Value => Some(value.clone()),
            Self::Origin => {
                let url = Url::parse(text?).ok()?;
                match url.scheme() {
                    "http" | "https" => Some(url.origin().ascii_serialization().into()),
                    scheme @ ("about" | "blob" | "data" | "file") => Some(format!("{scheme}:").into()),
                    _ => None,
                }
            }
            Self::Ref => Some(format!("e{}", Ref::parse(text?)?.number).into()),
            Self::ControlKey => {
                let text = text?;
                CONTROL_KEYS.iter().find(|key| key.eq_ignore_ascii_case(text)).map(|&key| key.into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands;

    #[test]
    fn no_argument_of_any_command_keeps_text() {
        let secret = "s3cret";
        let shapes = [json!(secret), json!([secret]), json!({ secret: secret }), json!({ "role": secret })];
        for spec in commands::all() {
            let schema = spec.arguments_schema();
            let names = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
            for name in names.map(String::as_str).chain([secret]) {
                for shape in &shapes {
                    let kept = arguments(&json!({ name: shape }), schema).to_string();
                    assert!(!kept.contains(secret), "{}: {kept}", spec.name);
                }
            }
        }
    }
}
