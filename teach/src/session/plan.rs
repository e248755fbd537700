//! The steps of a demonstration with what came of each: folded from the journal, mended, and rid of their secrets.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::{has_words, whole_words};
use teachreplay_engine::risk;

use super::fold::{Folded, fold};
use super::journal::Entry;
use super::mends::{Change, Mend, StepKey, changes_of};
use super::passwords::{Passwords, mailed_tokens};
use super::subject::Facts;
use super::{TeachSession, appeared, needed_text, sends};
use crate::redaction::{self, NamedSecret};
use crate::trajectory::{Choice, RecordedAction, RecordedGroup, RecordedStep, Screen, Trajectory};

/// The label of the choice of the one record that a search has left.
const SOLE_RESULT: &str = "result";

/// A trajectory, with what no file may hold.
#[derive(Clone)]
pub(crate) struct Plan {
    pub trajectory: Trajectory,
    /// One for each of its steps.
    pub steps: Vec<PlannedStep>,
    pub secrets: Vec<NamedSecret>,
}

/// A step with its values as they were, and where it came from.
#[derive(Clone)]
pub(crate) struct PlannedStep {
    pub step: RecordedStep,
    pub key: StepKey,
    pub entries: Range<usize>,
    pub is_secret: bool,
    /// What else is known of its element.
    pub facts: Arc<Facts>,
    /// When the teacher began it.
    pub began: Duration,
    /// What the page sent that may write, until the next step began.
    pub sent: Vec<PageRequest>,
    /// Whether another page came of it.
    pub led_away: bool,
    /// The width and the height of the teacher's window.
    pub viewport: Option<(u32, u32)>,
}

impl TeachSession {
    /// The demonstration so far, with these mends.
    pub(crate) fn plan(&self, mends: &[Mend]) -> Plan {
        let mut folded = fold(&self.journal.entries, mends);
        for step in &mut folded {
            retarget(step, mends);
            self.forget_choice_of_menu(step);
        }
        let mut steps: Vec<PlannedStep> =
            (0..folded.len()).map(|at| self.planned(&folded[at], &folded[..at])).collect();
        mark_passing_dialog(&mut steps);
        sends::add_to(&mut steps, self.app.as_ref());
        self.choose_sole_results(&mut steps);
        self.mark_found_records(&mut steps);
        self.mark_popups(&mut steps);
        let mut plan = self.redacted(changed(steps, mends));
        for mend in mends {
            if let Mend::Change(_, Change::Viewport(size)) = mend {
                plan.trajectory.viewport = Some(*size);
            }
        }
        plan
    }

    fn entries_of(&self, step: &Folded) -> &[Entry] {
        if step.prepares { &[] } else { &self.journal.entries[step.entries.clone()] }
    }

    /// A dialog that came by itself in the midst of the task, and that the teacher only clicked away, may come at any step.
    /// Its button has to be known by that dialog, or another `Close` would be clicked too.
    fn mark_popups(&self, steps: &mut [PlannedStep]) {
        for at in 1..steps.len().saturating_sub(1) {
            let own = &steps[at];
            let (RecordedAction::Click { target }, Some(dialog)) = (&own.step.action, &own.facts.dialog) else {
                continue;
            };
            let lines = &self.journal.entries[own.entries.start].page_before.lines;
            let came_by_itself = lines.iter().any(|line| line.unprompted && has_words(&line.text, target.label()));
            // A yes is an answer to one question, and may be wrong for the next.
            let dismisses = !own.facts.has_alternative || risk::declines(target.label());
            if came_by_itself && dismisses && !own.step.optional && only_closes(own, &steps[at + 1]) {
                let target = PlainTarget { within: None, ..target.clone() }.within(dialog.clone());
                steps[at].step.action = RecordedAction::Click { target };
                steps[at].step.is_popup = true;
            }
        }
    }

