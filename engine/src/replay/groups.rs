//! Runs the steps of a group: once, for each item or record, or until a condition holds.

use super::wait::path_of;
use super::{Cause, Replay, Stop};
use crate::computer::{Element, Look};
use crate::lists::{self, MAX_ITEMS};
use crate::matching::{KnownRecord, Wanted, own_words};
use crate::names::{quoted, tidy};
use crate::terms::{Condition, Group, Rounds, Target};
use crate::{Template, Trouble, Values};

impl Replay<'_, '_> {
    /// Runs the group that is the current step.
    pub fn run_group(&mut self, group: &Group) -> Result<(), Stop> {
        match &group.rounds {
            Rounds::Once => self.run_own_steps(),
            Rounds::EachItem { list, name } => self.run_for_each_item(list, name.as_deref()),
            Rounds::EachRecord { target, name } => self.run_for_each_record(target, name),
            Rounds::Until { condition, max } => self.run_until(condition, *max),
        }
    }

    /// Runs the steps of the current group, which is then the current step again.
    fn run_own_steps(&mut self) -> Result<(), Stop> {
        let group = std::mem::take(&mut self.current);
        self.run_steps(group.at + 1, Some(group.at))?;
        self.current = group;
        self.forget_skipping();
        if self.plan.uses_page {
            self.computer.page.begin_step(None, false)?;
        }
        Ok(())
    }

    /// Runs those steps as the round that `words` name, with `own` values beside the others.
    fn run_round(&mut self, words: String, own: Values) -> Result<(), Stop> {
        self.values.extend(own.clone());
        self.rounds.push(words);
        self.run_own_steps()?;
        self.rounds.pop();
        self.values.retain(|name, _| !own.contains_key(name));
        // With the values of another round, these steps would mean other fields.
        self.form.forget_steps_from(self.current.at);
        Ok(())
    }

    fn run_for_each_item(&mut self, list: &Template, name: Option<&str>) -> Result<(), Stop> {
        let items =
            lists::parse(&lists::render(list, &self.values)).map_err(|why| Trouble::Failed(format!("{list} {why}")))?;
        for (number, item) in (1..).zip(&items) {
            let own = name.map(|name| item.values_as(name)).unwrap_or_default();
            self.run_round(round_in_words(number, items.len(), &item.texts().join(", ")), own)?;
        }
        Ok(())
    }

    fn run_until(&mut self, condition: &Condition, max: usize) -> Result<(), Stop> {
        for done in 0.. {
            let Err(why) = self.judge_end_of_rounds(condition)? else { break };
            if done == max {
                let rounds = if max == 1 { "1 round".into() } else { format!("{max} rounds") };
                return Err(Cause::NoEffect.because(format!("after {rounds}, which is its `max`, {why}")));
            }
            self.run_round(format!("round {}", done + 1), Values::new())?;
        }
        Ok(())
    }

    fn run_for_each_record(&mut self, target: &Target, name: &str) -> Result<(), Stop> {
        let wanted = self.own_target(target).with_text();
        let mut kind = self.current.recovered.as_ref().unwrap_or(target).render(&self.values);
        if kind.role.is_some() || kind.has_selector() {
            // A record that is being edited may no longer show the words that it was found by.
            (kind.name, kind.text) = (None, None);
        }
        kind.nth = None;
        let (at_start, of_its_kind) = self.records_at_start(&wanted, &self.wanted(&kind.literal()).with_text())?;
        if at_start.len() > MAX_ITEMS {
            let why = format!("{} elements are {wanted}, and a group has at most {MAX_ITEMS} rounds", at_start.len());
            return Err(Trouble::Failed(why).into());
        }
        let texts: Vec<String> = at_start.iter().map(|element| tidy(&element.text)).collect();
        for (at, (element, own_word)) in at_start.iter().zip(own_words(&texts, &of_its_kind)).enumerate() {
            let others = [&texts[..at], &texts[at + 1..]].concat();
            let mut record =
                KnownRecord { kind: kind.clone(), handle: element.handle, text: texts[at].clone(), others, own_word };
            let words = round_in_words(at + 1, texts.len(), &record.text);
            if at > 0 {
                let twins_to_do = texts[at..].iter().filter(|text| **text == record.text).count();
                let found = self.find_again(&wanted, &record, twins_to_do, &words)?;
                (record.handle, record.text) = (found.handle, tidy(&found.text));
            }
            self.run_round(words, record.values_as(name))?;
        }
        Ok(())
    }

    /// All that `wanted` means on the settled page, once that is something, with the texts of all of that `kind`.
    fn records_at_start(&mut self, wanted: &Wanted, kind: &Wanted) -> Result<(Vec<Element>, Vec<String>), Stop> {
        let mut wait = self.begin_wait(Look { queries: vec![wanted.query(), kind.query()], ..Look::default() });
        loop {
            let moment = self.next_clear(&mut wait)?;
            let matches = wanted.matches(&moment.view.found[0]);
            let page = path_of(&moment.view.url);
            if !moment.settled {
                continue;
            }
            if !matches.rival_scopes.is_empty() {
                let why = format!("the `within` of {wanted} fits {} elements on {page}", matches.rival_scopes.len());
                return Err(self.with_candidates(Cause::TargetAmbiguous.because(why), &matches.rival_scopes));
            }
            if !matches.elements.is_empty() {
                self.note_drift(matches.drift);
                let of_its_kind = kind.matches(&moment.view.found[1]).elements;
                let texts = of_its_kind.iter().map(|element| tidy(&element.text)).collect();
                return Ok((matches.elements.into_iter().cloned().collect(), texts));
            }
            if moment.end.is_some() || self.step().optional {
                self.current.target_missing = true;
                let end = moment.end.unwrap_or(super::wait::End::Idle);
                return Err(Cause::TargetMissing.because(format!("no {wanted} on {page} {end}")));
            }
        }
    }

    /// The element that `record` is by now. `twins_to_do` of the records that read like it have not had their round.
    fn find_again(
        &mut self,
        wanted: &Wanted,
        record: &KnownRecord,
        twins_to_do: usize,
        round: &str,
    ) -> Result<Element, Stop> {
        let mut wait = self.begin_wait(Look { queries: vec![wanted.query()], ..Look::default() });
        loop {
            let moment = self.next_clear(&mut wait)?;
            let matches = wanted.matches(&moment.view.found[0]).elements;
            let twins = record.twins_among(&matches);
            // Those that have had their round are gone, or read otherwise by now.
            let are_all_to_do = moment.settled && twins.len() == twins_to_do;
            if let Some(found) = record.among(&matches).or(twins.first().copied().filter(|_| are_all_to_do)) {
                return Ok(found.clone());
            }
            let Some(end) = moment.end else { continue };
            let page = path_of(&moment.view.url);
            if twins.is_empty() {
                return Err(Cause::TargetMissing.because(format!("the record of {round} is no longer on {page} {end}")));
            }
            let why = format!("the record of {round} was drawn anew, and nothing tells it from one that is done");
            return Err(self.with_candidates(Cause::TargetAmbiguous.because(why), &twins));
        }
    }
}

/// As in `round 2 of 3, "Glue"`.
fn round_in_words(number: usize, count: usize, item: &str) -> String {
    format!("round {number} of {count}, {}", quoted(item))
}
