//! Who may make a request: the Host, Origin and bearer token checks.

use std::net::IpAddr;
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use subtle::ConstantTimeEq;

use super::problem::Problem;
use crate::failure::{Failure, Result};

/// Every other path is open.
const PRIVATE_PREFIX: &str = "/v1";

pub struct Access {
    pub token: String,
    allows_any_host: bool,
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(Failure::internal)
}

/// An IPv6 address may be in brackets.
pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

impl Access {
    /// The token is the first of `given` that is not blank, or else a random one.
    pub fn new(given: impl IntoIterator<Item = String>, allows_any_host: bool) -> Result<Self> {
        let token = match given.into_iter().find(|token| !token.trim().is_empty()) {
            Some(token) => token.trim().to_owned(),
            None => BASE64_URL_SAFE_NO_PAD.encode(random_bytes::<32>()?),
        };
        if !token.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            return Err(Failure::invalid("the token must be one line of ASCII, to fit in a header"));
        }
        Ok(Self { token, allows_any_host })
    }

    /// Puts the checks in front of every route, and gives the paths that have none a JSON error.
    pub fn guard(self, router: Router) -> Router {
        let access: &Self = Box::leak(Box::new(self));
        let admit = move |request: Request, next: Next| async move {
            let (method, uri, start) = (request.method().clone(), request.uri().clone(), Instant::now());
            let response = match access.refusal(uri.path(), request.headers()) {
                Some(problem) => problem.into_response(),
                None => next.run(request).await,
            };
            let (status, elapsed_ms) = (response.status().as_u16(), start.elapsed().as_millis() as u64);
            tracing::debug!(%method, path = uri.path(), status, elapsed_ms, "request");
            response
        };
        let wrong_method = async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, Failure::invalid("this route has no such method"))
        };
        router.method_not_allowed_fallback(wrong_method).fallback(no_route).layer(middleware::from_fn(admit))
    }

    fn refusal(&self, path: &str, headers: &HeaderMap) -> Option<Problem> {
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let refuse = |status, message: &str| Some(Problem::new(status, Failure::new("PERM_DENIED", message)));
        let host = header(HOST).unwrap_or_default();
        // A web page can reach a loopback port through a name of its own that it points here.
        if !self.allows_any_host && !host.parse::<Authority>().is_ok_and(|host| is_loopback(host.host())) {
            return refuse(StatusCode::FORBIDDEN, "the Host header is not localhost or a loopback address");
        }
        let is_own =
            |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(host));
        if !header(ORIGIN).is_none_or(is_own) {
            return refuse(StatusCode::FORBIDDEN, "pages of other origins may not call this server");
        }
        let has_token =
            header(AUTHORIZATION).and_then(|value| value.split_once(' ')).is_some_and(|(scheme, token)| {
                scheme.eq_ignore_ascii_case("bearer")
                    && token.trim().as_bytes().ct_eq(self.token.as_bytes()).into()
            });
        if !has_token && path.starts_with(PRIVATE_PREFIX) {
            return refuse(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong");
        }
        None
    }
}

async fn no_route(uri: Uri) -> Response {
    let path = uri.path();
    if path.ends_with('/') && path.as_bytes().get(1).is_some_and(u8::is_ascii_alphabetic) {
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Redirect::temporary(&format!("{}{query}", path.trim_end_matches('/'))).into_response();
    }
    let failure =
        Failure::invalid("there is no such route").suggest("`agent-dock serve` lists its routes at /docs.");
    Problem::new(StatusCode::NOT_FOUND, failure).into_response()
}
