//! The WebKit features that we set otherwise than WebKit does.

use std::ffi::CStr;

use gtk::glib::translate::IntoGlib;
use gtk::prelude::*;
use webkit2gtk::Settings;
use webkit2gtk_sys as ffi;

const CHOICES: &[(&CStr, bool)] = &[
    // WebKit keeps a token in the host for each key and button event, until it verifies that a `window.open` came
    // from one. So the page agent asks for a window now and then, which we do not give it.
    (c"VerifyWindowOpenUserGestureFromUIProcess", true),
    // These turn compositing on whatever the settings say, and the host then follows a null pointer.
    (c"ViewTransitions", false),
    (c"CrossDocumentViewTransitions", false),
    // A video encoder aborts the page's process unless something else has started GStreamer.
    (c"WebCodecsVideo", false),
    // Every other browser has these, so pages use them without asking.
    (c"CommandAttributes", true),
    (c"ScreenOrientationAPI", true),
    (c"StorageAPI", true),
    (c"StorageAPIEstimate", true),
];

pub(super) fn configure(settings: &Settings) {
    // SAFETY: the list is ours until it is released, and holds its features and their names.
    unsafe {
        let list = ffi::webkit_settings_get_all_features();
        for index in 0..ffi::webkit_feature_list_get_length(list) {
            let feature = ffi::webkit_feature_list_get(list, index);
            let name = CStr::from_ptr(ffi::webkit_feature_get_identifier(feature));
            if let Some((_, is_on)) = CHOICES.iter().find(|(chosen, _)| *chosen == name) {
                ffi::webkit_settings_set_feature_enabled(settings.as_ptr(), feature, is_on.into_glib());
            }
        }
        ffi::webkit_feature_list_unref(list);
    }
}
