//! Seeing a page. The page agents walk their documents; this stitches, filters and renders what they saw, and
//! hands out refs for the part that the caller is shown.

mod budget;
mod diff;
#[cfg(test)]
mod fuzz;
mod markdown;
mod memory;
mod nested;
mod text;
mod tree;
mod view;

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::memory::Memory;
use self::memory::{Content, Remainder};
pub use self::nested::TreeNode;
use self::text::{Line, Style};
pub use self::tree::Bounds;
pub(crate) use self::tree::Placement;
use self::tree::{Tree, Wanted};
pub use self::view::{Surface, View};
use crate::agent::Agent;
use crate::refs::{Recording, Sighting, Source};
use crate::target::Target;
use crate::window::Window;
use crate::{Call, Error, ErrorCode, Result};

pub const DEFAULT_MAX_CHARS: usize = 20_000;
/// Kept back from a budget for the first line, less its title, and for the line with the cursor.
const FRAMING_CHARS: usize = 100;
const LONGEST_TITLE: usize = 100;
const BEHIND_MODAL: &str = "(the page behind the dialog is left out)";
const OUT_OF_TIME: &str =
    "(the page could not be read in full in the time given: use root, or raise timeout_ms)";
const OUTLINE: &str = "outline of the rest (use a ref as root):";

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Observation {
    pub snapshot_id: String,
    pub window: String,
    pub url: String,
    pub title: String,
    pub ref_count: usize,
    /// False when a limit on characters, depth, nodes or time left something out.
    pub complete: bool,
    /// Pass it as `cursor` to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// With `diff`: whether `text` is the changes, and not the whole tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<TreeNode>,
}

/// What to look at, and how much of it to show.
#[derive(Debug, Default)]
pub struct Request {
    pub root: Option<Target>,
    pub view: View,
    pub bounds: bool,
    /// 0: no limit.
    pub max_chars: usize,
}

struct Capture {
    whole: Arc<Tree>,
    window: Arc<Window>,
    /// The last capture of the same document and root.
    before: Option<Arc<Tree>>,
}

impl Capture {
    /// The tree becomes what the next diff compares with.
    fn keep(call: &Call, (tree, agent): (Tree, Agent)) -> Self {
        let whole = Arc::new(tree);
        let before = call.session.seen.lock().replace_baseline(&agent.window, whole.clone());
        Self { whole, window: agent.window, before }
    }
}

impl Request {
    fn walk(&self, call: &Call) -> Result<(Tree, Agent)> {
        let view_above = (self.max_chars > 0).then_some(self.max_chars);
        let wanted = Wanted { reading: false, refs: true, bounds: self.bounds, view_above };
        Tree::capture(call, self.root.as_ref(), wanted)
    }

    fn has_own_root(&self) -> bool {
        self.root.is_some() || self.view.surface != Surface::Window
    }

    /// The tree format.
    pub fn tree(&self, call: &Call) -> Result<Observation> {
        let Capture { whole, window, .. } = Capture::keep(call, self.walk(call)?);
        let mut tree = self.view.apply(&whole)?;
        if self.max_chars > 0 && tree.nodes.iter().map(nested::cost).sum::<usize>() > self.max_chars {
            let mut spent = 0;
            let fitting = tree.filtered(|_, node| {
                spent += nested::cost(node);
                spent <= self.max_chars
            });
            tree = Cow::Owned(Tree { complete: false, ..fitting });
        }
        Ok(Showing::record(call, &tree, &window, |showing| {
            let nested = nested::nest(&tree, self.has_own_root(), &mut |index| showing.full_ref(index));
            Observation { tree: Some(nested), ..showing.observation() }
        }))
    }

    /// The tree format without refs, and whether it is complete. The session keeps nothing of it.
    pub fn tree_without_refs(&self, call: &Call) -> Result<(TreeNode, bool)> {
        let (whole, _) =
            Tree::capture(call, self.root.as_ref(), Wanted { bounds: self.bounds, ..Wanted::default() })?;
        let tree = self.view.apply(&whole)?;
        Ok((nested::nest(&tree, self.has_own_root(), &mut |_| None), tree.complete))
    }

    /// The text format. With `diff`, only what changed since the last snapshot, unless the whole is shorter.
    pub fn text(&self, call: &Call, diff: bool) -> Result<Observation> {
        self.text_of(call, Capture::keep(call, self.walk(call)?), diff)
    }

