//! The verbs that run in this process. The rest go to the owner.

use std::path::PathBuf;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Subcommand};
use clap_complete::Shell;

use crate::failure::{Failure, Result};
use crate::library::Library;
use crate::output::Output;
use crate::verbs::{self, CommandLine, Globals};
use crate::{doctor, mcp, owner, serve, shim, watch};

#[derive(Subcommand)]
pub enum Program {
    /// Read or export the trace of a session that was started.
    #[command(subcommand)]
    Trace(Trace),
    /// Serve the Model Context Protocol on standard input and output, with a browser of its own.
    Mcp(mcp::Settings),
    /// Serve the /v1 HTTP API, with a browser for each session that a client creates.
    Serve(serve::Settings),
    /// Serve a live board of the sessions of the command line, `mcp` and `serve`, and print its link.
    Watch(watch::Settings),
    /// Install stand-ins for `open` and `xdg-open` that send pages to the agent's browser.
    ///
    /// It prints the shell line that puts them on PATH: eval "$(agent-dock shim)"
    Shim {
        /// Default: `shims` in agent-dock's home.
        folder: Option<PathBuf>,
    },
    /// Print the skill file, which teaches an agent this program.
    Skill,
    /// Check that the browser runs on this machine, and name the fix if not.
    Doctor,
    /// Print a shell's completion script.
    Completions { shell: Shell },
    #[command(hide = true)]
    Owner { socket: String },
}

#[derive(Subcommand)]
pub enum Trace {
    /// Print the latest events.
    Show {
        /// Default: 500. 0: all.
        #[arg(long, value_parser = clap::value_parser!(i32).range(0..))]
        limit: Option<i32>,
        /// Only events whose name starts with this, such as `command.end`.
        #[arg(long, value_name = "PREFIX")]
        event: Option<String>,
    },
    /// Save the trace as one HTML timeline.
    Export {
        /// Default: trace.html in the session's folder.
        path: Option<PathBuf>,
    },
}

impl Program {
    /// `matches` are the verb's own.
    fn run(self, matches: &ArgMatches) -> Result<Output> {
        let globals = Globals::from_arg_matches(matches).map_err(Failure::internal)?;
        match self {
            Self::Trace(trace) => {
                let (library, session) =
                    (Library::load()?, globals.session.unwrap_or_else(owner::default_session));
                let reply = match trace {
                    Trace::Show { limit, event } => {
                        library.show_trace(&session, limit, &event.unwrap_or_default())
                    }
                    Trace::Export { path } => library.export_trace(&session, path.as_deref()),
                };
                Output::of(reply?, globals.json)
            }
            Self::Mcp(settings) => {
                let options = verbs::session_options(Library::load()?.table()?).read(matches, None);
                let mut options = options.map_err(Failure::invalid)?;
                options.extend(globals.session.map(|name| ("session".into(), name.into())));
                mcp::serve(settings, options)
            }
            Self::Serve(settings) => {
                let options = serve::session_options(Library::load()?.table()?).read(matches, None);
                options.map_or_else(|fault| Ok(Output::usage(fault)), |options| serve::run(settings, options))
            }
            Self::Watch(settings) => watch::run(settings),
            Self::Shim { folder } => shim::install(folder, globals.json),
            Self::Skill => Ok(Output::text(include_str!("../../../skills/agent-dock/SKILL.md"))),
            Self::Doctor => Ok(doctor::run(globals.json)),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                let mut grammar = verbs::grammar(Library::load()?.table()?);
                clap_complete::generate(shell, &mut grammar, "agent-dock", &mut script);
                Ok(Output::text(String::from_utf8_lossy(&script)))
            }
            Self::Owner { socket } => owner::serve(&socket),
        }
    }
}

/// None if `words` are for the owner.
pub fn run(words: &[String]) -> Result<Option<Output>> {
    let verb = verbs::verb(words);
    let wants_version = verb.is_none() && ["--version", "-V"].iter().any(|flag| verbs::has_flag(words, flag));
    if verb.is_some_and(Program::has_subcommand) || wants_version {
        // The rest have to work where the library does not load.
        let grammar = match verb {
            Some("mcp" | "serve") => verbs::grammar(Library::load()?.table()?),
            _ => Program::augment_subcommands(Globals::command()),
        };
        let parsed = grammar.try_get_matches_from(words);
        return match parsed.and_then(|matches| Ok((Program::from_arg_matches(&matches)?, matches))) {
            Ok((program, matches)) => {
                program.run(matches.subcommand().map_or(&matches, |(_, own)| own)).map(Some)
            }
            Err(error) => Ok(Some(Output::from_clap(words, &error))),
        };
    }
    if verb.is_none_or(|verb| verb == "help")
        || ["--help", "-h"].iter().any(|flag| verbs::has_flag(words, flag))
    {
        let parsed = CommandLine::new(Library::load()?.table()?).parse(words, None);
        return Ok(parsed.err().map(|error| Output::from_clap(words, &error)));
    }
    Ok(None)
}
