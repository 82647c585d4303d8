//! Arguments as models write them out of habit, from other browser tools.

use serde_json::Value;

use super::definition::{compact, properties, takes};
use crate::arguments::Arguments;
use crate::command::CommandSpec;

/// Another tool's name, and ours.
const NAMES: [(&str, &str); 17] = [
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
    ("script", "expression"),
    ("code", "expression"),
    ("type", "format"),
    ("method", "cmd"),
    ("command", "cmd"),
    ("params", "args"),
];
/// Other tools' names for a command.
const COMMANDS: [(&str, &str); 5] = [
    ("navigate", "open"),
    ("goto", "open"),
    ("refresh", "reload"),
    ("evaluate", "eval"),
    ("list", "windows"),
];
const SCROLL_STEP: i64 = 600;

pub(super) fn command_name(name: &str) -> &str {
    COMMANDS.iter().find(|(theirs, _)| *theirs == name).map_or(name, |(_, ours)| ours)
}

/// [`rewrite`], and what can only be done once the command is known.
pub(super) fn rewrite_for(spec: &CommandSpec, arguments: &mut Arguments) {
    rewrite(&[spec], arguments);
    match spec.name {
        "scroll" => rewrite_scroll(arguments),
        "page_exec" if !arguments.contains_key("args") => {
            let (own, inner) = std::mem::take(arguments).into_iter().partition(|(name, _)| takes(spec, name));
            *arguments = own;
            arguments.insert("args".into(), Value::Object(inner));
        }
        _ => {}
    }
}

fn rewrite_scroll(arguments: &mut Arguments) {
    let way = ["direction", "to"].into_iter().find_map(|name| match arguments.get(name)?.as_str()? {
        "up" => Some((name, "dy", -1)),
        "down" => Some((name, "dy", 1)),
        "left" => Some((name, "dx", -1)),
        "right" => Some((name, "dx", 1)),
        _ => None,
    });
    if let Some((name, axis, sign)) = way.filter(|(_, axis, _)| !arguments.contains_key(*axis)) {
        arguments.shift_remove(name);
        // An `amount` is left to be refused: tools count it in pixels, wheel clicks or pages.
        arguments.insert(axis.into(), (sign * SCROLL_STEP).into());
    }
    if !["to", "dx", "dy"].iter().any(|name| arguments.contains_key(*name))
        && let Some(target) = arguments.shift_remove("target")
    {
        arguments.insert("to".into(), target);
    }
}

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
    rename("doubleClick", "count", |double| if double == true { 2.into() } else { 1.into() });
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
