//! Arguments as models write them out of habit, from other browser tools.

use serde_json::Value;

use super::definition::{compact, properties, takes};
use crate::arguments::Arguments;
use crate::command::CommandSpec;

/// Another tool's name, and ours.
const NAMES: [(&str, &str); 11] = [
    ("ref", "target"),
    ("ref", "root"),
    ("selector", "target"),
    ("selector", "root"),
    ("target", "root"),
    ("value", "text"),
    ("value", "values"),
    ("paths", "files"),
    ("filename", "path"),
    ("fullPage", "full_page"),
    ("timeout", "timeout_ms"),
];

/// Renames what none of `specs` takes, overwriting nothing, and unquotes numbers and switches.
pub(super) fn rewrite(specs: &[&CommandSpec], arguments: &mut Arguments) {
    let is_taken = |name: &str| specs.iter().any(|spec| takes(spec, name));
    let mut rename = |theirs: &str, ours: &str, convert: fn(Value) -> Value| {
        if !is_taken(theirs)
            && is_taken(ours)
            && !arguments.contains_key(ours)
            && let Some(value) = arguments.shift_remove(theirs)
        {
            arguments.insert(ours.into(), convert(value));
        }
    };
    for (theirs, ours) in NAMES {
        rename(theirs, ours, |value| value);
    }
    rename("function", "expression", |source| {
        source.as_str().map_or(source.clone(), |source| format!("({source}\n)()").into())
    });
    rename("time", "ms", |seconds| {
        seconds.as_f64().map_or(seconds, |seconds| ((seconds * 1e3).round() as i64).into())
    });
    for (name, schema) in specs.iter().flat_map(|spec| properties(spec)) {
        if let Some(value) = arguments.get_mut(name)
            && let Some(Ok(unquoted @ (Value::Number(_) | Value::Bool(_)))) =
                value.as_str().map(serde_json::from_str)
            && matches!(compact(schema)["type"].as_str(), Some("integer" | "number" | "boolean"))
        {
            *value = unquoted;
        }
    }
    // Beside a target, it only describes it.
    if arguments.contains_key("target") {
        arguments.shift_remove("element");
    }
}
