//! Filling a field with a date. Many such fields take a typed date only with Enter, and some take no typing at all,
//! so where a calendar opens, the day is picked in it.

use super::date::{month_named, numbers_in};
use super::{Date, Text};
use crate::actions::widget::Control;
use crate::computer::{Act, Acted, Element, Handle, Kind, Obstacle, Part, Widget};
use crate::names::{holds_value, quoted, tidy};
use crate::replay::find::{Found, Tried};
use crate::replay::{ActionKind, Cause, Replay, Stop};
use crate::risk;

/// The most times that a calendar is turned to another month or year.
const MAX_TURNS: usize = 400;

/// Puts `date` into the field, and leaves in `text` what the field is then expected to hold.
pub(super) fn fill(replay: &mut Replay<'_, '_>, found: &Found, text: &mut Text, date: Date) -> Result<(), Stop> {
    let mut control = Control::new(replay, found)?;
    let field = control.widget.control.clone();
    let is_native = field.input_type == "date";
    if field.element.read_only && is_native {
        return Err(Cause::TargetBlocked.because(format!("{} is read-only", found.wanted)));
    }
    if field.element.read_only {
        control.click(replay)?;
    } else {
        if let Some(written) = date.written(&field.placeholder).filter(|_| !is_native) {
            text.value = written;
        }
        control.act(replay, Act::Fill(field.element.handle, text.value.clone()), &field.element)?;
        if is_native || replay.next_action() == Some(ActionKind::Press) {
            return Ok(());
        }
    }

    let mut opened = wait_for_calendar(replay, &mut control)?;
    let shown = control.element().value.clone().unwrap_or_default();
    if !opened && !field.element.read_only && !holds_value(&text.value, &shown) {
        control.click(replay)?;
        opened = wait_for_calendar(replay, &mut control)?;
    }
    if !opened && field.element.read_only {
        return Err(Cause::TargetBlocked.because(format!("{} is read-only, and opens no calendar", found.wanted)));
    }
    if opened {
        pick(replay, &mut control, date)?;
        if let Some(shown) = wait_for_date(replay, &mut control, date)? {
            text.value = shown;
        }
    }
    Ok(())
}

fn wait_for_calendar(replay: &mut Replay<'_, '_>, control: &mut Control<'_>) -> Result<bool, Stop> {
    loop {
        let moment = control.look(replay)?;
        let is_open = Calendar::of(control).is_some();
        if moment.settled || (moment.was_thorough && !control.is_moving() && (is_open || !moment.view.effects.changed))
        {
            return Ok(is_open);
        }
    }
}

/// Gives what the field shows, if that comes to be `date`.
fn wait_for_date(replay: &mut Replay<'_, '_>, control: &mut Control<'_>, date: Date) -> Result<Option<String>, Stop> {
    loop {
        let moment = control.look(replay)?;
        let shown = control.element().value.clone().unwrap_or_default();
        if date.may_be(&shown, &control.widget.month_names) {
            return Ok(Some(shown));
        }
        if moment.settled {
            return Ok(None);
        }
    }
}

