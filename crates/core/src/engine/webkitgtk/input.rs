//! Trusted input: GDK events sent straight to the view. The desktop's pointer and focus play no part.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use gtk::gdk::{self, EventType, ModifierType};
use gtk::glib::{
    self,
    translate::{IntoGlib, ToGlibPtr, ToGlibPtrMut, from_glib_full},
};
use gtk::prelude::*;
use webkit2gtk::WebView;

use super::view::{Page, View};
use crate::Error;
use crate::engine::{Button, Done, Input, Point};
use crate::keys::{Key, Modifier, Modifiers};

/// GDK marks the events of other X clients, such as an on-screen keyboard, with 1.
const SENT_BY_US: i8 = 2;

#[derive(Default)]
pub(super) struct InputState {
    /// The mask of the buttons and modifier keys that are down.
    down: Cell<u32>,
    /// The mask of `Input::Hold`.
    modifiers: Cell<u32>,
    pointer: Cell<Option<Point>>,
    shows_pointer: Cell<bool>,
    /// What the next file chooser gets.
    pub files: Cell<Option<Vec<PathBuf>>>,
}

impl InputState {
    fn set_down(&self, mask: ModifierType, is_down: bool) {
        self.down.set(if is_down { self.down.get() | mask.bits() } else { self.down.get() & !mask.bits() });
    }
}

impl View {
    /// Answers once the events are queued, which is before the page has seen them.
    pub fn send_input(&self, events: Vec<Input>, done: Done<()>) {
        self.with_page(done, move |page, done| {
            let sent = events.into_iter().try_for_each(|event| send(page, event));
            done.answer(sent.ok_or_else(|| Error::internal("the view has no window or input device")));
        });
    }
}

/// Makes the page believe that it has focus. The same event on the offscreen window is a fatal X error.
pub(super) fn give_focus(webview: &WebView) {
    webview.grab_focus();
    if let Some(mut event) = new_event(webview, EventType::FocusChange) {
        // SAFETY: the event has the type that this member of the union belongs to.
        unsafe { (*raw(&mut event)).focus_change.in_ = 1 };
        webview.send_focus_change(&event);
    }
}

fn send(page: &Rc<Page>, input: Input) -> Option<()> {
    match input {
        Input::Hold(modifiers) => page.input.modifiers.set(modifier_mask(modifiers).bits()),
        Input::Move(to) => send_motion(page, to)?,
        Input::Down { at, button, repeat } => {
            // WebKit counts clicks by this setting, and would join two quick, separate clicks.
            let settings = WidgetExt::settings(&page.webview)?;
            let usual = settings.gtk_double_click_time();
            settings.set_gtk_double_click_time(if repeat { i32::MAX } else { 0 });
            let sent = send_button(page, EventType::ButtonPress, at, button);
            settings.set_gtk_double_click_time(usual);
            sent?;
            page.input.set_down(button_code(button).1, true);
        }
        Input::Up { at, button } => {
            send_button(page, EventType::ButtonRelease, at, button)?;
            page.input.set_down(button_code(button).1, false);
        }
        Input::KeyDown(key) => send_key(page, EventType::KeyPress, key)?,
        Input::KeyUp(key) => send_key(page, EventType::KeyRelease, key)?,
        Input::Wheel { at, distance } => send_wheel(page, at, distance)?,
        Input::ShowPointer => show_pointer(page),
    }
    Some(())
}

fn show_pointer(page: &Rc<Page>) {
    page.webview.queue_draw();
    if page.input.shows_pointer.replace(true) {
        return;
    }
    let handle = page.handle();
    page.webview.connect_local("draw", true, move |values| {
        handle.with(|page| {
            let (canvas, at) = (values[1].get::<gtk::cairo::Context>().ok()?, page.input.pointer.get()?);
            page.shown.borrow().as_ref()?;
            canvas.set_source_rgba(1.0, 0.1, 0.1, 0.6);
            canvas.arc(at.x, at.y, 9.0, 0.0, std::f64::consts::TAU);
            canvas.fill().ok()
        });
        Some(false.into())
    });
}

fn send_wheel(page: &Page, at: Point, distance: Point) -> Option<()> {
    let mut event = new_event(&page.webview, EventType::Scroll)?;
    // WebKit scrolls this far for each notch of a wheel.
    let notch = |extent: i32| f64::from(extent).powf(2.0 / 3.0).trunc();
    let (across, down) = (notch(page.webview.allocated_width()), notch(page.webview.allocated_height()));
    // SAFETY: the event has the type that this member of the union belongs to.
    let scroll = unsafe { &mut (*raw(&mut event)).scroll };
    (scroll.x, scroll.y, scroll.x_root, scroll.y_root) = (at.x, at.y, at.x, at.y);
    (scroll.time, scroll.state, scroll.direction) = (now(), held(page), gdk::ffi::GDK_SCROLL_SMOOTH);
    (scroll.delta_x, scroll.delta_y) = (distance.x / across, distance.y / down);
    page.webview.event(&event);
    Some(())
}

