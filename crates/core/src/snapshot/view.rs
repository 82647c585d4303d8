//! Choosing which nodes to show.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tree::{Node, Tree};
use crate::{Error, ErrorCode, Result};

/// A part of the window that is open over the rest, or holds the focus.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    #[default]
    Window,
    Focused,
    Menu,
    Menubar,
    Sheet,
    Popover,
    Alert,
}

impl Surface {
    /// The kind of open surface that a node is.
    pub(super) fn of(tree: &Tree, index: usize) -> Option<Self> {
        let node = &tree.nodes[index];
        let content = &tree.nodes[tree.descendants(index)];
        match &*node.role {
            _ if node.is("hidden") => None,
            _ if !content.is_empty() && content.iter().all(|inner| inner.is("hidden")) => None,
            "menu" => Some(Self::Menu),
            "menubar" => Some(Self::Menubar),
            "alert" | "alertdialog" => Some(Self::Alert),
            _ if node.is("popover") => Some(Self::Popover),
            "dialog" if node.is("modal") || tree.omitted => Some(Self::Sheet),
            "dialog" | "tooltip" => Some(Self::Popover),
            _ => None,
        }
    }

    fn roots(self, tree: &Tree) -> Vec<usize> {
        let indices = 0..tree.nodes.len();
        if self != Self::Focused {
            let is_sheet = |index: usize| self == Self::Sheet && tree.nodes[index].role == "alertdialog";
            let is_popover = |index: usize| self == Self::Popover && tree.nodes[index].is("popover");
            return indices
                .filter(|&at| Self::of(tree, at) == Some(self) || is_sheet(at) || is_popover(at))
                .collect();
        }
        let Some(focused) = tree.nodes.iter().rposition(|node| node.is("focused")) else { return Vec::new() };
        let holds_focus = |&index: &usize| {
            let node = &tree.nodes[index];
            node.end > focused && (node.role == "form" || Self::of(tree, index).is_some())
        };
        vec![(0..=focused).rev().find(holds_focus).unwrap_or(focused)]
    }

    fn missing(self) -> Error {
        let message = match self {
            Self::Window | Self::Focused => "nothing in the page has the focus",
            Self::Menu => "no menu is open",
            Self::Menubar => "the page has no menu bar",
            Self::Sheet => "no modal dialog is open",
            Self::Popover => "no popover is open",
            Self::Alert => "no alert is showing",
        };
        Error::new(ErrorCode::ElementNotFound, message).suggest("Take a snapshot of the whole window.")
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct View {
    pub surface: Surface,
    pub interactive_only: bool,
    pub compact: bool,
    /// 0: no limit.
    pub max_depth: usize,
}

impl View {
    pub(super) fn apply(self, whole: &Tree) -> Result<Cow<'_, Tree>> {
        let mut tree = Cow::Borrowed(whole);
        if self.surface != Surface::Window {
            let roots = self.surface.roots(&tree);
            if roots.is_empty() {
                return Err(self.surface.missing());
            }
            let mut end = 0;
            tree = Cow::Owned(tree.filtered(|index, node| {
                if roots.binary_search(&index).is_ok() {
                    end = end.max(node.end);
                }
                index < end
            }));
        }
        if self.interactive_only {
            tree = Cow::Owned(only_interactive(&tree));
        }
        if self.compact {
            tree = Cow::Owned(compacted(&tree));
        }
        if self.max_depth > 0 && tree.nodes.iter().any(|node| node.depth >= self.max_depth) {
            let tree = tree.to_mut();
            for (index, node) in tree.nodes.iter_mut().enumerate() {
                node.cut = node.depth + 1 == self.max_depth && node.end > index + 1;
            }
            tree.nodes.retain(|node| node.depth < self.max_depth);
            tree.link();
            tree.complete = false;
        }
        Ok(tree)
    }
}

/// Controls, errors and alerts, inside the dialogs, menus and frames that hold them.
fn only_interactive(tree: &Tree) -> Tree {
    let is_wanted =
        |node: &Node| node.control || node.notice || node.is("scrollable") || node.is("unreadable");
    let mut wanted_before = vec![0];
    for node in &tree.nodes {
        wanted_before.push(wanted_before[wanted_before.len() - 1] + usize::from(is_wanted(node)));
    }
    // The text inside a control is what it is known by.
    let mut control_end = 0;
    tree.filtered(|index, node| {
        if node.control {
            control_end = control_end.max(node.end);
        }
        let is_group = Surface::of(tree, index).is_some()
            || node.role == "iframe"
            || (matches!(&*node.role, "group" | "radiogroup") && !node.name.is_empty());
        is_wanted(node)
            || (index < control_end && !node.name.is_empty())
            || (is_group && wanted_before[node.end] > wanted_before[index])
    })
}

/// Without descriptions, and without the unnamed nodes that only group others.
fn compacted(tree: &Tree) -> Tree {
    let mut tree = tree.filtered(|index, node| {
        let groups = node.end > index + 1 && node.name.is_empty() && node.states.is_empty();
        let is_table = node.is_cell() || matches!(&*node.role, "row" | "table" | "grid" | "treegrid");
        !groups
            || node.control
            || node.notice
            || is_table
            || node.role == "iframe"
            || Surface::of(tree, index).is_some()
    });
    for node in tree.nodes.iter_mut().filter(|node| !node.name.is_empty()) {
        (node.description, node.placeholder) = (None, None);
    }
    tree
}