    /// A link of a menu is no record. It is told by what the teacher saw: the links beside it stayed as it led to
    /// another address, and nothing that was written afterwards named it.
    fn forget_choice_of_menu(&self, folded: &mut Folded) {
        let Some(peer) = folded.facts.peer.as_ref().filter(|peer| peer.is_plain_link) else { return };
        let entries = self.entries_of(folded);
        let Some((first, last)) = entries.first().zip(entries.last()) else { return };
        let has_moved = first.page_before.url != last.page_after.url;
        let has_stayed = last.page_after.lines.iter().any(|line| has_words(&line.text, &peer.words));
        let mut later_writes = self.journal.entries[folded.entries.start..].iter().flat_map(|entry| &entry.sent);
        if has_moved && has_stayed && !later_writes.any(|write| write.carries(&peer.in_place_of)) {
            folded.step.choices.retain(|choice| choice.value != peer.in_place_of);
        }
    }

    /// A search may leave one record, with no sibling to show that it is one. It is told by what the teacher saw: its words
    /// hold what was typed, and they stayed on the page as others went.
    fn choose_sole_results(&self, steps: &mut [PlannedStep]) {
        let lines_before = |step: &PlannedStep| &self.journal.entries[step.entries.start].page_before.lines;
        for at in 0..steps.len() {
            let (earlier, own) = steps.split_at_mut(at);
            let own = &mut own[0];
            let RecordedAction::Click { target } = &own.step.action else { continue };
            let words = target.label();
            let finds_it = |step: &&PlannedStep| match &step.step.action {
                RecordedAction::Fill { value, .. } => {
                    value != words && has_words(&words.to_lowercase(), &value.to_lowercase())
                }
                _ => false,
            };
            let Some(search) = earlier.iter().rev().take(2).find(finds_it) else { continue };
            let (all, left) = (lines_before(search), lines_before(own));
            let was_listed = all.iter().any(|line| has_words(&line.text, words));
            if own.step.choices.is_empty() && own.step.sends.request.is_none() && was_listed && left.len() < all.len() {
                own.step.fixed.retain(|fixed| fixed != words);
                own.step.choices.push(Choice::new(SOLE_RESULT.into(), words.into()));
            }
        }
    }

    /// A record whose words hold a typed value was either made of that value or found by it. It was found if a page had
    /// shown it before, or if no step has saved the value.
    fn mark_found_records(&self, steps: &mut [PlannedStep]) {
        for at in 0..steps.len() {
            let (earlier, own) = steps.split_at_mut(at);
            let own = &mut own[0];
            let is_option = own.facts.option_of.is_some() || own.facts.role == "option";
            for choice in own.step.choices.iter_mut().filter(|_| !is_option) {
                let is_part = |value: &str| value != choice.value && has_words(&choice.value, value);
                let Some(giver) = earlier.iter().find(|it| it.step.action.values().into_iter().any(is_part)) else {
                    continue;
                };
                let shown_at = self.journal.first_shown.get(&choice.value);
                let saves = |step: &PlannedStep| {
                    step.step.sends.request.is_some() && step.step.sends.values.iter().any(|value| is_part(value))
                };
                choice.is_found = shown_at.is_some_and(|it| *it <= giver.entries.start) || !earlier.iter().any(saves);
            }
        }
    }

    /// A step with what came of it. `earlier` are the steps before it.
    fn planned(&self, folded: &Folded, earlier: &[Folded]) -> PlannedStep {
        let entries = self.entries_of(folded);
        PlannedStep {
            step: self.completed(folded, earlier),
            key: folded.key(),
            entries: folded.entries.clone(),
            is_secret: folded.is_secret,
            facts: folded.facts.clone(),
            began: self.journal.entries[folded.entries.start].began,
            sent: entries.iter().flat_map(|entry| entry.sent.clone()).collect(),
            led_away: entries.iter().any(|entry| entry.led_away),
            viewport: self.journal.entries[folded.entries.start].page_before.viewport,
        }
    }

