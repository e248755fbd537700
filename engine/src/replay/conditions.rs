//! Judging `then`, `wait` and `[success]`.

use regex::Regex;

use super::tables::{self, WantedRow};
use super::wait::{Moment, Wait, path_of};
use super::{Cause, Replay, Stop};
use crate::computer::{CONTROL_ROLES, Element, Kind, Look, Occurrence, Query, View};
use crate::lists::{spread, spread_all};
use crate::matching::{Candidate, Wanted, blank_in};
use crate::names::{listed, quoted, tidy};
use crate::terms::{Condition, Target};
use crate::tokens::{count_whole, stands_clear};
use crate::{Template, Trouble, Values};

/// A condition with its values in place. Its queries stand last in a look, so that a step may put its own in front.
pub(crate) struct Probe {
    text: Option<String>,
    no_text: Option<String>,
    url: Option<String>,
    visible: Option<Visible>,
    gone: Option<Wanted>,
    /// Why it cannot hold with these values, if so: a text is blank.
    blank: Option<String>,
    /// Why it cannot be judged with these values, if so: a count is no number, say.
    unusable: Option<String>,
    /// Which value is not as its `input` says, if one is not.
    other_input: Option<String>,
    uses_page: bool,
    /// Whether a `text` that has shown since the last action counts, even if it is gone again.
    counts_glimpses: bool,
    /// Whether it is a `[success]`.
    is_success: bool,
}

/// An element that must be shown, and the state that it must be in.
struct Visible {
    wanted: Wanted,
    value: Option<String>,
    checked: Option<bool>,
    enabled: Option<bool>,
    count: Option<usize>,
    pattern: Option<Regex>,
    texts: Option<Vec<String>>,
    rows: Option<Vec<WantedRow>>,
}

/// A condition that holds.
pub(crate) struct Held {
    /// The decoration that had to be tolerated.
    drift: Option<String>,
}

impl Probe {
    pub fn new(condition: &Condition, values: &Values) -> Self {
        let render = |template: &Option<Template>| template.as_ref().map(|template| template.render(values));
        let visible = condition.visible.as_ref().map(|target| Visible::new(target, condition, values)).transpose();
        let unusable = visible.as_ref().err().cloned().or_else(|| condition.input.as_ref()?.no_flag(values));
        let texts = [&condition.text, &condition.no_text, &condition.url];
        Self {
            text: render(&condition.text).as_deref().map(tidy),
            no_text: render(&condition.no_text).as_deref().map(tidy),
            url: render(&condition.url),
            visible: visible.unwrap_or_default(),
            other_input: condition.input.as_ref().and_then(|input| input.unmet(values)),
            uses_page: condition.uses_page(),
            counts_glimpses: false,
            is_success: false,
            gone: condition.gone.as_ref().map(|target| Wanted::of(target, values)),
            blank: texts.into_iter().flatten().find_map(|text| blank_in(text, values)),
            unusable,
        }
    }

    /// This probe, for which a message counts that showed only briefly.
    pub fn counting_glimpses(self) -> Self {
        Self { counts_glimpses: true, ..self }
    }

    fn targets(&self) -> impl Iterator<Item = &Wanted> {
        self.visible.iter().map(|visible| &visible.wanted).chain(&self.gone)
    }

    pub fn question(&self) -> Look {
        let of_visible = self.visible.iter().map(Visible::query);
        Look {
            queries: of_visible.chain(self.gone.iter().map(Wanted::query)).collect(),
            texts: self.text.iter().chain(&self.no_text).cloned().collect(),
            ..Look::default()
        }
    }

    /// Whether it holds; the error says which part does not.
    pub fn judge(&self, view: &View, settled: bool) -> Result<Held, String> {
        if let Some(why) = &self.other_input {
            return Err(why.clone());
        }
        if let Some(blank) =
            self.targets().find_map(Wanted::blank).or(self.blank.as_deref()).or(self.unusable.as_deref())
        {
            return Err(format!("{blank}, so the condition cannot hold"));
        }
        self.can_show_absence(view)?;
        let page = path_of(&view.url);
        if let Some(text) = &self.text {
            let mut places = view.texts.places_of(0).unwrap_or_default().to_vec();
            for glimpse in view.glimpses.iter().filter(|glimpse| self.counts_glimpses && glimpse.text == *text) {
                if !glimpse.taken_back {
                    places.extend(glimpse.places.clone());
                } else if places.is_empty() {
                    return Err(format!("the text {} showed on {page}, and the page took it back", quoted(text)));
                }
            }
            is_shown(text, &places, &page)?;
        }
        // It is asked about after `text`.
        if let Some(text) = &self.no_text
            && view.texts.places_of(usize::from(self.text.is_some())) != Some(&[])
        {
            return Err(format!("the text {} is still on {page}", quoted(text)));
        }
        if let Some(part) = self.url.as_ref().filter(|part| !url_contains(&view.url, part)) {
            return Err(format!("the address is {}, which lacks {}", view.url, quoted(part)));
        }
        let mut from_last = view.found.iter().rev();
        if let Some(gone) = &self.gone
            && from_last.next().is_none_or(|found| !gone.matches(found).elements.is_empty())
        {
            return Err(format!("{gone} is still on {page}"));
        }
        match &self.visible {
            Some(visible) => visible.judge(from_last.next().map_or(&[], Vec::as_slice), settled, &page),
            None => Ok(Held { drift: None }),
        }
    }

