//! The proposer that needs no model: it ranks the failing page's elements by role, name, neighbours and order, and
//! leaves out those that other steps claim.

use teachreplay_engine::Template;
use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::matching::{Wanted, family, likeness};
use teachreplay_engine::model::{Skill, Step, Target};
use teachreplay_engine::names::{Meaning, whole_words};
use teachreplay_engine::replay::{Cause, Failure};
use teachreplay_engine::targets::locate;
use teachreplay_engine::teach::{References, Spot};

use crate::Observed;
use crate::gates::label;
use crate::patch::{Patch, Which};

/// How many guesses of one kind are worth a run.
const PER_KIND: usize = 4;
const DISMISSERS: &str =
    "accept,agree,allow,got it,ok,okay,close,dismiss,understood,no thanks,not now,later,skip,reject,decline,continue,×";
const OPENERS: &str =
    "more,menu,actions,options,advanced,show,open,expand,details,edit,add,new,next,continue,start,tools,settings";
const CONFIRMERS: &str = "confirm,yes,ok,continue,proceed,submit,send,save,finish,done";
const RETREATS: &str = "cancel,back,log out,logout,sign out,no,help,home,previous";

/// Patches that belong together, and how well they fit, from 0 to 1.
pub(crate) type Proposal = (f64, Vec<Patch>);

struct Scene<'a> {
    steps: &'a [Step],
    seen: &'a Observed,
    page: &'a [Element],
    /// The failed step's position; past the last for `[success]`.
    at: usize,
    /// For each step, the places on the page of the elements that its target means.
    claims: Vec<Vec<usize>>,
    references: References,
}

fn has_word(element: &Element, words: &str) -> bool {
    let name = element.label().to_lowercase();
    words.split(',').any(|word| whole_words(&name, word).next().is_some())
}

fn number(at: usize) -> Which {
    Which::Number(at + 1)
}

fn best(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    proposals.sort_by(|a, b| b.0.total_cmp(&a.0));
    proposals.truncate(PER_KIND);
    proposals
}

/// A target as a patch holds it: with its references written out.
fn spot(target: &Target) -> Spot {
    target.try_into().map(|target| Spot::written(&target, &Template::to_string)).unwrap_or_default()
}

