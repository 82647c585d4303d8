//! Cookie snapshots on disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::LazyLock;

use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hosted::{new_id, now};
use super::problem::{Answer, Problem};
use super::route::{input_schema, read_json};
use super::validate;
use crate::failure::Failure;
use crate::folders;

const VERSION: u64 = 1;
const LIMITATIONS: [&str; 2] = [
    "It holds cookies only. The `save_state` command saves localStorage too.",
    "The browser may refuse a cookie, and a site may have ended the login that it stands for.",
];

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Cookie {
    name: String,
    value: String,
    /// A leading dot includes subdomains. Default: the page's host.
    domain: Option<String>,
    #[serde(default = "root")]
    path: String,
    /// Epoch seconds or a date. Null for a session cookie.
    #[serde(default)]
    #[schemars(extend("type" = ["string", "number", "null"]))]
    expires: Value,
    #[serde(default)]
    secure: bool,
    #[serde(default)]
    http_only: bool,
    same_site: Option<SameSite>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum SameSite {
    Strict,
    Lax,
    None,
}

fn root() -> String {
    "/".into()
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SnapshotSummary")]
pub struct Summary {
    snapshot_id: String,
    name: Option<String>,
    session_id: String,
    pub url: Option<String>,
    created_at: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Snapshot {
    /// Of the format. agent-webview's files have none, and are version 1.
    #[serde(default = "first_version")]
    version: u64,
    #[serde(flatten)]
    pub summary: Summary,
    pub cookies: Vec<Cookie>,
    #[serde(default)]
    limitations: Vec<String>,
}

fn first_version() -> u64 {
    1
}

pub struct Snapshots {
    folder: PathBuf,
}

impl Snapshots {
    pub fn new(data_dir: PathBuf) -> Self {
        Self { folder: data_dir.join("cookie-snapshots") }
    }

    pub fn save(
        &self,
        session_id: &str,
        name: Option<String>,
        url: Option<String>,
        cookies: Vec<Cookie>,
    ) -> Answer<Snapshot> {
        let summary =
            Summary { snapshot_id: new_id()?, name, session_id: session_id.into(), url, created_at: now() };
        let snapshot =
            Snapshot { version: VERSION, summary, cookies, limitations: LIMITATIONS.map(Into::into).into() };
        folders::save_json(&self.path(&snapshot.summary.snapshot_id)?, &snapshot)
            .map_err(|failure| Failure::internal(failure.message))?;
        Ok(snapshot)
    }

    pub fn read(&self, id: &str) -> Answer<Snapshot> {
        let path = self.path(id)?;
        let mut snapshot = parse(&fs::read(&path).map_err(file_problem)?).map_err(|fault| {
            let failure = Failure::cannot(format_args!("read {}", path.display()), fault);
            Problem::new(StatusCode::UNPROCESSABLE_ENTITY, failure)
        })?;
        // A file that was copied goes by its new name.
        snapshot.summary.snapshot_id = id.into();
        Ok(snapshot)
    }

    /// The newest first. Unreadable files are left out.
    pub fn list(&self) -> Vec<Summary> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let read = |file: fs::DirEntry| self.read(file.file_name().to_str()?.strip_suffix(".json")?).ok();
        let mut summaries: Vec<Summary> = files.filter_map(read).map(|snapshot| snapshot.summary).collect();
        summaries.sort_by(|a, b| b.created_at.cmp(&a.created_at));
        summaries
    }

    pub fn delete(&self, id: &str) -> Answer<()> {
        fs::remove_file(self.path(id)?).map_err(file_problem)
    }

    fn path(&self, id: &str) -> Answer<PathBuf> {
        let is_id = (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| self.folder.join(format!("{id}.json"))).ok_or_else(not_found)
    }
}

fn parse(bytes: &[u8]) -> Result<Snapshot, String> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(input_schema::<Snapshot>);
    let mut json = read_json(bytes).map_err(|cause| format!("it is not JSON in UTF-8: {cause}"))?;
    let mut errors = Vec::new();
    validate::check(&SCHEMA, &mut json, "file", &mut errors);
    if let Some(version) = json["version"].as_u64().filter(|version| *version != VERSION) {
        return Err(format!("it has version {version}, and this program reads version {VERSION}"));
    }
    errors.first().map_or_else(
        || serde_json::from_value(json).map_err(|cause| cause.to_string()),
        |error| Err(error.to_string()),
    )
}

fn file_problem(cause: io::Error) -> Problem {
    match cause.kind() {
        ErrorKind::NotFound => not_found(),
        _ => Failure::internal(format_args!("cannot use the cookie snapshot's file: {cause}")).into(),
    }
}

fn not_found() -> Problem {
    Problem::new(
        StatusCode::NOT_FOUND,
        Failure::new("SNAPSHOT_NOT_FOUND", "there is no such cookie snapshot"),
    )
}
