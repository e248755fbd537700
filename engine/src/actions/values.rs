//! The reverse of `select` and `fill`: the value with which a step would do to a control what a person has done.

use super::{fill, select};
use crate::computer::{Handle, Widget};

/// The label by which `select` finds the option `part` among what a control has `open`.
pub fn option_label(open: &Widget, part: Handle) -> Option<String> {
    let options = select::options_in(open.popups.iter());
    let option = options.iter().find(|option| option.element.handle == part)?;
    let label = select::label_of(&option.element);
    let namesakes = options.iter().filter(|other| select::label_of(&other.element) == label);
    (namesakes.count() == 1).then_some(label)
}

/// The labels of all options that a control has `open`.
pub fn option_labels(open: &Widget) -> Vec<String> {
    select::options_in(open.popups.iter()).iter().map(|option| select::label_of(&option.element)).collect()
}

/// The texts by which a control tells what is chosen.
pub fn chosen_texts(control: &Widget) -> Vec<String> {
    select::shown_texts(control)
}

/// The ISO date that `part` stands for, if it is a day of a calendar that a control has `open`.
pub fn day_at(open: &Widget, part: Handle) -> Option<String> {
    fill::day_at(open, part).map(|date| date.to_string())
}

/// Whether a field that has this calendar `open` shows that ISO date, in any format, and nothing more.
pub fn shows_day(open: &Widget, shown: &str, day: &str) -> bool {
    fill::Date::from_iso(day).is_some_and(|date| date.may_be(shown, &open.month_names))
}

/// What the boxes of a control hold together: an ISO date or time, or else a code.
pub fn value_of_boxes(control: &Widget) -> Option<String> {
    fill::value_of(&control.fields)
}
