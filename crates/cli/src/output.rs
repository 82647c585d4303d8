//! What a run of the program prints, and its exit status.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::failure::{Failure, Result};
use crate::library::Library;
use crate::replies::{File, Rendered, Reply};
use crate::{folders, verbs};

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

#[derive(Default)]
pub struct Output {
    pub status: u8,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn text(stdout: impl Into<String>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    pub fn error(stderr: String) -> Self {
        Self { status: FAILED, stderr, ..Self::default() }
    }

    pub fn usage(stderr: String) -> Self {
        Self { status: BAD_USAGE, stderr, ..Self::default() }
    }

    /// The envelope, or else short text.
    pub fn of(reply: Reply, json: bool) -> Result<Self> {
        if json {
            return Ok(Self::envelope(reply));
        }
        let ok = reply.ok;
        let Rendered { text, suggestion, file } = Library::load()?.render(reply)?;
        let saved = file.map(save).transpose()?.map(|path| format!("saved {}", path.display()));
        let text = [Some(text), saved, suggestion].into_iter().flatten().filter(|part| !part.is_empty());
        let text = text.collect::<Vec<_>>().join("\n");
        Ok(if ok { Self::text(text) } else { Self::error(text) })
    }

    pub fn envelope(reply: Reply) -> Self {
        Self { status: if reply.ok { 0 } else { FAILED }, ..Self::text(reply.json) }
    }

    /// The failure of the command line `words`, in the form that it asks for.
    pub fn failed(words: &[String], failure: &Failure) -> Self {
        if verbs::has_flag(words, "--json") {
            return Self::envelope(Reply::failure(verbs::verb(words).unwrap_or_default(), failure));
        }
        Self::error(failure.to_string())
    }

    /// Help, the version, or a usage error.
    pub fn from_clap(words: &[String], error: &clap::Error) -> Self {
        let mut text = error.render().to_string();
        if !error.use_stderr() {
            return Self::text(text);
        }
        if let Some(tip) = verbs::tip(words) {
            text = format!("{}\n\n  tip: {tip}", text.lines().next().unwrap_or_default());
        } else if error.kind() == clap::error::ErrorKind::UnknownArgument && !text.contains("argument '-") {
            text = text.replacen("\n\n", "\n\n  tip: put quotes around text that has spaces\n\n", 1);
        }
        if !verbs::has_flag(words, "--json") {
            return Self::usage(text);
        }
        let (cause, advice) = text.trim_start_matches("error: ").split_once("\n\n").unwrap_or((&text, ""));
        Self { status: BAD_USAGE, ..Self::failed(words, &Failure::invalid(cause).suggest(advice.trim())) }
    }

    pub fn print(self) -> ExitCode {
        print_lines(io::stderr(), self.stderr).ok();
        match print_lines(io::stdout(), self.stdout) {
            // A reader such as `head` may leave early.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                print_lines(io::stderr(), Failure::cannot("write the output", cause).to_string()).ok();
                FAILED.into()
            }
            _ => self.status.into(),
        }
    }
}

/// Gives a picture or PDF that was asked for without a path a new file, which only this user can read.
fn save(File { mime_type, base64 }: File) -> Result<PathBuf> {
    let folder = folders::path_variable("AGENT_DOCK_HOME").unwrap_or_else(std::env::temp_dir);
    let ending = format!(".{}", mime_type.rsplit('/').next().unwrap_or_default());
    let write = || -> io::Result<PathBuf> {
        let mut file = tempfile::Builder::new().prefix("agent-dock-").suffix(&ending).tempfile_in(&folder)?;
        file.write_all(&BASE64_STANDARD.decode(base64).map_err(io::Error::other)?)?;
        Ok(file.keep()?.1)
    };
    write().map_err(|cause| {
        Failure::cannot(format_args!("save a file in {}", folder.display()), cause).suggest("Give it a path.")
    })
}

fn print_lines(mut stream: impl Write, mut text: String) -> io::Result<()> {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    stream.write_all(text.as_bytes())
}
