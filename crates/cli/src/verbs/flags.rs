//! An object's JSON Schema as command-line arguments, and back. The schema alone decides what a word becomes.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Value, json};

use super::habits;
use crate::library::Arguments;

pub struct Flags {
    fields: Vec<Field>,
    heading: Option<&'static str>,
}

struct Field {
    name: &'static str,
    schema: Schema,
    position: Option<usize>,
    required: bool,
}

impl Flags {
    pub fn new(schema: &'static Value, positional: &[String]) -> Self {
        let required =
            |name: &str| schema["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name));
        let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| Field {
            name,
            schema: Schema(schema),
            position: positional.iter().position(|other| other == name),
            required: required(name),
        });
        let mut fields: Vec<Field> = fields.collect();
        fields.sort_by_key(|field| field.position.unwrap_or(usize::MAX));
        Self { fields, heading: None }
    }

    pub fn without(mut self, name: &str) -> Self {
        self.fields.retain(|field| field.name != name);
        self
    }

    pub fn under(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    pub fn add_to(&self, command: Command) -> Command {
        let arguments = self.fields.iter().flat_map(Field::arguments);
        let command = command.args(arguments.map(|argument| argument.help_heading(self.heading)));
        let places: Vec<String> = self.positional().map(Field::placeholder).collect();
        if places.is_empty() {
            return command;
        }
        let usage = format!("agent-dock {} {} [OPTIONS]", command.get_name(), places.join(" "));
        command.override_usage(usage)
    }

    fn positional(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.fields.iter().filter(|field| field.position.is_some())
    }

    /// `input` stands for the last positional argument.
    pub fn read(&self, matches: &ArgMatches, input: Option<&str>) -> Result<Arguments, String> {
        let last = self.positional().next_back().map(|field| field.name);
        let mut arguments = Arguments::new();
        for field in &self.fields {
            let mut given: Vec<&str> = words(matches, field.name).map(String::as_str).collect();
            given.extend(words(matches, &field.positional_id()).map(String::as_str));
            given.extend(words(matches, &field.negation_id()).map(String::as_str));
            given.extend(input.filter(|_| Some(field.name) == last).map(without_last_newline));
            let in_milliseconds = match given[..] {
                [time] if field.name.rsplit('_').next() == Some("ms") => {
                    habits::milliseconds(time).map(|ms| ms.to_string())
                }
                _ => None,
            };
            let given = in_milliseconds.as_deref().map_or(given, |time| vec![time]);
            match field.schema.value(&given).map_err(|cause| format!("`{}` {cause}", field.name))? {
                Some(value) => drop(arguments.insert(field.name.into(), value)),
                None if field.required => return Err(format!("`{}` is missing", field.name)),
                None => {}
            }
        }
        Ok(arguments)
    }
}

fn words<'a>(matches: &'a ArgMatches, id: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    matches.try_get_many::<String>(id).ok().flatten().into_iter().flatten()
}

fn without_last_newline(text: &str) -> &str {
    text.strip_suffix('\n').map_or(text, |line| line.strip_suffix('\r').unwrap_or(line))
}

impl Field {
    fn positional_id(&self) -> String {
        self.name.to_uppercase()
    }

    fn negation_id(&self) -> String {
        format!("no_{}", self.name)
    }

    fn placeholder(&self) -> String {
        let (name, more) = (self.positional_id(), if self.schema.items().is_some() { "..." } else { "" });
        if self.required { format!("<{name}>{more}") } else { format!("[{name}]{more}") }
    }

    fn arguments(&self) -> Vec<Arg> {
        let help = self.schema.0["description"].as_str().unwrap_or_default().replace('\n', " ");
        let flag = flag(self.name).help(help.clone());
        if self.schema.is_only("boolean") {
            let switch =
                |flag: Arg, value| flag.num_args(0..=1).require_equals(true).default_missing_value(value);
            let negation = self::flag(&self.negation_id()).num_args(0).default_missing_value("false");
            let is_default =
                self.name == "observe" || self.schema.0["default"] == true || help.contains("Default: true");
            let negation = negation.help(match self.name {
                "observe" => "Do not wait for the page to settle and print what changed.".into(),
                name => format!("The same as --{}=false.", name.replace('_', "-")),
            });
            let switch = switch(flag, "true");
            return vec![switch.value_name("BOOL").hide(self.name == "observe"), negation.hide(!is_default)];
        }
        let items = self.schema.items();
        let choices = items.unwrap_or(self.schema).choices();
        let valued = |argument: Arg| {
            let argument = argument.value_name(self.positional_id()).allow_hyphen_values(true);
            let argument = argument.action(if items.is_some() { ArgAction::Append } else { ArgAction::Set });
            match &choices {
                Some(choices) => argument.value_parser(Listed(PossibleValuesParser::new(choices))),
                None => argument,
            }
        };
        if self.position.is_none() {
            let is_word_list = items.is_some_and(|items| items.is_only("string"));
            return vec![valued(flag).value_delimiter(is_word_list.then_some(','))];
        }
        // Text to type may start with a dash, but `screenshot --ful` must not write a file of that name.
        let is_free_text = self.required && self.schema.is_only("string") && self.position != Some(0);
        let positional = valued(Arg::new(self.positional_id())).help(help);
        let positional = positional.allow_hyphen_values(is_free_text).allow_negative_numbers(true);
        vec![positional, valued(flag).hide(true)]
    }
}

