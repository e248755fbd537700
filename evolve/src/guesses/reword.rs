//! Guesses for a `then`, a `wait` or a `[success]` that the app has reworded.
//!
//! The parts of the condition that still hold are kept. The rest is replaced by something that the action has brought
//! onto the page, with references for the values in it, and without the numbers that may differ next time.

use teachreplay_engine::model::{Condition, Skill, Target};
use teachreplay_engine::references::References;
use teachreplay_engine::replay::Cause;
use teachreplay_engine::{Template, Values};
use url::{Position, Url};

use super::scene::Scene;
use super::targets::targets_for;
use super::weights::reword as weight;
use super::{Proposal, factor_if, points_if};
use crate::facts::case::CaseRun;
use crate::facts::page::TrialPage;
use crate::facts::steps::label;
use crate::facts::words::{Words, complains};
use crate::patches::{Patch, Which};

const PERCENT: f64 = 1e2;
const MAX_TEXT_WORDS: usize = 10;
/// The roles of what tells a person how things stand.
const MESSAGES: [&str; 3] = ["status", "alert", "heading"];

struct Rewording<'a> {
    scene: &'a Scene<'a>,
    old: &'a Condition,
    /// The parts of it that still hold.
    kept: Condition,
    /// The page ahead of the action.
    before: &'a TrialPage,
    references: References,
    found: Vec<(f64, Condition)>,
}

pub(super) fn other_conditions(scene: &Scene<'_>, case: &CaseRun) -> Vec<Proposal> {
    let is_done = case.is_done();
    let version = scene.version;
    let step = version.skill.steps.get(scene.failed);
    let used = step
        .filter(|_| case.cause() == Some(Cause::SuccessUnmet))
        .and_then(|step| Skill::parse(step.span.source()).ok());
    let Some(old) = used.as_ref().map_or(scene.condition_of(scene.failed), |used| used.success.as_deref()) else {
        return Vec::new();
    };
    let action = version.last_action_before(scene.failed + 1);
    // Truth can hold only once nothing is left to do, and a login is no more than the beginning.
    let has_more_to_do = case.login.is_some()
        || version.last_action_before(version.steps.len()) != action
        || (scene.failed..version.steps.len()).any(|at| matches!(version.action(at).name(), "run" | "request"));
    if scene.page.meets(old, &scene.values) || (!is_done && !has_more_to_do) {
        return Vec::new();
    }
    let blank = TrialPage::default();
    let before = action.and_then(|at| scene.seen.before(at)).unwrap_or(&blank);
    let kept = parts_that_hold(old, scene.page, &scene.values);
    let mut rewording =
        Rewording { scene, old, kept, before, references: scene.references_at(scene.failed), found: Vec::new() };
    rewording.by_texts();
    rewording.by_address();
    rewording.by_elements();
    rewording.by_next_target();
    rewording.by_what_has_gone(action);
    rewording.found.push((weight::ONLY_WHAT_STILL_HOLDS, rewording.kept.clone()));

    let old_names = names_in(old);
    let step = (scene.failed < version.steps.len()).then(|| Which::at(scene.failed));
    let is_last_step = scene.failed + 1 == version.steps.len() && version.is_in_own_file(scene.failed);
    let is_the_success_too = is_last_step && used.is_none() && version.skill.success.as_deref() == Some(old);
    let mut proposals: Vec<Proposal> = Vec::new();
    rewording.found.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (score, condition) in rewording.found {
        if !scene.page.meets(&condition, &scene.values) || before.meets(&condition, &scene.values) {
            continue;
        }
        let names = names_in(&condition);
        let loses_a_value = old_names.iter().any(|name| !names.contains(name));
        let edit =
            Patch::Reword { step: step.clone(), of_used_skill: used.is_some(), condition: Box::new(condition.clone()) };
        if !proposals.iter().any(|known| known.patches[0].0 == edit) {
            let old = teachreplay_engine::document::Entries::from(old);
            let reason = format!("{old} no longer holds; this does after the action, and not before");
            let score = score
                * factor_if(loses_a_value, weight::LOSES_A_VALUE)
                * factor_if(!is_done && case.login.is_none() && !scene.has_sent_and_gone_on(), weight::TRUTH_IS_OPEN);
            let mut proposal = Proposal::of(score, edit, &reason);
            if is_the_success_too {
                proposal
                    .patches
                    .push((Patch::Reword { step: None, of_used_skill: false, condition: Box::new(condition) }, reason));
            }
            proposals.push(proposal);
        }
    }
    proposals
}

