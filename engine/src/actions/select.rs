//! `select`: chooses options by their labels. It has worked if those are chosen afterwards.

use super::Behaviour;
use crate::computer::{Act, Element, Filter, Kind, Look};
use crate::matching::Wanted;
use crate::model::Target;
use crate::names::{Meaning, quoted, tidy, whole_words};
use crate::replay::find::{Intent, Tried};
use crate::replay::{Cause, Proof, Replay, Stop, Unmet};
use crate::source::OneOrMany;
use crate::{Template, declare};

declare! {
    /// Chooses from a list.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Select {
        /// Chooses from this list.
        pub target as "select": Target,
        /// The label of each option to choose.
        pub labels as "value": OneOrMany<Template>,
    }
}

impl Behaviour for Select {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.select(&self.target, &self.labels)?;
        replay.note_filled();
        Ok(Proof::Checked)
    }
}

/// The label of an option that a step wants.
struct Label {
    text: String,
    templated: bool,
}

impl Label {
    /// Its place among `labels`. As with names, decoration counts on a settled page, and not for a value.
    fn find(&self, labels: &[&str], settled: bool) -> Result<usize, (Cause, String)> {
        let those = |fits: &dyn Fn(&str) -> bool| (0..labels.len()).filter(|&at| fits(labels[at])).collect::<Vec<_>>();
        let mut found = those(&|label| tidy(label) == self.text);
        if found.is_empty() && settled && !self.templated {
            found = those(&|label| Meaning::of(&self.text).is_met_by(&Meaning::of(label)));
        }
        match found[..] {
            [only] => Ok(only),
            [] => {
                let mut shown: Vec<String> = labels.iter().take(12).map(|label| quoted(label)).collect();
                shown.extend((labels.len() > 12).then(|| format!("and {} more", labels.len() - 12)));
                let has = if shown.is_empty() { "none".into() } else { shown.join(", ") };
                Err((Cause::OptionMissing, format!("has no option {}; it has {has}", quoted(&self.text))))
            }
            _ => Err((Cause::TargetAmbiguous, format!("has {} options {}", found.len(), quoted(&self.text)))),
        }
    }

    fn drift(&self, found: &str) -> Option<String> {
        (tidy(found) != self.text).then(|| format!("option {} is now {}", quoted(&self.text), quoted(found)))
    }
}

fn chosen(list: &Element) -> Vec<String> {
    list.options.iter().filter(|option| option.selected).map(|option| tidy(&option.label)).collect()
}

fn options_look(list: &Element) -> Look {
    let roles = ["option", "treeitem", "menuitemradio"].map(String::from).to_vec();
    let options = Filter { roles, options_of: Some(list.handle), ..Filter::default() };
    Look { queries: vec![vec![options]], handles: vec![list.handle], ..Look::default() }
}

impl Replay<'_, '_> {
    fn select(&mut self, target: &Target, values: &[Template]) -> Result<(), Stop> {
        let label =
            |value: &Template| Label { text: tidy(&value.render(&self.values)), templated: value.is_templated() };
        let labels: Vec<Label> = values.iter().map(label).collect();
        let mut picks = Vec::new();
        let found = self.act_on(target, Look::default(), |list, moment| {
            if list.disabled {
                return Intent::blocked("is disabled");
            }
            if list.kind != Kind::Select {
                let custom = matches!(list.role.as_str(), "combobox" | "listbox" | "button");
                return if custom { Intent::Leave } else { Intent::blocked("has no options") };
            }
            if labels.len() != 1 && !list.multiple {
                return Intent::NotYet(Unmet::new(
                    Cause::OptionMissing,
                    format!("takes one option, not {}", labels.len()),
                ));
            }
            let offered: Vec<&str> = list.options.iter().map(|option| option.label.as_str()).collect();
            picks = match labels.iter().map(|label| label.find(&offered, moment.settled)).collect() {
                Ok(picks) => picks,
                Err((cause, why)) => return Intent::NotYet(Unmet::new(cause, why)),
            };
            match picks.iter().map(|&at: &usize| &list.options[at]).find(|option| option.disabled && !option.selected) {
                Some(option) => Intent::blocked(format!("has the option {} disabled", quoted(&option.label))),
                None => Intent::Act(Act::Select(list.handle, picks.clone())),
            }
        })?;
        self.form.focused = None;
        let list = &found.element;
        if list.kind != Kind::Select {
            return self.select_custom(&found.wanted, list, &labels);
        }
        let drift = labels.iter().zip(&picks).find_map(|(label, &at)| label.drift(&list.options[at].label));
        self.note_drift(drift);
        picks.sort_unstable();
        picks.dedup();
        let expected: Vec<String> = picks.iter().map(|&at| tidy(&list.options[at].label)).collect();
        let judge = |list: &Element| {
            Some(chosen(list)).filter(|now| *now != expected).map(|now| format!("has {now:?} chosen, not {expected:?}"))
        };
        self.confirm(&found, judge)?.require()
    }

