//! The arguments of all commands. A name has one type, whichever command takes it.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::table::{Row, TARGET};
use crate::arguments::{self, Arguments};
use crate::picture::Format;
use crate::{Error, Result};

const TARGETS: [&str; 3] = ["selector", "xpath", "ref"];
/// Models write a number or a switch where its text is meant.
const TEXTS: [&str; 5] = ["key", "name", "text", "title", "value"];

macro_rules! optional_fields {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct Args {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$type>,)*
        }
    };
}

optional_fields! {
    page_id: String,
    selector: String,
    xpath: String,
    r#ref: String,
    accept: String,
    await_promise: bool,
    context_id: usize,
    count: u32,
    data_url: String,
    depth: u32,
    enabled: bool,
    expression: String,
    format: Format,
    index: u32,
    init: Arguments,
    key: String,
    left: f64,
    max_width: u32,
    multiple: bool,
    name: String,
    observe: bool,
    properties: Vec<String>,
    quality: f64,
    styles: Arguments,
    text: String,
    title: String,
    top: f64,
    url: String,
    value: String,
}

impl Args {
    pub fn target_count(&self) -> usize {
        [&self.selector, &self.xpath, &self.r#ref].into_iter().flatten().count()
    }
}

pub fn read(row: &Row, given: Arguments) -> Result<Args> {
    let mut given = arguments::members(given.into())?;
    let listed = || row.arguments.split_whitespace().filter(|name| *name != TARGET);
    let targets = if row.arguments.starts_with(TARGET) { &TARGETS[..] } else { &[] };
    let known =
        || listed().map(|name| name.trim_end_matches('?')).chain(targets.iter().copied()).chain(["pageId"]);
    if let Some(name) = given.keys().find(|name| !known().any(|known| known == *name)) {
        return Err(arguments::unknown("argument", name, known()));
    }
    if let Some(name) = listed().find(|name| !name.ends_with('?') && !given.contains_key(*name)) {
        return Err(Error::invalid(format!("missing argument `{name}` of {}", row.signature())));
    }
    for (name, value) in &mut given {
        match &*value {
            Value::Number(_) | Value::Bool(_) if TEXTS.contains(&name.as_str()) => {
                *value = value.to_string().into()
            }
            Value::String(list) if name == "properties" => *value = list.split(',').map(str::trim).collect(),
            _ => {}
        }
    }
    let args: Args = arguments::parse(given)?;
    if args.target_count() > 1 {
        return Err(Error::invalid("pass only one of `selector`, `xpath` and `ref`"));
    }
    Ok(args)
}

/// An object, which models also write as JSON text.
pub fn object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arguments, D::Error> {
    let value = match Value::deserialize(deserializer)? {
        Value::String(text) => arguments::from_text(&text),
        value => Ok(value),
    };
    value.and_then(arguments::members).map_err(D::Error::custom)
}
