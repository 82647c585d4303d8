//! The monitors of the X display.

use gtk::gdk;
use gtk::gdk::prelude::*;

use super::capture::copy_pixels;
use super::ui_thread::post;
use crate::engine::{Bitmap, Done, Monitor};
use crate::snapshot::Bounds;
use crate::{Error, ErrorCode, Result};

pub fn list_monitors(done: Done<Vec<Monitor>>) {
    post(|| done.answer(Ok(monitors().iter().enumerate().map(describe).collect())));
}

/// What the monitor at this position in the list shows.
pub fn capture_monitor(index: usize, done: Done<Bitmap>) {
    post(move || done.answer(capture(index)));
}

fn capture(index: usize) -> Result<Bitmap> {
    let monitors = monitors();
    let monitor = monitors.get(index).ok_or_else(|| {
        Error::invalid(format!("there is no screen {index}: the display has {}", monitors.len()))
    })?;
    let area = monitor.geometry();
    let pixels = gdk::Window::default_root_window().pixbuf(area.x(), area.y(), area.width(), area.height());
    let image = pixels.and_then(|pixels| pixels.create_surface(1, None::<&gdk::Window>));
    copy_pixels(image.ok_or_else(|| Error::new(ErrorCode::ActionFailed, "the display gave no picture"))?)
}

/// The primary one first, so that it is screen 0.
fn monitors() -> Vec<gdk::Monitor> {
    let Some(display) = gdk::Display::default() else { return Vec::new() };
    let mut monitors: Vec<_> = (0..display.n_monitors()).filter_map(|index| display.monitor(index)).collect();
    monitors.sort_by_key(|monitor| !monitor.is_primary());
    monitors
}

fn describe((index, monitor): (usize, &gdk::Monitor)) -> Monitor {
    let area = monitor.geometry();
    let [x, y, width, height] = [area.x(), area.y(), area.width(), area.height()].map(f64::from);
    Monitor {
        // On X11 the model is the connector's name, such as `HDMI-1`.
        id: monitor.model().map_or_else(|| format!("screen-{index}"), Into::into),
        bounds: Bounds { x, y, width, height },
        primary: index == 0,
        scale: monitor.scale_factor().into(),
    }
}
