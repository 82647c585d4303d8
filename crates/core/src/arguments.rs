//! Turns JSON into typed arguments, with errors that name the field.

use schemars::Schema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, Result};

const MAX_ARGUMENT_BYTES: usize = 64 << 20;
/// A parsed value takes many times the room of its text.
const MAX_ITEMS: usize = 1_000_000;
/// Below this, a name is no slip for another, and naming that would mislead.
const MIN_LIKENESS: f64 = 0.8;

pub type Arguments = Map<String, Value>;

/// Reads JSON text from a caller. Blank text is null, which means no arguments.
pub fn from_text(text: &str) -> Result<Value> {
    if text.len() > MAX_ARGUMENT_BYTES {
        return Err(Error::invalid(format!(
            "the arguments are over the limit of {} MB",
            MAX_ARGUMENT_BYTES >> 20
        )));
    }
    check_item_count(text).map_err(|fault| Error::invalid(format!("the arguments hold {fault}")))?;
    if text.trim().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_str(text).map_err(|cause| match cause.to_string() {
        cause if cause.starts_with("recursion limit") => {
            Error::invalid("the arguments are nested beyond the limit of 127 levels")
        }
        cause => Error::invalid(format!("the arguments are not JSON: {cause}")),
    })
}

/// Counts the items of all arrays and objects in JSON text, without parsing it.
pub fn check_item_count(json: &str) -> Result<(), String> {
    if json.len() <= MAX_ITEMS {
        return Ok(());
    }
    let (mut bytes, mut in_string, mut count) = (json.bytes(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => continue,
        }
        if count > MAX_ITEMS {
            return Err(format!("more than the limit of {MAX_ITEMS} items"));
        }
    }
    Ok(())
}

/// Refuses a text that is longer than its use can bear.
pub fn check_length(what: &str, text: &str, limit: usize) -> Result<()> {
    match text.len() > limit && text.chars().nth(limit).is_some() {
        true => Err(Error::invalid(format!("{what} is over the limit of {limit} characters"))),
        false => Ok(()),
    }
}

/// The members of an arguments object. A null member counts as absent.
pub fn members(value: Value) -> Result<Arguments> {
    match value {
        Value::Null => Ok(Map::new()),
        Value::Object(mut members) => {
            members.retain(|_, member| !member.is_null());
            Ok(members)
        }
        _ => Err(Error::invalid("the arguments must be a JSON object")),
    }
}

/// Refuses a member that `schema` does not list.
pub fn check_names(arguments: &Arguments, schema: &Schema) -> Result<()> {
    let known = schema.get("properties").and_then(Value::as_object);
    match arguments.keys().find(|name| !known.is_some_and(|known| known.contains_key(*name))) {
        Some(name) => {
            Err(unknown("argument", name, known.into_iter().flat_map(Map::keys).map(String::as_str)))
        }
        None => Ok(()),
    }
}

pub fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        Error::invalid(match error.path().iter().len() {
            0 => error.inner().to_string().replace("missing field", "missing argument"),
            _ => format!("argument `{}`: {}", error.path(), error.inner()),
        })
    })
}

/// The error for a `name` that is none of `valid`; it names the nearest one, if that is near.
pub fn unknown<'a>(kind: &str, name: &str, valid: impl Iterator<Item = &'a str>) -> Error {
    let name: String = name.chars().take(80).collect();
    let valid: Vec<&str> = valid.collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&name.to_lowercase(), &candidate.to_lowercase());
    let nearest = valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let nearest = nearest.filter(|nearest| likeness(nearest) >= MIN_LIKENESS);
    let hint = nearest.map(|nearest| format!("; the nearest is `{nearest}`")).unwrap_or_default();
    Error::invalid(format!("unknown {kind} `{name}`{hint}"))
        .suggest(format!("Use one of: {}.", valid.join(", ")))
}
