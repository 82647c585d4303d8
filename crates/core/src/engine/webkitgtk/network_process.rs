//! Lets sessions outlive the network process, which holds the cookies of them all in its memory.
//!
//! Each session keeps a copy of its cookies, which goes back in when WebKit starts another process.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use gtk::gio::{self, Cancellable};
use gtk::glib;
use webkit2gtk::{CookieAcceptPolicy, CookieManager, CookieManagerExt, WebContext, WebContextExt};

use super::profile::ProfileData;
use super::ui_thread::{self, guarded};
use super::{children, cookies};
use crate::{Error, ErrorCode, Result};

pub(super) const PROGRAM: &str = "WebKitNetworkProcess";
/// A page may set cookies without pause.
const TIME_BETWEEN_COPIES: Duration = Duration::from_millis(20);
const READ_ATTEMPTS: u32 = 50;
pub(super) const LOST: &str = "the browser's network process ended or failed";

thread_local! {
    static LAUNCHES: Cell<u64> = Cell::default();
    static LATEST: RefCell<Option<gio::Subprocess>> = RefCell::default();
    /// Whether the latest process has been sent the copies.
    static IS_RESTORED: Cell<bool> = const { Cell::new(true) };
}

/// Every request to the store holds its jar until it is answered.
pub(super) struct CookieJar {
    pub store: CookieManager,
    context: WebContext,
    /// The store reports changes only from the process that ran when it was made.
    first_launch: u64,
    copy: RefCell<Vec<soup::Cookie>>,
    is_stale: Cell<bool>,
    is_copying: Cell<bool>,
}

/// Called from within WebKit, which is not ready for more just now.
pub(super) fn note_launch(child: gio::Subprocess) {
    LATEST.set(Some(child));
    IS_RESTORED.set(false);
    LAUNCHES.set(LAUNCHES.get() + 1);
    ui_thread::run_next(|| {
        guarded(|| ProfileData::all().iter().for_each(|profile| profile.cookies.restore()));
        IS_RESTORED.set(true);
    });
}

pub(super) fn has_ended() -> bool {
    LATEST.with_borrow(|latest| latest.as_ref().is_some_and(children::has_ended))
}

impl CookieJar {
    pub fn new(context: &WebContext) -> Result<Rc<Self>> {
        let store =
            context.cookie_manager().ok_or_else(|| Error::internal("a context has no cookie store"))?;
        // WebKit would drop the cookies of another site's frame, such as an embedded sign-in or checkout.
        store.set_accept_policy(CookieAcceptPolicy::Always);
        let jar = Rc::new(Self {
            store,
            context: context.clone(),
            first_launch: LAUNCHES.get(),
            copy: RefCell::default(),
            is_stale: Cell::new(false),
            is_copying: Cell::new(false),
        });
        let weak = Rc::downgrade(&jar);
        jar.store.connect_changed(move |_| guarded(|| weak.upgrade().iter().for_each(Self::copy_soon)));
        Ok(jar)
    }

    /// Call when a request has ended, since it may have changed cookies.
    pub fn note_request(self: &Rc<Self>) {
        if self.first_launch != LAUNCHES.get() {
            self.copy_soon();
        }
    }

    /// Every cookie. After this, the store is ready for changes.
    pub async fn read(self: &Rc<Self>) -> Result<Vec<soup::Cookie>> {
        for _ in 0..READ_ATTEMPTS {
            let (launches, was_restored) = (LAUNCHES.get(), IS_RESTORED.get());
            let cookies = cookies::all_in(&self.store).await?;
            if cookies.is_empty() && !self.copy.borrow().is_empty() && has_ended() {
                // Asking does not start the next process. Adding does, once WebKit has noticed the end.
                self.restore();
            } else if was_restored && launches == LAUNCHES.get() {
                self.copy.replace(cookies.clone());
                return Ok(cookies);
            }
            glib::timeout_future(TIME_BETWEEN_COPIES).await;
        }
        Err(Error::new(ErrorCode::ActionFailed, LOST))
    }

    fn copy_soon(self: &Rc<Self>) {
        self.is_stale.set(true);
        if self.is_copying.replace(true) {
            return;
        }
        let jar = self.clone();
        glib::spawn_future_local(async move {
            while jar.is_stale.take() {
                jar.read().await.ok();
                glib::timeout_future(TIME_BETWEEN_COPIES).await;
            }
            jar.is_copying.set(false);
        });
    }

    fn restore(self: &Rc<Self>) {
        for cookie in self.copy.borrow_mut().iter_mut() {
            let jar = self.clone();
            self.store.add_cookie(cookie, Cancellable::NONE, move |_| drop(jar));
        }
    }
}

impl Drop for CookieJar {
    fn drop(&mut self) {
        // A store that outlives its context crashes the host, and a request holds it until its callback returns.
        let context = self.context.clone();
        glib::idle_add_local_once(move || drop(context));
    }
}

/// Names the cause that WebKit calls an internal error.
pub(super) fn describe(error: &glib::Error) -> &str {
    let is_internal = error.domain().as_str() == "WebKitErrorDomain";
    if is_internal { LOST } else { error.message() }
}