fn send_motion(page: &Page, to: Point) -> Option<()> {
    let mut event = new_event(&page.webview, EventType::MotionNotify)?;
    // SAFETY: the event has the type that this member of the union belongs to.
    let motion = unsafe { &mut (*raw(&mut event)).motion };
    (motion.x, motion.y, motion.x_root, motion.y_root) = (to.x, to.y, to.x, to.y);
    (motion.time, motion.state) = (now(), held(page));
    page.input.pointer.set(Some(to));
    page.webview.event(&event);
    Some(())
}

fn send_button(page: &Page, kind: EventType, at: Point, button: Button) -> Option<()> {
    let mut event = new_event(&page.webview, kind)?;
    // SAFETY: the event has a type that this member of the union belongs to.
    let fields = unsafe { &mut (*raw(&mut event)).button };
    (fields.x, fields.y, fields.x_root, fields.y_root) = (at.x, at.y, at.x, at.y);
    (fields.time, fields.state, fields.button) = (now(), held(page), button_code(button).0);
    page.webview.event(&event);
    Some(())
}

fn send_key(page: &Page, kind: EventType, key: Key) -> Option<()> {
    let mut event = new_event(&page.webview, kind)?;
    let is_shifted = held(page) & ModifierType::SHIFT_MASK.bits() != 0;
    let keyval = if is_shifted { keyval(key).to_upper() } else { keyval(key) };
    // The hardware code gives the DOM's `code`. A character that the keyboard lacks has none.
    // X has Meta on the Alt key.
    let placed = if key == Key::Modifier(Modifier::Meta) { gdk::keys::constants::Super_L } else { keyval };
    let position =
        gdk::Keymap::for_display(&page.webview.display())?.entries_for_keyval(*placed).into_iter().next();
    let shift =
        position.as_ref().is_some_and(|position| position.level() == 1 && matches!(key, Key::Char(_)));
    // SAFETY: the event has a type that this member of the union belongs to.
    let fields = unsafe { &mut (*raw(&mut event)).key };
    (fields.time, fields.keyval) = (now(), keyval.into_glib());
    fields.state = held(page) | if shift { ModifierType::SHIFT_MASK.bits() } else { 0 };
    fields.hardware_keycode = position.map_or(0, |position| position.keycode() as u16);
    page.webview.event(&event);
    if let Key::Modifier(modifier) = key {
        page.input.set_down(modifier_mask(Modifiers::default().with(modifier)), kind == EventType::KeyPress);
    }
    Some(())
}

fn new_event(webview: &WebView, kind: EventType) -> Option<gdk::Event> {
    let seat = webview.display().default_seat()?;
    let is_keyboard = matches!(kind, EventType::KeyPress | EventType::KeyRelease | EventType::FocusChange);
    // GTK would take the main keyboard's events to the menu that has grabbed it.
    let keyboard = || seat.slaves(gdk::SeatCapabilities::KEYBOARD).pop().or(seat.keyboard());
    let device = if is_keyboard { keyboard() } else { seat.pointer() };
    // SAFETY: the new event is ours alone. `Event::new` would copy it, and never free the original.
    let mut event: gdk::Event = unsafe { from_glib_full(gdk::ffi::gdk_event_new(kind.into_glib())) };
    // SAFETY: every event starts with these members, and freeing it releases the window reference.
    let any = unsafe { &mut (*raw(&mut event)).any };
    (any.window, any.send_event) = (webview.window()?.to_glib_full(), SENT_BY_US);
    event.set_device(device.as_ref());
    event.set_source_device(device.as_ref());
    Some(event)
}

/// WebKit passes a key that the page leaves alone through GTK again, just as a person's comes.
pub(super) fn is_ours(event: &gdk::Event) -> bool {
    event.as_ref().send_event == SENT_BY_US
}

fn raw(event: &mut gdk::Event) -> *mut gdk::ffi::GdkEvent {
    event.to_glib_none_mut().0
}

fn now() -> u32 {
    (glib::monotonic_time() / 1000) as u32
}

fn held(page: &Page) -> u32 {
    page.input.down.get() | page.input.modifiers.get()
}

fn button_code(button: Button) -> (u32, ModifierType) {
    match button {
        Button::Left => (1, ModifierType::BUTTON1_MASK),
        Button::Middle => (2, ModifierType::BUTTON2_MASK),
        Button::Right => (3, ModifierType::BUTTON3_MASK),
    }
}

fn modifier_mask(modifiers: Modifiers) -> ModifierType {
    let mask = |modifier| match modifier {
        Modifier::Alt => ModifierType::MOD1_MASK,
        Modifier::Control => ModifierType::CONTROL_MASK,
        Modifier::Meta => ModifierType::META_MASK,
        Modifier::Shift => ModifierType::SHIFT_MASK,
    };
    modifiers.iter().map(mask).collect()
}

fn keyval(key: Key) -> gdk::keys::Key {
    let name = match key {
        Key::Char(character) => return gdk::keys::Key::from_unicode(character),
        Key::Modifier(modifier) => return gdk::keys::Key::from_name(&format!("{modifier:?}_L")),
        Key::Named("Backspace") => "BackSpace",
        Key::Named("CapsLock") => "Caps_Lock",
        Key::Named("ContextMenu") => "Menu",
        Key::Named("Enter") => "Return",
        Key::Named("PageDown") => "Page_Down",
        Key::Named("PageUp") => "Page_Up",
        Key::Named(name) => name.trim_start_matches("Arrow"),
    };
    gdk::keys::Key::from_name(name)
}
