//! What a route is. Its types give both the checks on a request and the OpenAPI description.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, RawQuery};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, on};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Server;
use super::listen::blocking;
use super::problem::{self, Answer, Problem};
use super::validate::{self, FieldError};
use crate::failure::Failure;
use crate::library::Caller;
use crate::replies::CommandSpec;

const MAX_BODY_BYTES: usize = 64 << 20;

pub struct Route {
    pub method: Method,
    pub path: String,
    /// Its operation's id.
    pub name: String,
    pub description: String,
    pub status: StatusCode,
    pub kind: Kind,
}

type Handler = Box<dyn Fn(&Request, Value) -> Answer<Vec<u8>> + Send + Sync>;

pub enum Kind {
    /// `input` is the schema of a GET's query, or else of the body.
    Typed { input: Option<Value>, output: fn(&mut SchemaGenerator) -> Value, handler: Handler },
    /// The library checks the arguments, and its envelope is the reply.
    Command(&'static CommandSpec),
}

pub struct Request {
    pub server: &'static Server,
    pub caller: Arc<Caller>,
    parameters: HashMap<String, String>,
}

impl Request {
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }
}

/// A client that hangs up drops its request, which ends the call.
struct CancelOnDrop(Arc<Caller>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Without references, as [`validate::check`] needs it.
pub fn input_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<T>().into()
}

impl Route {
    /// A handler that takes `()` reads neither query nor body.
    pub fn new<I, O, H>(method: Method, path: String, description: &str, handler: H) -> Self
    where
        I: DeserializeOwned + JsonSchema,
        O: Serialize + JsonSchema,
        H: Fn(&Request, I) -> Answer<O> + Send + Sync + 'static,
    {
        let name = std::any::type_name::<H>().rsplit("::").next().unwrap_or_default().to_owned();
        let kind = Kind::Typed {
            input: Some(input_schema::<I>()).filter(|schema| schema["type"] != "null"),
            output: |generator| generator.subschema_for::<O>().into(),
            handler: Box::new(move |request, input| {
                let input = serde_json::from_value(input).map_err(Failure::internal)?;
                Ok(serde_json::to_vec(&handler(request, input)?).map_err(Failure::internal)?)
            }),
        };
        Self { method, path, name, description: description.into(), status: StatusCode::OK, kind }
    }

    pub fn creating(self) -> Self {
        Self { status: StatusCode::CREATED, ..self }
    }

    pub fn service(&'static self, server: &'static Server) -> MethodRouter {
        let respond = move |parameters: Result<Path<HashMap<String, String>>, PathRejection>,
                            RawQuery(query): RawQuery,
                            body: Body| async move {
            let body = read_body(body).await?;
            let caller = CancelOnDrop(server.confinement.caller()?.into());
            // A parameter that is not UTF-8 names nothing.
            let parameters = parameters.map(|path| path.0).unwrap_or_default();
            let request = Request { server, caller: caller.0.clone(), parameters };
            let json = blocking(move || self.answer(&request, &query.unwrap_or_default(), &body)).await?;
            Answer::<Response>::Ok((self.status, problem::json(json)).into_response())
        };
        let filter = MethodFilter::try_from(self.method.clone()).expect("a route has a standard method");
        on(filter, respond)
    }

    fn answer(&self, request: &Request, query: &str, body: &[u8]) -> Answer<Vec<u8>> {
        match &self.kind {
            Kind::Typed { input: None, handler, .. } => handler(request, Value::Null),
            Kind::Typed { input: Some(schema), handler, .. } => {
                let (place, mut input) = match self.method {
                    Method::GET => {
                        ("query", url::form_urlencoded::parse(query.as_bytes()).into_owned().collect())
                    }
                    _ => ("body", parse(body)?),
                };
                let mut errors = Vec::new();
                match input {
                    Value::Null => {
                        errors.push(FieldError::new(place, "missing", "is missing: send a JSON object"))
                    }
                    _ => validate::check(schema, &mut input, place, &mut errors),
                }
                if errors.is_empty() { handler(request, input) } else { Err(Problem::invalid(errors)) }
            }
            Kind::Command(spec) => request.run_command(&spec.name, parse(body)?),
        }
    }
}

/// One that is announced as too long is refused unread.
async fn read_body(body: Body) -> Answer<Bytes> {
    let fits = body.size_hint().lower() <= MAX_BODY_BYTES as u64;
    let read = if fits { axum::body::to_bytes(body, MAX_BODY_BYTES).await.ok() } else { None };
    read.ok_or_else(|| {
        let message = format!("the body is incomplete, or over the limit of {} MB", MAX_BODY_BYTES >> 20);
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, Failure::invalid(message))
    })
}

/// Whatever the Content-Type, which `curl -d` gets wrong. An empty body is null.
fn parse(body: &[u8]) -> Answer<Value> {
    if body.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    read_json(body).map_err(|cause| {
        Problem::invalid(vec![FieldError::new("body", "json_invalid", format!("is not JSON: {cause}"))])
    })
}

/// Windows tools begin UTF-8 with a byte order mark.
pub fn read_json(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}
