//! How a session presents itself: its user agent, proxy, language, colour scheme and scale.

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;

use gtk::gdk;
use gtk::glib::translate::ToGlibPtrMut;
use gtk::prelude::*;
use percent_encoding::percent_decode_str;
use webkit2gtk::{
    AuthenticationRequest, AuthenticationRequestExt, Credential, CredentialPersistence, NetworkProxyMode,
    NetworkProxySettings, Settings, SettingsExt, WebContext, WebContextExt, WebView, WebViewExt,
    WebsiteDataManagerExt, ffi,
};

use super::panel::ignoring_x_errors;
use super::profile::ProfileData;
use super::view::Page;
use crate::{ColorScheme, Error, Result, SessionOptions, address};

thread_local! {
    static LANGUAGE: RefCell<String> = RefCell::default();
    static SCHEME: Cell<Option<ColorScheme>> = Cell::default();
}

pub(super) fn configure(options: &SessionOptions, context: &WebContext, settings: &Settings) -> Result<()> {
    if let Some(user_agent) = options.user_agent()? {
        // The quirks would send another one to some sites.
        settings.set_enable_site_specific_quirks(false);
        settings.set_user_agent(Some(user_agent));
        if settings.user_agent().as_deref() != Some(user_agent) {
            let rule = "products such as `Bot/1.0`, and comments in parentheses";
            return Err(Error::invalid(format!("the engine takes a `user_agent` only if it is {rule}"))
                .suggest(
                    "Put an address or any other text in parentheses: `Bot/1.0 (+https://example.com/bot)`.",
                ));
        }
    }
    options.proxy_url()?.map_or(Ok(()), |proxy| use_proxy(context, proxy.as_str()))
}

/// For every host, loopback included.
pub(super) fn use_proxy(context: &WebContext, proxy: &str) -> Result<()> {
    let store =
        context.website_data_manager().ok_or_else(|| Error::internal("a context has no data store"))?;
    // Given an HTTP proxy's login, libsoup asks the proxy for its own address. So `log_in` supplies it.
    let proxy =
        if proxy.starts_with("http:") { address::without_credentials(proxy) } else { proxy.to_owned() };
    store.set_network_proxy_settings(
        NetworkProxyMode::Custom,
        Some(&mut NetworkProxySettings::new(Some(&proxy), &[])),
    );
    Ok(())
}

/// Call before the handler that declines every other login.
pub(super) fn connect(page: &Rc<Page>) {
    let handle = page.handle();
    page.webview.connect_authenticate(move |_, request| handle.with(|page| log_in(page, request)).is_some());
    take_effect(&page.profile);
    page.profile.options.scale.inspect(|&scale| set_scale(&page.webview, scale as i32));
}

/// Answers an HTTP proxy's first demand for a login.
fn log_in(page: &Page, request: &AuthenticationRequest) -> Option<()> {
    let proxy = page.profile.options.proxy_url().ok()??;
    if !request.is_for_proxy() || request.is_retry() || proxy.scheme() != "http" {
        return None;
    }
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy();
    let user = Some(decoded(proxy.username())).filter(|user| !user.is_empty())?;
    let password = decoded(proxy.password().unwrap_or_default());
    let mut credential = Credential::new(&user, &password, CredentialPersistence::None);
    // SAFETY: both are alive, and the request copies the credential.
    unsafe {
        ffi::webkit_authentication_request_authenticate(request.as_ptr(), credential.to_glib_none_mut().0)
    };
    Some(())
}

/// GDK has one scale for a display, but a view keeps what it last read.
fn set_scale(webview: &WebView, scale: i32) {
    unsafe extern "C" {
        fn gdk_x11_display_set_window_scale(display: *mut gdk::ffi::GdkDisplay, scale: c_int);
    }
    let (display, usual) = (webview.display(), webview.scale_factor());
    // SAFETY: the engine runs on X11 only.
    let set = |scale| unsafe { gdk_x11_display_set_window_scale(display.as_ptr(), scale) };
    if scale != usual {
        ignoring_x_errors(|| {
            set(scale);
            webview.notify("scale-factor");
            set(usual);
        });
    }
}

/// WebKit has one language and one colour scheme for all sessions, so each request first puts its own in force.
pub(super) fn take_effect(profile: &ProfileData) {
    use_language(profile);
    let scheme = profile.options.color_scheme;
    if let Some(toolkit) =
        (SCHEME.replace(Some(scheme)) != Some(scheme)).then(gtk::Settings::default).flatten()
    {
        // WebKit also goes by the name of the desktop's theme.
        if toolkit.gtk_theme_name().is_some_and(|name| name.to_lowercase().ends_with("-dark")) {
            toolkit.set_gtk_theme_name(Some("Adwaita"));
        }
        if toolkit.is_gtk_application_prefer_dark_theme() != (scheme == ColorScheme::Dark) {
            toolkit.set_gtk_application_prefer_dark_theme(scheme == ColorScheme::Dark);
        }
    }
}

/// A web process keeps the language that it started with, but `Accept-Language` follows this.
pub(super) fn use_language(profile: &ProfileData) {
    speak(&profile.options.language().unwrap_or_default());
}

pub(super) fn speak(language: &str) {
    if LANGUAGE.replace(language.to_owned()) != language {
        let base = language.split_once('-').map(|(base, _)| base);
        let languages: Vec<&str> = [language].into_iter().chain(base).collect();
        // The pages of the context that is told would get a `languagechange` event.
        WebContext::new_ephemeral().set_preferred_languages(&languages);
    }
}
