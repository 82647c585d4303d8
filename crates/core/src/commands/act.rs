//! Commands that act on the page as a person would.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::action::{Action, ActionResult, Click as Gesture, DragEnd, Edge, Manner, Stroke, Switch};
use crate::command::{Command, CommandSpec, EffectClass};
pub use crate::engine::Button;
use crate::engine::Point;
pub use crate::keys::{Chord, Modifiers};
use crate::target::Target;
use crate::{Call, Error, Result};

/// Makes a command of each type, from its name, its positional arguments and what it does as an action.
macro_rules! actions {
    ($($type:ident $name:literal $positional:tt |$args:ident, $action:ident| $body:expr;)*) => {
        pub(super) fn commands() -> Vec<CommandSpec> {
            vec![$(CommandSpec::of::<$type>()),*]
        }

        $(impl Command for $type {
            const NAME: &'static str = $name;
            const EFFECT: EffectClass = EffectClass::Changes;
            const POSITIONAL: &'static [&'static str] = &$positional;
            type Output = ActionResult;

            fn run(self, call: &Call) -> Result<ActionResult> {
                let $args = &self;
                Action::perform(call, $name, self.manner, |$action| $body)
            }
        })*
    };
}

actions! {
    Click "click" ["target"] |args, action| args.perform(action);
    Hover "hover" ["target"] |args, action| action.hover(&args.target);
    Focus "focus" ["target"] |args, action| action.focus(&args.target);
    Fill "fill" ["target", "text"] |args, action| action.fill(&args.target, &args.text, args.submit);
    Type "type" ["target", "text"] |args, action| {
        action.type_text(&args.target, &args.text, Duration::from_millis(args.delay_ms.into()), args.submit)
    };
    Clear "clear" ["target"] |args, action| action.fill(&args.target, "", false);
    Press "press" ["key"] |args, action| action.press(args.target.as_ref(), args.key, Stroke::Press);
    KeyDown "key_down" ["key"] |args, action| action.press(args.target.as_ref(), args.key, Stroke::Down);
    KeyUp "key_up" ["key"] |args, action| action.press(args.target.as_ref(), args.key, Stroke::Up);
    Check "check" ["target"] |args, action| action.switch(&args.target, "check", Switch::Checked, Some(true));
    Uncheck "uncheck" ["target"] |args, action| action.switch(&args.target, "uncheck", Switch::Checked, Some(false));
    Toggle "toggle" ["target"] |args, action| action.switch(&args.target, "toggle", Switch::Either, None);
    Expand "expand" ["target"] |args, action| action.switch(&args.target, "expand", Switch::Expanded, Some(true));
    Collapse "collapse" ["target"] |args, action| {
        action.switch(&args.target, "collapse", Switch::Expanded, Some(false))
    };
    Select "select" ["target", "values"] |args, action| action.select(&args.target, &args.values);
    Scroll "scroll" ["to"] |args, action| args.perform(action);
    Drag "drag" ["target", "to"] |args, action| args.perform(action);
    Upload "upload" ["target", "files"] |args, action| action.upload(&args.target, &args.paths(action.call)?);
}

