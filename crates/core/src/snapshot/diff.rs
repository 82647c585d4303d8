//! The lines that changed between two trees.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::text::{self, Line, Style};
use super::tree::Tree;

/// Past this, the diff is still right but no longer the shortest.
const SEARCH_TIME: Duration = Duration::from_millis(200);

/// Lines of `new` marked `+` (added) or `~` (an element that changed), and lines of `old` marked `-`.
/// A line that has moved, or that only its place tells from others, follows the one now above it, marked `=`.
pub fn changed_lines(old: &Tree, new: &Tree, style: Style) -> Vec<Line> {
    let style = Style { scattered: true, ..style };
    let (before, after) = (text::lines(old, style), text::lines(new, style));
    let keys = |tree, lines: &[Line]| lines.iter().map(|line| key(tree, line)).collect::<Vec<_>>();
    let (old_keys, new_keys) = (keys(old, &before), keys(new, &after));
    let steps = capture_diff_slices_deadline(
        Algorithm::Myers,
        &old_keys,
        &new_keys,
        Some(Instant::now() + SEARCH_TIME),
    );

    let elements = |tree, lines: &[Line]| -> HashSet<_> {
        lines.iter().filter_map(|line| first_element(tree, line)).collect()
    };
    let (old_elements, new_elements) = (elements(old, &before), elements(new, &after));
    let mut old_uses = HashMap::<u64, usize>::new();
    old_keys.iter().for_each(|&key| *old_uses.entry(key).or_default() += 1);
    let new_key_set: HashSet<_> = new_keys.iter().collect();
    let mut changes = Vec::new();
    for (tag, removed, added) in steps.iter().map(|step| step.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            let pairs = before[removed].iter().zip(&after[added]);
            let focused = pairs.filter(|(was, is)| has_focus(new, is) && was.text != is.text);
            changes.extend(focused.map(|(_, line)| marked("~ ", line, line.indent)));
            continue;
        }
        let is_gone =
            |line: &&Line| first_element(old, line).is_none_or(|element| !new_elements.contains(&element));
        let was_shown = |at: usize| old_uses.contains_key(&new_keys[at]);
        let has_moved = |at: usize| !after[at].refs.is_empty() && was_shown(at);
        let has_namesake = |at: usize| {
            before[at].refs.is_empty() && (old_uses[&old_keys[at]] > 1 || new_key_set.contains(&old_keys[at]))
        };
        let is_unplaced = added.clone().next().is_some_and(was_shown)
            || added.clone().any(has_moved)
            || removed.clone().next().is_some_and(has_namesake);
        if let Some(above) = added.start.checked_sub(1).filter(|_| is_unplaced) {
            changes.push(marked("= ", &after[above], after[above].indent));
        }
        let (removed, lines) = (&before[removed], &after[added.clone()]);
        let margin = removed.iter().chain(lines).map(|line| line.indent).min().unwrap_or(0);
        changes.extend(removed.iter().filter(is_gone).map(|line| removal(old, line, margin)));
        changes.extend(added.zip(lines).map(|(at, line)| {
            let was_there = first_element(new, line).is_some_and(|element| old_elements.contains(&element));
            let mut change = marked(if was_there { "~ " } else { "+ " }, line, margin);
            change.text.extend(has_moved(at).then_some(" moved"));
            change
        }));
    }
    changes
}

/// A document and an element in it.
fn element(tree: &Tree, index: usize) -> Option<(&str, u32)> {
    let node = &tree.nodes[index];
    Some((&tree.frames[node.document].id, node.id?))
}

fn first_element<'a>(tree: &'a Tree, line: &Line) -> Option<(&'a str, u32)> {
    element(tree, line.refs.first()?.1)
}

fn has_focus(tree: &Tree, line: &Line) -> bool {
    tree.nodes[line.nodes.clone()].iter().any(|node| node.is("focused"))
}

/// Losing the focus is no news: the line that gains it says so.
fn key(tree: &Tree, line: &Line) -> u64 {
    let mut hasher = DefaultHasher::new();
    if has_focus(tree, line) {
        line.text.replace(" focused", "").hash(&mut hasher)
    } else {
        line.text.hash(&mut hasher)
    }
    line.refs.iter().for_each(|&(_, index)| element(tree, index).hash(&mut hasher));
    hasher.finish()
}

/// The line after its mark, indented only as far as it is past `margin`.
fn marked(mark: &str, line: &Line, margin: usize) -> Line {
    let mark = mark.to_owned() + &" ".repeat(line.indent - margin);
    let refs = line.refs.iter().map(|&(offset, node)| (offset + mark.len(), node)).collect();
    Line { indent: 0, text: format!("{mark}{}", line.text), refs, nodes: line.nodes.clone() }
}

/// A line of the old tree as plain text, with the refs that it was shown with.
fn removal(old: &Tree, line: &Line, margin: usize) -> Line {
    let mut text = String::new();
    marked("- ", line, margin).write(&mut text, |index| old.number_given(index));
    Line { text: text.split_off(1), ..Line::default() }
}
