//! A tree as Markdown.

use std::ops::Range;

use super::tree::{Node, Tree};

/// The page agent's `Mark` bits.
const CODE: u8 = 1;
const EMPHASES: [(u8, &str); 2] = [(2, "**"), (4, "*")];

pub fn markdown(tree: &Tree) -> String {
    Markdown(tree).blocks(0..tree.nodes.len()).join("\n\n")
}

/// Where the page marks its main content, the tree without what surrounds it on every page of the site.
pub fn without_furniture(tree: &Tree) -> Tree {
    let has_main = tree.nodes.iter().any(|node| node.role == "main" && node.document == 0);
    let (mut main_end, mut furniture_end, mut heading_end) = (0, 0, 0);
    tree.filtered(|index, node| {
        match &*node.role {
            "main" => (main_end, furniture_end) = (main_end.max(node.end), 0),
            "banner" | "contentinfo" | "navigation" | "search" if has_main && index >= main_end => {
                furniture_end = furniture_end.max(node.end);
            }
            "heading" if node.level() == Some(1) => heading_end = node.end,
            _ => {}
        }
        index >= furniture_end || index < heading_end
    })
}

/// How many bytes of `text` to show for a budget: up to a paragraph's, a line's or a word's end if one is near.
pub fn cut(text: &str, max_chars: usize) -> usize {
    let Some((limit, _)) = text.char_indices().nth(max_chars).filter(|_| max_chars > 0) else {
        return text.len();
    };
    let end_of = |separator: &str| text[..limit].rfind(separator).map(|at| at + separator.len());
    ["\n\n", "\n", " "].into_iter().filter_map(end_of).find(|&end| end > limit / 2).unwrap_or(limit)
}

#[derive(Clone, Copy)]
struct Markdown<'a>(&'a Tree);

