//! Keeps a session to its list of hosts. The gate stops every connection; the rest is here.

use std::cell::OnceCell;
use std::rc::Rc;

use serde_json::{Value, json};
use webkit2gtk::WebContext;

use super::content_filter::{self, Filter};
use super::gate::Gate;
use super::preferences;
use super::view::Page;
use crate::engine::{Done, LoadEvent};
use crate::{HostList, Result, SessionOptions};

pub(super) struct HostLimit {
    gate: Gate,
    /// Looking a name up ahead of time takes no connection, and would carry data out in that name.
    lookups: OnceCell<Filter>,
}

impl HostLimit {
    /// Call before the context's first load.
    pub fn impose(options: &SessionOptions, context: &WebContext) -> Result<Option<Self>> {
        let Some(hosts) = options.allow_hosts.clone() else { return Ok(None) };
        let gate = Gate::open(hosts, options.proxy_url()?)?;
        preferences::use_proxy(context, &gate.url())?;
        Ok(Some(Self { gate, lookups: OnceCell::new() }))
    }
}

/// Answers once the page may load something.
pub(super) fn prepare(page: Rc<Page>, done: Done<()>) {
    let is_due = page.profile.host_limit.as_ref().is_some_and(|limit| limit.lookups.get().is_none());
    let Some(hosts) = page.profile.options.allow_hosts.as_ref().filter(|_| is_due) else {
        return done.answer(Ok(()));
    };
    let (rules, page) = (lookup_rules(hosts), page.handle());
    Filter::compile(c"hosts", rules, move |filter| {
        done.answer(filter.map(|filter| {
            page.with(|page| {
                page.profile.host_limit.as_ref().map(|limit| limit.lookups.set(filter));
                apply(page);
            })
        }))
    });
}

pub(super) fn apply(page: &Page) {
    if let Some(filter) = page.profile.host_limit.as_ref().and_then(|limit| limit.lookups.get()) {
        filter.add_to(&page.webview);
    }
}

/// Whether a frame must not go to `url`. It reports the refusal.
pub(super) fn refuses(page: &Page, url: &str) -> bool {
    let objection = page.profile.options.host_objection(url);
    objection
        .map(|reason| {
            page.report(LoadEvent::Blocked { url: crate::address::without_credentials(url), reason })
        })
        .is_some()
}

/// Why a request failed, given what the engine says.
pub(super) fn failure_reason(page: &Page, url: &str, message: &str) -> String {
    let by_gate = || page.profile.host_limit.as_ref()?.gate.real_failure(url, message);
    page.profile.options.host_objection(url).or_else(by_gate).unwrap_or_else(|| message.into())
}

/// WebKit takes such a lookup for a ping.
fn lookup_rules(hosts: &HostList) -> Value {
    let rule = |action: &str, pattern: &str| json!({"action": {"type": action}, "trigger": {"url-filter": pattern, "resource-type": ["ping"]}});
    let allowed = hosts.entries().map(|entry| {
        let subdomains = if entry.has_subdomains { "([^/]*\\.)?" } else { "" };
        let host = entry.host.as_deref().map_or("[^/]*".into(), content_filter::literal);
        rule("ignore-previous-rules", &format!("^https?://{subdomains}{host}\\.?(:[0-9]+)?/"))
    });
    [rule("block", "^https?:")].into_iter().chain(allowed).collect()
}
