//! The monitors of the X display.

use gtk::gdk;
use gtk::gdk::prelude::*;

use super::ui_thread::post;
use crate::engine::{Done, Monitor};
use crate::snapshot::Bounds;

pub fn list_monitors(done: Done<Vec<Monitor>>) {
    post(|| done.answer(Ok(monitors().iter().enumerate().map(describe).collect())));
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
