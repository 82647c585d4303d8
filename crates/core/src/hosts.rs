//! The hosts that a session may reach.

use std::collections::BTreeSet;
use std::net::Ipv6Addr;

use serde::Deserialize;
use serde_json::Value;
use url::{Host, Url};

use crate::{Call, Error, ErrorCode, Result, address};

const MAX_ENTRIES: usize = 1000;
const NETWORK_SCHEMES: [&str; 4] = ["http", "https", "ws", "wss"];

/// From a list of entries, or from one text with commas, semicolons or white space between them.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct HostList {
    entries: BTreeSet<Entry>,
    has_files: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// As a URL spells it. None stands for any.
    pub host: Option<String>,
    pub has_subdomains: bool,
    port: Option<u16>,
}

impl TryFrom<Value> for HostList {
    type Error = String;

    fn try_from(given: Value) -> Result<Self, String> {
        let items = given.as_array().map_or(std::slice::from_ref(&given), Vec::as_slice);
        let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
        let is_gap = |letter: char| letter.is_whitespace() || ",;\u{feff}".contains(letter);
        let words: Vec<&str> = (texts.ok_or("it must be a list of host names")?.into_iter())
            .flat_map(|text| text.split(is_gap).filter(|word| !word.is_empty()))
            .take(MAX_ENTRIES + 1)
            .collect();
        if words.is_empty() && !items.is_empty() {
            return Err("it is blank; leave it out to allow every host, or pass [] to allow none".into());
        }
        if words.len() > MAX_ENTRIES {
            return Err(format!("it is over the limit of {MAX_ENTRIES} entries"));
        }
        let mut list = Self { entries: BTreeSet::new(), has_files: false };
        for word in words {
            let text = address::unwrap_quotes(word).to_lowercase();
            if text.trim_end_matches(['/', '*']) == "file:" {
                list.has_files = true;
            } else {
                let named = |fault| format!("`{:.100}` {fault}", address::without_credentials(word));
                list.entries.insert(Entry::parse(&text).map_err(named)?);
            }
        }
        Ok(list)
    }
}

impl Entry {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let not_a_host = "is not like `example.com`, `*.example.com` or `localhost:3000`";
        let rest = match text.split_once("://") {
            Some((scheme, rest)) if NETWORK_SCHEMES.contains(&scheme) || scheme == "*" => rest,
            Some(_) => return Err(not_a_host),
            None => text.trim_start_matches("//"),
        };
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        if !["", "/", "/*", "/**"].contains(&path) {
            return Err("has a path or a range, but only a whole host can be allowed");
        }
        if let Ok(address) = authority.parse::<Ipv6Addr>() {
            let host = Host::<String>::Ipv6(address).to_string();
            return Ok(Self { host: Some(host), has_subdomains: false, port: None });
        }
        let (name, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((name, "*")) => (name, None),
            Some((name, port)) => (name, Some(port.parse().map_err(|_| not_a_host)?)),
            None => (authority, None),
        };
        if name == "*" {
            return Ok(Self { host: None, has_subdomains: false, port });
        }
        let parent = name.strip_prefix("*.").or(name.strip_prefix('.'));
        let name = parent.unwrap_or(name);
        let is_label = |label: &str| {
            !label.is_empty()
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        match Host::parse(name.strip_suffix('.').unwrap_or(name)).map_err(|_| not_a_host)? {
            Host::Domain(name) if !name.split('.').all(is_label) => Err(not_a_host),
            // A URL would read a lone port, or half an address, as some other address.
            Host::Ipv4(address) if address.to_string() != name => Err(not_a_host),
            Host::Ipv4(_) | Host::Ipv6(_) if parent.is_some() => Err(not_a_host),
            host => Ok(Self { host: Some(host.to_string()), has_subdomains: parent.is_some(), port }),
        }
    }

