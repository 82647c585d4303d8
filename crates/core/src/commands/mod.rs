//! The command table. Each family lists its own commands.

pub mod act;
pub mod batch;
pub mod debug;
mod dom;
pub mod eval;
pub mod navigate;
pub mod page_exec;
pub mod picture;
pub mod see;
mod serving;
pub mod state;
pub mod wait;
pub mod windows;

use once_cell::sync::Lazy;

use crate::command::CommandSpec;
use crate::{Result, arguments};

static TABLE: Lazy<Vec<CommandSpec>> = Lazy::new(|| {
    let families = [
        navigate::commands(),
        see::commands(),
        act::commands(),
        eval::commands(),
        picture::commands(),
        wait::commands(),
        windows::commands(),
        debug::commands(),
        state::commands(),
        page_exec::commands(),
        batch::commands(),
    ];
    families.into_iter().flatten().collect()
});

/// Steps of the servers' own routes. A host can call them by name; no table, tool or batch offers them.
static UNLISTED: Lazy<Vec<CommandSpec>> =
    Lazy::new(|| dom::commands().into_iter().chain(serving::commands()).collect());

pub(crate) fn unlisted(name: &str) -> Option<&'static CommandSpec> {
    UNLISTED.iter().find(|spec| spec.name == name)
}

pub fn all() -> &'static [CommandSpec] {
    &TABLE
}

pub fn find(name: &str) -> Result<&'static CommandSpec> {
    let found = all().iter().find(|spec| spec.name == name);
    found.ok_or_else(|| arguments::unknown("command", name, all().iter().map(|spec| spec.name)))
}
