//! What a command is. Every front end derives from the table in [`crate::commands`].

use std::time::Duration;

use once_cell::sync::OnceCell;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::arguments::{self, Arguments};
use crate::{Call, Delivery, Error, Result, reply};

const MAX_TIMEOUT_MS: u64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectClass {
    Reads,
    Changes,
    Dangerous,
}

/// A command is its arguments type, whose doc comments are its description.
pub trait Command: DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const EFFECT: EffectClass;
    /// The arguments that the command line and Python take by position.
    const POSITIONAL: &'static [&'static str] = &[];
    /// Whether it waits for the session's earlier changes.
    const ORDERED: bool = !matches!(Self::EFFECT, EffectClass::Reads);

    type Output: Serialize + JsonSchema;

    fn run(self, call: &Call) -> Result<Self::Output>;
}

/// The arguments that every command takes.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct CommonArguments {
    /// Time limit. Default: 30,000, of which up to 5,000 waiting for a target. 0: one attempt.
    pub timeout_ms: Option<u64>,
    /// A window's id or part of its title. Default: the current window.
    pub window: Option<String>,
}

impl CommonArguments {
    pub(crate) fn take(arguments: &mut Arguments) -> Result<Self> {
        let taken =
            ["timeout_ms", "window"].into_iter().filter_map(|name| arguments.shift_remove_entry(name));
        arguments::parse(taken.collect())
    }

    pub(crate) fn timeout(&self) -> Result<Option<Duration>> {
        match self.timeout_ms {
            Some(ms) if ms > MAX_TIMEOUT_MS => {
                Err(Error::invalid(format!("`timeout_ms` is over the limit of {MAX_TIMEOUT_MS} (one day)")))
            }
            ms => Ok(ms.map(Duration::from_millis)),
        }
    }
}

/// A row of the command table.
pub struct CommandSpec {
    pub name: &'static str,
    pub effect: EffectClass,
    pub positional: &'static [&'static str],
    own_arguments: fn() -> Schema,
    all_arguments: OnceCell<Schema>,
    result: fn() -> Schema,
    pub(crate) run: fn(&Call, Arguments) -> Result<Box<RawValue>>,
}

impl CommandSpec {
    pub(crate) fn of<C: Command>() -> Self {
        Self {
            name: C::NAME,
            effect: C::EFFECT,
            positional: C::POSITIONAL,
            own_arguments: schema_of::<C>,
            all_arguments: OnceCell::new(),
            result: || {
                SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<C::Output>()
            },
            run: |call, arguments| {
                let result =
                    to_raw_value(&call.run(arguments::parse::<C>(arguments)?)?).map_err(Error::internal)?;
                reply::check_result_size(result.get().len()).map_err(|error| match C::EFFECT {
                    EffectClass::Reads => error,
                    _ => error.or_delivery(Delivery::DeliveredUnverified),
                })?;
                Ok(result)
            },
        }
    }

    pub fn description(&self) -> &str {
        self.arguments_schema().get("description").and_then(Value::as_str).unwrap_or_default()
    }

    /// The JSON Schema of the arguments, the common ones included.
    pub fn arguments_schema(&self) -> &Schema {
        self.all_arguments.get_or_init(|| {
            let mut schema = (self.own_arguments)();
            let mut properties = take_properties(&mut schema);
            for (name, common) in take_properties(&mut schema_of::<CommonArguments>()) {
                properties.entry(name).or_insert(common);
            }
            schema.insert("properties".into(), properties.into());
            schema.insert("additionalProperties".into(), false.into());
            schema
        })
    }

    /// The row as JSON: `{name, description, effect, positional, arguments, result}`.
    pub fn describe(&self) -> Value {
        json!({
            "name": self.name,
            "description": self.description(),
            "effect": self.effect,
            "positional": self.positional,
            "arguments": self.arguments_schema(),
            "result": (self.result)(),
        })
    }
}

/// A schema without references, which many tool-calling models cannot follow.
pub(crate) fn schema_of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::default().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema
}

fn take_properties(schema: &mut Schema) -> Arguments {
    match schema.remove("properties") {
        Some(Value::Object(properties)) => properties,
        _ => Arguments::new(),
    }
}