    fn select_custom(&mut self, wanted: &Wanted, list: &Element, labels: &[Label]) -> Result<(), Stop> {
        let mut names = Vec::new();
        for label in labels {
            names.push(self.pick(wanted, list, label, labels.len() > 1)?);
        }
        if list.role != "listbox" && labels.len() < 2 {
            return Ok(());
        }
        // Where several can be chosen, those that were chosen before have to go.
        let stray = |option: &&Element| option.checked == Some(true) && !names.contains(&option.name);
        for option in self.when_calm(options_look(list))?.view.found[0][0].iter().filter(stray) {
            self.act(&Act::Click(option.handle), option)?;
            self.when_calm(Look::default())?;
        }
        let view = self.when_calm(options_look(list))?.view;
        let wrong = |option: &&Element| option.checked.is_some_and(|chosen| chosen != names.contains(&option.name));
        let option = view.found[0][0].iter().find(wrong);
        no_effect(option.map(|option| format!("{wanted} has the option {} in the wrong state", quoted(&option.name))))
    }

    /// Opens the list if need be, clicks the option, and sees that it was taken. Gives the option's name.
    fn pick(&mut self, wanted: &Wanted, list: &Element, label: &Label, several: bool) -> Result<String, Stop> {
        // Ways to make the option show, in the order in which they are tried.
        let mut openers = Vec::new();
        if list.kind == Kind::Field && !list.read_only {
            openers.push(Act::Fill(list.handle, label.text.clone()));
        }
        if list.role != "listbox" {
            openers.push(Act::Click(list.handle));
        }
        let mut wait = self.begin_wait(options_look(list));
        loop {
            let moment = self.next(&mut wait)?;
            if !moment.calm {
                continue;
            }
            let options = &moment.view().found[0][0];
            if !options.is_empty() {
                openers.retain(|act| !matches!(act, Act::Click(_)));
            }
            let offered: Vec<&str> = options.iter().map(|option| option.name.as_str()).collect();
            let found = label.find(&offered, moment.settled).map(|at| &options[at]);
            let act = match &found {
                Ok(option) if option.checked == Some(true) && (several || list.role == "listbox") => {
                    return Ok(option.name.clone());
                }
                Ok(option) if option.disabled => Err((Cause::TargetBlocked, "has that option disabled".into())),
                Ok(option) => Ok(Act::Click(option.handle)),
                Err(reason) => {
                    openers.last().filter(|_| reason.0 == Cause::OptionMissing).cloned().ok_or(reason.clone())
                }
            };
            let worked = found.clone().unwrap_or(list);
            let (cause, why) = match (act.map(|act| self.act(&act, worked)), found) {
                (Ok(Err(stop)), _) => return Err(stop),
                (Ok(Ok(Tried::Done)), Ok(option)) => {
                    self.note_drift(label.drift(&option.name));
                    return self.confirm_pick(wanted, list, option).map(|()| option.name.clone());
                }
                (Ok(Ok(Tried::Done)), Err(_)) => {
                    openers.pop();
                    wait = self.begin_wait(wait.look);
                    continue;
                }
                (Ok(Ok(Tried::Stale)), _) => (Cause::TargetBlocked, "keeps changing or moving".into()),
                (Ok(Ok(Tried::NotYet(unmet))), _) => (unmet.cause, unmet.why),
                (Err(reason), _) => reason,
            };
            if let Some(end) = moment.end {
                return Err(cause.because(format!("{wanted} {why} {end}")));
            }
        }
    }

    fn confirm_pick(&mut self, wanted: &Wanted, list: &Element, option: &Element) -> Result<(), Stop> {
        let label = tidy(&option.name);
        let shown = |list: &Element| tidy(list.value.as_deref().unwrap_or(&list.text));
        let (queries, handles) = (vec![wanted.query()], vec![list.handle, option.handle]);
        let mut wait = self.begin_wait(Look { queries, handles, texts: vec![label.clone()], thorough: false });
        loop {
            let moment = self.next(&mut wait)?;
            let view = moment.view();
            let present = |at: usize| view.elements[at].as_ref().filter(|element| !element.gone);
            let now = present(0).or_else(|| wanted.matches(&view.found[0]).only()).map(shown).unwrap_or_default();
            let changed = now != shown(list);
            let taken = match present(1) {
                // A list may show less than its option did, such as the name without its description.
                _ if changed && (whole_words(&now, &label).chain(whole_words(&label, &now))).next().is_some() => true,
                _ if now == label => true,
                Some(option) => option.checked == Some(true),
                // A field for several keeps them beside it.
                None => list.kind == Kind::Field && now.is_empty() && view.texts[0],
            };
            let reacted = view.effects.changed || view.effects.requested || shown(list) == label;
            if moment.calm && taken && reacted {
                return Ok(());
            }
            if let Some(end) = moment.end {
                let why = format!("{wanted} shows {} after a click on {} {end}", quoted(&now), quoted(&label));
                return Err(Cause::NoEffect.because(why));
            }
        }
    }
}

fn no_effect(complaint: Option<String>) -> Result<(), Stop> {
    complaint.map_or(Ok(()), |why| Err(Cause::NoEffect.because(why)))
}
