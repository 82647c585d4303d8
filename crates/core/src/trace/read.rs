//! Reading a trace: the files of every process, merged by time.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{SessionFolder, check_version, entries, without_byte_order_mark};
use crate::{Error, Result};

const DEFAULT_LIMIT: usize = 500;

#[derive(Serialize, Deserialize)]
pub(super) struct Event {
    #[serde(default)]
    version: u64,
    pub event: String,
    pub ts_ms: u64,
    pub seq: u64,
    /// The name of its file, without the extension.
    #[serde(default)]
    pub process: String,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

#[derive(Default)]
pub(super) struct Trace {
    pub events: Vec<Event>,
    /// How many earlier events a limit took away.
    pub left_out: usize,
    pub skipped_lines: usize,
    /// One for each file that had such lines.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Excerpt {
    session: String,
    /// Oldest first.
    events: Vec<Event>,
    /// How many events match, before the limit.
    total: usize,
    skipped_lines: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl SessionFolder {
    /// The latest events whose name starts with `prefix`. A limit of 0 means all.
    pub fn show(&self, limit: Option<usize>, prefix: &str) -> Result<Excerpt> {
        let mut trace = self.read_trace()?;
        trace.events.retain(|event| event.event.starts_with(prefix));
        trace.keep_latest(limit.unwrap_or(DEFAULT_LIMIT));
        let Trace { events, left_out, skipped_lines, warnings } = trace;
        let total = left_out + events.len();
        Ok(Excerpt { session: self.id.clone(), events, total, skipped_lines, warnings })
    }

    pub(super) fn read_trace(&self) -> Result<Trace> {
        let mut files = entries(&self.trace_folder())?;
        files.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file());
        if files.is_empty() && self.manifest()?.is_none() {
            return Err(self.never_started());
        }
        let mut trace = Trace::default();
        for file in &files {
            let bytes = std::fs::read(file)
                .map_err(|cause| Error::file(format_args!("read {}", file.display()), &cause))?;
            trace.add(file, &bytes)?;
        }
        trace.events.sort_by(|a, b| (a.ts_ms, &a.process, a.seq).cmp(&(b.ts_ms, &b.process, b.seq)));
        Ok(trace)
    }
}

impl Trace {
    /// A limit of 0 means all.
    pub fn keep_latest(&mut self, limit: usize) {
        if limit > 0 {
            self.left_out += self.events.drain(..self.events.len().saturating_sub(limit)).len();
        }
    }

    fn add(&mut self, file: &Path, bytes: &[u8]) -> Result<()> {
        let process = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut first_problem = None;
        for (index, line) in without_byte_order_mark(bytes).split(|&byte| byte == b'\n').enumerate() {
            match serde_json::from_slice::<Event>(line) {
                Ok(event) => {
                    check_version(event.version, file)?;
                    self.events.push(Event { process: process.clone(), ..event });
                }
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(cause) => {
                    self.skipped_lines += 1;
                    let problem =
                        if cause.is_eof() { "is cut short" } else { "is not an event in UTF-8 JSON" };
                    first_problem.get_or_insert((index + 1, problem));
                }
            }
        }
        self.warnings
            .extend(first_problem.map(|(line, problem)| format!("{process}.jsonl: line {line} {problem}")));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_file_cut_anywhere_keeps_every_whole_line(notes in prop::collection::vec(".*", 1..6), cut: prop::sample::Index) {
            let line = |(seq, note)| json!({"event": "a", "ts_ms": 1, "seq": seq, "note": note}).to_string() + "\n";
            let file: String = notes.iter().enumerate().map(line).collect();
            let end = cut.index(file.len());
            let mut trace = Trace::default();
            trace.add(Path::new("1-1.jsonl"), &file.as_bytes()[..end]).unwrap();
            let whole = file.as_bytes()[..=end].iter().filter(|&&byte| byte == b'\n').count();
            let kept: Vec<_> = trace.events.iter().map(|event| event.fields["note"].as_str().unwrap()).collect();
            prop_assert_eq!(kept, &notes[..whole]);
            prop_assert!(trace.skipped_lines <= 1);
        }
    }
}
