//! Says in the console why a resource failed, once for each.

use std::collections::VecDeque;

use serde::Deserialize;

use super::reports::Message;
use super::requests::remember;
use super::{Kind, WindowLog};

/// What an element asked of a resource that it could not use. The engine does not say what was amiss.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Content,
    Module,
    Integrity,
}

#[derive(Default)]
pub(super) struct Failures {
    stated: VecDeque<String>,
    /// Scripts of a type that no module may have, and what to say of them if one fails.
    mistyped: VecDeque<(String, String)>,
}

impl Failures {
    pub fn state(&mut self, log: &WindowLog, url: &str, reason: &str) {
        log.add(Kind::Console, &Message::failed_resource(url, reason));
        remember(&mut self.stated, url.to_owned());
    }

    pub fn check_script_type(&mut self, log: &WindowLog, url: &str, content_type: &str) {
        let kind = content_type.split(';').next().unwrap_or_default().trim().to_lowercase();
        let reason = format!("the server sent `{kind:.100}`, not JavaScript");
        if kind == "text/html" {
            // Usually an app's fallback page, for a path that does not exist.
            self.state(log, url, &reason);
        } else if !kind.ends_with("script") {
            remember(&mut self.mistyped, (url.to_owned(), reason));
        }
    }

    pub fn state_unusable(&mut self, log: &WindowLog, url: &str, need: Need) {
        if need == Need::Module {
            for (script, reason) in std::mem::take(&mut self.mistyped) {
                self.state(log, &script, &reason);
            }
        }
        let reason = match need {
            Need::Content => "it was blocked, or its type or content is not what the element needs",
            Need::Module => "its module was blocked, or imports one that failed to load",
            Need::Integrity => "it does not match its `integrity` hash, or it was blocked",
        };
        if !self.stated.iter().any(|stated| stated == url) {
            self.state(log, url, reason);
        }
    }
}
