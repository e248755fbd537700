//! Rehearses with other values: another text, another option, another record of the same list.
//!
//! A pass goes as far as the recording has answers, which is up to the first page or write that the values change.
//! The next pass leaves the inputs up to there as they were, and changes the later ones.

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::names::quoted;

use super::candidates::{other_conditions, other_targets};
use super::trial::{Miss, MissKind, Script, Trial};
use super::{Rehearsal, progress};
use crate::compile::{Given, Origin};
use crate::session::{Change, Mend, PlannedStep};

/// An input, with a value that was not demonstrated.
pub(super) struct Other {
    pub name: String,
    value: String,
    pub other: String,
    origin: Origin,
    /// The place of the step that gives it.
    step: usize,
}

/// What the passes have come to.
#[derive(Default)]
pub(super) struct Tried {
    /// The names of the inputs that were given another value.
    pub inputs: Vec<String>,
    /// Those for which no time was left.
    pub untried: Vec<String>,
    /// The first step whose write does not follow an input.
    pub failure: Option<String>,
}

/// Another value for each input that a step from the place `first` on gives. A login stays as it is.
fn others_from(script: &Script, first: usize) -> Vec<Other> {
    let is_input = |given: &Given| script.compiled.skill.inputs.iter().any(|input| input.name == given.name);
    let mut others = Vec::new();
    for (given, step) in script.compiled.given.iter().filter(|(given, step)| *step >= first && is_input(given)) {
        let Given { name, value, origin } = given.clone();
        if let Some(other) = another(given, &script.plan.steps[*step]) {
            others.push(Other { name, value, other, origin, step: *step });
        }
    }
    others
}

fn another(given: &Given, step: &PlannedStep) -> Option<String> {
    let facts = &step.facts;
    match given.origin {
        Origin::Typed => another_text(&given.value),
        Origin::Option => {
            let usable = facts.options.iter().filter(|it| !it.disabled && !it.selected && !it.value.is_empty());
            let mut labels = usable.map(|option| &option.label).chain(&facts.shown_options);
            let chosen = step.step.action.values();
            labels.find(|label| !label.trim().is_empty() && !chosen.contains(&label.as_str())).cloned()
        }
        Origin::Record => facts.peer.as_ref().filter(|peer| peer.in_place_of == given.value).map(|it| it.words.clone()),
        Origin::UserName | Origin::File | Origin::Read | Origin::Item | Origin::Switch => None,
    }
}

/// A text of the same form, so that a field takes it too: the last letter of its longest word is another, or else its
/// last number is one less.
fn another_text(text: &str) -> Option<String> {
    let words = text.split(|c: char| !c.is_alphabetic());
    let longest = words.max_by_key(|word| word.chars().count());
    if longest.is_none_or(|word| word.chars().count() <= 3)
        && let Some(last) = text.rfind(|c: char| c.is_ascii_digit())
    {
        let ahead = text[..=last].trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &text[ahead.len()..=last];
        let number: u128 = digits.parse().ok()?;
        let other = if number > 1 { number - 1 } else { number + 1 };
        return Some(format!("{ahead}{other:0width$}{}", &text[last + 1..], width = digits.len()));
    }
    let word = longest?;
    let place = text.rfind(word)? + word.char_indices().next_back()?.0;
    let old = text[place..].chars().next()?;
    let new = match old {
        'x' => 'y',
        'X' => 'Y',
        _ if old.is_uppercase() => 'X',
        _ => 'x',
    };
    Some(format!("{}{new}{}", &text[..place], &text[place + old.len_utf8()..]))
}

/// The step during which the page first asked for what the recording cannot know, or else for anything new.
fn strayed_at(trial: &Trial, decisively: bool) -> Option<usize> {
    trial.strays.iter().find(|(_, stray)| stray.is_decisive() || !decisively).and_then(|(step, _)| *step)
}

/// The trial's miss, if the skill is to blame for it and not the recording.
fn own_miss(trial: &Trial) -> Option<&Miss> {
    trial.miss.as_ref().filter(|_| strayed_at(trial, true).is_none())
}

