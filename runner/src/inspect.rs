//! A page's elements as targets that are ready to paste.

use std::time::Duration;

use itertools::Itertools;
use teachreplay_engine::computer::{CONTROL_ROLES, Element, Kind, Look};
use teachreplay_engine::model::Target;
use teachreplay_engine::names::quoted;
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, outline_up_to};
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::{Computer, Page, Trouble, targets};

/// Their names only repeat what is in them.
const NAMED_BY_CONTENT: [&str; 5] = ["row", "cell", "gridcell", "rowheader", "columnheader"];
/// The most elements that `inspect` looks at.
pub(crate) const MAX_ELEMENTS: usize = 20_000;
/// Telling an element from its twins takes time that grows with the page. This many times the page is spent on it.
const LOCATING_BUDGET: usize = 450_000;
/// The most elements that a page reports in a survey.
const MAX_SURVEYED: usize = 1500;
/// The most options of a list that are shown.
const MAX_OPTIONS: usize = 8;

/// A page that is never idle counts as drawn once its controls have been the same for this long.
const STEADY_FOR: Duration = Duration::from_secs(1);

/// The page's elements once it has drawn them, or after `timeout`.
pub(crate) fn when_drawn(computer: &mut Computer, timeout: Duration) -> Result<Vec<Element>, Trouble> {
    let started = computer.machine.now();
    let mut changed = started;
    let mut controls = 0;
    loop {
        let activity = computer.page.look(&Look { thorough: true, ..Look::default() }, DEFAULT_TIMEOUT)?.activity;
        let elements = outline_up_to(MAX_ELEMENTS, computer.page.as_mut(), DEFAULT_TIMEOUT)?;
        let now = computer.machine.now();
        let time_left = timeout.saturating_sub(now - started);
        let shown = elements.iter().filter(|it| CONTROL_ROLES.contains(&it.role.as_str())).count();
        if shown != controls {
            (changed, controls) = (now, shown);
        }
        let is_idle = !activity.loading && activity.quiet_for > time_left;
        let awaits_timer = activity.next_timer.is_some_and(|due_in| due_in <= time_left);
        let awaits_more = activity.loading || activity.request.is_some() || awaits_timer;
        let is_steady = !awaits_more && controls > 0 && now - changed >= STEADY_FOR;
        if is_idle || is_steady || time_left.is_zero() {
            return Ok(elements);
        }
        computer.page.wait(time_left)?;
    }
}

/// What there is to say of an element beyond its target.
fn notes(element: &Element) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(value) = &element.value
        && !value.is_empty()
        && !element.password
    {
        notes.push(format!("holds {}", quoted(value)));
    }
    if element.kind == Kind::Select {
        let mut labels: Vec<String> =
            element.options.iter().take(MAX_OPTIONS).map(|option| quoted(&option.label)).collect();
        if element.options.len() > MAX_OPTIONS {
            labels.push("…".into());
        }
        notes.push(format!("options {}", labels.join(", ")));
    }
    let states = [
        (element.kind == Kind::File, "takes files"),
        (element.password, "password"),
        (element.checked == Some(true), "checked"),
        (element.disabled, "disabled"),
        (element.read_only, "read-only"),
    ];
    for (applies, state) in states {
        if applies {
            notes.push(state.into());
        }
    }
    notes
}

/// Says that a `page` is not whole, if it has as many elements as the `limit` of its outline.
pub(crate) fn cut_short(page: &[Element], limit: usize) -> Option<String> {
    (page.len() >= limit).then(|| format!("the page goes on, and only its first {limit} elements were read"))
}

/// One element a line: those that a person works, and with `all` also those that have a name. `limit` is that of the outline.
pub(crate) fn listing(page: &[Element], limit: usize, all: bool) -> String {
    let surveyed = SurveyedPage::of_outline(page);
    let listed = page.iter().enumerate().filter(|(_, element)| {
        let role = element.role.as_str();
        let says_something = !element.name.is_empty() || role == "alert";
        CONTROL_ROLES.contains(&role)
            || role == "status"
            || (all && says_something && !NAMED_BY_CONTENT.contains(&role))
    });
    let mut text = String::new();
    let twins = page.iter().counts_by(|element| (&element.role, &element.name));
    for (at, (place, element)) in listed.enumerate() {
        let located = if at * page.len() < LOCATING_BUDGET { targets::best(&surveyed, place) } else { None };
        let mut notes = notes(element);
        let count = twins[&(&element.role, &element.name)];
        if located.is_none() && count > 1 {
            notes.push(format!("one of {count}: add `within`"));
        }
        let target = located.map_or_else(|| Target::named(&element.role, &element.name), |plain| plain.literal());
        text.push_str(&target.to_string());
        if !notes.is_empty() {
            text.push_str(&format!("  # {}", notes.join("; ")));
        }
        text.push('\n');
    }
    text.extend(cut_short(page, limit).map(|remark| format!("# {remark}\n")));
    text
}

/// Lines like those of [`listing`], for what takes a click and has no role that says so.
pub(crate) fn without_a_role(page: &mut dyn Page) -> Result<String, Trouble> {
    let Some(survey) = page.inspecting().survey()? else { return Ok(String::new()) };
    let surveyed = SurveyedPage::from(survey);
    let is_wanted = |place: &usize| {
        surveyed.is_shown(*place)
            && surveyed.traits(*place).clickable
            && !CONTROL_ROLES.contains(&surveyed.role(*place))
    };
    let mut text = String::new();
    for place in surveyed.places().filter(is_wanted) {
        text.push_str(&match targets::best(&surveyed, place) {
            Some(target) => format!("{}  # takes a click\n", target.literal()),
            None => format!("# a <{}> takes a click, and no target singles it out\n", surveyed.traits(place).tag),
        });
    }
    let shown = surveyed.places().filter(|place| surveyed.is_shown(*place)).count();
    if shown >= MAX_SURVEYED {
        text.push_str(&format!("# past {MAX_SURVEYED} elements, what takes a click without a role is not listed\n"));
    }
    Ok(text)
}
