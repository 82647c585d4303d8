//! Forms that people and models type out of habit, and that the command table alone would refuse or misread.

use std::time::Duration;

use super::from_verb;

const SCROLL_STEP: &str = "600";

/// Leading words, and what they stand for. The first that fits is taken.
const PHRASES: [(&str, &str); 40] = [
    ("goto", "open"),
    ("navigate", "open"),
    ("go-back", "back"),
    ("go-forward", "forward"),
    ("refresh", "reload"),
    ("url", "windows"),
    ("title", "windows"),
    ("text", "read"),
    ("logs", "console"),
    ("requests", "network"),
    ("status", "session list"),
    ("version", "--version"),
    ("scroll to", "scroll"),
    ("scroll-into-view", "scroll"),
    ("quit", "close"),
    ("exit", "close"),
    ("dblclick", "click --count=2"),
    ("key", "press"),
    ("keydown", "key_down"),
    ("keyup", "key_up"),
    ("scrollintoview", "scroll"),
    ("evaluate", "eval"),
    ("errors", "console --level=error"),
    ("network requests", "network"),
    ("wait --load networkidle", "wait --idle"),
    ("set viewport", "resize"),
    ("state save", "save_state"),
    ("state load", "load_state"),
    ("cookies clear", "clear_cookies"),
    ("dialog accept", "dialog"),
    ("dialog dismiss", "dialog --no-accept"),
    ("dialog cancel", "dialog --no-accept"),
    ("get url", "windows"),
    ("get title", "windows"),
    ("tab new", "open --new-window"),
    ("tab close", "close_window"),
    ("tab list", "windows"),
    ("tab", "windows"),
    ("tabs", "windows"),
    ("sessions", "session list"),
];

/// The words in the table's own terms.
pub fn rewrite(words: &[String]) -> Vec<String> {
    let (globals, own) = words.split_at(words.len() - from_verb(words).len());
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let is_value = |word: &str| !word.starts_with("--");
    let typed: Vec<&str> = own.iter().map(String::as_str).collect();
    let (replaced, replacement) = match typed[..] {
        ["wait", pause, ..] if milliseconds(pause).is_some() => {
            (2, format!("wait --ms={}", milliseconds(pause).unwrap_or_default()))
        }
        ["resize", size, ..] if size.split_once('x').is_some_and(|(width, _)| is_number(width)) => {
            (2, format!("resize {}", size.replacen('x', " ", 1)))
        }
        ["click", x, y, ..] if is_number(x) && is_number(y) => (3, format!("click --x={x} --y={y}")),
        ["scroll"] => (1, format!("scroll --dy={SCROLL_STEP}")),
        ["scroll", pixels, ..] if pixels.parse::<i32>().is_ok() => (2, format!("scroll --dy={pixels}")),
        ["screenshot", target, ..] if is_element(target) => (1, "screenshot --target".into()),
        ["dialog", "accept", text, ..] if is_value(text) => (2, "dialog --text".into()),
        ["snapshot", root, ..] if !root.starts_with('-') => (1, "snapshot --root".into()),
        ["get", "text" | "value" | "box", target, ..] if is_value(target) => (2, "get".into()),
        ["tab", window, ..] if is_value(window) && !["new", "close", "list"].contains(&window) => {
            (1, "switch_window".into())
        }
        ["scroll", way @ ("up" | "down" | "left" | "right"), ref rest @ ..] => {
            let pixels = rest.first().copied().filter(|word| is_number(word));
            let axis = if matches!(way, "up" | "down") { "--dy" } else { "--dx" };
            let sign = if matches!(way, "up" | "left") { "-" } else { "" };
            (2 + pixels.iter().len(), format!("scroll {axis}={sign}{}", pixels.unwrap_or(SCROLL_STEP)))
        }
        _ => {
            let phrases =
                PHRASES.iter().map(|(phrase, meaning)| (phrase.split(' ').collect::<Vec<_>>(), meaning));
            match phrases.into_iter().find(|(phrase, _)| typed.starts_with(phrase)) {
                Some((phrase, meaning)) => (phrase.len(), meaning.to_string()),
                None => return words.to_vec(),
            }
        }
    };
    [globals, &replacement.split(' ').map(str::to_owned).collect::<Vec<_>>(), &own[replaced..]].concat()
}

