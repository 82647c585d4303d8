//! The conditions that the engine's own reports decide, with no question to the page.

use std::sync::Arc;
use std::time::Duration;

use super::{Look, Seen};
use crate::Call;
use crate::navigation::Stage;
use crate::window::Window;

const IDLE_TIME: Duration = Duration::from_millis(500);

pub(super) fn look_at_titles(call: &Call, window: &Arc<Window>, part: &str) -> Look {
    let fold = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let others = if call.named_window().is_none() { call.session.windows.all() } else { Vec::new() };
    let found =
        [window].into_iter().chain(&others).find(|window| fold(&window.state().title).contains(&fold(part)));
    let shown = found.unwrap_or(window);
    let title = shown.state().title.clone();
    let account = format!("the title is {title:?}");
    Look::new(
        found.is_some(),
        account,
        Seen { title: Some(title), window: Some(shown.id.clone()), ..Seen::default() },
    )
}

pub(super) fn look_at_url(window: &Window, pattern: &str) -> Look {
    let (url, is_readable) = {
        let loads = &window.state().loads;
        (loads.shown_url(), loads.stage >= Stage::DomContentLoaded)
    };
    let decoded = percent_encoding::percent_decode_str(&url).decode_utf8_lossy();
    let is_met = is_readable && [&*url, &*decoded].iter().any(|url| url_fits(url, pattern.trim()));
    let account = format!("the URL is {url}{}", if is_readable { "" } else { ", and a page is loading" });
    Look::new(is_met, account, Seen { url: Some(url), ..Seen::default() })
}

/// A pattern with a `*` describes the whole URL, and any other a part of it.
fn url_fits(url: &str, pattern: &str) -> bool {
    let Some(((start, _), (_, end))) = pattern.split_once('*').zip(pattern.rsplit_once('*')) else {
        return url.contains(pattern);
    };
    let middle = url.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let mut parts = pattern[start.len()..pattern.len() - end.len()].split('*');
    middle.and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

pub(super) fn look_at_requests(window: &Window) -> Look {
    let state = window.state();
    let open = state.loads.requests.saturating_sub(state.requests.streams());
    // An action's request may be yet to start.
    let is_quiet =
        state.loads.last_request_event.max(state.acted).is_none_or(|last| last.elapsed() >= IDLE_TIME);
    let account = match open {
        0 => "the page keeps making requests".to_owned(),
        count => format!("requests in flight: {count}"),
    };
    Look::new(!state.loads.busy && open == 0 && is_quiet, account, Seen::default())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_star_makes_a_pattern_whole() {
        let url = "http://shop.test/orders/17?paid";
        for pattern in ["/orders/", "**/orders/*", "http://*/17?paid", "*"] {
            assert!(url_fits(url, pattern), "{pattern}");
        }
        for pattern in
            ["/order/", "*/orders", "shop*", "*17*orders*", "http://shop.test/*shop.test/orders/17?paid"]
        {
            assert!(!url_fits(url, pattern), "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_url_fits_itself_with_stars_for_parts(parts in prop::collection::vec(("[ab/é]{0,4}", any::<bool>()), 0..8)) {
            let url: String = parts.iter().map(|(part, _)| part.as_str()).collect();
            let pattern: String = parts.iter().map(|(part, hidden)| if *hidden { "*" } else { part }).collect();
            prop_assert!(url_fits(&url, &pattern));
        }
    }
}
