//! Fitting lines into a budget: what is in view first, an outline of the rest, and the order to go on in.

use super::text::{self, Line};
use super::tree::Tree;

/// The outline may take one part in this many.
const OUTLINE_SHARE: usize = 6;
const LONGEST_OUTLINE_NAME: usize = 60;
const LONGEST_LINE: usize = 4000;
/// A budget too small for anything still makes progress.
const SHORTEST_LINE: usize = 24;
/// What the mark for skipped lines costs.
const GAP_CHARS: usize = 2;

pub struct Division {
    /// In document order. None stands for lines that are skipped.
    pub shown: Vec<Option<Line>>,
    pub outline: Vec<Line>,
    /// From the end of what is shown to the end of the page, then from the top.
    pub rest: Vec<Line>,
}

impl Division {
    pub fn whole(lines: Vec<Line>) -> Self {
        Self { shown: lines.into_iter().map(Some).collect(), outline: Vec::new(), rest: Vec::new() }
    }
}

/// How many of the lines fit, with `reserved` characters kept back: at least one. 0 is no limit.
pub fn lines_that_fit(lines: &[Line], max_chars: usize, reserved: usize) -> usize {
    let mut spent = reserved;
    let overflows = |line: &Line| {
        spent += line.cost();
        max_chars > 0 && spent > max_chars
    };
    lines.iter().position(overflows).map_or(lines.len(), |count| count.max(1))
}

pub fn divide(tree: &Tree, lines: Vec<Line>, room: usize, with_outline: bool) -> Division {
    let limit = (room / 2).clamp(SHORTEST_LINE, LONGEST_LINE);
    let lines: Vec<Line> = lines
        .into_iter()
        .flat_map(|line| if line.cost() > limit { line.split(limit) } else { vec![line] })
        .collect();
    let mut outline = if with_outline { outline(tree, room / OUTLINE_SHARE) } else { Vec::new() };
    let mut left = room.saturating_sub(outline.iter().map(Line::cost).sum::<usize>() + GAP_CHARS);

    let in_view =
        |line: &Line| with_outline && tree.nodes[line.nodes.clone()].iter().any(|node| node.in_view);
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for index in (0..lines.len()).filter(|&index| in_view(&lines[index])) {
        match runs.last_mut() {
            // A line or two out of view, such as a hidden control, does not end a run.
            Some(run) if index - run.end < 4 => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    let cost_of = |run: &std::ops::Range<usize>| lines[run.clone()].iter().map(Line::cost).sum::<usize>();
    let main =
        runs.iter().max_by_key(|run| cost_of(run)).filter(|_| tree.scrolled).map_or(0, |run| run.start);

    let mut chosen = vec![false; lines.len()];
    let mut choose = |range: std::ops::Range<usize>, left: &mut usize, at_least_one: bool| {
        for index in range.clone() {
            let cost = if chosen[index] {
                0
            } else {
                lines[index].cost() + if index == range.start { GAP_CHARS } else { 0 }
            };
            if cost > *left && !(at_least_one && index == range.start) {
                return false;
            }
            (chosen[index], *left) = (true, left.saturating_sub(cost));
        }
        true
    };
    choose(main..(main + 1).min(lines.len()), &mut left, true);
    let main_run = runs.iter().find(|run| run.start == main).cloned();
    let all_in_view = main_run.into_iter().chain(runs).all(|run| choose(run, &mut left, false));
    if all_in_view && choose(main..lines.len(), &mut left, false) {
        choose(0..main, &mut left, false);
    }

    let mut node_shown = vec![false; tree.nodes.len()];
    let (mut shown, mut before, mut rest) = (Vec::new(), Vec::new(), Vec::new());
    let last_chosen = chosen.iter().rposition(|&is_chosen| is_chosen).unwrap_or(0);
    for (index, line) in lines.into_iter().enumerate() {
        if chosen[index] {
            if with_outline {
                node_shown[line.nodes.clone()].fill(true);
            }
            shown.push(Some(line));
            continue;
        }
        if index < last_chosen && !matches!(shown.last(), Some(None)) {
            shown.push(None);
        }
        if index < main { before.push(line) } else { rest.push(line) }
    }
    rest.append(&mut before);
    outline.retain(|entry| !node_shown[entry.nodes.start]);
    Division { shown, outline, rest }
}

/// Landmarks and headings, as many levels as fit. Of the first level that does not, an even sample.
fn outline(tree: &Tree, mut room: usize) -> Vec<Line> {
    let mut ranks: [Vec<Line>; 9] = Default::default();
    for (index, node) in
        tree.nodes.iter().enumerate().filter(|(_, node)| node.id.is_some() && !node.is("hidden"))
    {
        let rank = match &*node.role {
            "banner" | "complementary" | "contentinfo" | "dialog" | "main" | "navigation" | "search" => 0,
            "heading" => node.level().unwrap_or(2).clamp(1, 6),
            "form" | "grid" | "iframe" | "region" | "table" | "tabpanel" | "tree" | "treegrid" => 7,
            "article" | "feed" | "log" | "list" => 8,
            _ => continue,
        };
        ranks[rank].push(text::outline_entry(tree, index, LONGEST_OUTLINE_NAME));
    }
    let mut entries = Vec::new();
    for rank in ranks {
        let step = rank.iter().map(Line::cost).sum::<usize>().div_ceil(room.max(1)).max(1);
        for entry in rank.into_iter().step_by(step) {
            if let Some(less) = room.checked_sub(entry.cost()) {
                room = less;
                entries.push(entry);
            }
        }
        if step > 1 {
            break;
        }
    }
    entries.sort_by_key(|entry| entry.nodes.start);
    entries
}