impl Markdown<'_> {
    fn blocks(self, range: Range<usize>) -> Vec<String> {
        let mut blocks = Vec::new();
        let mut paragraph = String::new();
        let end_paragraph = |paragraph: &mut String, blocks: &mut Vec<String>| {
            if !paragraph.trim().is_empty() {
                blocks.push(escape_line_starts(paragraph.trim()));
            }
            paragraph.clear();
        };
        for index in self.0.outermost(range) {
            let node = &self.0.nodes[index];
            let is_inline = self.is_inline(index);
            match &node.join {
                Some(join) if is_inline => paragraph.push_str(join),
                _ => end_paragraph(&mut paragraph, &mut blocks),
            }
            if is_inline {
                append(&mut paragraph, &self.inline(index));
            } else {
                blocks.extend(self.block(index).into_iter().filter(|block| !block.is_empty()));
            }
        }
        end_paragraph(&mut paragraph, &mut blocks);
        blocks
    }

    fn is_inline(self, index: usize) -> bool {
        let node = &self.0.nodes[index];
        let holds_blocks =
            || self.0.nodes[self.0.descendants(index)].iter().skip(1).any(|inner| inner.join.is_none());
        matches!(&*node.role, "text" | "img" | "link" | "deletion" | "math" | "meter" | "progressbar")
            || node.value.is_some()
            || (node.control && !matches!(&*node.role, "heading" | "listitem" | "row") && !holds_blocks())
    }

    fn block(self, index: usize) -> Vec<String> {
        let node = &self.0.nodes[index];
        let content = self.0.descendants(index);
        match &*node.role {
            "heading" => {
                let title = Some(self.one_line(content, " ")).filter(|title| !title.is_empty());
                vec![format!(
                    "{} {}",
                    "#".repeat(node.level().unwrap_or(2).clamp(1, 6)),
                    title.unwrap_or_else(|| escape(&node.name))
                )]
            }
            "code" => vec![self.code_block(index)],
            "separator" => vec!["---".into()],
            "blockquote" => vec![prefixed(&self.blocks(content).join("\n\n"), "> ", "> ")],
            "list" => vec![self.blocks(content).join("\n")],
            "listitem" => {
                let marker = node.ordinal.map_or("- ".into(), |ordinal| format!("{ordinal}. "));
                vec![prefixed(&self.blocks(content).join("\n"), &marker, &" ".repeat(marker.len()))]
            }
            "table" | "grid" | "treegrid" => self.table(index),
            _ if node.is("unreadable") => vec![format!("({} that cannot be read)", kind(node))],
            _ => self.blocks(content),
        }
    }

    fn one_line(self, range: Range<usize>, line_break: &str) -> String {
        let mut line = String::new();
        for index in self.0.outermost(range) {
            if !line.is_empty() {
                line.push_str(self.0.nodes[index].join.as_deref().unwrap_or(line_break));
            }
            append(&mut line, &self.inline(index).replace('\n', " "));
        }
        line
    }

    fn inline(self, index: usize) -> String {
        let node = &self.0.nodes[index];
        let line_break = if node.is_cell() || node.role == "list" { "<br>" } else { " " };
        let content = || {
            Some(self.one_line(self.0.descendants(index), line_break)).filter(|content| !content.is_empty())
        };
        let label = || content().unwrap_or_else(|| escape(&node.name));
        let address = node
            .url
            .as_deref()
            .filter(|url| !url.is_empty() && !url.starts_with("data:") && !url.starts_with("javascript:"));
        let address = address.map(|url| url.replace('(', "%28").replace(')', "%29").replace(' ', "%20"));
        let text = match (&*node.role, address) {
            ("text", _) => styled(node),
            ("code", _) if !node.name.is_empty() => code_span(&node.name),
            ("link", _) if label().is_empty() => String::new(),
            ("link", Some(address)) => format!("[{}]({address})", label()),
            ("img", _) if node.name.is_empty() => content().unwrap_or_default(),
            ("img", address) => {
                let words = content().map(|content| format!(" {content}")).unwrap_or_default();
                format!("![{}]({}){words}", escape(&node.name), address.unwrap_or_default())
            }
            ("deletion", _) => format!("~~{}~~", label()),
            _ if node.is("checked") || node.is("unchecked") => {
                let label = content().map(|content| format!(" {content}")).unwrap_or_default();
                format!("[{}]{label}", if node.is("checked") { 'x' } else { ' ' })
            }
            _ => node
                .value
                .as_deref()
                .map(escape)
                .or_else(content)
                .unwrap_or_else(|| if node.is_cell() { String::new() } else { escape(&node.name) }),
        };
        match node.is("hidden") {
            true if node.is_text() => format!("(hidden: {text})"),
            true => content().unwrap_or_default(),
            false => text,
        }
    }

    fn code_block(self, index: usize) -> String {
        let nodes = &self.0.nodes[index..self.0.nodes[index].end];
        let mut code = nodes[0].name.clone();
        let mut starts_line = false;
        for node in &nodes[1..] {
            starts_line |= node.join.is_none();
            if node.is_text() && !node.is("hidden") {
                if std::mem::take(&mut starts_line) && !code.is_empty() && !code.ends_with('\n') {
                    code.push('\n');
                }
                code.push_str(&node.name);
            }
        }
        let fence = "`".repeat(longest_backtick_run(&code).max(2) + 1);
        format!("{fence}\n{}\n{fence}", code.trim_end())
    }

    fn table(self, index: usize) -> Vec<String> {
        let tree = self.0;
        let content = tree.descendants(index);
        let (rows, others): (Vec<_>, Vec<_>) =
            tree.children(index).partition(|&child| tree.nodes[child].role == "row");
        let lays_out = tree.nodes[content.clone()]
            .iter()
            .any(|node| matches!(&*node.role, "table" | "heading" | "iframe"))
            || (rows.len() == 1 && tree.nodes[content.clone()].iter().any(|node| node.role == "code"));
        if lays_out || rows.is_empty() {
            return self.blocks(content);
        }
        let cell = |cell: usize| self.inline(cell).replace('|', "\\|");
        let rows: Vec<Vec<String>> =
            rows.into_iter().map(|row| tree.children(row).map(cell).collect()).collect();
        let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
        let line = |cells: &[String], columns: usize| {
            format!("| {} |{}", cells.join(" | "), " |".repeat(columns.saturating_sub(cells.len().max(1))))
        };
        let mut lines = vec![line(&rows[0], columns), line(&vec!["---".into(); columns], columns)];
        lines.extend(rows[1..].iter().map(|row| line(row, 0)));
        let mut blocks: Vec<_> =
            others.into_iter().flat_map(|other| self.blocks(other..tree.nodes[other].end)).collect();
        blocks.push(lines.join("\n"));
        blocks
    }
}