/// The guesses for a case that failed, best first.
pub(crate) fn propose(skill: &Skill, seen: &Observed, failure: &Failure) -> Vec<Proposal> {
    let mut references = References::default();
    seen.values
        .iter()
        .filter(|(name, _)| skill.input(name).is_some_and(|it| !it.secret))
        .for_each(|(name, value)| references.add(name, value));
    let at = failure.step.map_or(skill.steps.len(), |step| step - 1);
    let mut scene = Scene { steps: &skill.steps, seen, page: seen.page(), at, claims: Vec::new(), references };
    scene.claims = skill.steps.iter().map(|step| scene.places(step.action.target(), scene.page)).collect();
    let mut all = match failure.cause {
        Cause::TargetMissing => [scene.retargets(), scene.reorders(), scene.ways_in()].concat(),
        Cause::TargetAmbiguous => scene.narrowings(),
        Cause::TargetBlocked => [scene.ways_in(), scene.reorders(), scene.retargets()].concat(),
        Cause::NoEffect | Cause::SuccessUnmet => scene.confirmations(),
        Cause::UnexpectedDialog => vec![(
            0.8,
            vec![Patch::EditStep { step: number(at), target: None, action: None, dialog: Some("accept".into()) }],
        )],
        _ => Vec::new(),
    };
    let ran_out =
        ["waited out", "still loading", "was ended after"].iter().any(|words| failure.message.contains(words));
    if let Some(step) = seen.result.steps.get(at).filter(|_| ran_out) {
        let timeout = format!("{}s", (step.duration_ms * 4).div_ceil(1000).clamp(2, 300));
        all.push((0.6, vec![Patch::AdjustTimeout { step: number(at), timeout }]));
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all
}

impl Scene<'_> {
    fn places(&self, target: Option<&Target>, page: &[Element]) -> Vec<usize> {
        let Some(target) = target else { return Vec::new() };
        let levels = vec![page; target.chain().count()];
        let found = Wanted::of(target, &self.seen.values).matches(&levels).elements;
        found.iter().filter_map(|element| page.iter().position(|it| it.handle == element.handle)).collect()
    }

    /// The elements that can be worked and that no other step means, with their places.
    fn unclaimed(&self) -> impl Iterator<Item = (usize, &Element)> {
        let claimed = |place: &usize| {
            self.claims.iter().enumerate().any(|(step, places)| step != self.at && places[..] == [*place])
        };
        self.page.iter().enumerate().filter(move |(place, element)| !element.disabled && !claimed(place))
    }

    /// The target for an element, with references where it holds the value of an input.
    fn target_for(&self, element: &Element) -> Option<Spot> {
        let found = Spot::from(&locate(element, self.page)?);
        let mut target = found.target(&|text| self.references.template(text));
        if element.kind != Kind::Other {
            target.name = found.name.as_deref().map(Template::literal);
        }
        Some(spot(&Target::from(&target)))
    }

    fn edit(&self, target: Spot, action: Option<&str>) -> Vec<Patch> {
        vec![Patch::EditStep {
            step: number(self.at),
            target: Some(target),
            action: action.map(Into::into),
            dialog: None,
        }]
    }

    /// How well a place fits the order of the steps, and how near it is to the step before, from 0 to 1.
    fn order(&self, place: usize) -> f64 {
        let only = |places: &Vec<usize>| places.first().copied().filter(|_| places.len() == 1);
        let previous = self.claims[..self.at].iter().rev().find_map(only);
        let next = self.claims.iter().skip(self.at + 1).find_map(only);
        let between = previous.is_none_or(|previous| previous < place) && next.is_none_or(|next| place < next);
        let shared = previous.map_or(0, |it| {
            self.page[it].ancestors.iter().filter(|up| self.page[place].ancestors.contains(up)).count()
        });
        let distance = previous.map_or(place, |previous| previous.abs_diff(place)) as f64;
        0.6 * f64::from(u8::from(between)) + 0.2 * f64::from(u8::from(shared > 0)) + 0.2 / (1.0 + distance / 4.0)
    }

    fn retargets(&self) -> Vec<Proposal> {
        let action = &self.steps[self.at].action;
        let Some(old) = action.target() else { return Vec::new() };
        let (name, role) = (
            Meaning::of(&label(old, &self.seen.values)).words,
            old.role.as_ref().map(ToString::to_string).unwrap_or_default(),
        );
        let guess = |(place, element): (usize, &Element)| {
            let (typed, listed) = (
                matches!(element.kind, Kind::Field | Kind::Editor),
                element.kind == Kind::Select || element.role == "listbox",
            );
            let swapped = match action {
                Action::Fill(_) if typed || listed => listed.then_some("select"),
                Action::Select(_) if element.role == "combobox" || listed => None,
                Action::Select(select) if typed && select.labels.len() == 1 => Some("fill"),
                Action::Check(_) | Action::Uncheck(_) if element.checked.is_some() => None,
                Action::Upload(_) if element.kind == Kind::File => None,
                Action::Fill(_) | Action::Select(_) | Action::Check(_) | Action::Uncheck(_) | Action::Upload(_) => {
                    return None;
                }
                _ if element.role == role
                    || family(&role).contains(&element.role.as_str())
                    || ["button", "tab", "menuitem"].contains(&element.role.as_str()) =>
                {
                    None
                }
                _ => return None,
            };
            let alike = likeness(&name, &Meaning::of(element.label()).words);
            let retreats = has_word(element, RETREATS) && alike < 0.8;
            let score = 0.45 * alike + 0.2 * f64::from(u8::from(element.role == role)) + 0.35 * self.order(place)
                - f64::from(u8::from(retreats));
            // The scope stays as it is, if that is enough to single the element out.
            let mut renamed = Target::named(&element.role, &element.name);
            renamed.within = old.within.clone();
            let in_scope = !element.name.is_empty() && self.places(Some(&renamed), self.page) == [place];
            let target = if in_scope { spot(&renamed) } else { self.target_for(element)? };
            let elsewhere = old.within.is_some() && !in_scope;
            (score > 0.0 && (swapped.is_some() || self.claims[self.at] != [place]))
                .then(|| (score - 0.1 * f64::from(u8::from(elsewhere)), self.edit(target, swapped)))
        };
        let names = |target: &Target| {
            target
                .clone()
                .templates()
                .iter()
                .flat_map(|it| it.names())
                .map(|name| format!("{{{{{name}}}}}"))
                .collect::<Vec<_>>()
        };
        let keeps_references =
            |(_, patches): &Proposal| names(old).iter().all(|name| patches[0].to_string().contains(name));
        best(self.unclaimed().filter_map(guess).filter(keeps_references).collect())
    }

    fn narrowings(&self) -> Vec<Proposal> {
        let narrowed = |&place: &usize| {
            Some((0.4 + 0.5 * self.order(place), self.edit(self.target_for(&self.page[place])?, None)))
        };
        best(self.claims[self.at].iter().filter_map(narrowed).collect())
    }

    fn insert(&self, before: usize, element: &Element, optional: bool, takes_then: bool) -> Option<Vec<Patch>> {
        let action = if element.checked == Some(false) && element.role != "tab" && element.role != "button" {
            "check"
        } else {
            "click"
        };
        Some(vec![Patch::InsertStep {
            before: number(before),
            action: action.into(),
            target: self.target_for(element)?,
            optional,
            takes_then,
        }])
    }

    /// Whether an element came with the last step that was done.
    fn is_new(&self, element: &Element, steps_back: usize) -> bool {
        let earlier = self.seen.pages.len().checked_sub(steps_back + 1).map(|at| &self.seen.pages[at]);
        earlier.is_some_and(|page| !page.iter().any(|it| it.handle == element.handle))
    }

    fn in_dialog(&self, element: &Element) -> bool {
        self.page.iter().any(|up| up.role.ends_with("dialog") && element.ancestors.contains(&up.handle))
    }

    /// Steps that might clear the way to the target: a banner to dismiss, a menu to open, a question to confirm.
    fn ways_in(&self) -> Vec<Proposal> {
        // On a page with fields, a button that says Save confirms nothing.
        let asks = |element: &Element| self.in_dialog(element) || self.page.iter().all(|it| it.kind == Kind::Other);
        let there = !self.claims[self.at].is_empty();
        let guess = |(_, element): (usize, &Element)| {
            let weight = |holds: bool, weight: f64| if holds { weight } else { 0.0 };
            let score = match element.role.as_str() {
                "checkbox" | "switch" if element.checked == Some(false) => weight(there, 0.45) + 0.1,
                "button" | "tab" | "link" | "menuitem"
                    if !has_word(element, RETREATS) || has_word(element, DISMISSERS) =>
                {
                    let dismisses = has_word(element, DISMISSERS);
                    let words = weight(dismisses, if there { 0.6 } else { 0.3 })
                        .max(weight(has_word(element, OPENERS) && !there, 0.5));
                    let confirms =
                        weight(has_word(element, CONFIRMERS) && self.is_new(element, 2) && asks(element), 0.5);
                    words.max(confirms) + weight(self.in_dialog(element), 0.25) + weight(element.role != "link", 0.15)
                }
                _ => 0.0,
            };
            // A banner may not come every time.
            let optional =
                has_word(element, DISMISSERS) && !self.is_new(element, 2) && (there || self.in_dialog(element));
            Some((score, self.insert(self.at, element, optional, false)?)).filter(|_| score > 0.0)
        };
        best(self.unclaimed().filter(|(place, _)| !self.claims[self.at].contains(place)).filter_map(guess).collect())
    }

    /// Steps that might answer a question which the last click now leads to.
    fn confirmations(&self) -> Vec<Proposal> {
        let asked = self.at.min(self.steps.len() - 1);
        if !matches!(self.steps[asked].action, Action::Click(_) | Action::Press(_)) {
            return Vec::new();
        }
        let guess = |element: &Element| {
            let score = 0.3
                + 0.4 * f64::from(u8::from(has_word(element, CONFIRMERS)))
                + 0.2 * f64::from(u8::from(self.in_dialog(element)));
            Some((score, self.insert(asked + 1, element, false, self.steps[asked].then.is_some())?))
        };
        let asking = self
            .page
            .iter()
            .filter(|it| it.role == "button" && !it.disabled && self.is_new(it, 1) && !has_word(it, RETREATS));
        best(asking.filter_map(guess).collect())
    }

    /// Orders of the steps that fit pages which have traded places, or a field that is on another page now.
    fn reorders(&self) -> Vec<Proposal> {
        let sets = |at: usize| {
            matches!(
                self.steps[at].action,
                Action::Fill(_) | Action::Select(_) | Action::Check(_) | Action::Uncheck(_) | Action::Upload(_)
            )
        };
        let moved = |from: usize, to: usize| Patch::ReorderStep { step: number(from), before: number(to) };
        let here = |at: &usize| sets(*at) && self.claims[*at].len() == 1;
        let turn = (self.at..self.steps.len()).find(|&at| !sets(at));
        let mut all = Vec::new();
        if let Some(turn) = turn.filter(|turn| *turn > self.at && turn + 1 < self.steps.len()) {
            let arrived = (turn + 1..self.steps.len()).take_while(here).count();
            let gone = (self.at..turn).take_while(|at| !here(at)).count();
            // The next page's steps come first, and this page's go behind the step that turns it.
            let forward = (0..arrived).map(|done| moved(turn + 1 + done, self.at + done));
            let back = (0..gone).map(|_| moved(self.at + arrived, turn + arrived + 1));
            all.push((if arrived > 0 { 0.9 } else { 0.15 }, forward.chain(back).collect()));
        }
        let earlier = |at: &usize| self.places(self.steps[self.at].action.target(), &self.seen.pages[*at]).len() == 1;
        if let Some(last) =
            (0..self.at.min(self.seen.pages.len())).rev().find(earlier).filter(|last| last + 1 < self.at)
        {
            all.push((0.85, vec![moved(self.at, last + 1)]));
        }
        all
    }
}
