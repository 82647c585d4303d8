//! Handles on single elements.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use agent_dock_core::commands::see::Find;
use agent_dock_core::exact::{Entry, Pinned};
use agent_dock_core::{Error, Result, Session};

use crate::action::full_ref;
use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;
use crate::registry::Registry;
use crate::window::AdExactWindowInfo;

static ELEMENTS: Registry<Held> = Registry::new("handle.ptr");

pub(crate) struct Held {
    pub element: Pinned,
    adapter: usize,
    thread: ThreadId,
}

/// An element, valid only with the adapter and on the thread that got it. Unlike a ref it outlasts any number
/// of snapshots; like one, it is stale once the element's role, name or row changes.
#[derive(Default)]
#[repr(C)]
pub struct AdNativeHandle {
    ptr: *mut c_void,
}

/// An element must pass every filter that is not null.
#[repr(C)]
pub struct AdFindQuery {
    /// An ARIA role.
    role: Text,
    /// Part of the accessible name, in any case.
    name: Text,
    /// Part of the visible text, in any case.
    text: Text,
    css: Text,
    /// Which match to take, from 1. With 0, several matches are AD_RESULT_ERR_AMBIGUOUS_TARGET.
    nth: u32,
}

/// An element as a snapshot or a tree showed it.
#[repr(C)]
pub struct AdExactRefEntry {
    window: *const AdExactWindowInfo,
    /// Null: the one visible element with exactly this role and name.
    ref_id: Text,
    /// With a ref these may be null; otherwise they must be the ref's.
    role: Text,
    name: Text,
}

impl AdNativeHandle {
    fn new(adapter: *const AdAdapter, element: Pinned) -> Self {
        let held = Held { element, adapter: adapter.addr(), thread: thread::current().id() };
        Self { ptr: ELEMENTS.insert(held).cast() }
    }

    pub(crate) fn read(&self, adapter: *const AdAdapter) -> Result<Arc<Held>> {
        let held = ELEMENTS.get(self.ptr.cast())?;
        if held.adapter != adapter.addr() {
            return Err(Error::invalid("the handle belongs to another adapter"));
        }
        if held.thread != thread::current().id() {
            return Err(
                Error::invalid("the handle belongs to another thread").suggest("Pass refs between threads.")
            );
        }
        Ok(held)
    }
}

impl AdExactRefEntry {
    pub(crate) fn resolve(entry: Option<&Self>, session: &Session) -> Result<Pinned> {
        let entry = convert::required(entry, "entry")?;
        // SAFETY: the header requires every pointer to be null or valid.
        let window = AdExactWindowInfo::read(unsafe { entry.window.as_ref() })?;
        let entry = Entry {
            ref_id: entry.ref_id.optional("entry.ref_id")?.map(full_ref).transpose()?,
            role: entry.role.owned("entry.role")?,
            name: entry.name.owned("entry.name")?,
        };
        window.with_call(session, |call| entry.resolve(call))
    }
}

/// Finds one element of a window, without waiting for it. Free `out` with ad_free_handle.
#[unsafe(no_mangle)]
pub extern "C" fn ad_find_exact(
    adapter: *const AdAdapter,
    window: Option<&AdExactWindowInfo>,
    query: Option<&AdFindQuery>,
    out: Option<&mut MaybeUninit<AdNativeHandle>>,
) -> AdResult {
    boundary::output(out, || {
        let query = convert::required(query, "query")?;
        let find = Find {
            role: query.role.owned("query.role")?,
            name: query.name.owned("query.name")?,
            text: query.text.owned("query.text")?,
            css: query.css.owned("query.css")?,
            ..Find::default()
        };
        let element = AdExactWindowInfo::read(window)?
            .with_call(&ADAPTERS.get(adapter)?.session, |call| {
                Pinned::find(call, find, query.nth as usize)
            })?;
        Ok(AdNativeHandle::new(adapter, element))
    })
}

/// Gets a handle on an element that is still as it was shown. Free `out` with ad_free_handle.
#[unsafe(no_mangle)]
pub extern "C" fn ad_resolve_element_exact(
    adapter: *const AdAdapter,
    entry: Option<&AdExactRefEntry>,
    out: Option<&mut MaybeUninit<AdNativeHandle>>,
) -> AdResult {
    boundary::output(out, || {
        Ok(AdNativeHandle::new(adapter, AdExactRefEntry::resolve(entry, &ADAPTERS.get(adapter)?.session)?))
    })
}

/// Frees a handle and zeroes `ptr`, so a second free does nothing. Call it on the handle's thread, with its
/// adapter, which may have been destroyed by then.
#[unsafe(no_mangle)]
pub extern "C" fn ad_free_handle(adapter: *const AdAdapter, handle: Option<&mut AdNativeHandle>) -> AdResult {
    boundary::status(|| {
        if let Some(handle) = handle.filter(|handle| !handle.ptr.is_null()) {
            handle.read(adapter)?;
            ELEMENTS.remove(std::mem::take(handle).ptr.cast());
        }
        Ok(())
    })
}

/// The library's sizeof(AdNativeHandle).
#[unsafe(no_mangle)]
pub extern "C" fn ad_native_handle_size() -> usize {
    size_of::<AdNativeHandle>()
}

/// The library's sizeof(AdFindQuery).
#[unsafe(no_mangle)]
pub extern "C" fn ad_find_query_size() -> usize {
    size_of::<AdFindQuery>()
}

/// The library's sizeof(AdExactRefEntry).
#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_ref_entry_size() -> usize {
    size_of::<AdExactRefEntry>()
}
