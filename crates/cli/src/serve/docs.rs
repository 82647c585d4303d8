//! The OpenAPI description as one page, with no script and nothing to fetch.

use serde_json::{Value, json};

use super::openapi::SCHEMAS;
use super::validate::{is_required, types_of};

const STYLE: &str = include_str!("docs.css");
const LIMITS: [(&str, &str); 7] = [
    ("default", "default"),
    ("minimum", "from"),
    ("exclusiveMinimum", "above"),
    ("maximum", "up to"),
    ("minLength", "length from"),
    ("maxLength", "length up to"),
    ("pattern", "matches"),
];

pub fn page(api: &Value) -> String {
    let operations = |tag: &str| -> String {
        let all = members(&api["paths"])
            .flat_map(|(path, item)| members(item).map(move |(method, it)| (path, method, it)));
        all.filter(|(.., it)| it["tags"][0] == tag)
            .map(|(path, method, it)| operation(api, method, path, it))
            .collect()
    };
    let errors: String = members(&api["components"]["responses"])
        .map(|(status, response)| format!("<tr><th>{status}<td>{}", prose(&response["description"])))
        .collect();
    let types: String = members(&api["components"]["schemas"])
        .map(|(name, schema)| {
            format!(
                "<section id={name}><h3>{name}</h3><p>{}</p>{}</section>",
                prose(&schema["description"]),
                shape(schema)
            )
        })
        .collect();
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
         <title>agent-dock API</title><style>{STYLE}</style><main><h1>agent-dock API</h1>\
         <p>{} This page is made from <a href=/openapi.json>openapi.json</a>.</p>\
         <h2>Routes</h2>{}<h2>Commands</h2>{}\
         <h2>Errors</h2><section><p>The body is an <a href=#Error>Error</a>.</p><table>{errors}</table></section>\
         <h2>Types</h2>{types}</main></html>",
        prose(&api["info"]["description"]),
        operations("sessions"),
        operations("commands"),
    )
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn operation(api: &Value, method: &str, path: &str, operation: &Value) -> String {
    let schema_of = |message: &Value| message["content"]["application/json"]["schema"].clone();
    let part = |heading: &str, schema: Value| match members(&schema["properties"]).count() {
        0 => String::new(),
        _ => format!("<h4>{heading}</h4>{}", shape(&schema)),
    };
    let query = operation["parameters"].as_array().into_iter().flatten().filter(|one| one["in"] == "query");
    let query: Value =
        query.map(|one| (one["name"].as_str().unwrap_or_default(), one["schema"].clone())).collect();
    let (status, mut reply) = members(&operation["responses"])
        .next()
        .map(|(status, it)| (status.as_str(), schema_of(it)))
        .unwrap_or_default();
    if let Some(named) = reply["$ref"].as_str().and_then(|reference| api.pointer(&reference[1..])) {
        reply = named.clone();
    }
    let reply = match reply["properties"].get("data") {
        Some(data) => part(&format!("Reply {status}, in <code>data</code>"), data.clone()),
        None => part(&format!("Reply {status}"), reply),
    };
    format!(
        "<details><summary><b class={method}>{method}</b><code>{}</code><span>{}</span></summary>{}{}{reply}</details>",
        escape(path).replace("/v1/sessions/{session_id}", "<i>/v1/sessions/{id}</i>"),
        prose(&operation["description"]),
        part("Query", json!({ "properties": query })),
        part("Body", schema_of(&operation["requestBody"])),
    )
}

/// A table of an object's members. Any other type is one line.
fn shape(schema: &Value) -> String {
    let variants =
        schema["oneOf"].as_array().into_iter().flatten().filter(|one| one["properties"].is_object());
    let variants: String = variants.map(shape).collect();
    let row = |(name, member): (&String, &Value)| {
        let limits = LIMITS.iter().filter(|(keyword, _)| !member[keyword].is_null());
        let limits =
            limits.map(|(keyword, words)| format!("{words} {}", escape(&member[keyword].to_string())));
        let notes: Vec<String> =
            is_required(schema, name).then(|| "required".into()).into_iter().chain(limits).collect();
        let (name, kind, about) = (escape(name), type_name(member), prose(&member["description"]));
        format!("<tr><th>{name}<td class=type>{kind}<td>{about} <small>{}</small>", notes.join(", "))
    };
    match members(&schema["properties"]).map(row).collect::<String>() {
        rows if !rows.is_empty() => format!("<table>{rows}</table>{variants}"),
        _ if variants.is_empty() => format!("<p class=type>{}</p>", type_name(schema)),
        _ => variants,
    }
}

fn type_name(schema: &Value) -> String {
    let either = |options: &Value, name: &dyn Fn(&Value) -> String| {
        Some(options.as_array()?.iter().map(name).collect::<Vec<_>>().join(" | "))
    };
    let literal = |value: &Value| escape(&value.to_string());
    let named = schema["$ref"].as_str().and_then(|reference| reference[1..].strip_prefix(SCHEMAS));
    let inline =
        || Some(members(&schema["properties"]).map(|(name, _)| escape(name)).collect::<Vec<_>>().join(", "));
    named
        .map(|name| format!("<a href=#{name}>{name}</a>"))
        .or_else(|| schema.get("const").map(literal))
        .or_else(|| either(&schema["enum"], &literal))
        .or_else(|| either(&schema["anyOf"], &type_name))
        .or_else(|| either(&schema["oneOf"], &type_name))
        .or_else(|| Some(format!("[{}]", type_name(schema.get("items")?))))
        .or_else(|| inline().filter(|names| !names.is_empty()).map(|names| format!("{{{names}}}")))
        .or_else(|| Some(types_of(schema).join(" | ")).filter(|types| !types.is_empty()))
        .unwrap_or_else(|| "any".into())
}

/// A description, whose backticks mark code.
fn prose(text: &Value) -> String {
    let text = escape(text.as_str().unwrap_or_default());
    text.split('`')
        .enumerate()
        .map(|(at, part)| if at % 2 == 1 { format!("<code>{part}</code>") } else { part.into() })
        .collect()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