    fn completed(&self, folded: &Folded, earlier: &[Folded]) -> RecordedStep {
        let mut step = folded.step.clone();
        step.fixed = self.fixed_words(&step, earlier);
        let entries = self.entries_of(folded);
        let Some(last) = entries.iter().rfind(|entry| entry.works_the_page()) else { return step };
        let mut values: Vec<&str> = earlier.iter().flat_map(|step| step.step.action.values()).collect();
        let choices = earlier.iter().chain([folded]).flat_map(|it| &it.step.choices).map(|it| it.value.as_str());
        values.extend(choices.clone());
        step.appeared.lines = appeared::new_lines(entries, &self.journal, &values);
        step.wrote = entries.iter().any(Entry::has_written);
        step.gone = appeared::gone(&entries[0].page_before, &last.page_after, choices);
        if step.wrote && step.gone.is_empty() {
            step.gone = appeared::closed_heading(&entries[0].page_before, &last.page_after);
        }
        if last.page_after.url != entries[0].page_before.url {
            step.appeared.url = self.relative(&last.page_after.url);
        }
        let mut dialogs = entries.iter().flat_map(|entry| entry.dialogs.iter().cloned());
        step.dialog = step.dialog.or(dialogs.next());
        step.more_dialogs.extend(dialogs);
        step.download = step.download.or(entries.iter().find_map(|entry| entry.download.clone()));
        step
    }

    /// The words of a step's targets that hold an earlier value by chance: a page showed them before that was given.
    /// The words of a record that was picked are no chance, nor are those of one that is found by the words of a search.
    fn fixed_words(&self, step: &RecordedStep, earlier: &[Folded]) -> Vec<String> {
        let is_fixed = |words: &&str| {
            let gives_a_part = |other: &&Folded| {
                let choices = other.step.choices.iter().map(|choice| choice.value.as_str());
                choices.chain(other.step.action.values()).any(|value| whole_words(words, value).next().is_some())
            };
            let given_at = earlier.iter().find(gives_a_part).map(|other| other.entries.start);
            let shown_at = self.journal.first_shown.get(*words);
            let is_chosen = step.choices.iter().any(|choice| has_words(words, &choice.value));
            let is_record =
                step.action.target().is_some_and(|it| !it.has_role(&["button", "tab", "menuitem", "checkbox"]));
            let is_searched = is_record && earlier.iter().any(|other| other.step.action.values().contains(words));
            !is_chosen && !is_searched && shown_at.zip(given_at).is_some_and(|(shown, given)| *shown <= given)
        };
        step.action.words_of_targets().into_iter().filter(is_fixed).map(Into::into).collect()
    }

    /// Takes the passwords and whatever looks like a token out of the steps.
    fn redacted(&self, steps: Vec<PlannedStep>) -> Plan {
        let mut passwords = Passwords::default();
        let mut trajectory = self.trajectory.clone();
        for planned in &steps {
            let mut step = planned.step.clone();
            if let RecordedAction::Fill { target, value } | RecordedAction::Type { on: Some(target), text: value } =
                &mut step.action
                && planned.is_secret
                && !value.is_empty()
                && !redaction::has_marker(value)
            {
                *value = passwords.keep(target.label(), value);
            }
            if let RecordedAction::Goto { url } = &step.action {
                for token in mailed_tokens(url, &trajectory.steps) {
                    passwords.keep("token", token);
                }
            }
            trajectory.steps.push(step);
        }
        let page = &self.journal.page;
        trajectory.end =
            Screen { url: self.relative(&page.url), lines: appeared::most_telling(page.lines.iter(), &[]) };

        let mut changes = trajectory.changes.take();
        let mut secrets = redaction::redact_trajectory(
            &mut trajectory,
            [passwords.distinct(), self.earlier_secrets.clone()].concat(),
            &self.stored_tokens,
        );
        if let Some(changes) = &mut changes {
            changes.mask(&secrets);
        }
        trajectory.changes = changes;
        secrets.extend(passwords.too_short());
        needed_text::keep_only_needed(&mut trajectory);
        Plan { trajectory, steps, secrets }
    }
}

