//! A trace as one HTML page, with no script and nothing to fetch.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use super::read::{Event, Trace};

const STYLE: &str = include_str!("timeline.css");
/// A longer pause between commands gets a line of its own.
const NOTABLE_PAUSE_MS: f64 = 10_000.0;

pub(super) struct Timeline<'a> {
    session: &'a str,
    trace: &'a Trace,
    rows: Vec<Row<'a>>,
}

/// One command. A damaged trace may lack either of its events.
struct Row<'a> {
    first: &'a Event,
    end: Option<&'a Event>,
}

impl<'a> Timeline<'a> {
    pub fn of(session: &'a str, trace: &'a Trace) -> Self {
        let mut rows: Vec<Row> = Vec::new();
        let mut unfinished = HashMap::new();
        for event in &trace.events {
            match event.event.as_str() {
                "command.start" => {
                    unfinished.insert((&event.process, Some(event.seq)), rows.len());
                    rows.push(Row { first: event, end: None });
                }
                "command.end" => match unfinished.remove(&(&event.process, get(event, "start_seq").as_u64()))
                {
                    Some(index) => rows[index].end = Some(event),
                    None => rows.push(Row { first: event, end: Some(event) }),
                },
                _ => {}
            }
        }
        Self { session, trace, rows }
    }

    pub fn command_count(&self) -> usize {
        self.rows.len()
    }

    /// Commands overlap: a batch holds its steps, and reads run beside changes.
    fn busy_ms(&self) -> f64 {
        let (mut total, mut until) = (0.0, 0.0);
        for row in &self.rows {
            let start = row.first.ts_ms as f64;
            let end = f64::max(until, start + row.elapsed_ms());
            total += end - start.max(until);
            until = end;
        }
        total
    }

    fn write_summary(&self, f: &mut Formatter, first: &Event, last: &Event) -> fmt::Result {
        let began = jiff::Timestamp::from_second((first.ts_ms / 1000) as i64).unwrap_or_default();
        let began = began.to_string().replace('T', " ").replace('Z', " UTC");
        let processes = self.trace.events.iter().map(|event| &event.process).collect::<BTreeSet<_>>().len();
        let figures = [
            ("Commands", self.rows.len().to_string()),
            ("Failed", self.rows.iter().filter(|row| row.outcome() != "ok").count().to_string()),
            ("In the browser", duration(self.busy_ms())),
            ("From first to last", duration((last.ts_ms - first.ts_ms) as f64)),
            ("Processes", processes.to_string()),
        ];
        write!(
            f,
            "<p class=note>Began {began}. Typed text, page text and paths are never recorded.</p><dl>"
        )?;
        figures
            .iter()
            .try_for_each(|(name, figure)| write!(f, "<div><dt>{name}</dt><dd>{figure}</dd></div>"))?;
        writeln!(f, "</dl><input type=checkbox id=failures><label for=failures>Only failures</label>")
    }

    fn write_rows(&self, f: &mut Formatter, origin_ms: u64) -> fmt::Result {
        let longest = self.rows.iter().map(Row::elapsed_ms).fold(1.0, f64::max);
        let mut busy_until = 0.0;
        writeln!(f, "<ol>")?;
        for row in &self.rows {
            let at = (row.first.ts_ms - origin_ms) as f64;
            if at - busy_until > NOTABLE_PAUSE_MS {
                writeln!(f, "<li class=pause>{} without a command</li>", duration(at - busy_until))?;
            }
            busy_until = f64::max(busy_until, at + row.elapsed_ms());
            row.write(f, at, longest)?;
        }
        writeln!(f, "</ol>")
    }
}

impl Display for Timeline<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let session = Escaped(self.session);
        writeln!(
            f,
            "<!doctype html><html lang=en><meta charset=utf-8>\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\
             <meta name=viewport content=\"width=device-width\"><title>{session}: agent-dock trace</title>\
             <style>{STYLE}</style><main><h1>Session {session}</h1>"
        )?;
        for warning in &self.trace.warnings {
            writeln!(f, "<p class=warning>Skipped in {}.</p>", Escaped(warning))?;
        }
        if self.trace.left_out > 0 {
            writeln!(f, "<p class=warning>Earlier events left out: {}.</p>", self.trace.left_out)?;
        }
        match (self.trace.events.first(), self.trace.events.last()) {
            (Some(first), Some(last)) => {
                self.write_summary(f, first, last)?;
                self.write_rows(f, first.ts_ms)?;
            }
            _ => writeln!(f, "<p class=note>No command has been traced.</p>")?,
        }
        writeln!(f, "</main></html>")
    }
}

