//! A window's tree as one array.

use std::collections::VecDeque;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use agent_dock_core::snapshot::{Request, TreeNode, View};

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;
use crate::observe::AdRect;
use crate::owned::AdOwner;
use crate::window::AdExactWindowInfo;

#[repr(C)]
pub struct AdTreeOptions {
    /// An AdSnapshotSurface.
    surface: i32,
    /// 0: no limit.
    max_depth: u8,
    include_bounds: bool,
    interactive_only: bool,
    compact: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdNode {
    /// An ARIA role, or "text".
    role: Text,
    /// This and the next two are null where the node has none.
    name: Text,
    value: Text,
    description: Text,
    states: *const *const c_char,
    state_count: usize,
    bounds: AdRect,
    has_bounds: bool,
    /// -1 for the root.
    parent_index: i32,
    /// Its children are nodes[child_start] to nodes[child_start + child_count - 1].
    child_start: u32,
    child_count: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct AdNodeTree {
    /// Breadth first, from the root.
    nodes: *const AdNode,
    count: usize,
    /// False when a limit on depth, nodes or time left something out.
    complete: bool,
    owner: *mut AdOwner,
}

fn flatten(root: TreeNode, owner: &mut AdOwner) -> Vec<AdNode> {
    let mut nodes = Vec::new();
    let mut waiting = VecDeque::from([(root, -1)]);
    while let Some((node, parent_index)) = waiting.pop_front() {
        let index = nodes.len();
        let (states, state_count) = owner.texts(node.states);
        nodes.push(AdNode {
            role: owner.text(node.role),
            name: owner.optional_text(node.name),
            value: owner.optional_text(node.value),
            description: owner.optional_text(node.description),
            states,
            state_count,
            bounds: node.bounds.map(Into::into).unwrap_or_default(),
            has_bounds: node.bounds.is_some(),
            parent_index,
            child_start: (index + 1 + waiting.len()) as u32,
            child_count: node.children.len() as u32,
        });
        waiting.extend(node.children.into_iter().map(|child| (child, index as i32)));
    }
    nodes
}

/// Reads a window's tree. It hands out no refs, and the session keeps nothing of it. Free `out` with
/// ad_free_tree.
#[unsafe(no_mangle)]
pub extern "C" fn ad_get_tree_exact(
    adapter: *const AdAdapter,
    window: Option<&AdExactWindowInfo>,
    options: Option<&AdTreeOptions>,
    out: Option<&mut MaybeUninit<AdNodeTree>>,
) -> AdResult {
    boundary::output(out, || {
        let &AdTreeOptions { surface, max_depth, include_bounds, interactive_only, compact } =
            convert::required(options, "options")?;
        let surface = convert::variant(surface, "options.surface")?;
        let view = View { surface, interactive_only, compact, max_depth: max_depth.into() };
        let request = Request { view, bounds: include_bounds, ..Request::default() };
        let (root, complete) = AdExactWindowInfo::read(window)?
            .with_call(&ADAPTERS.get(adapter)?.session, |call| request.tree_without_refs(call))?;
        let mut owner = AdOwner::default();
        let nodes = flatten(root, &mut owner);
        let (nodes, count) = owner.array(nodes);
        Ok(AdNodeTree { nodes, count, complete, owner: owner.keep() })
    })
}

/// Frees a tree's nodes and zeroes it.
#[unsafe(no_mangle)]
pub extern "C" fn ad_free_tree(tree: Option<&mut AdNodeTree>) {
    AdOwner::free(tree, |tree| tree.owner);
}

/// The library's sizeof(AdTreeOptions).
#[unsafe(no_mangle)]
pub extern "C" fn ad_tree_options_size() -> usize {
    size_of::<AdTreeOptions>()
}
