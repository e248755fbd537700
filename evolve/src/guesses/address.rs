//! Guesses for a `goto` whose page has moved. The new address is put together from the links that the app has.

use teachreplay_engine::actions::Action;
use url::{Position, Url};

use super::scene::Scene;
use super::weights::address as weight;
use super::{Proposal, factor_if};
use crate::facts::words::Words;
use crate::patches::{EditStep, Patch};

/// For a `goto` that fails, or right after which a target is missing, as on an app that draws its own "not found".
pub(super) fn other_addresses(scene: &Scene<'_>) -> Vec<Proposal> {
    let Some(at) = scene
        .version
        .last_action_before(scene.failed + 1)
        .into_iter()
        .chain(scene.version.last_action_before(scene.failed))
        .find(|&at| matches!(scene.step(at).action, Action::Goto(_)) && !scene.version.is_guessed(at))
    else {
        return Vec::new();
    };
    let Action::Goto(goto) = &scene.step(at).action else { return Vec::new() };
    let written = goto.url.to_string();
    let host_end =
        written.split_once("://").map_or(0, |(scheme, rest)| scheme.len() + 3 + rest.find('/').unwrap_or(rest.len()));
    let (host, old) = written.split_at(host_end);
    let (old_path, old_query) = old.split_at(old.find('?').unwrap_or(old.len()));
    let has_failed = at == scene.failed;
    // A page that shows the step's record is the right one.
    let anchors = scene.sought(scene.failed).map(|sought| sought.anchors).unwrap_or_default();
    if anchors.iter().any(|anchor| scene.page.shows(&anchor.text)) {
        return Vec::new();
    }

    let mut guesses = Vec::new();
    if has_failed {
        let other_ending = old_path.strip_suffix('/').map_or_else(|| format!("{old_path}/"), Into::into);
        guesses.push((weight::OTHER_ENDING, other_ending));
    }
    if let Some((page, route)) = old_path.split_once("#/") {
        guesses.push((weight::ROUTE_AS_PATH, format!("{}/{route}", page.trim_end_matches('/'))));
    }
    let parts: Vec<&str> = old_path.trim_start_matches('/').split('/').collect();
    for Link { path, text } in links(scene, at) {
        let (path_words, text_words) = (Words::of(&path), Words::of(&text));
        // The link may be the page itself, or one above it: `/admin/users/` for `/users/{{id}}/edit`.
        for kept in 0..parts.len() {
            let (moved, rest) = parts.split_at(parts.len() - kept);
            let moved = Words::of(&moved.join(" "));
            let likeness = moved.likeness(&path_words).max(weight::LINK_TEXT * moved.likeness(&text_words));
            if likeness > weight::LEAST_LIKENESS && (kept == 0 || !rest.concat().is_empty()) {
                let new =
                    if kept == 0 { path.clone() } else { format!("{}/{}", path.trim_end_matches('/'), rest.join("/")) };
                guesses.push((weight::LINK * likeness * factor_if(kept > 0, weight::LINK_ABOVE), new));
            }
        }
    }
    guesses.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut proposals = Vec::new();
    let mut known = vec![old_path.to_owned()];
    for (score, path) in guesses {
        let is_the_same_page = path.strip_prefix(old_path).is_some_and(|rest| rest.starts_with(['?', '#']));
        if known.contains(&path) || !path.starts_with('/') || (is_the_same_page && !path.contains("#/")) {
            continue;
        }
        let query = if path.contains('?') { "" } else { old_query };
        let edit = Patch::EditStep(EditStep { url: Some(format!("{host}{path}{query}")), ..EditStep::at(at) });
        proposals.push(Proposal::of(
            score * factor_if(!has_failed, weight::HAS_LOADED),
            edit,
            format!("the page at {old_path} has moved"),
        ));
        known.push(path);
    }
    proposals
}

struct Link {
    /// With references for the values in it.
    path: String,
    text: String,
}

/// The app's own links on the pages that were seen, hidden ones too, and the addresses of those pages.
fn links(scene: &Scene<'_>, at: usize) -> Vec<Link> {
    let references = scene.references_at(at);
    let mut links: Vec<Link> = Vec::new();
    for page in scene.seen.all_pages() {
        let places =
            page.shown().chain(page.hidden()).filter(|&it| page.role(it) == "link" && !page.leaves_the_app(it));
        let addresses = places.filter_map(|it| Some((page.traits(it).address.as_deref()?, page.label(it))));
        for (address, text) in addresses.chain([(page.url.as_str(), "")]) {
            let Some(url) = Url::parse(address).ok().filter(|url| url.scheme().starts_with("http")) else { continue };
            let path = references.url(url[Position::BeforePath..].trim_end_matches('#')).to_string();
            if !Words::of(&path).has_any(&["logout", "signout"]) && !links.iter().any(|link| link.path == path) {
                links.push(Link { path, text: text.into() });
            }
        }
    }
    links
}
