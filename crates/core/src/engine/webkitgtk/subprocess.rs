//! Keeps WebKit's processes away from the host's terminal and descriptors, and gives them our display.
//!
//! They would print to the host's stderr, die of its Ctrl-C and hold its pipes open, and WebKit has no
//! setting for that. It starts them as `GSubprocess` objects, so we adjust those that the UI thread constructs.

use std::ffi::{OsString, c_uint};
use std::path::{Path, PathBuf};

use gtk::gio::{self, SubprocessFlags};
use gtk::glib::gobject_ffi::{GObject, GObjectClass, GParamSpec, GValue, g_type_class_ref};
use gtk::glib::translate::{FromGlibPtrBorrow, FromGlibPtrContainer, IntoGlib, ToGlibPtr, ToGlibPtrMut};
use gtk::glib::{self, gobject_ffi};
use gtk::prelude::*;
use once_cell::sync::OnceCell;

use super::descriptors;
use super::display::Display;
use super::environment::{HOST_SETTINGS, engine_settings};
use super::{network_process, process};

/// The option of `env` that undoes ignoring or blocking a signal. Bubblewrap hangs without SIGCHLD.
pub const DEFAULT_SIGNALS: &str = "--default-signal";

type SetProperty = unsafe extern "C" fn(*mut GObject, c_uint, *mut GValue, *mut GParamSpec);

struct Hook {
    set_property: SetProperty,
    additions: Additions,
}

/// What we add to WebKit's command lines.
pub struct Additions {
    /// Runs the rest in a session of its own, with the engine's settings.
    prefix: Vec<OsString>,
    sandbox_options: Vec<OsString>,
}

impl Additions {
    pub fn new(display: &Display) -> Self {
        let mut prefix: Vec<OsString> =
            glib::find_program_in_path("setsid").into_iter().map(Into::into).collect();
        // Left alone, a process with a busy page notices the host's end only after ten seconds.
        if let Some(setpriv) = glib::find_program_in_path("setpriv") {
            prefix.extend([setpriv.into(), "--pdeathsig=KILL".into()]);
        }
        prefix.extend(["/usr/bin/env".into(), DEFAULT_SIGNALS.into()]);
        prefix.extend(HOST_SETTINGS.map(|(name, _)| format!("--unset={name}").into()));
        let settings = engine_settings(display).into_iter();
        prefix.extend(settings.map(|(name, value)| [name.as_ref(), value].join("=".as_ref())));
        let mount = |file: PathBuf| ["--ro-bind".into(), file.clone().into(), file.into()];
        let mounts = display.private_files().into_iter().flat_map(mount);
        Self { prefix, sandbox_options: mounts.chain(["--die-with-parent".into()]).collect() }
    }

    fn apply(&self, words: &[OsString]) -> Vec<OsString> {
        let is_bubblewrap = words.first().is_some_and(|program| Path::new(program).ends_with("bwrap"));
        match words.iter().position(|word| word == "--").filter(|_| is_bubblewrap) {
            Some(end) => [&self.prefix, &words[..end], &self.sandbox_options, &words[end..]].concat(),
            None => [&self.prefix, words].concat(),
        }
    }
}

static HOOK: OnceCell<Hook> = OnceCell::new();

pub fn detach_future_children(additions: Additions) {
    // SAFETY: the class of an object type starts with `GObjectClass`, and our reference keeps it for good.
    let class =
        unsafe { &mut *g_type_class_ref(gio::Subprocess::static_type().into_glib()).cast::<GObjectClass>() };
    if let Some(set_property) = class.set_property
        && HOOK.set(Hook { set_property, additions }).is_ok()
    {
        class.set_property = Some(set_adjusted_property);
    }
}

unsafe extern "C" fn set_adjusted_property(
    object: *mut GObject,
    id: c_uint,
    value: *mut GValue,
    spec: *mut GParamSpec,
) {
    let Some(hook) = HOOK.get() else { return };
    // SAFETY: GObject passes a valid value of the property's type, which the original setter only reads.
    unsafe {
        let given = glib::Value::from_glib_borrow(value);
        let mut adjusted = match glib::ParamSpec::from_glib_borrow(spec).name() {
            _ if !gtk::is_initialized_main_thread() => None,
            "flags" => given.get().ok().map(|flags| detached(flags).to_value()),
            "argv" => Some(extended(&hook.additions, &given, object)),
            _ => None,
        };
        (hook.set_property)(
            object,
            id,
            adjusted.as_mut().map_or(value, |new| new.to_glib_none_mut().0),
            spec,
        );
    }
}

fn detached(mut flags: SubprocessFlags) -> SubprocessFlags {
    if descriptors::are_inheritable() {
        flags.remove(SubprocessFlags::INHERIT_FDS);
    }
    if !flags.contains(SubprocessFlags::STDOUT_PIPE) {
        flags |= SubprocessFlags::STDOUT_SILENCE;
    }
    if !flags.intersects(SubprocessFlags::STDERR_PIPE | SubprocessFlags::STDERR_MERGE) {
        flags |= SubprocessFlags::STDERR_SILENCE;
    }
    flags
}

/// # Safety
/// `child` is a subprocess, and `argv` holds a string array. Its strings are file names, so they need not be UTF-8.
unsafe fn extended(additions: &Additions, argv: &glib::Value, child: *mut GObject) -> glib::Value {
    let mut value = glib::Value::from_type(argv.type_());
    // SAFETY: both values hold null-terminated string arrays, and setting one copies the array.
    unsafe {
        let given = gobject_ffi::g_value_get_boxed(argv.to_glib_none().0).cast::<*mut std::ffi::c_char>();
        let words = additions.apply(&<Vec<OsString> as FromGlibPtrContainer<_, _>>::from_glib_none(given));
        let runs = |program| words.iter().any(|word| Path::new(word).ends_with(program));
        let child = glib::translate::from_glib_none(child.cast::<gio::ffi::GSubprocess>());
        if runs(process::PROGRAM) {
            process::note_launch(child);
        } else if runs(network_process::PROGRAM) {
            network_process::note_launch(child);
        }
        let array: glib::translate::Stash<*mut *mut std::ffi::c_char, [OsString]> = words[..].to_glib_none();
        gobject_ffi::g_value_set_boxed(value.to_glib_none_mut().0, array.0.cast());
    }
    value
}
