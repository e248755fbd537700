//! One look at the current page, put together from its frames.

use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{
    Activity, Download, Effects, Element, Filter, Glimpse, Handle, Look, Occurrence, View, Widget,
};

use super::agent::types::{InnerFrame, Level, LookReply, Status};
use super::agent::{SentCall, calls};
use super::driver::{FrameId, LoadFailure, Resource};
use super::running::Browser;
use super::state::Document;

/// From this many milliseconds on, a time of the agent's means "never".
const NEVER: f64 = 1e11;

/// A look that a frame has been asked for.
struct Asked {
    frame: FrameId,
    document: Document,
    call: SentCall<calls::TakeLook>,
}

/// What a frame and those inside it show. The fields are as in [`View`].
struct Content {
    url: String,
    found: Vec<Vec<Vec<Element>>>,
    elements: Vec<Option<Element>>,
    occurrences: Vec<Vec<Occurrence>>,
    glimpses: Vec<Glimpse>,
    widget: Option<Widget>,
}

impl Browser {
    pub(super) fn look(&mut self, look: &Look, timeout: Duration) -> Result<View, Trouble> {
        self.catch_up()?;
        self.close_last_case()?;
        let tab = self.tab()?;
        self.state.may_have_changed = false;
        let mut view = View { applies_selectors: true, ..View::default() };
        view.activity.quiet_for = Duration::MAX;
        let mut content = None;
        if !self.state.is_loading()
            && let Some(asked) = self.ask_frame(&tab, look, Vec::new(), timeout)?
        {
            content = self.take_answer(asked, look, &mut view, timeout)?;
        }
        let is_same_page = !self.state.is_loading() && self.state.is_current_tab(&tab);
        match content {
            Some(content) if is_same_page => {
                view.url = content.url;
                view.found = content.found;
                view.elements = content.elements;
                view.texts = content.occurrences.into_iter().collect();
                view.glimpses = content.glimpses;
                view.widget = content.widget;
            }
            _ => {
                view.activity.loading = true;
                view.activity.quiet_for = Duration::ZERO;
            }
        }
        self.add_browser_activity(&mut view.activity);
        self.add_browser_effects(&mut view.effects);
        let activity = &view.activity;
        self.state.at_rest = activity.request.is_none() && !activity.short_timer && activity.quiet_for > Duration::ZERO;
        view.status = self.page_status(&tab);
        view.met_server_error = self.wire.has_server_error();
        Ok(view)
    }

    /// The status of the tab, or of the frame that was last acted in if that is higher.
    fn page_status(&self, tab: &FrameId) -> Option<u16> {
        let state = &self.state;
        match &state.action.frame {
            Some(frame) if state.page_frames().contains(frame) => state.status_of(tab).max(state.status_of(frame)),
            _ => state.status_of(tab),
        }
    }

    /// Adds the work that the browser's events show, and the page scripts cannot see.
    fn add_browser_activity(&self, activity: &mut Activity) {
        let state = &self.state;
        for request in state.requests.values() {
            activity.writing |= request.writes;
            if matches!(request.resource, Resource::Script | Resource::Stylesheet) {
                lower(&mut activity.request, Some(request.began.elapsed()));
            }
        }
        activity.writing |= state.has_abandoned_write();
        let is_busy = activity.writing || !state.requests.is_empty() || state.tabs.len() != 1;
        let is_downloading = state.step.download.as_ref().is_some_and(|it| it.progress == Download::Started);
        // More may follow from something that happened during the look.
        if is_busy || is_downloading || self.wire.log.lacks_a_body() || state.script_may_run() || state.may_have_changed
        {
            activity.quiet_for = Duration::ZERO;
        }
    }

    fn add_browser_effects(&self, effects: &mut Effects) {
        let state = &self.state;
        effects.changed |= state.action.navigated;
        effects.requested |= state.action.requested;
        effects.dialogs = state.step.dialogs.clone();
        effects.download = state.step.download.as_ref().map(|download| download.progress.clone());
        effects.load_error = state.step.load_error.clone();
        effects.filled_at_once = state.action.filled_at_once;
        effects.navigation_called_off = state.step.load_failure == Some(LoadFailure::Aborted);
        effects.navigation_timed_out = matches!(state.step.load_failure, Some(LoadFailure::StillLoading { .. }));
        effects.decoy_touched = state.case.decoy_touched;
    }

    /// Asks a frame for a look, without waiting for it. `None` if it is not there.
    fn ask_frame(
        &mut self,
        id: &FrameId,
        look: &Look,
        outer: Vec<Vec<Vec<Handle>>>,
        timeout: Duration,
    ) -> Result<Option<Asked>, Trouble> {
        let frame = self.state.frames.get(id).filter(|frame| !frame.is_leaving());
        let Some(document) = frame.and_then(|frame| frame.document) else { return Ok(None) };
        let unnamed = self.unnamed_children(id, document);
        self.name_frames(id, &unnamed, timeout)?;
        for child in &unnamed {
            if let Some(child) = self.state.frames.get_mut(child) {
                child.named_in = Some(document);
            }
        }
        let test_id_attribute = self.state.case.test_id_attribute.clone();
        let call = calls::TakeLook { look: look.clone(), base: document.handle_base(), outer, test_id_attribute };
        Ok(Some(Asked { frame: id.clone(), document, call: self.send_to_agent(id, call) }))
    }

