//! The grammar of the command line, derived from the command table.

mod flags;
mod habits;

use std::path::Path;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, Parser, Subcommand};
use parking_lot::Mutex;
use serde_json::Value;

pub use self::flags::Flags;
pub use self::habits::tip;
use crate::failure::{Failure, Result};
use crate::library::Arguments;
use crate::programs::Program;
use crate::replies::{CommandSpec, Table};

const EXAMPLE: &str = "\
Example:
  agent-dock open localhost:3000
  agent-dock snapshot
  agent-dock fill Email a@example.com
  agent-dock click e5
  agent-dock close

A TARGET is a ref from a snapshot (e5), visible text, a label or a CSS selector.";
/// Unlike a long description, this keeps each option on one line.
const VERB_HELP: &str = "{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

/// A hidden, isolated browser for AI agents.
#[derive(Parser)]
#[command(name = "agent-dock", bin_name = "agent-dock", version, no_binary_name = true, after_help = EXAMPLE)]
#[command(subcommand_required = true, arg_required_else_help = true)]
pub struct Globals {
    /// Whose browser to use. Default: AGENT_DOCK_SESSION, else `default`.
    #[arg(long, global = true, value_name = "NAME", display_order = 900)]
    pub session: Option<String>,
    /// Print the reply as a JSON envelope.
    #[arg(long, global = true, display_order = 900)]
    pub json: bool,
}

pub struct Invocation {
    pub session: Option<String>,
    pub json: bool,
    pub verb: Verb,
}

pub enum Verb {
    Command { command: &'static str, arguments: Arguments, options: Arguments },
    StartSession { options: Arguments, trace: bool },
    ListSessions,
    EndSession,
}

/// The first word that is not a global option.
pub fn verb(words: &[String]) -> Option<&str> {
    from_verb(words).first().map(String::as_str)
}

fn from_verb(words: &[String]) -> &[String] {
    match words {
        [flag, _, rest @ ..] if flag == "--session" => from_verb(rest),
        [flag, rest @ ..] if flag.starts_with('-') => from_verb(rest),
        _ => words,
    }
}

/// For what must be known before the words are parsed, or when they cannot be.
pub fn has_flag(words: &[String], flag: &str) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == flag)
}

/// A session's name becomes part of file names.
pub fn check_session_name(name: &str) -> Result<()> {
    if (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        return Ok(());
    }
    Err(Failure::invalid(format!("the session name {name:?} is not 1 to 64 letters, digits, `_` or `-`")))
}

/// Makes the session options that are relative paths start from `directory`.
pub fn anchor_paths(options: &mut Arguments, directory: &Path) {
    for name in ["state", "download_dir"] {
        if let Some(Value::String(path)) = options.get_mut(name)
            && !path.starts_with("~/")
        {
            *path = directory.join(&path).to_string_lossy().into_owned();
        }
    }
}

pub fn session_options(table: &'static Table) -> Flags {
    Flags::new(&table.session_options, &[]).without("session").under("Session options")
}

fn arguments_of(spec: &'static CommandSpec) -> Flags {
    Flags::new(&spec.arguments, &spec.positional)
}

/// Every verb of the program.
pub fn grammar(table: &'static Table) -> Command {
    let commands = table.commands.iter().map(|spec| {
        let description = spec.description.replace('\n', " ");
        let summary = description.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned();
        let mut command =
            Command::new(&spec.name).about(summary).before_help(description).help_template(VERB_HELP);
        command = command.after_help(habits::help(&spec.name));
        if spec.name.contains('_') {
            command = command.alias(spec.name.replace('_', "-"));
        }
        if let Some(last) = spec.positional.last() {
            let help = format!("Read {} from standard input.", last.to_uppercase());
            command = command.arg(
                Arg::new("stdin").long("stdin").action(ArgAction::SetTrue).help(help).display_order(899),
            );
        }
        command = arguments_of(spec).add_to(command);
        if spec.name == "open" { session_options(table).add_to(command) } else { command }
    });
    let name = || Arg::new("name").value_name("NAME").help("Default: as for --session.");
    let start = Command::new("start").about("Trace a session, and keep its options until `session end`");
    let no_trace = Arg::new("no-trace").long("no-trace").action(ArgAction::SetTrue).help("Record no trace.");
    let session = Command::new("session")
        .about("Start, list and end sessions")
        .subcommand_required(true)
        .subcommands([
            session_options(table).add_to(start.args([name(), no_trace])),
            Command::new("list").about("List the sessions"),
            Command::new("end").about("Close a session, stop its trace and forget its options").arg(name()),
        ]);
    let about = Globals::command().get_about().cloned().unwrap_or_default();
    let grammar = Program::augment_subcommands(Globals::command().subcommands(commands).subcommand(session));
    let grammar = grammar.mut_subcommand("serve", |serve| crate::serve::session_options(table).add_to(serve));
    grammar.about(about).mut_subcommand("mcp", |mcp| session_options(table).add_to(mcp))
}

