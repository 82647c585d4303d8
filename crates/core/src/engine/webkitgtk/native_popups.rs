//! Keeps GTK's popups off the desktop and out of the way of our keys, unless a person is using a shown page.
//!
//! WebKit has no signal for a field's suggestions, the date picker or the emoji chooser, so we adjust the
//! classes that show them.

use gtk::ffi::{GtkWidget, GtkWidgetClass};
use gtk::glib::gobject_ffi::g_type_class_ref;
use gtk::glib::translate::{FromGlibPtrBorrow, IntoGlib};
use gtk::prelude::*;
use gtk::{OffscreenWindow, Popover, Widget, Window, WindowType, glib};
use once_cell::sync::OnceCell;

use super::ui_thread::guarded;
use super::view::Page;

/// Names our own popup window, which lies off every screen.
pub(super) const ASIDE: &str = "agent-dock-aside";

type Show = OnceCell<unsafe extern "C" fn(*mut GtkWidget)>;

static SHOW_WINDOW: Show = OnceCell::new();
static SHOW_POPOVER: Show = OnceCell::new();

pub fn suppress() {
    for (kind, original) in [(Window::static_type(), &SHOW_WINDOW), (Popover::static_type(), &SHOW_POPOVER)] {
        // SAFETY: the class of a widget type starts with `GtkWidgetClass`, and our reference keeps it for good.
        let class = unsafe { &mut *g_type_class_ref(kind.into_glib()).cast::<GtkWidgetClass>() };
        if class.show.is_some_and(|show| original.set(show).is_ok()) {
            class.show = Some(show_unless_popup);
        }
    }
}

unsafe extern "C" fn show_unless_popup(pointer: *mut GtkWidget) {
    // SAFETY: GTK passes a live widget.
    let widget: glib::translate::Borrowed<Widget> = unsafe { Widget::from_glib_borrow(pointer) };
    let (original, is_popup) = match widget.downcast_ref::<Window>() {
        Some(window) => {
            (&SHOW_WINDOW, window.window_type() == WindowType::Popup && !window.is::<OffscreenWindow>())
        }
        None => (&SHOW_POPOVER, true),
    };
    let is_wanted = !is_popup
        || widget.widget_name() == ASIDE
        || guarded(|| Page::find(Page::is_in_human_hands).is_some());
    if let Some(show) = original.get().filter(|_| is_wanted) {
        // SAFETY: this is the method of the widget's own class.
        unsafe { show(pointer) };
    }
}
