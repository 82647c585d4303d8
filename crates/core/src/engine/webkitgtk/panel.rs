//! A view's window as a child of the host's X11 window, which it fills and does not outlive.

use std::ffi::{c_int, c_ulong, c_void};
use std::ptr::null_mut;
use std::sync::Once;

use gtk::gdk::{self, ffi};
use gtk::glib::{self, translate::from_glib_full};
use gtk::prelude::*;

use super::native_popups::PANEL;
use super::ui_thread::guarded;
use super::view::Page;
use crate::{Error, ErrorCode, Result, Viewport};

const DESTROY_NOTIFY: c_int = 17;
const CONFIGURE_NOTIFY: c_int = 22;
const REVERT_TO_PARENT: c_int = 2;

#[repr(C)]
struct XAnyEvent {
    kind: c_int,
    serial: c_ulong,
    was_sent: c_int,
    display: *mut c_void,
    window: c_ulong,
}

unsafe extern "C" {
    fn gdk_x11_window_foreign_new_for_display(
        display: *mut ffi::GdkDisplay,
        id: c_ulong,
    ) -> *mut ffi::GdkWindow;
    fn gdk_x11_window_get_xid(window: *mut ffi::GdkWindow) -> c_ulong;
    fn gdk_x11_get_default_xdisplay() -> *mut c_void;
}

#[link(name = "X11")]
unsafe extern "C" {
    fn XSetInputFocus(display: *mut c_void, window: c_ulong, revert_to: c_int, time: c_ulong) -> c_int;
}

pub(super) struct Panel {
    parent: gdk::Window,
    parent_id: c_ulong,
    own_id: c_ulong,
}

impl Panel {
    /// The window has no child yet, and is not shown.
    pub fn embed(parent_id: u32) -> Result<(gtk::Window, Self)> {
        let missing = || {
            Error::new(ErrorCode::WindowNotFound, format!("the display has no X11 window {parent_id:#x}"))
                .suggest("`parent_window` needs a window that exists on the display in DISPLAY. Flush your X connection first.")
        };
        let display = gdk::Display::default().ok_or_else(missing)?;
        // SAFETY: the display is an X11 one. The result is a new reference, or null.
        let parent: Option<gdk::Window> = unsafe {
            from_glib_full(gdk_x11_window_foreign_new_for_display(display.as_ptr(), parent_id.into()))
        };
        let parent = parent.ok_or_else(missing)?;
        // No window manager touches a popup.
        let window = gtk::Window::builder().type_(gtk::WindowType::Popup).name(PANEL).build();
        window.move_(0, 0);
        window.realize();
        let own = window.window().ok_or_else(missing)?;
        ignoring_x_errors(|| {
            parent.set_events(gdk::EventMask::STRUCTURE_MASK);
            own.reparent(&parent, 0, 0);
        });
        static FILTERED: Once = Once::new();
        // SAFETY: the filter is a plain function that takes no data.
        FILTERED
            .call_once(|| unsafe { ffi::gdk_window_add_filter(null_mut(), Some(on_x_event), null_mut()) });
        // SAFETY: the window is a live X11 one.
        let own_id = unsafe { gdk_x11_window_get_xid(own.as_ptr()) };
        Ok((window, Self { parent, parent_id: parent_id.into(), own_id }))
    }

    /// The parent's size, unless it has gone.
    pub fn room(&self) -> Option<Viewport> {
        let (_, _, width, height) = ignoring_x_errors(|| self.parent.geometry())?;
        Some(Viewport { width: width as u32, height: height as u32 }).filter(|room| room.check(None).is_ok())
    }

    /// A window manager gives the keyboard to toplevels only.
    pub fn take_keyboard(&self) {
        // SAFETY: the display is open, and the X server checks the id.
        ignoring_x_errors(|| unsafe {
            XSetInputFocus(gdk_x11_get_default_xdisplay(), self.own_id, REVERT_TO_PARENT, 0)
        });
    }
}

/// The host may destroy its window at any moment. None if a request failed.
pub(super) fn ignoring_x_errors<T>(requests: impl FnOnce() -> T) -> Option<T> {
    // While a trap is set, GDK ends the process on the error of any earlier request.
    gdk::Display::default().inspect(gdk::Display::sync);
    // SAFETY: neither call takes an argument, and they are paired.
    unsafe { ffi::gdk_error_trap_push() };
    let outcome = requests();
    // SAFETY: as above.
    (unsafe { ffi::gdk_error_trap_pop() } == 0).then_some(outcome)
}

unsafe extern "C" fn on_x_event(
    event: *mut ffi::GdkXEvent,
    _: *mut ffi::GdkEvent,
    _: glib::ffi::gpointer,
) -> ffi::GdkFilterReturn {
    // SAFETY: GDK passes an `XEvent`, and every kind starts with these members.
    let XAnyEvent { kind, window, .. } = *unsafe { &*event.cast::<XAnyEvent>() };
    let was_ours =
        matches!(kind, CONFIGURE_NOTIFY | DESTROY_NOTIFY) && guarded(|| follow_parent(kind, window));
    if was_ours { ffi::GDK_FILTER_REMOVE } else { ffi::GDK_FILTER_CONTINUE }
}

/// True if a panel was destroyed: GTK would take its view with it.
fn follow_parent(kind: c_int, window: c_ulong) -> bool {
    for page in Page::all() {
        let shown = page.shown.borrow();
        let Some(panel) = shown.as_ref().and_then(|shown| shown.panel.as_ref()) else { continue };
        if kind == DESTROY_NOTIFY && window == panel.own_id {
            drop(shown);
            page.hide();
            return true;
        }
        if kind == CONFIGURE_NOTIFY && window == panel.parent_id {
            panel.room().inspect(|&room| page.set_viewport(room));
        }
    }
    false
}
