//! Filling one value that is spread over several boxes: a code, a date or a time.

use super::date::numbers_in;
use super::{Date, Text};
use crate::actions::widget::Control;
use crate::computer::{Act, Kind, Part};
use crate::names::{holds_value, quoted, tidy};
use crate::replay::find::Found;
use crate::replay::{Cause, Replay, Stop};

/// What a box of a date or a time is for.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    HalfOfDay,
}

/// Each unit, with the words and placeholders that tell it.
const UNITS: [(Unit, &[&str]); 7] = [
    (Unit::HalfOfDay, &["am/pm", "meridiem", "period", "aa"]),
    (Unit::Year, &["year", "yyyy", "jahr", "année", "año"]),
    (Unit::Minute, &["minute"]),
    (Unit::Month, &["month", "mm", "monat", "mois", "mes"]),
    (Unit::Day, &["day", "dd", "tag", "jour", "día"]),
    (Unit::Hour, &["hour", "hh", "stunde", "heure", "hora"]),
    (Unit::Second, &["second", "ss", "sekunde"]),
];

pub(super) fn fill(replay: &mut Replay<'_, '_>, found: &Found, text: &Text) -> Result<(), Stop> {
    let wanted = &found.wanted;
    let mut control = Control::new(replay, found)?;
    let boxes = control.widget.fields.clone();
    if boxes.is_empty() {
        return Err(Cause::TargetBlocked.because(format!("{wanted} takes no text")));
    }
    let Some(pieces) = by_units(&text.value, &boxes).or_else(|| by_length(&text.value, &boxes)) else {
        return Err(Cause::TargetBlocked
            .because(format!("{wanted} has {} boxes, and the value does not fit them", boxes.len())));
    };
    for (at, piece) in pieces.iter().enumerate() {
        let Some(part) = control.widget.fields.get(at).cloned() else { break };
        let handle = part.element.handle;
        // A segment that is no field of the browser's reads each key itself.
        let input = match part.element.kind {
            Kind::Field => Act::Fill(handle, piece.clone()),
            _ => Act::Type(Some(handle), piece.clone()),
        };
        control.act(replay, input, &part.element)?;
        control.look(replay)?;
    }
    loop {
        let moment = control.look(replay)?;
        let now = &control.widget.fields;
        if now.len() == pieces.len() && now.iter().zip(&pieces).all(|(part, piece)| holds(part, piece)) {
            return Ok(());
        }
        if moment.settled {
            let shown = now.iter().map(shown_in).collect::<Vec<_>>().join(" ");
            let why = if text.secret {
                "another value".into()
            } else {
                format!("{}, not {}", quoted(&shown), quoted(&text.value))
            };
            return Err(Cause::NoEffect.because(format!("{wanted} holds {why}")));
        }
    }
}

fn shown_in(part: &Part) -> String {
    tidy(part.element.value.as_ref().unwrap_or(&part.element.text))
}

fn holds(part: &Part, piece: &str) -> bool {
    let shown = shown_in(part);
    let same_number = |unit| {
        unit != Unit::HalfOfDay
            && piece.parse().ok().is_some_and(|number: u32| {
                numbers_in(&shown) == [number] || (numbers_in(&shown).is_empty() && part.number == Some(number.into()))
            })
    };
    match unit_of(part) {
        Some(Unit::HalfOfDay) => shown.to_uppercase().starts_with(piece),
        Some(unit) => same_number(unit) || holds_value(piece, &shown),
        None => holds_value(piece, &shown),
    }
}

fn unit_of(part: &Part) -> Option<Unit> {
    // The name of a segment often goes on with that of its group, as in `month, Day of birth`.
    let name = part.element.name.to_lowercase();
    let placeholder = part.placeholder.to_lowercase();
    let words = name.split([' ', ',']).chain([placeholder.as_str()]);
    let unit = |word: &str| {
        UNITS.iter().find(|(_, names)| names.contains(&word) || names.contains(&word.trim_end_matches('s')))
    };
    words.into_iter().find_map(unit).map(|(unit, _)| *unit)
}

