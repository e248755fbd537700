//! How likely it is that an element is the one that a target used to mean: by its words, its kind and its place.

use std::fmt;

use teachreplay_engine::actions::Action;
use teachreplay_engine::computer::{Element, Kind, RECORD_ROLES};
use teachreplay_engine::matching::family;
use teachreplay_engine::names::has_words;
use teachreplay_engine::risk;

use super::openers::has_a_reason_to_follow;
use super::scene::{Scene, Sought};
use super::weights::{kind, place, rank, search, source};
use super::{factor_if, points_if};
use crate::facts::page::TrialPage;
use crate::facts::watched::Finding;
use crate::facts::words::{CONFIRMERS, RETREATS, Words, says_any};
use crate::patches::candidate::{presses, sets_a_field};

/// The roles of what frames every page of an app.
const PAGE_FRAME: [&str; 3] = ["navigation", "banner", "contentinfo"];

/// An element that could be the sought one.
pub(super) struct Suspect {
    pub place: usize,
    pub score: f64,
    /// The action that the step needs for it, if that is not its own.
    pub action: Option<&'static str>,
    /// What speaks for it most.
    pub why: String,
}

/// How well an element's kind fits a step.
struct Fit {
    action: Option<&'static str>,
    /// 1 for the very kind that the step was taught on.
    degree: f64,
}

/// How alike the words of an element are to the sought ones, and which of its words those are.
pub(super) struct Likeness {
    pub degree: f64,
    basis: Basis,
}

/// What speaks for an element. A part of it is named as in `tooltip`.
#[derive(Clone, Copy)]
enum Basis {
    /// This part of it is like the old target's words.
    OldWords(&'static str),
    /// This part is like the name of the step, or of what it types.
    Hints(&'static str),
    /// It shows the value by which the old target was known.
    Value,
    /// Nothing in its words.
    Kind,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OldWords(part) => write!(f, "its {part} is like the old target's words"),
            Self::Hints(part) => write!(f, "its {part} is like what the skill calls the step or its value"),
            Self::Value => f.write_str("it shows the same value"),
            Self::Kind => f.write_str("no word speaks for it, only its kind and its place"),
        }
    }
}

/// Where the steps around the sought one have their elements.
struct Surroundings {
    previous: Option<usize>,
    next: Option<usize>,
    taken: Vec<usize>,
    /// Whether the step before has set a field, so that this one may well send the form.
    follows_field: bool,
}

