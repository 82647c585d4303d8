//! The one thread that owns every window. It starts on first use and lasts as long as the process.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use once_cell::sync::OnceCell;
use tao::event::Event;
use tao::event_loop::{ControlFlow, EventLoopBuilder, EventLoopProxy};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::platform::unix::EventLoopBuilderExtUnix;

use super::display::{self, Display};
use super::environment::{self, StartUpEnvironment};
use super::scratch::Scratch;
use super::subprocess::{self, Additions};
use super::{
    capacity, children, extension, failures, memory, native_popups, sandbox, selections, signals, view,
};
use crate::deadline::{Cancel, Deadline};
use crate::{Error, ErrorCode, Result};

/// JavaScriptCore runs on this thread, and expects the stack of a main thread.
const STACK_SIZE: usize = 8 << 20;
const EXIT_WAIT: Duration = Duration::from_secs(2);

type Task = Box<dyn FnOnce() + Send>;

struct UiThread {
    tasks: EventLoopProxy<Task>,
    process_id: u32,
    display: Display,
}

static UI_THREAD: OnceCell<UiThread> = OnceCell::new();
static STOPPED: OnceCell<String> = OnceCell::new();

thread_local! {
    static IS_UI_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Starts the engine if it is not running. A failed start may be tried again.
pub fn start() -> Result<()> {
    UI_THREAD.get_or_try_init(launch)?;
    check_process()?;
    capacity::check()
}

/// Fails once the engine has stopped, which is for good.
pub fn check_running() -> Result<()> {
    let Some(reason) = STOPPED.get() else { return Ok(()) };
    Err(Error::new(ErrorCode::PlatformNotSupported, format!("the browser engine has stopped: {reason}"))
        .suggest("It cannot start twice in one process. Restart the program to use the browser again."))
}

/// Also fails in a forked child, which has our state but not our thread.
pub fn check_process() -> Result<()> {
    if UI_THREAD.get().is_none_or(|ui| ui.process_id == std::process::id()) {
        return check_running();
    }
    Err(Error::new(ErrorCode::PlatformNotSupported, "the browser was started before this process forked")
        .suggest("Start it only after the fork, or start workers with spawn or exec."))
}

/// Fails on a private display, where nobody would see a shown window.
pub fn check_desktop() -> Result<()> {
    if UI_THREAD.get().is_some_and(|ui| ui.display.private_authority.is_none()) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::PlatformNotSupported, "there is no desktop to show a window on")
        .suggest("Set DISPLAY before agent-dock starts, or look at the page with `screenshot`."))
}

/// Queues work for the UI thread. Without one, the task is dropped, which answers its `Done`.
pub fn post(task: impl FnOnce() + Send + 'static) {
    if let Some(ui) = UI_THREAD.get() {
        drop(ui.tasks.send_event(Box::new(task)));
    }
}

/// Wraps everything that GLib calls: a panic that reached its frames would abort the host.
pub fn guarded<T: Default>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_default()
}

/// Runs `task` on this thread once WebKit's present work has ended, ahead of its next.
pub fn run_next(task: impl FnOnce() + 'static) {
    let mut task = Some(task);
    gtk::glib::idle_add_local_full(gtk::glib::Priority::HIGH, move || {
        guarded(|| task.take().map(|task| task()));
        gtk::glib::ControlFlow::Break
    });
}

pub fn is_current() -> bool {
    IS_UI_THREAD.get()
}

/// Ends the engine in place of the host, after an error that its libraries cannot survive.
pub fn stop(reason: &str) -> ! {
    tracing::error!(reason, "the engine has stopped");
    STOPPED.get_or_init(|| reason.to_owned());
    children::of_this_thread().into_iter().for_each(children::kill);
    park_for_good()
}

pub fn park_for_good() -> ! {
    loop {
        std::thread::park();
    }
}

