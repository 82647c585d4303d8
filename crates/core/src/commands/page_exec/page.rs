//! The commands that load pages, picture them and list their frames.

use std::collections::VecDeque;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Context, Executed};
use crate::agent::Agent;
use crate::commands::navigate::{Open, Reload};
use crate::commands::picture::Screenshot;
use crate::target::{Query, Target};
use crate::{Call, Delivery, Error, ErrorCode, Result, address, files, home};

/// A larger picture goes to a file.
const MAX_INLINE_BYTES: usize = 512 << 10;
/// Of a frame's own id, which the page must not learn in full.
const FRAME_ID_CHARS: usize = 6;
const MAX_EXCERPT_CHARS: usize = 200;

/// A caller's text in a line for a person: quoted, so that it cannot pass for our words.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((end, _)) => format!("{:?}… ({} characters)", &text[..end], text.chars().count()),
        None => format!("{text:?}"),
    }
}

fn base_url(context: &Context) -> Result<String> {
    context.agent()?.call(&context.call, "baseUrl", ())
}

/// `url` as the page would read it, if that names no local file and no script.
pub fn resource_url(context: &Context, url: &str) -> Result<Url> {
    let whole = match Url::parse(url) {
        Err(url::ParseError::RelativeUrlWithoutBase) => {
            Url::parse(&base_url(context)?).and_then(|base| base.join(url))
        }
        whole => whole,
    };
    match whole.map_err(|cause| Error::invalid(format!("{} is not a URL: {cause}", excerpt(url))))? {
        url if ["http", "https", "data", "blob"].contains(&url.scheme()) => Ok(url),
        url => Err(Error::invalid(format!("{} takes no `{}:` address", context.name(), url.scheme()))),
    }
}

/// Takes what `open` takes, except that a path on a web page is one of its site.
pub fn about_address(context: &mut Context, verb: &str) -> Result<String> {
    let typed = context.args.url.take().unwrap_or_default();
    let first = typed.trim().split(['/', '?', '#']).next().unwrap_or_default();
    let names_host = first.contains(':') || first == "localhost" || first.trim_matches('.').contains('.');
    let as_address = address::parse(&typed, |_| Err(Error::invalid("no file")));
    let is_on_web = context.call.window()?.state().loads.url.starts_with("http");
    let url = match as_address {
        _ if typed.trim().is_empty() || !is_on_web => address::parse(&typed, |path| context.call.path(path))?,
        Err(error) if first.contains(':') => return Err(error),
        Ok(url) if names_host => url,
        _ => resource_url(context, typed.trim())?,
    };
    if context.frame.is_some() && !url.scheme().starts_with("http") {
        return Err(Error::invalid("a frame goes only to http and https addresses"));
    }
    let summary = format!("{verb} {}", excerpt(&address::without_credentials(url.as_str())));
    context.args.url = Some(url.into());
    Ok(summary)
}

pub fn about_reload(context: &mut Context) -> Result<String> {
    context.asked_about = context.frame.clone().or(Agent::if_started(&context.call.window()?));
    Ok(format!("Reload the {}", if context.frame.is_some() { "frame" } else { "page" }))
}

pub fn about_storage(context: &mut Context) -> Result<String> {
    let agent = context.agent()?;
    let facts: FrameFacts = agent.call(&context.call, "frameFacts", ())?;
    context.asked_about = Some(agent);
    let site = crate::state::origin_of(&facts.url).unwrap_or_else(|| "this page".into());
    Ok(match context.args.key.as_deref().zip(context.args.value.as_deref()) {
        Some((key, value)) => {
            format!("Set {} to {} in the localStorage of {site}", excerpt(key), excerpt(value))
        }
        None => format!("Clear the localStorage of {site}"),
    })
}

pub fn reload(context: &mut Context) -> Result<Executed> {
    if context.asked_about.as_ref().is_some_and(Agent::is_gone) {
        return Err(Error::new(ErrorCode::StaleRef, "the page that was to be reloaded has been left")
            .or_delivery(Delivery::NotDelivered));
    }
    match &context.frame {
        Some(frame) => move_frame(context, frame),
        None => context.call.run(Reload { resubmit: false }).map(Executed::of),
    }
}

pub fn navigate(context: &mut Context) -> Result<Executed> {
    match &context.frame {
        Some(frame) => move_frame(context, frame),
        None => open(&context.call, context, false),
    }
}

pub fn open_window(context: &mut Context) -> Result<Executed> {
    open(&context.call.on_no_window(), context, true)
}

fn open(call: &Call, context: &Context, new_window: bool) -> Result<Executed> {
    call.run(Open { url: context.args.url.clone().unwrap_or_default(), wait: None, new_window })
        .map(Executed::of)
}

/// Gives the frame as `Page.getFrameTree` then shows it.
fn move_frame(context: &Context, frame: &Agent) -> Result<Executed> {
    let (call, parent) = (&context.call, frame.parent()?.unwrap_or_else(|| frame.clone()));
    let siblings = || Ok::<_, Error>(parent.call::<FrameFacts>(call, "frameFacts", ())?.children);
    let place = siblings()?.iter().position(|child| child.frame.as_ref() == Some(&frame.frame.id));
    let stays = frame.call_unless_gone(call, "moveFrame", &context.args)? == Some(true);
    let arrive = || loop {
        if let Some(child) = place.and_then(|place| siblings().ok()?.into_iter().nth(place))
            && (stays || child.frame.as_ref() != Some(&frame.frame.id))
            && let tree = tree_of(call, &parent, child)?
            && ["interactive", "complete"].iter().any(|state| tree["readyState"] == *state)
        {
            return Ok(Executed::of(tree));
        }
        parent.wait_for_change(call, call.deadline.next_sleep("the frame to load")?)?;
    };
    arrive().map_err(|error: Error| error.or_delivery(Delivery::DeliveredUnverified))
}

