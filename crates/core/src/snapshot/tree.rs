//! What the page agents saw, with the frames stitched together: a flat list in document order.

use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::{Agent, Frame};
use crate::target::{Query, Target};
use crate::{Call, ErrorCode, Result};

/// Deeper nodes become siblings, so that nothing which recurses over a tree (our renderers, a caller's JSON
/// parser) can run out of stack.
const DEEPEST: usize = 48;
/// The share of the time left that a walk may spend. The rest is for sending and rendering what it found.
const WALK_SHARE: f64 = 0.4;

/// A box in the window's viewport, in CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Where a frame's viewport lies in another.
#[derive(Debug, Clone, Copy, Deserialize)]
pub(crate) struct Placement {
    x: f64,
    y: f64,
    scale: f64,
}

impl Placement {
    const TOP: Self = Self { x: 0.0, y: 0.0, scale: 1.0 };

    /// Where the agent's frame lies in the window.
    pub fn of(call: &Call, agent: &Agent) -> Result<Self> {
        let (mut placement, mut inner) = (Self::TOP, agent.clone());
        while let Some(outer) = inner.parent()? {
            let frame = serde_json::json!({ "frame": inner.frame.id });
            placement = outer.call::<Self>(call, "placeFrame", frame)?.around(placement);
            inner = outer;
        }
        Ok(placement)
    }

    fn around(self, inner: Self) -> Self {
        Self {
            x: self.x + inner.x * self.scale,
            y: self.y + inner.y * self.scale,
            scale: self.scale * inner.scale,
        }
    }

    pub fn apply(self, inner: Bounds) -> Bounds {
        let round = |pixels: f64| (pixels * 100.0).round() / 100.0;
        Bounds {
            x: round(self.x + inner.x * self.scale),
            y: round(self.y + inner.y * self.scale),
            width: round(inner.width * self.scale),
            height: round(inner.height * self.scale),
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct ChildFrame {
    id: String,
    placement: Placement,
    background: Option<String>,
}

/// The page agent's `SeenNode`, which documents the fields.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub depth: usize,
    pub role: String,
    pub name: String,
    pub join: Option<String>,
    pub value: Option<String>,
    pub description: Option<String>,
    pub placeholder: Option<String>,
    pub states: Vec<String>,
    pub id: Option<u32>,
    pub control: bool,
    pub notice: bool,
    pub context: Option<String>,
    pub ordinal: Option<i64>,
    pub url: Option<String>,
    pub marks: u8,
    pub frame: Option<Box<ChildFrame>>,
    pub in_view: bool,
    pub bounds: Option<Bounds>,
    /// An index into [`Tree::frames`].
    #[serde(skip)]
    pub document: usize,
    /// Which of that document's walks saw it.
    #[serde(skip)]
    pub walk: u32,
    /// The index just past its last descendant.
    #[serde(skip)]
    pub end: usize,
    /// `max_depth` has cut off its children.
    #[serde(skip)]
    pub cut: bool,
}

impl Node {
    pub fn is(&self, state: &str) -> bool {
        self.states.iter().any(|held| held == state)
    }

    pub fn is_text(&self) -> bool {
        self.role == "text"
    }

    pub fn is_cell(&self) -> bool {
        matches!(&*self.role, "cell" | "gridcell" | "columnheader" | "rowheader" | "spanned")
    }

    /// A heading's level.
    pub fn level(&self) -> Option<usize> {
        self.states.iter().find_map(|state| state.strip_prefix("level=")?.parse().ok())
    }

    /// Headings have an id for the outline's sake, and go without a ref elsewhere.
    pub fn has_ref(&self) -> bool {
        self.id.is_some() && (self.role != "heading" || self.control || self.cut)
    }
}

/// What to ask of the walk.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Wanted {
    /// For Markdown.
    pub reading: bool,
    /// Give ids to the nodes that can have refs.
    pub refs: bool,
    pub bounds: bool,
    /// Find out what is in view if the page has more than about this many characters.
    pub view_above: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<'a> {
    #[serde(flatten)]
    wanted: Wanted,
    target: Option<&'a Query>,
    background: Option<&'a str>,
    budget_ms: f64,
}

#[derive(Deserialize)]
struct Walked {
    walk: u32,
    nodes: Vec<Node>,
    complete: bool,
    omitted: bool,
    scrolled: bool,
    root: Option<u32>,
    title: String,
    url: String,
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The first is the one that the walk began in.
    pub frames: Vec<Arc<Frame>>,
    /// The element that the walk began at, if not the whole window.
    pub root: Option<u32>,
    pub title: String,
    pub url: String,
    /// No time or node budget ran out.
    pub complete: bool,
    /// Content behind a modal dialog is left out.
    pub omitted: bool,
    /// The page, or a region in it, is not at its top.
    pub scrolled: bool,
}

impl Tree {
    /// Walks the call's window, or `root`, with the frames in it. Also gives the agent that it began with.
    pub fn capture(call: &Call, root: Option<&Target>, wanted: Wanted) -> Result<(Self, Agent)> {
        let from = |agent: &Agent, target: Option<&Query>| {
            let walked = walk(call, agent, wanted, target, Some("rgb(255, 255, 255)"))?;
            let placement = if wanted.bounds { Placement::of(call, agent)? } else { Placement::TOP };
            Ok((Self::stitch(call, agent, wanted, walked, placement)?, agent.clone()))
        };
        if let Some(root) = root {
            return root.attempt(call, |located| from(&located.agent, Some(&located.query)));
        }
        loop {
            match from(&Agent::main(&call.window()?, &call.deadline)?, None) {
                // The page navigated under the walk, so the next one is the one to show.
                Err(error) if error.code == ErrorCode::StaleRef && !call.deadline.remaining().is_zero() => {}
                result => return result,
            }
        }
    }

