//! Reports the requests of a page and its frames, as the engine sees them.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use gtk::prelude::*;
use webkit2gtk::{
    NetworkError, PolicyError, URIRequest, URIRequestExt, URIResponse, URIResponseExt, WebResource,
    WebResourceExt, WebViewExt,
};

use super::certificates::certificate_faults;
use super::view::Page;
use super::{host_limit, network_process};
use crate::engine::ViewEvent;
use crate::events::requests::{Headers, Progress, Request, Response};

pub(super) fn connect(page: &Rc<Page>) {
    let handle = page.handle();
    page.webview.connect_resource_load_started(move |_, resource, request| {
        handle.with(|page| follow(page, resource, request));
    });
}

fn follow(page: &Rc<Page>, resource: &WebResource, request: &URIRequest) {
    static LAST_ID: AtomicU64 = AtomicU64::new(0);
    if request.uri().is_none_or(|url| ["about:", "blob:", "data:"].iter().any(|it| url.starts_with(it))) {
        return;
    }
    let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
    let is_main = page.webview.main_resource().as_ref() == Some(resource);
    page.emit(ViewEvent::Request {
        id,
        progress: Progress::Started { request: read_request(request), is_main },
    });

    let handle = page.handle();
    let report = move |read: &dyn Fn() -> Option<Progress>| {
        handle.with(|page| read().map(|progress| page.emit(ViewEvent::Request { id, progress })));
    };
    // The typed binding cannot take the null response of a request that was not redirected.
    let on_sent = report.clone();
    resource.connect_local("sent-request", false, move |values| {
        on_sent(&|| {
            let response = read_response(&values[2].get().ok()?);
            Some(Progress::Redirected { response, request: read_request(&values[1].get().ok()?) })
        });
        None
    });
    let on_response = report.clone();
    resource.connect_response_notify(move |resource| {
        on_response(&|| Some(Progress::Responded(read_response(&resource.response()?))));
    });
    let (on_failed, handle) = (report.clone(), page.handle());
    resource.connect_failed(move |resource, error| {
        let is_cancelled = error.matches(NetworkError::Cancelled)
            || error.matches(PolicyError::FrameLoadInterruptedByPolicyChange);
        on_failed(&|| {
            let url = resource.uri().unwrap_or_default();
            let reason = || {
                handle.with(|page| host_limit::failure_reason(page, &url, network_process::describe(error)))
            };
            Some(if is_cancelled { Progress::Cancelled } else { Progress::Failed(reason()) })
        });
    });
    let on_untrusted = report.clone();
    resource.connect_failed_with_tls_errors(move |_, _, faults| {
        on_untrusted(&|| {
            Some(Progress::Failed(format!("its TLS certificate {}", certificate_faults(faults))))
        });
    });
    let handle = page.handle();
    resource.connect_finished(move |_| {
        handle.with(|page| page.profile.cookies.note_request());
        report(&|| Some(Progress::Finished));
    });
}

fn read_request(request: &URIRequest) -> Request {
    Request {
        method: request.http_method().map_or_else(|| "GET".into(), String::from),
        url: request.uri().unwrap_or_default().into(),
        headers: read_headers(request.http_headers()),
    }
}

fn read_response(response: &URIResponse) -> Response {
    Response {
        url: response.uri().unwrap_or_default().into(),
        status: response.status_code() as u16,
        headers: read_headers(response.http_headers()),
    }
}

fn read_headers(headers: Option<soup::MessageHeaders>) -> Headers {
    let mut read = Headers::new();
    if let Some(headers) = headers {
        headers.foreach(|name, value| drop(read.insert(name.to_ascii_lowercase(), value.to_owned())));
    }
    read
}
