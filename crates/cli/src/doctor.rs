//! `agent-dock doctor`: tries what a first use needs, and names the fix for what fails.

use std::ffi::{CStr, c_char};
use std::time::Instant;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::folders::{self, RunFolder};
use crate::library::{self, Arguments, Browser, Library};
use crate::output::Output;
use crate::replies::Reply;

const PAGE: &str = "data:text/html,<button onclick='window.trusted = event.isTrusted'>Try</button>";
/// Two different letters look the same only where both are the box for a missing one.
const LOOK_DIFFERENT: &str = "['ab', '漢語', '😀🚀'].map(pair => new Set([...pair].map(letter => {
    const canvas = Object.assign(document.createElement('canvas'), {width: 24, height: 24});
    canvas.getContext('2d').fillText(letter, 2, 16);
    return canvas.toDataURL();
})).size == 2)";
const FONTS: [(&str, &str); 3] = [
    ("Latin", "fonts-dejavu-core"),
    ("Chinese and Japanese", "fonts-noto-cjk"),
    ("emoji", "fonts-noto-color-emoji"),
];
const WARNING_LEVEL: i32 = 2;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Warning,
    Failed,
}

#[derive(Serialize)]
struct Check {
    check: &'static str,
    verdict: Verdict,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    /// `outcome` has what later checks need, and what to say.
    fn add<T>(&mut self, check: &'static str, outcome: Result<(T, String)>) -> Option<T> {
        let (value, verdict, detail, fix) = match outcome {
            Ok((value, detail)) => (Some(value), Verdict::Ok, detail, None),
            Err(failure) => (None, Verdict::Failed, failure.message, failure.suggestion),
        };
        self.0.push(Check { check, verdict, detail, fix });
        value
    }

    fn warn(&mut self, check: &'static str, detail: String, fix: Option<String>) {
        self.0.push(Check { check, verdict: Verdict::Warning, detail, fix });
    }

    /// Stops at a failure that the rest depend on.
    fn make(&mut self) -> Option<()> {
        self.add("run folder", RunFolder::open().map(|folder| ((), folder.path.display().to_string())));
        let library = self.add("library", load())?;
        library.log_to(keep_warning);
        let browser = self.add("browser", start(library))?;
        for warning in WARNINGS.lock().drain(..) {
            let fix = "Install bubblewrap, let it create user namespaces, and unset AGENT_DOCK_SANDBOX.";
            self.warn("browser", warning.clone(), warning.contains("sandbox").then(|| fix.into()));
        }
        let call = |command: &str, arguments: Value| {
            browser.call(command, &arguments, &library.caller()).data::<Value>()
        };
        let mut use_page = || {
            call("open", json!({"url": PAGE}))?;
            call("click", json!({"target": "Try"}))?;
            if call("eval", json!({"expression": "window.trusted"}))?["value"] != true {
                return Err(Failure::internal("the page did not get the click"));
            }
            call("screenshot", json!({}))?;
            let drawn = call("eval", json!({"expression": LOOK_DIFFERENT}))?;
            for (_, (script, package)) in
                FONTS.iter().enumerate().filter(|(at, _)| drawn["value"][at] != true)
            {
                let fix = format!("Install one: sudo apt-get install {package}");
                self.warn(
                    "fonts",
                    format!("no {script} font, so pictures show boxes for such text"),
                    Some(fix),
                );
            }
            Ok(((), "opened a page, clicked a button and took a picture".into()))
        };
        let used = use_page();
        self.add("page", used)
    }
}

fn load() -> Result<(&'static Library, String)> {
    Ok((Library::load()?, library::locate(&folders::this_program()?)?.display().to_string()))
}

fn start(library: &'static Library) -> Result<(Browser, String)> {
    let began = Instant::now();
    let browser = library.browser(&Arguments::new())?;
    Ok((browser, format!("started in {} ms", began.elapsed().as_millis())))
}

extern "C" fn keep_warning(level: i32, json: *const c_char) {
    // SAFETY: the library passes a string that lasts until this returns.
    let event: Value = serde_json::from_slice(unsafe { CStr::from_ptr(json) }.to_bytes()).unwrap_or_default();
    WARNINGS.lock().extend(event["message"].as_str().filter(|_| level <= WARNING_LEVEL).map(str::to_owned));
}

pub fn run(json: bool) -> Output {
    let mut checks = Checks::default();
    checks.make();
    let checks = checks.0;
    let failure = checks.iter().find(|check| check.verdict == Verdict::Failed).map(|failed| Failure {
        suggestion: failed.fix.clone(),
        details: Some(json!({ "checks": checks }).into()),
        ..Failure::new("PLATFORM_NOT_SUPPORTED", &failed.detail)
    });
    let envelope = Output::envelope(match failure {
        Some(failure) => Reply::failure("doctor", &failure),
        None => Reply::success("doctor", json!({ "checks": checks })),
    });
    if json { envelope } else { Output { stdout: checks.iter().map(lines).collect(), ..envelope } }
}

fn lines(Check { check, verdict, detail, fix }: &Check) -> String {
    let verdict = match verdict {
        Verdict::Ok => "ok",
        Verdict::Warning => "warning",
        Verdict::Failed => "FAILED",
    };
    let fix = fix.as_ref().map(|fix| format!("{:8}{fix}\n", ""));
    format!("{verdict:8}{check}: {detail}\n{}", fix.unwrap_or_default())
}