impl Scene<'_> {
    /// The elements of `page`, or those `among` some places, that could be the sought one, best first.
    pub(super) fn suspects(&self, sought: &Sought, page: &TrialPage, among: Option<&[usize]>) -> Vec<Suspect> {
        let places: Vec<usize> = among.map_or_else(|| page.shown().collect(), <[usize]>::to_vec);
        let around = self.surroundings(sought, page);
        let sets = sought.action.as_ref().is_some_and(sets_a_field);
        let has_new_layer = among.is_none() && self.goes_on_in_a_layer(sought.at, page);
        let mut fitting = Vec::new();
        for place in places {
            let Some(fit) = fit(sought, page, place) else { continue };
            // What an opener has revealed belongs to the record that the opener is in.
            let is_astray = among.is_none() && !sought.anchors.is_empty() && !sought.is_in_record(page, place);
            let is_taken = around.taken.contains(&place);
            // Nothing would say in which row it is to act.
            let names_no_row = sought.anchors.is_empty() && sought.target.nth.is_none() && among.is_none();
            let is_any_rows = names_no_row && sought.action.as_ref().is_some_and(presses) && page.is_in_each_row(place);
            if (is_astray && sought.needs_record()) || is_any_rows || (is_taken && sets) || page.leaves_the_app(place) {
                continue;
            }
            let is_behind = has_new_layer && !page.floats(place);
            let mut factor = factor_if(is_astray, rank::OUTSIDE_ITS_RECORD);
            factor *= factor_if(is_taken, rank::ANOTHER_STEPS_TARGET);
            factor *= factor_if(is_behind, rank::BEHIND_A_NEW_LAYER);
            fitting.push((place, fit, factor));
        }
        // The fewer there are to choose from, the likelier each is.
        let for_being_few = rank::BEING_FEW / fitting.len().max(1) as f64;
        let risky_word = sought.words.iter().find(|word| risk::red_line(word).is_some());
        let risky_word = risky_word.filter(|_| sought.target.name.is_none() || !sought.words.has_any(&CONFIRMERS));
        let is_a_press = sought.action.as_ref().is_some_and(presses);
        let most = if sought.is_faceless() && is_a_press { rank::MOST_FOR_A_FACELESS_PRESS } else { rank::MOST };
        let mut suspects = Vec::new();
        for (place, fit, factor) in fitting {
            let likeness = likeness(sought, page, place);
            let for_its_place = self.place_score(sought, &around, page, place, among.is_some());
            let mut score = rank::FITTING_THE_STEP + for_being_few;
            score += rank::WORDS * likeness.degree;
            score += rank::PLACE * for_its_place;
            score *= fit.degree;
            let mut why = match likeness.basis {
                _ if likeness.degree < rank::ALIKE => Basis::Kind.to_string(),
                basis => basis.to_string(),
            };
            if let Some(kept) = sought.fingerprint.as_ref().and_then(|it| super::fingerprint::likeness(it, page, place))
            {
                if kept > score {
                    why = format!("it has {:.0}% of what the old target had when the skill last passed", kept * 100.0);
                }
                score += rank::FINGERPRINT_LEAD * (kept - score).max(0.0);
                score += rank::FINGERPRINT * (kept - rank::EVEN_FINGERPRINT);
            }
            let leads_away = says_any(page.label(place), &RETREATS) && likeness.degree < rank::MAY_BE_A_RETREAT;
            // What deletes is not renamed to something that says nothing of it.
            let has_to_say_so =
                |word: &&str| likeness.degree < rank::ALIKE || risk::red_line(word) == risk::red_line("delete");
            let is_unlike_a_risk = risky_word.filter(has_to_say_so).is_some_and(|word| !speaks_of(word, page, place));
            score *= factor * factor_if(is_unlike_a_risk, rank::UNLIKE_A_RISK);
            let is_a_stab = likeness.degree < rank::ALIKE && self.is_link_that_may_write(sought, page, place);
            if score >= rank::LEAST && !leads_away && !is_a_stab {
                suspects.push(Suspect { place, score: score.min(most), action: fit.action, why });
            }
        }
        suspects.sort_by(|a, b| b.score.total_cmp(&a.score));
        suspects
    }

    /// Whether it is a link that there is no reason to follow, and that stands where one would write: in the place of the
    /// last action, or with a query that may name a record.
    fn is_link_that_may_write(&self, sought: &Sought, page: &TrialPage, place: usize) -> bool {
        if !page.navigates(place) || sought.fingerprint.is_some() || sought.is_in_record(page, place) {
            return false;
        }
        let is_last = self.version.last_action_before(self.version.steps.len()) == Some(sought.at);
        let has_a_query = page.traits(place).address.as_deref().is_some_and(|address| address.contains('?'));
        let is_pressed = sought.action.as_ref().is_some_and(presses) && !sought.words.is_empty();
        is_pressed
            && (is_last || has_a_query)
            && !has_a_reason_to_follow(self, sought, &self.record_of(sought), page, place)
    }

    /// The score of the likeliest element; 1 where the old target itself fits one that was revealed.
    pub fn best_score(&self, sought: &Sought, page: &TrialPage, among: Option<&[usize]>) -> f64 {
        if let (Some(among), [place]) = (among, &page.meant(&sought.target, &sought.values)[..])
            && among.contains(place)
        {
            return 1.0;
        }
        self.suspects(sought, page, among).first().map_or(0.0, |suspect| suspect.score)
    }

    /// Whether one gesture has revealed the very target of the step after the one that failed.
    pub fn opens_the_next_target(&self, finding: &Finding) -> bool {
        let next = self.version.next_with_target(self.failed).and_then(|next| self.only_place(next, &finding.page));
        let is_an_opener = self.failed_action().is_some_and(|action| presses(action) || action.name() == "hover");
        is_an_opener && finding.way.len() == 1 && next.is_some_and(|place| finding.revealed.contains(&place))
    }

    /// Whether the step at `guess` has led to what the step that failed is likely to mean: it has brought that up, or
    /// has worked in the same form or dialog.
    pub fn is_led_to_by(&self, guess: usize) -> bool {
        let (Some(sought), Some(earlier)) = (self.sought(self.failed), self.seen.before(guess)) else { return false };
        let page = self.page;
        let Some(best) = self.suspects(&sought, page, None).into_iter().next().filter(|it| it.score >= search::LIKELY)
        else {
            return false;
        };
        let shares_a_form = |own: usize| {
            let is_in_dialog = |dialog: &Element| page.element(best.place).ancestors.contains(&dialog.handle);
            let form = page.traits(own).form;
            (form.is_some() && form == page.traits(best.place).form) || page.dialogs_around(own).any(is_in_dialog)
        };
        match sets_a_field(&self.step(guess).action) {
            true => self.seen.place_acted_on(guess, page).is_some_and(shares_a_form),
            false => page.is_new(best.place, earlier),
        }
    }

    fn surroundings(&self, sought: &Sought, page: &TrialPage) -> Surroundings {
        let count = self.version.steps.len();
        let earlier = (0..sought.at.min(count)).rev().take(3);
        Surroundings {
            previous: earlier.into_iter().find_map(|at| self.only_place(at, page)),
            next: (sought.at + 1..count).take(3).find_map(|at| self.only_place(at, page)),
            taken: if sought.action.is_some() { self.taken_places(sought.at, page) } else { Vec::new() },
            follows_field: self
                .version
                .last_action_before(sought.at)
                .is_some_and(|at| sets_a_field(&self.step(at).action)),
        }
    }

    /// How well an element's place fits that of the step among the others, from 0 to 1.
    fn place_score(
        &self,
        sought: &Sought,
        around: &Surroundings,
        page: &TrialPage,
        place: usize,
        is_revealed: bool,
    ) -> f64 {
        let traits = page.traits(place);
        let mut score = place::ANYWHERE;
        let is_between = around.previous.is_none_or(|it| it < place) && around.next.is_none_or(|it| place < it);
        if let Some(neighbour) = around.previous.or(around.next) {
            let between = place.min(neighbour)..place.max(neighbour);
            let controls_between = between.filter(|&other| page.is_shown(other) && page.is_control(other)).count();
            score += points_if(is_between, place::BETWEEN_ITS_NEIGHBOURS)
                + place::CLOSE_TO_A_NEIGHBOUR / controls_between.max(1) as f64;
            let shares_a_form = traits.form.is_some() && traits.form == page.traits(neighbour).form;
            score += points_if(shares_a_form, place::IN_THE_SAME_FORM);
            score += points_if(shares_a_form && traits.submits && around.follows_field, place::SENDS_THAT_FORM);
        }
        let is_new = is_revealed || self.came_with_last_press(sought.at, page, place);
        score += points_if(is_new, place::NEW) + points_if(is_new && page.floats(place), place::NEW_ABOVE_THE_PAGE);
        let answers = sought.words.has_any(&CONFIRMERS) && is_new && (traits.submits || page.floats(place));
        score += points_if(answers, place::ANSWERS_A_QUESTION);
        score += points_if(!sought.anchors.is_empty() && sought.is_in_record(page, place), place::IN_ITS_RECORD);
        if let Some(scope) = sought.target.within.as_deref().filter(|_| sought.anchors.is_empty()) {
            score += points_if(
                page.meant(scope, &sought.values).iter().any(|&up| page.holds(up, place)),
                place::IN_THE_OLD_SCOPE,
            );
        }
        let is_one_of_many = page.twins(place) > 2 && sought.anchors.is_empty() && sought.target.nth.is_none();
        let is_frame = page.is_within(place, &PAGE_FRAME) && sought.role != "link" && !is_new;
        score.min(1.0) * factor_if(is_one_of_many, place::ONE_OF_MANY) * factor_if(is_frame, place::IN_THE_PAGES_FRAME)
    }
}