/// Text may start with dashes, but `fill Password --stdn` must not type that word.
fn check_no_slip_is_text(verb: &Verb, words: &[String], grammar: Option<&Command>) -> Result<(), String> {
    let (Verb::Command { arguments, .. }, Some(grammar)) = (verb, grammar) else { return Ok(()) };
    for word in arguments.values().filter_map(Value::as_str).filter(|word| has_flag(words, word)) {
        let name = word.strip_prefix("--").and_then(|rest| rest.split('=').next()).unwrap_or_default();
        let mut options = grammar.get_arguments().filter_map(Arg::get_long);
        if let Some(option) =
            options.find(|option| name.len() > 2 && strsim::damerau_levenshtein(option, name) <= 1)
        {
            return Err(format!("there is no option '{word}': write '--{option}', or put text after '--'"));
        }
    }
    Ok(())
}

pub struct CommandLine {
    table: &'static Table,
    /// Clap finishes building a verb when it is first used.
    grammar: Mutex<Command>,
}

impl CommandLine {
    pub fn new(table: &'static Table) -> Self {
        Self { table, grammar: grammar(table).into() }
    }

    /// `input` stands for the last positional argument.
    pub fn parse(&self, words: &[String], input: Option<&str>) -> Result<Invocation, clap::Error> {
        let mut grammar = self.grammar.lock();
        let matches = grammar.try_get_matches_from_mut(habits::rewrite(words))?;
        let (name, own) =
            matches.subcommand().ok_or_else(|| clap::Error::new(ErrorKind::MissingSubcommand))?;
        let mut session = matches.get_one::<String>("session").cloned();
        let verb = match self.table.commands.iter().find(|spec| spec.name == name) {
            Some(spec) => self.command(spec, own, input),
            None => self.session_verb(own, &mut session),
        };
        let verb = verb.and_then(|verb| {
            check_no_slip_is_text(&verb, words, grammar.find_subcommand(name)).map(|()| verb)
        });
        let verb = verb.map_err(|message| match grammar.find_subcommand_mut(name) {
            Some(command) => command.error(ErrorKind::InvalidValue, message),
            None => clap::Error::raw(ErrorKind::InvalidValue, message),
        })?;
        Ok(Invocation { session, json: matches.get_flag("json"), verb })
    }

    fn command(
        &self,
        spec: &'static CommandSpec,
        matches: &ArgMatches,
        input: Option<&str>,
    ) -> Result<Verb, String> {
        let mut arguments = arguments_of(spec).read(matches, input)?;
        if spec.arguments["properties"].get("observe").is_some() {
            arguments.entry("observe").or_insert(true.into());
        }
        let options =
            (spec.name == "open").then(|| session_options(self.table).read(matches, None)).transpose()?;
        Ok(Verb::Command { command: &spec.name, arguments, options: options.unwrap_or_default() })
    }

    fn session_verb(&self, matches: &ArgMatches, session: &mut Option<String>) -> Result<Verb, String> {
        let (verb, matches) = match matches.subcommand() {
            Some(("start", own)) => {
                let options = session_options(self.table).read(own, None)?;
                (Verb::StartSession { options, trace: !own.get_flag("no-trace") }, own)
            }
            Some(("end", own)) => (Verb::EndSession, own),
            _ => return Ok(Verb::ListSessions),
        };
        *session = matches.get_one::<String>("name").cloned().or(session.take());
        Ok(verb)
    }
}
