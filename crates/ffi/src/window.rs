//! Windows, named exactly.

use std::mem::MaybeUninit;

use agent_dock_core::Result;
use agent_dock_core::exact::{self, ExactWindow, WindowInfo};

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;
use crate::owned::{AdOwner, List};
use crate::registry::Registry;

static LISTS: Registry<AdExactWindowList> = Registry::new("list");

/// A window and the web process that shows it. As an input only `id` and `process_generation` are read. Once
/// that process has ended it is refused with AD_RESULT_ERR_WINDOW_NOT_FOUND, whatever the window shows by then.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdExactWindowInfo {
    id: Text,
    process_generation: u64,
    title: Text,
    url: Text,
    is_current: bool,
    owner: *mut AdOwner,
}

pub struct AdExactWindowList(List<AdExactWindowInfo>);

impl AdExactWindowInfo {
    fn new(window: WindowInfo, owner: &mut AdOwner) -> Self {
        Self {
            id: owner.text(window.id),
            process_generation: window.generation,
            title: owner.text(window.title),
            url: owner.text(window.url),
            is_current: window.current,
            ..Self::default()
        }
    }

    pub(crate) fn read(window: Option<&Self>) -> Result<ExactWindow> {
        let window = convert::required(window, "window")?;
        Ok(ExactWindow {
            id: window.id.required("window.id")?.to_owned(),
            generation: window.process_generation,
        })
    }
}

/// Opens a URL in a new window, which becomes the current one. Free `out` with ad_release_exact_window_fields.
#[unsafe(no_mangle)]
pub extern "C" fn ad_launch_app_exact(
    adapter: *const AdAdapter,
    url: Text,
    out: Option<&mut MaybeUninit<AdExactWindowInfo>>,
) -> AdResult {
    boundary::output(out, || {
        let window = exact::open_window(&ADAPTERS.get(adapter)?.session, url.required("url")?)?;
        let mut owner = AdOwner::default();
        let info = AdExactWindowInfo::new(window, &mut owner);
        Ok(AdExactWindowInfo { owner: owner.keep(), ..info })
    })
}

/// Frees the strings of a window from ad_launch_app_exact, and zeroes it. The window stays open.
#[unsafe(no_mangle)]
pub extern "C" fn ad_release_exact_window_fields(window: Option<&mut AdExactWindowInfo>) {
    AdOwner::free(window, |window| window.owner);
}

/// The library's sizeof(AdExactWindowInfo).
#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_window_info_size() -> usize {
    size_of::<AdExactWindowInfo>()
}

/// Lists the windows whose title or URL contains `filter`, in any case; null lists all. Free the list with
/// ad_exact_window_list_free.
#[unsafe(no_mangle)]
pub extern "C" fn ad_list_windows_exact(
    adapter: *const AdAdapter,
    filter: Text,
    out: Option<&mut MaybeUninit<*mut AdExactWindowList>>,
) -> AdResult {
    boundary::output(out, || {
        let filter = filter.optional("filter")?.unwrap_or_default();
        let windows = exact::windows(&ADAPTERS.get(adapter)?.session, filter)?;
        Ok(LISTS.insert(AdExactWindowList(List::new(windows, AdExactWindowInfo::new))))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_window_list_count(list: *const AdExactWindowList) -> usize {
    boundary::value(|| Ok(LISTS.get(list)?.0.len()))
}

/// The item belongs to the list. Null past the end.
#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_window_list_get(
    list: *const AdExactWindowList,
    index: usize,
) -> *const AdExactWindowInfo {
    boundary::value(|| LISTS.get(list)?.0.get(index))
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_exact_window_list_free(list: *mut AdExactWindowList) {
    LISTS.remove(list);
}
