//! What a client and the owner say to each other. Both are the same build, so this has no version.
//!
//! The client sends a [`Request`] as a line of JSON. The owner sends [`ACCEPTED`] before it acts on it, and then
//! an [`Output`]. A client that hangs up cancels its call.

use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::{folders, verbs};

pub const ACCEPTED: [u8; 1] = [1];
const DEFAULT_IDLE_SECONDS: u64 = 3600;
/// The library takes no larger arguments.
const MAX_INPUT_BYTES: u64 = 64 << 20;

/// A command line, and all that the owner may know of the process that was given it.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub words: Vec<String>,
    /// Standard input, with `--stdin`.
    pub input: Option<String>,
    /// The session when the words name none.
    pub default_session: String,
    /// How long a session that this starts may go without a call. 0: for ever.
    pub idle_seconds: u64,
    pub sandbox_variable: Option<String>,
    /// Bytes, since a path need not be UTF-8.
    directory: Vec<u8>,
}

impl Request {
    pub fn here(words: &[String]) -> Result<Self> {
        let input = verbs::has_flag(words, "--stdin").then(read_input).transpose();
        let idle_seconds =
            variable("AGENT_DOCK_IDLE_SECONDS").map_or(Ok(DEFAULT_IDLE_SECONDS), |s| s.trim().parse());
        Ok(Self {
            words: words.to_vec(),
            input: input.map_err(|cause| Failure::invalid(format!("cannot read standard input: {cause}")))?,
            default_session: default_session(),
            idle_seconds: idle_seconds
                .map_err(|_| Failure::invalid("AGENT_DOCK_IDLE_SECONDS is not a whole number"))?,
            sandbox_variable: sandbox_variable(),
            directory: folders::working_directory()?.into_os_string().into_vec(),
        })
    }

    pub fn directory(&self) -> PathBuf {
        std::ffi::OsString::from_vec(self.directory.clone()).into()
    }

    pub(super) fn send(&self, mut stream: &UnixStream) -> io::Result<()> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        stream.write_all(&line)
    }

    pub(super) fn receive(stream: &UnixStream) -> io::Result<Self> {
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }
}

fn read_input() -> io::Result<String> {
    let mut input = io::stdin().take(MAX_INPUT_BYTES + 1);
    let text = io::read_to_string(&mut input);
    match input.limit() {
        0 => Err(io::Error::other(format!("it is over the limit of {} MB", MAX_INPUT_BYTES >> 20))),
        _ => text,
    }
}

fn variable(name: &str) -> Option<String> {
    env::var_os(name).filter(|value| !value.is_empty()).map(|value| value.to_string_lossy().into_owned())
}

pub(super) fn sandbox_variable() -> Option<String> {
    variable("AGENT_DOCK_SANDBOX")
}

pub fn default_session() -> String {
    variable("AGENT_DOCK_SESSION").unwrap_or_else(|| "default".into())
}

pub fn send_output(mut stream: &UnixStream, output: &Output) -> io::Result<()> {
    let mut message = vec![output.status];
    for text in [&output.stdout, &output.stderr] {
        message.extend(text.len().to_ne_bytes());
        message.extend(text.as_bytes());
    }
    stream.write_all(&message)
}

pub fn receive_output(stream: &UnixStream) -> io::Result<Output> {
    let mut reader = BufReader::new(stream);
    let mut status = [0];
    reader.read_exact(&mut status)?;
    let mut text = || {
        let mut length = [0; size_of::<usize>()];
        reader.read_exact(&mut length)?;
        let mut bytes = vec![0; usize::from_ne_bytes(length)];
        reader.read_exact(&mut bytes)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    };
    Ok(Output { status: status[0], stdout: text()?, stderr: text()? })
}
