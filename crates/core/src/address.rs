//! Turns what people type into a URL.

use std::path::{Path, PathBuf};

use url::{Host, Url};

use crate::{Error, ErrorCode, Result, arguments};

/// The engine copies an address many times over, in the host and in the network process that sessions share.
const MAX_CHARS: usize = 2_000_000;
const SCHEMES: [&str; 5] = ["http", "https", "file", "about", "data"];
const PAGE_EXTENSIONS: [&str; 3] = ["html", "htm", "xhtml"];
/// Names that have no public certificate.
const LOCAL_SUFFIXES: [&str; 5] = [".localhost", ".local", ".test", ".internal", ".lan"];

/// `absolute` says which file a relative path would name.
pub fn parse(typed: &str, absolute: impl Fn(&str) -> Result<PathBuf>) -> Result<Url> {
    arguments::check_length("the address", typed, MAX_CHARS)?;
    let text = unwrap_quotes(typed.trim());
    if text.is_empty() {
        return Err(Error::invalid("the address is empty"));
    }
    if let Some(scheme) = scheme_of(text) {
        if !SCHEMES.contains(&scheme.as_str()) {
            return Err(Error::invalid(format!("`{scheme}:` addresses cannot be opened"))
                .suggest("Use an http, https, file, data or about address."));
        }
        return Url::parse(text).map_err(|cause| not_an_address(text, cause));
    }
    let (path, query_and_fragment) = text.split_at(text.find(['?', '#']).unwrap_or(text.len()));
    for (path, rest) in [(text, ""), (path, query_and_fragment)] {
        if let Some(file) = absolute(path).ok().and_then(|file| page_at(file, is_written_as_path(path))) {
            let url =
                Url::from_file_path(&file).map_err(|()| not_an_address(text, "the path is not absolute"))?;
            return Url::parse(&format!("{url}{rest}")).map_err(|cause| not_an_address(text, cause));
        }
    }
    if is_written_as_path(path) {
        let message = format!("there is no file {}", absolute(path)?.display());
        return Err(Error::new(ErrorCode::NavigationFailed, message));
    }
    web_address(text).map_err(|cause| not_an_address(text, cause))
}

pub fn unwrap_quotes(text: &str) -> &str {
    let pairs = [('"', '"'), ('\'', '\''), ('<', '>'), ('`', '`')];
    pairs
        .iter()
        .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(text)
        .trim()
}

/// None for `host:port` and `user:password@host`, which only look as if they had a scheme.
fn scheme_of(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_once(':')?;
    let scheme = scheme.to_lowercase();
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_name = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c));
    let is_port = !authority.is_empty() && authority.bytes().all(|byte| byte.is_ascii_digit());
    let is_login = authority.contains('@') && scheme != "mailto";
    (SCHEMES.contains(&scheme.as_str()) || scheme == "javascript" || (is_name && !is_port && !is_login))
        .then_some(scheme)
}

fn is_written_as_path(path: &str) -> bool {
    let starts_as_path = ["/", "./", "../", "~/"].iter().any(|start| path.starts_with(start)) || path == ".";
    let starts_with_host =
        path.split_once('/').is_some_and(|(first, _)| first.contains(['.', ':']) || first == "localhost");
    let extension = Path::new(path).extension().unwrap_or_default();
    let is_page = PAGE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    (starts_as_path && !path.starts_with("//")) || (is_page && !starts_with_host)
}

/// A folder counts only when written as a path: one may well be named after the site that it holds.
fn page_at(path: PathBuf, written_as_path: bool) -> Option<PathBuf> {
    let index = path.join("index.html");
    if written_as_path && index.is_file() {
        return Some(index);
    }
    (path.is_file() || (written_as_path && path.is_dir())).then_some(path)
}

