//! Forms that people and models type out of habit, and that the command table alone would refuse or misread.

use super::from_verb;

/// The words in the table's own terms.
pub fn rewrite(words: &[String]) -> Vec<&str> {
    let verb_at = words.len() - from_verb(words).len();
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let (count, replacement): (usize, &[&str]) = match words[verb_at..] {
        ["goto" | "navigate", ..] => (1, &["open"]),
        ["wait", ms, ..] if is_number(ms) => (1, &["wait", "--ms"]),
        ["dialog", "accept", text, ..] if !text.starts_with("--") => (2, &["dialog", "--text"]),
        ["dialog", "accept", ..] => (2, &["dialog"]),
        ["dialog", "dismiss", ..] => (2, &["dialog", "--no-accept"]),
        _ => (0, &[]),
    };
    words.splice(verb_at..verb_at + count, replacement.iter().copied());
    words
}

pub fn help(verb: &str) -> Option<&'static str> {
    match verb {
        "wait" => Some("Also: agent-dock wait MILLISECONDS"),
        "dialog" => Some("Also: agent-dock dialog accept [TEXT], agent-dock dialog dismiss"),
        _ => None,
    }
}
