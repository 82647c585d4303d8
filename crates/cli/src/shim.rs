//! Stand-ins for `open` and `xdg-open`, so that a page that an agent opens goes to its own browser.
//!
//! Each is a link to this program, which knows them by the name that it was called with.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::folders;
use crate::output::Output;
use crate::owner::{self, Request};
use crate::replies::Reply;

const NAMES: [&str; 2] = ["open", "xdg-open"];
const SETTINGS_FILE: &str = ".agent-dock.json";
const SETTINGS_VERSION: u32 = 1;

/// The stand-in that the program was called as, if any.
pub fn called_as(program: &OsStr) -> Option<&'static str> {
    NAMES.into_iter().find(|name| Path::new(program).file_name() == Some(name.as_ref()))
}

pub fn install(folder: Option<PathBuf>, json: bool) -> Result<Output> {
    let folder = match folder {
        Some(folder) => folders::working_directory()?.join(folder),
        None => folders::data()?.join("shims"),
    };
    let Some(shown) = folder.to_str().filter(|path| !path.contains(':')) else {
        return Err(Failure::invalid(format!(
            "{} cannot be part of PATH: choose another folder",
            folder.display()
        )));
    };
    let (program, links) = (folders::this_program()?, NAMES.map(|name| folder.join(name)));
    if let Some(taken) = links.iter().find(|link| link.symlink_metadata().is_ok() && !is_stand_in(link)) {
        return Err(Failure::invalid(format!("{} exists and is not a stand-in", taken.display()))
            .suggest("Give the stand-ins a folder of their own."));
    }
    let write = |link: &PathBuf| {
        fs::create_dir_all(&folder)?;
        let staged = tempfile::Builder::new().make_in(&folder, |path| symlink(&program, path))?;
        io::Result::Ok(staged.persist(link)?)
    };
    links
        .iter()
        .try_for_each(write)
        .map_err(|cause| Failure::cannot(format_args!("write in {shown}"), cause))?;
    Ok(match json {
        true => Output::envelope(Reply::success("shim", json!({"folder": shown, "programs": NAMES}))),
        false => Output::text(format!("export PATH='{}':\"$PATH\"", shown.replace('\'', r"'\''"))),
    })
}

/// Of any copy of this program, even one that has gone.
fn is_stand_in(path: &Path) -> bool {
    let program = path.canonicalize().or_else(|_| path.read_link()).unwrap_or_default();
    program.ends_with("agent-dock") || folders::this_program().is_ok_and(|this| this == program)
}

/// Does what the stand-in `name` was asked to.
pub fn run(name: &str, words: &[OsString]) -> Result<Output> {
    let pages: Option<Vec<&str>> =
        words.iter().map(|word| word.to_str().filter(|word| is_page(word))).collect();
    match pages.as_deref() {
        None | Some([]) => Err(pass_on(name, words)),
        Some(_) if wants_external()? => Err(pass_on(name, words)),
        Some([page]) => open(page),
        Some(_) => {
            Err(Failure::invalid("the agent's browser opens one page at a time")
                .suggest("Open each in turn."))
        }
    }
}

fn is_page(word: &str) -> bool {
    let lower = word.to_lowercase();
    let is_html = |path: &str| [".html", ".htm", ".xhtml"].iter().any(|ending| path.ends_with(ending));
    let host = lower.split([':', '/']).next().unwrap_or_default();
    match lower.split_once("://") {
        _ if word.starts_with('-') || Path::new(word).is_dir() => false,
        Some(("http" | "https", _)) => true,
        Some((scheme, _)) if scheme != "file" => false,
        _ if Path::new(word).exists() => is_html(&lower),
        _ if ["localhost", "127.0.0.1", "0.0.0.0"].contains(&host) || host.starts_with("www.") => true,
        _ => host != "mailto" && lower.split(['?', '#']).next().is_some_and(is_html),
    }
}

fn open(page: &str) -> Result<Output> {
    let request = Request::here(&["open".into(), page.into()])?;
    let mut output = owner::ask(&request)?;
    if output.status == 0 {
        output.stdout = format!(
            "Opened in your agent-dock browser (session {}), not on the desktop: {}\n\
             See it with `agent-dock snapshot`. For the person's own browser, set AGENT_DOCK_EXTERNAL=1.",
            request.default_session, output.stdout
        );
    }
    Ok(output)
}

/// Becomes the real program, and so returns only to say why it could not.
fn pass_on(name: &str, words: &[OsString]) -> Failure {
    let can_run = |path: &Path| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let path = env::var_os("PATH").unwrap_or_default();
    let mut programs = env::split_paths(&path).map(|folder| Path::new(".").join(folder).join(name));
    match programs.find(|program| can_run(program) && !is_stand_in(program)) {
        // A real `open` may run `xdg-open` in turn.
        Some(real) => Failure::cannot(
            format_args!("run {}", real.display()),
            Command::new(&real).args(words).env("AGENT_DOCK_EXTERNAL", "1").exec(),
        ),
        None => Failure::new("APP_NOT_FOUND", format!("this is for the real `{name}`, and PATH has none"))
            .suggest("agent-dock's stand-in opens only web addresses and HTML files."),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    version: Option<u32>,
    open: Option<String>,
}

/// The variable decides, or else the nearest settings file.
fn wants_external() -> Result<bool> {
    match env::var("AGENT_DOCK_EXTERNAL").unwrap_or_default().trim().to_lowercase().as_str() {
        "" => {}
        value => return Ok(!matches!(value, "0" | "false" | "no" | "off")),
    }
    for path in folders::working_directory()?.ancestors().map(|folder| folder.join(SETTINGS_FILE)) {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Failure::invalid(format!("cannot read {}: {cause}", path.display()))
                .suggest(r#"It should be UTF-8 JSON such as {"version": 1, "open": "external"}."#)
        };
        let text = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
            text => text.map_err(|cause| unreadable(&cause))?,
        };
        let settings: Settings =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| unreadable(&cause))?;
        let open = settings.open.unwrap_or("agent".into()).trim().to_lowercase();
        return match (settings.version.unwrap_or(SETTINGS_VERSION), open.as_str()) {
            (SETTINGS_VERSION, "agent" | "external") => Ok(open == "external"),
            (SETTINGS_VERSION, _) => {
                Err(unreadable(&format_args!("`open` is {open:?}, not agent or external")))
            }
            (other, _) => Err(unreadable(&format_args!("it has version {other}"))),
        };
    }
    Ok(false)
}