/// The piece for each box, where the value is an ISO date, a time or both, and the boxes say what they are for.
fn by_units(value: &str, boxes: &[Part]) -> Option<Vec<String>> {
    let (date, time) = match value.split_once(['T', ' ']) {
        Some(both) => both,
        None if value.contains(':') => ("", value),
        None => (value, ""),
    };
    let (date, time) = (numbers_in(date), numbers_in(time));
    let units: Vec<Unit> = boxes.iter().map(unit_of).collect::<Option<_>>()?;
    let has_halves = units.contains(&Unit::HalfOfDay);
    let piece = |unit: &Unit| {
        Some(match unit {
            Unit::Year => format!("{:04}", date.first().filter(|year| **year > 31)?),
            Unit::Month => format!("{:02}", date.get(1)?),
            Unit::Day => format!("{:02}", date.get(2)?),
            Unit::Hour if has_halves => format!("{:02}", (time.first()? + 11) % 12 + 1),
            Unit::Hour => format!("{:02}", time.first()?),
            Unit::Minute => format!("{:02}", time.get(1)?),
            Unit::Second => format!("{:02}", time.get(2).unwrap_or(&0)),
            Unit::HalfOfDay => if *time.first()? < 12 { "A" } else { "P" }.into(),
        })
    };
    units.iter().map(piece).collect()
}

/// The piece for each box of a code: by the value's own separators, or else by how much each box takes.
fn by_length(value: &str, boxes: &[Part]) -> Option<Vec<String>> {
    if value.is_empty() || boxes.len() == 1 {
        return Some(vec![value.into(); boxes.len()]);
    }
    let separated: Vec<&str> = value.split([' ', '-', '/', '.', ':']).filter(|piece| !piece.is_empty()).collect();
    // The order of an ISO date says nothing of the order of boxes that do not tell what they are for.
    if separated.len() == boxes.len() && Date::from_iso(value).is_none() {
        return Some(separated.into_iter().map(Into::into).collect());
    }
    let characters: Vec<char> = separated.concat().chars().collect();
    let mut rest = &characters[..];
    let mut pieces = Vec::new();
    for part in boxes {
        let length = part.max_length.filter(|_| characters.len() != boxes.len()).unwrap_or(1);
        let (piece, after) = rest.split_at_checked(length)?;
        pieces.push(piece.iter().collect());
        rest = after;
    }
    (rest.is_empty() && Date::from_iso(value).is_none()).then_some(pieces)
}

/// The value that puts into some boxes what they hold now, if there is one.
pub(in crate::actions) fn value_of(boxes: &[Part]) -> Option<String> {
    let pieces: Vec<String> = boxes.iter().map(shown_in).collect();
    let candidates = [iso_value(boxes), Some(pieces.concat()), Some(pieces.join("-"))];
    candidates.into_iter().flatten().find(|value| {
        let spread = by_units(value, boxes).or_else(|| by_length(value, boxes));
        spread.is_some_and(|spread| boxes.iter().zip(&spread).all(|(part, piece)| holds(part, piece)))
    })
}

/// The date, time or both that some boxes hold, where each says what it is for.
fn iso_value(boxes: &[Part]) -> Option<String> {
    let shown = |unit: Unit| boxes.iter().find(|part| unit_of(part) == Some(unit)).map(shown_in);
    let number = |unit: Unit| numbers_in(&shown(unit)?).first().copied();
    let date = || Some(Date { year: number(Unit::Year)?, month: number(Unit::Month)?, day: number(Unit::Day)? });
    let time = || {
        let hour = match shown(Unit::HalfOfDay) {
            Some(half) if half.to_uppercase().starts_with('P') => number(Unit::Hour)? % 12 + 12,
            Some(_) => number(Unit::Hour)? % 12,
            None => number(Unit::Hour)?,
        };
        let seconds = number(Unit::Second).map(|seconds| format!(":{seconds:02}")).unwrap_or_default();
        Some(format!("{hour:02}:{:02}{seconds}", number(Unit::Minute)?))
    };
    match (date(), time()) {
        (Some(date), Some(time)) => Some(format!("{date}T{time}")),
        (Some(date), None) => Some(date.to_string()),
        (None, time) => time,
    }
}
