//! What a session keeps of its snapshots: the trees to diff against, and the text that cursors go on with.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::text::Line;
use super::tree::Tree;
use crate::window::Window;
use crate::{Error, ErrorCode, Result};

const KEPT_BASELINES: usize = 8;
const KEPT_REMAINDERS: usize = 8;

#[derive(Default)]
pub(crate) struct Memory {
    /// The newest first, one for each document or root.
    baselines: VecDeque<(Weak<Window>, Arc<Tree>)>,
    remainders: VecDeque<(String, Arc<Remainder>)>,
}

/// What did not fit a budget, as it was then.
pub(super) struct Remainder {
    pub window: Weak<Window>,
    pub max_chars: usize,
    /// The walk itself saw everything.
    pub complete: bool,
    pub content: Content,
}

pub(super) enum Content {
    Lines(Arc<Tree>, Vec<Line>),
    Markdown(String),
}

impl Memory {
    /// Makes `tree` the one to diff against, and returns the last one of the same document and root.
    pub(super) fn replace_baseline(&mut self, window: &Arc<Window>, tree: Arc<Tree>) -> Option<Arc<Tree>> {
        let is_same = |old: &Tree| old.root == tree.root && Arc::ptr_eq(&old.frames[0], &tree.frames[0]);
        let at = self.baselines.iter().position(|(_, old)| is_same(old));
        let old = at.and_then(|at| self.baselines.remove(at));
        self.baselines.retain(|(window, old)| {
            window.upgrade().is_some_and(|window| window.state().frames.get(&old.frames[0].id).is_some())
        });
        self.baselines.truncate(KEPT_BASELINES - 1);
        self.baselines.push_front((Arc::downgrade(window), tree));
        old.map(|(_, old)| old)
    }

    /// Keeps a remainder, and returns the name for its cursors.
    pub(super) fn keep(&mut self, remainder: Remainder) -> String {
        let name: String = std::iter::once('c').chain((0..6).map(|_| fastrand::digit(36))).collect();
        self.remainders.truncate(KEPT_REMAINDERS - 1);
        self.remainders.push_front((name.clone(), Arc::new(remainder)));
        name
    }

    /// The name, remainder and position that a cursor stands for.
    pub(super) fn resume<'a>(&self, cursor: &'a str) -> Result<(&'a str, Arc<Remainder>, usize)> {
        let parts = cursor.trim().trim_matches('"').split_once('.');
        let (name, position) =
            parts.and_then(|(name, position)| Some((name, position.parse().ok()?))).ok_or_else(bad_cursor)?;
        let (_, remainder) = self.remainders.iter().find(|(kept, _)| kept == name).ok_or_else(|| {
            let message = format!(
                "the cursor is not from one of this session's last {KEPT_REMAINDERS} cut-off replies"
            );
            Error::new(ErrorCode::SnapshotNotFound, message).suggest("Start again without `cursor`.")
        })?;
        Ok((name, remainder.clone(), position))
    }
}

pub(super) fn cursor(name: &str, position: usize) -> String {
    format!("{name}.{position}")
}

pub(super) fn bad_cursor() -> Error {
    Error::invalid("`cursor` is not one that this command gave")
        .suggest("Pass the `cursor` of its last reply.")
}
