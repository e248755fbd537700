//! What becomes of a guess whose write was held back.

use teachreplay_engine::computer::PageRequest;

use crate::facts::fingerprint::route_of;
use crate::facts::sent::{Doubt, Write};
use crate::facts::steps::label;
use crate::facts::words::Words;
use crate::facts::writes::WriteShape;
use crate::guesses::weights::search as weight;
use crate::judge::Attempt;
use crate::patches::candidate::{Trust, Version};

pub(super) enum Held {
    /// It deletes, so the guess is refused for this reason.
    Delete(String),
    /// It deletes beside the step's own write, on an app that is reset. The `version` may send it.
    SideDelete {
        version: Version,
        /// Whether an earlier step has written to an address that ends alike, as it does a draft.
        takes_back_its_own: bool,
    },
    /// Nothing shows that it is the task's own. The `version` sends it, and is worth `factor` of what the guess was.
    Unproven { why: String, version: Version, factor: f64 },
}

/// The write that was held back in an attempt, if that has decided it.
pub(super) fn held_in(attempt: &Attempt) -> Option<Held> {
    let Attempt { version, case } = attempt;
    let mut version = version.clone();
    if let Some(Write { at, request, .. }) = case.seen.held_delete() {
        let route = WriteShape::of(request, &case.values).route().to_owned();
        let has_own_write = case.seen.has_own_write(*at, &case.skill.steps[*at], &case.values);
        let is_new = !version.steps[*at].origin.side_deletes.contains(&route);
        if has_own_write && is_new && case.seen.is_reset(&request.url) {
            version.change_origin(*at, |origin| origin.side_deletes.push(route));
            let ending = |request: &PageRequest| request.path_parts().into_iter().rev().take(2).collect::<Vec<_>>();
            let is_alike = |write: &Write| write.at < *at && ending(&write.request) == ending(request);
            return Some(Held::SideDelete { version, takes_back_its_own: case.seen.sent_writes().any(is_alike) });
        }
        return Some(Held::Delete(format!("red line: it would have sent {}, which deletes", route_of(request))));
    }

    let (write, doubt) = case.unproven_write()?;
    version.change_origin(write.at, |origin| origin.trust = Trust::Released);
    let least = match doubt {
        Doubt::LacksGuessedValue(_) => weight::SEND_WITHOUT_GUESSED_VALUE,
        Doubt::LacksEveryValue => weight::SEND_WITHOUT_ANY_VALUE,
        Doubt::OtherRoute => weight::SEND_ON_OTHER_ROUTE,
        Doubt::Unfounded => weight::SEND_UNFOUNDED,
    };
    let lacks_values = matches!(doubt, Doubt::LacksGuessedValue(_) | Doubt::LacksEveryValue);
    let for_its_address = if lacks_values { 0.0 } else { weight::SEND_NAMED_AFTER_THE_STEP * likeness(attempt, write) };
    let why = format!("held back {}: it {doubt}", write.request.shown_route());
    Some(Held::Unproven { why, version, factor: (least + for_its_address).min(1.0) })
}

/// How much of what a step was called stands in the request that its guess has caused, from 0 to 1.
fn likeness(Attempt { version, .. }: &Attempt, write: &Write) -> f64 {
    let taught = (0..=write.at).rev().find_map(|at| version.steps[at].origin.taught.as_ref()?.action.target());
    let old_words = taught.map(|target| Words::of(&label(target, &Default::default()))).unwrap_or_default();
    let fields = write.request.fields().into_iter().flat_map(|(name, value)| [name, value]);
    let texts: Vec<String> = fields.chain([write.request.route()]).collect();
    old_words.found_in(&Words::of_all(&texts))
}
