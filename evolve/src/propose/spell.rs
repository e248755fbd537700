//! The ways to write a target for an element, the steadiest first. None spells out a value that differs between cases.

use teachreplay_engine::Template;
use teachreplay_engine::computer::Kind;
use teachreplay_engine::model::Target;
use teachreplay_engine::names::tidy;

use super::scene::{Anchor, Sought};
use crate::page::{RECORDS, SeenPage, is_glyph};
use crate::words::has_words;

/// A longer text is no name that a person would use.
const MAX_NAME: usize = 80;
const MAX_LABEL_WORDS: usize = 6;
const MAX_SPELLINGS: usize = 4;
/// The roles of the parts of a page that stay what they are, whatever data they show.
#[rustfmt::skip]
const AREAS: [&str; 16] = [
    "dialog", "alertdialog", "form", "search", "group", "radiogroup", "menu", "menubar", "toolbar", "tablist", "tabpanel",
    "navigation", "banner", "complementary", "region", "main",
];

/// The targets that mean the element at `place` alone. With `by_record`, each holds an anchor of `sought`.
pub(super) fn spellings(sought: &Sought, page: &SeenPage, place: usize, by_record: bool) -> Vec<Target> {
    let anchors: &[Anchor] = if by_record { &sought.anchors } else { &[] };
    let is_anchored = |target: &Target| {
        let written = target.to_string();
        anchors.is_empty() || anchors.iter().any(|anchor| written.contains(&anchor.template.to_string()))
    };
    let scopes = scopes(sought, anchors, page, place);
    let mut found: Vec<Target> = Vec::new();
    let mut add = |target: Target| {
        let is_new = !found.iter().any(|known| known.to_string() == target.to_string());
        let fits = found.len() < MAX_SPELLINGS
            && is_new
            && is_anchored(&target)
            && page.meant(&target, &sought.values) == [place];
        if fits {
            found.push(target);
        }
        fits
    };
    let within = |own: &Target, scope: &Option<Target>| {
        let mut target = own.clone();
        target.within = scope.clone().map(Box::new);
        target
    };

    let by_words = by_words(sought, page, place);
    for own in &by_words {
        let mut added = 0;
        for scope in &scopes {
            added += usize::from(added < 2 && add(within(own, scope)));
        }
    }
    // An element that has a name is told from its twins by counting, which a reader can follow.
    let has_name = by_words.first().is_some_and(|own| own.name.is_some() || own.text.is_some());
    let by_selectors = by_selectors(page, place);
    let add_counted = |add: &mut dyn FnMut(Target) -> bool| {
        let Some(own) = by_words.first() else { return };
        for scope in &scopes {
            let mut target = within(own, scope);
            target.nth = page.meant(&target, &sought.values).iter().position(|&other| other == place).map(|at| at + 1);
            if target.nth.is_some() && add(target) {
                return;
            }
        }
    };
    if has_name {
        add_counted(&mut add);
    }
    for own in &by_selectors {
        if scopes.iter().take(3).any(|scope| add(within(own, scope))) {
            break;
        }
    }
    if !has_name {
        add_counted(&mut add);
    }
    found
}

