//! The X display: the one that is there, or a private Xvfb that ends with the host.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::{env, fs};

use gtk::glib;

use super::scratch::{Scratch, Watcher};
use crate::{Error, ErrorCode, Result};

/// Marks a `DISPLAY` that we set. A child of the host inherits it, but must not depend on it.
pub const PRIVATE_DISPLAY_VARIABLE: &str = "AGENT_DOCK_PRIVATE_DISPLAY";

const RUN_XVFB: &str = r#"
(trap - TERM; exec Xvfb -displayfd 1 -auth "$1/Xauthority" -nolisten tcp -noreset -extension GLX \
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
        let ours = env::var(PRIVATE_DISPLAY_VARIABLE).unwrap_or_default();
        match env::var("DISPLAY") {
            Ok(name) if !name.is_empty() && name != ours => {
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
}

fn start_private(folder: &Path) -> io::Result<Display> {
    let authority = folder.join("Xauthority");
    write_authority(&authority)?;
    let mut server = Watcher::spawn(RUN_XVFB, folder)?;
    let announced = server.0.stdout.take().and_then(|output| BufReader::new(output).lines().next());
    let Some(number) = announced.transpose()? else {
        let log = fs::read_to_string(folder.join("Xvfb.log"))?;
        return Err(io::Error::other(format!("Xvfb ended: {}", log.trim())));
    };
    Ok(Display { name: format!(":{number}"), private_authority: Some(authority), _server: Some(server) })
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
