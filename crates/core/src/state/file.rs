//! State files. We write Playwright's storage state, and also read cookies.txt and extensions' exports.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use super::cookie::{Cookie, Fault, SameSite, domain_of, expiry_of, flag_of, plain_text};
use super::{Items, State};
use crate::{Error, Result, arguments, files};

const VERSION: u64 = 1;
const MAX_FILE_BYTES: u64 = 64 << 20;
/// The engine's quota for one origin.
const MAX_STORAGE_BYTES: usize = 5 << 20;
/// Setting them holds up the network process that sessions share. Browsers keep about 3,300.
const MAX_COOKIES: usize = 20_000;
const HTTP_ONLY_PREFIX: &str = "#HttpOnly_";

impl State {
    pub fn read(path: &Path) -> Result<Self> {
        let bad = |fault| Error::invalid(format!("cannot load {}: {fault}", path.display()));
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::file(format_args!("read {}", path.display()), &cause))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(bad(format!("it is over the limit of {} MB", MAX_FILE_BYTES >> 20)));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
            return Err(bad(format!("line {line} is not UTF-8")).suggest("Save the file as UTF-8."));
        }
        Self::parse(&text).map_err(bad)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        // Under a page's name, a value with markup would otherwise run as one.
        files::save_private(path, format!("{:#}\n", self.to_json()).replace('<', "\\u003c").as_bytes())
    }

    fn parse(text: &str) -> Result<Self, Fault> {
        match text.trim_start().chars().next() {
            None => Err("it is empty".into()),
            // A syntax error gives the line and column, and quotes nothing.
            Some('{' | '[') => {
                arguments::check_item_count(text).map_err(|fault| format!("it holds {fault}"))?;
                let json = serde_json::from_str(&without_half_characters(text));
                Self::from_json(&json.map_err(|cause| format!("bad JSON: {cause}"))?)
            }
            Some(_) => Ok(Self { cookies: netscape_cookies(text)?, ..Self::default() }),
        }
    }

    fn from_json(json: &Value) -> Result<Self, Fault> {
        if json.is_array() {
            return Ok(Self { cookies: cookies_of(json, None)?, ..Self::default() });
        }
        if json["cookies"].is_null() && json["origins"].is_null() {
            return Err("it has neither `cookies` nor `origins`".into());
        }
        if json["version"].as_u64() > Some(VERSION) {
            return Err(format!("its version is newer than {VERSION}, the latest that this program reads"));
        }
        let site = json["url"].as_str().and_then(|url| Url::parse(url).ok());
        let mut state = Self { cookies: cookies_of(&json["cookies"], site.as_ref())?, ..Self::default() };
        each(&json["origins"], "origins", |entry| state.add_origin(entry))?;
        Ok(state)
    }

    fn add_origin(&mut self, entry: &Value) -> Result<(), Fault> {
        let origin = entry["origin"].as_str().and_then(|origin| super::origin_of(origin.trim()));
        let origin = origin.ok_or("`origin` must be an http or https address")?;
        let items = each(&entry["localStorage"], "localStorage", |item| {
            plain_text(&item["name"])
                .zip(plain_text(&item["value"]))
                .ok_or("needs a `name` and a `value`".into())
        })?;
        if entry["indexedDB"].as_array().is_some_and(|databases| !databases.is_empty()) {
            self.unread.push(format!("IndexedDB of {origin}"));
        }
        let stored = self.origins.entry(origin).or_default();
        stored.extend(items);
        check_quota(stored)
    }

    fn to_json(&self) -> Value {
        let cookie = |cookie: &Cookie| {
            // Chromium drops a cookie that says None without being secure.
            let same_site = cookie.same_site.filter(|&policy| policy != SameSite::None || cookie.secure);
            let mut entry = json!({
                "name": cookie.name,
                "value": cookie.value,
                "domain": cookie.domain,
                "path": cookie.path,
                "expires": cookie.expires.unwrap_or(-1),
                "httpOnly": cookie.http_only,
                "secure": cookie.secure,
                "sameSite": same_site.unwrap_or(SameSite::Lax),
            });
            if same_site != cookie.same_site {
                entry["ownSameSite"] = json!(cookie.same_site);
            }
            entry
        };
        let origin = |(origin, items): (&String, &Items)| {
            let items: Value =
                items.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
            json!({ "origin": origin, "localStorage": items })
        };
        json!({
            "version": VERSION,
            "cookies": self.cookies.iter().map(cookie).collect::<Value>(),
            "origins": self.origins.iter().map(origin).collect::<Value>(),
        })
    }
}

pub(super) fn check_quota(items: &Items) -> Result<(), Fault> {
    let size = |text: &String| if text.is_ascii() { text.len() } else { 2 * text.encode_utf16().count() };
    match items.iter().map(|(name, value)| size(name) + size(value)).sum::<usize>() > MAX_STORAGE_BYTES {
        true => Err(format!("its localStorage is over the limit of {} MB", MAX_STORAGE_BYTES >> 20)),
        false => Ok(()),
    }
}