    /// What a frame and those inside it show, adding what they are doing to `view`. `None` if it has gone.
    fn take_answer(
        &mut self,
        Asked { frame: id, document, call }: Asked,
        look: &Look,
        view: &mut View,
        timeout: Duration,
    ) -> Result<Option<Content>, Trouble> {
        let seen = match self.agent_reply(call, timeout)? {
            Some(LookReply::Seen(seen)) => *seen,
            Some(LookReply::Busy(status)) => {
                add_status(view, &status);
                return Ok(None);
            }
            Some(LookReply::Unread) | None => return Ok(None),
        };
        add_status(view, &seen.status);
        // A frame that came during the look is not in it.
        if !self.unnamed_children(&id, document).is_empty() {
            self.state.may_have_changed = true;
        }
        let queries = look.queries.iter().zip(seen.found);
        let found = queries.map(|(query, levels)| tell_records_apart(query, levels)).collect();
        let mut content = Content {
            url: seen.url,
            found,
            elements: seen.elements,
            occurrences: seen.occurrences,
            glimpses: seen.glimpses,
            widget: seen.widget,
        };

        let mut for_frames = look.clone();
        // A frame that gave no answer would be taken for one whose document is on its way.
        for_frames.moot_while_busy = None;
        let activity_only = Look { thorough: look.thorough, ..Look::default() };
        let question_for = |frame: &InnerFrame| if frame.shown { &for_frames } else { &activity_only };
        let mut all_asked = Vec::new();
        for frame in &seen.frames {
            all_asked.push(self.ask_frame(&frame.id, question_for(frame), frame.outer.clone(), timeout)?);
        }
        // From the last, so that the places of the earlier ones stay right.
        for (frame, asked) in seen.frames.iter().zip(all_asked).rev() {
            let inner = match asked {
                Some(asked) => self.take_answer(asked, question_for(frame), view, timeout)?,
                None => None,
            };
            match inner {
                Some(inner) => content.insert(inner, &frame.after),
                None => self.add_loading_frame(frame, &mut view.activity),
            }
        }
        Ok(Some(content))
    }

    /// The frames in a document for which its agent does not know the element yet.
    fn unnamed_children(&self, parent: &FrameId, document: Document) -> Vec<FrameId> {
        let mut children = self.state.children(parent);
        children.retain(|child| self.state.frames[child].named_in != Some(document));
        children
    }

    /// A frame that is still loading may yet show what is looked for.
    fn add_loading_frame(&self, inner: &InnerFrame, activity: &mut Activity) {
        let Some(frame) = self.state.frames.get(&inner.id) else { return };
        let request = frame.fetching.as_ref().and_then(|id| self.state.requests.get(id));
        let age = request.map_or(Duration::ZERO, |request| request.began.elapsed());
        activity.quiet_for = Duration::ZERO;
        if self.state.action.is_in(&inner.id) {
            lower(&mut activity.own_request, Some(age));
        } else if inner.shown {
            lower(&mut activity.request, Some(age));
        }
    }
}

impl Content {
    /// Adds the content of a frame. `after` says, for each query and level, how many elements stand before it.
    fn insert(&mut self, inner: Self, after: &[Vec<usize>]) {
        for ((levels, inner_levels), after) in self.found.iter_mut().zip(inner.found).zip(after) {
            for ((elements, inner_elements), &after) in levels.iter_mut().zip(inner_levels).zip(after) {
                let at = after.min(elements.len());
                elements.splice(at..at, inner_elements);
            }
        }
        for (own, inner) in self.elements.iter_mut().zip(inner.elements) {
            if own.is_none() {
                *own = inner;
            }
        }
        for (own, inner) in self.occurrences.iter_mut().zip(inner.occurrences) {
            own.extend(inner);
        }
        self.glimpses.extend(inner.glimpses);
        self.widget = self.widget.take().or(inner.widget);
    }
}

/// The elements of each level, once the engine has said which record each one belongs to.
fn tell_records_apart(query: &[Filter], mut levels: Vec<Level>) -> Vec<Vec<Element>> {
    for (depth, filter) in query.iter().enumerate() {
        let [scope, inner, ..] = &mut levels[depth..] else { break };
        let text_alone =
            !filter.has_selector() && filter.roles.is_empty() && filter.name.as_ref().is_none_or(String::is_empty);
        for layout in &scope.layouts {
            layout.resolve(text_alone, &mut scope.elements, &mut inner.elements);
        }
    }
    levels.into_iter().map(|level| level.elements).collect()
}

fn add_status(view: &mut View, status: &Status) {
    let activity = &mut view.activity;
    lower(&mut activity.request, duration(status.request));
    lower(&mut activity.own_request, duration(status.own_request));
    lower(&mut activity.next_timer, duration(status.next_timer));
    lower(&mut activity.next_fresh_timer, duration(status.next_fresh_timer));
    lower(&mut activity.own_timer, duration(status.own_timer));
    lower(&mut activity.still_for, duration(status.still_for));
    activity.owes_reaction |= status.owes_reaction;
    activity.short_timer |= status.short_timer;
    activity.quiet_for = activity.quiet_for.min(duration(status.quiet_for).unwrap_or(Duration::MAX));
    view.effects.changed |= status.changed;
    view.effects.requested |= status.requested;
}

/// Keeps the shorter of two times, where `None` is "never".
fn lower(least: &mut Option<Duration>, other: Option<Duration>) {
    if let Some(other) = other
        && least.is_none_or(|least| other < least)
    {
        *least = Some(other);
    }
}

fn duration(milliseconds: Option<f64>) -> Option<Duration> {
    let milliseconds = milliseconds.filter(|milliseconds| *milliseconds < NEVER)?;
    Duration::try_from_secs_f64(milliseconds.max(0.0) / 1e3).ok()
}
