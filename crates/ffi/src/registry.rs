//! Opaque handles. A handle is a number that is never reused or dereferenced, so a freed, foreign or
//! garbage one is refused instead of touching memory.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use agent_dock_core::{Error, Result};
use parking_lot::RwLock;

use crate::convert;

/// Far from small integers and from real addresses.
static NEXT: AtomicUsize = AtomicUsize::new(0xAD << (usize::BITS - 8));

/// The live `T`s that C holds as `*mut T`.
pub(crate) struct Registry<T> {
    noun: &'static str,
    live: RwLock<BTreeMap<usize, Arc<T>>>,
}

impl<T> Registry<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, live: RwLock::new(BTreeMap::new()) }
    }

    pub fn insert(&self, value: T) -> *mut T {
        let number = NEXT.fetch_add(16, Ordering::Relaxed);
        self.live.write().insert(number, Arc::new(value));
        ptr::without_provenance_mut(number)
    }

    /// The value outlives its handle for as long as the caller keeps it.
    pub fn get(&self, handle: *const T) -> Result<Arc<T>> {
        let number = convert::required(Some(handle.addr()).filter(|&number| number != 0), self.noun)?;
        self.live.read().get(&number).cloned().ok_or_else(|| {
            Error::invalid(format!("`{}` has been freed, or did not come from this library", self.noun))
        })
    }

    pub fn remove(&self, handle: *const T) -> Option<Arc<T>> {
        self.live.write().remove(&handle.addr())
    }
}
