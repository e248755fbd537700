//! The reverse of matching: the plainest target that means one element of a page, and no other.

use crate::computer::Element;
use crate::matching::Wanted;
use crate::names::tidy;
use crate::terms::Target;
use crate::{Template, Values};

/// A longer text is no name that a person would use.
const MAX_TEXT: usize = 80;
/// The roles whose name is all their text, which says more than is needed to tell them apart.
const RECORDS: [&str; 4] = ["row", "listitem", "article", "cell"];

/// Whether `target` means `element` and nothing else among `page`, exactly but for its badge.
pub fn means(target: &Target, element: &Element, page: &[Element]) -> bool {
    let mut levels = vec![page; target.chain().count()];
    // A `within` that is text alone means the plain container of a record, not the element that has the text.
    let cards: Vec<Element> =
        page.iter().filter(|_| target.within.is_some()).filter(|it| it.role == "generic").cloned().collect();
    if target.within.as_ref().is_some_and(|scope| scope.role.is_none()) {
        levels[0] = &cards;
    }
    let matches = Wanted::of(target, &Values::new()).matches(&levels);
    let exact = matches.drift.is_none() || element.unbadged_name.is_some();
    exact && matches.only().is_some_and(|only| only.handle == element.handle)
}

/// The target for `element`: by itself if that is enough, else `near` its label, else `within` something around it,
/// and by its number only if nothing else will do. `page` has to hold every element that it could be taken for, and
/// those around them. `None` if even that does not single it out.
pub fn locate(element: &Element, page: &[Element]) -> Option<Target> {
    let own = descriptions(element, page);
    let mut scoped = element
        .ancestors
        .iter()
        .filter_map(|up| page.iter().find(|it| it.handle == *up && !it.role.ends_with("cell")))
        .flat_map(|up| {
            let scopes = descriptions(up, page).into_iter().filter(|scope| scope.near.is_none());
            // A bare role is a scope only where the page has one of it.
            let scopes: Vec<Target> = scopes.filter(|scope| scope.role.is_none() || means(scope, up, page)).collect();
            let inner = own.iter().filter(|target| target.near.is_none() || element.name.is_empty());
            inner.flat_map(move |target| {
                scopes.clone().into_iter().map(|scope| Target { within: Some(Box::new(scope)), ..target.clone() })
            })
        });
    let counted = || {
        let first = own.first()?;
        let levels = [page];
        let all = Wanted::of(first, &Values::new()).matches(&levels).elements;
        let nth = 1 + all.iter().position(|it| it.handle == element.handle)?;
        Some(Target { nth: Some(nth), ..first.clone() })
    };
    let plain =
        own.iter().find(|target| (target.near.is_none() || element.name.is_empty()) && means(target, element, page));
    let by_label = || own.iter().find(|target| means(target, element, page)).cloned();
    plain.cloned().or_else(|| scoped.find(|target| means(target, element, page))).or_else(by_label).or_else(counted)
}

/// The ways to describe an element by itself, best first.
fn descriptions(element: &Element, page: &[Element]) -> Vec<Target> {
    let literal = |text: &str| Some(Template::literal(text));
    let role = Target::named(if element.role == "generic" { "" } else { &element.role }, "");
    let name = tidy(element.unbadged_name.as_ref().or(element.unstyled_name.as_ref()).unwrap_or(&element.name));
    let record = RECORDS.contains(&element.role.as_str());
    let mut all = Vec::new();
    if !name.is_empty() && !record {
        all.push(Target { name: literal(&name), ..role.clone() });
        // The count of a badge will change, so it is a part of the name only where nothing else tells two apart.
        if element.unbadged_name.is_some() {
            all.push(Target { name: literal(&tidy(&element.name)), ..role.clone() });
        }
    }
    if let Some(near) = element.near.as_deref().filter(|near| near.len() <= MAX_TEXT && element.role != "generic") {
        all.push(Target { near: literal(near), ..all.first().unwrap_or(&role).clone() });
    }
    if (element.name.is_empty() || record) && element.value.is_none() {
        // The parts of a record, such as its cells and heading, are shorter and steadier than the whole.
        let inside =
            page.iter().filter(|part| part.ancestors.contains(&element.handle) && part.kind == Default::default());
        let parts = inside
            .filter(|part| !matches!(part.role.as_str(), "button" | "checkbox"))
            .take(12)
            .map(|part| tidy(&part.text));
        let whole = tidy(&element.text);
        let words: Vec<&str> = whole.split(' ').collect();
        let starts = (1..=words.len().min(6)).map(|count| words[..count].join(" "));
        let short =
            [whole.clone()].into_iter().filter(|_| !page.iter().any(|part| part.ancestors.contains(&element.handle)));
        let texts = parts
            .chain(short)
            .chain(starts)
            .filter(|text| text.len() <= MAX_TEXT && text.chars().any(char::is_alphanumeric));
        let by_text: Vec<Target> = texts.map(|text| Target { text: literal(&text), ..role.clone() }).collect();
        // What is not one of many needs no text, which may well change.
        let lone = !record && role.role.is_some() && all.is_empty();
        all.extend(lone.then(|| role.clone()).into_iter().chain(by_text));
    }
    all.extend(role.role.is_some().then_some(role).filter(|_| element.name.is_empty()));
    all
}