    fn stitch(
        call: &Call,
        agent: &Agent,
        wanted: Wanted,
        walked: Walked,
        placement: Placement,
    ) -> Result<Self> {
        struct Open {
            nodes: std::vec::IntoIter<Node>,
            document: usize,
            walk: u32,
            placement: Placement,
            /// The node of the frame element.
            holder: Option<usize>,
        }
        let Walked { walk, nodes, complete, omitted, scrolled, root, title, url } = walked;
        let frames = vec![agent.frame.clone()];
        let mut tree = Self {
            nodes: Vec::with_capacity(nodes.len()),
            frames,
            root,
            title,
            url,
            complete,
            omitted,
            scrolled,
        };
        let mut open = vec![Open { nodes: nodes.into_iter(), document: 0, walk, placement, holder: None }];
        while let Some(current) = open.last_mut() {
            let Some(mut node) = current.nodes.next() else {
                open.pop();
                continue;
            };
            (node.document, node.walk) = (current.document, current.walk);
            node.bounds = node.bounds.map(|bounds| current.placement.apply(bounds));
            if let Some(holder) = current.holder {
                inherit(&mut node, &tree.nodes[holder]);
            }
            node.depth = node.depth.min(DEEPEST);
            if let Some(child) = node.frame.take() {
                match walk_child(call, agent, wanted, &child)? {
                    Some((frame, inner)) => {
                        tree.complete &= inner.complete;
                        tree.omitted |= inner.omitted;
                        tree.scrolled |= inner.scrolled;
                        let placement = current.placement.around(child.placement);
                        let (document, holder) = (tree.frames.len(), Some(tree.nodes.len()));
                        open.push(Open {
                            nodes: inner.nodes.into_iter(),
                            document,
                            walk: inner.walk,
                            placement,
                            holder,
                        });
                        tree.frames.push(frame);
                    }
                    None => {
                        tree.complete &= !call.deadline.remaining().is_zero();
                        node.states.push("unreadable".into());
                    }
                }
            }
            tree.nodes.push(node);
        }
        tree.link();
        Ok(tree)
    }

    /// Sets each node's `end` from the depths.
    pub fn link(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..=self.nodes.len() {
            let depth = self.nodes.get(index).map(|node| node.depth);
            while let Some(closed) =
                open.pop_if(|last| depth.is_none_or(|depth| self.nodes[*last].depth >= depth))
            {
                self.nodes[closed].end = index;
            }
            open.push(index);
        }
    }

    /// The outermost nodes in a range.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let within = move |index: usize| (index < range.end).then_some(index);
        std::iter::successors(within(range.start), move |&index| within(self.nodes[index].end))
    }

    pub fn descendants(&self, index: usize) -> Range<usize> {
        index + 1..self.nodes[index].end
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.outermost(self.descendants(index))
    }

    /// The ref number that a node's element has, if it has ever been shown.
    pub fn number_given(&self, index: usize) -> Option<u32> {
        let node = &self.nodes[index];
        self.frames[node.document].ref_numbers.lock().get(&node.id?).copied()
    }

    /// A tree of the nodes that `keep` passes. The children of the others take their place.
    pub fn filtered(&self, mut keep: impl FnMut(usize, &Node) -> bool) -> Self {
        let mut nodes = Vec::new();
        let mut open_ends: Vec<usize> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().filter(|&(index, node)| keep(index, node)) {
            while open_ends.pop_if(|end| *end <= index).is_some() {}
            nodes.push(Node { depth: open_ends.len(), ..node.clone() });
            open_ends.push(node.end);
        }
        let Self { frames, title, url, .. } = self;
        let mut tree =
            Self { nodes, frames: frames.clone(), title: title.clone(), url: url.clone(), ..*self };
        tree.link();
        tree
    }
}

fn walk(
    call: &Call,
    agent: &Agent,
    wanted: Wanted,
    target: Option<&Query>,
    background: Option<&str>,
) -> Result<Walked> {
    let budget_ms = call.deadline.remaining().as_secs_f64() * 1000.0 * WALK_SHARE;
    agent.call(call, "walk", Request { wanted, target, background, budget_ms })
}

/// None for a frame that has gone, or for which there is no time.
fn walk_child(
    call: &Call,
    agent: &Agent,
    wanted: Wanted,
    child: &ChildFrame,
) -> Result<Option<(Arc<Frame>, Walked)>> {
    let Some(agent) = agent.other(&child.id).filter(|_| !call.deadline.remaining().is_zero()) else {
        return Ok(None);
    };
    match walk(call, &agent, wanted, None, child.background.as_deref()) {
        Ok(walked) => Ok(Some((agent.frame, walked))),
        Err(error) if matches!(error.code, ErrorCode::StaleRef | ErrorCode::Timeout) => Ok(None),
        Err(error) => Err(error),
    }
}

/// A frame's agent does not know what its own element's document says about it.
fn inherit(node: &mut Node, holder: &Node) {
    node.depth += holder.depth + 1;
    node.in_view &= holder.in_view;
    if !holder.is("focused") {
        node.states.retain(|state| state != "focused");
    }
    for state in ["hidden", "inert"] {
        if holder.is(state) && !node.is(state) {
            node.states.push(state.into());
        }
    }
}
