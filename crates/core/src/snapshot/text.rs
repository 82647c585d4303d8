//! The text format: one line a node. Everything that a page wrote is inside quotes, and refs are outside them.

use std::fmt::Write;
use std::ops::Range;

use super::tree::{Node, Tree};

/// A drop-down list of every country should not use up a budget.
const OPTIONS_IN_BRIEF: usize = 30;
/// A row with more nodes than this lays out a page; it does not hold data.
const MOST_NODES_IN_A_ROW: usize = 120;
const MOST_LINES_IN_A_CELL: usize = 6;
/// What a ref and the space after it are assumed to cost.
pub const REF_CHARS: usize = 8;

/// Ref numbers are handed out only to lines that are shown, so a line holds their places.
#[derive(Debug, Clone, Default)]
pub struct Line {
    pub indent: usize,
    pub text: String,
    /// The byte offset in `text` of each ref, and its node.
    pub refs: Vec<(usize, usize)>,
    /// The nodes that it shows.
    pub nodes: Range<usize>,
}

impl Line {
    /// At least as many characters as it takes up.
    pub fn cost(&self) -> usize {
        self.indent + self.text.chars().count() + self.refs.len() * REF_CHARS + 1
    }

    pub fn write(&self, out: &mut String, mut number_of: impl FnMut(usize) -> Option<u32>) {
        out.push('\n');
        out.extend(std::iter::repeat_n(' ', self.indent));
        let mut written = 0;
        for &(offset, node) in &self.refs {
            out.push_str(&self.text[written..offset]);
            written = offset;
            if let Some(number) = number_of(node) {
                let _ = write!(out, "e{number} ");
            }
        }
        out.push_str(&self.text[written..]);
    }

    /// Lines of about `limit` characters that say the same, each with its quotes closed.
    pub fn split(self, limit: usize) -> Vec<Self> {
        let blank = Self { indent: self.indent, nodes: self.nodes.clone(), ..Self::default() };
        let mut pieces = Vec::new();
        let mut piece = blank.clone();
        let mut refs = self.refs.iter().peekable();
        let (mut length, mut quoted, mut escaped) = (0, false, false);
        for (offset, character) in self.text.char_indices() {
            if let Some(&(_, node)) = refs.next_if(|(at, _)| *at == offset) {
                piece.refs.push((piece.text.len(), node));
                length += REF_CHARS;
            }
            piece.text.push(character);
            length += 1;
            quoted ^= character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
            let is_full = length >= limit || (character == ' ' && length >= limit - limit / 8);
            let rest = &self.text[offset + character.len_utf8()..];
            if is_full
                && !escaped
                && (quoted || character == ' ')
                && !rest.is_empty()
                && !(quoted && rest.starts_with('"'))
            {
                let quote = if quoted { "\"" } else { "" };
                piece.text.push_str(quote);
                pieces.push(std::mem::replace(&mut piece, Self { text: quote.into(), ..blank.clone() }));
                length = 0;
            }
        }
        pieces.push(piece);
        pieces
    }

    fn word(&mut self, word: &str) {
        self.space();
        self.text.push_str(word);
    }

    fn quote(&mut self, text: &str) {
        self.space();
        quote(&mut self.text, text);
    }

    fn space(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }
}

/// Writes page text so that it can neither end its quotes nor start a line.
pub fn quote(out: &mut String, text: &str) {
    out.push('"');
    let mut rest = text;
    let is_special = |c: char| c.is_control() || matches!(c, '"' | '\\' | '\u{2028}' | '\u{2029}');
    while let Some((at, special)) = rest.char_indices().find(|&(_, c)| is_special(c)) {
        out.push_str(&rest[..at]);
        out.push_str(match special {
            '"' => "\\\"",
            '\\' => "\\\\",
            '\t' => "\\t",
            '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => "\\n",
            _ => " ",
        });
        rest = &rest[at + special.len_utf8()..];
    }
    out.push_str(rest);
    out.push('"');
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    /// Lines will be read without their neighbours, so every twin says what it belongs to.
    pub scattered: bool,
    /// Long drop-down lists are cut short.
    pub brief: bool,
}

pub fn lines(tree: &Tree, style: Style) -> Vec<Line> {
    let mut writer = Writer { tree, style, lines: Vec::with_capacity(tree.nodes.len()) };
    writer.siblings(0..tree.nodes.len(), Place::default());
    writer.lines
}

/// The line that stands for a node in an outline.
pub fn outline_entry(tree: &Tree, index: usize, longest_name: usize) -> Line {
    let node = &tree.nodes[index];
    let mut line = Line { refs: vec![(0, index)], nodes: index..index + 1, ..Line::default() };
    line.word(&kind(node));
    match node.name.char_indices().nth(longest_name) {
        Some((cut, _)) => line.quote(&format!("{}…", &node.name[..cut])),
        None if node.name.is_empty() => {}
        None => line.quote(&node.name),
    }
    line
}

