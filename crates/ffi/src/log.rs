//! The log callback. Events are collected during a call and handed over as it returns, when the library
//! holds no lock, so a callback cannot deadlock it.

use std::cell::{Cell, RefCell};
use std::ffi::c_char;
use std::fmt::Debug;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use agent_dock_core::{Error, redact};
use once_cell::sync::Lazy;
use parking_lot::RwLock;
use serde_json::{Map, Value, json};
use tracing::field::{Field, Visit};
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Event, Level, Metadata, Subscriber, dispatcher};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::boundary;
use crate::convert::c_string;
use crate::error::AdResult;

/// Gets a level, from 1 (error) to 5 (trace), and a JSON object that lasts until it returns.
pub type AdLogCallback = Option<extern "C" fn(level: i32, json: *const c_char)>;

static CALLBACK: RwLock<AdLogCallback> = RwLock::new(None);
static HAS_CALLBACK: AtomicBool = AtomicBool::new(false);
static MAX_LEVEL: AtomicI32 = AtomicI32::new(5);

/// While only one dispatcher exists, tracing lets whichever thread first reaches an event decide for all
/// threads whether it is wanted. The idle second one prevents that.
static DISPATCHERS: Lazy<[Dispatch; 2]> = Lazy::new(|| {
    [Dispatch::new(tracing_subscriber::registry().with(Collector)), Dispatch::new(NoSubscriber::new())]
});

thread_local! {
    static COLLECTED: RefCell<Vec<(Level, Map<String, Value>)>> = const { RefCell::new(Vec::new()) };
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `body` and gives the callback the events that it caused on this thread.
pub(crate) fn capture<T>(body: impl FnOnce() -> T) -> T {
    if !HAS_CALLBACK.load(Ordering::Relaxed) || IN_CALLBACK.get() {
        return body();
    }
    let outcome = dispatcher::with_default(&DISPATCHERS[0], body);
    let events = COLLECTED.try_with(RefCell::take).unwrap_or_default();
    if !events.is_empty()
        && let Some(callback) = &*CALLBACK.read()
    {
        IN_CALLBACK.set(true);
        for (level, fields) in events {
            callback(level_number(level), c_string(Value::Object(fields).to_string()).as_ptr());
        }
        IN_CALLBACK.set(false);
    }
    outcome
}

fn level_number(level: Level) -> i32 {
    match level {
        Level::ERROR => 1,
        Level::WARN => 2,
        Level::INFO => 3,
        Level::DEBUG => 4,
        Level::TRACE => 5,
    }
}

struct Collector;

impl<S: Subscriber> Layer<S> for Collector {
    /// Other crates' messages have not been checked for page text.
    fn enabled(&self, metadata: &Metadata, _: Context<S>) -> bool {
        metadata.is_event() && metadata.target().starts_with("agent_dock")
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        if level_number(*event.metadata().level()) > MAX_LEVEL.load(Ordering::Relaxed) {
            return;
        }
        let mut fields = Fields::default();
        event.record(&mut fields);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        fields.0.insert("ts_ms".into(), json!(now.as_millis()));
        let _ = COLLECTED.try_with(|events| events.borrow_mut().push((*event.metadata().level(), fields.0)));
    }
}

#[derive(Default)]
struct Fields(Map<String, Value>);

impl Fields {
    fn add(&mut self, field: &Field, value: impl Into<Value>) {
        self.0.insert(field.name().into(), redact::field(field.name(), &value.into()));
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.add(field, format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.add(field, value);
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        self.add(field, value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.add(field, value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.add(field, value);
    }
}

/// Sets the process's log callback; null removes it. It runs on the thread of the call that caused the event,
/// as that call returns, so several threads may be in it at once. Once this returns, the earlier callback is
/// not running and will not run again. A callback may call any function but this one; those calls are not
/// logged. Values that could hold page or user text arrive as {"redacted": true}.
#[unsafe(no_mangle)]
pub extern "C" fn ad_set_log_callback(callback: AdLogCallback) -> AdResult {
    boundary::status(|| {
        if IN_CALLBACK.get() {
            return Err(Error::invalid("the log callback cannot be changed from inside it"));
        }
        let mut current = CALLBACK.write();
        *current = callback;
        HAS_CALLBACK.store(callback.is_some(), Ordering::Relaxed);
        Ok(())
    })
}

/// Keeps events above `max_level` from the log callback: 0 lets none through, and 5, the default, all.
#[unsafe(no_mangle)]
pub extern "C" fn ad_set_log_level(max_level: i32) -> AdResult {
    boundary::status(|| {
        if !(0..=5).contains(&max_level) {
            return Err(Error::invalid(format!("`max_level` is {max_level}; use 0 to 5")));
        }
        MAX_LEVEL.store(max_level, Ordering::Relaxed);
        Ok(())
    })
}
