//! A cookie, and reading one as browsers, extensions and test tools spell it.
//!
//! A value may be a secret, and a misplaced one may be in any member, so no error quotes its input.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::rfc2822::DateTimeParser;
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use url::{Host, Url};

/// For the name and the value together. Browsers drop a larger cookie.
const MAX_BYTES: usize = 4096;
/// The end of the year 9998, which every calendar library can hold.
const LATEST_EXPIRY: f64 = 253_370_764_799.0;
/// Chrome's own files count microseconds from the year 1601.
const SECONDS_FROM_1601: f64 = 11_644_473_600.0;
/// HTTP's two older ones, and JavaScript's.
const OTHER_DATE_FORMS: [&str; 3] = ["%A, %d-%b-%y %T GMT", "%a %b %e %T %Y", "%a %b %d %Y %T GMT%z"];

/// What is wrong, in words that follow the name of the place.
pub type Fault = String;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
pub enum SameSite {
    Strict,
    Lax,
    None,
}

#[derive(Clone, PartialEq, Serialize, JsonSchema)]
#[cfg_attr(test, derive(Debug))]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// A leading dot includes subdomains.
    pub domain: String,
    pub path: String,
    /// Epoch seconds. Null for a session cookie.
    pub expires: Option<i64>,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: Option<SameSite>,
}

impl Cookie {
    /// A cookie without a `domain` or `url` is for `page`.
    pub(crate) fn from_json(json: &Value, page: Option<&Url>) -> Result<Self, Fault> {
        let members = Members(json.as_object().ok_or("must be an object with a `name` and a `value`")?);
        let url = members.text(&["url"])?.map(|url| Url::parse(url.trim())).transpose();
        let url = url.map_err(|_| "`url` is not a URL")?;
        let given_domain =
            members.text(&["domain", "host", "hostraw"])?.filter(|domain| !domain.trim().is_empty());
        let domain = given_domain.or_else(|| url.as_ref().or(page)?.host_str().map(str::to_owned));
        let domain = domain.ok_or("needs a `domain` or a `url`")?;
        let is_session = members.flag(&["session"])? == Some(true);
        let expires = members
            .get(&["expiresraw", "expires", "expirationdate", "expiry", "expiration"])
            .filter(|_| !is_session);
        Self {
            name: members.text(&["name", "nameraw"])?.ok_or("has no `name`")?,
            value: members.text(&["value", "contentraw"])?.ok_or("has no `value`")?,
            domain: domain_of(
                &domain,
                members.flag(&["hostonly", "thisdomainonlyraw"])?.map(|host_only| !host_only),
            )?,
            path: members.text(&["path", "pathraw"])?.unwrap_or_default(),
            expires: expires
                .map(|expires| expiry_of(&plain_text(expires).unwrap_or_else(|| "?".into())))
                .transpose()?
                .flatten(),
            secure: members
                .flag(&["secure", "sendforraw"])?
                .unwrap_or(url.is_some_and(|url| url.scheme() == "https")),
            http_only: members.flag(&["httponly", "httponlyraw"])?.unwrap_or(false),
            same_site: same_site_of(
                &members.text(&["ownsamesite", "samesite", "samesiteraw"])?.unwrap_or_default(),
            )?,
        }
        .checked()
    }

    /// Refuses what would not stay one cookie in a request's header.
    pub(crate) fn checked(mut self) -> Result<Self, Fault> {
        self.name = self.name.trim().into();
        self.path = Some(self.path.trim()).filter(|path| !path.is_empty()).unwrap_or("/").into();
        for (member, text) in [("name", &self.name), ("value", &self.value), ("path", &self.path)] {
            if text.chars().any(|character| character == ';' || (character.is_control() && character != '\t'))
            {
                return Err(format!("its {member} holds a semicolon or a control character"));
            }
        }
        let faults = [
            (self.name.is_empty() && self.value.is_empty(), "its name is empty".into()),
            (self.name.contains('='), "its name holds an equals sign".into()),
            (!self.path.starts_with('/'), "its path does not start with a slash".into()),
            (
                self.name.len() + self.value.len() > MAX_BYTES,
                format!("it is over the limit of {MAX_BYTES} bytes"),
            ),
        ];
        faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault)).map_or(Ok(self), Err)
    }

    pub(crate) fn has_expired(&self) -> bool {
        self.expires.is_some_and(|expires| expires <= Timestamp::now().as_second())
    }

    /// Setting a cookie replaces the one with the same key.
    pub(crate) fn key(&self) -> (&str, &str, &str) {
        (&self.domain, &self.path, &self.name)
    }

    /// Whether it belongs to this host, or to a domain above it.
    pub(crate) fn is_for(&self, host: &str) -> bool {
        match self.domain.strip_prefix('.') {
            Some(parent) => host == parent || host.ends_with(&self.domain),
            None => host == self.domain,
        }
    }
}

/// An object whose member names match in any case, with or without separators. Cookie Quick Manager's end in "raw".
struct Members<'a>(&'a Map<String, Value>);

