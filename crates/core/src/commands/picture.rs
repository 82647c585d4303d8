//! Pictures and PDFs of the page, and the size that it is drawn at.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::command::{Command, CommandSpec, EffectClass};
pub use crate::engine::Paper;
use crate::picture::Request;
pub use crate::picture::{Encoded, Format};
use crate::snapshot::Labelled;
use crate::target::Target;
use crate::{Call, Error, Result, Viewport, files};

pub(super) fn commands() -> Vec<CommandSpec> {
    vec![CommandSpec::of::<Screenshot>(), CommandSpec::of::<Pdf>(), CommandSpec::of::<Resize>()]
}

/// Take a picture of the viewport, an element or the full page, at most 8,000 pixels a side.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Screenshot {
    /// Where to save it. Without one, the reply holds it.
    pub path: Option<String>,
    /// Only this element, scrolled into view.
    pub target: Option<Target>,
    pub full_page: bool,
    /// Draw each control's ref on the picture.
    pub annotate: bool,
    /// Default: by the path's ending, else png.
    pub format: Option<Format>,
    /// For jpeg, 1 to 100. Default: 80.
    pub quality: Option<u8>,
    /// Scale it down to this many pixels.
    pub max_width: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub format: Format,
    /// Present when the picture was cut, and says by how much.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// With `annotate`: the refs drawn, with bounds in the picture's pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refs: Option<Vec<Labelled>>,
    #[serde(flatten)]
    pub file: Delivered,
}

/// A file that was saved, or else its content.
#[derive(Serialize, JsonSchema)]
pub struct Delivered {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(rename = "base64", serialize_with = "as_base64", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub bytes: Option<Vec<u8>>,
}

fn as_base64<S: serde::Serializer>(bytes: &Option<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    bytes.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)).serialize(serializer)
}

impl Delivered {
    fn new(bytes: Vec<u8>, path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self { path: None, bytes: Some(bytes) }) };
        check_replaceable(path, &bytes)?;
        files::save(path, &bytes)?;
        Ok(Self { path: Some(path.display().to_string()), bytes: None })
    }
}

/// A slip of the name must not put a picture in place of someone's notes.
fn check_replaceable(path: &Path, bytes: &[u8]) -> Result<()> {
    let ending = ending_of(Some(path));
    let is_so_named = ending == "pdf" || format_of(&ending).is_some();
    let mut start = [0; 3];
    let has_content = path.is_file()
        && File::open(path).and_then(|mut file| file.read(&mut start)).is_ok_and(|count| count > 0);
    if is_so_named || !has_content || bytes.starts_with(&start) {
        return Ok(());
    }
    Err(Error::invalid(format!("{} is a file of another kind, which this would replace", path.display())))
}

fn ending_of(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Command for Screenshot {
    const NAME: &'static str = "screenshot";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["path"];
    type Output = Picture;

    fn run(self, call: &Call) -> Result<Picture> {
        let Self { path, target, full_page, annotate, format, quality, max_width } = self;
        if target.is_some() && full_page {
            return Err(Error::invalid("`target` and `full_page` exclude each other"));
        }
        if quality.is_some_and(|quality| !(1..=100).contains(&quality)) {
            return Err(Error::invalid("`quality` must be 1 to 100"));
        }
        let path = path.map(|path| call.path(&path)).transpose()?;
        let format = choose_format(format, path.as_deref())?;
        let Encoded { bytes, width, height, note, labels } =
            Request { target, full_page, annotate, max_width, format, quality }.take(call)?;
        Ok(Picture {
            width,
            height,
            format,
            note,
            refs: labels,
            file: Delivered::new(bytes, path.as_deref())?,
        })
    }
}

fn format_of(ending: &str) -> Option<Format> {
    match ending {
        "png" => Some(Format::Png),
        "jpg" | "jpeg" => Some(Format::Jpeg),
        _ => None,
    }
}

fn choose_format(asked: Option<Format>, path: Option<&Path>) -> Result<Format> {
    let ending = ending_of(path);
    if ["gif", "webp", "avif", "bmp", "svg", "pdf"].contains(&ending.as_str()) {
        return Err(Error::invalid(format!("a screenshot is PNG or JPEG, not .{ending}")));
    }
    match (asked, format_of(&ending)) {
        (Some(asked), Some(implied)) if asked != implied => {
            Err(Error::invalid(format!("`format` does not match the path's ending, .{ending}")))
        }
        (asked, implied) => Ok(asked.or(implied).unwrap_or_default()),
    }
}

/// Print the page to a PDF, with its print styles and backgrounds.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Pdf {
    /// Where to save it. Without one, the reply holds it.
    pub path: Option<String>,
    /// Default: a4.
    pub paper: Option<Paper>,
    pub landscape: bool,
}

impl Command for Pdf {
    const NAME: &'static str = "pdf";
    const EFFECT: EffectClass = EffectClass::Reads;
    const POSITIONAL: &'static [&'static str] = &["path"];
    // Printing lays the page out anew, which would move it under an action.
    const ORDERED: bool = true;
    type Output = Delivered;

    fn run(self, call: &Call) -> Result<Delivered> {
        let path = self.path.map(|path| call.path(&path)).transpose()?;
        let ending = ending_of(path.as_deref());
        if format_of(&ending).is_some() {
            return Err(Error::invalid(format!("a PDF is not .{ending}")).suggest("Use `screenshot`."));
        }
        let window = Agent::main(&call.window()?, &call.deadline)?.window;
        let folder = tempfile::tempdir().map_err(|cause| Error::file("make a temporary folder", &cause))?;
        let printed = folder.path().join("page.pdf");
        window.ask_page(&call.deadline, "the page to print", |view, done| {
            view.print(printed.clone(), self.paper.unwrap_or_default(), self.landscape, done);
        })?;
        let bytes = std::fs::read(printed).map_err(|cause| Error::file("read the printed page", &cause))?;
        Delivered::new(bytes, path.as_deref())
    }
}

/// Change the window's viewport, in CSS pixels.
#[derive(Deserialize, JsonSchema)]
pub struct Resize {
    pub width: u32,
    pub height: u32,
}

impl Command for Resize {
    const NAME: &'static str = "resize";
    const EFFECT: EffectClass = EffectClass::Changes;
    const POSITIONAL: &'static [&'static str] = &["width", "height"];
    type Output = Viewport;

    fn run(self, call: &Call) -> Result<Viewport> {
        let viewport = Viewport { width: self.width, height: self.height };
        viewport.check(call.session.options().scale)?;
        let page = Agent::main(&call.window()?, &call.deadline)?;
        page.window
            .ask_page(&call.deadline, "the window to resize", |view, done| view.resize(viewport, done))?;
        // A window manager may grant another size, so the page says what it got.
        page.call(call, "resized", viewport)
    }
}
