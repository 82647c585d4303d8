//! Memory that output structs point into. One handle owns all of it, so freeing twice is harmless.

use std::any::Any;
use std::ffi::c_char;
use std::ptr;

use agent_dock_core::{Error, Result};

use crate::convert::{Text, c_string};
use crate::registry::Registry;

static OWNERS: Registry<AdOwner> = Registry::new("owner");

/// The library's hold on what an output struct points to. Leave it alone.
#[derive(Default)]
pub struct AdOwner(Vec<Box<dyn Any>>);

// SAFETY: it holds plain data, and pointers into itself, which nothing changes once they are made.
unsafe impl Send for AdOwner {}
// SAFETY: as above.
unsafe impl Sync for AdOwner {}

impl AdOwner {
    pub(crate) fn text(&mut self, text: impl Into<String>) -> Text {
        let first = self.array(c_string(text).into_bytes_with_nul()).0;
        // SAFETY: the bytes end in a NUL, and last as long as the struct that is given them.
        unsafe { Text::new(first.cast()) }
    }

    pub(crate) fn optional_text(&mut self, text: Option<impl Into<String>>) -> Text {
        text.map(|text| self.text(text)).unwrap_or_default()
    }

    pub(crate) fn texts(&mut self, texts: Vec<String>) -> (*const *const c_char, usize) {
        let texts = texts.into_iter().map(|text| self.text(text)).collect();
        let (first, count) = self.array::<Text>(texts);
        (first.cast(), count)
    }

    /// The first item, null if there is none, and how many there are.
    pub(crate) fn array<T: Copy + 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        if items.is_empty() {
            return (ptr::null(), 0);
        }
        let array = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        array
    }

    pub(crate) fn keep(self) -> *mut Self {
        OWNERS.insert(self)
    }

    /// Frees what a struct points to, and zeroes it.
    pub(crate) fn free<T: Default>(output: Option<&mut T>, owner: impl FnOnce(T) -> *mut Self) {
        if let Some(output) = output {
            OWNERS.remove(owner(std::mem::take(output)));
        }
    }
}

/// The content of a list that C reads through `_count` and `_get`.
pub(crate) struct List<T> {
    items: Vec<T>,
    _owner: AdOwner,
}

// SAFETY: the items are plain data, and pointers into the owner.
unsafe impl<T: Copy> Send for List<T> {}
// SAFETY: as above.
unsafe impl<T: Copy> Sync for List<T> {}

impl<T> List<T> {
    pub fn new<S>(source: Vec<S>, mut convert: impl FnMut(S, &mut AdOwner) -> T) -> Self {
        let mut owner = AdOwner::default();
        Self { items: source.into_iter().map(|item| convert(item, &mut owner)).collect(), _owner: owner }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn get(&self, index: usize) -> Result<*const T> {
        self.items
            .get(index)
            .map(ptr::from_ref)
            .ok_or_else(|| Error::invalid(format!("index {index} is past the list's {} items", self.len())))
    }
}
