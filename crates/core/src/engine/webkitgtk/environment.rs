//! The environment variables that GTK and WebKit take in place of arguments.

use std::env;
use std::ffi::{OsStr, OsString};

use super::display::{Display, PRIVATE_DISPLAY_VARIABLE};
use super::scratch::Scratch;

/// Keeps desktop services, and the warnings about their absence, away from hidden pages. The host has
/// these only while the engine starts; WebKit's own processes always get them.
pub const ENGINE_SETTINGS: [(&str, &str); 5] = [
    ("GDK_BACKEND", "x11"),
    ("GIO_USE_VFS", "local"),
    ("GSETTINGS_BACKEND", "memory"),
    ("NO_AT_BRIDGE", "1"),
    ("WEBKIT_DISABLE_COMPOSITING_MODE", "1"),
];

/// Puts the host's own values back when dropped.
pub struct StartUpEnvironment(Vec<(&'static str, Option<OsString>)>);

impl StartUpEnvironment {
    pub fn set(display: &Display, scratch: &Scratch, sandboxed: bool) -> Self {
        // WebKit reads these each time that it starts a process, so they stay.
        write("WEBKIT_FORCE_SANDBOX", sandboxed.then_some("1".as_ref()));
        if let Some(authority) = &display.private_authority {
            write("DISPLAY", Some(display.name.as_ref()));
            write(PRIVATE_DISPLAY_VARIABLE, Some(display.name.as_ref()));
            write("XAUTHORITY", Some(authority.as_ref()));
        }
        let mut settings = ENGINE_SETTINGS.map(|(name, value)| (name, OsStr::new(value))).to_vec();
        // The sandbox leaves a folder here for each web process.
        settings.push(("XDG_RUNTIME_DIR", scratch.folder.as_ref()));
        let earlier = settings.iter().map(|&(name, _)| (name, env::var_os(name))).collect();
        settings.into_iter().for_each(|(name, value)| write(name, Some(value)));
        // GLib remembers its first answer.
        gtk::glib::user_runtime_dir();
        Self(earlier)
    }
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
