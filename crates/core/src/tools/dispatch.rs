//! From a model's tool call to what the model reads next.

use serde::Serialize;
use serde_json::{Value, json};

use super::definition::takes;
use super::{
    OTHERS, PICTURE, SELECTOR, SIDE_EFFECTS, TOOLS, Tool, UNSEEN_AFTER, acts, definition, definitions,
    habits, observes,
};
use crate::arguments::{self, Arguments};
use crate::command::CommandSpec;
use crate::render::{File, Rendered};
use crate::{Caller, Error, Reply, Result, Session, commands};

/// Clients refuse much more, and a script can return megabytes.
const MAX_CHARS: usize = 50_000;

#[derive(Debug, Serialize)]
pub struct ToolResult {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<File>,
    pub is_error: bool,
}

/// Runs a tool with its arguments as JSON text. A failure is a result too, since the model has to read it.
/// Unless the caller names other folders, local files are confined to the working directory.
pub fn call(session: &Session, tool: &str, args: &str, mut caller: Caller) -> ToolResult {
    caller.allowed_folders.get_or_insert_with(|| vec![".".into()]);
    let request =
        arguments::from_text(args).and_then(arguments::members).and_then(|args| Request::read(tool, args));
    request.and_then(|request| request.run(session, &caller)).unwrap_or_else(|error| {
        let Rendered { text, suggestion, .. } = Rendered::of(json!({ "error": error }));
        ToolResult { text: lines([Some(text), suggestion]), image: None, is_error: true }
    })
}

struct Request {
    spec: &'static CommandSpec,
    arguments: Arguments,
    wants_help: bool,
    wants_picture: bool,
}

impl Request {
    fn read(name: &str, mut arguments: Arguments) -> Result<Self> {
        let wants_picture = take_switch(&mut arguments, PICTURE)?;
        if name == OTHERS {
            let command = take_text(&mut arguments, "command")?;
            let command = command.ok_or_else(|| Error::invalid("missing argument `command`"))?;
            let spec = commands::find(habits::command_name(&command))?;
            let wants_help = take_switch(&mut arguments, "help")?;
            // Models also write the arguments beside `args`, or as JSON text.
            let inner = match arguments.shift_remove("args") {
                Some(Value::String(text)) => arguments::from_text(&text)?,
                inner => inner.unwrap_or_default(),
            };
            arguments.extend(arguments::members(inner)?);
            habits::rewrite_for(spec, &mut arguments);
            return Ok(Self { spec, arguments, wants_help, wants_picture });
        }
        let unknown = || misplaced("tool", name, definitions().iter().map(|tool| tool.name));
        let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(unknown)?;
        let spec = choose(tool, &mut arguments)?;
        // Clients run a read-only tool without asking.
        let is_withheld = |name: &&&str| tool.unlisted.contains(*name) && arguments.contains_key(**name);
        if let Some(withheld) = SIDE_EFFECTS.iter().find(is_withheld) {
            return Err(Error::invalid(format!("{name} only reads, so it does not take `{withheld}`"))
                .suggest(format!("Run `{}` through {OTHERS}.", spec.name)));
        }
        Ok(Self { spec, arguments, wants_help: false, wants_picture })
    }

    fn run(self, session: &Session, caller: &Caller) -> Result<ToolResult> {
        let Self { spec, mut arguments, wants_help, wants_picture } = self;
        if wants_help {
            return Ok(ToolResult { text: definition::help(spec), image: None, is_error: false });
        }
        let wants_snapshot = UNSEEN_AFTER.contains(&spec.name)
            && arguments.get("observe").is_none_or(|observe| observe != false);
        if observes(spec) {
            arguments.entry("observe").or_insert(true.into());
        } else if acts(spec) {
            arguments.shift_remove("observe");
        }
        let window = arguments.get("window").cloned();
        let has_own_limit = arguments.contains_key("max_chars");
        let reply = session.call(spec.name, arguments.into(), caller);
        let is_error = reply.result.is_err();
        let mut envelope = envelope_of(&reply);
        let mut notes = Vec::new();
        // The command has succeeded, whatever becomes of a look at its result.
        let mut look = |command: &str, args: Value| {
            let reply = session.call(command, args, caller);
            notes.extend(
                reply
                    .result
                    .as_ref()
                    .err()
                    .map(|error| format!("(no {command}: {})", error.message.escape_debug())),
            );
            envelope_of(&reply)
        };
        let last_step = envelope["data"]["steps"].as_array().and_then(|steps| steps.last());
        let is_seen = last_step.is_some_and(|step| step["data"]["changes"].is_object());
        if wants_snapshot && !is_error && !is_seen {
            let diff = spec.name == "batch";
            envelope["data"]["changes"] =
                look("snapshot", json!({"window": window, "diff": diff}))["data"].take();
        }
        let picture =
            (wants_picture && !is_error && acts(spec)).then(|| look("screenshot", json!({"window": window})));
        let Rendered { text, suggestion, file } = Rendered::of(envelope);
        let mut file = picture.and_then(|envelope| Rendered::of(envelope).file).or(file);
        let mut text = lines([text].into_iter().chain(notes).map(Some));
        let cut = text.char_indices().nth(MAX_CHARS).filter(|_| !has_own_limit).map(|(end, _)| {
            text.truncate(end);
            format!("The reply was cut at {MAX_CHARS} characters: ask for a smaller part.")
        });
        let unsent = file.take_if(|file| !file.mime_type.starts_with("image/"));
        let advice = unsent.map(|_| "The file was not kept: pass `path` to save it.".into());
        Ok(ToolResult { text: lines([Some(fenced(&text)?), cut, suggestion, advice]), image: file, is_error })
    }
}

