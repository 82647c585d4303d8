//! The commands that a page could run only after a person's gesture.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::page::{data_url, excerpt, resource_url};
use super::{Context, Executed};
use crate::downloads::{Download, DownloadState};
use crate::engine::Done;
use crate::events::Kind;
use crate::{Delivery, Error, ErrorCode, Result};

const MAX_INLINE_TEXT_BYTES: u64 = 64 << 10;
const MAX_INLINE_IMAGE_BYTES: u64 = 512 << 10;

pub fn about_copy(context: &mut Context) -> Result<String> {
    Ok(format!(
        "Copy {} to the session's clipboard",
        excerpt(context.args.text.as_deref().unwrap_or_default())
    ))
}

pub fn copy(context: &mut Context) -> Result<Executed> {
    context.call.session.clipboard().set_text(context.args.text.take().unwrap_or_default());
    Ok(Executed::of(json!({ "copied": true })))
}

pub fn paste(context: &mut Context) -> Result<Executed> {
    Ok(Executed::of(json!({ "text": context.call.session.clipboard().text() })))
}

pub fn about_download(context: &mut Context) -> Result<String> {
    let args = &context.args;
    // `open` would run the scripts of such a file.
    if args.text.as_ref().is_some_and(|text| text.contains('<')) {
        context.call.check_scripts_allowed()?;
    }
    let name = args.name.as_deref().map(|name| format!(" as {}", excerpt(name))).unwrap_or_default();
    match (&args.url, &args.data_url, &args.text) {
        (None, None, Some(text)) => Ok(format!("Save the text {}{name}", excerpt(text))),
        (None, Some(url), None) if !url.trim_start().to_lowercase().starts_with("data:") => {
            Err(Error::invalid("`dataUrl` must begin with `data:`"))
        }
        (Some(url), None, None) | (None, Some(url), None) => {
            let url = resource_url(context, url)?;
            if url.scheme() == "data" {
                context.call.check_scripts_allowed()?;
            }
            let summary = format!("Download {}{name}", excerpt(url.as_str()));
            *(if args.url.is_some() { &mut context.args.url } else { &mut context.args.data_url }) =
                Some(url.into());
            Ok(summary)
        }
        _ => Err(Error::invalid("pass one of `url`, `dataUrl` and `text`")),
    }
}

pub fn download(context: &mut Context) -> Result<Executed> {
    let Context { call, args, .. } = context;
    let name = args.name.take().or(args.text.as_ref().map(|_| "download.txt".into()));
    let text = || data_url("text/plain", args.text.as_deref().unwrap_or_default().as_bytes());
    let url = args.url.take().or(args.data_url.take()).unwrap_or_else(text);
    let window = call.window()?;
    let downloads = &call.session.windows.downloads;
    let (started, sink) = downloads.start(&url, name, window.state().log.clone());
    let ended = match sink {
        Some(sink) => {
            window.ask_engine(&call.deadline, "the download to start", |view, done| {
                view.download(url, sink, done)
            })?;
            let has_ended = |all: &[Download]| all[started.id - 1].state != DownloadState::InProgress;
            downloads.wait_until(&call.deadline, "the download to finish", has_ended).map_err(|error| {
                error
                    .suggest("It goes on: `downloads` shows how far it is.")
                    .or_delivery(Delivery::DeliveredUnverified)
            })?;
            downloads.get(started.id).unwrap_or(started)
        }
        None => started,
    };
    let failed = || {
        Error::new(
            ErrorCode::ActionFailed,
            format!("the download failed: {}", ended.reason.unwrap_or_default()),
        )
    };
    ended.path.map(Executed::of).ok_or_else(failed)
}

pub fn about_files(context: &mut Context) -> Result<String> {
    let what = if context.args.multiple == Some(true) { "files" } else { "a file" };
    let kinds = context.args.accept.as_deref().map(|accept| format!(" of the kinds {}", excerpt(accept)));
    Ok(format!("Choose {what}{} for the agent to read", kinds.unwrap_or_default()))
}

/// The host chose them, so they may be outside the caller's folders.
pub fn read_files(context: &mut Context) -> Result<Executed> {
    let fault = match context.files.len() {
        0 => "the host approved, but chose no file".to_owned(),
        count @ 2.. if context.args.multiple != Some(true) => {
            format!("the host chose {count} files, without `multiple`")
        }
        _ => {
            let read =
                |path: &std::path::PathBuf| read_file(&context.call.absolute_path(&path.to_string_lossy())?);
            let files: Vec<Value> = context.files.iter().map(read).collect::<Result<_>>()?;
            return Ok(Executed::of(json!({ "files": files })));
        }
    };
    Err(Error::new(ErrorCode::ActionFailed, fault))
}

fn read_file(path: &Path) -> Result<Value> {
    let failed = |cause| Error::file(format_args!("read {}", path.display()), &cause);
    let facts = path.metadata().map_err(failed)?;
    if !facts.is_file() {
        return Err(Error::invalid(format!("{} is not a file", path.display())));
    }
    let mime_type = mime_guess::from_path(path).first_raw().unwrap_or_default();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut file = json!({ "name": name, "size": facts.len(), "type": mime_type });
    if mime_type.starts_with("image/") && facts.len() <= MAX_INLINE_IMAGE_BYTES {
        file["dataUrl"] = data_url(mime_type, &fs::read(path).map_err(failed)?).into();
    } else if facts.len() <= MAX_INLINE_TEXT_BYTES {
        let bytes = fs::read(path).map_err(failed)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if !is_malformed && !text.contains('\0') {
            file["text"] = text.into();
        }
    }
    Ok(file)
}

pub fn about_share(context: &mut Context) -> Result<String> {
    let args = &context.args;
    let parts: Vec<String> =
        [&args.title, &args.text, &args.url].into_iter().flatten().map(|part| excerpt(part)).collect();
    if parts.is_empty() {
        return Err(Error::invalid("pass `title`, `text` or `url`"));
    }
    Ok(format!("Share {}", parts.join(", ")))
}

pub fn share(context: &mut Context) -> Result<Executed> {
    let args = &context.args;
    let shared = json!({ "title": args.title, "text": args.text, "url": args.url });
    context.call.window()?.state().log.add(Kind::Share, &shared);
    Ok(Executed::of(shared))
}

pub fn with_activation(context: &mut Context) -> Result<Executed> {
    context
        .element()?
        .agent
        .activate(&context.call)
        .map_err(|error| error.or_delivery(Delivery::NotDelivered))?;
    context.on_element()
}

/// The engine starts to load media only in a real window.
pub fn play(context: &mut Context) -> Result<Executed> {
    let (window, deadline) = (context.call.window()?, context.call.deadline.clone());
    window.ask_engine(&deadline, "a window", |view, done| view.set_aside(true, done))?;
    let played = with_activation(context);
    window.view.set_aside(false, Done::new(drop));
    played
}
