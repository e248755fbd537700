//! Which element a target means. Exact first; decoration is tolerated; nothing else is.

mod record;

pub(crate) use record::{KnownRecord, own_words};

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::computer::{Element, Filter, Handle, Kind, Query};
use crate::names::{Meaning, quoted, tidy, whole_words};
use crate::template::Piece;
use crate::terms::Target;
use crate::tokens::count_whole;
use crate::{Template, Values};

const PRESSED: &[&str] = &["button", "link", "menuitem"];
pub(crate) const TYPED: &[&str] = &["textbox", "searchbox", "spinbutton", "combobox"];

/// A target with its values in place.
#[derive(Debug)]
pub struct Wanted {
    /// Outermost first.
    levels: Vec<Level>,
    description: String,
    with_text: bool,
    /// Which of its texts has no value, if one has none. It then matches nothing.
    blank: Option<String>,
}

#[derive(Debug)]
struct Level {
    role: Option<String>,
    name: Option<Words>,
    text: Option<Words>,
    near: Option<Words>,
    nth: Option<usize>,
    css: Option<String>,
    test_id: Option<String>,
    /// The one element that it means, among those that fit the rest.
    record: Option<KnownRecord>,
}

#[derive(Debug)]
struct Words {
    text: String,
    /// What came from a value is data, and has no decoration.
    templated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Decorated,
    No,
}

/// The elements that a target can mean.
#[derive(Debug, Default)]
pub struct Matches<'a> {
    /// In page order.
    pub elements: Vec<&'a Element>,
    /// How the page differs from the target, where only decoration let them match.
    pub drift: Option<String>,
    /// The elements that a `within` could mean, where it names one thing and the page has several.
    pub rival_scopes: Vec<&'a Element>,
}

impl<'a> Matches<'a> {
    /// The element, if the target means exactly one.
    pub fn only(&self) -> Option<&'a Element> {
        match self.elements[..] {
            [only] if self.rival_scopes.is_empty() => Some(only),
            _ => None,
        }
    }
}

impl Words {
    fn new(template: &Template, values: &Values) -> Self {
        Self { text: tidy(&template.render(values)), templated: template.is_templated() }
    }

    fn fit(&self, found: &str) -> Fit {
        if tidy(found) == self.text {
            Fit::Exact
        } else if !self.templated && Meaning::of(&self.text).is_met_by(&Meaning::of(found)) {
            Fit::Decorated
        } else {
            Fit::No
        }
    }

    fn fit_name(&self, element: &Element) -> Fit {
        let fit = element.unstyled_name.iter().chain([&element.name]).map(|name| self.fit(name)).min();
        match (fit, &element.unbadged_name) {
            (Some(Fit::No), Some(name)) if !self.templated => self.fit(name).max(Fit::Decorated),
            _ => fit.unwrap_or(Fit::No),
        }
    }

    fn fit_text(&self, found: &str) -> Fit {
        if self.occurrences(found, Fit::Exact) > 0 {
            Fit::Exact
        } else if !self.templated && self.occurrences(found, Fit::Decorated) > 0 {
            Fit::Decorated
        } else {
            Fit::No
        }
    }

    fn occurrences(&self, found: &str, fit: Fit) -> usize {
        let fold = |text: &str| match fit {
            Fit::Exact => tidy(text),
            _ => tidy(text).to_lowercase().replace(['‘', '’'], "'").replace(['“', '”'], "\""),
        };
        count_whole(&fold(found), &fold(&self.text))
    }
}

/// Says that `template` has only blank values, if so. `Order {{n}}` without its `n` would fit every order.
pub(crate) fn blank_in(template: &Template, values: &Values) -> Option<String> {
    let has_value =
        template.pieces(values).any(|piece| matches!(piece, Piece::Value(value) if !tidy(&value).is_empty()));
    let blank = !template.names().is_empty() && !has_value;
    blank.then(|| format!("the value in {} is blank", quoted(&template.to_string())))
}

/// The roles that may stand in for `role`.
pub fn family(role: &str) -> &'static [&'static str] {
    [PRESSED, TYPED].into_iter().find(|family| family.contains(&role)).unwrap_or_default()
}

