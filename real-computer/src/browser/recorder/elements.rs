//! Completes what an agent tells of an element, since it sees its own frame alone.

use teachreplay_engine::computer::{Element, Filter, Look};
use teachreplay_engine::teach::{Description, Offer, SeenElement};
use teachreplay_engine::{Page, Trouble};

use crate::browser::BrowserPage;
use crate::browser::agent::types::{Described, FrameOffer};
use crate::browser::driver::FrameId;
use crate::browser::look::tell_records_apart;
use crate::browser::running::BROWSER_TIMEOUT;

/// `base` is the number of the element's document, as its handles have it.
pub(super) fn seen_element(described: Described, base: u64) -> SeenElement {
    let mut seen = SeenElement::default();
    seen.element = described.element;
    seen.choice = described.choice;
    seen.record = described.record;
    put_in_document(&mut seen.element, base);
    for FrameOffer { levels, found } in described.offers {
        let mut offer = Offer::default();
        offer.found = tell_records_apart(&searches_for(&levels), found);
        offer.levels = levels;
        for element in offer.found.iter_mut().flatten() {
            put_in_document(element, base);
        }
        seen.offers.push(offer);
    }
    seen
}

fn put_in_document(element: &mut Element, base: u64) {
    element.handle.0 |= base;
    for ancestor in &mut element.ancestors {
        ancestor.0 |= base;
    }
}

fn searches_for(levels: &[Description]) -> Vec<Filter> {
    let search_for = |level: &Description| {
        let mut search = Filter::default();
        search.roles.extend(level.role.clone());
        search.name.clone_from(&level.name);
        search.text.clone_from(&level.text);
        search.near = level.near.is_some();
        search.css.clone_from(&level.css);
        search.test_id.clone_from(&level.test_id);
        search
    };
    levels.iter().map(search_for).collect()
}

impl BrowserPage {
    /// Adds to each offer what the page's other frames have for it. An element in a frame is also offered as being
    /// within that frame.
    pub(super) fn add_other_frames(&mut self, seen: &mut SeenElement, frame: &FrameId) -> Result<(), Trouble> {
        let state = &self.running()?.state;
        let frames = state.page_frames();
        let own = seen.element.handle;
        if frames.len() < 2 || !frames.contains(frame) || state.frame_of(own).is_none() {
            return Ok(());
        }
        let mut any_frame = Description::default();
        any_frame.role = Some("iframe".into());
        let framed: Vec<Vec<Description>> =
            seen.offers.iter().map(|offer| [vec![any_frame.clone()], offer.levels.clone()].concat()).collect();
        let mut question = Look::default();
        question.queries.extend(seen.offers.iter().map(|offer| searches_for(&offer.levels)));
        question.queries.extend(framed.iter().map(|levels| searches_for(levels)));
        let mut found = self.look(&question, BROWSER_TIMEOUT)?.found.into_iter();

        for (offer, now) in seen.offers.iter_mut().zip(&mut found) {
            for (then, now) in offer.found.iter_mut().zip(now) {
                // For its own frame, what was found before the gesture stands.
                let is_own = |element: &Element| element.handle.document() == own.document();
                let first_own = now.iter().position(is_own).unwrap_or(now.len());
                let mut all: Vec<Element> = now.into_iter().filter(|element| !is_own(element)).collect();
                all.splice(first_own..first_own, then.drain(..));
                *then = all;
            }
        }
        for (mut levels, found) in framed.into_iter().zip(found) {
            let element = found.last().and_then(|last| last.iter().find(|element| element.handle == own));
            let is_around = |frame: &&Element| element.is_some_and(|it| it.ancestors.contains(&frame.handle));
            let Some(around) = found.first().and_then(|frames| frames.iter().find(is_around)) else { continue };
            levels[0].name = Some(around.name.clone()).filter(|name| !name.is_empty());
            let mut offer = Offer::default();
            offer.levels = levels;
            offer.found = found;
            seen.offers.push(offer);
        }
        Ok(())
    }
}
