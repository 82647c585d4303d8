//! How the board reaches the processes that hold sessions: the background owner and each HTTP or MCP server.
//!
//! Each listens on a socket in the private run folder, so a client that has only a server's token cannot reach
//! the board's side. A query is a line of JSON, and so is its answer.

use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::time::Duration;
use std::{process, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::queries::Query;
use crate::failure::{Failure, Result};
use crate::folders::RunFolder;
use crate::sessions::Sessions;

/// Before the process id. The number is the version of the queries.
const PREFIX: &str = "holder1-";
/// A process that is stopped must not stop the board.
const PATIENCE: Duration = Duration::from_secs(3);

/// Dropping it takes this process off the board.
pub struct Offer(PathBuf);

/// Puts `sessions` on the board, under the heading `source`.
pub fn offer(source: &'static str, sessions: &'static Sessions) -> Result<Offer> {
    let (folder, name) = (RunFolder::open()?, format!("{PREFIX}{}", process::id()));
    let offer = Offer(folder.path.join(&name));
    fs::remove_file(&offer.0).ok();
    let listener = UnixListener::bind(folder.short_path(&name))
        .map_err(|cause| Failure::cannot(format_args!("listen on {}", offer.0.display()), cause))?;
    let respond =
        move |stream: UnixStream| send(&stream, &receive::<Query>(&stream)?.answer(source, sessions));
    thread::spawn(move || {
        for stream in listener.incoming().map_while(io::Result::ok) {
            thread::spawn(move || respond(stream));
        }
    });
    Ok(offer)
}

impl Drop for Offer {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}

/// Their process ids.
pub fn list(folder: &RunFolder) -> Vec<u32> {
    let files = fs::read_dir(&folder.path).into_iter().flatten().flatten();
    files.filter_map(|file| file.file_name().to_str()?.strip_prefix(PREFIX)?.parse().ok()).collect()
}

pub fn ask(folder: &RunFolder, holder: u32, query: &Query) -> Result<Value> {
    let path = folder.short_path(&format!("{PREFIX}{holder}"));
    let exchange = || {
        let stream = UnixStream::connect(&path)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        send(&stream, query).and_then(|()| receive(&stream))
    };
    exchange().unwrap_or_else(|cause| {
        // One that was killed leaves its socket behind. A new one refuses only until it listens.
        let is_old = || {
            path.metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|made| made.elapsed().is_ok_and(|age| age > PATIENCE))
        };
        if cause.kind() == ErrorKind::ConnectionRefused && is_old() {
            fs::remove_file(&path).ok();
        }
        let code = if cause.kind() == ErrorKind::WouldBlock { "APP_UNRESPONSIVE" } else { "APP_NOT_FOUND" };
        Err(Failure::new(code, format!("process {holder} does not answer")))
    })
}

fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

fn receive<T: DeserializeOwned>(stream: &UnixStream) -> io::Result<T> {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
