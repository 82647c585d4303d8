//! What an action reports.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Disposition;
use crate::effects::Effect;
use crate::snapshot::Observation;

#[derive(Debug, Serialize, JsonSchema)]
pub struct ActionResult {
    pub action: &'static str,
    /// The element afterwards. Null if it has gone or could not be read.
    pub post_state: Option<PostState>,
    pub steps: Vec<Step>,
    pub disposition: Disposition,
    /// The navigations, popups, dialogs, downloads and page errors that followed.
    pub effects: Vec<Effect>,
    /// With `observe`: what changed since the last snapshot. Absent while a dialog is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Observation>,
    /// False if the page was still at work when `observe` stopped waiting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct PostState {
    pub role: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    pub states: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Step {
    pub label: &'static str,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mechanism: Option<Mechanism>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Step {
    /// A step that the page saw nothing of.
    pub(super) fn idle(label: &'static str, outcome: Outcome, note: Option<String>) -> Self {
        Self { label, outcome, mechanism: None, verified: None, note }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    /// There was nothing to do.
    Skipped,
    /// The input was about to land elsewhere, and the page never saw it.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mechanism {
    /// A DOM call.
    SemanticApi,
    /// Engine input.
    PhysicalSynthetic,
}