/// Declares the arguments of actions that share their own fields.
macro_rules! arguments {
    ($fields:tt $($(#[$doc:meta])* $type:ident)*) => {
        $($(#[$doc])* #[derive(Deserialize, JsonSchema)] pub struct $type $fields)*
    };
}

arguments! {
    {
        pub target: Target,
        #[serde(flatten)]
        pub manner: Manner,
    }
    /// Move the pointer onto an element.
    Hover
    /// Give an element the keyboard's focus.
    Focus
    /// Empty a field or editor.
    Clear
    /// Make a checkbox, radio button or switch checked, unless it is.
    Check
    /// Make a checkbox or switch unchecked, unless it is.
    Uncheck
    /// Flip a checkbox, switch or disclosure.
    Toggle
    /// Open a disclosure, menu or tree item, unless it is open.
    Expand
    /// Close a disclosure, menu or tree item, unless it is closed.
    Collapse
}

arguments! {
    {
        pub key: Chord,
        /// An element to focus first. Default: the one that has focus.
        pub target: Option<Target>,
        #[serde(flatten)]
        pub manner: Manner,
    }
    /// Press a key or chord.
    Press
    /// Hold a key down. A modifier applies to all input until `key_up`.
    KeyDown
    /// Release a key.
    KeyUp
}

/// Click an element, once it is visible, still, enabled and uncovered.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Click {
    pub target: Option<Target>,
    pub button: Option<Button>,
    /// 2 for a double click, 3 for a triple one.
    pub count: Option<u8>,
    /// Keys to hold.
    pub modifiers: Option<Modifiers>,
    /// With `y`: a point of the viewport, or of the target from its top left corner.
    pub x: Option<f64>,
    pub y: Option<f64>,
    #[serde(flatten)]
    pub manner: Manner,
}

impl Click {
    fn perform(&self, action: &mut Action) -> Result<()> {
        let count = self.count.unwrap_or(1);
        if !(1..=3).contains(&count) {
            return Err(Error::invalid("`count` must be 1, 2 or 3"));
        }
        let gesture = Gesture {
            button: self.button.unwrap_or_default(),
            count,
            modifiers: self.modifiers.unwrap_or_default(),
        };
        let point = self.x.zip(self.y).map(|(x, y)| Point { x, y });
        match (&self.target, point) {
            _ if self.x.is_some() != self.y.is_some() => Err(Error::invalid("`x` and `y` go together")),
            (Some(target), offset) => action.click(target, offset, gesture),
            (None, Some(point)) => action.click_point(point, gesture),
            (None, None) => Err(Error::invalid("missing argument `target`, or `x` and `y`")),
        }
    }
}

/// Replace the text of a field or editor in one edit, and read it back. Also sets dates and sliders.
#[derive(Deserialize, JsonSchema)]
pub struct Fill {
    pub target: Target,
    #[serde(deserialize_with = "text")]
    pub text: String,
    /// Press Enter afterwards.
    #[serde(default)]
    pub submit: bool,
    #[serde(flatten)]
    pub manner: Manner,
}

/// Add text key by key, at the caret or else at the end, and read it back.
#[derive(Deserialize, JsonSchema)]
pub struct Type {
    pub target: Target,
    #[serde(deserialize_with = "text")]
    pub text: String,
    /// Press Enter afterwards.
    #[serde(default)]
    pub submit: bool,
    /// The pause between keys.
    #[serde(default)]
    pub delay_ms: u16,
    #[serde(flatten)]
    pub manner: Manner,
}

/// Choose options of a list, native or drawn by the page.
#[derive(Deserialize, JsonSchema)]
pub struct Select {
    pub target: Target,
    /// The options' labels or values.
    #[serde(deserialize_with = "texts")]
    pub values: Vec<String>,
    #[serde(flatten)]
    pub manner: Manner,
}

/// Scroll the page or a box in it.
#[derive(Deserialize, JsonSchema)]
pub struct Scroll {
    /// `top`, `bottom`, or a target to bring into view.
    pub to: Option<Target>,
    /// Pixels to the right.
    pub dx: Option<i32>,
    /// Pixels down.
    pub dy: Option<i32>,
    /// The box to scroll. Default: the page, or its main pane.
    pub target: Option<Target>,
    #[serde(flatten)]
    pub manner: Manner,
}

impl Scroll {
    fn perform(&self, action: &mut Action) -> Result<()> {
        let (target, still) = (self.target.as_ref(), Point { x: 0.0, y: 0.0 });
        match (&self.to, distance(self.dx, self.dy)) {
            (Some(to), None) if to.is_word("top") => action.scroll(target, Some(Edge::Top), still),
            (Some(to), None) if to.is_word("bottom") => action.scroll(target, Some(Edge::Bottom), still),
            (Some(to), None) if ["up", "down", "left", "right"].iter().any(|word| to.is_word(word)) => {
                Err(Error::invalid("`to` is `top`, `bottom` or a target")
                    .suggest("Use `dx` or `dy` for a direction."))
            }
            (Some(to), None) => action.scroll_into_view(to),
            (None, Some(by)) => action.scroll(target, None, by),
            _ => Err(Error::invalid("`scroll` takes either `to`, or `dx` and `dy`")),
        }
    }
}

/// Drag an element onto another, or by a distance.
#[derive(Deserialize, JsonSchema)]
pub struct Drag {
    pub target: Target,
    pub to: Option<Target>,
    /// Pixels to the right.
    pub dx: Option<i32>,
    /// Pixels down.
    pub dy: Option<i32>,
    #[serde(flatten)]
    pub manner: Manner,
}

impl Drag {
    fn perform(&self, action: &mut Action) -> Result<()> {
        match (&self.to, distance(self.dx, self.dy).filter(|by| by.x != 0.0 || by.y != 0.0)) {
            (Some(to), None) => action.drag(&self.target, DragEnd::On(to)),
            (None, Some(by)) => action.drag(&self.target, DragEnd::By(by)),
            _ => Err(Error::invalid("`drag` takes either `to`, or a distance in `dx` and `dy`")),
        }
    }
}

/// Give local files to a file input, or to the chooser that a button opens.
#[derive(Deserialize, JsonSchema)]
pub struct Upload {
    pub target: Target,
    /// Paths.
    #[serde(deserialize_with = "texts")]
    pub files: Vec<String>,
    #[serde(flatten)]
    pub manner: Manner,
}

impl Upload {
    fn paths(&self, call: &Call) -> Result<Vec<PathBuf>> {
        if self.files.is_empty() {
            return Err(Error::invalid("`files` is empty"));
        }
        let readable = |name: &String| {
            let path = call.path(name)?;
            let failed = |cause| Error::file(format_args!("read {}", path.display()), &cause);
            if !path.metadata().map_err(failed)?.is_file() {
                return Err(Error::invalid(format!("{} is not a file", path.display())));
            }
            std::fs::File::open(&path).map_err(failed)?;
            Ok(path)
        };
        self.files.iter().map(readable).collect()
    }
}

fn distance(dx: Option<i32>, dy: Option<i32>) -> Option<Point> {
    dx.or(dy).map(|_| Point { x: dx.unwrap_or(0).into(), y: dy.unwrap_or(0).into() })
}

/// Models write a number where its digits are meant.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Number(number) => Ok(number.to_string()),
        other => String::deserialize(other).map_err(serde::de::Error::custom),
    }
}

/// A list, or its one item.
fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        one => vec![one],
    };
    items.into_iter().map(|item| text(item).map_err(serde::de::Error::custom)).collect()
}
