//! Actions whose result is a struct.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::action::PostState;
use agent_dock_core::exact::Pinned;
use agent_dock_core::{Disposition, Error, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::action::{AdAction, AdActionKind, AdPolicyKind, as_failed_preflight, undelivered};
use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::{AdDeliverySemantics, AdResult};
use crate::handle::{AdExactRefEntry, AdNativeHandle};
use crate::owned::AdOwner;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
#[repr(C)]
pub enum AdStepMechanism {
    /// A DOM call.
    SemanticApi = 1,
    /// Engine input.
    PhysicalSynthetic = 2,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdActionStep {
    label: Text,
    /// "succeeded", "skipped" (there was nothing to do) or "stopped" (the page never saw it).
    outcome: Text,
    /// An AdStepMechanism.
    mechanism: i32,
    has_mechanism: bool,
    verified: bool,
    has_verified: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdElementState {
    role: Text,
    name: Text,
    /// Null where it has none.
    value: Text,
    states: *const *const c_char,
    state_count: usize,
}

#[derive(Default)]
#[repr(C)]
pub struct AdActionResult {
    action: Text,
    /// The element afterwards. Null if it has gone or could not be read.
    post_state: *const AdElementState,
    steps: *const AdActionStep,
    step_count: usize,
    disposition: AdDeliverySemantics,
    /// A JSON array of the navigations, popups, dialogs, downloads and page errors that followed.
    effects_json: Text,
    owner: *mut AdOwner,
}

/// The data of an action's envelope.
#[derive(Deserialize)]
struct Report {
    action: String,
    post_state: Option<PostState>,
    steps: Vec<Step>,
    disposition: Disposition,
    effects: Box<RawValue>,
}

#[derive(Deserialize)]
struct Step {
    label: String,
    outcome: String,
    mechanism: Option<AdStepMechanism>,
    verified: Option<bool>,
}

impl From<Report> for AdActionResult {
    fn from(report: Report) -> Self {
        let mut owner = AdOwner::default();
        let post_state = report.post_state.map(|state| {
            let (states, state_count) = owner.texts(state.states);
            let (role, name) = (owner.text(state.role), owner.text(state.name));
            AdElementState { role, name, value: owner.optional_text(state.value), states, state_count }
        });
        let steps = report.steps.into_iter().map(|step| AdActionStep {
            label: owner.text(step.label),
            outcome: owner.text(step.outcome),
            mechanism: step.mechanism.map_or(0, |mechanism| mechanism as i32),
            has_mechanism: step.mechanism.is_some(),
            verified: step.verified.unwrap_or_default(),
            has_verified: step.verified.is_some(),
        });
        let steps = steps.collect();
        let (steps, step_count) = owner.array(steps);
        Self {
            action: owner.text(report.action),
            post_state: owner.array(Vec::from_iter(post_state)).0,
            steps,
            step_count,
            disposition: report.disposition.into(),
            effects_json: owner.text(report.effects.get()),
            owner: owner.keep(),
        }
    }
}

fn perform(
    adapter: *const AdAdapter,
    element: impl FnOnce(&AdAdapter) -> Result<Pinned>,
    action: Option<&AdAction>,
    policy: i32,
    preflight: bool,
) -> Result<AdActionResult> {
    let (adapter, command, args) = undelivered(|| {
        let (adapter, kind) = (ADAPTERS.get(adapter)?, AdAction::kind(action)?);
        let target = element(&adapter)?.to_ref(&adapter.session)?;
        let mut args = convert::required(action, "action")?.arguments(kind, &target, policy)?;
        args["force"] = (!preflight).then_some(true).into();
        Ok((adapter, kind.command(), args))
    })?;
    let report = serde_json::from_str::<Report>(adapter.call(command, args)?.get());
    report.map(Into::into).map_err(Error::internal)
}

/// Acts on an element without the checks that it is visible, still and uncovered. The policy is
/// FOCUS_FALLBACK for PRESS_KEY, and otherwise HEADLESS. Free `out` with ad_free_action_result.
#[unsafe(no_mangle)]
pub extern "C" fn ad_execute_action(
    adapter: *const AdAdapter,
    handle: Option<&AdNativeHandle>,
    action: Option<&AdAction>,
    out: Option<&mut MaybeUninit<AdActionResult>>,
) -> AdResult {
    let policy = match AdAction::kind(action) {
        Ok(AdActionKind::PressKey) => AdPolicyKind::FocusFallback,
        _ => AdPolicyKind::Headless,
    };
    ad_execute_action_with_policy(adapter, handle, action, policy as i32, out)
}

/// ad_execute_action with an AdPolicyKind.
#[unsafe(no_mangle)]
pub extern "C" fn ad_execute_action_with_policy(
    adapter: *const AdAdapter,
    handle: Option<&AdNativeHandle>,
    action: Option<&AdAction>,
    policy: i32,
    out: Option<&mut MaybeUninit<AdActionResult>>,
) -> AdResult {
    let element = |_: &AdAdapter| Ok(convert::required(handle, "handle")?.read(adapter)?.element.clone());
    boundary::output(out, || perform(adapter, element, action, policy, false))
}

/// Resolves an entry, waits up to 5,000 ms for its element to become actionable, and acts on it. Free `out`
/// with ad_free_action_result.
#[unsafe(no_mangle)]
pub extern "C" fn ad_execute_ref_action_exact_with_policy(
    adapter: *const AdAdapter,
    entry: Option<&AdExactRefEntry>,
    action: Option<&AdAction>,
    policy: i32,
    out: Option<&mut MaybeUninit<AdActionResult>>,
) -> AdResult {
    let element = |adapter: &AdAdapter| AdExactRefEntry::resolve(entry, &adapter.session);
    boundary::output(out, || perform(adapter, element, action, policy, true).map_err(as_failed_preflight))
}

/// Frees what a result points to, and zeroes it.
#[unsafe(no_mangle)]
pub extern "C" fn ad_free_action_result(result: Option<&mut AdActionResult>) {
    AdOwner::free(result, |result| result.owner);
}
