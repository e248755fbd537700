//! Finds the steps that were done in rounds, and keeps each group with which a replay does just the same.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::Trouble;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::model::Rounds;
use teachreplay_engine::names::has_words;
use teachreplay_engine::risk;

use super::Rehearsal;
use super::trial::Script;
use crate::session::{Change, Mend, Plan, PlannedStep};
use crate::trajectory::{Choice, Column, RecordedAction, RecordedGroup, columns_of};

/// The most steps in one round.
const MAX_ROUND: usize = 20;
/// Words that no record has.
const NO_RECORD: &str = "zqzq no such record";

/// What a control that turns pages says. No replay can tell it from one that takes the first record off a queue, since
/// both bring new records, and a loop would click it up to 50 times.
static LEADS_ON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\W*(go to (the )?)?(next|older|((load|show|see|view) )?more)\b|^[>›»→▶⟩❯]$")
        .expect("a fixed pattern")
});

/// The groups that may begin at a place, the likeliest first.
fn groups_at(plan: &Plan, at: usize) -> Vec<RecordedGroup> {
    let (steps, recorded) = (&plan.steps[at..], &plan.trajectory.steps[at..]);
    let mut groups = Vec::from_iter(search_for_a_record(plan, at));
    for length in 1..=MAX_ROUND.min(steps.len() / 2) {
        // One link after another is a way to somewhere, and no work on several records.
        if steps[..length].iter().all(only_leads_on) {
            continue;
        }
        let each = |rounds| RecordedGroup::Each { steps: length, rounds };
        let fits = |rounds: &usize| {
            let count = length * rounds;
            each(*rounds).fits(recorded)
                && columns_of(&recorded[..count], length).iter().any(Column::picks_records)
                && ticks_in_one_list(&steps[..count], length, &plan.trajectory.inputs)
        };
        // Two rounds that differ in their values too may well be two different things.
        let is_a_list = |rounds: &usize| *rounds > 2 || columns_of(&recorded[..length * rounds], length).len() == 1;
        groups.extend((2..).take_while(fits).last().filter(is_a_list).map(each));
    }
    groups.retain(|group| group.fits(recorded) && !recorded[..group.length()].iter().any(|step| step.is_popup));
    groups
}

fn only_leads_on(step: &PlannedStep) -> bool {
    let moves = step.led_away || !step.step.appeared.url.is_empty();
    matches!(step.step.action, RecordedAction::Click { .. }) && moves && !step.step.wrote && step.step.sends.is_empty()
}

/// Whether the boxes that each round ticks by their labels are of one list. Those of a form are no such items,
/// unless the teacher has `marked` their labels as inputs.
fn ticks_in_one_list(steps: &[PlannedStep], length: usize, marked: &[Choice]) -> bool {
    let is_marked = |pick: &Choice| marked.iter().any(|input| input.value == pick.value);
    (length..steps.len()).all(|at| {
        let (own, first) = (&steps[at], &steps[at % length]);
        let is_another_box = own.step.choices.is_empty() && own.step.picks() != first.step.picks();
        !is_another_box
            || own.step.picks().iter().all(is_marked)
            || (own.facts.list.is_some() && own.facts.list == first.facts.list)
    })
}

/// The clicks from a place on, if they only lead to a record that the next step picks.
fn search_for_a_record(plan: &Plan, at: usize) -> Option<RecordedGroup> {
    let steps = &plan.steps[at..];
    let only_shows = |step: &&PlannedStep| {
        let is_click = matches!(step.step.action, RecordedAction::Click { .. });
        is_click && step.step.sends.request.is_none() && step.step.dialog.is_none() && !step.step.optional
    };
    let first = steps.first().filter(only_shows)?;
    let is_tab = first.facts.is_tab;
    let goes_on = |step: &&PlannedStep| if is_tab { step.facts.is_tab } else { step.step.action == first.step.action };
    let clicks = steps.iter().take_while(|step| only_shows(step) && goes_on(step)).count();
    let next = &steps.get(clicks)?.step;
    let is_picked_by = |words: &str| next.action.words_of_targets().iter().any(|own| has_words(own, words));
    let picks = next.choices.iter().chain(&plan.trajectory.inputs).any(|choice| is_picked_by(&choice.value));
    let label = first.step.action.target().map_or("", |target| target.label());
    let is_risky = |label: &str| risk::of_label(label).is_some();
    if !picks || is_risky(label) {
        return None;
    }
    if !is_tab {
        let leads_on = first.facts.is_in_navigation || LEADS_ON.is_match(label);
        return (leads_on && first.step.choices.is_empty()).then_some(RecordedGroup::Pages(clicks));
    }
    // A person who opens one tab by its name knows where the record is. A number says nothing of that.
    let has_searched = clicks > 1 || label.parse::<u8>().is_ok();
    // Another tab may hold a namesake.
    let can_be_undone = !next.action.target().is_some_and(|target| is_risky(target.label()));
    (has_searched && can_be_undone).then_some(RecordedGroup::Tabs(clicks))
}

impl Rehearsal<'_> {
    pub(super) fn make_groups(&mut self) -> Result<(), Trouble> {
        let mut script = self.script(&[])?;
        let mut at = 0;
        while at < script.plan.steps.len() && self.has_time() {
            let mut length = 1;
            for group in groups_at(&script.plan, at) {
                let candidate = vec![Mend::Change(script.plan.steps[at].key, Change::Group(group))];
                let Some(grouped) = self.script_if_worth_trying(&script, at, &candidate)? else { continue };
                if (group == RecordedGroup::Pages(1) && !self.turns_pages(&grouped, at)?)
                    || self.judged(&grouped)?.miss.is_some()
                {
                    continue;
                }
                self.accept(&script, at, candidate);
                (script, length) = (grouped, group.length());
                break;
            }
            at += length;
        }
        Ok(())
    }

    /// Whether a control that was clicked once turns pages, and is no filter, switch or link. A second click then asks the
    /// app for something new, or shows records that neither page had.
    fn turns_pages(&mut self, script: &Script, at: usize) -> Result<bool, Trouble> {
        let mut twice = script.clone();
        let Some(head) = (0..twice.skill.steps.len()).find(|head| script.place_of(head + 1) == Some(at)) else {
            return Ok(false);
        };
        if let Action::Group(group) = &mut twice.skill.steps[head].action
            && let Rounds::Until { condition, max } = &mut group.rounds
        {
            condition.text = Some(teachreplay_engine::Template::literal(NO_RECORD));
            *max = 2;
        }
        twice.watched_step = Some(head + 2);
        let trial = self.replay(&twice, &[])?;
        let [first, second] = &trial.pages[..] else { return Ok(false) };
        // A page that is loaded again may ask for other scripts, and those hold no records.
        let is_for_records = |request: &PageRequest| request.is_for_page || request.is_for_data || request.is_message();
        let mut own_strays =
            trial.strays.iter().filter(|(step, stray)| *step == Some(at) && is_for_records(&stray.request));
        if own_strays.any(|(_, stray)| !self.usual_strays.contains(&self.comparer.shape_of(&stray.request))) {
            return Ok(true);
        }
        let third: HashSet<String> = super::trial::words_on(self.stage.computer.page.as_mut());
        let new_in_third = third.iter().filter(|words| !first.contains(*words) && !second.contains(*words)).count();
        // A clock changes one text or two.
        Ok(new_in_third > 2 && second.difference(&third).count() + new_in_third >= second.difference(first).count() / 4)
    }
}
