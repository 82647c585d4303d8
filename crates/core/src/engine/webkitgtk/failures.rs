//! Keeps the libraries' complaints off the host's stderr, and their fatal errors from ending the host.
//!
//! Neither GLib nor Xlib lets a handler return from a fatal error, so ours stops the UI thread for good.

use std::ffi::{c_int, c_void};
use std::sync::{Once, mpsc};
use std::thread;

use gtk::glib::{self, LogField, LogLevel, LogLevels, LogWriterOutput};
use once_cell::sync::OnceCell;

use super::environment::NO_BUS_PROXY;
use super::ui_thread;

type ErrorHandler = Option<unsafe extern "C" fn(display: *mut c_void, event: *mut c_void) -> c_int>;
type LossHandler = Option<unsafe extern "C" fn(display: *mut c_void) -> c_int>;

#[link(name = "X11")]
unsafe extern "C" {
    fn XSetErrorHandler(handler: ErrorHandler) -> ErrorHandler;
    fn XSetIOErrorHandler(handler: LossHandler) -> LossHandler;
    fn XUnlockDisplay(display: *mut c_void);
}

static HOST_X_HANDLERS: OnceCell<(ErrorHandler, LossHandler)> = OnceCell::new();

/// Does nothing if the host has a log writer of its own, which then gets the messages.
pub fn capture_glib_log() {
    static CAPTURED: Once = Once::new();
    CAPTURED.call_once(|| {
        // Setting a second writer is a fatal error, and nothing tells whether there is a first. So a thread
        // that we can spare tries it, and stays in this handler if there is.
        let (finished, outcome) = mpsc::channel();
        let refused = finished.clone();
        let handler =
            glib::log_set_handler(Some("GLib"), LogLevels::LEVEL_ERROR, true, false, move |_, _, _| {
                refused.send(()).ok();
                ui_thread::park_for_good()
            });
        let attempt = thread::Builder::new().spawn(move || {
            glib::log_set_writer_func(write_log);
            finished.send(()).ok();
        });
        if attempt.is_ok() {
            outcome.recv().ok();
        }
        glib::log_remove_handler(Some("GLib"), handler);
    });
}

fn write_log(level: LogLevel, fields: &[LogField]) -> LogWriterOutput {
    if !ui_thread::is_current() {
        return glib::log_writer_default(level, fields);
    }
    let field = |key| fields.iter().find(|field| field.key() == key).and_then(LogField::value_str);
    let (library, message) = (field("GLIB_DOMAIN"), field("MESSAGE").unwrap_or_default());
    match level {
        LogLevel::Error => ui_thread::stop(message),
        LogLevel::Warning if message.starts_with(NO_BUS_PROXY) => {}
        LogLevel::Critical | LogLevel::Warning => tracing::warn!(library, "{message}"),
        _ => {}
    }
    LogWriterOutput::Handled
}

/// GTK's start installs X error handlers that end the process. This runs it, and replaces them.
pub fn capture_x_errors<T>(start_gtk: impl FnOnce() -> T) -> T {
    // SAFETY: the handlers are plain functions, and the library is never unloaded.
    let install = || unsafe { (XSetErrorHandler(Some(on_x_error)), XSetIOErrorHandler(Some(on_x_loss))) };
    HOST_X_HANDLERS.get_or_init(install);
    let started = start_gtk();
    install();
    started
}

unsafe extern "C" fn on_x_error(display: *mut c_void, event: *mut c_void) -> c_int {
    match HOST_X_HANDLERS.get() {
        // SAFETY: the arguments are Xlib's own.
        Some(&(Some(handler), _)) if !ui_thread::is_current() => unsafe { handler(display, event) },
        _ => 0,
    }
}

unsafe extern "C" fn on_x_loss(display: *mut c_void) -> c_int {
    match HOST_X_HANDLERS.get() {
        // SAFETY: the argument is Xlib's own.
        Some(&(_, Some(handler))) if !ui_thread::is_current() => unsafe { handler(display) },
        _ => {
            // SAFETY: Xlib locks the display for this handler. Libraries that clean up at exit would wait for it.
            unsafe { XUnlockDisplay(display) };
            ui_thread::stop("the connection to its X display was lost")
        }
    }
}
