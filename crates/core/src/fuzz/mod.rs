//! What must hold for any input to a parser. `scripts/fuzz` runs each of these for minutes.

pub(crate) mod mutate;

use std::collections::HashSet;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use url::Url;

use crate::engine::{Input, Notice};
use crate::keys::Chord;
use crate::refs::Ref;
use crate::state::{Cookie, State};
use crate::target::{Query, Target};
use crate::window::WindowState;
use crate::{Error, ErrorCode, SessionOptions, address};

/// An error may quote its input, but a reader must not have to wade through it.
const LONGEST_MESSAGE: usize = 600;

fn assert_is_a_refusal(error: &Error) {
    assert_eq!(error.code, ErrorCode::InvalidArgs, "{error}");
    assert!(error.message.chars().count() <= LONGEST_MESSAGE, "{error}");
}

const REFS: &[&str] = &["e5", "@e12", "@s8f3k2p9:e4294967295", "[ref=e7]", " s1:e0 "];
const CHORDS: &[&str] = &[
    "Enter",
    "a",
    "Control+Shift+K",
    "ctrl + alt + del",
    "Shift++",
    "Meta+KeyA",
    "page down",
    "F12",
    "Shift",
    "Shift+Shift",
    " ",
];

fn targets_as_text() -> impl Strategy<Value = String> {
    let objects =
        [json!({"role": "button", "name": "Save"}), json!({"ref_id": "@s8f3k2p9:e5", "role": "link"})];
    let words = ["css=#a > [b='c']", "text=\"Sign in\"", "text=''", "Sign in", "button.primary"];
    prop_oneof![mutate::text(REFS), mutate::text(&words), mutate::json_text(&objects)]
}

const ADDRESSES: &[&str] = &[
    "localhost:3000",
    "ana:secret@shop.test:8443/a b?c=d#e",
    "https://bücher.test/%C3%A9",
    "<[::1]:80>",
    "::1",
    ":3000",
    "127.0.0.1/a",
    "./my page.html#top",
    "file:///tmp/a.html",
    "data:text/html,<p>a",
    "about:blank",
    "javascript:alert(1)",
];

fn cookie_files() -> impl Strategy<Value = String> {
    let netscape = "# Netscape HTTP Cookie File\n\
                    #HttpOnly_.shop.test\tTRUE\t/\tTRUE\t1900000000\tsid\tSECRET\r\n\
                    localhost FALSE /a FALSE 0 theme SECRET\n";
    let exported = json!([
        {"name": "sid", "value": "SECRET", "domain": ".shop.test", "hostOnly": false,
         "expirationDate": 1900000000.5, "sameSite": "no_restriction", "secure": true},
        {"Name": "a", "Value": "SECRET", "url": "https://[::1]:8443/a", "expires": "Wed, 21-Oct-2099 07:28:00 GMT"},
        {"name": "b", "value": "SECRET", "host": "127.0.0.1:3000", "path": "/a", "expiry": "2099-01-02T03:04:05Z"},
    ]);
    prop_oneof![mutate::text(&[netscape]), mutate::json_text(&[exported])]
}

fn state_file() -> Value {
    json!({
        "version": 1,
        "cookies": [{"name": "sid", "value": "SECRET", "domain": "shop.test", "path": "/", "expires": -1,
                     "httpOnly": true, "secure": false, "sameSite": "Lax"}],
        "origins": [{"origin": "https://shop.test:8443", "localStorage": [{"name": "token", "value": "SECRET"}],
                     "indexedDB": [{"name": "cache"}]}],
    })
}

/// A file is refused without quoting it, or else saving and loading it again changes nothing.
fn check_stored_file(text: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let state = match State::read(file.path()) {
        Ok(state) => state,
        Err(error) => {
            assert!(!error.message.contains("SECRET"), "{error}");
            return assert_is_a_refusal(&error);
        }
    };
    for Cookie { name, value, domain, path, .. } in &state.cookies {
        assert!(![name, value, domain, path].iter().any(|part| part.contains([';', '\r', '\n', '\0'])));
    }
    state.write(file.path()).unwrap();
    let again = State::read(file.path()).unwrap();
    // The file format has no way to leave SameSite out.
    let cookies = |state: &State| -> Vec<Cookie> {
        state.cookies.iter().map(|cookie| Cookie { same_site: None, ..cookie.clone() }).collect()
    };
    assert_eq!((cookies(&again), again.origins), (cookies(&state), state.origins.clone()));
}

fn options() -> Value {
    json!({
        "session": "a-1", "viewport": {"width": 800, "height": 600}, "scale": 2, "user_agent": "Agent/1.0",
        "locale": "zh_Hant_TW.UTF-8", "color_scheme": "dark", "proxy": "socks5://ana:secret@localhost:1080",
        "allow_eval": false, "download_dir": "~/files",
    })
}

