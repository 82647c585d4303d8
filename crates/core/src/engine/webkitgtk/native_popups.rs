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

/// The names of our own popup windows: one that lies off every screen, and one within the host's window.
pub(super) const ASIDE: &str = "agent-dock-aside";
pub(super) const PANEL: &str = "agent-dock-panel";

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
        || [ASIDE, PANEL].contains(&widget.widget_name().as_str())
        || guarded(|| is_for_a_person(&widget));
    if let Some(show) = original.get().filter(|_| is_wanted) {
        // SAFETY: this is the method of the widget's own class.
        unsafe { show(pointer) };
    } else if widget.is::<Window>() {
        // GTK would crash on a drag whose helper has no window. With one that is not shown, it gives the drag up.
        widget.realize();
    }
}

/// A person who uses one page has not asked for the popups of another.
fn is_for_a_person(popup: &Widget) -> bool {
    let toplevel = match popup.downcast_ref::<Window>() {
        Some(window) => window.transient_for().map(Cast::upcast),
        None => popup.toplevel(),
    };
    match Page::find(|page| page.webview.toplevel() == toplevel) {
        Some(page) => page.is_in_human_hands(),
        None => Page::find(Page::is_in_human_hands).is_some(),
    }
}
