//! Checks a request against its route's schema, with the leniency and the error names of pydantic.
//!
//! No error repeats what was sent, which may be a secret.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// More would only make the reply to a long list longer.
const MAX_ERRORS: usize = 100;

#[derive(Debug, Serialize, JsonSchema)]
pub struct FieldError {
    /// Such as `body.cookies.0.name`.
    field: String,
    /// Such as `missing` or `greater_than_equal`.
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip)]
    rule: String,
}

impl FieldError {
    pub fn new(field: &str, kind: &'static str, rule: impl Into<String>) -> Self {
        Self { field: field.into(), kind, rule: rule.into() }
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` {}", self.field, self.rule)
    }
}

type Fault = (&'static str, String);

/// Converts the numbers and booleans that `value` spells another way, and adds its faults to `errors`.
pub fn check(schema: &Value, value: &mut Value, field: &str, errors: &mut Vec<FieldError>) {
    if errors.len() >= MAX_ERRORS {
        return;
    }
    if let Err((kind, rule)) = convert(schema, value).and_then(|()| check_limits(schema, value)) {
        return errors.push(FieldError::new(field, kind, rule));
    }
    match value {
        Value::Object(members) => {
            for (name, own) in schema["properties"].as_object().into_iter().flatten() {
                let field = format!("{field}.{name}");
                match members.get_mut(name) {
                    Some(member) => check(own, member, &field, errors),
                    None if is_required(schema, name) => {
                        errors.push(FieldError::new(&field, "missing", "is missing"))
                    }
                    None => {}
                }
            }
        }
        Value::Array(items) if schema["items"].is_object() => {
            for (at, item) in items.iter_mut().enumerate() {
                check(&schema["items"], item, &format!("{field}.{at}"), errors);
            }
        }
        _ => {}
    }
}

pub fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].as_array().is_some_and(|required| required.iter().any(|one| one == name))
}

/// The names in a schema's `type`.
pub fn types_of(schema: &Value) -> Vec<&str> {
    let listed = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    listed.iter().filter_map(Value::as_str).collect()
}

fn convert(schema: &Value, value: &mut Value) -> Result<(), Fault> {
    if let Some(choices) = schema["enum"].as_array() {
        let fault = || ("literal_error", format!("must be one of {}", schema["enum"]));
        return choices.contains(value).then_some(()).ok_or_else(fault);
    }
    let types = types_of(schema);
    let own = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if !number.is_f64() && types.contains(&"integer") => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let Some(&wanted) = types.first().filter(|_| !types.contains(&own)) else { return Ok(()) };
    let text = match &*value {
        Value::String(text) => Some(text.trim().to_lowercase()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let number = text.as_ref().and_then(|text| text.parse::<f64>().ok()).filter(|number| number.is_finite());
    let fault = |kind, expected: &str| Err((kind, format!("must be {expected}")));
    *value = match (wanted, text.as_deref(), number) {
        ("integer", _, Some(number)) if number.fract() == 0.0 => (number as i64).into(),
        ("integer", ..) if own == "number" => return fault("int_from_float", "a whole number"),
        ("integer", Some(_), _) => return fault("int_parsing", "a whole number"),
        ("integer", ..) => return fault("int_type", "a whole number"),
        ("number", _, Some(number)) => number.into(),
        ("number", Some(_), _) => return fault("float_parsing", "a number"),
        ("number", ..) => return fault("float_type", "a number"),
        ("boolean", Some("true" | "t" | "yes" | "y" | "on" | "1"), _) => true.into(),
        ("boolean", Some("false" | "f" | "no" | "n" | "off" | "0"), _) => false.into(),
        ("boolean", Some(_), _) => return fault("bool_parsing", "true or false"),
        ("boolean", ..) => return fault("bool_type", "true or false"),
        ("string", ..) => return fault("string_type", "a string"),
        ("array", ..) => return fault("list_type", "an array"),
        _ => return fault("model_attributes_type", "an object"),
    };
    Ok(())
}

fn check_limits(schema: &Value, value: &Value) -> Result<(), Fault> {
    type Limit = (&'static str, fn(&f64, &f64) -> bool, &'static str, &'static str);
    const OF_NUMBERS: &[Limit] = &[
        ("minimum", f64::ge, "greater_than_equal", "must be at least"),
        ("exclusiveMinimum", f64::gt, "greater_than", "must be above"),
        ("maximum", f64::le, "less_than_equal", "must be at most"),
    ];
    const OF_STRINGS: &[Limit] = &[
        ("minLength", f64::ge, "string_too_short", "must have a length of at least"),
        ("maxLength", f64::le, "string_too_long", "must have a length of at most"),
    ];
    let (size, limits) = match value {
        Value::Number(number) => (number.as_f64().unwrap_or_default(), OF_NUMBERS),
        Value::String(text) => (text.chars().count() as f64, OF_STRINGS),
        _ => return Ok(()),
    };
    for (keyword, holds, kind, rule) in limits {
        if let Some(limit) = schema[keyword].as_f64().filter(|limit| !holds(&size, limit)) {
            return Err((kind, format!("{rule} {limit}")));
        }
    }
    // Our only kind of pattern is a choice of prefixes.
    let prefixes =
        schema["pattern"].as_str().and_then(|pattern| pattern.strip_prefix("^(")?.strip_suffix(')'));
    match prefixes.zip(value.as_str()) {
        Some((prefixes, text)) if !prefixes.split('|').any(|prefix| text.starts_with(prefix)) => {
            Err(("value_error", format!("must start with {}", prefixes.replace('|', " or "))))
        }
        _ => Ok(()),
    }
}
