//! The session's cookie store.

use std::ffi::c_void;
use std::ptr;
use std::rc::Rc;

use gtk::gio::{self, Cancellable};
use gtk::glib::translate::{FromGlibPtrContainer, ToGlibPtr, from_glib_full};
use gtk::glib::{self, ffi::GError, ffi::GList, gobject_ffi::GObject};
use soup::SameSitePolicy;
use webkit2gtk::ffi::WebKitCookieManager;
use webkit2gtk::{CookieManager, CookieManagerExt};

use super::network_process::CookieJar;
use super::ui_thread::guarded;
use super::view::{View, engine_error};
use crate::Result;
use crate::engine::Done;
use crate::state::{Cookie, SameSite};

// From WebKitGTK 2.42.
unsafe extern "C" {
    fn webkit_cookie_manager_get_all_cookies(
        manager: *mut WebKitCookieManager,
        cancellable: *mut gio::ffi::GCancellable,
        callback: gio::ffi::GAsyncReadyCallback,
        data: *mut c_void,
    );
    fn webkit_cookie_manager_get_all_cookies_finish(
        manager: *mut WebKitCookieManager,
        result: *mut gio::ffi::GAsyncResult,
        error: *mut *mut GError,
    ) -> *mut GList;
}

impl View {
    pub fn cookies(&self, done: Done<Vec<Cookie>>) {
        self.with_store(done, |_, cookies, done| {
            done.answer(Ok(cookies.into_iter().map(from_engine).collect()))
        });
    }

    /// The engine may drop a cookie without saying so.
    pub fn set_cookies(&self, cookies: Vec<Cookie>, done: Done<()>) {
        self.change_each(cookies, done, |store, cookie, finish| {
            store.add_cookie(cookie, Cancellable::NONE, finish)
        });
    }

    pub fn delete_cookies(&self, cookies: Vec<Cookie>, done: Done<()>) {
        self.change_each(cookies, done, |store, cookie, finish| {
            store.delete_cookie(cookie, Cancellable::NONE, finish)
        });
    }

    /// The store works in order, so the last change's answer stands for all.
    fn change_each(
        &self,
        cookies: Vec<Cookie>,
        done: Done<()>,
        change: fn(&CookieManager, &mut soup::Cookie, Finish),
    ) {
        self.with_store(done, move |jar, _, done| {
            let store = jar.store.clone();
            let Some((last, earlier)) = cookies.split_last() else { return done.answer(Ok(())) };
            earlier.iter().for_each(|cookie| change(&store, &mut to_engine(cookie), Box::new(drop)));
            let finish = |result: Result<(), glib::Error>| {
                // Otherwise the jar's copy could bring a deleted cookie back.
                glib::spawn_future_local(async move {
                    done.answer(result.map_err(engine_error).and(jar.read().await.map(drop)))
                });
            };
            change(&store, &mut to_engine(last), Box::new(finish));
        });
    }

    /// `task` also gets the cookies that the store holds.
    fn with_store<T: 'static>(
        &self,
        done: Done<T>,
        task: impl FnOnce(Rc<CookieJar>, Vec<soup::Cookie>, Done<T>) + Send + 'static,
    ) {
        self.with_page(done, |page, done| {
            let jar = page.profile.cookies.clone();
            glib::spawn_future_local(async move {
                match jar.read().await {
                    Ok(cookies) => task(jar, cookies, done),
                    Err(error) => done.answer(Err(error)),
                }
            });
        });
    }
}

type Finish = Box<dyn FnOnce(Result<(), glib::Error>)>;
type Listed = gio::GioFutureResult<Result<Vec<soup::Cookie>>>;

pub(super) fn all_in(store: &CookieManager) -> impl Future<Output = Result<Vec<soup::Cookie>>> {
    gio::GioFuture::new(store, |store, _, listed: Listed| {
        let (store, listed) = (store.to_glib_none().0, Box::into_raw(Box::new(listed)).cast());
        // SAFETY: the callback runs once, on this thread, and takes the box back.
        unsafe { webkit_cookie_manager_get_all_cookies(store, ptr::null_mut(), Some(on_cookies), listed) }
    })
}

unsafe extern "C" fn on_cookies(
    store: *mut GObject,
    result: *mut gio::ffi::GAsyncResult,
    listed: *mut c_void,
) {
    let mut error = ptr::null_mut();
    // SAFETY: these are the arguments of the request in `all_in`. The list and the error are ours to free.
    let (listed, cookies, error): (Box<Listed>, Vec<soup::Cookie>, Option<glib::Error>) = unsafe {
        let list = webkit_cookie_manager_get_all_cookies_finish(store.cast(), result, &mut error);
        (Box::from_raw(listed.cast()), FromGlibPtrContainer::from_glib_full(list), from_glib_full(error))
    };
    guarded(|| listed.resolve(error.map(engine_error).map_or(Ok(cookies), Err)));
}

fn from_engine(mut cookie: soup::Cookie) -> Cookie {
    let text = |text: Option<glib::GString>| text.unwrap_or_default().into();
    Cookie {
        name: text(cookie.name()),
        value: text(cookie.value()),
        domain: text(cookie.domain()),
        path: text(cookie.path()),
        expires: cookie.expires().map(|time| time.to_unix()),
        secure: cookie.is_secure(),
        http_only: cookie.is_http_only(),
        same_site: Some(match cookie.same_site_policy() {
            SameSitePolicy::Strict => SameSite::Strict,
            SameSitePolicy::Lax => SameSite::Lax,
            _ => SameSite::None,
        }),
    }
}

fn to_engine(cookie: &Cookie) -> soup::Cookie {
    let mut made = soup::Cookie::new(&cookie.name, &cookie.value, &cookie.domain, &cookie.path, -1);
    if let Some(time) = cookie.expires.and_then(|seconds| glib::DateTime::from_unix_utc(seconds).ok()) {
        made.set_expires(&time);
    }
    made.set_secure(cookie.secure);
    made.set_http_only(cookie.http_only);
    made.set_same_site_policy(match cookie.same_site {
        Some(SameSite::Strict) => SameSitePolicy::Strict,
        Some(SameSite::Lax) | None => SameSitePolicy::Lax,
        Some(SameSite::None) => SameSitePolicy::None,
    });
    made
}
