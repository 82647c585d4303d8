//! Masks the credentials in a network event.

use serde_json::Value;

use crate::address;

const MASK: &str = "••••";
/// Parts of the names of headers that carry credentials, such as `x-api-key` and `x-csrf-token`.
const SECRET_PARTS: [&str; 13] = [
    "auth",
    "cookie",
    "token",
    "secret",
    "key",
    "password",
    "session",
    "csrf",
    "xsrf",
    "jwt",
    "signature",
    "credential",
    "bearer",
];

pub(crate) fn mask_credentials(payload: &mut Value) {
    for member in ["headers", "request_headers"] {
        let headers = payload.get_mut(member).and_then(Value::as_object_mut).into_iter().flatten();
        for (name, value) in headers {
            if is_credential(name) {
                *value = MASK.into();
            } else if let Some(url) = value.as_str().filter(|_| name.ends_with("location")) {
                *value = address::without_credentials(url).into();
            }
        }
    }
}

fn is_credential(header: &str) -> bool {
    let is_public = header.starts_with("access-control-") || header.ends_with("-authenticate");
    !is_public && SECRET_PARTS.iter().any(|part| header.contains(part))
}
