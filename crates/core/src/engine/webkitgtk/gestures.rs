//! Frees the token that WebKit makes in the host for each key and button event.
//!
//! It keeps them for as long as the page's process lasts, except that it drops them all when it verifies that a
//! `window.open` came from one. So the page agent asks for a window now and then, which we do not give it.

use std::ffi::CStr;

use gtk::glib::translate::IntoGlib;
use gtk::prelude::*;
use webkit2gtk::Settings;
use webkit2gtk_sys as ffi;

/// What the page agent opens.
pub(super) const SWEEP_URL: &str = "about:blank#agent-dock-sweep";
const VERIFYING: &CStr = c"VerifyWindowOpenUserGestureFromUIProcess";

pub(super) fn allow_sweeps(settings: &Settings) {
    // SAFETY: the list is ours until it is released, and holds its features and their names.
    unsafe {
        let list = ffi::webkit_settings_get_all_features();
        (0..ffi::webkit_feature_list_get_length(list))
            .map(|index| ffi::webkit_feature_list_get(list, index))
            .filter(|&feature| CStr::from_ptr(ffi::webkit_feature_get_identifier(feature)) == VERIFYING)
            .for_each(|it| ffi::webkit_settings_set_feature_enabled(settings.as_ptr(), it, true.into_glib()));
        ffi::webkit_feature_list_unref(list);
    }
}
