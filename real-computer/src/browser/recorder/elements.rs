//! Completes what an agent tells of an element, since it sees its own frame alone.

use std::iter::repeat;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::computer::{Element, Filter, Handle, Look, Search, Survey, Surveyed};

use crate::browser::agent::calls;
use crate::browser::agent::types::LookReply;
use crate::browser::driver::FrameId;
use crate::browser::running::{BROWSER_TIMEOUT, Browser};

/// Adds `base`, which is the number of the element's document, to each handle.
pub fn put_in_document(seen: &mut SeenElement, base: u64) {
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
        search.sample.iter_mut().flatten().for_each(complete);
    }
}

/// The most elements that another frame gives for a search with no words, which may fit thousands.
const MAX_WITHOUT_WORDS: usize = 30;

/// What a frame other than the element's own has for each search of a survey.
struct OtherFrame {
    found: Vec<Vec<Element>>,
    /// The elements of the survey that may be around all of that.
    ancestors: Vec<Handle>,
}

impl Browser {
    /// Makes the survey's searches in the page's other frames too, and adds the frames that the element is within.
    pub(in crate::browser) fn add_other_frames(
        &mut self,
        seen: &mut SeenElement,
        frame: &FrameId,
    ) -> Result<(), Trouble> {
        let frames = self.state.page_frames();
        let own = seen.element.handle;
        if frames.len() < 2 || !frames.contains(frame) || self.state.frame_of(own).is_none() {
            return Ok(());
        }
        // The first element of each frame tells that the frame is shown, and which `iframe` elements are around it.
        let any_frame = Filter { roles: vec!["iframe".into()], ..Filter::default() };
        let first_element = Filter { css: Some("*".into()), limit: Some(1), ..Filter::default() };
        let look = Look { queries: vec![vec![any_frame.clone(), first_element]], ..Look::default() };
        let found = self.look(&look, BROWSER_TIMEOUT)?.found.pop();
        let Some(Ok([iframes, first_elements])) = found.map(<[_; 2]>::try_from) else { return Ok(()) };

        let mut others = Vec::new();
        for (at, other) in frames.iter().enumerate().filter(|(_, other)| *other != frame) {
            let first = first_elements.iter().find(|it| self.state.frame_of(it.handle).as_ref() == Some(other));
            if at == 0 || first.is_some() {
                let ancestors = first.map(|first| around_frame(&seen.survey, first)).unwrap_or_default();
                others.push(OtherFrame { found: self.search_frame(other, &seen.survey)?, ancestors });
            }
        }
        self.add_look_alikes(seen, &others)?;
        if let Some(first) = first_elements.iter().find(|element| element.handle.document() == own.document()) {
            put_within(&mut seen.survey, first, iframes, &any_frame);
        }
        Ok(())
    }

    /// What one frame has for each search of a survey.
    fn search_frame(&mut self, frame: &FrameId, survey: &Survey) -> Result<Vec<Vec<Element>>, Trouble> {
        let Some(document) = self.state.document_of(frame) else { return Ok(Vec::new()) };
        let mut look = Look::default();
        for Search { filter, .. } in survey.searches.iter().flatten() {
            let has_words = filter.name.is_some() || filter.text.is_some() || filter.near;
            look.queries.push(vec![Filter { limit: (!has_words).then_some(MAX_WITHOUT_WORDS), ..filter.clone() }]);
        }
        let call = calls::TakeLook { look, base: document.handle_base(), outer: Vec::new(), test_id_attribute: None };
        let Some(LookReply::Seen(seen)) = self.call_agent(frame, call, BROWSER_TIMEOUT)? else { return Ok(Vec::new()) };
        Ok(seen.found.into_iter().flatten().map(|level| level.elements).collect())
    }

    fn add_look_alikes(&mut self, seen: &mut SeenElement, others: &[OtherFrame]) -> Result<(), Trouble> {
        let own = seen.element.handle;
        let mut searches = seen.survey.searches.take().unwrap_or_default();
        for (at, search) in searches.iter_mut().enumerate() {
            let rivals: Vec<(&Element, &OtherFrame)> =
                others.iter().flat_map(|other| other.found.get(at).into_iter().flatten().zip(repeat(other))).collect();
            if rivals.is_empty() {
                continue;
            }
            let may_be_counted = search.of == own && search.sample.is_none() && rivals.len() < MAX_WITHOUT_WORDS;
            let ahead = if may_be_counted { self.found_ahead_of(own, &search.filter)? } else { None };
            if ahead.is_none() && search.of == own {
                search.sample.get_or_insert_default();
            }
            for (rival, frame) in rivals {
                let is_ahead = ahead.as_ref().is_some_and(|ahead| ahead.contains(&rival.handle));
                add_rival(&mut seen.survey, rival, frame, &search.filter, is_ahead);
            }
        }
        seen.survey.searches = Some(searches);
        Ok(())
    }

    /// What `filter` finds on the whole page ahead of an element. `None` if that has gone, so that there is no telling.
    fn found_ahead_of(&mut self, element: Handle, filter: &Filter) -> Result<Option<Vec<Handle>>, Trouble> {
        let look = Look { queries: vec![vec![filter.clone()]], ..Look::default() };
        let found = self.look(&look, BROWSER_TIMEOUT)?.found;
        let handles: Vec<Handle> = found.iter().flatten().flatten().map(|found| found.handle).collect();
        Ok(handles.iter().position(|handle| *handle == element).map(|place| handles[..place].to_vec()))
    }
}

/// The elements of a survey that are around the frame of which `first` is an element.
fn around_frame(survey: &Survey, first: &Element) -> Vec<Handle> {
    let iframe = survey.elements.iter().find(|it| first.ancestors.contains(&it.element.handle));
    let outside = iframe.into_iter().flat_map(|iframe| &iframe.element.ancestors);
    first.ancestors.iter().chain(outside).copied().collect()
}

/// Adds an element that `filter` has found in another frame, with what that search tells of it.
fn add_rival(survey: &mut Survey, found: &Element, frame: &OtherFrame, filter: &Filter, is_ahead: bool) {
    let known = survey.elements.iter().position(|it| it.element.handle == found.handle);
    let mut rival = known.map_or_else(|| Surveyed::from(found.clone()), |place| survey.elements.remove(place));
    rival.element.ancestors.clone_from(&frame.ancestors);
    rival.traits.selectors.extend(filter.css.clone());
    if filter.test_id.is_some() {
        rival.traits.test_id.clone_from(&filter.test_id);
    }
    if filter.text.is_some() {
        rival.element.text.clone_from(&found.text);
    }
    if filter.near {
        rival.element.near.clone_from(&found.near);
    }
    // Their order among themselves does not matter: `nth` counts only how many stand ahead of its element.
    let place = if is_ahead { 0 } else { known.unwrap_or(survey.elements.len()) };
    survey.elements.insert(place, rival);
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
            let searches = [any_frame.clone(), by_name].map(|filter| Search {
                of: frame.handle,
                filter,
                sample: None,
                layouts: Vec::new(),
            });
            survey.searches.get_or_insert_default().extend(searches);
        }
        if !survey.elements.iter().any(|known| known.element.handle == frame.handle) {
            survey.elements.push(frame.into());
        }
    }
}