impl Row<'_> {
    fn ending(&self, name: &str) -> &Value {
        self.end.map_or(&Value::Null, |end| get(end, name))
    }

    fn elapsed_ms(&self) -> f64 {
        self.ending("elapsed_ms").as_f64().unwrap_or_default()
    }

    fn outcome(&self) -> &'static str {
        match self.ending("ok").as_bool() {
            Some(true) => "ok",
            Some(false) => "failed",
            None => "unfinished",
        }
    }

    fn write(&self, f: &mut Formatter, at_ms: f64, longest_ms: f64) -> fmt::Result {
        let events: Vec<_> = [Some(self.first).filter(|first| first.event != "command.end"), self.end]
            .into_iter()
            .flatten()
            .collect();
        // The square root keeps quick commands visible beside a timeout.
        let bar = (self.elapsed_ms() / longest_ms).sqrt() * 100.0;
        writeln!(
            f,
            "<li class={}><details><summary><time>{}:{:06.3}</time><b>{}</b>\
             <span><span class=args>{}</span> {}</span>\
             <span class=took>{}</span><span class=bar><i style=\"width:{bar:.1}%\"></i></span>\
             </summary><pre>{}</pre></details></li>",
            self.outcome(),
            (at_ms / 60_000.0).floor(),
            at_ms % 60_000.0 / 1000.0,
            Escaped(&word(get(self.first, "command")).unwrap_or_default()),
            Escaped(&self.asked().join(" ")),
            Escaped(&self.happened().join(" · ")),
            self.end.map(|_| duration(self.elapsed_ms())).unwrap_or_default(),
            Escaped(&serde_json::to_string_pretty(&events).map_err(|_| fmt::Error)?),
        )
    }

    /// The arguments that were not redacted.
    fn asked(&self) -> Vec<String> {
        let arguments = get(self.first, "args").as_object().into_iter().flatten();
        let described = arguments.filter_map(|(name, value)| match (name.as_str(), value) {
            (_, Value::Bool(true)) => Some(name.clone()),
            ("target" | "key", value) => word(value),
            (_, value) => Some(format!("{name}={}", word(value)?)),
        });
        described.collect()
    }

    fn happened(&self) -> Vec<String> {
        let (data, error) = (self.ending("data"), self.ending("error"));
        if self.end.is_none() {
            return vec!["did not finish: it is still running, or its process ended".into()];
        }
        let failed_checks = items(&error["details"]["checks"]).filter(|check| check["status"] == "failed");
        let size = word(&data["width"]).zip(word(&data["height"]));
        let delivery = |outcome: &Value| prose(&outcome["disposition"]["delivery"]);
        let effects = items(&data["effects"]).map(|effect| {
            let parts = [prose(&effect["kind"]), word(&effect["type"]), place(effect)];
            Some(format!("caused {}", parts.into_iter().flatten().collect::<Vec<_>>().join(" ")))
        });
        [word(&error["code"])]
            .into_iter()
            .chain(failed_checks.map(|check| Some(format!("failed the check “{}”", prose(&check["check"])?))))
            .chain([
                delivery(error),
                place(data),
                word(&data["ref_count"]).map(|count| format!("refs: {count}")),
                word(&data["count"]).map(|count| format!("count: {count}")),
                (data["complete"] == false).then(|| "cut short".into()),
                size.map(|(width, height)| format!("{width}×{height}")),
                word(&data["post_state"]["role"]),
                delivery(data),
            ])
            .chain(effects)
            .flatten()
            .collect()
    }
}

fn get<'a>(event: &'a Event, name: &str) -> &'a Value {
    event.fields.get(name).unwrap_or(&Value::Null)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// None for what is absent or redacted.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn prose(value: &Value) -> Option<String> {
    Some(word(value)?.replace("delivered_", "delivered, ").replace('_', " "))
}

fn place(loaded: &Value) -> Option<String> {
    let status = word(&loaded["status"]).map(|status| format!(" ({status})"));
    Some(word(&loaded["url"])? + &status.unwrap_or_default())
}

fn duration(ms: f64) -> String {
    match ms {
        ..10.0 => format!("{:.1} ms", ms.abs()),
        ..1000.0 => format!("{ms:.0} ms"),
        ..120_000.0 => format!("{:.1} s", ms / 1000.0),
        ..7_200_000.0 => format!("{:.0} min", ms / 60_000.0),
        _ => format!("{:.1} h", ms / 3_600_000.0),
    }
}

/// Text for the content of an element.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
    }
}