    /// Whether it can hold because something is not seen.
    fn rests_on_absence(&self) -> bool {
        self.no_text.is_some()
            || self.gone.is_some()
            || self.visible.as_ref().is_some_and(|it| it.count.is_some() || it.rows.is_some())
    }

    /// Whether it asks only that something is shown, in whatever state.
    fn asks_for_presence_alone(&self) -> bool {
        !self.rests_on_absence() && !self.visible.as_ref().is_some_and(Visible::has_state)
    }

    /// Whether the page shows something that it rules out.
    fn sees_too_much(&self, view: &View) -> bool {
        let places = view.texts.places_of(usize::from(self.text.is_some())).unwrap_or_default();
        let count_of = |wanted: &Wanted, found: Option<&Vec<Vec<Element>>>| {
            found.map_or(0, |found| wanted.matches(found).elements.len())
        };
        let is_over_count =
            |it: &Visible| it.count.is_some_and(|count| count_of(&it.wanted, view.found.first()) > count);
        (self.no_text.is_some() && !places.is_empty())
            || self.gone.as_ref().is_some_and(|gone| count_of(gone, view.found.last()) > 0)
            || self.visible.as_ref().is_some_and(is_over_count)
    }

    /// Refuses a page on which anything would be absent: one that is not the app's, or the server's error page.
    fn can_show_absence(&self, view: &View) -> Result<(), String> {
        let counts_none = self.visible.as_ref().is_some_and(|visible| visible.count == Some(0));
        if self.no_text.is_none() && self.gone.is_none() && !counts_none {
            return Ok(());
        }
        // An app may send its own form back with a status like 422. What else the condition asks for proves that.
        let proves_the_page = self.text.is_some() || (self.visible.is_some() && !counts_none);
        let page = path_of(&view.url);
        match view.status {
            None | Some(..400) if self.is_success && view.met_server_error && !proves_the_page => {
                Err(format!("the app has answered {page} with a server error, after which absence proves nothing"))
            }
            Some(400..500) if proves_the_page => Ok(()),
            Some(status @ 400..) => {
                Err(format!("{page} is an error page (status {status}), where absence proves nothing"))
            }
            _ if view.url == "about:blank" && !proves_the_page => Err("no page is loaded".into()),
            _ => Ok(()),
        }
    }
}

fn is_shown(text: &str, places: &[Occurrence], page: &str) -> Result<(), String> {
    if places.iter().any(|place| stands_clear(&place.before, text, &place.after)) {
        return Ok(());
    }
    let mut why = format!("the text {} is not on {page}", quoted(text));
    if let Some(Occurrence { before, after }) = places.first() {
        why += &format!(", except inside a word or number: {}", quoted(&format!("…{before}{text}{after}…")));
    }
    Err(why)
}

impl Visible {
    /// The error says which value does not fit.
    fn new(target: &Target, condition: &Condition, values: &Values) -> Result<Self, String> {
        let text_of = |template: &Template| tidy(&template.render(values));
        let texts = condition.texts.as_ref().map(|texts| spread_all(texts, values)).transpose()?;
        if let Some(why) = texts.iter().flatten().find_map(|text| blank_in(text, values)) {
            return Err(why);
        }
        let mut rows = condition.rows.as_ref().map(|_| Vec::new());
        for row in condition.rows.iter().flatten() {
            for row in spread(&row.0, |cells| cells.iter_mut().map(|(_, text)| text).collect(), values)? {
                let cells = row.iter().map(|(header, text)| (tidy(header), text_of(text)));
                rows.get_or_insert_default().push(cells.collect());
            }
        }
        let pattern = condition.matches.as_ref().map(|pattern| pattern.render_regex(values));
        let count = condition.count.as_ref().map(|count| count.get(0, values)).transpose()?;
        let wanted = Wanted::of(target, values);
        let needs_text = condition.value.is_some() || pattern.is_some() || texts.is_some();
        Ok(Self {
            wanted: if needs_text { wanted.with_text() } else { wanted },
            value: condition.value.as_ref().map(|value| value.render(values)),
            checked: condition.checked,
            enabled: condition.enabled,
            count: count.or(texts.as_ref().map(Vec::len)),
            pattern: pattern.transpose().map_err(|error| error.message)?,
            texts: texts.map(|texts| texts.iter().map(text_of).collect()),
            rows,
        })
    }

