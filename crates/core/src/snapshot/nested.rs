//! The tree format.

use schemars::JsonSchema;
use serde::Serialize;

use super::tree::{Bounds, Node, Tree};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct TreeNode {
    /// An ARIA role, or `text`.
    pub role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ref_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What tells it from controls with the same role and name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<String>,
    /// The commands that apply to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub available_actions: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<TreeNode>,
}

/// The tree under one root: the node that was asked for, or else the document.
pub(super) fn nest(
    tree: &Tree,
    has_own_root: bool,
    ref_of: &mut dyn FnMut(usize) -> Option<String>,
) -> TreeNode {
    let mut children = nest_all(tree, 0..tree.nodes.len(), ref_of);
    if has_own_root && children.len() == 1 {
        return children.remove(0);
    }
    let name = Some(tree.title.clone()).filter(|title| !title.is_empty());
    TreeNode { role: "document".into(), name, children, ..TreeNode::default() }
}

fn nest_all(
    tree: &Tree,
    range: std::ops::Range<usize>,
    ref_of: &mut dyn FnMut(usize) -> Option<String>,
) -> Vec<TreeNode> {
    let shown = tree.outermost(range).filter(|&index| tree.nodes[index].role != "spanned");
    shown
        .map(|index| {
            let node = &tree.nodes[index];
            let mut nested = TreeNode {
                role: node.role.clone(),
                name: Some(node.name.clone()).filter(|name| !name.is_empty()),
                ref_id: node.has_ref().then(|| ref_of(index)).flatten(),
                value: node.value.clone(),
                description: node.description.clone().or_else(|| node.placeholder.clone()),
                context: node.context.clone(),
                states: node.states.clone(),
                available_actions: actions(node),
                bounds: node.bounds,
                children: nest_all(tree, tree.descendants(index), ref_of),
            };
            let is_plain_text = |only: &mut TreeNode| only.role == "text" && only.states.is_empty();
            if node.is_cell() && nested.name.is_none() && nested.children.len() == 1 {
                nested.name = nested.children.pop_if(is_plain_text).and_then(|text| text.name);
            }
            nested
        })
        .collect()
}

/// About how many characters of JSON a node takes.
pub(super) fn cost(node: &Node) -> usize {
    let optional = [&node.value, &node.description, &node.context];
    let texts = optional.into_iter().flatten().chain(&node.states).chain([&node.role, &node.name]);
    let fixed = if node.has_ref() { 90 } else { 15 } + if node.bounds.is_some() { 60 } else { 0 };
    fixed + texts.map(|text| text.chars().count() + 12).sum::<usize>()
}

fn actions(node: &Node) -> Vec<&'static str> {
    let mut actions = Vec::new();
    if node.control && !node.is("disabled") && !node.is("inert") {
        actions.push("click");
        actions.extend_from_slice(match &*node.role {
            _ if node.is("readonly") => &[],
            _ if node.is("type=file") => &["upload"],
            "textbox" | "searchbox" | "spinbutton" => &["fill", "type", "clear"],
            "slider" => &["fill"],
            "combobox" | "listbox" => &["select"],
            "radio" | "menuitemradio" => &["check"],
            _ if node.is("checked") || node.is("unchecked") || node.is("mixed") => {
                &["check", "uncheck", "toggle"]
            }
            _ => &[],
        });
        actions.extend(node.is("collapsed").then_some("expand"));
        actions.extend(node.is("expanded").then_some("collapse"));
    }
    actions.extend(node.is("scrollable").then_some("scroll"));
    actions
}