impl Level {
    fn has_selector(&self) -> bool {
        self.css.is_some() || self.test_id.is_some()
    }

    fn fit(&self, element: &Element) -> Fit {
        let role = self.role.as_deref().map(|role| {
            let related = family(role).contains(&element.role.as_str());
            if role == element.role {
                Fit::Exact
            } else if related && (element.role != "combobox" || element.kind == Kind::Field) {
                Fit::Decorated
            } else {
                Fit::No
            }
        });
        if role == Some(Fit::No) {
            return Fit::No;
        }
        let name = self.name.as_ref().map(|name| name.fit_name(element));
        let text = self.text.as_ref().map(|text| text.fit_text(&element.text));
        let near = self.near.as_ref().map(|near| element.near.as_deref().map_or(Fit::No, |found| near.fit(found)));
        // The page reports only what fits the selectors.
        let selectors = self.has_selector().then_some(Fit::Exact);
        [role, name, text, near, selectors].into_iter().flatten().max().unwrap_or(Fit::No)
    }

    /// The `nth` of the `best` elements. If counting their decorated twins too would pick another, it gives both.
    /// On a page with `Delete…`, `Delete`, `Delete`, the second `Delete` could be either of the last two.
    fn pick_nth<'a>(&self, nth: usize, best: &[&'a Element], fits: &[(Fit, &'a Element)]) -> Vec<&'a Element> {
        let Some(&picked) = best.get(nth - 1) else { return Vec::new() };
        // With a role alone, the rest of its family are other things, and no twins.
        if self.name.is_none() && self.text.is_none() && self.near.is_none() {
            return vec![picked];
        }
        let mut twins: Vec<&Element> = fits.iter().filter(|(fit, _)| *fit != Fit::No).map(|(_, it)| *it).collect();
        self.drop_wrappers(&mut twins, Fit::Decorated);
        match twins.get(nth - 1) {
            Some(&other) if other.handle != picked.handle => vec![other, picked],
            _ => vec![picked],
        }
    }

    /// Text, and a name taken from text, belong to every element around them too: those are not meant.
    /// A wrapper stays if it shows the text more often than the elements inside it do, as in `<p>Paid <b>Paid</b></p>`.
    fn drop_wrappers(&self, elements: &mut Vec<&Element>, fit: Fit) {
        if elements.len() < 2 || (self.text.is_none() && (self.role.is_some() || self.has_selector())) {
            return;
        }
        let weight = |element: &Element| self.text.as_ref().map_or(1, |text| text.occurrences(&element.text, fit));
        let present: HashSet<Handle> = elements.iter().map(|element| element.handle).collect();
        let mut inside: HashMap<Handle, usize> = HashMap::new();
        for element in elements.iter() {
            if let Some(parent) = element.ancestors.iter().find(|ancestor| present.contains(ancestor)) {
                *inside.entry(*parent).or_default() += weight(element);
            }
        }
        elements.retain(|element| inside.get(&element.handle).is_none_or(|inner| weight(element) > *inner));
    }
}

impl Wanted {
    /// Puts `values` into `target`.
    pub fn of(target: &Target, values: &Values) -> Self {
        let mut wanted =
            Self { levels: Vec::new(), description: target.describe(values), with_text: false, blank: None };
        wanted.add_levels(target, values);
        wanted
    }

    fn add_levels(&mut self, target: &Target, values: &Values) {
        if let Some(name) = &target.record {
            return self.add_record(name, values);
        }
        if let Some(outer) = &target.within {
            self.add_levels(outer, values);
        }
        let texts = [&target.role, &target.name, &target.text, &target.near, &target.test_id, &target.css];
        let nth = target.nth.as_ref().map(|nth| nth.get(1, values)).transpose();
        if let Some(why) = texts.into_iter().flatten().find_map(|text| blank_in(text, values)).or(nth.clone().err()) {
            self.blank = Some(why);
        }
        let words = |template: &Option<Template>| template.as_ref().map(|template| Words::new(template, values));
        self.levels.push(Level {
            role: target.role.as_ref().map(|role| role.render(values)).map(|role| match role.as_str() {
                "image" => "img".into(),
                _ => role,
            }),
            name: words(&target.name),
            text: words(&target.text),
            near: words(&target.near),
            nth: nth.unwrap_or_default(),
            css: target.css.as_ref().map(|css| css.render_css(values)),
            test_id: target.test_id.as_ref().map(|id| id.render(values)),
            record: None,
        });
    }

    fn add_record(&mut self, name: &str, values: &Values) {
        let Some(record) = KnownRecord::named(name, values) else {
            self.add_levels(&Target::named("row", ""), values);
            self.blank = Some(format!("no round has a record `{name}`"));
            return;
        };
        self.add_levels(&record.kind.literal(), values);
        if let Some(level) = self.levels.last_mut() {
            level.record = Some(record);
        }
    }

    /// Says which value is blank, if the target rests on one that is.
    pub(crate) fn blank(&self) -> Option<&str> {
        self.blank.as_deref()
    }

    /// Has the page report the element's text, even if the target says nothing of it.
    #[must_use]
    pub fn with_text(self) -> Self {
        Self { with_text: true, ..self }
    }

    /// What to ask the page for.
    pub fn query(&self) -> Query {
        let filter = |level: &Level| Filter {
            roles: match level.role.as_deref().map(|role| (role, family(role))) {
                Some((role, [])) => vec![role.into()],
                Some((_, family)) => family.iter().map(|role| role.to_string()).collect(),
                None => Vec::new(),
            },
            name: level.name.as_ref().map(|name| match name.templated {
                true => name.text.clone(),
                false => Meaning::of(&name.text).words,
            }),
            text: level.text.as_ref().map(|text| text.text.clone()).or(level.record.as_ref().map(|_| String::new())),
            near: level.near.is_some(),
            css: level.css.clone(),
            test_id: level.test_id.clone(),
            ..Filter::default()
        };
        let mut query: Query = self.levels.iter().map(filter).collect();
        if let Some(last) = query.last_mut().filter(|_| self.with_text) {
            last.text.get_or_insert_default();
        }
        query
    }

    /// Whether the target could mean `element`, wherever that stands.
    pub(crate) fn could_mean(&self, element: &Element) -> bool {
        self.levels.last().is_some_and(|level| level.fit(element) != Fit::No)
    }

    /// Whether an icon or a count tells the name of `element` from the one that is wanted.
    pub(crate) fn differs_in_signs(&self, element: &Element) -> bool {
        let Some(name) = self.levels.last().and_then(|level| level.name.as_ref()) else { return false };
        let has_same_signs = Meaning::of(&name.text).has_signs_of(&Meaning::of(&element.name));
        name.fit_name(element) != Fit::Exact && (!has_same_signs || element.unbadged_name.is_some())
    }

    /// The elements that its `within` means.
    pub(crate) fn scopes<'a>(&self, found: &'a [Vec<Element>]) -> Vec<&'a Element> {
        self.matches(&found[..found.len().min(self.levels.len() - 1)]).elements
    }

    /// Whether it has a `within`, which means nothing.
    pub(crate) fn lacks_its_scope(&self, found: &[Vec<Element>]) -> bool {
        self.levels.len() > 1 && self.scopes(found).is_empty()
    }

    /// Chooses among what the page found for [`Self::query`].
    pub fn matches<'a, E: Borrow<Element>>(&self, found: &'a [Vec<E>]) -> Matches<'a> {
        let mut matches = Matches::default();
        if self.blank.is_some() {
            return matches;
        }
        for (depth, (level, candidates)) in self.levels.iter().zip(found).enumerate() {
            let scope: HashSet<Handle> = matches.elements.iter().map(|element| element.handle).collect();
            let in_scope = |element: &&Element| depth == 0 || element.ancestors.iter().any(|up| scope.contains(up));
            let fits: Vec<_> = candidates
                .iter()
                .map(E::borrow)
                .filter(in_scope)
                .map(|element| (level.fit(element), element))
                .collect();
            let best = fits.iter().map(|(fit, _)| *fit).min().unwrap_or(Fit::No);
            let mut elements: Vec<&Element> =
                fits.iter().filter(|(fit, _)| *fit == best && best != Fit::No).map(|(_, element)| *element).collect();
            level.drop_wrappers(&mut elements, best);
            if let Some(nth) = level.nth {
                elements = level.pick_nth(nth, &elements, &fits);
            }
            if let Some(record) = &level.record {
                elements = Vec::from_iter(record.among(&elements));
            }
            let Some(first) = elements.first() else { return Matches::default() };
            if best == Fit::Decorated {
                matches.drift = Some(format!("{} is now {}", self.description, Candidate::from(*first)));
            }
            let names_one = level.name.is_some() || level.text.is_some() || level.nth.is_some();
            if depth + 1 < self.levels.len() && names_one && elements.len() > 1 {
                matches.rival_scopes.clone_from(&elements);
            }
            matches.elements = elements;
        }
        matches
    }

    /// The elements of `outline` that are most like this target, best first. `suspicion` adds to the score of each.
    pub fn nearest<'a>(&self, outline: &'a [Element], suspicion: impl Fn(&Element) -> f64) -> Vec<&'a Element> {
        let Some(level) = self.levels.last() else { return Vec::new() };
        let words = [&level.name, &level.near, &level.text].into_iter().flatten().next();
        let wanted = words.map(|words| Meaning::of(&words.text).words).unwrap_or_default();
        let score = |element: &Element| {
            let role = match level.role.as_deref() {
                Some(role) if role == element.role => 0.75,
                Some(role) if family(role).contains(&element.role.as_str()) => 0.25,
                // A container only repeats the text of what is in it.
                _ if element.name.is_empty() && element.near.is_none() && level.text.is_none() => -1.0,
                _ => 0.0,
            };
            let alike = role + likeness(&wanted, &Meaning::of(element.label()).words);
            // Its place alone makes nothing a near miss.
            if alike >= 0.25 { alike + suspicion(element) } else { alike }
        };
        let mut scored: Vec<_> = outline.iter().map(|element| (score(element), element)).collect();
        scored.retain(|(score, _)| *score >= 0.5);
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = HashSet::new();
        scored.into_iter().map(|(_, it)| it).filter(|it| seen.insert((&it.role, it.label()))).take(3).collect()
    }

    /// Whether the page lacks even the target's `within`.
    pub fn missing_scope(&self, found: &[Vec<Element>]) -> bool {
        self.levels.len() > 1 && self.scopes(found).is_empty()
    }
}