    fn text_of(
        &self,
        call: &Call,
        Capture { whole, window, before }: Capture,
        diff: bool,
    ) -> Result<Observation> {
        let tree = match self.view.apply(&whole)? {
            Cow::Borrowed(_) => whole.clone(),
            Cow::Owned(tree) => Arc::new(tree),
        };
        let style = Style {
            scattered: self.view.interactive_only || self.view.compact,
            brief: self.max_chars > 0 && self.root.is_none(),
        };
        let lines = text::lines(&tree, style);
        let before = before.filter(|before| diff && before.complete && whole.complete);
        let changes = before.as_ref().and_then(|before| self.view.apply(before).ok());
        let changes = changes.map(|before| diff::changed_lines(&before, &tree, style));
        let changes = changes.filter(|changes| changes.is_empty() || cost(changes) < cost(&lines));
        let is_diff = changes.is_some();

        let mut heading = String::new();
        match &changes {
            Some(changes) => heading.push_str(if changes.is_empty() { " no changes" } else { " changes" }),
            None if tree.title.is_empty() => {}
            None => {
                let longest =
                    if self.max_chars == 0 { LONGEST_TITLE } else { LONGEST_TITLE.min(self.max_chars / 10) };
                heading.push(' ');
                text::quote(&mut heading, &tree.title.chars().take(longest).collect::<String>());
            }
        }
        for (note, holds) in
            [(BEHIND_MODAL, tree.omitted && !self.has_own_root()), (OUT_OF_TIME, !whole.complete)]
        {
            if holds {
                heading.extend(["\n", note]);
            }
        }
        let lines = changes.unwrap_or(lines);
        let room = self.max_chars.saturating_sub(FRAMING_CHARS + heading.chars().count());
        let division = if self.max_chars == 0 || cost(&lines) <= room {
            budget::Division::whole(lines)
        } else {
            budget::divide(&tree, lines, room.saturating_sub(OUTLINE.len()), !is_diff)
        };

        let mut observation = Showing::record(call, &tree, &window, |showing| {
            let mut text = format!("snapshot {}{heading}", showing.recording.snapshot_id());
            for line in &division.shown {
                match line {
                    Some(line) => showing.write(&mut text, line),
                    None => text.push_str("\n…"),
                }
            }
            if !division.outline.is_empty() {
                text.extend(["\n", OUTLINE]);
                division.outline.iter().for_each(|entry| showing.write(&mut text, entry));
            }
            let observation =
                Observation { text: Some(text), diff: diff.then_some(is_diff), ..showing.observation() };
            if is_diff {
                showing.carry_over(&division.rest);
            }
            observation
        });
        if !division.rest.is_empty() {
            let left = division.rest.len();
            let (complete, content) = (tree.complete, Content::Lines(tree, division.rest));
            let remainder =
                Remainder { window: Arc::downgrade(&window), max_chars: self.max_chars, complete, content };
            observation.continue_at(memory::cursor(&call.session.seen.lock().keep(remainder), 0), left);
        }
        Ok(observation)
    }
}

impl Observation {
    fn continue_at(&mut self, cursor: String, lines_left: usize) {
        if let Some(text) = &mut self.text {
            text.push_str(&format!("\n({lines_left} more lines: go on with cursor {cursor})"));
        }
        (self.complete, self.cursor) = (false, Some(cursor));
    }
}

fn cost(lines: &[Line]) -> usize {
    lines.iter().map(Line::cost).sum()
}

/// The next lines of a snapshot that did not fit its budget.
pub fn resume(call: &Call, cursor: &str, max_chars: Option<usize>) -> Result<Observation> {
    let (name, remainder, start) = call.session.seen.lock().resume(cursor)?;
    let Content::Lines(tree, lines) = &remainder.content else { return Err(memory::bad_cursor()) };
    let lines = lines.get(start..).ok_or_else(memory::bad_cursor)?;
    let window =
        remainder.window.upgrade().filter(|window| window.state().frames.get(&tree.frames[0].id).is_some());
    let window = window.ok_or_else(|| {
        Error::new(ErrorCode::StaleRef, "the cursor is from a page that has since been left")
            .suggest("Take a new snapshot.")
    })?;
    let count = budget::lines_that_fit(lines, max_chars.unwrap_or(remainder.max_chars), FRAMING_CHARS);
    let mut observation = Showing::record(call, tree, &window, |showing| {
        let mut text = format!("snapshot {} continued", showing.recording.snapshot_id());
        lines[..count].iter().for_each(|line| showing.write(&mut text, line));
        Observation { text: Some(text), complete: remainder.complete, ..showing.observation() }
    });
    if count < lines.len() {
        observation.continue_at(memory::cursor(name, start + count), lines.len() - count);
    }
    Ok(observation)
}

/// What changed in the call's window since its last snapshot, as text with usable refs.
pub fn changes(call: &Call) -> Result<Observation> {
    usual_request().text(call, true)
}

/// [`changes`], if they are still wanted once the page has been read. If not, nothing is kept.
pub(crate) fn changes_if(call: &Call, is_wanted: impl FnOnce() -> bool) -> Result<Option<Observation>> {
    let request = usual_request();
    let walked = request.walk(call)?;
    is_wanted().then(|| request.text_of(call, Capture::keep(call, walked), true)).transpose()
}

fn usual_request() -> Request {
    Request { max_chars: DEFAULT_MAX_CHARS, ..Request::default() }
}

/// An element that was given a ref.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Labelled {
    pub ref_id: String,
    pub role: String,
    pub name: String,
    pub bounds: Bounds,
}