fn launch() -> Result<UiThread> {
    check_running()?;
    check_host_leaves_gtk_to_us()?;
    capacity::check()?;
    memory::limit_mb()?;
    let probe = sandbox::Probe::start();
    let scratch = Scratch::get()?;
    let display = Display::find_or_start(scratch)?;
    let sandboxed = probe.finish()?;
    environment::forbid_bus_proxies(scratch)?;
    extension::install(scratch)?;
    let _environment = StartUpEnvironment::set(&display, scratch);
    failures::capture_glib_log();
    let (started, outcome) = mpsc::channel();
    let (display_name, additions) = (display.name.clone(), Additions::new(&display));
    let theme =
        display.private_authority.as_ref().map(|_| StartUpEnvironment::bare_theme(scratch)).transpose()?;
    let set_up = move || {
        open_display(&display_name)?;
        // GTK has read its theme once it has settings. Web processes keep the usual one.
        gtk::Settings::default();
        drop(theme);
        selections::disconnect()?;
        native_popups::suppress();
        subprocess::detach_future_children(additions);
        if sandboxed {
            sandbox::enable();
        }
        let event_loop = EventLoopBuilder::<Task>::with_user_event().with_any_thread(true).build();
        view::prepare_engine();
        Ok(event_loop)
    };
    let run = move || {
        IS_UI_THREAD.set(true);
        let mut cpu_limit_handler = signals::CpuLimitHandler::of_host();
        match signals::preserved(set_up) {
            Ok(mut event_loop) => {
                drop(started.send(Ok(event_loop.create_proxy())));
                // Only a panic in the loop's own code ends a run, and every session depends on the next.
                loop {
                    guarded(|| {
                        event_loop.run_return(|event, _, control_flow| {
                            *control_flow = ControlFlow::Wait;
                            cpu_limit_handler.take_back();
                            if let Event::UserEvent(task) = event {
                                guarded(task);
                            }
                        })
                    });
                }
            }
            Err(error) => drop(started.send(Err(error))),
        }
    };
    let thread = std::thread::Builder::new().name("agent-dock-ui".into()).stack_size(STACK_SIZE);
    thread.spawn(run).map_err(|cause| Error::internal(format!("cannot start the UI thread: {cause}")))?;
    let deadline = Deadline::new(None, Cancel::default());
    loop {
        // A thread that is stuck inside GTK keeps any other from starting it.
        let sleep =
            deadline.next_sleep("it to start").inspect_err(|error| _ = STOPPED.set(error.message.clone()))?;
        match outcome.recv_timeout(sleep) {
            Ok(tasks) => {
                return Ok(UiThread { tasks: tasks?, process_id: std::process::id(), display });
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::internal("the UI thread panicked while starting"));
            }
        }
    }
}

/// GTK belongs to one thread, which also has to run GLib's default main context.
fn check_host_leaves_gtk_to_us() -> Result<()> {
    // SAFETY: reads a pointer, whether or not GTK has started.
    let has_gtk = unsafe { !gtk::gdk::ffi::gdk_display_get_default().is_null() };
    let context = gtk::glib::MainContext::default();
    if !has_gtk && !context.is_owner() && context.acquire().is_ok() {
        return Ok(());
    }
    let message =
        "this process already runs GTK or GLib's default main loop, which the browser needs for itself";
    Err(Error::new(ErrorCode::PlatformNotSupported, message)
        .suggest("Run the browser in another process, such as `agent-dock serve`."))
}

fn open_display(name: &str) -> Result<()> {
    // SAFETY: takes no arguments, and has to precede GTK's start, which the safe wrapper asserts against.
    unsafe { gtk::ffi::gtk_disable_setlocale() };
    failures::capture_x_errors(gtk::init).map_err(|_| display::unusable(name, "cannot be opened"))
}

/// Exit handlers run last to first, so call this once WebKit has registered its own.
pub fn stop_at_exit() {
    /// Keeps the UI thread out of libraries that the exiting thread is tearing down.
    extern "C" fn park_ui_thread() {
        if check_process().is_err() || gtk::is_initialized_main_thread() {
            return;
        }
        let (parked, is_parked) = mpsc::channel();
        post(move || {
            parked.send(()).ok();
            park_for_good()
        });
        is_parked.recv_timeout(EXIT_WAIT).ok();
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the handler is a plain function, and the library is never unloaded.
    REGISTERED.call_once(|| _ = unsafe { libc::atexit(park_ui_thread) });
}
