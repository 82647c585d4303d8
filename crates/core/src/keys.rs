//! Keys and key chords, as people and models write them.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::engine::Input;
use crate::{Error, Result, arguments};

/// Each key's DOM name, then its other spellings.
const NAMED_KEYS: &[&[&str]] = &[
    &["Enter", "return"],
    &["Tab"],
    &["Escape", "esc"],
    &["Backspace"],
    &["Delete", "del"],
    &["Insert", "ins"],
    &["Home"],
    &["End"],
    &["PageUp", "pgup"],
    &["PageDown", "pgdn"],
    &["ArrowUp", "up"],
    &["ArrowDown", "down"],
    &["ArrowLeft", "left"],
    &["ArrowRight", "right"],
    &["CapsLock"],
    &["ContextMenu", "menu"],
];
const FUNCTION_KEYS: [&str; 12] = ["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Modifier {
    Alt,
    Control,
    Meta,
    Shift,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Modifiers(u8);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// By its DOM name.
    Named(&'static str),
    Modifier(Modifier),
}

/// A key pressed while modifiers are held: `Enter`, `a`, `Control+Shift+K`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl Modifier {
    fn parse(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "alt" | "option" => Some(Self::Alt),
            "control" | "ctrl" | "controlormeta" | "mod" => Some(Self::Control),
            "meta" | "cmd" | "command" | "super" | "win" => Some(Self::Meta),
            "shift" => Some(Self::Shift),
            _ => None,
        }
    }
}

impl Modifiers {
    pub fn with(self, modifier: Modifier) -> Self {
        Self(self.0 | 1 << modifier as u8)
    }

    pub fn has(self, modifier: Modifier) -> bool {
        self.with(modifier) == self
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Modifier> {
        let all = [Modifier::Control, Modifier::Alt, Modifier::Shift, Modifier::Meta];
        all.into_iter().filter(move |&modifier| self.has(modifier))
    }

    fn parse<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<Self> {
        names.try_fold(Self::default(), |held, name| {
            let unknown =
                || arguments::unknown("modifier", name, ["Control", "Alt", "Shift", "Meta"].into_iter());
            Ok(held.with(Modifier::parse(name).ok_or_else(unknown)?))
        })
    }
}

impl Key {
    fn parse(name: &str) -> Result<Self> {
        let mut characters = name.chars();
        if let (Some(only), None) = (characters.next(), characters.next()) {
            return Ok(Self::for_character(only));
        }
        let spelling = name.replace([' ', '_', '-'], "").to_lowercase();
        let is_spelt = |known: &&str| known.eq_ignore_ascii_case(&spelling);
        let named =
            NAMED_KEYS.iter().find(|spellings| spellings.iter().any(is_spelt)).map(|spellings| spellings[0]);
        let code = ["key", "digit"].iter().find_map(|prefix| spelling.strip_prefix(prefix)?.parse().ok());
        let key = match spelling.as_str() {
            "space" | "spacebar" => Some(Self::Char(' ')),
            "plus" => Some(Self::Char('+')),
            "minus" => Some(Self::Char('-')),
            _ => named.or(FUNCTION_KEYS.into_iter().find(is_spelt)).map(Self::Named),
        };
        key.or(code.map(Self::Char)).or(Modifier::parse(name).map(Self::Modifier)).ok_or_else(|| {
            arguments::unknown("key", name, NAMED_KEYS.iter().map(|spellings| spellings[0]).chain(["Space"]))
                .suggest("A key is one character or a name such as Enter or ArrowDown. Use `fill` or `type` for text.")
        })
    }

    /// The key that types this character.
    pub fn for_character(character: char) -> Self {
        match character {
            '\n' | '\r' => Self::Named("Enter"),
            '\t' => Self::Named("Tab"),
            _ => Self::Char(character),
        }
    }
}

/// On a US keyboard.
fn shifted(key: char) -> char {
    let (plain, with_shift) = (r"`1234567890-=[]\;',./", r#"~!@#$%^&*()_+{}|:"<>?"#);
    plain.find(key).and_then(|at| with_shift.chars().nth(at)).unwrap_or(key.to_ascii_uppercase())
}

impl Chord {
    pub fn parse(text: &str) -> Result<Self> {
        let text = if text.trim().is_empty() { text } else { text.trim() };
        if text.is_empty() {
            return Err(Error::invalid("the key is empty"));
        }
        // The last character is never a separator: it may be the + key.
        let last = text.char_indices().last().map_or(0, |(index, _)| index);
        let (modifiers, key) = match text[..last].rfind('+') {
            Some(index) => (Modifiers::parse(text[..index].split('+'))?, text[index + 1..].trim_start()),
            None => (Modifiers::default(), text),
        };
        let key = match Key::parse(key)? {
            // People write Control+A for the A key, without meaning Shift.
            Key::Char(letter) if modifiers.has(Modifier::Shift) => Key::Char(shifted(letter)),
            Key::Char(letter) if modifiers != Modifiers::default() => Key::Char(letter.to_ascii_lowercase()),
            key => key,
        };
        Ok(Self { modifiers, key })
    }

    fn keys(self) -> impl DoubleEndedIterator<Item = Key> {
        self.modifiers.iter().map(Key::Modifier).filter(move |&held| held != self.key).chain([self.key])
    }

    pub fn downs(self) -> Vec<Input> {
        self.keys().map(Input::KeyDown).collect()
    }

    pub fn ups(self) -> Vec<Input> {
        self.keys().rev().map(Input::KeyUp).collect()
    }

    /// The modifiers go down, the key goes down and up, and the modifiers come up.
    pub fn strokes(self) -> Vec<Input> {
        [self.downs(), self.ups()].concat()
    }
}

impl<'de> Deserialize<'de> for Chord {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Modifiers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(Vec::<String>::deserialize(deserializer)?.iter().map(String::as_str))
            .map_err(D::Error::custom)
    }
}

impl JsonSchema for Chord {
    fn schema_name() -> Cow<'static, str> {
        "Chord".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "description": "A key or chord: `Enter`, `a`, `Control+Shift+K`." })
    }
}

impl JsonSchema for Modifiers {
    fn schema_name() -> Cow<'static, str> {
        "Modifiers".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "string", "enum": ["Control", "Alt", "Shift", "Meta"] } })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spellings_of_a_chord_agree() {
        let expected = Chord { modifiers: Modifiers::default().with(Modifier::Control), key: Key::Char('a') };
        for spelling in ["Control+a", "Control+A", "ctrl+a", " Ctrl + A ", "ControlOrMeta+KeyA"] {
            assert_eq!(Chord::parse(spelling).unwrap(), expected, "{spelling}");
        }
        assert_eq!(Chord::parse("page down").unwrap().key, Key::Named("PageDown"));
        assert_eq!(Chord::parse("Control++").unwrap().key, Key::Char('+'));
        assert!(Chord::parse("Entr").unwrap_err().message.contains("`Enter`"));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_character_is_its_own_key(character: char) {
            prop_assert_eq!(Chord::parse(&character.to_string()).unwrap().key, Key::for_character(character));
        }

        #[test]
        fn every_key_that_goes_down_comes_up(text in "((ctrl|alt|shift|meta|.)?\\+){0,4}(.|Enter| )?") {
            if let Ok(chord) = Chord::parse(&text) {
                let strokes = chord.strokes();
                let count = |test: fn(&Input) -> bool| strokes.iter().filter(|input| test(input)).count();
                prop_assert_eq!(count(|i| matches!(i, Input::KeyDown(_))), count(|i| matches!(i, Input::KeyUp(_))));
            }
        }
    }
}