pub fn screenshot(context: &mut Context) -> Result<Executed> {
    let args = &context.args;
    // A canvas takes a fraction, and the protocol a percentage.
    let quality = args.quality.map(|given| (if given <= 1.0 { given * 100.0 } else { given }).round() as u8);
    let target = context.frame.as_ref().map(frame_element).transpose()?;
    let shot = Screenshot {
        format: args.format,
        quality,
        max_width: args.max_width,
        target,
        ..Screenshot::default()
    };
    let picture = context.call.run(shot)?;
    let (bytes, format) = (picture.file.bytes.unwrap_or_default(), json!(picture.format));
    let (mut result, format) =
        (json!({ "width": picture.width, "height": picture.height }), format.as_str().unwrap_or("png"));
    if bytes.len() <= MAX_INLINE_BYTES {
        result["dataUrl"] = data_url(&format!("image/{format}"), &bytes).into();
    } else {
        let folder = context.call.session.windows.downloads.folder.clone()?;
        home::make_private_folder(&folder)
            .map_err(|cause| Error::file(format_args!("make {}", folder.display()), &cause))?;
        let path = folder.join(format!("screenshot-{:016x}.{format}", fastrand::u64(..)));
        files::save(&path, &bytes)?;
        result["path"] = path.display().to_string().into();
    }
    Ok(Executed { result, truncated: false, note: picture.note })
}

fn frame_element(frame: &Agent) -> Result<Target> {
    let parent = frame.parent()?.map(|parent| parent.frame.id.clone());
    Ok(Target::InFrame { frame: parent, query: Query::Frame { frame: frame.frame.id.clone() } })
}

pub fn data_url(mime_type: &str, bytes: &[u8]) -> String {
    format!("data:{mime_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameFacts {
    url: String,
    name: String,
    title: String,
    ready_state: String,
    same_origin: bool,
    children: Vec<Child>,
}

#[derive(Deserialize)]
struct Child {
    /// None until its document has started.
    frame: Option<String>,
    src: Option<String>,
}

/// `w1` for a main frame, and `w1/k3f9a2` for the document in another.
fn page_id(agent: &Agent) -> String {
    match agent.window.state().frames.is_main(&agent.frame) {
        true => agent.window.id.clone(),
        false => format!("{}/{:.FRAME_ID_CHARS$}", agent.window.id, agent.frame.id),
    }
}

/// None if `id` is not of that form.
pub fn frame_with_id(call: &Call, id: &str) -> Result<Option<Agent>> {
    let window = id.split_once('/').and_then(|(window, _)| call.session.windows.with_id(window));
    let find = |window| {
        Agent::main(&window, &call.deadline)?.all().into_iter().find(|agent| page_id(agent) == id).ok_or_else(
            || {
                Error::new(
                    ErrorCode::WindowNotFound,
                    format!("no frame has the id `{id}`: its document may have been left"),
                )
                .suggest("Page.getFrameTree gives the ids.")
            },
        )
    };
    window.map(find).transpose()
}

pub fn frame_tree(context: &mut Context) -> Result<Executed> {
    let agent = context.agent()?;
    let root = Child { frame: Some(agent.frame.id.clone()), src: None };
    Ok(Executed::of(json!({ "frameTree": tree_of(&context.call, &agent, root)? })))
}

fn tree_of(call: &Call, any: &Agent, Child { frame, src }: Child) -> Result<Value> {
    let agent = frame.and_then(|id| any.other(&id));
    let facts = agent.as_ref().map(|agent| agent.call_unless_gone::<FrameFacts>(call, "frameFacts", ()));
    let Some((agent, facts)) = agent.zip(facts.transpose()?.flatten()) else {
        return Ok(json!({
            "id": null, "url": null, "name": null, "title": null, "src": src, "readyState": null,
            "sameOrigin": null, "childFrames": [],
        }));
    };
    let children = facts.children.into_iter().map(|child| tree_of(call, any, child));
    Ok(json!({
        "id": page_id(&agent),
        "url": address::without_credentials(&facts.url),
        "name": facts.name,
        "title": facts.title,
        "src": src,
        "readyState": facts.ready_state,
        "sameOrigin": facts.same_origin,
        "childFrames": children.collect::<Result<Vec<_>>>()?,
    }))
}

/// A document's own frames count from 1 in their order, and the frames in those follow.
pub fn numbered_frame(call: &Call, root: Agent, number: usize) -> Result<Agent> {
    let (mut pending, mut count) = (VecDeque::from([Some(root)]), 0);
    while let Some(next) = pending.pop_front() {
        if count == number {
            return next.ok_or_else(|| {
                Error::new(ErrorCode::ElementNotFound, format!("frame {number} has no document yet"))
            });
        }
        count += 1;
        if let Some(agent) = next {
            let facts: FrameFacts = agent.call(call, "frameFacts", ())?;
            pending.extend(facts.children.into_iter().map(|child| agent.other(&child.frame?)));
        }
    }
    Err(Error::new(
        ErrorCode::ElementNotFound,
        format!("`contextId` is {number}, and there are {} frames", count - 1),
    ))
}
