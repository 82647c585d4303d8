//! The host's approval of the `page_exec` commands that need one.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use agent_dock_core::Error;
use agent_dock_core::confirm::{Answer, Confirmer, Request, Verdict};
use serde_json::json;
use serde_json::value::to_raw_value;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{Text, c_string};
use crate::error::AdResult;

/// What a confirm callback returns. Any other value denies.
#[repr(C)]
pub enum AdConfirm {
    Deny = 0,
    Approve = 1,
    /// The call waits for ad_answer_confirmation, until its timeout, its cancellation or its window's end.
    Later = 2,
    /// Denies as though there were no callback.
    NobodyToAsk = 3,
}

/// Gets a request's id and the request, {id, kind, cmd, args, summary, window, url, expires_in_ms}, which lasts
/// until it returns. `kind` is "danger", "gesture" or "files". Returns an AdConfirm.
pub type AdConfirmCallback =
    Option<extern "C" fn(user_data: *mut c_void, id: u64, json: *const c_char) -> i32>;

/// Sets whom this adapter's calls ask before a page_exec command that needs approval; null is nobody, which
/// denies. The callback runs on the thread of the call, for one request of the session at a time, oldest first.
/// It may call any function. An answer after the call's timeout counts as none. A call keeps the callback that it
/// began with, so `user_data` must last until those calls have returned.
#[unsafe(no_mangle)]
pub extern "C" fn ad_set_confirm_callback(
    adapter: *const AdAdapter,
    callback: AdConfirmCallback,
    user_data: *mut c_void,
) -> AdResult {
    boundary::status(|| {
        let address = user_data.expose_provenance();
        let confirmer = callback.map(|callback| {
            Confirmer(Arc::new(move |request: &Request| {
                let json = c_string(json!(request).to_string());
                verdict(callback(ptr::with_exposed_provenance_mut(address), request.id, json.as_ptr()))
            }))
        });
        *ADAPTERS.get(adapter)?.confirmer.write() = confirmer;
        Ok(())
    })
}

fn verdict(returned: i32) -> Verdict {
    let known = [
        (AdConfirm::Approve as i32, Verdict::Approve),
        (AdConfirm::Later as i32, Verdict::Later),
        (AdConfirm::NobodyToAsk as i32, Verdict::NobodyToAsk),
    ];
    known.into_iter().find(|(value, _)| *value == returned).map_or(Verdict::Deny, |(_, verdict)| verdict)
}

/// Writes an envelope whose data is {confirmations}: the session's requests that wait for an answer, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn ad_list_confirmations(
    adapter: *const AdAdapter,
    out: Option<&mut MaybeUninit<*mut c_char>>,
) -> AdResult {
    boundary::envelope("list_confirmations", out, || {
        let waiting = ADAPTERS.get(adapter)?.session.confirmations();
        to_raw_value(&json!({ "confirmations": waiting })).map_err(Error::internal)
    })
}

/// Answers a request, from its callback or later, with {approve, dangerAutoOkMs?, files?}. For `dangerAutoOkMs`,
/// an approval also covers the session's other "danger" requests. `files` are the paths for a "files" request.
/// The first answer counts: a request that no longer waits is AD_RESULT_ERR_ACTION_FAILED.
#[unsafe(no_mangle)]
pub extern "C" fn ad_answer_confirmation(adapter: *const AdAdapter, id: u64, answer_json: Text) -> AdResult {
    boundary::status(|| {
        let answer = Answer::from_json(answer_json.required("answer_json")?)?;
        ADAPTERS.get(adapter)?.session.answer_confirmation(id, answer)
    })
}
