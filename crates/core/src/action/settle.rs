//! Waiting for what an action has set off: loads, requests, timers and animations.

use std::time::{Duration, Instant};

use serde_json::json;

use super::Beginning;
use crate::agent::Agent;
use crate::{Call, ErrorCode, Result};

/// From the action's start, how long its timers and animations are followed.
const SCRIPT_LIMIT: Duration = Duration::from_millis(1500);
/// How long its requests are. One that takes longer may be a long poll.
pub(super) const REQUEST_LIMIT: Duration = Duration::from_secs(3);
/// What the page gets to draw a late response.
const RESPONSE_LIMIT: Duration = Duration::from_millis(500);

/// False if the page was still at work when the time was up.
pub(super) fn settle(call: &Call, begun: &Beginning) -> Result<bool> {
    let window = &begun.agent.window;
    // The rest of the call's time is for reading the page.
    let patience = call.deadline.within(REQUEST_LIMIT.min(call.deadline.remaining() * 3 / 4));
    let mut scripts_end = Instant::now() + SCRIPT_LIMIT;
    let mut loads = begun.loads;
    loop {
        window.follow_navigation(call, loads)?;
        let last_request_event;
        (loads, last_request_event) = {
            let state = window.state();
            (state.loads.mark(), state.loads.last_request_event)
        };
        let limit = scripts_end.saturating_duration_since(Instant::now()).min(patience.remaining());
        let mut is_quiet = true;
        let main = Agent::if_started(window).filter(|main| main.frame.id != begun.agent.frame.id);
        for agent in [&begun.agent].into_iter().chain(&main) {
            is_quiet &= agent
                .call_unless_gone(call, "quiet", json!({ "limitMs": limit.as_millis() }))?
                .unwrap_or(true);
        }
        let answered = window.wait_until(&patience, "the page's requests", |state| {
            state.check_usable().map(|()| (!state.requests.awaits_since(begun.time)).then_some(()))
        });
        match answered {
            Err(error) if error.code == ErrorCode::Timeout => return Ok(false),
            answered => answered?,
        }
        window.follow_navigation(call, loads)?;
        let state = window.state();
        let has_news =
            state.loads.started_since(loads) || state.loads.last_request_event != last_request_event;
        if !has_news || patience.remaining().is_zero() {
            return Ok(is_quiet);
        }
        loads = state.loads.mark();
        scripts_end = scripts_end.max(Instant::now() + RESPONSE_LIMIT);
    }
}