/// `500`, `500ms` or `0.5s`.
pub fn milliseconds(pause: &str) -> Option<u128> {
    let seconds = || Duration::try_from_secs_f64(pause.strip_suffix('s')?.parse().ok()?).ok();
    pause.strip_suffix("ms").unwrap_or(pause).parse().ok().or_else(|| Some(seconds()?.as_millis()))
}

/// A ref, or an id or class selector, which nobody means as a picture's file name.
fn is_element(word: &str) -> bool {
    let is_ref = word.strip_prefix('e').is_some_and(|number| number.parse::<u32>().is_ok());
    is_ref || word.strip_prefix(['@', '#', '.']).is_some_and(|name| !name.contains(['.', '/']))
}

/// An argument's letter, and its name in other tools.
pub fn other_names(argument: &str) -> (Option<char>, Option<&'static str>) {
    match argument {
        "interactive_only" => (Some('i'), Some("interactive")),
        "compact" => (Some('c'), None),
        "max_depth" => (Some('d'), Some("depth")),
        "root" => (Some('s'), Some("selector")),
        "path" => (Some('o'), Some("output")),
        "full_page" => (None, Some("full")),
        "new_window" => (None, Some("new-tab")),
        "visible" => (None, Some("headed")),
        "expression" => (None, Some("fn")),
        "timeout_ms" => (None, Some("timeout")),
        _ => (None, None),
    }
}

/// Our way to do what these words, which did not parse, do in another tool.
pub fn tip(words: &[String]) -> Option<&'static str> {
    Some(match from_verb(words).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["links", ..] => "`agent-dock read [ROOT]` gives each link's address, and `find --role link` its ref",
        ["find", ref rest @ ..] if rest.contains(&"--root") => "agent-dock find --css 'footer a'",
        ["press", target, key] if !key.starts_with('-') && !target.starts_with('-') => {
            "name the key first: agent-dock press Enter --target Search"
        }
        ["check", _, "false"] => "agent-dock uncheck TARGET",
        ["close", name] if !name.starts_with('-') => "agent-dock close --session NAME",
        ["type", _] => "name the field too: agent-dock type Search hello, or type :focus hello",
        ["page_exec", _, argument, ..] if !argument.starts_with("--") || argument == "--selector" => {
            r#"the arguments are one JSON object: agent-dock page_exec DOM.getBoxModel '{"selector": "h1"}'"#
        }
        ["close", "--all"] => "`agent-dock session list` names the sessions, and `session end NAME` ends one",
        ["get", "html", ..] | ["html", ..] => {
            "agent-dock page_exec DOM.getOuterHTML '{\"selector\": \"h1\"}'"
        }
        ["get", "styles", ..] => "agent-dock page_exec CSS.getComputedStyle '{\"selector\": \"h1\"}'",
        ["get", "count", ..] => "`agent-dock find --css SELECTOR` lists the matches",
        ["get", "attr", ..] | ["is", ..] => "`agent-dock get TARGET` gives its attributes, states and box",
        ["find", "role" | "text" | "label" | "placeholder" | "testid" | "first" | "nth", ..] => {
            "an action finds its own target, as in `agent-dock click 'Sign in'`; to list: find --role link"
        }
        ["set", "media" | "device", ..] => {
            "`open` takes --color-scheme, --viewport, --scale and --user-agent"
        }
        ["batch", step, ..] if !step.starts_with(['[', '{', '-']) => {
            r#"agent-dock batch '[{"command": "click", "target": "Next"}, {"command": "read"}]'"#
        }
        ["frame", ..] => "snapshots and targets reach into every frame, and `eval` takes --frame",
        ["storage", ..] => "agent-dock eval '({...localStorage})'",
        ["wait", "--load", ..] => "`open` and actions wait for the load; for later requests: wait --idle",
        ["screenshot", first, second, ..] if ![first, second].iter().any(|word| word.starts_with('-')) => {
            "agent-dock screenshot PATH --target TARGET"
        }
        _ => return None,
    })
}

pub fn help(verb: &str) -> Option<&'static str> {
    match verb {
        "wait" => Some("Also: agent-dock wait 2s"),
        "scroll" => Some("Also: agent-dock scroll up|down|left|right [PIXELS]"),
        "dialog" => Some("Also: agent-dock dialog accept [TEXT], agent-dock dialog dismiss"),
        _ => None,
    }
}
