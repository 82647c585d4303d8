//! Appending to a trace. No failure here ever fails a command.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::sync::atomic::{AtomicBool, Ordering};

use once_cell::sync::Lazy;
use parking_lot::Mutex;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{FORMAT_VERSION, SessionFolder, now_ms};
use crate::command::CommandSpec;
use crate::home::make_private_folder;
use crate::{Result, redact};

static FILE_NAME: Lazy<String> = Lazy::new(|| format!("{}-{}.jsonl", std::process::id(), now_ms()));
/// The latest line of this process, in any session.
static LATEST: Mutex<Stamp> = Mutex::new(Stamp { ts_ms: 0, seq: 0 });

#[derive(Clone, Copy)]
struct Stamp {
    ts_ms: u64,
    seq: u64,
}

impl Stamp {
    /// Time never runs backwards in a file, so that merging keeps its order.
    fn next() -> Self {
        let mut latest = LATEST.lock();
        *latest = Self { ts_ms: latest.ts_ms.max(now_ms()), seq: latest.seq + 1 };
        *latest
    }
}

/// It holds no file open, so another process may start, end or delete the trace at any time.
pub(crate) struct Recorder {
    folder: SessionFolder,
    writing: Mutex<()>,
    has_warned: AtomicBool,
}

/// A command whose start is in the trace.
pub(crate) struct Started<'a> {
    recorder: &'a Recorder,
    command: &'static str,
    seq: u64,
}

impl Recorder {
    pub fn new(id: &str) -> Option<Self> {
        let folder = SessionFolder::of(id).ok()?;
        Some(Self { folder, writing: Mutex::new(()), has_warned: AtomicBool::new(false) })
    }

    /// None unless the session is being traced. `spec` is None for a command that does not exist.
    pub fn start(&self, spec: Option<&CommandSpec>, args: &Value) -> Option<Started<'_>> {
        let manifest = self.folder.manifest().inspect_err(|_| self.warn("its manifest cannot be read"));
        if !manifest.ok()??.is_tracing() {
            return None;
        }
        let command = spec.map_or("unknown", |spec| spec.name);
        let args = spec.map_or(json!({}), |spec| redact::arguments(args, spec.arguments_schema()));
        let seq = self.record("command.start", json!({ "command": command, "args": args }));
        Some(Started { recorder: self, command, seq })
    }

    fn record(&self, event: &str, fields: Value) -> u64 {
        let _writing = self.writing.lock();
        let Stamp { ts_ms, seq } = Stamp::next();
        let mut line = json!({ "version": FORMAT_VERSION, "event": event, "ts_ms": ts_ms, "seq": seq });
        if let (Value::Object(line), Value::Object(fields)) = (&mut line, fields) {
            line.extend(fields);
        }
        match self.append(&line) {
            Ok(()) => self.has_warned.store(false, Ordering::Relaxed),
            Err(cause) => self.warn(&cause.to_string()),
        }
        seq
    }

    fn append(&self, line: &Value) -> io::Result<()> {
        let folder = self.folder.trace_folder();
        make_private_folder(&folder)?;
        let mut file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .mode(0o600)
            .open(folder.join(&*FILE_NAME))?;
        let mut last = *b"\n";
        if let Some(end) = file.metadata()?.len().checked_sub(1) {
            file.read_at(&mut last, end)?;
        }
        // A line that a full disk cut short must not take the next one with it.
        let after_torn_line = if last == *b"\n" { "" } else { "\n" };
        file.write_all(format!("{after_torn_line}{line}\n").as_bytes())
    }

    fn warn(&self, reason: &str) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            tracing::warn!("the session's trace is not being written: {reason}");
        }
    }
}

impl Started<'_> {
    pub fn finish(self, result: &Result<Box<RawValue>>, elapsed_ms: f64) {
        let (name, outcome) = match result {
            Ok(data) => ("data", serde_json::from_str(data.get())),
            Err(error) => ("error", serde_json::to_value(error)),
        };
        let fields = json!({
            "command": self.command,
            "start_seq": self.seq,
            "ok": result.is_ok(),
            "elapsed_ms": (elapsed_ms * 100.0).round() / 100.0,
            name: redact::field(name, &outcome.unwrap_or_default()),
        });
        self.recorder.record("command.end", fields);
    }
}
