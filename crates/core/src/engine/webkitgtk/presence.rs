//! Moves a view between its offscreen window and the desktop. The page does not notice.

use std::cell::Cell;
use std::rc::Rc;

use gtk::prelude::*;
use gtk::{gdk, glib};

use super::native_popups::ASIDE;
use super::panel::{Panel, ignoring_x_errors};
use super::view::{Page, View};
use super::{dialogs, input};
use crate::Result;
use crate::engine::{Bounds, Done, Presence};

const OFF_SCREEN: i32 = -20_000;

/// The window that holds a view while a person can see it.
pub(super) struct Shown {
    window: gtk::Window,
    pub panel: Option<Panel>,
    /// The latest press of a key or button was a person's.
    in_human_hands: Cell<bool>,
}

impl Drop for Shown {
    fn drop(&mut self) {
        // SAFETY: nothing else holds this window.
        ignoring_x_errors(|| unsafe { self.window.destroy() });
    }
}

impl Shown {
    /// Fixes the window's size. One that is not `resizable` would only grow, as a view asks for the size that it has.
    pub fn resize(&self, width: i32, height: i32) {
        let limits =
            gdk::Geometry::new(width, height, width, height, 0, 0, 0, 0, 0.0, 0.0, gdk::Gravity::NorthWest);
        let kinds = gdk::WindowHints::MIN_SIZE | gdk::WindowHints::MAX_SIZE;
        self.window.set_geometry_hints(None::<&gtk::Widget>, Some(&limits), kinds);
        self.window.resize(width, height);
    }

    fn take_keyboard(&self) {
        match &self.panel {
            Some(panel) => panel.take_keyboard(),
            None => self.window.present_with_time(gdk::ffi::GDK_CURRENT_TIME as u32),
        }
    }
}

impl View {
    pub fn present(&self, presence: Presence, done: Done<()>) {
        self.with_page(done, move |page, done| done.answer(page.present(presence)));
    }

    /// Moves a hidden view to a real window that lies off every screen, or back from there.
    pub fn set_aside(&self, aside: bool, done: Done<()>) {
        self.with_page(done, move |page, done| {
            if aside && page.shown.borrow().is_none() {
                let window = gtk::Window::builder().type_(gtk::WindowType::Popup).name(ASIDE).build();
                window.move_(OFF_SCREEN, OFF_SCREEN);
                page.move_view(&page.window, &window);
                page.shown.replace(Some(Shown { window, panel: None, in_human_hands: Cell::new(false) }));
            } else if !aside && !page.is_shown() {
                page.hide();
            }
            done.answer(Ok(()));
        });
    }

    /// Puts a shown window above the others. A hidden one stays hidden.
    pub fn raise(&self) {
        self.with_page(Done::<()>::new(drop), |page, _| {
            ignoring_x_errors(|| page.on_screen().inspect(|window| window.raise()));
        });
    }

    pub fn bounds(&self, done: Done<Bounds>) {
        self.with_page(done, |page, done| {
            let (width, height) = page.webview.size_request();
            let origin = page.on_screen().and_then(|window| ignoring_x_errors(|| window.origin()));
            let (x, y) = origin.map(|(_, x, y)| (x, y)).unzip();
            done.answer(Ok(Bounds { x, y, width, height }));
        });
    }
}

/// A menu or dialog takes the keys of every window in its group.
fn keep_apart(window: &impl IsA<gtk::Window>) {
    if !window.has_group() {
        gtk::WindowGroup::new().add_window(window);
    }
}

pub(super) fn connect(page: &Rc<Page>) {
    keep_apart(&page.window);
    // A page that lost the focus to another program would close its menus under the agent.
    page.webview.connect_focus_out_event(|_, _| glib::Propagation::Stop);
    // A Tab past the page's last control would take GTK's focus away, and WebKit would then lose keys.
    page.webview.connect_focus(|webview, _| webview.is_focus().into());
    let handle = page.handle();
    page.webview.connect_event(move |_, event| {
        if matches!(event.event_type(), gdk::EventType::ButtonPress | gdk::EventType::KeyPress) {
            handle.with(|page| page.note_press(!input::is_ours(event)));
        }
        glib::Propagation::Proceed
    });
}

impl Page {
    pub(super) fn present(self: &Rc<Self>, presence: Presence) -> Result<()> {
        if presence == Presence::Hidden {
            self.hide();
            return Ok(());
        }
        if !self.is_shown() {
            // It may have been set aside.
            self.hide();
            self.show()?;
        }
        if let Some(shown) = self.shown.borrow().as_ref().filter(|_| presence == Presence::Focused) {
            shown.take_keyboard();
        }
        self.webview.display().sync();
        Ok(())
    }

    pub(super) fn is_shown(&self) -> bool {
        self.shown.borrow().as_ref().is_some_and(|shown| shown.window.widget_name() != ASIDE)
    }

    /// Whether a menu or chooser that the page asks for now is a person's to answer.
    pub(super) fn is_in_human_hands(&self) -> bool {
        self.shown.borrow().as_ref().is_some_and(|shown| shown.in_human_hands.get())
    }

    fn note_press(&self, is_human: bool) {
        let Some(shown) = &*self.shown.borrow() else { return };
        shown.in_human_hands.set(is_human);
        shown.panel.as_ref().filter(|_| is_human).inspect(|panel| panel.take_keyboard());
    }

    fn on_screen(&self) -> Option<gdk::Window> {
        self.shown.borrow().as_ref()?.window.window()
    }

    fn show(self: &Rc<Self>) -> Result<()> {
        let (window, panel) = match self.profile.options.parent_window.filter(|_| !self.is_popup) {
            Some(parent) => Panel::embed(parent).map(|(window, panel)| (window, Some(panel)))?,
            None => (self.new_toplevel(), None),
        };
        panel.as_ref().and_then(Panel::room).inspect(|&room| self.set_viewport(room));
        let (width, height) = self.webview.size_request();
        let shown = Shown { window, panel, in_human_hands: Cell::new(false) };
        shown.resize(width, height);
        self.move_view(&self.window, &shown.window);
        self.shown.replace(Some(shown));
        dialogs::draw(self);
        Ok(())
    }

    pub(super) fn hide(&self) {
        if let Some(shown) = self.shown.take() {
            self.move_view(&shown.window, &self.window);
        }
    }

    fn move_view(
        &self,
        from: &impl IsA<gtk::Container>,
        to: &(impl IsA<gtk::Window> + IsA<gtk::Container> + IsA<gtk::Widget>),
    ) {
        keep_apart(to);
        ignoring_x_errors(|| {
            from.remove(&self.webview);
            to.add(&self.webview);
            to.show_all();
        });
        input::give_focus(&self.webview);
    }

    fn new_toplevel(self: &Rc<Self>) -> gtk::Window {
        let window = gtk::Window::builder().focus_on_map(false).build();
        let fixed = self.profile.options.window_title.as_ref().map(|title| title.replace('\0', ""));
        self.webview
            .bind_property("title", &window, "title")
            .transform_to(move |_, title: Option<String>| {
                fixed.clone().or_else(|| Some(format!("{} - agent-dock", title.unwrap_or_default())))
            })
            .sync_create()
            .build();
        let handle = self.handle();
        window.connect_delete_event(move |_, _| {
            handle.with(|page| page.hide());
            glib::Propagation::Stop
        });
        window
    }
}
