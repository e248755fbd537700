//! Completes what an agent tells of an element, since it sees its own frame alone.

use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::computer::{Element, Filter, Handle, Look, Search, Survey, Surveyed};
use teachreplay_engine::{Page, Trouble};

use crate::browser::BrowserPage;
use crate::browser::driver::FrameId;
use crate::browser::running::BROWSER_TIMEOUT;

/// Adds `base`, which is the number of the element's document, to each handle.
pub(super) fn put_in_document(seen: &mut SeenElement, base: u64) {
    let complete = |handle: &mut Handle| handle.0 |= base;
    complete(&mut seen.element.handle);
    for Surveyed { element, structure, .. } in &mut seen.survey.elements {
        complete(&mut element.handle);
        element.ancestors.iter_mut().for_each(complete);
        for run in structure.runs.iter_mut().flatten() {
            complete(&mut run.holder);
        }
    }
    for search in seen.survey.searches.iter_mut().flatten() {
        complete(&mut search.of);
    }
}

impl BrowserPage {
    /// Makes the survey's searches in the page's other frames too, and adds the frames that the element is within.
    pub(super) fn add_other_frames(&mut self, seen: &mut SeenElement, frame: &FrameId) -> Result<(), Trouble> {
        let state = &self.running()?.state;
        let frames = state.page_frames();
        let document = seen.element.handle.document();
        if frames.len() < 2 || !frames.contains(frame) || state.frame_of(seen.element.handle).is_none() {
            return Ok(());
        }
        let filters: Vec<Filter> = seen.survey.searches.iter().flatten().map(|search| search.filter.clone()).collect();
        let any_frame = Filter { roles: vec!["iframe".into()], ..Filter::default() };
        let first_element = Filter { css: Some("*".into()), limit: Some(1), ..Filter::default() };
        let mut look = Look { queries: vec![vec![any_frame.clone(), first_element]], ..Look::default() };
        look.queries.extend(filters.iter().map(|filter| vec![filter.clone()]));
        let mut found = self.look(&look, BROWSER_TIMEOUT)?.found.into_iter();

        let Some(Ok([iframes, first_elements])) = found.next().map(<[_; 2]>::try_from) else { return Ok(()) };
        for (filter, mut levels) in filters.iter().zip(found) {
            add_look_alikes(&mut seen.survey, document, filter, levels.remove(0));
        }
        if let Some(first) = first_elements.iter().find(|element| element.handle.document() == document) {
            put_within(&mut seen.survey, first, iframes, &any_frame);
        }
        Ok(())
    }
}

/// Adds what `filter` has `found` outside the survey's own `document`. Inside, what was there before the gesture stands.
fn add_look_alikes(survey: &mut Survey, document: u64, filter: &Filter, found: Vec<Element>) {
    let mut is_ahead = true;
    for element in found {
        if element.handle.document() == document {
            is_ahead = false;
            continue;
        }
        let known = survey.elements.iter().position(|it| it.element.handle == element.handle);
        let place = known.unwrap_or_else(|| {
            // Among themselves their order does not matter: a target counts only how many stand ahead of its element.
            let place = if is_ahead { 0 } else { survey.elements.len() };
            survey.elements.insert(place, element.clone().into());
            place
        });
        let rival = &mut survey.elements[place];
        rival.traits.selectors.extend(filter.css.clone());
        if filter.test_id.is_some() {
            rival.traits.test_id.clone_from(&filter.test_id);
        }
        if filter.text.is_some() {
            rival.element.text = element.text;
        }
        if filter.near {
            rival.element.near = element.near;
        }
    }
}

/// Puts the elements of the survey's own document, of which `first` is one, within those `iframes` that are around it.
fn put_within(survey: &mut Survey, first: &Element, iframes: Vec<Element>, any_frame: &Filter) {
    let is_around = |frame: &&Element| first.ancestors.contains(&frame.handle);
    let around: Vec<Handle> = iframes.iter().rev().filter(is_around).map(|frame| frame.handle).collect();
    for Surveyed { element, .. } in &mut survey.elements {
        if element.handle.document() == first.handle.document() {
            element.ancestors.extend(&around);
        }
    }
    for frame in iframes {
        if around.contains(&frame.handle) {
            let by_name = Filter { name: Some(frame.name.clone()), ..any_frame.clone() };
            let searches =
                [any_frame.clone(), by_name].map(|filter| Search { of: frame.handle, filter, is_whole: true });
            survey.searches.get_or_insert_default().extend(searches);
        }
        if !survey.elements.iter().any(|known| known.element.handle == frame.handle) {
            survey.elements.push(frame.into());
        }
    }
}
