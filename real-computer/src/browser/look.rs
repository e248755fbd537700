//! One look at the current page, put together from its frames.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Activity, Effects, Element, Look, Occurrence, PageState, View};
use teachreplay_engine::records::Layout;

use super::connection::{Connection, text};

/// How long after a script has arrived it may still be waiting to run.
const SCRIPT_GRACE: Duration = Duration::from_millis(100);
/// The agent's "never", in milliseconds.
const NEVER: f64 = 1e11;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Seen {
    loading: bool,
    url: String,
    #[serde(rename = "found")]
    levels: Vec<Vec<Level>>,
    /// The elements of those levels, once their records are told apart.
    #[serde(skip)]
    found: Vec<Vec<Vec<Element>>>,
    elements: Vec<Option<Element>>,
    occurrences: Vec<Vec<Occurrence>>,
    frames: Vec<Inner>,
    status: Status,
}

/// What one level of a query found.
#[derive(Deserialize)]
struct Level {
    elements: Vec<Element>,
    layouts: Vec<Layout>,
}

/// A frame, as the document around it sees it.
#[derive(Deserialize)]
struct Inner {
    id: String,
    shown: bool,
    outer: Value,
    /// For each query and level, how many of the outer document's elements stand before it.
    after: Vec<Vec<usize>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    request: Option<f64>,
    own_request: Option<f64>,
    short_timer: bool,
    next_timer: Option<f64>,
    quiet_for: Option<f64>,
    changed: bool,
    requested: bool,
}

fn lower(least: &mut Option<Duration>, other: Option<Duration>) {
    *least = least.iter().copied().chain(other).min();
}

fn time(milliseconds: Option<f64>) -> Option<Duration> {
    milliseconds.filter(|ms| *ms < NEVER).and_then(|ms| Duration::try_from_secs_f64(ms.max(0.0) / 1e3).ok())
}

impl Connection {
    pub(super) fn look(&mut self, look: &Look, timeout: Duration) -> Result<PageState, Trouble> {
        self.catch_up()?;
        self.clear_leftover()?;
        let (tab, _) = self.tab()?;
        self.state.stirred = false;
        let mut view =
            View { activity: Activity { quiet_for: Duration::MAX, ..Activity::default() }, ..View::default() };
        let seen = match self.state.is_loading() {
            true => None,
            false => self.look_into(&tab, look, &json!([]), &mut view, timeout)?,
        };
        let state = &self.state;
        let unchanged = !state.is_loading() && state.tabs.last().is_some_and(|current| current.id == tab);
        let mut page = PageState::default();
        let status_of = |frame: &String| state.frames.get(frame)?.loaded.clone()?.ok();
        page.status = status_of(&tab)
            .max(status_of(&state.action.frame).filter(|_| state.page_frames().contains(&state.action.frame)));
        match seen.filter(|_| unchanged) {
            Some(seen) => {
                view.url = seen.url;
                view.found = seen.found;
                view.elements = seen.elements;
                view.texts = seen.occurrences.iter().map(|places| !places.is_empty()).collect();
                page.occurrences = seen.occurrences;
            }
            None => (view.activity.loading, view.activity.quiet_for) = (true, Duration::ZERO),
        }
        for request in state.requests.values() {
            view.activity.writing |= request.writes;
            if matches!(request.kind.as_str(), "Script" | "Stylesheet") {
                lower(&mut view.activity.request, Some(request.began.elapsed()));
            }
        }
        view.activity.writing |= state.has_abandoned_write();
        let at_rest = !view.activity.writing && state.requests.is_empty() && state.tabs.len() == 1;
        // Something that happened during the look may have a sequel.
        let downloading =
            state.step.download.as_ref().is_some_and(|(_, it)| *it == teachreplay_engine::computer::Download::Started);
        if !at_rest
            || downloading
            || state.stirred
            || state.case.script_arrived.is_some_and(|at| at.elapsed() < SCRIPT_GRACE)
        {
            view.activity.quiet_for = Duration::ZERO;
        }
        view.effects = Effects {
            changed: view.effects.changed || state.action.navigated,
            requested: view.effects.requested || state.action.requested,
            dialogs: state.step.dialogs.clone(),
            download: state.step.download.as_ref().map(|(_, progress)| progress.clone()),
            load_error: state.step.load_error.clone(),
            decoy_touched: state.case.decoy_touched,
        };
        self.at_rest = at_rest
            && view.activity.request.is_none()
            && !view.activity.short_timer
            && view.activity.quiet_for > Duration::ZERO;
        page.view = view;
        Ok(page)
    }