fn web_address(text: &str) -> Result<Url, url::ParseError> {
    let text = text.strip_prefix("//").unwrap_or(text);
    let url = |scheme: &str| match text.parse::<std::net::Ipv6Addr>() {
        Ok(address) => Url::parse(&format!("{scheme}://[{address}]")),
        Err(_) if text.parse::<u16>().is_ok() => Url::parse(&format!("{scheme}://localhost:{text}")),
        Err(_) if text.starts_with(':') => Url::parse(&format!("{scheme}://localhost{text}")),
        Err(_) => Url::parse(&format!("{scheme}://{text}")),
    };
    let (plain, secure) = (url("http")?, url("https")?);
    let is_public =
        |name: &str| name.contains('.') && !LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
    // Each URL hides its own default port, so the typed port shows in at least one of them.
    let wants_tls = match plain.port().or(secure.port()) {
        Some(port) => matches!(port, 443 | 8443),
        None => matches!(plain.host(), Some(Host::Domain(name)) if is_public(name)),
    };
    Ok(if wants_tls { secure } else { plain })
}

fn not_an_address(text: &str, cause: impl std::fmt::Display) -> Error {
    let shown: String = text.chars().take(200).collect();
    Error::invalid(format!("`{shown}` is neither a web address nor a file: {cause}"))
}

/// An address as it may be shown or stored.
pub fn without_credentials(address: &str) -> String {
    if address.len() > MAX_CHARS {
        return without_credentials(&address[..address.floor_char_boundary(MAX_CHARS)]) + "…";
    }
    let Some(mut url) = address.contains('@').then(|| Url::parse(address).ok()).flatten() else {
        return address.to_owned();
    };
    match url.set_password(None).and_then(|()| url.set_username("")) {
        Ok(()) => url.into(),
        Err(()) => address.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse_in(folder: &Path, typed: &str) -> Result<String> {
        parse(typed, |path| Ok(folder.join(path))).map(String::from)
    }

    #[test]
    fn typed_addresses_get_the_scheme_that_they_need() {
        let cases = [
            ("localhost:3000", "http://localhost:3000/"),
            (" <localhost> ", "http://localhost/"),
            (":3000/a", "http://localhost:3000/a"),
            ("3000", "http://localhost:3000/"),
            ("example.com", "https://example.com/"),
            ("example.com/a.html?b#c", "https://example.com/a.html?b#c"),
            ("example.com:8080/a", "http://example.com:8080/a"),
            ("example.com:80", "http://example.com/"),
            ("example.com:443", "https://example.com/"),
            ("[::1]:80", "http://[::1]/"),
            ("::1", "http://[::1]/"),
            ("127.0.0.1/a b", "http://127.0.0.1/a%20b"),
            ("ana:secret@localhost:81", "http://ana:secret@localhost:81/"),
            ("HTTP://Example.com/é", "http://example.com/%C3%A9"),
        ];
        for (typed, expected) in cases {
            assert_eq!(parse_in(Path::new("/nowhere"), typed).unwrap(), expected);
        }
    }

    #[test]
    fn what_cannot_be_opened_says_why() {
        let cases = [
            ("javascript:1+1", "`javascript:`"),
            ("docs/a.html", "no file"),
            ("two words", "neither"),
            ("", "empty"),
        ];
        for (typed, cause) in cases {
            assert!(parse_in(Path::new("/nowhere"), typed).unwrap_err().message.contains(cause), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_url_parses_to_itself(typed in "(https?://|//)?[a-z0-9.:@\\[\\]é]{1,12}(/.{0,8})?") {
            if let Ok(url) = parse_in(Path::new("/nowhere"), &typed) {
                prop_assert_eq!(parse_in(Path::new("/nowhere"), &url).unwrap(), url);
            }
        }

        #[test]
        fn an_existing_file_is_opened_whatever_its_name(stem in "[a-zé日][a-zé日 #?%&]{0,8}") {
            let folder = tempfile::tempdir().unwrap();
            let name = format!("{stem}.html");
            std::fs::write(folder.path().join(&name), "").unwrap();
            let url = parse(&name, |path| Ok(folder.path().join(path))).unwrap();
            prop_assert_eq!(url.to_file_path().unwrap(), folder.path().join(name));
        }
    }
}
