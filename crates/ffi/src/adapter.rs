//! Adapters: C's handles on sessions.

use std::sync::Arc;

use agent_dock_core::confirm::Confirmer;
use agent_dock_core::{Caller, Result, Session, SessionOptions};
use parking_lot::RwLock;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::boundary;
use crate::convert::Text;
use crate::registry::Registry;

pub(crate) static ADAPTERS: Registry<AdAdapter> = Registry::new("adapter");

/// A handle on a session: one hidden browser with its own cookies, storage, windows and refs. Within a
/// process one session id gives one session, which lives while an adapter does. Threads may share one.
pub struct AdAdapter {
    pub(crate) session: Arc<Session>,
    pub(crate) confirmer: RwLock<Option<Confirmer>>,
}

impl AdAdapter {
    fn create(options: SessionOptions) -> Result<*mut Self> {
        Ok(ADAPTERS.insert(Self { session: Session::hold(options)?, confirmer: RwLock::default() }))
    }

    /// The host's caller, who asks this adapter's confirm callback.
    pub(crate) fn caller(&self, given: &Caller) -> Caller {
        Caller { confirmer: self.confirmer.read().clone(), ..given.clone() }
    }

    pub(crate) fn call(&self, command: &str, args: Value) -> Result<Box<RawValue>> {
        self.session.call(command, args, &Caller::default()).result
    }
}

/// Opens a fresh anonymous session. Returns null on failure. Free it with ad_adapter_destroy.
#[unsafe(no_mangle)]
pub extern "C" fn ad_adapter_create() -> *mut AdAdapter {
    boundary::value(|| AdAdapter::create(SessionOptions::default()))
}

/// Opens or joins the session with this id: 1 to 64 of A-Z a-z 0-9 _ -. Null or "" is ad_adapter_create.
#[unsafe(no_mangle)]
pub extern "C" fn ad_adapter_create_with_session(session_id: Text) -> *mut AdAdapter {
    boundary::value(|| {
        let session = session_id.owned("session_id")?;
        AdAdapter::create(SessionOptions { session, ..SessionOptions::default() })
    })
}

/// Opens or joins a session with options such as {"session": "a", "viewport": {"width": 800, "height": 600}}.
/// ad_describe lists them. Null means the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn ad_adapter_create_with_options(options_json: Text) -> *mut AdAdapter {
    boundary::value(|| {
        AdAdapter::create(SessionOptions::from_json(
            options_json.optional("options_json")?.unwrap_or_default(),
        )?)
    })
}

/// Frees an adapter. Freeing a session's last adapter closes the session, and its calls in progress on other
/// threads fail promptly. A second destroy does nothing. A process may exit without destroying its adapters.
#[unsafe(no_mangle)]
pub extern "C" fn ad_adapter_destroy(adapter: *mut AdAdapter) {
    boundary::value(|| {
        if let Some(adapter) = ADAPTERS.remove(adapter) {
            adapter.session.let_go();
        }
        Ok(())
    })
}