/// How alike an element's words are to those of the sought one, from 0 to 1.
pub(super) fn likeness(sought: &Sought, page: &TrialPage, place: usize) -> Likeness {
    let (element, traits) = (page.element(place), page.traits(place));
    let values = Words::of_all(sought.anchors.iter().map(|anchor| &anchor.text));
    let spoken = |text: &str| Words::of(text).without(&values);
    let name = spoken(page.label(place));
    let path =
        traits.address.as_deref().and_then(|address| url::Url::parse(address).ok()).filter(|_| page.navigates(place));
    let path = path.map(|url| format!("{} {}", url.path(), url.fragment().unwrap_or_default())).unwrap_or_default();

    let compare = |wanted: &Words| {
        let best_of = |texts: &[String]| texts.iter().map(|text| wanted.likeness(&spoken(text))).fold(0.0, f64::max);
        let mut sources = [
            (wanted.likeness(&name), "name"),
            (source::LABEL * wanted.likeness(&spoken(element.near.as_deref().unwrap_or_default())), "label"),
            (source::TOOLTIP * best_of(&traits.descriptions), "tooltip or placeholder"),
            (source::ID * best_of(&traits.identifiers), "id"),
            (source::ADDRESS * wanted.found_in(&spoken(&path)), "address"),
            (source::ICON * wanted.found_in(&Words::of_all(&traits.classes)), "icon"),
        ];
        // The text beside a button says what it is near, and little of what it does.
        if element.kind == Kind::Other && element.checked.is_none() && sought.target.near.is_none() {
            sources[1].0 *= source::BESIDE_A_BUTTON;
        }
        sources.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(best, source), (second, _), ..] = sources;
        (best + (1.0 - best) * source::SECOND_BEST * second, source)
    };
    let (by_hints, hinted_part) = compare(&sought.hints);
    let of_hints = if by_hints >= rank::ALIKE { Basis::Hints(hinted_part) } else { Basis::Kind };
    let shows_value = sought.anchors.iter().any(|anchor| has_words(page.label(place), &anchor.text));
    let was_named = sought.target.name.is_some() || sought.target.text.is_some();
    if shows_value && !was_named && sought.action.as_ref().is_some_and(sets_a_field) {
        return Likeness { degree: source::NAMED_BY_THE_VALUE, basis: Basis::Value };
    }
    if sought.words.is_empty() {
        // It was known by a value alone, or by its role alone.
        if shows_value && was_named {
            let degree = source::SHOWS_THE_VALUE + source::SHOWS_LITTLE_ELSE / (1 + name.iter().count()) as f64;
            return Likeness { degree, basis: Basis::Value };
        }
        return Likeness { degree: source::NO_WORDS_TO_COMPARE + source::HINTS_ALONE * by_hints, basis: of_hints };
    }
    let (by_words, part) = compare(&sought.words);
    let basis = if by_words >= rank::ALIKE { Basis::OldWords(part) } else { of_hints };
    Likeness { degree: by_words + (1.0 - by_words) * source::HINTS * by_hints, basis }
}