fn names_in(condition: &Condition) -> Vec<String> {
    condition.clone().templates().iter().flat_map(|template| template.names()).map(str::to_owned).collect()
}

fn parts_that_hold(old: &Condition, page: &TrialPage, values: &Values) -> Condition {
    let holds = |pick: fn(&Condition, &mut Condition)| {
        let mut part = Condition::default();
        pick(old, &mut part);
        page.meets(&part, values)
    };
    let mut kept = old.clone();
    if !holds(|old, part| part.text = old.text.clone()) {
        kept.text = None;
    }
    if !holds(|old, part| part.no_text = old.no_text.clone()) {
        kept.no_text = None;
    }
    if !holds(|old, part| part.url = old.url.clone()) {
        kept.url = None;
    }
    if !holds(|old, part| part.gone = old.gone.clone()) {
        kept.gone = None;
    }
    if !holds(|old, part| (part.visible, part.count) = (old.visible.clone(), old.count.clone())) {
        kept = Condition {
            text: kept.text,
            no_text: kept.no_text,
            url: kept.url,
            gone: kept.gone,
            ..Condition::default()
        };
    }
    kept
}

impl Rewording<'_> {
    /// What the old condition said, as far as that was words.
    fn old_text(&self) -> String {
        let values = &self.scene.values;
        let of_element = self.old.visible.as_ref().filter(|_| self.kept.visible.is_none()).map(|it| label(it, values));
        let of_text = self.old.text.as_ref().or(self.old.no_text.as_ref()).map(|text| text.render(values));
        of_element.or(of_text).unwrap_or_default()
    }

    fn by_texts(&mut self) {
        if self.kept.text.is_some() {
            return;
        }
        let (page, old_text) = (self.scene.page, self.old_text());
        let old_words = Words::of(&old_text);
        let was_complaint = complains(&old_text);
        let messages: Vec<&str> = page
            .shown()
            .filter(|&it| MESSAGES.contains(&page.role(it)))
            .map(|it| page.element(it).text.as_str())
            .collect();
        for line in page.new_lines(self.before).filter(|line| was_complaint || !complains(line)) {
            let is_message = messages.iter().any(|message| message.contains(line));
            let reports_success = Words::of("saved").found_in(&Words::of(line)) > 0.0;
            let template = self.references.template(line).to_string();
            for (rank, text) in steady_parts(&template, &old_text).into_iter().enumerate() {
                let text = Template::parse(&text);
                let likeness = old_words.likeness(&Words::of(&text.render(&self.scene.values)));
                let is_alike = old_words.found_in(&Words::of(line)) >= weight::ALIKE;
                // Any other line may be data, which another case would not show.
                if !is_alike && !is_message && !reports_success && text.sole_name().is_none() {
                    continue;
                }
                let score = weight::ANY_NEW_LINE
                    + weight::LIKENESS * likeness
                    + points_if(is_message, weight::MESSAGE)
                    + points_if(reports_success, weight::REPORTS_SUCCESS);
                let mut condition = self.kept.clone();
                condition.text = Some(text);
                self.found.push((
                    score
                        * weight::EACH_SHORTER_PART.powi(rank as i32)
                        * factor_if(self.old.text.is_none(), weight::TEXT_FOR_ANOTHER_KIND),
                    condition,
                ));
            }
        }
    }

    fn by_address(&mut self) {
        let Some(url) = Url::parse(&self.scene.page.url).ok().filter(|_| self.kept.url.is_none()) else { return };
        let route = url
            .fragment()
            .filter(|route| route.starts_with('/'))
            .unwrap_or(&url[Position::BeforePath..Position::AfterPath]);
        let path = self.references.url(route).to_string();
        // A part with a digit is the id of a record.
        let parts: Vec<&str> = path.split_inclusive('/').collect();
        for steady in parts.split(|part| has_own_digit(part)).map(<[&str]>::concat).filter(|part| part.len() > 1) {
            let mut condition = self.kept.clone();
            condition.url = Some(Template::parse(&steady));
            self.found.push((
                if self.old.url.is_some() { weight::ADDRESS_FOR_ADDRESS } else { weight::ADDRESS_FOR_ANOTHER_KIND },
                condition,
            ));
        }
    }

    fn by_elements(&mut self) {
        let Some(old) = self.old.visible.as_ref().filter(|_| self.kept.visible.is_none()) else { return };
        let (scene, page) = (self.scene, self.scene.page);
        let sought = scene.sought_as(scene.failed, old);
        for suspect in scene.suspects(&sought, page, None).into_iter().take(3) {
            let is_any_of_its_role = sought.words.is_empty() && sought.anchors.is_empty();
            let target = match is_any_of_its_role {
                true => {
                    Some(Target::named(page.role(suspect.place), "")).filter(|_| page.role(suspect.place) != "generic")
                }
                false => targets_for(&sought, page, suspect.place, sought.needs_record()).into_iter().next(),
            };
            let Condition { text, no_text, url, gone, .. } = self.kept.clone();
            let condition = Condition { text, no_text, url, gone, visible: target, ..self.old.clone() };
            if condition.visible.is_some() && !complains(page.label(suspect.place)) {
                self.found.push((suspect.score, condition));
            }
        }
    }

    /// A form that has gone was accepted. The values that the old condition looked for stay, where the page shows them.
    fn by_what_has_gone(&mut self, action: Option<usize>) {
        let scene = self.scene;
        let home = |at: usize| scene.version.steps.get(at).map(|step| &step.home);
        let is_in_reach = |at: &usize| {
            home(*at) == home(scene.failed) || (home(scene.failed).is_none() && scene.version.is_in_own_file(*at))
        };
        let Some(target) = action.filter(is_in_reach).and_then(|at| scene.step(at).action.target()) else { return };
        let mut condition = self.kept.clone();
        condition.gone.get_or_insert_with(|| target.clone());
        let values = names_in(self.old).into_iter().map(|name| Template::parse(&format!("{{{{{name}}}}}")));
        let mut shown = values.filter(|value| scene.page.shows(&value.render(&scene.values)));
        condition.text = condition.text.or_else(|| shown.next());
        self.found.push((weight::FORM_HAS_GONE, condition));
    }

    /// A step in the middle has worked if the next one's target has come.
    fn by_next_target(&mut self) {
        let scene = self.scene;
        let Some(next) = scene.version.next_with_target(scene.failed).filter(|_| self.kept.visible.is_none()) else {
            return;
        };
        if scene.version.steps[next].home == scene.version.steps[scene.failed].home {
            let mut condition = self.kept.clone();
            condition.visible = scene.step(next).action.target().cloned();
            self.found.push((weight::NEXT_TARGET, condition));
        }
    }
}