impl Members<'_> {
    /// By the first of these names that it has.
    fn get(&self, names: &[&str]) -> Option<&Value> {
        let is_named = |key: &str, name: &str| key.to_lowercase().replace(['_', '-', ' '], "") == name;
        let named = |name| self.0.iter().find(|(key, value)| !value.is_null() && is_named(key, name));
        names.iter().copied().find_map(named).map(|(_, value)| value)
    }

    fn text(&self, names: &[&str]) -> Result<Option<String>, Fault> {
        let read = |value| plain_text(value).ok_or_else(|| format!("`{}` must be a string", names[0]));
        self.get(names).map(read).transpose()
    }

    fn flag(&self, names: &[&str]) -> Result<Option<bool>, Fault> {
        self.text(names)?.map(|text| flag_of(&text, names[0])).transpose()
    }
}

/// A string, number or boolean as text.
pub(super) fn plain_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub(super) fn flag_of(text: &str, name: &str) -> Result<bool, Fault> {
    match text.trim().to_lowercase().as_str() {
        "true" | "1" | "yes" => Ok(true),
        "false" | "0" | "no" | "" => Ok(false),
        _ => Err(format!("`{name}` must be true or false")),
    }
}

fn same_site_of(text: &str) -> Result<Option<SameSite>, Fault> {
    match text.trim().to_lowercase().as_str() {
        "strict" => Ok(Some(SameSite::Strict)),
        "lax" => Ok(Some(SameSite::Lax)),
        "none" | "no_restriction" => Ok(Some(SameSite::None)),
        "" | "unspecified" => Ok(None),
        _ => Err("its SameSite must be Strict, Lax or None".into()),
    }
}

/// The domain in ASCII and without a port, with a leading dot if it includes subdomains.
pub(super) fn domain_of(text: &str, has_subdomains: Option<bool>) -> Result<String, Fault> {
    let text = text.trim();
    let text = ["http://", "https://"].iter().find_map(|scheme| text.strip_prefix(scheme)).unwrap_or(text);
    let has_subdomains = has_subdomains.unwrap_or(text.starts_with('.'));
    let name = text.trim_start_matches('.');
    let bracketed = name.parse::<std::net::Ipv6Addr>().map(|address| format!("[{address}]"));
    let url = Url::parse(&format!("http://{}", bracketed.as_deref().unwrap_or(name)));
    // A URL's host may hold a semicolon, and other scripts' full stops become dots.
    let is_name = |name: &str| !name.contains(';') && !name.starts_with('.');
    match url.as_ref().ok().filter(|url| url.path() == "/" && url.username().is_empty()).and_then(Url::host) {
        Some(Host::Domain(name)) if has_subdomains && is_name(name) => Ok(format!(".{name}")),
        Some(Host::Domain(name)) if is_name(name) => Ok(name.into()),
        Some(Host::Ipv6(address)) => Ok(address.to_string()),
        Some(Host::Ipv4(address)) => Ok(address.to_string()),
        _ => Err("its domain is not a host name".into()),
    }
}

/// Epoch seconds, or none for a session cookie. A date without a zone is in UTC.
pub(super) fn expiry_of(text: &str) -> Result<Option<i64>, Fault> {
    let text = text.trim();
    if text.is_empty() || text.eq_ignore_ascii_case("session") {
        return Ok(None);
    }
    // As a time in seconds, each larger unit's range would be thousands of years away.
    let seconds = match text.parse::<f64>().ok().filter(|number| !number.is_nan()) {
        Some(..=0.0) => return Ok(None),
        Some(number @ 1e16..) => number / 1e6 - SECONDS_FROM_1601,
        Some(number @ 1e15..) => number / 1e6,
        Some(number @ 1e12..) => number / 1e3,
        Some(number) => number,
        None => date_of(text).ok_or("its expiry is not epoch seconds, an ISO 8601 date or an HTTP date")?,
    };
    // Saved as 0 or less, an expired cookie would come back as a session cookie.
    Ok(Some(seconds.clamp(1.0, LATEST_EXPIRY) as i64))
}

fn date_of(text: &str) -> Option<f64> {
    // The engine's calendar and this one both end within the year that stands for "never".
    if text.starts_with("9999-") || text.contains(" 9999 ") || text.contains("-9999 ") {
        return Some(LATEST_EXPIRY);
    }
    let in_utc = |time: DateTime| TimeZone::UTC.to_timestamp(time).ok();
    let text = &text.replace("UTC", "GMT");
    let http_date = |text: &str| DateTimeParser::new().relaxed_weekday(true).parse_timestamp(text).ok();
    let in_form = |form: &&str| {
        // JavaScript ends a date with the name of its zone.
        let time = strtime::parse(form, text.split(" (").next()?).ok()?;
        time.to_timestamp().ok().or_else(|| in_utc(time.to_datetime().ok()?))
    };
    let time = text.parse().ok().or_else(|| in_utc(text.trim_end_matches(" GMT").parse().ok()?));
    // Set-Cookie headers often join the day, month and year with hyphens.
    let time = time.or_else(|| http_date(text)).or_else(|| http_date(&text.replacen('-', " ", 2)));
    time.or_else(|| OTHER_DATE_FORMS.iter().find_map(in_form)).map(|time: Timestamp| time.as_second() as f64)
}