/// A page that cuts a text may store half of a character. Browsers write that as an escape, which Rust cannot hold.
fn without_half_characters(json: &str) -> String {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut whole, mut next) = (json.to_owned(), 0);
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 12,
            (Some(0xd800..0xe000), _) => whole.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    whole
}

/// A JSON array of cookies. One without a domain is for `page`.
pub fn cookies_of(json: &Value, page: Option<&Url>) -> Result<Vec<Cookie>, Fault> {
    check_cookie_count(json.as_array().map_or(0, Vec::len))?;
    each(json, "cookies", |cookie| Cookie::from_json(cookie, page))
}

fn check_cookie_count(count: usize) -> Result<(), Fault> {
    match count > MAX_COOKIES {
        true => Err(format!("{count} cookies are over the limit of {MAX_COOKIES}")),
        false => Ok(()),
    }
}

/// Reads an array that may be absent. A fault gets the place of its item.
fn each<T>(
    array: &Value,
    name: &str,
    mut read: impl FnMut(&Value) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    if !array.is_array() && !array.is_null() {
        return Err(format!("`{name}` must be an array"));
    }
    let items = array.as_array().into_iter().flatten().enumerate();
    items.map(|(at, item)| read(item).map_err(|fault| format!("{name}[{at}]: {fault}"))).collect()
}

fn netscape_cookies(text: &str) -> Result<Vec<Cookie>, Fault> {
    let is_cookie =
        |line: &str| line.starts_with(HTTP_ONLY_PREFIX) || !(line.is_empty() || line.starts_with('#'));
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')).zip(1..);
    let lines = lines.filter(|(line, _)| is_cookie(line.trim()));
    check_cookie_count(lines.clone().count())?;
    lines
        .map(|(line, number)| netscape_cookie(line.trim()).map_err(|fault| format!("line {number}: {fault}")))
        .collect()
}

fn netscape_cookie(line: &str) -> Result<Cookie, Fault> {
    let unmarked = line.strip_prefix(HTTP_ONLY_PREFIX);
    let mut rest = unmarked.unwrap_or(line);
    // Pasting through a terminal or an editor turns tabs into spaces.
    let separator = if rest.contains('\t') { '\t' } else { ' ' };
    let mut fields = Vec::new();
    while fields.len() < 6 && !rest.is_empty() {
        let (field, after) = rest.split_once(separator).unwrap_or((rest, ""));
        fields.push(field);
        rest = after.trim_start_matches(' ');
    }
    let [domain, has_subdomains, path, secure, expires, name] = fields[..] else {
        return Err("it is not JSON, nor a cookies.txt line of 7 fields between tabs: \
                    domain, subdomains, path, secure, expiry, name and value"
            .into());
    };
    let has_subdomains = flag_of(has_subdomains, "subdomains")? || domain.starts_with('.');
    Cookie {
        name: name.into(),
        value: rest.into(),
        domain: domain_of(domain, Some(has_subdomains))?,
        path: path.into(),
        expires: expiry_of(expires)?,
        secure: flag_of(secure, "secure")?,
        http_only: unmarked.is_some(),
        same_site: None,
    }
    .checked()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    prop_compose! {
        fn cookies()(
            name in "[a-zé_]{1,8}",
            value in "([!-:<-~é]([ -:<-~é]{0,20}[!-:<-~é])?)?",
            domain in r"\.?[a-z]{1,8}\.test",
            path in "/[a-z/]{0,8}",
            expires in proptest::option::of(1..250_000_000_000_i64),
            (secure, http_only) in any::<(bool, bool)>(),
        ) -> Cookie {
            Cookie { name, value, domain, path, expires, secure, http_only, same_site: Some(SameSite::Lax) }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn what_is_written_reads_back(cookie in cookies(), items in any::<BTreeMap<String, String>>()) {
            let origins = BTreeMap::from([("https://a.test".to_owned(), items)]);
            let state = State { cookies: vec![cookie], origins, unread: Vec::new() };
            let read = State::parse(&state.to_json().to_string()).unwrap();
            prop_assert!(read.cookies == state.cookies && read.origins == state.origins);
        }

        #[test]
        fn a_netscape_line_reads_back(cookie in cookies(), separator in "\t| {1,4}", end in "\r\n|\n|\r|") {
            let flag = |flag: bool| flag.to_string().to_uppercase();
            let Cookie { name, value, domain, path, .. } = cookie.clone();
            let expires = cookie.expires.unwrap_or(0).to_string();
            let fields = [domain.clone(), flag(domain.starts_with('.')), path, flag(cookie.secure), expires, name, value];
            let mark = if cookie.http_only { HTTP_ONLY_PREFIX } else { "" };
            let read = State::parse(&format!("# Netscape\n\n{mark}{}{end}", fields.join(&separator))).unwrap();
            let expected = Cookie { same_site: None, ..cookie };
            prop_assert!(read.cookies == [expected]);
        }

        #[test]
        fn no_text_panics_or_is_quoted(parts in proptest::collection::vec(r##"[\t\n{}\[\]:,"#.é ]|TRUE|SECRET|"name"|"cookies"|\d{1,20}"##, 0..30)) {
            let fault = State::parse(&parts.concat()).err().unwrap_or_default();
            prop_assert!(!fault.contains("SECRET"));
        }
    }
}
