//! Stands in for the native dialogs and menus, which nobody could answer on a hidden page.

use std::cell::RefCell;
use std::rc::Rc;

use webkit2gtk::{FileChooserRequestExt, ScriptDialog, ScriptDialogType, WebViewExt};

use super::view::Page;
use crate::engine::{Dialog, DialogKind, ViewEvent};

#[derive(Default)]
pub(super) struct OpenDialog(RefCell<Option<ScriptDialog>>);

impl OpenDialog {
    pub fn dismiss(&self) {
        if let Some(dialog) = self.0.take() {
            dialog.close();
        }
    }
}

pub(super) fn connect(page: &Rc<Page>) {
    let webview = &page.webview;
    let handle = page.handle();
    webview.connect_script_dialog(move |_, dialog| {
        handle.with(|page| on_dialog(page, dialog.clone()));
        true
    });
    webview.connect_context_menu(|_, _, _, _| true);
    webview.connect_show_option_menu(|_, menu, _, _| {
        webkit2gtk::OptionMenuExt::close(menu);
        true
    });
    webview.connect_run_file_chooser(|_, request| {
        request.cancel();
        true
    });
    webview.connect_print(|_, _| true);
}

fn on_dialog(page: &Page, dialog: ScriptDialog) {
    let kind = match dialog.dialog_type() {
        ScriptDialogType::Confirm => DialogKind::Confirm,
        ScriptDialogType::Prompt => DialogKind::Prompt,
        ScriptDialogType::BeforeUnloadConfirm => DialogKind::BeforeUnload,
        _ => DialogKind::Alert,
    };
    let message = dialog.message().unwrap_or_default().into();
    let default_text =
        (kind == DialogKind::Prompt).then(|| dialog.prompt_get_default_text().unwrap_or_default().into());
    page.emit(ViewEvent::DialogOpened(Dialog { kind, message, default_text }));
    if kind == DialogKind::BeforeUnload {
        dialog.confirm_set_confirmed(true);
        dialog.close();
        page.emit(ViewEvent::DialogClosed);
    } else {
        page.dialog.0.replace(Some(dialog));
    }
}
