//! Every command: its arguments, what it needs, and what runs it.

use self::Access::{Asks, Changes, Reads};
use super::{Context, Executed, browser, input, page, runtime};
use crate::confirm::Kind::{self, Danger, Files, Gesture};
use crate::{Result, arguments};

/// Stands for `selector`, `xpath` or `ref`.
pub const TARGET: &str = "T";

const ALIASES: [(&str, &str); 3] = [
    ("getInfo", "DOM.querySelector"),
    ("highlight", "DOM.querySelector"),
    ("scrollIntoView", "Page.scrollIntoView"),
];

#[derive(Clone, Copy)]
pub enum Access {
    Reads,
    Changes,
    /// The function checks all that it can, fixes what will be done, and says that in a line for a person.
    Asks(Kind, fn(&mut Context) -> Result<String>),
}

type Run = fn(&mut Context) -> Result<Executed>;

pub struct Row {
    pub name: &'static str,
    /// Separated by spaces. An optional one ends in `?`.
    pub arguments: &'static str,
    pub access: Access,
    pub run: Run,
}

const fn row(name: &'static str, arguments: &'static str, access: Access, run: Run) -> Row {
    Row { name, arguments, access, run }
}

/// The page agent has a method of the command's name.
const ON_DOCUMENT: Run = |context| context.on_document();
const ON_ELEMENT: Run = |context| context.on_element();

static ROWS: &[Row] = &[
    row("DOM.querySelector", "T", Reads, |context| context.select()),
    row("DOM.querySelectorAll", "selector", Reads, ON_DOCUMENT),
    row("DOM.getDocument", "depth?", Reads, ON_DOCUMENT),
    row("DOM.getBoxModel", "T", Reads, ON_ELEMENT),
    row("DOM.getOuterHTML", "T", Reads, ON_ELEMENT),
    row("DOM.getInnerText", "T", Reads, ON_ELEMENT),
    row("DOM.setAttribute", "T name value", Changes, ON_ELEMENT),
    row("DOM.removeAttribute", "T name", Changes, ON_ELEMENT),
    row("DOM.removeNode", "T", Asks(Danger, |context| context.about_element("Remove")), ON_ELEMENT),
    row("DOM.clearSelection", "", Reads, |context| Ok(context.clear_selection())),
    row("CSS.getComputedStyle", "T properties?", Reads, ON_ELEMENT),
    row("CSS.getMatchedRules", "T", Reads, ON_ELEMENT),
    row("CSS.setStyle", "T styles", Changes, ON_ELEMENT),
    row("CSS.listStyleSheets", "", Reads, ON_DOCUMENT),
    row("CSS.getStyleSheetText", "index", Reads, ON_DOCUMENT),
    row("Input.click", "T observe?", Changes, input::click),
    row("Input.hover", "T observe?", Changes, input::hover),
    row("Input.focus", "T observe?", Changes, input::focus),
    row("Input.blur", "T observe?", Changes, input::blur),
    row("Input.setValue", "T value observe?", Changes, input::set_value),
    row("Input.type", "T text observe?", Changes, input::type_text),
    row("Input.insertText", "T text observe?", Changes, input::insert_text),
    row("Input.keyPress", "T key observe?", Changes, input::press),
    row("Page.getMeta", "", Reads, ON_DOCUMENT),
    row("Page.scrollTo", "top? left?", Changes, ON_DOCUMENT),
    row("Page.scrollIntoView", "T observe?", Changes, input::scroll_into_view),
    row("Page.reload", "", Asks(Danger, page::about_reload), page::reload),
    row(
        "Page.navigate",
        "url",
        Asks(Danger, |context| page::about_address(context, "Go to")),
        page::navigate,
    ),
    row("Page.captureScreenshot", "maxWidth? format? quality?", Reads, page::screenshot),
    row("Page.getFrameTree", "", Reads, page::frame_tree),
    row("Runtime.evaluate", "expression awaitPromise? contextId?", Changes, runtime::evaluate),
    row("Runtime.setEvalEnabled", "enabled", Changes, runtime::set_eval_enabled),
    row("Runtime.fetch", "url init?", Changes, runtime::fetch),
    row("Runtime.getProperties", "T expression?", Reads, runtime::properties),
    row("Storage.localStorageGet", "key?", Reads, ON_DOCUMENT),
    row("Storage.sessionStorageGet", "key?", Reads, ON_DOCUMENT),
    row("Storage.localStorageSet", "key value", Asks(Danger, page::about_storage), ON_DOCUMENT),
    row("Storage.localStorageClear", "", Asks(Danger, page::about_storage), ON_DOCUMENT),
    row("Storage.cookies", "", Reads, ON_DOCUMENT),
    row("Performance.getEntries", "count?", Reads, ON_DOCUMENT),
    row("Browser.copy", "text", Asks(Gesture, browser::about_copy), browser::copy),
    row("Browser.paste", "", Asks(Gesture, |_| Ok("Read the session's clipboard".into())), browser::paste),
    row(
        "Browser.download",
        "url? dataUrl? text? name?",
        Asks(Gesture, browser::about_download),
        browser::download,
    ),
    row(
        "Browser.openWindow",
        "url",
        Asks(Gesture, |context| page::about_address(context, "Open")),
        page::open_window,
    ),
    row("Browser.pickFile", "accept? multiple?", Asks(Files, browser::about_files), browser::read_files),
    row("Browser.share", "title? text? url?", Asks(Gesture, browser::about_share), browser::share),
    row(
        "Browser.fullscreen",
        "T",
        Asks(Gesture, |context| context.about_element("Enlarge")),
        browser::with_activation,
    ),
    row("Browser.play", "T", Asks(Gesture, |context| context.about_element("Play")), browser::play),
];

/// Every spelling leads to the one row, which holds the gates.
pub fn find(given: &str) -> Result<&'static Row> {
    let given = given.trim();
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(given));
    let name = alias.map_or(given, |(_, name)| name);
    let found = ROWS.iter().find(|row| row.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| arguments::unknown("cmd", given, ROWS.iter().map(|row| row.name)))
}

pub fn signatures() -> String {
    let signatures: Vec<String> = ROWS.iter().map(Row::signature).collect();
    format!(
        "{}. {TARGET} is selector, xpath or ref; default: DOM.querySelector's last.",
        signatures.join(" ")
    )
}

impl Row {
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.arguments.replace(' ', ","))
    }
}