/// Whether an element has a risky `word`, one like it, or an icon or address with the same risk. One with no name may.
fn speaks_of(word: &str, page: &TrialPage, place: usize) -> bool {
    let (name, traits) = (page.label(place), page.traits(place));
    let words = Words::of(name).and(&Words::of_all(&traits.descriptions));
    let mut markup = traits.classes.iter().chain(&traits.address);
    let has_its_risk = words.iter().any(|own| risk::red_line(own) == risk::red_line(word))
        || markup.any(|it| risk::red_line_in_markup(it) == risk::red_line(word));
    words.is_empty() || has_its_risk || Words::of(word).found_in(&words) > 0.0
}

fn fit(sought: &Sought, page: &TrialPage, place: usize) -> Option<Fit> {
    let element = page.element(place);
    let role = element.role.as_str();
    let as_it_is = |degree: f64| Some(Fit { action: None, degree });
    let as_a = |action: &'static str, degree: f64| Some(Fit { action: Some(action), degree });
    let takes_text = matches!(element.kind, Kind::Field | Kind::Editor);
    let is_list =
        element.kind == Kind::Select || matches!(role, "listbox" | "radiogroup") || (role == "combobox" && !takes_text);
    let is_box = matches!(role, "checkbox" | "switch" | "radio" | "menuitemcheckbox" | "menuitemradio");
    let is_pressed = page.is_control(place) && element.kind == Kind::Other && !is_list;
    let same_role = if role == sought.role { 1.0 } else { kind::RELATED_ROLE };
    match &sought.action {
        Some(Action::Fill(_) | Action::Type(_)) if takes_text && !element.read_only && !element.disabled => {
            let about = sought.words.clone().and(&sought.hints);
            let wants_password = about.found_in(&Words::of("password")) > 0.0 || about.has_any(&["key", "pin", "code"]);
            let says_so = Words::of(page.label(place)).has_any(&["search", "filter"]);
            let searches = role == "searchbox" || page.is_within(place, &["search"]) || says_so;
            let is_search = searches && sought.role != "searchbox" && !about.has_any(&["search", "filter"]);
            as_it_is(
                factor_if(element.password && !wants_password && !about.is_empty(), kind::UNASKED_PASSWORD)
                    * factor_if(is_search, kind::UNASKED_SEARCH),
            )
        }
        Some(Action::Fill(_)) if is_list => as_a("select", kind::LIST_FOR_FIELD),
        Some(Action::Fill(_)) if role == "slider" => as_it_is(kind::SLIDER_FOR_FIELD),
        Some(Action::Fill(_) | Action::Type(_)) => None,
        Some(Action::Select(_)) if is_list || role == "combobox" => as_it_is(1.0),
        Some(Action::Select(select)) if takes_text && select.labels.len() == 1 => as_a("fill", kind::FIELD_FOR_LIST),
        Some(Action::Select(_)) if is_pressed && !is_box && !page.navigates(place) => {
            as_it_is(if page.traits(place).opens { kind::OPENER_FOR_LIST } else { kind::BUTTON_FOR_LIST })
        }
        Some(Action::Select(_)) => None,
        Some(Action::Check(_) | Action::Uncheck(_)) if element.checked.is_some() => as_it_is(1.0),
        Some(Action::Check(_) | Action::Uncheck(_)) if is_pressed => as_a("click", kind::BUTTON_FOR_BOX),
        Some(Action::Check(_) | Action::Uncheck(_)) => None,
        Some(Action::Upload(_)) if element.kind == Kind::File => as_it_is(1.0),
        Some(Action::Upload(_)) => {
            as_it_is(kind::BUTTON_FOR_FILE_INPUT).filter(|_| is_pressed && !page.navigates(place))
        }
        Some(Action::Press(_)) => as_it_is(same_role).filter(|_| role == sought.role || takes_text),
        Some(Action::Click(_) | Action::DoubleClick(_)) if role != sought.role => match () {
            _ if is_box => as_it_is(kind::BOX_FOR_BUTTON),
            _ if is_pressed => as_it_is(same_role * factor_if(element.disabled, kind::DISABLED)),
            _ if is_list => as_it_is(kind::LIST_FOR_BUTTON),
            _ if sought.role.is_empty() && sought.words.likeness(&Words::of(page.label(place))) > kind::SAME_TEXT => {
                as_it_is(kind::TEXT_FOR_TEXT)
            }
            _ if family(&sought.role).contains(&role) => as_it_is(same_role),
            // A name in a list is often worked through a handler on the list.
            _ => as_it_is(kind::NAME_IN_A_LIST).filter(|_| shows_only_an_anchor(sought, page, place)),
        },
        _ if role == sought.role || family(&sought.role).contains(&role) => as_it_is(same_role),
        _ if RECORD_ROLES.contains(&role) && RECORD_ROLES.contains(&sought.role.as_str()) => {
            as_it_is(kind::RECORD_FOR_RECORD)
        }
        _ => {
            as_it_is(kind::ANYTHING_LABELLED).filter(|_| !page.label(place).is_empty() && page.label(place).len() < 100)
        }
    }
}

fn shows_only_an_anchor(sought: &Sought, page: &TrialPage, place: usize) -> bool {
    sought.words.is_empty() && sought.anchors.iter().any(|anchor| page.holders_of(&anchor.text).contains(&place))
}