/// Turns the calendar to the month of `date`, and clicks the day. What an arrow does is learnt by clicking it.
fn pick(replay: &mut Replay<'_, '_>, control: &mut Control<'_>, date: Date) -> Result<(), Stop> {
    let wanted = control.wanted;
    let failed = |why: &str| Err(Cause::NoEffect.because(format!("the calendar of {wanted} {why}")));
    // For each arrow that was tried, by how many months it turned the calendar.
    let mut turns: Vec<i64> = Vec::new();
    for _ in 0..MAX_TURNS {
        let Some(calendar) = Calendar::of(control) else { return failed("closed before the day was picked") };
        if let Some(day) = calendar.day(date) {
            if day.disabled {
                return Err(Cause::TargetBlocked.because(format!("the calendar of {wanted} has that day disabled")));
            }
            if let Tried::Done = replay.act(&Act::Click(day.handle), &day)? {
                control.restart_wait(replay);
                return Ok(());
            }
            if control.look(replay)?.end.is_some() {
                return failed("has that day, but it cannot be clicked");
            }
            continue;
        }
        let from = calendar.first_month;
        let distance = date.month_number() - from;
        let is_useful = |at: &usize| (distance - turns[*at]).abs() < distance.abs();
        let best = (0..turns.len()).filter(is_useful).min_by_key(|at| (distance - turns[*at]).abs());
        // An arrow that has not been tried may turn by a year.
        let untried = Some(turns.len()).filter(|at| *at < calendar.arrows.len());
        let choice = if distance.abs() > 12 { untried.or(best) } else { best.or(untried) };
        let Some(arrow) = choice.and_then(|at| calendar.arrows.get(at)) else {
            return failed("cannot be turned to that month");
        };
        let mut turned = 0;
        let first_request = replay.request_count()?;
        if click_unless_disabled(replay, control, arrow)? {
            turned = wait_for_turn(replay, control, from)?;
            if turned == 0 && replay.has_written_since(first_request)? {
                return failed(&format!("has a button {} that looks like an arrow, but writes", quoted(arrow.label())));
            }
            if Calendar::of(control).is_none() {
                bring_days_back(replay, control, arrow)?;
            }
        }
        match choice.and_then(|at| turns.get_mut(at)) {
            Some(known) => *known = turned,
            None => turns.push(turned),
        }
    }
    failed("is too many months away from that day")
}

/// Says whether it was clicked. An arrow with no role is disabled by being kept from the pointer.
fn click_unless_disabled(
    replay: &mut Replay<'_, '_>,
    control: &mut Control<'_>,
    arrow: &Element,
) -> Result<bool, Stop> {
    if arrow.disabled {
        return Ok(false);
    }
    let click = Act::Click(arrow.handle);
    match replay.perform(&click, arrow)? {
        Acted::Blocked(Obstacle::IgnoresPointer) => return Ok(false),
        Acted::Done => control.restart_wait(replay),
        _ => control.act(replay, click, arrow)?,
    }
    Ok(true)
}

/// After a click on what was no arrow: a sign that has opened a list of years closes it again, and a calendar that was
/// closed opens with a click on its field.
fn bring_days_back(replay: &mut Replay<'_, '_>, control: &mut Control<'_>, sign: &Element) -> Result<(), Stop> {
    let mut parts = control.popups().into_iter().flat_map(|popup| &popup.parts);
    match parts.find(|part| part.element.handle == sign.handle).map(|part| part.element.clone()) {
        Some(sign) => control.act(replay, Act::Click(sign.handle), &sign)?,
        None => control.click(replay)?,
    }
    wait_for_calendar(replay, control).map(drop)
}

/// Gives by how many months the calendar has turned.
fn wait_for_turn(replay: &mut Replay<'_, '_>, control: &mut Control<'_>, from: i64) -> Result<i64, Stop> {
    loop {
        let moment = control.look(replay)?;
        let turned = Calendar::of(control).map_or(0, |calendar| calendar.first_month - from);
        if (turned != 0 && !control.is_moving()) || moment.settled {
            return Ok(turned);
        }
    }
}

/// The day that `part` stands for in the calendar that a control has `open`.
pub(in crate::actions) fn day_at(open: &Widget, part: Handle) -> Option<Date> {
    let popup = open.popups.iter().find(|popup| popup.parts.iter().any(|it| it.element.handle == part))?;
    let calendar = Calendar::read(&popup.parts, &open.month_names)?;
    let place_of = |handle: Handle| popup.parts.iter().position(|it| it.element.handle == handle);
    let place = place_of(part)?;
    let day: u32 = tidy(&popup.parts[place].element.text).parse().ok()?;
    // The days ahead of the first month's first, and behind the last month's last, are those of its neighbours.
    let begun = calendar.months.iter().filter(|days| place_of(days[0].handle) <= Some(place)).count();
    let is_behind = calendar.months.last()?.last().is_some_and(|last| place_of(last.handle) < Some(place));
    let months = calendar.first_month - 2 + i64::try_from(begun).ok()? + i64::from(is_behind);
    Some(Date { year: (months / 12).try_into().ok()?, month: (months % 12 + 1).try_into().ok()?, day })
}

