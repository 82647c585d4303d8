//! The environment variables that GTK and WebKit take in place of arguments.

use std::ffi::{OsStr, OsString};
use std::{env, fs};

use super::display::Display;
use super::scratch::Scratch;
use crate::{Error, Result};

/// Keeps desktop services, and the warnings about their absence, away from hidden pages.
const ENGINE_SETTINGS: [(&str, &str); 7] = [
    ("DBUS_SESSION_BUS_ADDRESS", "disabled:"),
    ("GDK_BACKEND", "x11"),
    // GTK would load a graphics driver to choose a visual. WebGL has one of its own.
    ("GDK_GL", "disable"),
    ("GIO_USE_VFS", "local"),
    ("GSETTINGS_BACKEND", "memory"),
    ("NO_AT_BRIDGE", "1"),
    ("WEBKIT_DISABLE_COMPOSITING_MODE", "1"),
];

/// Not for WebKit's own processes.
pub const HOST_SETTINGS: [(&str, &str); 5] = [
    // An offscreen window's pixels then cost nothing until they are drawn, where the X server would fill them.
    ("GDK_RENDERING", "image"),
    // The host runs none of a page's script, so its copy of JavaScriptCore can do without the fault handlers.
    ("JSC_useJIT", "0"),
    ("JSC_useWasm", "0"),
    // WebKit would load a graphics driver into the host, only to ask what it can do.
    ("WEBKIT_DISABLE_DMABUF_RENDERER", "1"),
    ("WEBKIT_WEB_RENDER_DEVICE_FILE", "/dev/null"),
];

/// The host has these only while the engine starts; WebKit's own processes always get them.
pub fn engine_settings(display: &Display) -> Vec<(&'static str, &OsStr)> {
    let mut settings = ENGINE_SETTINGS.map(|(name, value)| (name, OsStr::new(value))).to_vec();
    settings.push(("DISPLAY", display.name.as_ref()));
    settings.extend(display.private_authority.iter().map(|file| ("XAUTHORITY", file.as_os_str())));
    settings
}

/// How WebKit's warning starts when [`forbid_bus_proxies`] has worked.
pub const NO_BUS_PROXY: &str = "Failed to mkdir for dbus proxy";

/// Puts the host's own values back when dropped.
pub struct StartUpEnvironment(Vec<(&'static str, Option<OsString>)>);

impl StartUpEnvironment {
    pub fn set(display: &Display, scratch: &Scratch) -> Self {
        // It would overrule our choice each time that WebKit starts a process.
        write("WEBKIT_FORCE_SANDBOX", None);
        let mut settings = engine_settings(display);
        settings.extend(HOST_SETTINGS.map(|(name, value)| (name, OsStr::new(value))));
        // The sandbox leaves a folder here for each web process.
        settings.push(("XDG_RUNTIME_DIR", scratch.folder.as_ref()));
        let environment = Self::with(&settings);
        // GLib remembers its first answer.
        gtk::glib::user_runtime_dir();
        environment
    }

    /// Parsing the usual theme is a twentieth of a cold start, and nobody sees a private display's widgets.
    pub fn bare_theme(scratch: &Scratch) -> Result<Self> {
        // The one thing that pages take from it.
        let accent = "@define-color theme_selected_bg_color #3584e4;";
        let folder = scratch.folder.join("share/themes/agent-dock/gtk-3.0");
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join("gtk.css"), accent))
            .map_err(|cause| Error::file("write to the temporary folder", &cause))?;
        Ok(Self::with(&[("GTK_DATA_PREFIX", scratch.folder.as_ref()), ("GTK_THEME", "agent-dock".as_ref())]))
    }

    fn with(settings: &[(&'static str, &OsStr)]) -> Self {
        let earlier = settings.iter().map(|&(name, _)| (name, env::var_os(name))).collect();
        settings.iter().for_each(|(name, value)| write(name, Some(value)));
        Self(earlier)
    }
}

/// Whenever the host's environment names a session bus, WebKit starts a proxy that lets each new sandbox reach
/// it. It does without one if it cannot make this folder for the proxy's socket.
pub fn forbid_bus_proxies(scratch: &Scratch) -> Result<()> {
    fs::write(scratch.folder.join("webkitgtk"), "")
        .map_err(|cause| Error::file("write to the temporary folder", &cause))
}

impl Drop for StartUpEnvironment {
    fn drop(&mut self) {
        self.0.iter().for_each(|(name, value)| write(name, value.as_deref()));
    }
}

fn write(name: &str, value: Option<&OsStr>) {
    // SAFETY: a host thread that reads the environment at this moment could race. The engine offers no
    // other way, so this happens once, during the first session's creation, and is documented.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}
