//! Between C's values and Rust's.

use std::borrow::Cow;
use std::ffi::{CStr, CString, OsStr, c_char};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use agent_dock_core::{Error, Result};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

/// An output parameter. It may be null, and what it points to may be uninitialised.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// A borrowed `const char *`: null, or NUL-terminated.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// The string must be NUL-terminated, and outlive every use of the result.
    pub(crate) unsafe fn new(string: *const c_char) -> Self {
        Self(string)
    }

    fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: the header requires every string to be null or NUL-terminated.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>> {
        let text = self.bytes().map(str::from_utf8).transpose();
        text.map_err(|cause| Error::invalid(format!("`{name}` is not UTF-8: {cause}")))
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str> {
        required(self.optional(name)?, name)
    }

    pub(crate) fn owned(&self, name: &str) -> Result<Option<String>> {
        Ok(self.optional(name)?.map(str::to_owned))
    }

    pub(crate) fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes().unwrap_or_default())
    }

    /// A folder's name need not be UTF-8.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.bytes().map(|bytes| OsStr::from_bytes(bytes).into())
    }
}

pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::invalid(format!("`{name}` is null")))
}

pub(crate) fn cleared<'a, T: Default>(out: Out<'a, T>, name: &str) -> Result<&'a mut T> {
    Ok(required(out, name)?.write(T::default()))
}

/// The variant at position `number`, for an enum that counts from 0.
pub(crate) fn variant<T: DeserializeOwned>(number: i32, name: &str) -> Result<T> {
    T::deserialize(number.cast_unsigned().into_deserializer())
        .map_err(|_: value::Error| Error::invalid(format!("`{name}` has the unknown value {number}")))
}

/// A NUL in page text becomes U+FFFD, since it would end the string early.
pub(crate) fn c_string(text: impl Into<String>) -> CString {
    CString::new(text.into()).unwrap_or_else(|error| {
        c_string(String::from_utf8_lossy(&error.into_vec()).replace('\0', "\u{FFFD}"))
    })
}
