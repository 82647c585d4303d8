//! Loading a page, running scripts in it, and its elements.

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Timeout, URL_PATTERN, number, yes};
use crate::failure::Failure;
use crate::library::Arguments;
use crate::serve::hosted::DEFAULT_TIMEOUT;
use crate::serve::problem::Answer;
use crate::serve::route::Request;

const MAX_DEPTH: u32 = 6;
const MAX_ENTRIES: u32 = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    #[schemars(extend("pattern" = URL_PATTERN))]
    url: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Navigating {
    /// The load has started. It may yet fail.
    accepted: bool,
    url: String,
}

pub fn navigate(request: &Request, Navigate { url }: Navigate) -> Answer<Navigating> {
    request.running()?.call::<IgnoredAny>("start_load", json!({ "url": url }))?;
    Ok(Navigating { accepted: true, url })
}

#[derive(Deserialize, JsonSchema)]
pub struct Script {
    #[schemars(length(min = 1))]
    code: String,
    #[serde(default)]
    timeout: Timeout,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Evaluated {
    /// What JSON lacks, and each cut, is an object with a `__type`.
    #[schemars(with = "Value")]
    value: Box<RawValue>,
    #[serde(default, skip_serializing)]
    undefined: bool,
}

pub fn evaluate(request: &Request, Script { code, timeout }: Script) -> Answer<Evaluated> {
    let arguments = json!({ "expression": code, "max_depth": MAX_DEPTH, "max_entries": MAX_ENTRIES });
    let mut evaluated: Evaluated = request.ready(timeout.0)?.call("eval", arguments)?;
    if evaluated.undefined {
        evaluated.value =
            RawValue::from_string(r#"{"__type":"undefined"}"#.into()).map_err(Failure::internal)?;
    }
    Ok(evaluated)
}

pub fn execute(request: &Request, Script { code, timeout }: Script) -> Answer<Evaluated> {
    // `eval` would await the last statement's value.
    let arguments = json!({ "expression": code + "\n;null", "max_depth": 0 });
    request.ready(timeout.0)?.call::<IgnoredAny>("eval", arguments)?;
    Ok(Evaluated { value: RawValue::NULL.to_owned(), undefined: false })
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Element {
    tag: String,
    id: Option<String>,
    classes: Vec<String>,
    /// Cut at 4,000 characters.
    text: String,
    /// Null, as are `checked` and `disabled`, where the element lacks the property. A password is masked.
    value: Value,
    checked: Value,
    disabled: Value,
    attributes: Arguments,
    visible: bool,
    rect: Rect,
    /// Among the matches of a query.
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u32>,
}

/// In CSS pixels from the viewport's corner.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Rect {
    x: serde_json::Number,
    y: serde_json::Number,
    width: serde_json::Number,
    height: serde_json::Number,
    top: serde_json::Number,
    right: serde_json::Number,
    bottom: serde_json::Number,
    left: serde_json::Number,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Query {
    #[schemars(length(min = 1))]
    selector: String,
    #[serde(default = "number::<50>")]
    #[schemars(range(min = 1, max = 500))]
    limit: u64,
    /// Give each `value` whole, passwords and card numbers too.
    #[serde(default)]
    unmask: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Matches {
    elements: Vec<Element>,
    /// Present when `limit` cut the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    truncated: Option<bool>,
    /// How many match, when `limit` cut the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<u32>,
}

pub fn dom_query(request: &Request, query: Query) -> Answer<Matches> {
    Ok(request.ready(DEFAULT_TIMEOUT)?.call("dom_query", json!(query))?)
}

/// One match of a selector, and what to do with it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct OnMatch<T> {
    #[schemars(length(min = 1))]
    selector: String,
    #[serde(default)]
    index: u64,
    #[serde(flatten)]
    action: T,
    #[serde(default)]
    timeout: Timeout,
}

impl<T: Serialize> OnMatch<T> {
    fn run(self, request: &Request, command: &str) -> Answer<Acted> {
        let mut arguments = json!(self.action);
        (arguments["selector"], arguments["index"]) = (self.selector.into(), self.index.into());
        Ok(request.ready(self.timeout.0)?.call(command, arguments)?)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Acted {
    /// Of a dispatched event: false if the page cancelled it.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<bool>,
    /// Afterwards, unless its page has gone or a dialog stops it.
    element: Element,
    /// `delivery` is `delivered_verified` or `delivered_unverified`.
    disposition: Arguments,
    /// The navigations, popups, dialogs, downloads and page errors that followed.
    effects: Vec<Arguments>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Click {
    /// False gives an element outside the viewport a DOM click instead of scrolling to it.
    #[serde(default = "yes")]
    scroll: bool,
}

pub fn dom_click(request: &Request, click: OnMatch<Click>) -> Answer<Acted> {
    Ok(Acted { accepted: None, ..click.run(request, "dom_click")? })
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Input {
    value: String,
}

pub fn dom_input(request: &Request, input: OnMatch<Input>) -> Answer<Acted> {
    Ok(Acted { accepted: None, ..input.run(request, "dom_input")? })
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Dispatch {
    #[schemars(length(min = 1))]
    event: String,
    #[serde(default)]
    detail: Value,
}

pub fn dom_dispatch(request: &Request, dispatch: OnMatch<Dispatch>) -> Answer<Acted> {
    dispatch.run(request, "dom_dispatch")
}
