//! Denies what a page may ask of the person or the desktop.

use webkit2gtk::{PermissionRequestExt, SettingsExt, WebView, WebViewExt};

pub(super) fn deny_all(webview: &WebView) {
    // Unanswered, a request to lock the pointer would be granted.
    webview.connect_permission_request(|_, request| {
        request.deny();
        true
    });
    if let Some(settings) = WebViewExt::settings(webview) {
        // Refusing through the `enter-fullscreen` signal crashes the host when the page closes.
        settings.set_enable_fullscreen(false);
        // It would send UDP, past `allow_hosts` and `proxy`.
        settings.set_enable_webrtc(false);
        // The machine's cameras and microphones are then not even counted.
        settings.set_enable_mock_capture_devices(true);
    }
    webview.set_is_muted(true);
}
