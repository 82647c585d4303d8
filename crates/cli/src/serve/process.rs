//! What the kernel says about a process.

use std::fs;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Process {
    pid: u32,
    /// Such as `running` or `sleeping`.
    status: String,
    /// Epoch seconds.
    create_time: f64,
    num_threads: u64,
    /// In bytes.
    memory_rss: u64,
}

impl Process {
    /// None once it has gone. The fields are numbered as in proc_pid_stat(5).
    pub fn read(pid: u32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let from_third: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| from_third.get(number - 3)?.parse::<u64>().ok();
        let system = fs::read_to_string("/proc/stat").ok()?;
        let booted: f64 = system.lines().find_map(|line| line.strip_prefix("btime "))?.parse().ok()?;
        // SAFETY: `sysconf` has no preconditions.
        let [ticks, page_bytes] =
            [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        let status = match *from_third.first()? {
            "R" => "running",
            "D" => "disk-sleep",
            "T" | "t" => "stopped",
            "Z" | "X" => "zombie",
            _ => "sleeping",
        };
        Some(Self {
            pid,
            status: status.into(),
            create_time: booted + field(22)? as f64 / ticks as f64,
            num_threads: field(20)?,
            memory_rss: field(24)? * page_bytes as u64,
        })
    }
}
