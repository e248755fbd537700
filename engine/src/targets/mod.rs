//! The reverse of matching: writes the targets that mean one element of a page, and no other.
//! `teach`, `inspect` and `evolve` all get their targets here.
//!
//! An element is named by its *place*: its position in the [`SurveyedPage`].
//!
//! 1. `own.rs` lists the ways to describe the element by itself: by its name, its text, a selector, and so on.
//! 2. `scopes.rs` lists what it could be said to be `within`: its record, its dialog, and so on.
//! 3. Each pair of the two is a candidate, whose cost is a sum from the table in `weights.rs`.
//! 4. The candidates that mean the element alone (`meant.rs`, by the replay's own matcher) are given, cheapest first.

mod meant;
mod own;
mod scopes;
mod weights;

pub use own::by_words;

use meant::Searched;
use scopes::{Proof, Scope};
use weights::Cost;

use crate::Values;
use crate::computer::Kind;
use crate::records;
use crate::surveyed::SurveyedPage;
use crate::terms::PlainTarget;

/// What a caller needs of a target.
#[derive(Clone, Copy)]
pub struct Wish<'a> {
    /// What the element is for.
    pub purpose: Purpose,
    /// Which texts may tell one record from the others.
    pub keys: Keys<'a>,
    /// Whether a control in a record is named by that record, even while no other record has one like it.
    pub keeps_to_record: bool,
    /// Whether an element with words is told from its twins by `nth` sooner than by its markup. That suits a caller who
    /// will try the target on several cases.
    pub prefers_counting: bool,
    /// A scope to try ahead of all others.
    pub first_scope: Option<&'a PlainTarget>,
    /// Says whether some words will be the same in a replay.
    pub steadiness: &'a dyn Fn(&str) -> Steadiness,
}

/// What a step does with an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Works it, or waits for it.
    #[default]
    Act,
    /// Reads its words, which are therefore a value that will differ.
    Read,
    /// Drops something on it, so the records in it will differ.
    DropOn,
}

/// Which texts may tell one record from the others.
#[derive(Clone, Copy)]
pub enum Keys<'a> {
    /// Any that the record shows, and best one of these.
    Preferring(&'a [String]),
    /// These and no others.
    Only(&'a [String]),
}

/// Whether some words will be the same in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Steadiness {
    /// As far as is known.
    Steady,
    /// They look like data.
    MayChange,
    /// They are known to be new each time, as the number of an order is.
    WillChange,
}

impl Default for Wish<'_> {
    fn default() -> Self {
        Self {
            purpose: Purpose::Act,
            keys: Keys::Preferring(&[]),
            keeps_to_record: false,
            prefers_counting: false,
            first_scope: None,
            steadiness: &|_| Steadiness::Steady,
        }
    }
}

/// A description of an element by itself, with no `within`.
struct Own {
    target: PlainTarget,
    cost: Cost,
}

struct Candidate {
    target: PlainTarget,
    cost: Cost,
    /// What is left to check before it is known to mean the element alone.
    proof: Proof,
}

/// The plainest target for the element at `place`. `None` if no target singles it out.
pub fn best(page: &SurveyedPage, place: usize) -> Option<PlainTarget> {
    write(page, place, &Wish::default()).next()
}

/// Every target that means the element at `place` and no other, the best first.
pub fn write<'a>(page: &'a SurveyedPage, place: usize, wish: &Wish<'_>) -> impl Iterator<Item = PlainTarget> + use<'a> {
    let mut all = candidates(page, place, wish);
    all.sort_by_key(|candidate| candidate.cost);
    let is_proved = move |candidate: &Candidate| match &candidate.proof {
        Proof::NoneNeeded => true,
        Proof::ScopeIsAlone(scope, scope_place) => page.is_only_scope(scope, *scope_place),
        Proof::WholeTarget => page.meant(&candidate.target.literal(), &Values::new()) == [place],
    };
    all.into_iter().filter(is_proved).map(|candidate| candidate.target)
}