/// Both `--max-chars` and `--max_chars`.
fn flag(name: &str) -> Arg {
    let (letter, alias) = habits::other_names(name);
    let flag = Arg::new(name.to_owned()).long(name.replace('_', "-")).short(letter).aliases(alias);
    flag.aliases(name.contains('_').then(|| name.to_owned())).action(ArgAction::Set)
}

/// Shows the choices in help and completions, but leaves the verdict to the command, which knows other spellings.
#[derive(Clone)]
struct Listed(PossibleValuesParser);

impl TypedValueParser for Listed {
    type Value = String;

    fn parse_ref(&self, _: &Command, _: Option<&Arg>, word: &std::ffi::OsStr) -> Result<String, clap::Error> {
        Ok(word.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

#[derive(Clone, Copy)]
struct Schema(&'static Value);

impl Schema {
    /// The forms that a value may take, null aside.
    fn forms(self) -> Vec<&'static Value> {
        match self.0["anyOf"].as_array().or(self.0["oneOf"].as_array()) {
            Some(forms) => forms.iter().flat_map(|form| Self(form).forms()).collect(),
            None if self.0["type"] == "null" => vec![],
            None => vec![self.0],
        }
    }

    /// Empty if any type will do.
    fn types(self) -> Vec<&'static str> {
        let listed = self.forms().into_iter().flat_map(|form| match &form["type"] {
            Value::Array(types) => types.as_slice(),
            one => std::slice::from_ref(one),
        });
        listed.filter_map(Value::as_str).filter(|name| *name != "null").collect()
    }

    fn is_only(self, name: &str) -> bool {
        let types = self.types();
        !types.is_empty() && types.iter().all(|one| *one == name)
    }

    fn items(self) -> Option<Self> {
        let items = || self.forms().into_iter().find_map(|form| form.get("items")).unwrap_or(&Value::Null);
        self.types().contains(&"array").then(|| Self(items()))
    }

    /// The words allowed, if there is a closed set of them.
    fn choices(self) -> Option<Vec<&'static str>> {
        let listed = |form: &'static Value| {
            form["enum"].as_array().map(Vec::as_slice).or(form.get("const").map(std::slice::from_ref))
        };
        let lists: Vec<_> = self.forms().into_iter().map(listed).collect::<Option<_>>()?;
        Some(lists.into_iter().flatten().filter_map(Value::as_str).collect())
    }

    fn value(self, words: &[&str]) -> Result<Option<Value>, String> {
        let value = match (self.items(), words) {
            (_, []) => return Ok(None),
            (Some(items), [word]) if !items.is_only("string") && word.trim_start().starts_with('[') => {
                parse_json(word)?
            }
            (Some(_), [word]) if self.types().contains(&"string") => (*word).into(),
            (Some(items), _) => words.iter().map(|word| items.one_value(word)).collect::<Result<_, _>>()?,
            (None, [word]) => self.one_value(word)?,
            (None, _) => return Err("is given twice".into()),
        };
        Ok(Some(value))
    }

    fn one_value(self, word: &str) -> Result<Value, String> {
        let types = self.types();
        match types.first().copied() {
            _ if types.contains(&"string") => Ok(word.into()),
            None => Ok(parse_json(word).unwrap_or_else(|_| word.into())),
            Some("boolean") => {
                word.parse::<bool>().map(Value::from).map_err(|_| "must be true or false".into())
            }
            Some("integer" | "number") => {
                let number = word
                    .trim()
                    .parse::<i64>()
                    .map(Value::from)
                    .or(word.trim().parse::<f64>().map(Value::from));
                number.ok().filter(Value::is_number).ok_or_else(|| format!("must be a number, not '{word}'"))
            }
            _ => self.size(word).map_or_else(|| parse_json(word), Ok),
        }
    }

    /// `800x600`, for an object with a width and a height.
    fn size(self, word: &str) -> Option<Value> {
        self.forms().iter().find(|form| form["properties"].get("width").is_some())?;
        let (width, height) = word.split_once(['x', 'X', '×', ','])?;
        Some(
            json!({"width": width.trim().parse::<u32>().ok()?, "height": height.trim().parse::<u32>().ok()?}),
        )
    }
}

fn parse_json(word: &str) -> Result<Value, String> {
    serde_json::from_str(word.trim_start_matches('\u{feff}'))
        .map_err(|cause| format!("must be JSON: {cause}"))
}