    fn covers(&self, host: &str, port: Option<u16>) -> bool {
        let fits = |start: &str| start.is_empty() || (self.has_subdomains && start.ends_with('.'));
        self.port.is_none_or(|own| Some(own) == port)
            && self.host.as_ref().is_none_or(|own| host.strip_suffix(own).is_some_and(fits))
    }
}

impl HostList {
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    pub(crate) fn allows_server(&self, url: &Url) -> bool {
        let Some(host) = url.host_str() else { return false };
        let host = host.strip_suffix('.').unwrap_or(host);
        self.entries().any(|entry| entry.covers(host, url.port_or_known_default()))
    }

    /// Why `url` must not be loaded. An address such as `data:` reaches nothing, and so may.
    pub(crate) fn objection(&self, url: &str) -> Option<String> {
        let url = Url::parse(url).ok()?;
        let missing = match url.scheme() {
            "file" if !self.has_files => "file://",
            scheme if NETWORK_SCHEMES.contains(&scheme) && !self.allows_server(&url) => {
                &url[url::Position::BeforeHost..url::Position::AfterPort]
            }
            _ => return None,
        };
        Some(format!("{missing} is not in `allow_hosts`"))
    }
}

impl Call<'_> {
    pub(crate) fn check_host(&self, url: &str) -> Result<()> {
        let Some(reason) = self.session.options().host_objection(url) else { return Ok(()) };
        let url = address::without_credentials(url);
        Err(Error::new(ErrorCode::PolicyDenied, format!("cannot load {url}: {reason}"))
            .suggest("Only whoever creates the session can allow another host.")
            .with_details(serde_json::json!({ "url": url, "reason": reason })))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn allows(typed: &str, url: &str) -> bool {
        HostList::try_from(json!(typed)).unwrap().objection(url).is_none()
    }

    #[test]
    fn an_entry_covers_what_it_names_and_no_more() {
        let cases = [
            ("a.test", "https://A.test.:8443/", "https://www.a.test/"),
            ("a.test", "wss://ann@a.test/", "http://a.test@b.test/"),
            ("'HTTPS://A.test./*'", "http://a.test/", "http://a.test.b.test/"),
            ("*.a.test", "http://a.test/", "http://ba.test/"),
            (".a.test:*", "http://b.c.a.test:1/", "http://test/"),
            ("a.test:443", "https://a.test/", "http://a.test/"),
            ("http://a.test:80/", "http://a.test/", "https://a.test/"),
            ("\u{feff}a.test,\r\n b.test; c.test,", "http://c.test/", "http://d.test/"),
            ("bücher.test", "http://xn--bcher-kva.test/", "http://bucher.test/"),
            ("127.0.0.1", "http://2130706433/", "http://localhost/"),
            ("0::1", "http://[::1]:3/", "http://127.0.0.1/"),
            ("[::1]:3", "http://[::1]:3/", "http://[::1]:4/"),
            ("*:3", "http://a.test:3/", "http://a.test/"),
            ("*", "http://a.test/", "file:///a"),
            ("file://", "file:///a", "http://a.test/"),
        ];
        for (typed, allowed, refused) in cases {
            assert_eq!((allows(typed, allowed), allows(typed, refused)), (true, false), "{typed}");
        }
    }

    #[test]
    fn what_could_mean_less_than_a_host_is_refused() {
        let unclear =
            "a.test/docs 10.0.0.0/8 a.* *a.test 3000 10.1 *.10.0.0.1 a.test:x ftp://a.test file:///a a..b";
        for typed in unclear.split(' ').chain([" ", "ann@a.test"]) {
            assert!(HostList::try_from(json!(typed)).is_err(), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_entry_without_a_wildcard_covers_another_host(typed in "(https?://)?[a-y0-9.:@/\\[\\]é%]{1,12}") {
            if let Ok(list) = HostList::try_from(json!(typed)) {
                prop_assert!(list.objection("http://z/").is_some());
            }
        }
    }
}