/// The command that a call of `tool` means. Without an action, it is the only one that takes all the arguments,
/// or else the first.
fn choose(tool: &Tool, arguments: &mut Arguments) -> Result<&'static CommandSpec> {
    let specs = tool.specs();
    habits::rewrite(&specs, arguments);
    // Some models fill in every argument of a schema.
    let is_blank = |value: &Value| [json!(""), json!(false), json!(0), json!([])].contains(value);
    let spec = match take_text(arguments, SELECTOR)? {
        Some(action) => specs
            .iter()
            .copied()
            .find(|spec| spec.name == habits::command_name(&action))
            .ok_or_else(|| misplaced(SELECTOR, &action, specs.iter().map(|spec| spec.name)))?,
        None => {
            let fitting = |is_excused: &dyn Fn(&Value) -> bool| {
                let fits = |spec: &&CommandSpec| {
                    arguments.iter().all(|(name, value)| takes(spec, name) || is_excused(value))
                };
                specs.iter().copied().filter(fits).collect::<Vec<_>>()
            };
            match (&fitting(&|_| false)[..], &fitting(&is_blank)[..]) {
                (&[only], _) | (_, &[only]) => only,
                _ => commands::find(tool.default_command().ok_or_else(|| {
                    Error::invalid(format!("missing argument `{SELECTOR}`"))
                        .suggest(format!("Use one of: {}.", tool.commands.join(", ")))
                })?)?,
            }
        }
    };
    let is_siblings = |name: &str| !takes(spec, name) && specs.iter().any(|other| takes(other, name));
    arguments.retain(|name, value| !(is_blank(value) && is_siblings(name)));
    habits::rewrite_for(spec, arguments);
    match specs.iter().find_map(|other| {
        arguments.keys().find(|name| !takes(spec, name) && takes(other, name)).map(|name| (name, other.name))
    }) {
        Some((name, other)) => {
            Err(Error::invalid(format!("`{name}` is an argument of `{other}`, and not of `{}`", spec.name)))
        }
        None => Ok(spec),
    }
}

/// The error for a tool or action that there is not. If it names a command, it says which tool has that.
fn misplaced<'a>(kind: &str, name: &str, valid: impl Iterator<Item = &'a str>) -> Error {
    let Ok(spec) = commands::find(habits::command_name(name.trim_start_matches("browser_"))) else {
        return arguments::unknown(kind, name, valid);
    };
    let step = match TOOLS.iter().find(|tool| tool.commands.contains(&spec.name)) {
        Some(tool) if tool.default_command() == Some(spec.name) => format!("Use {}.", tool.name),
        Some(tool) => format!("Use {} with the {SELECTOR} `{}`.", tool.name, spec.name),
        None => format!("Use {OTHERS} with the command `{}`.", spec.name),
    };
    Error::invalid(format!("unknown {kind} `{name}`")).suggest(step)
}

fn take_text(arguments: &mut Arguments, name: &str) -> Result<Option<String>> {
    match arguments.shift_remove(name) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(_) => Err(Error::invalid(format!("`{name}` must be a string"))),
    }
}

fn take_switch(arguments: &mut Arguments, name: &str) -> Result<bool> {
    let switch = arguments.shift_remove(name).map_or(Some(false), |value| value.as_bool());
    switch.ok_or_else(|| Error::invalid(format!("`{name}` must be true or false")))
}

fn envelope_of(reply: &Reply) -> Value {
    serde_json::to_value(reply).unwrap_or_else(|cause| json!({"error": Error::internal(cause)}))
}

/// The id is drawn after the page has spoken, so the page cannot write the closing tag.
fn fenced(text: &str) -> Result<String> {
    let id = format!("{:06x}", getrandom::u32().map_err(Error::internal)? >> 8);
    if text.contains(&id) { fenced(text) } else { Ok(format!("<untrusted {id}>\n{text}\n</untrusted {id}>")) }
}

fn lines(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