/// An open calendar, of one month or of several side by side.
struct Calendar {
    /// As [`Date::month_number`] counts.
    first_month: i64,
    /// The days of each month, from the first.
    months: Vec<Vec<Element>>,
    arrows: Vec<Element>,
}

impl Calendar {
    fn of(control: &Control<'_>) -> Option<Self> {
        control.popups().iter().find_map(|popup| Self::read(&popup.parts, &control.widget.month_names))
    }

    fn read(parts: &[Part], month_names: &[Vec<String>]) -> Option<Self> {
        let elements: Vec<&Element> = parts.iter().map(|part| &part.element).collect();
        let day_of =
            |element: &Element| tidy(&element.text).parse::<usize>().ok().filter(|_| element.kind == Kind::Other);
        // A month is a run of numbers from 1 to at least 28. The days around it belong to its neighbours.
        let mut months: Vec<Vec<Element>> = Vec::new();
        let mut run: Vec<Element> = Vec::new();
        for element in elements.iter().filter(|element| day_of(element).is_some()) {
            if day_of(element) == Some(1) {
                months.push(std::mem::take(&mut run));
            }
            if day_of(element) == Some(run.len() + 1) {
                run.push((*element).clone());
            }
        }
        months.push(run);
        months.retain(|days| days.len() >= 28);

        let first_day = elements.iter().position(|element| day_of(element).is_some_and(|day| day <= 53))?;
        let words = |element: &&Element| element.value.clone().unwrap_or_else(|| element.text.clone());
        let heading = elements[..first_day].iter().map(words).collect::<Vec<_>>().join(" ");
        let numbers = numbers_in(&heading);
        let year = *numbers.iter().find(|number| **number >= 1000)?;
        let month = month_named_first(&heading, month_names)
            .or(numbers.iter().copied().find(|number| (1..=12).contains(number)))?;
        let arrows = possible_arrows(&elements, first_day, month_names);
        (!months.is_empty()).then(|| Self { first_month: Date { year, month, day: 1 }.month_number(), months, arrows })
    }

    fn day(&self, date: Date) -> Option<Element> {
        let month = usize::try_from(date.month_number() - self.first_month).ok()?;
        self.months.get(month)?.get(date.day as usize - 1).cloned()
    }
}

/// The first month that a heading names. In some languages a weekday below it is spelt like a month.
fn month_named_first(heading: &str, month_names: &[Vec<String>]) -> Option<u32> {
    heading.split(' ').find_map(|word| month_named(word, month_names))
}

/// What may turn a calendar, in the order in which to try it: the signs above its days, then other signs, and last the
/// buttons above its days and the words ahead of its heading. Of each kind, those next to its heading come first. The heading itself is
/// none of these, nor is a button whose name announces a risk.
fn possible_arrows(elements: &[&Element], first_day: usize, month_names: &[Vec<String>]) -> Vec<Element> {
    let is_heading = |it: &Element| it.text.contains(char::is_numeric) || month_named(&it.text, month_names).is_some();
    let headings: Vec<usize> = (0..first_day).filter(|at| is_heading(elements[*at])).collect();
    let mut arrows = Vec::new();
    for (at, element) in elements.iter().enumerate().filter(|(_, element)| element.kind == Kind::Other) {
        let is_above = at < first_day;
        let is_sign = !element.text.contains(char::is_alphanumeric);
        let is_button = matches!(element.role.as_str(), "button" | "link");
        // The names of the weekdays come after the heading.
        let is_ahead_of_heading = headings.first().is_some_and(|heading| at < *heading);
        let may_be_arrow = is_sign || is_ahead_of_heading || (is_above && is_button && !is_heading(element));
        if may_be_arrow && risk::of_label(element.label()).is_none() {
            let distance = headings.iter().map(|heading| heading.abs_diff(at)).min();
            arrows.push(((!is_sign, !is_above, distance), (*element).clone()));
        }
    }
    arrows.sort_by_key(|(rank, _)| *rank);
    arrows.into_iter().map(|(_, arrow)| arrow).collect()
}
