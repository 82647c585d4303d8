//! The background process that holds the command line's sessions between calls.

mod client;
mod records;
mod requests;
mod wire;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{process, thread};

use parking_lot::Mutex;

pub use self::client::ask;
use self::records::Records;
pub use self::wire::{Request, default_session};
use crate::failure::{Failure, Result};
use crate::folders::{self, RunFolder};
use crate::library::Library;
use crate::output::Output;
use crate::sessions::Sessions;
use crate::verbs::CommandLine;
use crate::watch::{self, Offer};

const IDLE_CHECK: Duration = Duration::from_secs(1);

pub struct Owner {
    pub sessions: Sessions,
    library: &'static Library,
    command_line: CommandLine,
    records: Records,
    /// How long each session may go without a call. 0: for ever.
    idle_seconds: Mutex<HashMap<String, u64>>,
    /// As it was for the client that started the owner. The engine reads it once.
    sandbox_variable: Option<String>,
    socket: Socket,
    offer: Mutex<Option<Offer>>,
    clients: Mutex<usize>,
}

struct Socket {
    path: PathBuf,
    inode: Option<u64>,
}

impl Socket {
    fn at(path: PathBuf) -> Self {
        Self { inode: path.metadata().ok().map(|file| file.ino()), path }
    }

    /// Leaves alone a socket that another owner has put in its place.
    fn remove(&self) {
        if Self::at(self.path.clone()).inode == self.inode {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// Serves the listener on standard input until no session and no client is left.
pub fn serve(socket: &str) -> Result<Output> {
    let listener = take_listener().map_err(|cause| Failure::cannot("take the socket", cause))?;
    eprintln!("process {} serves {socket}", process::id());
    let folder = RunFolder::open()?;
    let socket = || Socket::at(folder.path.join(socket));
    let accept =
        || listener.accept().map(|(stream, _)| stream).map_err(|cause| Failure::cannot("accept", cause));
    let owner: &Owner = match Owner::new(&folder, socket()) {
        Ok(owner) => Box::leak(Box::new(owner)),
        Err(failure) => {
            socket().remove();
            exchange(&accept()?, |request| Output::failed(&request.words, &failure)).ok();
            return Err(failure);
        }
    };
    let offer = watch::offer("command line", &owner.sessions);
    *owner.offer.lock() = offer.inspect_err(|failure| eprintln!("{failure}")).ok();
    thread::spawn(|| {
        loop {
            thread::sleep(IDLE_CHECK);
            owner.end_idle_sessions();
            owner.leave_if_unused(&owner.clients.lock());
        }
    });
    loop {
        let stream = accept()?;
        *owner.clients.lock() += 1;
        thread::spawn(move || owner.serve_client(&stream.into()));
    }
}

/// Moves the listener off standard input, where the engine's processes would inherit it.
fn take_listener() -> io::Result<UnixListener> {
    let listener = io::stdin().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and nothing reads standard input.
    unsafe { libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO) };
    Ok(listener.into())
}

fn exchange(mut stream: &UnixStream, answer: impl FnOnce(Request) -> Output) -> io::Result<()> {
    let request = Request::receive(stream)?;
    stream.write_all(&wire::ACCEPTED)?;
    wire::send_output(stream, &answer(request))
}

impl Owner {
    fn new(folder: &RunFolder, socket: Socket) -> Result<Self> {
        let library = Library::load()?;
        Ok(Self {
            sessions: Sessions::default(),
            library,
            command_line: CommandLine::new(library.table()?),
            records: Records::new(folder.path.clone(), folders::data()?.join("options")),
            idle_seconds: Mutex::default(),
            sandbox_variable: wire::sandbox_variable(),
            socket,
            offer: Mutex::default(),
            clients: Mutex::new(0),
        })
    }

    fn serve_client(&self, stream: &Arc<UnixStream>) {
        let answer = |request: Request| {
            let mut caller = self.library.caller();
            caller.directory = Some(request.directory());
            let caller = Arc::new(caller);
            let (client, abandoned) = (stream.clone(), caller.clone());
            thread::spawn(move || {
                client.as_ref().read_exact(&mut [0]).ok();
                abandoned.cancel();
            });
            self.answer(&request, &caller).unwrap_or_else(|failure| Output::failed(&request.words, &failure))
        };
        exchange(stream, answer).ok();
        let mut clients = self.clients.lock();
        *clients -= 1;
        self.leave_if_unused(&clients);
        stream.shutdown(Shutdown::Both).ok();
    }

    /// The count stays locked, so that no client is accepted meanwhile.
    fn leave_if_unused(&self, clients: &usize) {
        if *clients == 0 && self.sessions.list().is_empty() {
            self.socket.remove();
            self.offer.lock().take();
            process::exit(0);
        }
    }

    fn end_idle_sessions(&self) {
        for session in self.sessions.list() {
            let limit = self.idle_seconds.lock().get(&session.name).copied().unwrap_or_default();
            if limit > 0 && session.idle_for().as_secs() >= limit {
                self.records.note_idled(&session.name, limit).ok();
                self.sessions.close(&session.name).ok();
            }
        }
    }
}