/// Whether a piece of a template has a digit that is no part of a reference.
fn has_own_digit(piece: &str) -> bool {
    Template::parse(piece).render(&Values::new()).contains(char::is_numeric)
}

/// The stretches of a line that can be expected again, the fullest first. `line` is a template.
fn steady_parts(line: &str, old_text: &str) -> Vec<String> {
    let numbers = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_numeric()).filter(|number| !number.is_empty()).map(str::to_owned).collect()
    };
    let old_numbers = numbers(old_text);
    let old_words = Words::of(old_text);
    let words: Vec<&str> = line.split(' ').collect();
    let has_new_number = |word: &&str| has_own_digit(word) && numbers(word).iter().any(|it| !old_numbers.contains(it));
    let is_new_word = |word: &&str| {
        !word.contains("{{") && (has_own_digit(word) || Words::of(word).found_in(&old_words) < weight::OLD_WORD)
    };
    let likeness = |run: &&[&str]| (old_words.likeness(&Words::of(&run.join(" "))) * PERCENT) as usize + run.len();

    let mut parts: Vec<String> = Vec::new();
    let fullest = words.split(has_new_number).max_by_key(likeness);
    let without_numbers = words.split(|word| has_own_digit(word)).max_by_key(likeness);
    let shared_with_old = words.split(is_new_word).max_by_key(likeness);
    for run in [fullest, without_numbers, shared_with_old].into_iter().flatten() {
        let text = run[..run.len().min(MAX_TEXT_WORDS)].join(" ");
        let text = text.trim_matches(|c: char| c.is_whitespace() || ".,:;!×".contains(c));
        if text.chars().filter(|c| c.is_alphabetic()).count() > 1 && !parts.iter().any(|known| known == text) {
            parts.push(text.into());
        }
    }
    parts
}