fn candidates(page: &SurveyedPage, place: usize, wish: &Wish<'_>) -> Vec<Candidate> {
    let record = record_to_keep_to(page, place, wish);
    let mut all = Vec::new();
    let mut has_counted = false;
    for own in own::descriptions(page, place, wish) {
        let Some(rivals) = page.rivals(&own.target, place) else { continue };
        let scopes = scopes::around(page, place, &rivals, wish);
        let mut add = |target: PlainTarget, cost: Cost, proof: Proof| {
            let cost = own.cost + cost + cost_of_change(&target, wish);
            all.push(Candidate { target, cost, proof });
        };
        // The text beside an element in a record is that record's data, so a target with `near` does not keep to it.
        let is_in_record = |scope: &Scope| scope.is_by_key && scope.place == record && own.target.near.is_none();
        let straying = if record.is_some() { weights::OUTSIDE_ITS_RECORD } else { 0 };

        let has_peers = record.is_some_and(|record| !page.structure(record).peers.is_empty());
        let is_own_markup = has_peers && rivals.is_empty() && own.target.has_selector();
        let unshared = if is_own_markup { weights::OWN_TO_ITS_RECORD } else { 0 };

        if rivals.is_empty() {
            add(own.target.clone(), weights::NO_SCOPE + straying, Proof::NoneNeeded);
        }
        for scope in &scopes {
            let has_rival = scope.place.is_some_and(|outer| rivals.iter().any(|&rival| page.holds(outer, rival)));
            if !has_rival {
                let cost = if is_in_record(scope) { scope.cost + unshared } else { scope.cost + straying };
                add(own.target.clone().within(scope.target.clone()), cost, scope.proof.clone());
            }
        }
        // Only the best description gets an `nth`, and only if the survey has all the elements that it fits.
        if !has_counted && page.searched(&own.target, place) == Searched::Wholly {
            has_counted = true;
            let has_words = own.target.name.is_some() || own.target.text.is_some();
            let penalty = if wish.prefers_counting && has_words { weights::COUNTED_BY_WISH } else { weights::COUNTED };
            for (target, cost) in counted(page, place, &own.target, &scopes) {
                add(target, penalty + cost, Proof::WholeTarget);
            }
        }
    }
    all
}

/// The element by its number among those that `own` fits: on the page, and within each scope that the caller gave.
fn counted(page: &SurveyedPage, place: usize, own: &PlainTarget, scopes: &[Scope]) -> Vec<(PlainTarget, Cost)> {
    let mut all = vec![(own.clone(), weights::NO_SCOPE)];
    for scope in scopes.iter().filter(|scope| matches!(scope.proof, Proof::WholeTarget)) {
        all.push((own.clone().within(scope.target.clone()), scope.cost));
    }
    all.retain_mut(|(target, _)| {
        let meant = page.meant(&target.literal(), &Values::new());
        target.nth = meant.iter().position(|&other| other == place).map(|index| (index + 1).into());
        target.nth.is_some() && meant.len() > 1
    });
    all
}

fn cost_of_change(target: &PlainTarget, wish: &Wish<'_>) -> Cost {
    match target.words().map(|words| (wish.steadiness)(words)).max() {
        None | Some(Steadiness::Steady) => 0,
        Some(Steadiness::MayChange) => weights::MAY_CHANGE,
        Some(Steadiness::WillChange) => weights::WILL_CHANGE,
    }
}

/// The record that the target should name, so that it stays with that record when the list has grown.
fn record_to_keep_to(page: &SurveyedPage, place: usize, wish: &Wish<'_>) -> Option<usize> {
    if !wish.keeps_to_record {
        return None;
    }
    // A radio button with no words of its own is known by its card alone.
    let is_bare_radio = page.role(place) == "radio" && by_words(page, place).is_empty();
    let card = || records::card_around(page, place).filter(|_| is_bare_radio);
    let record = records::row_around(page, place).or_else(card).filter(|&record| record != place)?;
    (!has_own_label(page, place, record)).then_some(record)
}

/// Whether a field has a label that no other has. That is its own, even where a plain table lays out the form.
fn has_own_label(page: &SurveyedPage, place: usize, record: usize) -> bool {
    let element = page.element(place);
    let is_input = element.kind != Kind::Other || page.traits(place).tag.starts_with("input");
    let is_in_plain_table = page.role(record) == "row" && records::own_label(page, record, place).is_none();
    // The text beside a checkbox in a row is the row's name.
    let may_use_near = is_in_plain_table && element.role != "checkbox";
    let is_label = |own: &PlainTarget| if own.near.is_some() { may_use_near } else { own.name.is_some() };
    is_input && by_words(page, place).iter().any(|own| is_label(own) && page.is_alone(own, place))
}