    fn has_state(&self) -> bool {
        let has_content = self.value.is_some() || self.pattern.is_some() || self.rows.is_some();
        has_content || self.checked.is_some() || self.enabled.is_some()
    }

    fn query(&self) -> Query {
        if self.rows.is_some() { tables::query(&self.wanted) } else { self.wanted.query() }
    }

    /// How the texts of `elements` differ from those that are asked for, in their order.
    fn complaint_of_texts(&self, elements: &[&Element]) -> Option<String> {
        let texts = self.texts.as_ref()?;
        let shown: Vec<String> = elements.iter().map(|element| tidy(shown_by(element))).collect();
        if shown.len() == texts.len() && shown.iter().zip(texts).all(|(shown, text)| count_whole(shown, text) > 0) {
            return None;
        }
        Some(format!("each {} holds {}, not {}", self.wanted, listed(&shown), listed(texts)))
    }

    fn judge(&self, found: &[Vec<Element>], settled: bool, page: &str) -> Result<Held, String> {
        let wanted = &self.wanted;
        let matches = wanted.matches(found);
        let count = matches.elements.len();
        if let Some(why) = self.complaint_of_texts(&matches.elements) {
            return Err(why);
        }
        if self.texts.as_ref().is_some_and(Vec::is_empty) && wanted.lacks_its_scope(found) {
            return Err(format!("what {wanted} is within is not on {page}"));
        }
        match self.count {
            Some(expected) if expected != count => {
                return Err(format!("{count} elements are {wanted}, not {expected}"));
            }
            None if count == 0 => return Err(format!("no {wanted} on {page}")),
            None if self.has_state() && matches.only().is_none() => {
                return Err(format!("several elements are {wanted}"));
            }
            _ if matches.drift.is_some() && !settled => return Err(format!("no {wanted} on {page}")),
            _ => {}
        }
        // On a control an icon or a count is decoration. On anything else it is a part of what the page says.
        let says_more = |it: &&&Element| !CONTROL_ROLES.contains(&it.role.as_str()) && wanted.differs_in_signs(it);
        if let Some(other) = matches.elements.iter().find(says_more) {
            return Err(format!("no {wanted} on {page}, only {}", Candidate::from(*other)));
        }
        let of_rows = |table: &Element| tables::judge(table, found, self.rows.as_ref()?).err();
        match matches.elements.iter().find_map(|element| self.complaint(element).or_else(|| of_rows(element))) {
            Some(why) => Err(format!("{wanted} {why}")),
            None => Ok(Held { drift: matches.drift }),
        }
    }

    /// How an element differs from the state that is asked for.
    fn complaint(&self, element: &Element) -> Option<String> {
        if let Some(value) = &self.value {
            let shown = shown_by(element);
            let same = if element.kind == Kind::Field { shown == value } else { tidy(shown) == tidy(value) };
            if !same {
                return Some(holds_instead(element, value));
            }
        }
        if let Some(pattern) = self.pattern.as_ref().filter(|pattern| !pattern.is_match(&tidy(shown_by(element)))) {
            let shown = if element.password { "a value".into() } else { quoted(&tidy(shown_by(element))) };
            return Some(format!("holds {shown}, in which {} matches nothing", quoted(pattern.as_str())));
        }
        if let Some(checked) = self.checked.filter(|checked| element.checked != Some(*checked)) {
            return Some(if checked { "is not checked" } else { "is not unchecked" }.into());
        }
        match self.enabled {
            Some(true) if element.disabled => Some("is disabled".into()),
            Some(false) if !element.disabled => Some("is enabled".into()),
            _ => None,
        }
    }
}

/// Says what an element holds in place of `value`.
pub(crate) fn holds_instead(element: &Element, value: &str) -> String {
    if element.password {
        return "holds another value".into();
    }
    format!("holds {}, not {}", quoted(shown_by(element)), quoted(value))
}

/// What a field holds, or else the text of an element.
fn shown_by(element: &Element) -> &str {
    element.value.as_deref().unwrap_or(&element.text)
}

/// An address holds a text as it was typed, or in either of the encodings that links and forms give it.
pub(crate) fn url_contains(url: &str, part: &str) -> bool {
    let decoded = |url: &str| percent_encoding::percent_decode_str(url).decode_utf8_lossy().contains(part);
    url.contains(part) || decoded(url) || decoded(&url.replace('+', " "))
}

