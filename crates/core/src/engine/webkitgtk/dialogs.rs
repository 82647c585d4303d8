//! Stands in for the native dialogs and menus, which nobody could answer on a hidden page.

use std::cell::RefCell;
use std::rc::Rc;

use gtk::prelude::*;
use webkit2gtk::{ColorChooserRequestExt, NotificationExt, ScriptDialog, ScriptDialogType, WebViewExt, ffi};

use super::input;
use super::view::{Page, PageHandle, View};
use crate::engine::{Answer, Dialog, DialogKind, Done, ViewEvent};

const LONGEST_MESSAGE: usize = 2000;

#[derive(Default)]
pub(super) struct OpenDialog {
    request: RefCell<Option<ScriptDialog>>,
    /// WebKit's own dialog within the view, once the window has been shown.
    drawn: RefCell<Option<gtk::Widget>>,
}

impl OpenDialog {
    /// Sends the page the answer that has been filled in, or else a dismissal.
    pub fn close(&self) {
        self.request.take().inspect(|dialog| dialog.close());
        if let Some(widget) = self.drawn.take() {
            // SAFETY: the view lets go of a dialog that is destroyed.
            unsafe { widget.destroy() };
        }
    }
}

impl View {
    /// Answers with the dialog that it closed, if one was open.
    pub fn answer_dialog(&self, answer: Answer, text: Option<String>, done: Done<Option<Dialog>>) {
        self.with_page(done, move |page, done| {
            let answered = page.dialog.request.borrow().as_ref().map(|dialog| fill_in(dialog, answer, text));
            page.dialog.close();
            page.emit(ViewEvent::DialogClosed);
            done.answer(Ok(answered));
        });
    }
}

pub(super) fn connect(page: &Rc<Page>) {
    let webview = &page.webview;
    let handle = page.handle();
    webview.connect_script_dialog(move |_, dialog| {
        // One that is open already comes from `draw`.
        let is_repeat = handle.with(|page| page.dialog.request.borrow().as_ref() == Some(dialog));
        if !is_repeat {
            handle.with(|page| on_dialog(page, dialog.clone()));
        }
        !is_repeat
    });
    webview.connect_authenticate(|_, request| {
        // SAFETY: the request is alive. With no credential, the load goes on to the server's refusal.
        unsafe { ffi::webkit_authentication_request_authenticate(request.as_ptr(), std::ptr::null_mut()) };
        true
    });
    let handle = page.handle();
    webview.connect_show_notification(move |_, notification| {
        handle.with(|page| {
            let parts = [notification.title(), notification.body()];
            let parts: Vec<&str> = parts.iter().flatten().map(|part| part.as_str()).collect();
            page.emit(ViewEvent::Notification { id: notification.id(), text: cut(parts.join("\n").trim()) });
        });
        true
    });
    let handle = page.handle();
    webview.connect_context_menu(move |_, _, _, _| unless_human(&handle, || {}));
    let handle = page.handle();
    webview.connect_show_option_menu(move |_, menu, _, _| {
        unless_human(&handle, || webkit2gtk::OptionMenuExt::close(menu))
    });
    let handle = page.handle();
    webview.connect_run_file_chooser(move |_, request| {
        unless_human(&handle, || handle.with(|page| super::pickers::answer_chooser(page, request)))
    });
    let handle = page.handle();
    webview.connect_run_color_chooser(move |_, request| unless_human(&handle, || request.finish()));
    // The print dialog would block the UI thread, and so every session.
    webview.connect_print(|_, _| true);
}

/// Stands in for a native widget, unless a person has asked for it. True if it did.
fn unless_human(page: &PageHandle, stand_in: impl FnOnce()) -> bool {
    let is_ours = !page.with(|page| page.is_in_human_hands());
    is_ours.then(stand_in).is_some()
}

/// Has WebKit draw the open dialog of a shown page, so that a person can answer it too.
pub(super) fn draw(page: &Rc<Page>) {
    let is_due = page.is_shown() && page.dialog.drawn.borrow().is_none();
    let Some(request) = page.dialog.request.borrow().clone().filter(|_| is_due) else { return };
    page.webview.emit_by_name::<bool>("script-dialog", &[&request]);
    page.webview.forall(|child| {
        if child.type_().name() != "WebKitScriptDialogImpl" {
            return;
        }
        page.dialog.drawn.replace(Some(child.clone()));
        let handle = page.handle();
        child.connect_destroy(move |_| {
            handle.with(|page| {
                page.dialog.drawn.take();
                page.dialog.close();
                page.emit(ViewEvent::DialogClosed);
                input::give_focus(&page.webview);
            });
        });
    });
}

fn on_dialog(page: &Rc<Page>, dialog: ScriptDialog) {
    if dialog.dialog_type() == ScriptDialogType::BeforeUnloadConfirm {
        // Whoever asked to leave the page has already decided. The dialog closes when it is dropped:
        // closing it within its signal crashes WebKit.
        page.emit(ViewEvent::DialogOpened(fill_in(&dialog, Answer::Accepted, None)));
    } else {
        page.emit(ViewEvent::DialogOpened(describe(&dialog)));
        page.dialog.request.replace(Some(dialog));
        draw(page);
    }
}

fn describe(dialog: &ScriptDialog) -> Dialog {
    let kind = match dialog.dialog_type() {
        ScriptDialogType::Confirm => DialogKind::Confirm,
        ScriptDialogType::Prompt => DialogKind::Prompt,
        ScriptDialogType::BeforeUnloadConfirm => DialogKind::BeforeUnload,
        _ => DialogKind::Alert,
    };
    let default_text =
        (kind == DialogKind::Prompt).then(|| cut(&dialog.prompt_get_default_text().unwrap_or_default()));
    Dialog { kind, message: cut(&dialog.message().unwrap_or_default()), default_text, answer: None }
}

fn fill_in(dialog: &ScriptDialog, answer: Answer, text: Option<String>) -> Dialog {
    let described = describe(dialog);
    match (described.kind, answer) {
        (DialogKind::Alert, _) | (_, Answer::Dismissed) => {}
        (DialogKind::Prompt, _) => {
            dialog.prompt_set_text(
                &text.or(dialog.prompt_get_default_text().map(Into::into)).unwrap_or_default(),
            );
        }
        _ => dialog.confirm_set_confirmed(true),
    }
    Dialog { answer: Some(answer), ..described }
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
