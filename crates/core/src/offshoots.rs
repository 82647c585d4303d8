//! What a change set going outside its own page: popups, loads in other windows, and downloads.

use std::sync::Arc;
use std::time::Duration;

use crate::agent::Agent;
use crate::downloads::{Download, DownloadState};
use crate::effects::Effect;
use crate::navigation::{LoadMark, ignore_timeout};
use crate::window::Window;
use crate::{Call, ErrorCode, Result};

/// How long other windows get to become readable, and downloads to end, before they are reported as they stand.
const WINDOW_GRACE: Duration = Duration::from_secs(5);
const DOWNLOAD_GRACE: Duration = Duration::from_secs(2);

/// Gives them a moment, and then brings the window's effects up to date.
pub fn follow(call: &Call, window: &Window, mark: LoadMark) -> Result<()> {
    let windows = &call.session.windows;
    let brief = call.within(WINDOW_GRACE);
    let mut news = Vec::new();
    for other in windows.all().iter().filter(|other| other.id != window.id) {
        let is_new = is_popup_of(window, other);
        if !is_new && !other.state().loads.stirred_since(mark) {
            continue;
        }
        match become_readable(&brief, other, mark) {
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            _ => {}
        }
        let loads = &other.state().loads;
        if !is_new && loads.started_since(mark) {
            news.push(Effect::WindowNavigated { window: other.id.clone(), url: loads.shown_url() });
        }
    }
    rewrite_effects(window, |effect| match effect {
        Effect::Popup { window, url } => popup_effects(call, window, url),
        other => vec![other],
    });
    window.state().effects.pending().extend(news);
    let limit = call.deadline.within(DOWNLOAD_GRACE);
    let pending = window.state().effects.pending().clone();
    for effect in pending {
        let Effect::Download(Download { id, .. }) = effect else { continue };
        let has_ended =
            |all: &[Download]| all.get(id - 1).is_none_or(|it| it.state != DownloadState::InProgress);
        ignore_timeout(windows.downloads.wait_until(&limit, "a download", has_ended))?;
    }
    rewrite_effects(window, |effect| match effect {
        Effect::Download(old) => vec![Effect::Download(windows.downloads.get(old.id).unwrap_or(old))],
        other => vec![other],
    });
    Ok(())
}

/// `rewrite` runs without the window's lock, and what happens meanwhile stays last.
fn rewrite_effects(window: &Window, rewrite: impl Fn(Effect) -> Vec<Effect>) {
    let taken = window.state().effects.take();
    let effects: Vec<Effect> = taken.into_iter().flat_map(rewrite).collect();
    let mut state = window.state();
    effects.into_iter().rev().for_each(|effect| state.effects.pending().push_front(effect));
}

fn is_popup_of(opener: &Window, other: &Window) -> bool {
    opener.state().effects.pending().iter().any(|effect| effect.is_popup(&other.id))
}

fn become_readable(call: &Call, window: &Arc<Window>, mark: LoadMark) -> Result<()> {
    window.wait_for_loads(&call.deadline, "a window to load", |loads| {
        loads.started_since(mark) || !loads.busy
    })?;
    window.follow_own_loads(call, mark)?;
    Agent::main(window, &call.deadline).map(drop)
}

/// A popup at the address where it ended up, and then why it cannot be read, if so.
fn popup_effects(call: &Call, window: String, requested: String) -> Vec<Effect> {
    let Some(popup) = call.session.windows.with_id(&window) else {
        return vec![
            Effect::Popup { window: window.clone(), url: requested },
            Effect::WindowClosed { window },
        ];
    };
    let mut state = popup.state();
    let mut own = state.effects.take();
    own.retain(|effect| !matches!(effect, Effect::Navigation { .. } | Effect::PageError { .. }));
    let has_arrived = !state.loads.url.is_empty() && state.loads.url != "about:blank";
    let url = if has_arrived { state.loads.url.clone() } else { requested };
    [Effect::Popup { window, url }].into_iter().chain(own).collect()
}
