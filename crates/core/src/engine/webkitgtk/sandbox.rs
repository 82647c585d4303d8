//! Decides whether web processes run in WebKit's sandbox.
//!
//! WebKit aborts the host when bubblewrap fails, so we try bubblewrap first.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use gtk::glib::gobject_ffi::{GObject, GObjectClass, g_type_class_ref};
use gtk::glib::translate::IntoGlib;
use gtk::prelude::*;
use once_cell::sync::OnceCell;

use super::subprocess::DEFAULT_SIGNALS;
use crate::{Error, ErrorCode, Result};

const VARIABLE: &str = "AGENT_DOCK_SANDBOX";

pub enum Probe {
    TurnedOff,
    Running(io::Result<Child>),
}

impl Probe {
    /// Returns at once, so that the display can start meanwhile.
    pub fn start() -> Self {
        let setting = std::env::var(VARIABLE).unwrap_or_default().trim().to_lowercase();
        if matches!(setting.as_str(), "0" | "off" | "false" | "no") {
            return Self::TurnedOff;
        }
        let namespaces = ["--unshare-pid", "--unshare-uts", "--unshare-ipc", "--unshare-net"];
        let mounts = ["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"];
        let mut bubblewrap = Command::new("/usr/bin/env");
        bubblewrap
            .args([DEFAULT_SIGNALS, "bwrap"])
            .args(namespaces)
            .args(mounts)
            .args(["/bin/echo", "works"]);
        Self::Running(bubblewrap.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn())
    }

    /// Whether to use the sandbox.
    pub fn finish(self) -> Result<bool> {
        let Self::Running(child) = self else {
            tracing::warn!("the web process sandbox is off because of AGENT_DOCK_SANDBOX");
            return Ok(false);
        };
        let reason = match child.and_then(complaint) {
            Ok(None) => return Ok(true),
            Ok(Some(complaint)) => complaint,
            Err(cause) => format!("cannot run bwrap: {cause}"),
        };
        if is_in_container() {
            tracing::warn!(
                reason,
                "this container cannot give a web process sandbox, so it is the only boundary"
            );
            return Ok(false);
        }
        Err(Error::new(
            ErrorCode::PlatformNotSupported,
            format!("cannot start the web process sandbox: {reason}"),
        )
        .suggest(format!(
            "Install the bubblewrap package and let bwrap create user namespaces (Ubuntu 24.04 and later \
                 need an AppArmor profile for it). {VARIABLE}=0 runs pages without a sandbox."
        )))
    }
}

/// Goes by the output, since a host that ignores SIGCHLD or reaps every child leaves us no exit status.
fn complaint(mut probe: Child) -> io::Result<Option<String>> {
    let errors = probe.stderr.take().map(io::read_to_string).transpose()?.unwrap_or_default();
    let output = probe.stdout.take().map(io::read_to_string).transpose()?.unwrap_or_default();
    probe.wait().ok();
    Ok(output.is_empty().then(|| errors.trim().to_owned()))
}

/// Sandboxes every web context as it is constructed. Once wry hands one over, it is too late.
pub fn enable() {
    static CONSTRUCTED: OnceCell<unsafe extern "C" fn(*mut GObject)> = OnceCell::new();
    unsafe extern "C" fn constructed_with_sandbox(context: *mut GObject) {
        // SAFETY: GObject passes a new web context, which has no process yet.
        unsafe {
            CONSTRUCTED.get().inspect(|constructed| constructed(context));
            webkit2gtk::ffi::webkit_web_context_set_sandbox_enabled(context.cast(), true.into_glib());
        }
    }
    let class_type = webkit2gtk::WebContext::static_type().into_glib();
    // SAFETY: the class of an object type starts with `GObjectClass`, and our reference keeps it for good.
    let class = unsafe { &mut *g_type_class_ref(class_type).cast::<GObjectClass>() };
    if class.constructed.is_some_and(|constructed| CONSTRUCTED.set(constructed).is_ok()) {
        class.constructed = Some(constructed_with_sandbox);
    }
}

fn is_in_container() -> bool {
    ["/.dockerenv", "/run/.containerenv", "/run/systemd/container"]
        .iter()
        .any(|mark| Path::new(mark).exists())
        || ["container", "KUBERNETES_SERVICE_HOST"].iter().any(|name| std::env::var_os(name).is_some())
}
