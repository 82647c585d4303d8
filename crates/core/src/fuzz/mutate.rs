//! Inputs that are a few edits away from valid ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

/// Separators, and what has broken parsers before: letters whose other case has another length, invisible
/// characters and the edges of number types.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    " ", "\t", "\n", "\r", "\0", "\"", "'", "`", "\\", "/", ".", ",", ":", ";", "=", "+", "-", "*", "@", "#", "?",
    "%", "|", "[", "]", "{", "}", "<", ">", "%00", "%2F", "xn--", "\\u0000", "\\ud800", "é", "ß", "İ", "K", "。",
    "😀", "\u{a0}", "\u{ad}", "\u{85}", "\u{200b}", "\u{2028}", "\u{202e}", "\u{feff}", "0", "-1", "0.5", "65536",
    "4294967296", "18446744073709551616", "1e999", "NaN", "null", "true",
];

#[derive(Debug, Clone)]
struct Edit {
    at: Index,
    removed: usize,
    inserted: String,
}

/// Which part of a JSON value changes, what may take its place, and the edits for a string.
type Change = (Index, Option<Value>, Vec<Edit>);

fn edits(samples: Vec<String>) -> impl Strategy<Value = Vec<Edit>> {
    let piece = (select(samples), any::<Index>(), 1..16_usize).prop_map(|(sample, start, length)| {
        sample.chars().skip(start.index(sample.chars().count() + 1)).take(length).collect()
    });
    let inserted = prop_oneof![
        4 => Just(String::new()),
        8 => select(AWKWARD).prop_map(String::from),
        4 => piece,
        2 => any::<char>().prop_map(String::from),
        1 => (select(AWKWARD), 2..300_usize).prop_map(|(text, times)| text.repeat(times)),
    ];
    let removed = prop_oneof![Just(0_usize), 1..4_usize, 0..30_usize];
    let edit = (any::<Index>(), removed, inserted);
    vec(edit.prop_map(|(at, removed, inserted)| Edit { at, removed, inserted }), 0..5)
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for Edit { at, removed, inserted } in edits {
        let start = at.index(characters.len() + 1);
        characters.splice(start..characters.len().min(start + removed), inserted.chars());
    }
    characters.into_iter().collect()
}

pub fn text(samples: &[impl ToString]) -> BoxedStrategy<String> {
    let samples: Vec<String> = samples.iter().map(ToString::to_string).collect();
    (select(samples.clone()), edits(samples)).prop_map(|(sample, edits)| edited(&sample, &edits)).boxed()
}

/// Stays JSON, and so gets past the syntax to what reads the members.
pub fn json(samples: &[Value]) -> BoxedStrategy<Value> {
    let odd = json!([null, true, 0, -1, 0.5, u32::MAX, u64::MAX, i64::MIN, 1e308, "", [], {}, [[]], [null]]);
    let mut spares = Vec::new();
    for whole in samples.iter().chain([&odd]) {
        spares.extend(pointers(whole).iter().filter_map(|pointer| whole.pointer(pointer).cloned()));
    }
    let texts = spares.iter().filter_map(|spare| spare.as_str().map(String::from)).collect();
    let change = (any::<Index>(), proptest::option::of(select(spares)), edits(texts));
    let apply = |(mut whole, changes): (Value, Vec<Change>)| {
        for (at, spare, edits) in changes {
            let pointer = at.get(&pointers(&whole)).clone();
            match (whole.pointer_mut(&pointer).unwrap(), spare) {
                (Value::String(text), _) if !edits.is_empty() => *text = edited(text, &edits),
                (Value::Array(items), Some(spare)) if !edits.is_empty() => items.push(spare),
                (part, spare) => *part = spare.unwrap_or_default(),
            }
        }
        whole
    };
    (select(samples.to_vec()), vec(change, 0..4)).prop_map(apply).boxed()
}

/// JSON text, damaged in its syntax or in its members.
pub fn json_text(samples: &[Value]) -> BoxedStrategy<String> {
    prop_oneof![text(samples), json(samples).prop_map(|value| value.to_string())].boxed()
}

/// The JSON pointer of a value and of each part of it.
fn pointers(value: &Value) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(members) => members.iter().map(|(name, member)| (name.clone(), member)).collect(),
        _ => Vec::new(),
    };
    let inner = parts
        .into_iter()
        .flat_map(|(key, part)| pointers(part).into_iter().map(move |pointer| format!("/{key}{pointer}")));
    inner.chain([String::new()]).collect()
}