/// The descriptions of an element by itself.
fn by_words(sought: &Sought, page: &SeenPage, place: usize) -> Vec<Target> {
    let element = page.element(place);
    let role = if matches!(element.role.as_str(), "generic" | "none") { "" } else { &element.role };
    let bare = Target::named(role, "");
    let with = |set: fn(&mut Target) -> &mut Option<Template>, words: Template| {
        let mut target = bare.clone();
        *set(&mut target) = Some(words);
        target
    };
    let is_field = element.kind != Kind::Other;
    let name = tidy(element.unbadged_name.as_ref().or(element.unstyled_name.as_ref()).unwrap_or(&element.name));
    let text = tidy(&element.text);
    let mut all = Vec::new();
    // Those with a number, or with many words beside a value, are likely to show data.
    let mut doubtful = Vec::new();

    // What is read differs from case to case.
    let is_read = sought.action.as_ref().is_some_and(|action| action.stores().is_some());
    let name_is_read = is_read && name == text;
    let has_name = !name.is_empty()
        && !name_is_read
        && !is_glyph(&name)
        && name.len() <= MAX_NAME
        && !role.is_empty()
        && !RECORDS.contains(&role);
    if has_name {
        let template = sought.references.template(&name);
        let is_label = is_field && !sought.anchors.iter().any(|anchor| has_words(&name, &anchor.text));
        let own_words = template.render(&Default::default());
        let shows_data = own_words.contains(char::is_numeric) && !sought.target.to_string().contains(char::is_numeric);
        if is_label || !template.is_templated() {
            let named = with(|it| &mut it.name, Template::literal(&name));
            if shows_data && !is_label { doubtful.push(named) } else { all.push(named) }
        } else {
            let named = with(|it| &mut it.name, template);
            if shows_data || own_words.split_whitespace().count() > 4 {
                doubtful.push(named)
            } else {
                all.push(named)
            }
            // The value may stand in it by chance.
            doubtful.push(with(|it| &mut it.name, Template::literal(&name)));
        }
    }
    if !is_field {
        for anchor in sought.anchors.iter().filter(|anchor| has_words(&text, &anchor.text)) {
            all.push(with(|it| &mut it.text, anchor.template.clone()));
        }
        let steady: Vec<&str> = text.split(' ').take_while(|word| !word.contains(char::is_numeric)).take(6).collect();
        if all.is_empty()
            && !RECORDS.contains(&role)
            && !is_read
            && steady.iter().any(|word| word.contains(char::is_alphabetic))
        {
            all.push(with(|it| &mut it.text, sought.references.template(&steady.join(" "))));
        }
    }
    if let Some(near) = element.near.as_deref().filter(|near| near.len() <= MAX_NAME && !role.is_empty()) {
        let template = sought.references.template(near);
        let takes_value = is_field || element.checked.is_some() || role == "combobox";
        if takes_value && (template.is_templated() || !near.contains(char::is_numeric)) {
            // A whole sentence is no label.
            let list = if near.split(' ').count() > MAX_LABEL_WORDS { &mut doubtful } else { &mut all };
            list.push(with(|it| &mut it.near, template));
        }
    }
    if all.is_empty() && !role.is_empty() {
        all.push(bare.clone());
    }
    all.extend(doubtful);
    all
}

fn by_selectors(page: &SeenPage, place: usize) -> Vec<Target> {
    let traits = page.traits(place);
    let mut all = Vec::new();
    if let Some(id) = traits.test_id.as_deref().filter(|id| !id.contains(char::is_numeric)) {
        let mut target = Target::default();
        target.test_id = Some(Template::literal(id));
        all.push(target);
    }
    for selector in &traits.selectors {
        let mut target = Target::default();
        target.css = Some(Template::literal(selector));
        all.push(target);
    }
    all
}

/// What the element could be said to be within. `None` stands for no scope.
fn scopes(sought: &Sought, anchors: &[Anchor], page: &SeenPage, place: usize) -> Vec<Option<Target>> {
    let mut scopes = Vec::new();
    let old_scope = sought.target.within.as_deref().cloned();
    if old_scope.is_some() && (!anchors.is_empty() || sought.anchors.is_empty()) {
        scopes.push(old_scope);
    }
    scopes.push(None);
    for anchor in anchors {
        let Some(record) = page.record_showing(place, &anchor.text) else { continue };
        let mut roles = std::iter::once(record).chain(page.around(record)).map(|up| page.role(up));
        for role in roles.find(|role| RECORDS.contains(role)).into_iter().chain([""]) {
            let mut scope = Target::named(role, "");
            scope.text = Some(anchor.template.clone());
            scopes.push(Some(scope));
        }
    }
    for up in page.around(place).filter(|&up| AREAS.contains(&page.role(up))) {
        let name = tidy(&page.element(up).name);
        let mut scope = Target::named(page.role(up), "");
        if page.meant(&scope, &sought.values).len() > 1 {
            if !name.is_empty() && name.len() <= MAX_NAME {
                scope.name = Some(sought.references.template(&name));
            } else if let Some(button) = page.controls().find(|&it| page.holds(up, it) && page.traits(it).submits) {
                scope.text = Some(Template::literal(&tidy(&page.element(button).text)))
                    .filter(|it| !it.is_blank(&sought.values));
            }
        }
        scopes.push(Some(scope));
    }
    scopes
}

/// The best target for an element that a new step works, which keeps to the sought record if it is in that.
pub(super) fn spell_helper(sought: &Sought, page: &SeenPage, place: usize) -> Option<Target> {
    let mut helper = sought.clone();
    helper.action = None;
    // A dialog that names the record is about it anyway.
    let is_alone_above = page.floats(place) && page.twins(place) == 1 && page.dialogs_around(place).next().is_some();
    let by_record = sought.is_in_record(page, place) && !is_alone_above;
    if !by_record || sought.anchors.iter().any(|anchor| has_words(page.label(place), &anchor.text)) {
        helper.target.within = None;
    }
    spellings(&helper, page, place, by_record).into_iter().next()
}