fn retarget(folded: &mut Folded, mends: &[Mend]) {
    for change in changes_of(mends, folded.key()) {
        if let (Change::Target(aim), Some(target)) = (change, folded.step.action.target_mut()) {
            let old_words: Vec<String> = target.words().cloned().collect();
            folded.step.choices.retain(|choice| !old_words.iter().any(|words| has_words(words, &choice.value)));
            folded.step.choices.splice(0..0, aim.choices.iter().cloned());
            target.clone_from(&aim.target);
        }
    }
}

/// A dialog that a page opens by itself, and that the teacher only clicks away, may not come the next time.
fn mark_passing_dialog(steps: &mut [PlannedStep]) {
    for at in 1..steps.len().saturating_sub(1) {
        let (before, own, after) = (&steps[at - 1], &steps[at], &steps[at + 1]);
        let is_first_on_page = before.led_away || matches!(before.step.action, RecordedAction::Goto { .. });
        if is_first_on_page && only_closes(own, after) {
            steps[at].step.optional = true;
        }
    }
}

/// Whether a step does nothing but click a dialog away.
fn only_closes(own: &PlannedStep, next: &PlannedStep) -> bool {
    let is_click = matches!(own.step.action, RecordedAction::Click { .. });
    let does_more = own.led_away || own.step.wrote || !own.step.choices.is_empty();
    is_click && own.facts.is_in_dialog && !next.facts.is_in_dialog && !does_more
}

/// The steps with all changes but those of targets.
fn changed(steps: Vec<PlannedStep>, mends: &[Mend]) -> Vec<PlannedStep> {
    let mut done: Vec<PlannedStep> = Vec::new();
    // What a step that is left out has sent is still due.
    let mut still_due = Vec::new();
    for mut planned in steps {
        planned.sent.splice(0..0, still_due.drain(..));
        let mut is_left_out = false;
        for change in changes_of(mends, planned.key) {
            let step = &mut planned.step;
            match change {
                Change::Target(_) | Change::Viewport(_) => {}
                Change::Group(group) => step.group = Some(*group),
                Change::Prepare(first) => done.push(preparing(&planned, first)),
                Change::LeaveOut => is_left_out = true,
                Change::Optional => step.optional = true,
                Change::Silent => step.silent = true,
                Change::NotShown(text) => forget_text(step, text),
                Change::NothingShown => step.appeared = Screen::default(),
                Change::NotCarried(value) => step.sends.values.retain(|own| own != value),
                Change::SendsMoved(heir) => {
                    let sends = std::mem::take(&mut step.sends);
                    if let Some(heir) = done.iter_mut().find(|earlier| Some(earlier.key) == *heir) {
                        heir.step.sends.take_in(sends);
                    }
                }
                Change::Timeout(time) => step.timeout = step.timeout.max(Some(time.as_secs())),
            }
        }
        if is_left_out { still_due = planned.sent } else { done.push(planned) }
    }
    if let Some(last) = done.last_mut() {
        last.sent.append(&mut still_due);
    }
    for at in 0..done.len() {
        if let Some(RecordedGroup::Tabs(clicks)) = done[at].step.group {
            forget_tab(done.get_mut(at + clicks).and_then(|next| next.step.action.target_mut()));
        }
    }
    done
}

/// Lets a target be in the panel of any tab.
fn forget_tab(target: Option<&mut PlainTarget>) {
    let Some(target) = target else { return };
    if target.has_role(&["tabpanel"]) {
        target.name = None;
    }
    forget_tab(target.within.as_deref_mut());
}

fn preparing(main: &PlannedStep, first: &RecordedStep) -> PlannedStep {
    PlannedStep {
        step: first.clone(),
        key: StepKey { element: None, prepares: true, ..main.key },
        is_secret: false,
        facts: Arc::default(),
        sent: Vec::new(),
        led_away: false,
        ..main.clone()
    }
}

fn forget_text(step: &mut RecordedStep, text: &str) {
    step.appeared.lines.retain(|line| !line.text.contains(text));
    step.gone.retain(|words| words != text);
    if step.appeared.url.contains(text) {
        step.appeared.url.clear();
    }
}