impl Replay<'_, '_> {
    /// Judges a condition at one moment, noting any drift on the current step.
    pub fn holds(&mut self, probe: &Probe, moment: &Moment) -> Result<(), String> {
        let held = probe.judge(&moment.view, moment.settled)?;
        self.note_drift(held.drift);
        Ok(())
    }

    /// The next calm look to judge `probe` by. If the outcome would rest on what is not seen, closed roots are opened.
    pub(super) fn next_to_judge(&mut self, wait: &mut Wait, probe: Option<&Probe>) -> Result<Moment, Stop> {
        let moment = self.next_calm(wait)?;
        let Some(probe) = probe else { return Ok(moment) };
        let is_unseen = match probe.judge(&moment.view, moment.settled) {
            Ok(_) => probe.rests_on_absence(),
            Err(_) => moment.settled,
        };
        // What the condition rules out may be the very message that a click would take away.
        if is_unseen && !probe.sees_too_much(&moment.view) && self.dismiss(&moment, None)? {
            *wait = self.begin_wait(wait.question.clone());
            return self.next_to_judge(wait, Some(probe));
        }
        if is_unseen && self.computer.page.inspecting().open_closed_roots()? {
            self.look_ahead = None;
            wait.hurry();
            return self.next_calm(wait);
        }
        Ok(moment)
    }

    /// The texts of the conditions that follow the action of the step `at` at once, and so may be met by a brief message.
    pub(super) fn watched_texts(&self, at: usize) -> Vec<String> {
        // A guest may get a page that no step has opened.
        let Some(step) = self.plan.steps.get(at) else { return Vec::new() };
        let is_last = at + 1 == self.plan.steps.len();
        // The groups that end with the step have their conditions judged right after its own.
        let first = if step.number.contains('.') { 0 } else { at };
        let ending = (first..=at).filter(|head| self.end_of(*head) == at + 1).map(|head| self.plan.steps[head]);
        let of_steps =
            ending.flat_map(|step| step.then.iter().chain(step.used_successes.iter().map(|it| &it.condition)));
        let conditions = of_steps.chain(self.plan.success.filter(|_| is_last));
        conditions.filter_map(|condition| Some(tidy(&condition.text.as_ref()?.render(&self.values)))).collect()
    }

    /// Whether a condition holds once the page has settled.
    pub(super) fn holds_when_settled(&mut self, condition: &Condition) -> Result<bool, Stop> {
        Ok(self.judge_when(&Probe::new(condition, &self.values), |_| false)?.is_ok())
    }

    /// Judges the condition of an `until`. What is there on a page with no open request need not outlast its timers.
    pub(super) fn judge_end_of_rounds(&mut self, condition: &Condition) -> Result<Result<(), String>, Stop> {
        let probe = Probe::new(condition, &self.values);
        let is_there = |view: &View| view.activity.request.is_none() && probe.judge(view, false).is_ok();
        self.judge_when(&probe, |moment| probe.asks_for_presence_alone() && is_there(&moment.view))
    }

    /// Judges a condition once the page has settled, or at a calm moment that `is_enough`. What the values alone decide
    /// takes no look.
    fn judge_when(&mut self, probe: &Probe, is_enough: impl Fn(&Moment) -> bool) -> Result<Result<(), String>, Stop> {
        if let Some(why) = &probe.unusable {
            return Err(Trouble::Failed(format!("{why}, so the condition cannot be judged")).into());
        }
        if probe.other_input.is_some() || !probe.uses_page {
            return Ok(probe.other_input.clone().map_or(Ok(()), Err));
        }
        let mut wait = self.begin_wait(probe.question());
        loop {
            let moment = self.next_to_judge(&mut wait, Some(probe))?;
            if moment.settled || is_enough(&moment) {
                return Ok(self.holds(probe, &moment));
            }
        }
    }

    /// Waits until a condition holds, and gives the page at that moment. If it never does, fails for `cause`.
    pub fn wait_for(&mut self, condition: &Condition, cause: Cause) -> Result<View, Stop> {
        let mut probe = Probe::new(condition, &self.values);
        if cause == Cause::SuccessUnmet {
            probe = Probe { is_success: true, ..probe.counting_glimpses() };
        }
        let mut wait = self.begin_wait(probe.question());
        loop {
            let moment = self.next_to_judge(&mut wait, Some(&probe))?;
            let Err(why) = self.holds(&probe, &moment) else { return Ok(moment.view) };
            if moment.settled && self.leave_field()? {
                wait = self.begin_wait(probe.question());
            } else if let Some(end) = moment.end {
                return Err(cause.because(format!("{why} {end}")));
            } else {
                self.tell_of_waiting(&mut wait, &moment, format_args!("its condition ({why})"));
            }
        }
    }
}
