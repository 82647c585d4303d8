//! Pictures of a page.

use gtk::cairo::{ImageSurface, Surface};
use gtk::gio::Cancellable;
use webkit2gtk::{SnapshotOptions, SnapshotRegion, WebViewExt};

use super::ui_thread::guarded;
use super::view::{View, engine_error};
use crate::engine::{Bitmap, Done};
use crate::{Error, Result};

impl View {
    /// Renders the viewport afresh.
    pub fn capture(&self, done: Done<Bitmap>) {
        self.with_page(done, |page, done| {
            page.webview.snapshot(
                SnapshotRegion::Visible,
                SnapshotOptions::NONE,
                Cancellable::NONE,
                |surface| {
                    guarded(|| done.answer(surface.map_err(engine_error).and_then(copy_pixels)));
                },
            );
        });
    }
}

fn copy_pixels(surface: Surface) -> Result<Bitmap> {
    let image = ImageSurface::try_from(surface).map_err(|_| Error::internal("the engine gave no image"))?;
    let mut bgrx = Vec::new();
    image.with_data(|pixels| bgrx.extend_from_slice(pixels)).map_err(Error::internal)?;
    Ok(Bitmap { width: image.width() as u32, height: image.height() as u32, bgrx })
}