fn kind(node: &Node) -> &str {
    if node.role == "generic" { "content" } else { &node.role }
}

fn styled(node: &Node) -> String {
    let text = if node.marks & CODE == 0 { escape(&node.name) } else { code_span(&node.name) };
    let emphases = EMPHASES.iter().filter(|(mark, _)| node.marks & mark != 0);
    emphases.fold(text, |text, (_, stars)| format!("{stars}{text}{stars}"))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn code_span(code: &str) -> String {
    let run = longest_backtick_run(code);
    let (ticks, padding) = ("`".repeat(run + 1), if run > 0 { " " } else { "" });
    format!("{ticks}{padding}{}{padding}{ticks}", code.replace('\n', " "))
}

/// Keeps page text from turning into a link, emphasis, code or HTML. Punctuation that cannot stays as it is.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied();
        let is_syntax = match character {
            '`' => true,
            '~' => next == Some('~') || previous == '~',
            '&' => is_entity(characters.clone()),
            '\\' => next.is_none_or(|next| next.is_ascii_punctuation()),
            '*' => previous != ' ' || next != Some(' '),
            '_' => !(previous.is_alphanumeric() && next.is_some_and(char::is_alphanumeric)),
            ']' => next.is_some_and(|next| matches!(next, '(' | ':')),
            '<' => next.is_some_and(|next| next.is_ascii_alphabetic() || matches!(next, '/' | '!' | '?')),
            _ => false,
        };
        if is_syntax {
            escaped.push('\\');
        }
        escaped.push(character);
        previous = character;
    }
    escaped
}

/// Whether these characters after an `&` would make it one.
fn is_entity(rest: impl Iterator<Item = char>) -> bool {
    let mut ends = rest.enumerate().filter(|(_, it)| !it.is_ascii_alphanumeric() && *it != '#');
    ends.next().is_some_and(|(length, end)| length > 1 && end == ';')
}

/// Adds to a line, where an exclamation mark would turn a link into an image.
fn append(line: &mut String, next: &str) {
    if line.ends_with('!') && next.starts_with('[') {
        line.insert(line.len() - 1, '\\');
    }
    line.push_str(next);
}

/// Keeps a paragraph's lines from turning into headings, quotes or list items.
fn escape_line_starts(paragraph: &str) -> String {
    let escape_start = |line: &str| {
        let word = line.trim_start().split(' ').next().unwrap_or("");
        let is_marker =
            !word.is_empty() && (word.bytes().all(|byte| b"#-+=~*".contains(&byte)) || word.starts_with('>'));
        let number = word.strip_suffix(['.', ')']).filter(|number| number.parse::<u32>().is_ok());
        match number {
            Some(number) => format!("{number}\\{}", &line.trim_start()[number.len()..]),
            None if is_marker => format!("\\{}", line.trim_start()),
            None => line.to_owned(),
        }
    };
    paragraph.lines().map(escape_start).collect::<Vec<_>>().join("\n")
}

fn prefixed(text: &str, first: &str, others: &str) -> String {
    let prefix = |(at, line): (usize, &str)| {
        format!("{}{line}", if at == 0 { first } else { others }).trim_end().to_owned()
    };
    text.lines().enumerate().map(prefix).collect::<Vec<_>>().join("\n")
}
