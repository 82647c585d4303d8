//! Decides whether web processes run in WebKit's sandbox.
//!
//! WebKit aborts the host when bubblewrap fails, so we try bubblewrap first.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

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
        let mut bubblewrap = Command::new("bwrap");
        bubblewrap.args(namespaces).args(mounts).arg("/bin/true");
        Self::Running(bubblewrap.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn())
    }

    /// Whether to use the sandbox.
    pub fn finish(self) -> Result<bool> {
        let Self::Running(child) = self else {
            tracing::warn!("the web process sandbox is off because of AGENT_DOCK_SANDBOX");
            return Ok(false);
        };
        let reason = match child.and_then(Child::wait_with_output) {
            Ok(output) if output.status.success() => return Ok(true),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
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

fn is_in_container() -> bool {
    ["/.dockerenv", "/run/.containerenv", "/run/systemd/container"]
        .iter()
        .any(|mark| Path::new(mark).exists())
        || ["container", "KUBERNETES_SERVICE_HOST"].iter().any(|name| std::env::var_os(name).is_some())
}
