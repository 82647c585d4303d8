//! The OpenAPI description, derived from the routes' types and the command table.

use axum::http::Method;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::problem::ErrorBody;
use super::route::{Kind, Route};
use super::validate::is_required;
use crate::library::Arguments;
use crate::replies::CommandSpec;

pub const SCHEMAS: &str = "/components/schemas/";
/// Keeps the library's types apart from the routes' own.
const COMMAND_PREFIX: &str = "Command";
const ABOUT: &str = "Hidden, isolated browsers over HTTP. Send `Authorization: Bearer TOKEN` with every request \
    under `/v1`. `agent-dock serve --print-runtime-file` names the file that holds the token.";
const ERRORS: [(u16, &str); 10] = [
    (401, "The token is missing or wrong."),
    (403, "The Host or Origin is foreign, or a policy refuses the call."),
    (404, "There is no such session, window, snapshot or route."),
    (409, "The page did not load within the timeout, or a dialog is open."),
    (410, "The session's process has exited, or its window has closed."),
    (413, "The body is too large."),
    (422, "The request is invalid, a script threw, or the page refused the action."),
    (500, "The server failed."),
    (502, "A page could not be loaded, or does not respond."),
    (504, "The call exceeded its timeout."),
];

pub fn describe(routes: &[Route]) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = SCHEMAS.into());
    let mut generator = settings.for_serialize().into_generator();
    let (mut paths, mut schemas) = (json!({}), Arguments::new());
    let health = json!({ "type": "object", "properties": { "ok": { "const": true } }, "required": ["ok"] });
    paths["/health"]["get"] = json!({
        "operationId": "health",
        "description": "Check that the server answers. It needs no token.",
        "tags": ["sessions"],
        "security": [],
        "responses": { "200": response("It does.", health) },
    });
    for route in routes {
        paths[&route.path][route.method.as_str().to_lowercase()] =
            operation(route, &mut generator, &mut schemas);
    }
    let error: Value = generator.subschema_for::<ErrorBody>().into();
    let errors: Value =
        ERRORS.iter().map(|(status, cause)| (status.to_string(), response(cause, error.clone()))).collect();
    schemas.extend(generator.take_definitions(true));
    json!({
        "openapi": "3.1.0",
        "info": { "title": "agent-dock", "version": env!("CARGO_PKG_VERSION"), "description": ABOUT },
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
            "responses": errors,
            "schemas": schemas,
        },
    })
}

fn operation(route: &Route, generator: &mut SchemaGenerator, schemas: &mut Arguments) -> Value {
    let (input, output, tag) = match &route.kind {
        Kind::Typed { input, output, .. } => (input.as_ref(), output(generator), "sessions"),
        Kind::Command(spec) => (Some(&spec.arguments), envelope(spec, schemas), "commands"),
    };
    let in_path = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<Value> = in_path
        .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
        .collect();
    let mut operation = json!({ "operationId": route.name, "description": route.description, "tags": [tag] });
    match input {
        Some(query) if route.method == Method::GET => {
            parameters.extend(query["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
                json!({ "name": name, "in": "query", "required": is_required(query, name), "schema": schema })
            }));
        }
        Some(body) => {
            operation["requestBody"] = json!({ "required": true, "content": content(body.clone()) })
        }
        None => {}
    }
    operation["parameters"] = parameters.into();
    operation["responses"][route.status.as_str()] = response("Done.", output);
    for (status, _) in ERRORS {
        operation["responses"][status.to_string()] =
            json!({ "$ref": format!("#/components/responses/{status}") });
    }
    operation
}

/// The schema of a command's reply. The types that it refers to move to `schemas`.
fn envelope(spec: &CommandSpec, schemas: &mut Arguments) -> Value {
    let moved = spec.result.to_string().replace("\"#/$defs/", &format!("\"#{SCHEMAS}{COMMAND_PREFIX}"));
    let mut data: Arguments = serde_json::from_str(&moved).unwrap_or_default();
    data.shift_remove("$schema");
    if let Some(Value::Object(types)) = data.shift_remove("$defs") {
        schemas.extend(types.into_iter().map(|(name, schema)| (format!("{COMMAND_PREFIX}{name}"), schema)));
    }
    json!({
        "type": "object",
        "properties": { "version": { "type": "string" }, "ok": { "const": true }, "command": { "const": spec.name }, "data": data },
        "required": ["version", "ok", "command", "data"],
    })
}

fn response(description: &str, schema: Value) -> Value {
    json!({ "description": description, "content": content(schema) })
}

fn content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}
