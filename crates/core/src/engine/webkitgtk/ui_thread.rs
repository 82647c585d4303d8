//! The one thread that owns every window. It starts on first use and lasts as long as the process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Once, mpsc};
use std::time::Duration;

use once_cell::sync::OnceCell;
use tao::event::Event;
use tao::event_loop::{ControlFlow, EventLoop, EventLoopBuilder, EventLoopProxy};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::platform::unix::EventLoopBuilderExtUnix;

use super::display::Display;
use super::environment::StartUpEnvironment;
use super::scratch::Scratch;
use super::{sandbox, subprocess, view};
use crate::{Error, ErrorCode, Result};

/// JavaScriptCore runs on this thread, and expects the stack of a main thread.
const STACK_SIZE: usize = 8 << 20;
const EXIT_WAIT: Duration = Duration::from_secs(2);

type Task = Box<dyn FnOnce() + Send>;

struct UiThread {
    tasks: EventLoopProxy<Task>,
    process_id: u32,
    _display: Display,
    _scratch: Scratch,
}

static UI_THREAD: OnceCell<UiThread> = OnceCell::new();

/// Starts the engine if it is not running. A failed start may be tried again.
pub fn start() -> Result<()> {
    UI_THREAD.get_or_try_init(launch)?;
    check_process()
}

/// Fails in a forked child, which has our state but not our thread.
pub fn check_process() -> Result<()> {
    if UI_THREAD.get().is_none_or(|ui| ui.process_id == std::process::id()) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::PlatformNotSupported, "the browser was started before this process forked")
        .suggest("Start it only after the fork, or start workers with spawn or exec."))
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

fn launch() -> Result<UiThread> {
    let probe = sandbox::Probe::start();
    let scratch = Scratch::create()?;
    let display = Display::find_or_start(&scratch)?;
    let _environment = StartUpEnvironment::set(&display, &scratch, probe.finish()?);
    let (started, outcome) = mpsc::channel();
    let display_name = display.name.clone();
    let run = move || match create_event_loop(&display_name) {
        Ok(mut event_loop) => {
            drop(started.send(Ok(event_loop.create_proxy())));
            // Only a panic in the loop's own code ends a run, and every session depends on the next.
            loop {
                guarded(|| {
                    event_loop.run_return(|event, _, control_flow| {
                        *control_flow = ControlFlow::Wait;
                        if let Event::UserEvent(task) = event {
                            guarded(task);
                        }
                    })
                });
            }
        }
        Err(error) => drop(started.send(Err(error))),
    };
    let thread = std::thread::Builder::new().name("agent-dock-ui".into()).stack_size(STACK_SIZE);
    thread.spawn(run).map_err(|cause| Error::internal(format!("cannot start the UI thread: {cause}")))?;
    let tasks = outcome.recv().map_err(|_| Error::internal("the UI thread panicked while starting"))??;
    Ok(UiThread { tasks, process_id: std::process::id(), _display: display, _scratch: scratch })
}

fn create_event_loop(display: &str) -> Result<EventLoop<Task>> {
    // SAFETY: takes no arguments, and has to precede GTK's start, which the safe wrapper asserts against.
    unsafe { gtk::ffi::gtk_disable_setlocale() };
    gtk::init().map_err(|_| {
        Error::new(ErrorCode::PlatformNotSupported, format!("cannot open the X display `{display}`"))
            .suggest("Fix DISPLAY, or unset it so that agent-dock starts a private display.")
    })?;
    subprocess::detach_future_children();
    let event_loop = EventLoopBuilder::with_user_event().with_any_thread(true).build();
    view::prepare_engine();
    Ok(event_loop)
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
            loop {
                std::thread::park();
            }
        });
        is_parked.recv_timeout(EXIT_WAIT).ok();
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: the handler is a plain function, and the library is never unloaded.
    REGISTERED.call_once(|| _ = unsafe { libc::atexit(park_ui_thread) });
}
