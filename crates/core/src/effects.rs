//! What a page did besides changing its content.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::Serialize;

use crate::downloads::Download;
use crate::engine::Dialog;

const KEPT: usize = 50;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Effect {
    Navigation {
        url: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        same_document: bool,
    },
    NavigationFailed {
        url: String,
        reason: String,
    },
    /// A form's data was posted a second time.
    FormResubmitted {
        url: String,
    },
    Dialog(Dialog),
    /// A new window of the session. The current window stays as it is.
    Popup {
        window: String,
        url: String,
    },
    PopupBlocked {
        url: String,
        reason: String,
    },
    /// Another window of the session loaded a page, as for a link whose target names it.
    WindowNavigated {
        window: String,
        url: String,
    },
    /// An address for another program, such as `mailto:`. Nothing was opened.
    ExternalLink {
        url: String,
    },
    /// The page closed its own window.
    WindowClosed {
        window: String,
    },
    /// A stuck page's process was ended to make way for a load.
    PageEnded {
        reason: String,
    },
    Download(Download),
    FileChooser {
        message: &'static str,
    },
    PageError {
        message: String,
    },
}

impl Effect {
    pub(crate) fn is_popup(&self, id: &str) -> bool {
        matches!(self, Self::Popup { window, .. } if window == id)
    }
}

/// The effects since they were last taken. Changes run in order, so one reader is enough.
#[derive(Default)]
pub struct EffectLog {
    latest: VecDeque<Effect>,
}

impl EffectLog {
    pub fn push(&mut self, effect: Effect) {
        if self.latest.len() == KEPT {
            // A page that throws in a loop must not push out a navigation.
            let error = self.latest.iter().rposition(|kept| matches!(kept, Effect::PageError { .. }));
            self.latest.remove(error.unwrap_or(0));
        }
        self.latest.push_back(effect);
    }

    pub fn pending(&mut self) -> &mut VecDeque<Effect> {
        &mut self.latest
    }

    pub fn take(&mut self) -> Vec<Effect> {
        self.latest.drain(..).collect()
    }
}
