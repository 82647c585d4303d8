//! Keeps WebKit's processes away from the host's terminal.
//!
//! They would print to the host's stderr and die of its Ctrl-C, and WebKit has no setting for either. It
//! starts them as `GSubprocess` objects, so we adjust those that the UI thread constructs.

use std::ffi::{OsString, c_uint};

use gtk::gio::{self, SubprocessFlags};
use gtk::glib::gobject_ffi::{GObject, GObjectClass, GParamSpec, GValue, g_type_class_ref};
use gtk::glib::translate::{FromGlibPtrBorrow, FromGlibPtrContainer, IntoGlib, ToGlibPtr, ToGlibPtrMut};
use gtk::glib::{self, gobject_ffi};
use gtk::prelude::*;
use once_cell::sync::OnceCell;

use super::environment::ENGINE_SETTINGS;

type SetProperty = unsafe extern "C" fn(*mut GObject, c_uint, *mut GValue, *mut GParamSpec);

struct Hook {
    set_property: SetProperty,
    /// Runs the rest of a command line in a session of its own, with the engine's settings.
    prefix: Vec<OsString>,
}

static HOOK: OnceCell<Hook> = OnceCell::new();

pub fn detach_future_children() {
    let mut prefix: Vec<OsString> =
        glib::find_program_in_path("setsid").into_iter().map(Into::into).collect();
    prefix.push("/usr/bin/env".into());
    prefix.extend(ENGINE_SETTINGS.iter().map(|(name, value)| format!("{name}={value}").into()));
    // SAFETY: the class of an object type starts with `GObjectClass`, and our reference keeps it for good.
    let class =
        unsafe { &mut *g_type_class_ref(gio::Subprocess::static_type().into_glib()).cast::<GObjectClass>() };
    if let Some(set_property) = class.set_property
        && HOOK.set(Hook { set_property, prefix }).is_ok()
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
            "flags" => given.get().ok().map(|flags| silenced(flags).to_value()),
            "argv" => Some(prefixed(&hook.prefix, &given)),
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

fn silenced(mut flags: SubprocessFlags) -> SubprocessFlags {
    if !flags.contains(SubprocessFlags::STDOUT_PIPE) {
        flags |= SubprocessFlags::STDOUT_SILENCE;
    }
    if !flags.intersects(SubprocessFlags::STDERR_PIPE | SubprocessFlags::STDERR_MERGE) {
        flags |= SubprocessFlags::STDERR_SILENCE;
    }
    flags
}

/// # Safety
/// `argv` holds a string array. Its strings are file names, so they need not be UTF-8.
unsafe fn prefixed(prefix: &[OsString], argv: &glib::Value) -> glib::Value {
    let mut value = glib::Value::from_type(argv.type_());
    // SAFETY: both values hold null-terminated string arrays, and setting one copies the array.
    unsafe {
        let given = gobject_ffi::g_value_get_boxed(argv.to_glib_none().0).cast::<*mut std::ffi::c_char>();
        let words = [prefix, &<Vec<OsString> as FromGlibPtrContainer<_, _>>::from_glib_none(given)].concat();
        let array: glib::translate::Stash<*mut *mut std::ffi::c_char, [OsString]> = words[..].to_glib_none();
        gobject_ffi::g_value_set_boxed(value.to_glib_none_mut().0, array.0.cast());
    }
    value
}
