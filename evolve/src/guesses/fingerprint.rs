//! How much an element has kept of what a target was when its skill last passed.

use teachreplay_engine::computer::Traits;

use super::weights::fingerprint as weight;
use crate::facts::fingerprint::Fingerprint;
use crate::facts::page::TrialPage;
use crate::facts::words::Words;

/// How much of a fingerprint an element has, from 0 to 1. What it had nothing of does not count. `None` if it has no traits.
pub(super) fn likeness(fingerprint: &Fingerprint, page: &TrialPage, place: usize) -> Option<f64> {
    let (old, new) = (&fingerprint.traits, page.traits(place));
    if old.tag.is_empty() {
        return None;
    }
    let alike = |old: Words, new: Words| (!old.is_empty()).then(|| old.likeness(&new));
    let path = |traits: &Traits| {
        let url = traits.address.as_deref().and_then(|address| url::Url::parse(address).ok());
        Words::of(&url.map(|url| format!("{} {}", url.path(), url.fragment().unwrap_or_default())).unwrap_or_default())
    };
    let spoken = |name: &str, traits: &Traits| Words::of(name).and(&Words::of_all(&traits.descriptions));
    let distance = (old.x - new.x).hypot(old.y - new.y);
    let same = |is_same: bool| Some(f64::from(is_same));
    let weighed = [
        (weight::IDENTIFIERS, alike(Words::of_all(&old.identifiers), Words::of_all(&new.identifiers))),
        (weight::ADDRESS, alike(path(old), path(new))),
        (weight::WORDS, alike(spoken(&fingerprint.name, old), spoken(page.label(place), new))),
        (weight::CLASSES, alike(Words::of_all(&old.classes), Words::of_all(&new.classes))),
        (weight::NEIGHBOURS, alike(Words::of(&old.neighbours), Words::of(&new.neighbours))),
        (weight::POSITION, Some((1.0 - distance / weight::FAR).max(0.0))),
        (weight::TAG_AND_ROLE, same(old.tag == new.tag && fingerprint.role == page.role(place))),
        (weight::SUBMITTING, same(old.submits == new.submits)),
    ];
    let (mut points, mut possible) = (0.0, 0.0);
    for (weight, likeness) in weighed {
        if let Some(likeness) = likeness {
            points += weight * likeness;
            possible += weight;
        }
    }
    // An id or a field's name that is spelled out was chosen by a person, for this very control.
    let is_chosen = |id: &&String| id.len() > 2 && !id.contains(char::is_numeric);
    let keeps_its_id = old.identifiers.iter().filter(is_chosen).any(|id| new.identifiers.contains(id));
    Some((points / possible).max(if keeps_its_id { weight::KEPT_ID } else { 0.0 }))
}
