//! The `agent-dock` program.
//!
//! It does not link the engine, which is slow to load. A browser command goes, as typed, to the background
//! [`owner`]; the owner and the servers reach the engine through [`library`].

mod confinement;
mod doctor;
mod elicitation;
mod failure;
mod folders;
mod library;
mod mcp;
mod output;
mod owner;
mod programs;
mod replies;
mod serve;
mod sessions;
mod shim;
mod unparsable;
mod verbs;
mod watch;

use std::process::ExitCode;

use crate::output::Output;
use crate::owner::Request;

fn main() -> ExitCode {
    let mut words = std::env::args_os();
    if let Some(name) = shim::called_as(&words.next().unwrap_or_default()) {
        let output = shim::run(name, &words.collect::<Vec<_>>());
        return output.unwrap_or_else(|failure| Output::error(failure.to_string())).print();
    }
    let words: Result<Vec<String>, _> = words.map(|word| word.into_string()).collect();
    let output = match words {
        Ok(words) => run(&words).unwrap_or_else(|failure| Output::failed(&words, &failure)),
        Err(word) => Output::usage(format!("error: the argument {word:?} is not UTF-8")),
    };
    output.print()
}

fn run(words: &[String]) -> failure::Result<Output> {
    match programs::run(words)? {
        Some(output) => Ok(output),
        None => owner::ask(&Request::here(words)?),
    }
}
