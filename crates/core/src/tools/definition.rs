//! A tool's description and schema, made from its commands' and kept small: a model reads them on every turn.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{OTHERS, PICTURE, SELECTOR, SIDE_EFFECTS, Tool, acts, other_commands};
use crate::command::{CommandSpec, EffectClass, schema_of};
use crate::target::Target;

const TARGET: &str = "A ref (e5), CSS selector, text or label.";

#[derive(Debug, Serialize)]
pub struct Definition {
    pub name: &'static str,
    pub description: String,
    pub input_schema: Value,
    pub read_only: bool,
}

impl Definition {
    pub(super) fn of(tool: &Tool) -> Option<Self> {
        let specs = tool.specs();
        let first = *specs.first()?;
        let mut description = tool.description.map_or_else(|| one_line(first.description()), str::to_owned);
        let mut listed = Map::new();
        let mut required = required(first);
        if specs.len() > 1 {
            let names: Vec<&str> = specs.iter().map(|spec| spec.name).collect();
            let mut selector = json!({"type": "string", "enum": names});
            required.retain(|name| specs.iter().all(|spec| self::required(spec).contains(name)));
            match tool.default_command() {
                Some(name) => selector["default"] = name.into(),
                None => required.push(SELECTOR),
            }
            listed.insert(SELECTOR.into(), selector);
            let signatures: Vec<String> = specs.iter().map(|spec| signature(spec, tool)).collect();
            if specs.iter().any(|spec| {
                !arguments(spec, tool).map(|(name, _)| name).eq(arguments(first, tool).map(|(name, _)| name))
            }) {
                description = format!("{description} {}", signatures.join(" "));
            }
        }
        for (name, schema) in specs.iter().flat_map(|spec| arguments(spec, tool)) {
            let entry = listed.entry(name).or_insert_with(|| compact(schema));
            // What one command says of its target is not true of the others'.
            if name == "target" && specs.len() > 1 {
                entry["description"] = TARGET.into();
            }
        }
        if specs.iter().any(|spec| acts(spec)) {
            listed
                .insert(PICTURE.into(), json!({"type": "boolean", "description": "Also return a picture."}));
        }
        let read_only = specs.iter().all(|spec| spec.effect == EffectClass::Reads)
            && !SIDE_EFFECTS.iter().any(|name| listed.contains_key(*name));
        let mut input_schema = json!({"type": "object", "properties": listed});
        if !required.is_empty() {
            input_schema["required"] = required.into();
        }
        Some(Self { name: tool.name, description, input_schema, read_only })
    }

    pub(super) fn of_others() -> Self {
        let names: Vec<&str> = other_commands().map(|spec| spec.name).collect();
        let description = format!(
            "Run any command, such as {}. `batch` runs several: args {{steps: [{{command, args}}]}}. \
             Every command also takes timeout_ms and window.",
            names.join(", ")
        );
        let properties = json!({
            "command": {"type": "string"},
            "args": {"type": "object", "additionalProperties": true},
            "help": {"type": "boolean", "description": "Only describe the command and all its arguments."},
        });
        let input_schema = json!({"type": "object", "properties": properties, "required": ["command"]});
        Self { name: OTHERS, description, input_schema, read_only: false }
    }
}

/// All that there is to know about a command.
pub(super) fn help(spec: &CommandSpec) -> String {
    let required = required(spec);
    let argument = |(name, schema): (&String, &Value)| {
        let need = if required.contains(&name.as_str()) { " (required)" } else { "" };
        format!("\n{name}{need}: {}", compact(schema))
    };
    format!("{}: {}{}", spec.name, spec.description(), properties(spec).map(argument).collect::<String>())
}

pub(super) fn properties(spec: &CommandSpec) -> impl Iterator<Item = (&String, &Value)> {
    spec.arguments_schema().get("properties").and_then(Value::as_object).into_iter().flatten()
}

pub(super) fn takes(spec: &CommandSpec, argument: &str) -> bool {
    properties(spec).any(|(name, _)| name == argument)
}

fn required(spec: &CommandSpec) -> Vec<&str> {
    let names = spec.arguments_schema().get("required").and_then(Value::as_array);
    names.into_iter().flatten().filter_map(Value::as_str).collect()
}

/// The arguments that a tool lists for one of its commands.
fn arguments<'a>(spec: &'a CommandSpec, tool: &'a Tool) -> impl Iterator<Item = (&'a String, &'a Value)> {
    properties(spec).filter(|(name, _)| match name.as_str() {
        "observe" | "force" | "policy" => false,
        "timeout_ms" => spec.name == "wait",
        "window" => spec.positional.contains(&"window"),
        name => !tool.unlisted.contains(&name),
    })
}

fn signature(spec: &CommandSpec, tool: &Tool) -> String {
    let names: Vec<&str> = arguments(spec, tool).map(|(name, _)| name.as_str()).collect();
    if names.is_empty() { spec.name.into() } else { format!("{}({})", spec.name, names.join(",")) }
}

fn one_line(text: &str) -> String {
    text.replace('\n', " ").replace('`', "")
}

/// One type and no unions, which several model providers refuse. An array stands for a union that has one.
pub(super) fn compact(schema: &Value) -> Value {
    let forms = forms(schema);
    let types = forms.iter().flat_map(|form| listed(&form["type"])).filter(|name| *name != "null");
    let types: Vec<&Value> = types.collect();
    let mut short = Map::new();
    if let Some(name) = types.iter().find(|name| **name == "array").or(types.first()) {
        short.insert("type".into(), (*name).clone());
    }
    let choices: Vec<_> = forms.iter().map(|form| form.get("enum").or(form.get("const"))).collect();
    if let Some(choices) = choices.into_iter().collect::<Option<Vec<_>>>() {
        let choices = choices.into_iter().flat_map(listed).filter(|choice| !choice.is_null());
        short.insert("enum".into(), choices.cloned().collect());
    }
    if let Some(items) = forms.iter().find_map(|form| form.get("items")) {
        short.insert("items".into(), compact(items));
    }
    if short.get("type").is_some_and(|name| name == "object") {
        match forms.iter().find_map(|form| form["properties"].as_object()) {
            Some(members) => {
                let members = members.iter().map(|(name, member)| (name.clone(), compact(member)));
                short.insert("properties".into(), members.collect::<Map<_, _>>().into())
            }
            None => short.insert("additionalProperties".into(), true.into()),
        };
    }
    if let Some(description) = schema["description"].as_str() {
        let is_target = schema_of::<Target>().get("description") == schema.get("description");
        short.insert(
            "description".into(),
            if is_target { TARGET.into() } else { one_line(description).into() },
        );
    }
    short.into()
}

fn forms(schema: &Value) -> Vec<&Value> {
    match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        Some(alternatives) => alternatives.iter().flat_map(forms).collect(),
        None if schema["type"] == "null" => vec![],
        None => vec![schema],
    }
}

fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}