fn kind(node: &Node) -> std::borrow::Cow<'_, str> {
    match (&*node.role, node.level()) {
        ("heading", Some(level)) => format!("h{level}").into(),
        ("generic", _) => ["clickable", "scrollable", "popover", "unreadable"]
            .into_iter()
            .find(|kind| node.is(kind))
            .unwrap_or("group")
            .into(),
        (role, _) => role.into(),
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    indent: usize,
    /// In a list item or a row, which shows what a twin belongs to.
    grouped: bool,
}

struct Writer<'a> {
    tree: &'a Tree,
    style: Style,
    lines: Vec<Line>,
}

impl Writer<'_> {
    fn siblings(&mut self, range: Range<usize>, place: Place) {
        let tree = self.tree;
        for index in tree.outermost(range) {
            self.node(index, place);
        }
    }

    fn node(&mut self, index: usize, place: Place) {
        let tree = self.tree;
        let node = &tree.nodes[index];
        let mut content = tree.descendants(index);
        let inside = Place { indent: place.indent + 1, ..place };
        let is_bare = !node.has_ref() && node.name.is_empty() && node.states.is_empty() && !node.cut;
        match &*node.role {
            "text" if self.is_separator(index) => return,
            "list" if is_bare => return self.siblings(content, place),
            "definition" if is_bare => return self.siblings(content, inside),
            "listitem" if is_bare => return self.item(index, place),
            "table" if self.lays_out(index) => {
                for child in tree.children(index) {
                    let is_row = tree.nodes[child].role == "row" && !tree.nodes[child].has_ref();
                    self.siblings(child + usize::from(is_row)..tree.nodes[child].end, place);
                }
                return;
            }
            _ if is_bare && node.is_cell() => return self.siblings(content, place),
            _ => {}
        }

        let mut line = Line { indent: place.indent, nodes: index..node.end, ..Line::default() };
        let first = tree.nodes.get(index + 1).filter(|_| !content.is_empty());
        let only = first.filter(|_| content.len() == 1);
        if node.role == "row" && self.fits_a_line(index) {
            if !is_bare {
                self.describe(&mut line, index, place);
            }
            self.cells(&mut line, index);
        } else if first.is_some_and(|first| first.role == "option" && !first.control) {
            self.describe(&mut line, index, place);
            self.options(&mut line, index);
        } else if only.is_some_and(|only| only.name == node.name) && !node.has_ref() {
            line.word(&kind(node));
            self.describe(&mut line, index + 1, place);
        } else if only.is_some_and(|only| only.is_text() || !node.has_ref()) && node.name.is_empty() {
            self.describe(&mut line, index, place);
            self.describe(&mut line, index + 1, place);
        } else {
            self.describe(&mut line, index, place);
            // A dialog or region is often named after its heading.
            if first.is_some_and(|first| {
                first.role == "heading" && first.name == node.name && first.end == index + 2 && !first.control
            }) {
                content.start += 1;
            }
            line.nodes.end = content.start;
            self.lines.push(line);
            return self.siblings(content, Place { grouped: place.grouped || node.role == "row", ..inside });
        }
        self.lines.push(line);
    }

    /// Punctuation that only stands between links.
    fn is_separator(&self, index: usize) -> bool {
        let node = &self.tree.nodes[index];
        let is_link = |at: usize| self.tree.nodes.get(at).is_some_and(|other| other.role == "link");
        matches!(&*node.name, "," | "." | ";" | "|" | "·" | "•" | "»" | "›")
            && (is_link(index + 1) || is_link(index.wrapping_sub(1)))
    }

    fn item(&mut self, index: usize, place: Place) {
        let first = self.lines.len();
        self.siblings(self.tree.descendants(index), Place { indent: place.indent + 1, grouped: true });
        let Some(line) = self.lines.get_mut(first) else { return };
        let marker = self.tree.nodes[index].ordinal.map_or("* ".into(), |ordinal| format!("{ordinal}. "));
        line.indent = place.indent;
        line.text.insert_str(0, &marker);
        line.refs.iter_mut().for_each(|(offset, _)| *offset += marker.len());
    }

    /// Whether a table only arranges what is in it: it has no name or headers, and a large row or two.
    fn lays_out(&self, table: usize) -> bool {
        let tree = self.tree;
        let cells = || tree.children(table).flat_map(|row| tree.children(row));
        tree.nodes[table].name.is_empty()
            && tree.nodes[table].states.is_empty()
            && !tree.nodes[table].cut
            && !cells().any(|cell| tree.nodes[cell].role.ends_with("header"))
            && tree.children(table).nth(2).is_none()
            && tree.children(table).any(|row| !self.fits_a_line(row))
    }

    fn fits_a_line(&self, row: usize) -> bool {
        let content = &self.tree.nodes[self.tree.descendants(row)];
        let lines_in = |cell| {
            self.tree.nodes[self.tree.descendants(cell)].iter().filter(|node| node.join.is_none()).count()
        };
        content.len() <= MOST_NODES_IN_A_ROW
            && self.tree.children(row).all(|cell| lines_in(cell) <= MOST_LINES_IN_A_CELL)
            && !content.iter().any(|node| matches!(&*node.role, "row" | "iframe" | "main" | "navigation"))
    }

    fn cells(&self, line: &mut Line, row: usize) {
        let place = Place { indent: 0, grouped: true };
        for cell in self.tree.children(row) {
            line.word("|");
            let mut index = cell;
            while let Some(node) = self.tree.nodes[..self.tree.nodes[cell].end].get(index) {
                if node.has_ref()
                    || !node.name.is_empty()
                    || node.value.is_some()
                    || !node.states.is_empty()
                    || node.cut
                {
                    self.describe(line, index, place);
                }
                let has_options = self.tree.nodes[index + 1..node.end]
                    .first()
                    .is_some_and(|first| first.role == "option" && !first.control);
                if has_options {
                    self.options(line, index);
                }
                index = if has_options { node.end } else { index + 1 };
            }
        }
    }

    fn options(&self, line: &mut Line, select: usize) {
        let options = &self.tree.nodes[self.tree.descendants(select)];
        let shown = if self.style.brief { options.len().min(OPTIONS_IN_BRIEF) } else { options.len() };
        line.word("options");
        for option in &options[..shown] {
            line.quote(&option.name);
            if option.is("disabled") {
                line.word("disabled");
            }
        }
        if shown < options.len() {
            line.word(&format!("and {} more", options.len() - shown));
        }
    }

    /// Writes a node without its children.
    fn describe(&self, line: &mut Line, index: usize, place: Place) {
        let node = &self.tree.nodes[index];
        if node.has_ref() {
            line.space();
            line.refs.push((line.text.len(), index));
        }
        let kind = kind(node);
        // A warning comes before the text that it is about.
        if node.is_text() {
            node.states.iter().for_each(|state| line.word(state));
            line.quote(&node.name);
            return;
        }
        line.word(&kind);
        if !node.name.is_empty() {
            line.quote(&node.name);
        }
        if let Some(value) = node.value.as_ref().filter(|value| !value.is_empty()) {
            line.word("=");
            line.quote(value);
        }
        let is_implied = |state: &str| state == kind || state == "unchecked" || state.starts_with("level=");
        node.states.iter().filter(|state| !is_implied(state)).for_each(|state| line.word(state));
        if let Some(placeholder) = &node.placeholder {
            line.word("placeholder");
            line.quote(placeholder);
        }
        // A description is on the page or in a tooltip, so it is worth its characters only where words are missing.
        if let Some(description) =
            node.description.as_ref().filter(|_| !node.name.chars().any(char::is_alphanumeric))
        {
            line.word("hint");
            line.quote(description);
        }
        let in_prose = || node.join.is_some() && node.role == "link";
        if let Some(context) =
            node.context.as_ref().filter(|_| self.style.scattered || !(place.grouped || in_prose()))
        {
            line.word("for");
            line.quote(context);
        }
        if let Some(bounds) = node.bounds {
            line.word(&format!(
                "at {:.0},{:.0} {:.0}x{:.0}",
                bounds.x, bounds.y, bounds.width, bounds.height
            ));
        }
        if node.cut {
            line.word("…");
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn unquote(line: &str) -> String {
        serde_json::from_str(line).expect("one closed, quoted string")
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn page_text_stays_inside_its_quotes_and_line(text in "(?s).{0,40}|[\"\\\\\n\r\u{2028}e1 ]{0,40}") {
            let mut quoted = String::new();
            quote(&mut quoted, &text);
            prop_assert_eq!(unquote(&quoted).chars().count(), text.chars().count());
            let breaks = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
            prop_assert!(!quoted.contains(breaks));
        }

        #[test]
        fn a_split_line_loses_nothing(text in "[\"\\\\\nab 😀]{1,200}", limit in 4..40_usize) {
            let mut line = Line::default();
            line.quote(&text);
            let pieces: String = line.split(limit).iter().map(|piece| unquote(&piece.text)).collect();
            prop_assert_eq!(pieces, text);
        }
    }
}
