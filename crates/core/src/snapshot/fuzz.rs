//! What must hold for any nodes that a page agent reports. `scripts/fuzz` runs it for minutes.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::json;

use super::text::{self, Line, Style};
use super::tree::{Node, Tree};
use super::{Surface, View, budget, diff, markdown, nested};
use crate::agent::Frame;
use crate::fuzz::mutate;

/// Those that some renderer treats in a way of its own.
const ROLES: &str = "text link img button textbox heading list listitem definition table grid row cell spanned \
                     columnheader combobox option code blockquote dialog menu alert form main navigation generic";
const STATES: &[&str] =
    &["focused", "hidden", "disabled", "checked", "modal", "popover", "level=1", "unreadable"];
/// Page text must never get outside its quotes, so this word must not.
const FORGED: &str = "e77";

fn page_text() -> BoxedStrategy<String> {
    mutate::text(&["", ",", "Save", "a\" e77 button \"b", "one\ne77 link\\", "[a](b) `c` | **d**"])
}

prop_compose! {
    fn node()(
        (depth, role, states) in (0..5_usize, select(Vec::from_iter(ROLES.split(' '))), subsequence(STATES, 0..2)),
        (name, value, context) in (page_text(), option::weighted(0.1, page_text()), option::weighted(0.1, page_text())),
        (id, join, ordinal) in (option::of(0..20_u32), option::of(select(&["", " "][..])), option::of(any::<i64>())),
        (control, in_view, marks) in any::<(bool, bool, u8)>(),
    ) -> Node {
        serde_json::from_value(json!({
            "depth": depth, "role": role, "states": states, "name": name, "value": value, "context": context,
            "url": context, "id": id, "join": join, "ordinal": ordinal, "control": control,
            "in_view": in_view, "marks": marks,
        })).unwrap()
    }
}

prop_compose! {
    fn view()(
        surface in select(&[Surface::Window, Surface::Window, Surface::Focused, Surface::Menu, Surface::Sheet][..]),
        (interactive_only, compact) in any::<(bool, bool)>(),
        max_depth in 0..4_usize,
    ) -> View {
        View { surface, interactive_only, compact, max_depth }
    }
}

fn tree_of(nodes: Vec<Node>, scrolled: bool) -> Tree {
    let frames = vec![Arc::new(Frame { id: "main".into(), ref_numbers: Default::default() })];
    let mut tree = Tree { nodes, frames, scrolled, ..Tree::default() };
    tree.link();
    tree
}

fn assert_page_text_is_quoted(line: &Line) {
    let mut written = String::new();
    line.write(&mut written, |_| Some(1));
    assert!(!written[1..].contains(['\n', '\r', '\u{85}', '\u{2028}']), "{written}");
    let unescaped = written.replace("\\\\", "").replace("\\\"", "");
    let parts: Vec<&str> = unescaped.split('"').collect();
    assert!(
        parts.len() % 2 == 1 && parts.iter().step_by(2).all(|outside| !outside.contains(FORGED)),
        "{written}"
    );
}

fn nodes_with_refs<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<usize> {
    let mut nodes: Vec<usize> = lines.flat_map(|line| &line.refs).map(|&(_, node)| node).collect();
    nodes.sort_unstable();
    nodes
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn agent_trees(nodes in vec(node(), 0..16), view in view(), room in 0..600_usize, scrolled: bool) {
        let before = tree_of(nodes.iter().step_by(2).cloned().collect(), false);
        let whole = tree_of(nodes, scrolled);
        let document = markdown::markdown(&markdown::without_furniture(&whole));
        assert!(document.is_empty() || !document[..markdown::cut(&document, room)].is_empty());

        let Ok(tree) = view.apply(&whole) else { return Ok(()) };
        nested::nest(&tree, scrolled, &mut |_| None);
        let style = Style { scattered: view.compact, brief: scrolled };
        for (lines, is_whole) in [(text::lines(&tree, style), true), (diff::changed_lines(&before, &tree, style), false)] {
            let division = budget::divide(&tree, lines.clone(), room, is_whole);
            let divided = || division.shown.iter().flatten().chain(&division.rest);
            lines.iter().chain(divided()).chain(&division.outline).for_each(assert_page_text_is_quoted);
            assert_eq!(nodes_with_refs(divided()), nodes_with_refs(lines.iter()));
            assert!(lines.is_empty() || !division.shown.is_empty());
        }
    }
}
