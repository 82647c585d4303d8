//! The X display: the one that is there, or a private Xvfb that ends with the host.

use std::ffi::{CString, c_char, c_void};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use gtk::glib;

use super::scratch::{Scratch, Watcher};
use crate::{Error, ErrorCode, Result};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);

#[link(name = "X11")]
unsafe extern "C" {
    fn XOpenDisplay(name: *const c_char) -> *mut c_void;
}

const RUN_XVFB: &str = r#"
(trap - TERM; exec Xvfb ":$number" -displayfd 1 -auth "$1/Xauthority" -nolisten tcp -noreset -extension GLX \
    -screen 0 1920x1080x24 </dev/null 2>"$1/Xvfb.log") &
exec >/dev/null
read -r _
kill $!
wait
"#;

pub struct Display {
    pub name: String,
    /// The cookie file of a display that we started.
    pub private_authority: Option<PathBuf>,
    _server: Option<Watcher>,
}

impl Display {
    pub fn find_or_start(scratch: &Scratch) -> Result<Self> {
        match env::var("DISPLAY") {
            Ok(name) if !name.is_empty() => {
                check_answers(&name)?;
                Ok(Self { name, private_authority: None, _server: None })
            }
            _ if glib::find_program_in_path("Xvfb").is_none() => Err(Error::new(
                ErrorCode::PlatformNotSupported,
                "there is no display, and Xvfb is not installed",
            )
            .suggest("Install the xvfb package: sudo apt-get install xvfb")),
            _ => start_private(&scratch.folder).map_err(|cause| {
                Error::new(
                    ErrorCode::PlatformNotSupported,
                    format!("cannot start a private display: {cause}"),
                )
            }),
        }
    }

    /// What a sandboxed process needs to reach a private display.
    pub fn private_files(&self) -> Vec<PathBuf> {
        let socket = PathBuf::from(self.name.replace(':', "/tmp/.X11-unix/X"));
        self.private_authority.iter().flat_map(|authority| [authority.clone(), socket.clone()]).collect()
    }
}

/// GTK would wait for ever for a display that takes the connection and says nothing, as a stale SSH tunnel does.
fn check_answers(name: &str) -> Result<()> {
    let (answered, answer) = mpsc::channel();
    let c_name = CString::new(name).map_err(Error::internal)?;
    // SAFETY: the name outlives the call. The connection stays open: a server resets when its last client leaves.
    let connect = move || answered.send(unsafe { XOpenDisplay(c_name.as_ptr()) }.is_null());
    thread::Builder::new().spawn(connect).map_err(Error::internal)?;
    match answer.recv_timeout(ANSWER_TIMEOUT) {
        Ok(false) => Ok(()),
        Ok(true) => Err(unusable(name, "cannot be opened")),
        Err(_) => Err(unusable(name, "does not answer")),
    }
}

pub fn unusable(name: &str, problem: &str) -> Error {
    Error::new(ErrorCode::PlatformNotSupported, format!("the X display `{name}` {problem}"))
        .suggest("Fix DISPLAY, or unset it so that agent-dock starts a private display.")
}

fn start_private(folder: &Path) -> io::Result<Display> {
    let authority = folder.join("Xauthority");
    write_authority(&authority)?;
    let mut server = Watcher::spawn(&format!("number={}{RUN_XVFB}", unused_number()?), folder)?;
    let announced = server.0.stdout.take().and_then(|output| BufReader::new(output).lines().next());
    let Some(number) = announced.transpose()? else {
        let log = fs::read_to_string(folder.join("Xvfb.log"))?;
        return Err(io::Error::other(format!("Xvfb ended: {}", log.trim())));
    };
    Ok(Display { name: format!(":{number}"), private_authority: Some(authority), _server: Some(server) })
}

/// Left to choose, an Xvfb in another network namespace would take :0 and replace the desktop's socket file.
fn unused_number() -> io::Result<u32> {
    loop {
        let number = 1000 + getrandom::u32().map_err(|cause| io::Error::other(cause.to_string()))? % 50_000;
        if !Path::new(&format!("/tmp/.X11-unix/X{number}")).exists() {
            return Ok(number);
        }
    }
}

/// One entry, for any address and display number, with a random cookie.
fn write_authority(path: &Path) -> io::Result<()> {
    const FAMILY_WILD: [u8; 2] = [0xff, 0xff];
    let mut cookie = [0; 16];
    getrandom::fill(&mut cookie).map_err(|cause| io::Error::other(cause.to_string()))?;
    let mut entry = FAMILY_WILD.to_vec();
    for field in [&b""[..], b"", b"MIT-MAGIC-COOKIE-1", &cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    fs::write(path, entry)
}
