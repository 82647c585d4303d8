//! Turns what the engine and the page agents say about a window into events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Kind;
use super::failures::Need;
use super::requests::{Announcement, Body};
use crate::effects::Effect;
use crate::engine::{LoadEvent, ViewEvent};
use crate::navigation::Stage;
use crate::window::WindowState;

const MAX_EFFECT_CHARS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Log,
    Info,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Console,
    Exception,
    Rejection,
    Resource,
    Csp,
    Dropped,
}

/// The payload of a `console` event.
#[derive(Debug, Serialize, Deserialize)]
pub struct Message {
    level: Level,
    #[serde(rename = "type")]
    cause: Cause,
    text: String,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<String>,
}

impl Message {
    pub fn failed_resource(url: &str, reason: &str) -> Self {
        let (text, url) = (format!("Failed to load {url}: {reason}"), url.to_owned());
        Self { level: Level::Error, cause: Cause::Resource, text, url, line: None, column: None, stack: None }
    }
}

/// What a page agent adds to the log.
#[derive(Debug, Deserialize)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Report {
    Message {
        message: Message,
    },
    /// An element could not use its resource.
    Unusable {
        url: String,
        need: Need,
    },
    Calling(Announcement),
    Body(Body),
    Event {
        of: Kind,
        payload: Value,
    },
}

impl WindowState {
    pub fn apply_report(&mut self, report: Report) {
        match report {
            Report::Message { message } => {
                if matches!(message.cause, Cause::Exception | Cause::Rejection) {
                    let message = message.text.chars().take(MAX_EFFECT_CHARS).collect();
                    self.effects.push(Effect::PageError { message });
                }
                self.log.add(Kind::Console, &message);
            }
            Report::Unusable { url, need } => self.requests.on_unusable(&self.log, &url, need),
            Report::Calling(announcement) => self.requests.announce(announcement),
            Report::Body(body) => self.requests.add_body(&self.log, body),
            Report::Event { of, payload } => {
                self.log.add(of, &payload);
                if payload["transport"] == "websocket" && payload["phase"] == "error" {
                    let url = payload["url"].as_str().unwrap_or_default();
                    self.log.add(Kind::Console, &Message::failed_resource(url, "the WebSocket failed"));
                }
            }
        }
    }

    /// Call before the event is applied.
    pub fn record(&mut self, event: &ViewEvent) {
        match event {
            ViewEvent::Load(LoadEvent::Started) => self.log.load_began = self.log.log.latest(),
            ViewEvent::Load(LoadEvent::Committed { .. }) => self.log.page_began = self.log.load_began,
            _ => {}
        }
        let lifecycle = |payload: Value| self.log.add(Kind::Lifecycle, &payload);
        match event {
            ViewEvent::Load(LoadEvent::Started) => self.log.lifecycle("before_load"),
            ViewEvent::Load(LoadEvent::Committed { url, status }) => {
                lifecycle(json!({ "event": "navigated", "url": url, "status": status }));
                self.requests.leave_document(&self.log);
            }
            ViewEvent::Load(LoadEvent::Moved(url)) if *url != self.loads.url => {
                lifecycle(json!({ "event": "navigated", "url": url, "same_document": true }));
            }
            ViewEvent::Load(LoadEvent::Failed { url, reason }) => {
                lifecycle(json!({ "event": "load_failed", "url": url, "reason": reason }));
            }
            ViewEvent::Load(LoadEvent::Finished) if self.loads.stage != Stage::Requested => {
                for event in ["loaded", "ready"] {
                    lifecycle(json!({ "event": event, "url": self.loads.url }));
                }
            }
            ViewEvent::Crashed(reason) => {
                lifecycle(json!({ "event": "crashed", "reason": format!("the page's process {reason}") }));
                self.requests.cancel_all(&self.log);
            }
            ViewEvent::DialogOpened(dialog) => {
                let mut payload = json!(dialog);
                payload["event"] = "opened".into();
                self.log.add(Kind::Dialog, &payload);
            }
            ViewEvent::Closed if !self.closed => {
                self.requests.cancel_all(&self.log);
                self.log.lifecycle("closed");
            }
            ViewEvent::DialogClosed => self.log.add(Kind::Dialog, &json!({ "event": "closed" })),
            _ => {}
        }
    }
}
