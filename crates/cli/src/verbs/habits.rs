//! Forms that people and models type out of habit, and that the command table alone would refuse or misread.

use super::from_verb;

const SCROLL_STEP: &str = "600";

/// The words in the table's own terms.
pub fn rewrite(words: &[String]) -> Vec<String> {
    let (globals, own) = words.split_at(words.len() - from_verb(words).len());
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let (replaced, replacement) = match own.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["goto" | "navigate", ..] => (1, "open".into()),
        ["wait", ms, ..] if is_number(ms) => (1, "wait --ms".into()),
        ["dialog", "accept", text, ..] if !text.starts_with("--") => (2, "dialog --text".into()),
        ["dialog", "accept", ..] => (2, "dialog".into()),
        ["dialog", "dismiss", ..] => (2, "dialog --no-accept".into()),
        ["scroll", way @ ("up" | "down" | "left" | "right"), ref rest @ ..] => {
            let pixels = rest.first().copied().filter(|word| is_number(word));
            let axis = if matches!(way, "up" | "down") { "--dy" } else { "--dx" };
            let sign = if matches!(way, "up" | "left") { "-" } else { "" };
            (2 + pixels.iter().len(), format!("scroll {axis}={sign}{}", pixels.unwrap_or(SCROLL_STEP)))
        }
        _ => return words.to_vec(),
    };
    [globals, &replacement.split(' ').map(str::to_owned).collect::<Vec<_>>(), &own[replaced..]].concat()
}

pub fn help(verb: &str) -> Option<&'static str> {
    match verb {
        "wait" => Some("Also: agent-dock wait MILLISECONDS"),
        "scroll" => Some("Also: agent-dock scroll up|down|left|right [PIXELS]"),
        "dialog" => Some("Also: agent-dock dialog accept [TEXT], agent-dock dialog dismiss"),
        _ => None,
    }
}