impl std::fmt::Display for Wanted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.description)
    }
}

/// How alike two names are, from 0 to 1. It only ever orders hints: replay does not act on it.
pub fn likeness(a: &str, b: &str) -> f64 {
    let (a, b): (String, String) = (a.chars().take(200).collect(), b.chars().take(200).collect());
    let contained = whole_words(&a, &b).chain(whole_words(&b, &a)).next().is_some();
    strsim::sorensen_dice(&a, &b).max(if contained { 0.6 } else { 0.0 })
}

impl Element {
    /// What a person would call it: its name, else the text beside it, else its own text.
    pub fn label(&self) -> &str {
        [Some(&self.name), self.near.as_ref()].into_iter().flatten().find(|it| !it.is_empty()).unwrap_or(&self.text)
    }
}

/// An element, as a report names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Candidate {
    /// Its ARIA role.
    pub role: String,
    /// Its name, or the text that stands for one.
    pub name: String,
    /// A target for it, where its role and name would not do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

impl From<&Element> for Candidate {
    fn from(element: &Element) -> Self {
        let near = element.near.as_deref().filter(|_| element.name.is_empty());
        let target = near
            .map(|near| Target { near: Some(Template::literal(near)), ..Target::named(&element.role, "") }.to_string());
        Self { role: element.role.clone(), name: tidy(element.label()), target }
    }
}

impl std::fmt::Display for Candidate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.target {
            Some(target) => f.write_str(target),
            None if self.name.is_empty() => f.write_str(&self.role),
            None => write!(f, "{} {}", self.role, quoted(&self.name)),
        }
    }
}
