//! Pictures of a page: which part to capture, and how to get it from the engine.

mod image;
mod labels;

use serde::Deserialize;
use serde_json::json;

pub use self::image::Format;
pub(crate) use self::image::Image;
use crate::agent::Agent;
use crate::engine::Area;
use crate::snapshot::{self, Bounds, Labelled, Placement};
use crate::target::Target;
use crate::{Call, Result};

/// In pixels. Models refuse pictures with a longer side.
const MAX_SIDE: u32 = 8000;
/// The engine draws a whole document or nothing of it, so a larger one is captured screen by screen.
const MAX_DOCUMENT_PIXELS: f64 = 32e6;

#[derive(Default)]
pub struct Request {
    pub target: Option<Target>,
    pub full_page: bool,
    pub annotate: bool,
    pub max_width: Option<u32>,
    pub format: Format,
    pub quality: Option<u8>,
}

pub struct Encoded {
    pub bytes: Vec<u8>,
    pub width: u32,
    pub height: u32,
    /// Says what was cut off, if anything was.
    pub note: Option<String>,
    /// The refs that were drawn, with bounds in the picture's pixels.
    pub labels: Option<Vec<Labelled>>,
}

/// The main frame's viewport, in CSS pixels from the document's corner.
#[derive(Clone, Copy, Deserialize)]
struct Layout {
    view: Bounds,
    document: Bounds,
    /// Picture pixels to a CSS pixel.
    scale: f64,
}

impl Request {
    pub fn take(&self, call: &Call) -> Result<Encoded> {
        let element = self.target.as_ref().map(|target| reveal(call, target)).transpose()?;
        let window = element.as_ref().map_or_else(|| call.window(), |(agent, _)| Ok(agent.window.clone()))?;
        let page = Agent::main(&window, &call.deadline)?;
        let layout: Layout = page.call(call, "layout", ())?;
        let wanted = match element {
            Some((_, Revealed { shown, .. })) => {
                intersection(moved(shown, layout.view.x, layout.view.y), layout.document)
            }
            None if self.full_page => layout.document,
            None => layout.view,
        };
        let longest = f64::from(MAX_SIDE) / layout.scale;
        let region =
            Bounds { width: wanted.width.min(longest), height: wanted.height.min(longest), ..wanted };
        let note = (wanted.width.max(wanted.height) > longest).then(|| {
            let Bounds { width, height, .. } = wanted;
            format!("cut to the first {longest:.0} of {width:.0}×{height:.0} CSS pixels: scroll or use `target` for the rest")
        });
        let note = note.or_else(|| element.as_ref()?.1.note());

        let in_view = contains(layout.view, region);
        let controls =
            self.annotate.then(|| snapshot::controls(&call.on_window(&window), in_view)).transpose()?;
        let mut image = capture(call, &page, layout, region)?.narrowed(self.max_width)?;
        let zoom = f64::from(image.width) / region.width;
        let labels = controls.map(|controls| {
            let place = |control: Labelled| {
                let bounds = moved(control.bounds, layout.view.x - region.x, layout.view.y - region.y);
                Labelled { bounds: in_pixels(bounds, zoom), ..control }
            };
            labels::draw(&mut image, controls.into_iter().map(place))
        });
        let bytes = image.encode(self.format, self.quality)?;
        Ok(Encoded { bytes, width: image.width, height: image.height, note, labels })
    }
}

/// An element's box in the window.
#[derive(Clone, Copy, Deserialize)]
struct Revealed {
    whole: Bounds,
    /// What the scrollers and frames around it leave of that.
    shown: Bounds,
}

impl Revealed {
    fn note(self) -> Option<String> {
        let Self { whole, shown } = self;
        (whole.width - shown.width > 1.0 || whole.height - shown.height > 1.0).then(|| {
            format!(
                "the box around it shows {:.0}×{:.0} of its {:.0}×{:.0} CSS pixels: scroll that for the rest",
                shown.width, shown.height, whole.width, whole.height
            )
        })
    }
}

/// Scrolls the element into view.
fn reveal(call: &Call, target: &Target) -> Result<(Agent, Revealed)> {
    target.attempt(call, |located| {
        let Revealed { whole, shown } = located.call(call, "revealForPicture", json!({}))?;
        let placement = Placement::of(call, &located.agent)?;
        Ok((located.agent.clone(), Revealed { whole: placement.apply(whole), shown: placement.apply(shown) }))
    })
}

fn capture(call: &Call, page: &Agent, layout: Layout, region: Bounds) -> Result<Image> {
    let Layout { view, document, scale } = layout;
    let pixels = in_pixels(region, scale);
    let mut image = Image::blank(pixels.width as u32, pixels.height as u32);
    let mut paste = |area: Area, origin: Bounds| -> Result<()> {
        let bitmap = page
            .window
            .ask_page(&call.deadline, "the page to draw", |view, done| view.capture(area, done))?;
        let origin = in_pixels(origin, scale);
        image.paste(&bitmap, (origin.x - pixels.x) as i64, (origin.y - pixels.y) as i64);
        Ok(())
    };
    if contains(view, region) {
        paste(Area::Viewport, view)?;
    } else if document.width * document.height * scale * scale <= MAX_DOCUMENT_PIXELS {
        paste(Area::Document, document)?;
    } else {
        let scroll_to =
            |x: f64, y: f64| page.call::<Layout>(call, "scrollForPicture", json!({ "x": x, "y": y }));
        let steps = |start: f64, length: f64, step: f64| {
            (0..(length / step).ceil() as u32).map(move |n| start + f64::from(n) * step)
        };
        let pasted = steps(region.y, region.height, view.height).try_for_each(|y| {
            steps(region.x, region.width, view.width)
                .try_for_each(|x| paste(Area::Viewport, scroll_to(x, y)?.view))
        });
        pasted.and(scroll_to(view.x, view.y))?;
    }
    Ok(image)
}

fn moved(bounds: Bounds, dx: f64, dy: f64) -> Bounds {
    Bounds { x: bounds.x + dx, y: bounds.y + dy, ..bounds }
}

/// At least one pixel, so that a picture is never empty.
fn intersection(a: Bounds, b: Bounds) -> Bounds {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    let (right, bottom) = ((a.x + a.width).min(b.x + b.width), (a.y + a.height).min(b.y + b.height));
    Bounds { x, y, width: (right - x).max(1.0), height: (bottom - y).max(1.0) }
}

fn contains(outer: Bounds, inner: Bounds) -> bool {
    let spans = |start: f64, length: f64, inner_start: f64, inner_length: f64| {
        inner_start > start - 0.5 && inner_start + inner_length < start + length + 0.5
    };
    spans(outer.x, outer.width, inner.x, inner.width) && spans(outer.y, outer.height, inner.y, inner.height)
}

fn in_pixels(bounds: Bounds, scale: f64) -> Bounds {
    let [x, y, width, height] =
        [bounds.x, bounds.y, bounds.width, bounds.height].map(|length| (length * scale).round());
    Bounds { x, y, width: width.max(1.0), height: height.max(1.0) }
}
