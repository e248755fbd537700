//! Judging `then`, `wait` and `[success]`.

use super::watch::{Moment, place_of};
use super::{Cause, Replay, Stop};
use crate::computer::{Element, Kind, Look, PageState};
use crate::matching::Wanted;
use crate::names::{quoted, tidy};
use crate::skill::{Condition, Visible};
use crate::tokens::stands_clear;
use crate::{Template, Values};

/// A condition with its values in place. What it asks for stands last in a look.
pub(super) struct Probe<'a> {
    text: Option<String>,
    no_text: Option<String>,
    url: Option<String>,
    visible: Option<(Wanted, Option<String>, &'a Visible)>,
    gone: Option<Wanted>,
    /// Which of its texts has no value, if one has none.
    blank: Option<String>,
}

impl<'a> Probe<'a> {
    pub fn new(condition: &'a Condition, values: &Values) -> Self {
        let render = |template: &Option<Template>| template.as_ref().map(|template| template.render(values));
        let texts = [&condition.text, &condition.no_text, &condition.url];
        Self {
            blank: texts.into_iter().flatten().find_map(|text| crate::matching::blank_in(text, values)),
            text: render(&condition.text).as_deref().map(tidy),
            no_text: render(&condition.no_text).as_deref().map(tidy),
            url: render(&condition.url),
            visible: condition.visible.as_ref().map(|visible| {
                let wanted = Wanted::new(&visible.target, values);
                (if visible.value.is_some() { wanted.with_text() } else { wanted }, render(&visible.value), visible)
            }),
            gone: condition.gone.as_ref().map(|target| Wanted::new(target, values)),
        }
    }

    pub fn look(&self) -> Look {
        let targets = self.visible.iter().map(|(wanted, ..)| wanted).chain(&self.gone);
        Look {
            queries: targets.map(Wanted::query).collect(),
            texts: self.text.iter().chain(&self.no_text).cloned().collect(),
            ..Look::default()
        }
    }

    /// Refuses a page on which anything would be absent: one that is not the app's, or the server's error page.
    fn can_show_absence(&self, state: &PageState) -> Result<(), String> {
        let counts_none = self.visible.as_ref().is_some_and(|(.., visible)| visible.count == Some(0));
        if self.no_text.is_none() && self.gone.is_none() && !counts_none {
            return Ok(());
        }
        // An app may send its own form back with a status like 422. What else the condition asks for proves that.
        let proves_the_page = self.text.is_some() || (self.visible.is_some() && !counts_none);
        let page = place_of(&state.view.url);
        match state.status {
            Some(400..500) if proves_the_page => Ok(()),
            Some(status @ 400..) => {
                Err(format!("{page} is an error page (status {status}), where absence proves nothing"))
            }
            _ if state.view.url == "about:blank" && !proves_the_page => Err("no page is loaded".into()),
            _ => Ok(()),
        }
    }

    /// The decoration that had to be tolerated, if it holds; else the part that does not.
    pub fn judge(&self, state: &PageState, settled: bool) -> Result<Option<String>, String> {
        let targets = self.visible.iter().map(|(wanted, ..)| wanted).chain(&self.gone);
        if let Some(blank) = targets.filter_map(Wanted::blank).chain(self.blank.as_deref()).next() {
            return Err(format!("{blank}, so the condition cannot hold"));
        }
        self.can_show_absence(state)?;
        let view = &state.view;
        let page = place_of(&view.url);
        let mut found = view.found.iter().rev();
        if let Some(text) = &self.text {
            let places = state.occurrences.first().map_or(&[][..], Vec::as_slice);
            if !places.iter().any(|place| stands_clear(&place.before, text, &place.after)) {
                let inside = places.first().map(|place| quoted(&format!("…{}{text}{}…", place.before, place.after)));
                let inside = inside.map(|it| format!(", except inside a word or number: {it}")).unwrap_or_default();
                return Err(format!("the text {} is not on {page}{inside}", quoted(text)));
            }
        }
        if let Some(text) = self.no_text.as_ref().filter(|_| view.texts.last() != Some(&false)) {
            return Err(format!("the text {} is still on {page}", quoted(text)));
        }
        if let Some(part) = self.url.as_ref().filter(|part| !url_contains(&view.url, part)) {
            return Err(format!("the address is {}, which lacks {}", view.url, quoted(part)));
        }
        if let Some(gone) = &self.gone
            && found.next().is_none_or(|found| !gone.matches(found).elements.is_empty())
        {
            return Err(format!("{gone} is still on {page}"));
        }
        let Some((wanted, value, visible)) = &self.visible else { return Ok(None) };
        let matches = wanted.matches(found.next().map_or(&[], Vec::as_slice));
        let count = matches.elements.len();
        let has_state = value.is_some() || visible.checked.is_some() || visible.enabled.is_some();
        match visible.count {
            Some(expected) if expected != count => {
                return Err(format!("{count} elements are {wanted}, not {expected}"));
            }
            None if count == 0 => return Err(format!("no {wanted} on {page}")),
            None if has_state && matches.only().is_none() => return Err(format!("several elements are {wanted}")),
            _ if matches.drift.is_some() && !settled => return Err(format!("no {wanted} on {page}")),
            _ => {}
        }
        let complaint = matches.elements.iter().find_map(|element| state_complaint(element, value.as_deref(), visible));
        complaint.map_or(Ok(matches.drift), |why| Err(format!("{wanted} {why}")))
    }
}

fn state_complaint(element: &Element, value: Option<&str>, visible: &Visible) -> Option<String> {
    let shown = element.value.as_deref().unwrap_or(&element.text);
    let exact = element.kind == Kind::Field;
    if let Some(value) = value.filter(|value| if exact { shown != *value } else { tidy(shown) != tidy(value) }) {
        return Some(super::fields::holds_instead(element, value));
    }
    if let Some(checked) = visible.checked.filter(|checked| element.checked != Some(*checked)) {
        return Some(if checked { "is not checked" } else { "is not unchecked" }.into());
    }
    let enabled = visible.enabled.filter(|enabled| element.disabled == *enabled)?;
    Some(if enabled { "is disabled" } else { "is enabled" }.into())
}

/// An address holds a text as it was typed, or in either of the encodings that links and forms give it.
fn url_contains(url: &str, part: &str) -> bool {
    let decoded = |url: &str| percent_encoding::percent_decode_str(url).decode_utf8_lossy().contains(part);
    url.contains(part) || decoded(url) || decoded(&url.replace('+', " "))
}

impl Replay<'_, '_> {
    /// Judges a condition at one moment, noting any drift on the current step.
    pub(super) fn holds(&mut self, probe: &Probe<'_>, moment: &Moment) -> Result<(), String> {
        let drift = probe.judge(&moment.state, moment.settled)?;
        self.note_drift(drift);
        Ok(())
    }

    pub(super) fn wait_for(&mut self, condition: &Condition, cause: Cause) -> Result<(), Stop> {
        let probe = Probe::new(condition, &self.values);
        let mut watch = self.watch(probe.look());
        loop {
            let moment = self.next(&mut watch)?;
            if !moment.calm {
                continue;
            }
            let Err(why) = self.holds(&probe, &moment) else {
                self.drained = cause == Cause::SuccessUnmet && !moment.state.view.activity.writing;
                return Ok(());
            };
            if moment.settled && self.leave_field()? {
                watch = self.watch(probe.look());
            } else if let Some(end) = moment.end {
                return Err(cause.because(format!("{why} {end}")));
            }
        }
    }
}
