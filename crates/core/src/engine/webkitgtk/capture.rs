//! Pictures and prints of a page.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use gtk::cairo::{ImageSurface, Surface};
use gtk::gio::Cancellable;
use gtk::glib;
use gtk::prelude::*;
use webkit2gtk::{
    PrintOperation, PrintOperationExt, SettingsExt, SnapshotOptions, SnapshotRegion, WebViewExt,
};

use super::ui_thread::guarded;
use super::view::{View, engine_error};
use crate::engine::{Area, Bitmap, Done, Paper};
use crate::{Error, Result};

impl View {
    /// Renders afresh, whatever is on the screen.
    pub fn capture(&self, area: Area, done: Done<Bitmap>) {
        let region = match area {
            Area::Viewport => SnapshotRegion::Visible,
            Area::Document => SnapshotRegion::FullDocument,
        };
        self.with_page(done, move |page, done| {
            page.webview.snapshot(region, SnapshotOptions::NONE, Cancellable::NONE, |surface| {
                guarded(|| done.answer(surface.map_err(engine_error).and_then(copy_pixels)));
            });
        });
    }

    /// Prints to a PDF file, without a dialog.
    pub fn print(&self, file: PathBuf, paper: Paper, landscape: bool, done: Done<()>) {
        self.with_page(done, move |page, done| {
            let uri = match glib::filename_to_uri(file, None) {
                Ok(uri) => uri,
                Err(cause) => return done.answer(Err(engine_error(cause))),
            };
            if let Some(toolkit) = WidgetExt::settings(&page.webview) {
                // The other back ends would look for printers on the network.
                toolkit.set_gtk_print_backends(Some("file"));
            }
            keep_out_of_recent_files();
            WebViewExt::settings(&page.webview).inspect(|settings| settings.set_print_backgrounds(true));
            let settings = gtk::PrintSettings::new();
            settings.set_printer(&glib::dgettext(Some("gtk30"), "Print to File"));
            settings.set(gtk::PRINT_SETTINGS_OUTPUT_FILE_FORMAT, Some("pdf"));
            settings.set(gtk::PRINT_SETTINGS_OUTPUT_URI, Some(&uri));
            let operation = PrintOperation::new(&page.webview);
            operation.set_print_settings(&settings);
            operation.set_page_setup(&page_setup(paper, landscape));

            // `finished` follows `failed` too. Until then, this keeps the operation alive.
            let pending = Rc::new(Cell::new(Some((done, operation.clone()))));
            let answer = move |result| guarded(|| pending.take().map(|(done, _)| done.answer(result)));
            let fail = answer.clone();
            operation.connect_failed(move |_, cause| _ = fail(Err(engine_error(cause.clone()))));
            operation.connect_finished(move |_| _ = answer(Ok(())));
            operation.print();
        });
    }
}

/// GTK adds what it prints to the person's recent files. Its setting against that would empty their list.
fn keep_out_of_recent_files() {
    // SAFETY: this is the type's own class, which our reference keeps for good. Its handler writes the list.
    unsafe {
        let class = glib::gobject_ffi::g_type_class_ref(gtk::ffi::gtk_recent_manager_get_type());
        (*class.cast::<gtk::ffi::GtkRecentManagerClass>()).changed = None;
    }
}

fn page_setup(paper: Paper, landscape: bool) -> gtk::PageSetup {
    let name = match paper {
        Paper::A4 => gtk::PAPER_NAME_A4,
        Paper::Letter => gtk::PAPER_NAME_LETTER,
    };
    let upright = gtk::PaperSize::new(Some(name));
    let (width, height) = (upright.width(gtk::Unit::Mm), upright.height(gtk::Unit::Mm));
    // Wide paper, because a landscape orientation would draw the content sideways on upright paper.
    let size = if landscape {
        gtk::PaperSize::new_custom("wide", "wide", height, width, gtk::Unit::Mm)
    } else {
        upright
    };
    let setup = gtk::PageSetup::new();
    setup.set_paper_size_and_default_margins(&size);
    setup
}

pub(super) fn copy_pixels(surface: Surface) -> Result<Bitmap> {
    let image = ImageSurface::try_from(surface).map_err(|_| Error::internal("the engine gave no image"))?;
    let mut bgrx = Vec::new();
    image.with_data(|pixels| bgrx.extend_from_slice(pixels)).map_err(Error::internal)?;
    Ok(Bitmap { width: image.width() as u32, bgrx })
}