fn notices() -> [Value; 8] {
    let message =
        json!({"level": "error", "type": "exception", "text": "a", "url": "http://a.test/", "line": 1});
    let reports = json!([
        {"about": "message", "message": message},
        {"about": "calling", "id": "1", "transport": "xhr", "url": "http://a.test/", "background": false},
        {"about": "body", "of": "response", "id": "1", "transport": "xhr", "url": "http://a.test/", "body": "b"},
        {"about": "event", "of": "dom", "payload": {"id": "a"}},
    ]);
    [
        json!({"kind": "started", "main": true}),
        json!({"kind": "started", "main": false}),
        json!({"kind": "child", "frame": "a"}),
        json!({"kind": "child", "frame": "b"}),
        json!({"kind": "parsed"}),
        json!({"kind": "gone"}),
        json!({"kind": "copied", "text": "a"}),
        json!({"kind": "reports", "reports": reports}),
    ]
}

#[test]
fn cookies_that_once_failed() {
    let cases = [("a;b.test", "-1"), ("。。shop.test", "-1"), ("a.test", "0.5"), ("a.test", "1969-01-01")];
    for (domain, expires) in cases {
        check_stored_file(
            &json!([{"name": "a", "value": "b", "domain": domain, "expires": expires}]).to_string(),
        );
    }
}

#[test]
fn targets_that_once_failed() {
    let long = json!({"a".repeat(5000): 1}).to_string();
    for text in [r#"{"ref_id": "Delete"}"#, r#"{"name": " "}"#, "text=' '", &long] {
        assert_is_a_refusal(&Target::parse(text).unwrap_err());
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn refs(text in mutate::text(REFS)) {
        if let Some(parsed) = Ref::parse(&text) {
            assert!(text.contains(&parsed.number.to_string()));
            assert_eq!(Ref::parse(&parsed.to_string()), Some(parsed));
        }
    }

    #[test]
    fn targets(text in targets_as_text()) {
        let parsed = Target::parse(&text);
        assert_eq!(parsed.as_ref().ok(), Target::parse(&format!(" {text}\n")).ok().as_ref());
        let has_ref = serde_json::from_str::<Value>(&text).is_ok_and(|json| json["ref_id"].is_string());
        match parsed {
            Err(error) => assert_is_a_refusal(&error),
            Ok(Target::Ref(_)) => {}
            Ok(Target::Query(_)) if has_ref || Ref::parse(&text).is_some() => panic!("a ref became a search"),
            Ok(Target::Query(Query::Css { css: text } | Query::Text { text } | Query::Bare { text })) => {
                assert!(!text.trim().is_empty());
            }
            Ok(Target::Query(Query::Role { role, name })) => {
                assert!([role, name].iter().flatten().any(|text| !text.trim().is_empty()));
            }
            Ok(other) => panic!("text cannot stand for {other:?}"),
        }
    }

    #[test]
    fn key_chords(text in mutate::text(CHORDS)) {
        let mut held = Vec::new();
        for input in Chord::parse(&text).inspect_err(assert_is_a_refusal).map(Chord::strokes).unwrap_or_default() {
            match input {
                Input::KeyDown(key) if !held.contains(&key) => held.push(key),
                Input::KeyUp(key) => assert_eq!(held.pop(), Some(key)),
                _ => panic!("a key went down twice"),
            }
        }
        assert!(held.is_empty());
    }

    #[test]
    fn addresses(text in mutate::text(ADDRESSES)) {
        let parse = |text: &str| address::parse(text, |path| Ok(Path::new("/nowhere").join(path.replace('/', "_"))));
        match parse(&text) {
            Err(error) if error.code == ErrorCode::NavigationFailed => {}
            Err(error) => assert_is_a_refusal(&error),
            Ok(url) => {
                assert!(["http", "https", "file", "data", "about"].contains(&url.scheme()));
                assert_eq!(parse(url.as_str()).unwrap().origin().ascii_serialization(), url.origin().ascii_serialization());
                let shown = Url::parse(&address::without_credentials(url.as_str())).unwrap();
                assert_eq!((shown.username(), shown.password(), shown.host()), ("", None, url.host()));
            }
        }
    }

    #[test]
    fn cookies(text in cookie_files()) {
        check_stored_file(&text);
    }

    #[test]
    fn state_files(text in mutate::json_text(&[state_file()])) {
        check_stored_file(&text);
    }

    #[test]
    fn session_options(text in mutate::json_text(&[options()])) {
        if let Err(error) = SessionOptions::from_json(&text).and_then(|options| options.check()) {
            assert_is_a_refusal(&error);
        }
    }

    #[test]
    fn agent_notices(messages in vec(("[abm]", mutate::json_text(&notices())), 0..30)) {
        let mut state = WindowState::default();
        for (frame, json) in messages {
            if let Ok(notice) = serde_json::from_str::<Notice>(&json) {
                state.apply_notice(frame, notice);
            }
        }
        for frame in state.frames.all() {
            let mut seen = HashSet::new();
            let mut ancestors = std::iter::successors(Some(frame), |frame| state.frames.parent_of(frame));
            assert!(ancestors.all(|frame| seen.insert(&frame.id)), "a frame is inside itself");
        }
    }
}
