//! The verbs that run in this process. The rest go to the owner.

use clap::{CommandFactory, FromArgMatches, Subcommand};
use clap_complete::Shell;

use crate::failure::Result;
use crate::library::Library;
use crate::output::Output;
use crate::owner;
use crate::verbs::{self, CommandLine, Globals};

#[derive(Subcommand)]
pub enum Program {
    /// Print a shell's completion script.
    Completions { shell: Shell },
    #[command(hide = true)]
    Owner { socket: String },
}

impl Program {
    fn run(self) -> Result<Output> {
        match self {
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
    if verb.is_some_and(Program::has_subcommand)
        || verbs::has_flag(words.get(..1).unwrap_or(&[]), "--version")
    {
        let parsed = Program::augment_subcommands(Globals::command()).try_get_matches_from(words);
        return match parsed.and_then(|matches| Program::from_arg_matches(&matches)) {
            Ok(program) => program.run().map(Some),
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
