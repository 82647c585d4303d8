//! Pictures, as bytes.

use std::mem::MaybeUninit;

use agent_dock_core::commands::picture::Encoded;
use agent_dock_core::{Error, Result, displays};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::adapter::{ADAPTERS, AdAdapter};
use crate::boundary;
use crate::convert::{self, Text};
use crate::error::AdResult;
use crate::registry::Registry;

static IMAGES: Registry<AdImageBuffer> = Registry::new("image");

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[repr(C)]
pub enum AdScreenshotKind {
    /// A window's viewport.
    Window = 0,
    FullPage = 1,
    Element = 2,
    /// All that a display shows, other programs included. Hidden windows are not on it.
    Screen = 3,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(C)]
pub enum AdImageFormat {
    Png = 0,
    Jpeg = 1,
}

#[repr(C)]
pub struct AdScreenshotTarget {
    /// An AdScreenshotKind.
    kind: i32,
    /// An AdImageFormat.
    format: i32,
    /// An id or part of a title. Null: the current window.
    window: Text,
    /// For AD_SCREENSHOT_KIND_ELEMENT: a ref, or any other target.
    element: Text,
    /// For AD_SCREENSHOT_KIND_SCREEN: a position in the list of ad_list_displays.
    screen_index: u32,
    /// A wider picture is scaled down to this. 0: no limit.
    max_width: u32,
}

/// An encoded image.
pub struct AdImageBuffer {
    bytes: Vec<u8>,
    width: u32,
    height: u32,
    format: AdImageFormat,
}

/// The data of a screenshot's envelope.
#[derive(Deserialize)]
struct Picture {
    width: u32,
    height: u32,
    base64: String,
}

impl AdScreenshotTarget {
    fn capture(&self, adapter: &AdAdapter) -> Result<AdImageBuffer> {
        let kind: AdScreenshotKind = convert::variant(self.kind, "target.kind")?;
        let format: AdImageFormat = convert::variant(self.format, "target.format")?;
        let max_width = (self.max_width > 0).then_some(self.max_width);
        if kind == AdScreenshotKind::Screen {
            let encoding = convert::variant(self.format, "target.format")?;
            let Encoded { bytes, width, height, .. } =
                displays::picture(self.screen_index as usize, encoding, max_width)?;
            return Ok(AdImageBuffer { bytes, width, height, format });
        }
        let element = (kind == AdScreenshotKind::Element).then(|| self.element.required("target.element"));
        let args = json!({
            "window": self.window.optional("target.window")?,
            "target": element.transpose()?,
            "full_page": (kind == AdScreenshotKind::FullPage).then_some(true),
            "format": (format != AdImageFormat::Png).then_some(format),
            "max_width": max_width,
        });
        let data = adapter.call("screenshot", args)?;
        let Picture { width, height, base64 } = serde_json::from_str(data.get()).map_err(Error::internal)?;
        Ok(AdImageBuffer {
            bytes: BASE64_STANDARD.decode(base64).map_err(Error::internal)?,
            width,
            height,
            format,
        })
    }
}

/// Takes a picture. A zeroed `target` is the current window's viewport as PNG. Free the image with
/// ad_image_buffer_free.
#[unsafe(no_mangle)]
pub extern "C" fn ad_screenshot(
    adapter: *const AdAdapter,
    target: Option<&AdScreenshotTarget>,
    out: Option<&mut MaybeUninit<*mut AdImageBuffer>>,
) -> AdResult {
    boundary::output(out, || {
        Ok(IMAGES.insert(convert::required(target, "target")?.capture(&*ADAPTERS.get(adapter)?)?))
    })
}

/// The library's sizeof(AdScreenshotTarget).
#[unsafe(no_mangle)]
pub extern "C" fn ad_screenshot_target_size() -> usize {
    size_of::<AdScreenshotTarget>()
}

/// The bytes of the image file. They belong to the image.
#[unsafe(no_mangle)]
pub extern "C" fn ad_image_buffer_data(image: *const AdImageBuffer) -> *const u8 {
    boundary::value(|| Ok(IMAGES.get(image)?.bytes.as_ptr()))
}

/// In bytes.
#[unsafe(no_mangle)]
pub extern "C" fn ad_image_buffer_size(image: *const AdImageBuffer) -> usize {
    boundary::value(|| Ok(IMAGES.get(image)?.bytes.len()))
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_image_buffer_width(image: *const AdImageBuffer) -> u32 {
    boundary::value(|| Ok(IMAGES.get(image)?.width))
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_image_buffer_height(image: *const AdImageBuffer) -> u32 {
    boundary::value(|| Ok(IMAGES.get(image)?.height))
}

/// An AdImageFormat, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn ad_image_buffer_format(image: *const AdImageBuffer) -> i32 {
    boundary::guard(|| Ok(IMAGES.get(image)?.format as i32)).unwrap_or(-1)
}

#[unsafe(no_mangle)]
pub extern "C" fn ad_image_buffer_free(image: *mut AdImageBuffer) {
    IMAGES.remove(image);
}