    /// Looks into a frame and those inside it, adding what they are doing to `view`. `None` if it is not there.
    fn look_into(
        &mut self,
        id: &str,
        look: &Look,
        outer: &Value,
        view: &mut View,
        timeout: Duration,
    ) -> Result<Option<Seen>, Trouble> {
        let Some(world) = self.state.frames.get(id).filter(|frame| !frame.is_leaving()).and_then(|frame| frame.world)
        else {
            return Ok(None);
        };
        for child in self.state.children(id) {
            self.name_frame(id, &child, timeout)?;
        }
        let Some(answer) = self.agent(id, "look", json!([look, world.handle_base(), outer]), timeout)? else {
            return Ok(None);
        };
        let mut seen: Seen = serde_json::from_value(answer)
            .map_err(|error| Trouble::Failed(format!("a page script answered wrongly: {error}")))?;
        if seen.loading {
            return Ok(None);
        }
        seen.tell_records_apart(look);
        let (status, activity) = (&seen.status, &mut view.activity);
        lower(&mut activity.request, time(status.request));
        lower(&mut activity.own_request, time(status.own_request));
        lower(&mut activity.next_timer, time(status.next_timer));
        activity.short_timer |= status.short_timer;
        activity.quiet_for = activity.quiet_for.min(time(status.quiet_for).unwrap_or(Duration::MAX));
        view.effects.changed |= status.changed;
        view.effects.requested |= status.requested;

        let frames = std::mem::take(&mut seen.frames);
        if self.state.children(id).iter().any(|child| self.state.frames[child].named_in != world.document) {
            self.state.stirred = true;
        }
        let unseen = Look { thorough: look.thorough, ..Look::default() };
        // From the last, so that the places of the earlier ones stay right.
        for frame in frames.iter().rev() {
            let inner =
                self.look_into(&frame.id, if frame.shown { look } else { &unseen }, &frame.outer, view, timeout)?;
            match inner {
                Some(inner) => seen.merge(inner, &frame.after),
                None => self.note_absent(frame, view),
            }
        }
        Ok(Some(seen))
    }

    /// A frame that is still loading may yet show what is looked for.
    fn note_absent(&self, inner: &Inner, view: &mut View) {
        let Some(frame) = self.state.frames.get(&inner.id) else { return };
        let request = frame.fetching.as_ref().and_then(|id| self.state.requests.get(id));
        let age = request.map_or(Duration::ZERO, |request| request.began.elapsed());
        view.activity.quiet_for = Duration::ZERO;
        if inner.id == self.state.action.frame {
            lower(&mut view.activity.own_request, Some(age));
        } else if inner.shown {
            lower(&mut view.activity.request, Some(age));
        }
    }

    /// Tells a document's agent which of its elements holds a frame.
    fn name_frame(&mut self, parent: &str, child: &str, timeout: Duration) -> Result<(), Trouble> {
        let frames = &self.state.frames;
        let Some((session, world)) = frames.get(parent).and_then(|frame| Some((frame.session.clone(), frame.world?)))
        else {
            return Ok(());
        };
        if frames.get(child).is_none_or(|frame| frame.named_in == world.document) {
            return Ok(());
        }
        let owner = self.call_in(parent, "DOM.getFrameOwner", json!({ "frameId": child }), timeout)?;
        let node = json!({ "backendNodeId": owner["backendNodeId"], "executionContextId": world.context });
        let element = self.call_in(parent, "DOM.resolveNode", node, timeout)?;
        let call = json!({
            "objectId": text(&element["object"]["objectId"]),
            "functionDeclaration": "function (id) { teachreplay('nameFrame', id, this); }",
            "arguments": [{ "value": child }],
        });
        self.post(&session, "Runtime.callFunctionOn", call);
        self.state.frames.get_mut(child).into_iter().for_each(|frame| frame.named_in = world.document);
        Ok(())
    }
}

impl Seen {
    fn tell_records_apart(&mut self, look: &Look) {
        for (query, mut levels) in look.queries.iter().zip(std::mem::take(&mut self.levels)) {
            for (depth, filter) in query.iter().enumerate() {
                let [scope, inner, ..] = &mut levels[depth..] else { break };
                let text_alone = filter.roles.is_empty() && filter.name.as_ref().is_none_or(String::is_empty);
                for layout in &scope.layouts {
                    layout.resolve(text_alone, &mut scope.elements, &mut inner.elements);
                }
            }
            self.found.push(levels.into_iter().map(|level| level.elements).collect());
        }
    }

    fn merge(&mut self, inner: Self, after: &[Vec<usize>]) {
        for ((levels, inner), after) in self.found.iter_mut().zip(inner.found).zip(after) {
            for ((elements, inner), &after) in levels.iter_mut().zip(inner).zip(after) {
                let at = after.min(elements.len());
                elements.splice(at..at, inner);
            }
        }
        for (own, inner) in self.elements.iter_mut().zip(inner.elements) {
            *own = own.take().or(inner);
        }
        self.occurrences.iter_mut().zip(inner.occurrences).for_each(|(own, inner)| own.extend(inner));
    }
}
