//! What is open over a window's page.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use agent_dock_core::exact::SurfaceInfo;
use agent_dock_core::snapshot::Surface;
use serde_json::json;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{Text, c_string};
use crate::error::AdResult;
use crate::observe::{AdRect, AdSnapshotSurface};
use crate::owned::{AdOwner, List};
use crate::registry::Registry;
use crate::window::AdExactWindowInfo;

static LISTS: Registry<AdExactSurfaceList> = Registry::new("list");

/// An open dialog, menu, popover or alert.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdExactSurfaceInfo {
    /// The ref of its element, or "dialog" for a script's dialog, which the `dialog` command answers.
    id: Text,
    /// An AdSnapshotSurface.
    kind: i32,
    role: Text,
    name: Text,
    bounds: AdRect,
}

pub struct AdExactSurfaceList {
    surfaces: List<AdExactSurfaceInfo>,
    unclassified: Option<CString>,
}

impl AdExactSurfaceInfo {
    fn new(surface: SurfaceInfo, owner: &mut AdOwner) -> Self {
        let kind = match surface.kind {
            Surface::Window => AdSnapshotSurface::Window,
            Surface::Focused => AdSnapshotSurface::Focused,
            Surface::Menu => AdSnapshotSurface::Menu,
            Surface::Menubar => AdSnapshotSurface::Menubar,
            Surface::Sheet => AdSnapshotSurface::Sheet,
            Surface::Popover => AdSnapshotSurface::Popover,
            Surface::Alert => AdSnapshotSurface::Alert,
        };
        Self {
            id: owner.text(surface.id),
            kind: kind as i32,
            role: owner.text(surface.role),
            name: owner.text(surface.name),
            bounds: surface.bounds.map(Into::into).unwrap_or_default(),
        }
    }
}

/// Lists what is open over a window's page. Free the list with ad_exact_surface_list_free.
#[unsafe(no_mangle)]
pub extern "C" fn ad_list_surfaces_exact(
    adapter: *const AdAdapter,
    window: Option<&AdExactWindowInfo>,
    out: Option<&mut MaybeUninit<*mut AdExactSurfaceList>>,
) -> AdResult {
    boundary::output(out, || {
        let found = AdExactWindowInfo::read(window)?.surfaces(&ADAPTERS.get(adapter)?.session)?;
        let unread = Some(found.unclassified).filter(|kinds| !kinds.is_empty());
        Ok(LISTS.insert(AdExactSurfaceList {
            surfaces: List::new(found.open, AdExactSurfaceInfo::new),
            unclassified: unread.map(|kinds| c_string(json!(kinds).to_string())),
        }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_surface_list_count(list: *const AdExactSurfaceList) -> usize {
    boundary::value(|| Ok(LISTS.get(list)?.surfaces.len()))
}

/// The item belongs to the list. Null past the end.
#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_surface_list_get(
    list: *const AdExactSurfaceList,
    index: usize,
) -> *const AdExactSurfaceInfo {
    boundary::value(|| LISTS.get(list)?.surfaces.get(index))
}

/// The kinds that could not be read, as a JSON array such as ["menu"] that belongs to the list, or null if all
/// were. A script's dialog stops the page from answering, for example.
#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_surface_list_unclassified(list: *const AdExactSurfaceList) -> *const c_char {
    boundary::value(|| Ok(LISTS.get(list)?.unclassified.as_deref().map(CStr::as_ptr).unwrap_or_default()))
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_surface_list_free(list: *mut AdExactSurfaceList) {
    LISTS.remove(list);
}