/// The controls of the call's window, in every frame, with refs and bounds. With `in_view`, only those on screen.
pub fn controls(call: &Call, in_view: bool) -> Result<Vec<Labelled>> {
    let wanted = Wanted { reading: false, refs: true, bounds: true, view_above: in_view.then_some(0) };
    let found = labelled(call, wanted, |tree, index| {
        let node = &tree.nodes[index];
        (node.control && !node.is("hidden") && (node.in_view || !in_view)).then_some(())
    })?;
    Ok(found.into_iter().map(|((), control)| control).collect())
}

/// The dialogs, menus, popovers and alerts that are open in the call's window.
pub fn surfaces(call: &Call) -> Result<Vec<(Surface, Labelled)>> {
    labelled(call, Wanted { refs: true, bounds: true, ..Wanted::default() }, Surface::of)
}

fn labelled<T>(
    call: &Call,
    wanted: Wanted,
    pick: impl Fn(&Tree, usize) -> Option<T>,
) -> Result<Vec<(T, Labelled)>> {
    let (tree, agent) = Tree::capture(call, None, wanted)?;
    Ok(Showing::record(call, &tree, &agent.window, |showing| {
        let label = |(index, node): (usize, &tree::Node)| {
            let picked = pick(&tree, index)?;
            let (role, name, bounds) = (node.role.clone(), node.name.clone(), node.bounds?);
            Some((picked, Labelled { ref_id: showing.full_ref(index)?, role, name, bounds }))
        };
        tree.nodes.iter().enumerate().filter_map(label).collect()
    }))
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Reading {
    /// Markdown.
    pub text: String,
    /// False when a limit on characters, nodes or time left something out.
    pub complete: bool,
    /// Pass it as `cursor` to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

/// The content of the call's window, or of `root`, as Markdown.
pub fn read(call: &Call, root: Option<&Target>, max_chars: usize) -> Result<Reading> {
    let (tree, agent) = Tree::capture(call, root, Wanted { reading: true, ..Wanted::default() })?;
    let tree = if root.is_some() { tree } else { markdown::without_furniture(&tree) };
    let text = markdown::markdown(&tree);
    if markdown::cut(&text, max_chars) == text.len() {
        return Ok(Reading { text, complete: tree.complete, cursor: None });
    }
    let window = Arc::downgrade(&agent.window);
    let remainder =
        Remainder { window, max_chars, complete: tree.complete, content: Content::Markdown(text) };
    let name = call.session.seen.lock().keep(remainder);
    read_on(call, &memory::cursor(&name, 0), None)
}

/// The next part of Markdown that did not fit its budget.
pub fn read_on(call: &Call, cursor: &str, max_chars: Option<usize>) -> Result<Reading> {
    let (name, remainder, start) = call.session.seen.lock().resume(cursor)?;
    let Content::Markdown(whole) = &remainder.content else { return Err(memory::bad_cursor()) };
    let rest = whole.get(start..).ok_or_else(memory::bad_cursor)?;
    let length = markdown::cut(rest, max_chars.unwrap_or(remainder.max_chars));
    let cursor = (length < rest.len()).then(|| memory::cursor(name, start + length));
    Ok(Reading { text: rest[..length].to_owned(), complete: remainder.complete && cursor.is_none(), cursor })
}

/// A tree whose nodes are being shown, each of which then gets its ref.
struct Showing<'a> {
    tree: &'a Tree,
    window: &'a Window,
    recording: Recording<'a>,
    ref_count: usize,
}

impl Showing<'_> {
    fn record<T>(call: &Call, tree: &Tree, window: &Arc<Window>, show: impl FnOnce(&mut Showing) -> T) -> T {
        let source = |frame| Source { window: Arc::downgrade(window), frame };
        let mut refs = call.session.refs.lock();
        let recording = refs.record(tree.frames.iter().cloned().map(source).collect());
        show(&mut Showing { tree, window, recording, ref_count: 0 })
    }

    fn number(&mut self, index: usize) -> Option<u32> {
        let node = &self.tree.nodes[index];
        let sighting = Sighting { id: node.id?, walk: node.walk };
        self.ref_count += 1;
        Some(self.recording.add(node.document, sighting))
    }

    fn full_ref(&mut self, index: usize) -> Option<String> {
        self.number(index).map(|number| self.recording.full_ref(number).to_string())
    }

    fn write(&mut self, text: &mut String, line: &Line) {
        line.write(text, |index| self.number(index));
    }

    /// After a diff, the refs of lines that did not change are as good as shown again.
    fn carry_over(&mut self, changed_but_unshown: &[Line]) {
        let mut unchanged = vec![true; self.tree.nodes.len()];
        changed_but_unshown
            .iter()
            .flat_map(|line| &line.refs)
            .for_each(|&(_, index)| unchanged[index] = false);
        for index in (0..unchanged.len()).filter(|&index| unchanged[index]) {
            if self.tree.number_given(index).is_some() {
                self.number(index);
            }
        }
    }

    fn observation(&self) -> Observation {
        Observation {
            snapshot_id: self.recording.snapshot_id().to_owned(),
            window: self.window.id.clone(),
            url: self.tree.url.clone(),
            title: self.tree.title.clone(),
            ref_count: self.ref_count,
            complete: self.tree.complete,
            ..Observation::default()
        }
    }
}
