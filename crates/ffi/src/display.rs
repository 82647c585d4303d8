//! The displays that visible windows appear on.

use std::mem::MaybeUninit;

use agent_dock_core::displays;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::Text;
use crate::error::AdResult;
use crate::observe::AdRect;
use crate::owned::List;
use crate::registry::Registry;

static LISTS: Registry<AdDisplayList> = Registry::new("list");

#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdDisplayInfo {
    /// Stays the same while the display is connected.
    id: Text,
    bounds: AdRect,
    is_primary: bool,
    /// Device pixels for each unit of `bounds`.
    scale: f64,
}

pub struct AdDisplayList(List<AdDisplayInfo>);

/// Lists the displays in the order of AdScreenshotTarget's `screen_index`. Without a desktop there is one, the
/// library's own. Free the list with ad_display_list_free.
#[unsafe(no_mangle)]
pub extern "C" fn ad_list_displays(
    adapter: *const AdAdapter,
    out: Option<&mut MaybeUninit<*mut AdDisplayList>>,
) -> AdResult {
    boundary::output(out, || {
        ADAPTERS.get(adapter)?;
        Ok(LISTS.insert(AdDisplayList(List::new(displays::list()?, |display, owner| AdDisplayInfo {
            id: owner.text(display.id),
            bounds: display.bounds.into(),
            is_primary: display.primary,
            scale: display.scale,
        }))))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_display_list_count(list: *const AdDisplayList) -> usize {
    boundary::value(|| Ok(LISTS.get(list)?.0.len()))
}

/// The item belongs to the list. Null past the end.
#[unsafe(no_mangle)]
pub extern "C" fn ad_display_list_get(list: *const AdDisplayList, index: usize) -> *const AdDisplayInfo {
    boundary::value(|| LISTS.get(list)?.0.get(index))
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_display_list_free(list: *mut AdDisplayList) {
    LISTS.remove(list);
}