impl Rehearsal<'_> {
    pub(super) fn try_other_values(&mut self) -> Result<Tried, Trouble> {
        let mut tried = Tried::default();
        let mut first = 0;
        loop {
            let script = self.script(&[])?;
            let others = others_from(&script, first);
            let Some(earliest) = others.iter().map(|other| other.step).min() else { break };
            if !self.has_time() {
                tried.untried = others.into_iter().map(|other| other.name).collect();
                break;
            }
            let trial = self.replay(&script, &others)?;
            let stop = own_miss(&trial).and_then(|miss| miss.step).or(strayed_at(&trial, true));
            if let Some((miss, at)) = own_miss(&trial).zip(stop).filter(|(miss, _)| miss.kind != MissKind::Request) {
                if self.mend_for(&others, &script, miss, at)? {
                    continue;
                }
                // A record or an option may be missing only because an earlier value has searched for another.
                let picks =
                    others.iter().any(|other| other.step == at) || !script.plan.steps[at].step.choices.is_empty();
                if picks && earliest < at {
                    first = at;
                    continue;
                }
                self.tell_of_miss(&others, &script, &trial, miss, at);
            } else if let Some(at) = stop {
                let failure = self.check_that_it_follows(&others, &script, &trial, at)?;
                tried.failure = tried.failure.or(failure);
            }
            let last = stop.unwrap_or(script.plan.steps.len()).max(earliest);
            tried.inputs.extend(others.iter().filter(|other| other.step <= last).map(|other| other.name.clone()));
            first = last + 1;
        }
        tried.inputs.extend(self.try_boxes_the_other_way()?);
        Ok(tried)
    }

    /// One pass in which each box that is an input has the other state. Gives their names.
    fn try_boxes_the_other_way(&mut self) -> Result<Vec<String>, Trouble> {
        let script = self.script(&[])?;
        let mut others = Vec::new();
        for (Given { name, value, origin }, step) in script.compiled.given.clone() {
            if let (Origin::Switch, Ok(is_ticked)) = (origin, value.parse::<bool>()) {
                others.push(Other { name, value, other: (!is_ticked).to_string(), origin, step });
            }
        }
        if others.is_empty() || !self.has_time() {
            return Ok(Vec::new());
        }
        let trial = self.replay(&script, &others)?;
        let miss = own_miss(&trial).filter(|miss| miss.kind != MissKind::Request);
        if let Some((miss, at)) = miss.and_then(|miss| Some((miss, miss.step?))) {
            self.tell_of_miss(&others, &script, &trial, miss, at);
        }
        Ok(others.into_iter().map(|other| other.name).collect())
    }

    /// Takes the first candidate with which the replay gets further. Says whether there was one.
    fn mend_for(&mut self, others: &[Other], script: &Script, miss: &Miss, at: usize) -> Result<bool, Trouble> {
        let step = &script.plan.steps[at];
        let has_own_number = step.step.action.words_of_targets().iter().any(|words| words.contains(char::is_numeric));
        // A record that an earlier value has filtered away is missing by any target.
        let may_be_filtered = !step.step.choices.is_empty() && others.iter().any(|other| other.step < at);
        let candidates = match miss.kind {
            MissKind::Target if has_own_number || !may_be_filtered => other_targets(step),
            MissKind::Then | MissKind::Success => other_conditions(script, miss, at),
            _ => Vec::new(),
        };
        for candidate in candidates {
            let Some(mended) = self.script_if_worth_trying(script, at, &candidate)? else { continue };
            let trial = self.replay(&mended, others)?;
            let gets_further = progress(&mended, trial.miss.as_ref()) > progress(script, Some(miss));
            if gets_further && self.judged(&mended)?.miss.is_none() {
                self.accept(script, at, candidate);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn tell_of_miss(&mut self, others: &[Other], script: &Script, trial: &Trial, miss: &Miss, at: usize) {
        // What the page shows after an answer to another question says nothing of the skill.
        if strayed_at(trial, false).is_some() || trial.gap.is_some() {
            return;
        }
        let given = others.iter().filter(|other| other.step <= at);
        let values: Vec<String> = given.map(|other| format!("{} = {}", other.name, quoted(&other.other))).collect();
        let occasion =
            if values.is_empty() { "in another replay".into() } else { format!("with {}", values.join(", ")) };
        self.notes.push(format!("{occasion}, {} fails: {}", script.name_of(at), miss.in_words));
    }

    /// Holds the requests of the step `at` against its `sends`. A value that they carried by chance goes from that.
    /// Gives the failure where an input changes nothing that the page sends.
    fn check_that_it_follows(
        &mut self,
        others: &[Other],
        script: &Script,
        trial: &Trial,
        at: usize,
    ) -> Result<Option<String>, Trouble> {
        let step = &script.plan.steps[at];
        let sent = || trial.sent.iter().filter(|(sender, it)| *sender == Some(at) && it.may_write()).map(|(_, it)| it);
        let mut failure = None;
        for other in others.iter().filter(|other| step.step.sends.values.contains(&other.value)) {
            if sent().next().is_none() || sent().any(|request| request.carries(&other.other)) {
                continue;
            }
            if sent().any(|request| request.carries(&other.value)) {
                // Only a replay in which nothing else is changed shows what this input does.
                let alone = self.replay(script, std::slice::from_ref(other))?;
                let is_write_the_same =
                    strayed_at(&alone, true).is_none() && alone.miss.is_some_and(|miss| miss.step == Some(at));
                let (name, value) = (&other.name, quoted(&other.value));
                let in_words = format!("with {name} = {}, it still sends {value}", quoted(&other.other));
                if is_write_the_same && alone.strays.is_empty() {
                    failure.get_or_insert(format!("{}: {in_words}", script.name_of(at)));
                    continue;
                }
                let is_a_field = |request: &PageRequest| request.fields().iter().any(|(_, own)| *own == other.value);
                if is_write_the_same && other.origin != Origin::Option && sent().any(is_a_field) {
                    self.notes.push(format!("{} fails: {in_words}", script.name_of(at)));
                    continue;
                }
            }
            self.accept(script, at, vec![Mend::Change(step.key, Change::NotCarried(other.value.clone()))]);
        }
        Ok(failure)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn another_text_keeps_the_form_of_the_first() {
        for (text, other) in [
            ("ann@example.com", "ann@examplx.com"),
            ("2031-04-30", "2031-04-29"),
            ("2031-04-01", "2031-04-02"),
            ("12.50 EUR", "12.49 EUR"),
            ("3", "2"),
            ("Box", "Boy"),
            ("東京", "東x"),
        ] {
            assert_eq!(super::another_text(text).as_deref(), Some(other));
        }
        assert_eq!(super::another_text("?!"), None);
    }
}
