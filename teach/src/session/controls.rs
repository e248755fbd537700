//! Intent, not keystrokes: all that is done to a list, a calendar, a slider or a row of boxes is one step, if a replay
//! of that step would leave the control as the teacher did. Otherwise the gestures stay steps of their own.

use teachreplay_engine::actions::values;
use teachreplay_engine::computer::recording::GestureKind;
use teachreplay_engine::computer::{Kind, Widget};
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::{has_words, tidy, whole_words};

use super::journal::Gesture;

/// The keys that close what is open, or leave it.
const CLOSING_KEYS: [&str; 2] = ["Escape", "Tab"];
/// The keys that send a form, or leave a control.
const LEAVING_KEYS: [&str; 4] = ["Enter", "Escape", "Tab", "Shift+Tab"];

/// What some gestures come to.
pub(super) struct Worked {
    pub intent: Intent,
    /// How many of them.
    pub count: usize,
}

pub(super) enum Intent {
    Select(Vec<String>),
    Fill(String),
    /// These words were typed, and the next gesture clicks the one suggestion that has them, which this means.
    Suggest(String, Box<PlainTarget>),
}

/// What the first of `gestures`, which all work one control, come to.
pub(super) fn worked_by(gestures: &[&Gesture]) -> Option<Worked> {
    let first = gestures.first().filter(|first| first.seen.part.is_none())?;
    let control = &first.control.as_ref()?.element;
    match control.role.as_str() {
        "slider" => slider(gestures),
        "spinbutton" if first.subject.element.handle != control.handle => spin_button(gestures),
        "group" | "generic" if first.result.control.as_ref().is_some_and(|it| it.fields.len() > 1) => boxes(gestures),
        _ if control.kind == Kind::Field => {
            calendar(gestures).or_else(|| suggestion(gestures)).or_else(|| list(gestures))
        }
        _ => list(gestures),
    }
}

fn is_key(gesture: &Gesture, keys: &[&str]) -> bool {
    matches!(&gesture.seen.kind, GestureKind::Key(key) if keys.contains(&key.as_str()))
}

fn slider(gestures: &[&Gesture]) -> Option<Worked> {
    let count = gestures.iter().take_while(|gesture| !is_key(gesture, &LEAVING_KEYS)).count();
    let state = &gestures[..count].iter().rev().find_map(|gesture| gesture.result.control.as_ref())?.control;
    let value = state.element.value.clone().or(state.number.map(|number| number.to_string()))?;
    // A click beside a slider that did not move it was meant for something else.
    let is_on_it = gestures[0].subject.element.role == "slider" || gestures[..count].iter().any(|it| it.result.changed);
    is_on_it.then_some(Worked { intent: Intent::Fill(value), count })
}

/// Clicks on the arrows of a spin button are the number that they end at, unless the app was told of each.
fn spin_button(gestures: &[&Gesture]) -> Option<Worked> {
    let only_steps = |gesture: &&&Gesture| {
        matches!(gesture.seen.kind, GestureKind::Click(_) | GestureKind::DoubleClick) && !gesture.result.requested
    };
    let count = gestures.iter().take_while(only_steps).count();
    let state = gestures[..count].iter().rev().find_map(|gesture| gesture.result.control.as_ref())?;
    Some(Worked { intent: Intent::Fill(state.control.element.value.clone()?), count })
}

/// Boxes are one value where they are the segments of a date, or where the typing went from one to the next by itself.
fn boxes(gestures: &[&Gesture]) -> Option<Worked> {
    let is_edit = |gesture: &Gesture| matches!(gesture.seen.kind, GestureKind::Edit);
    let last = gestures
        .iter()
        .rposition(|it| is_edit(it) || it.seen.part.is_some() || (it.result.changed && !is_key(it, &LEAVING_KEYS)))?;
    let own = &gestures[..=last];
    let state = own[last].result.control.as_ref()?;
    let are_segments =
        state.fields.iter().all(|part| part.element.role == "spinbutton" && part.element.kind != Kind::Field);
    let runs_on =
        own.windows(2).any(|pair| is_edit(pair[0]) && is_edit(pair[1]) && pair[0].seen.element != pair[1].seen.element);
    let is_pasted = own.iter().any(|gesture| gesture.result.pasted.is_some());
    let value = values::value_of_boxes(state).filter(|_| are_segments || runs_on || is_pasted)?;
    Some(Worked { intent: Intent::Fill(value), count: last + 1 })
}

fn calendar(gestures: &[&Gesture]) -> Option<Worked> {
    let last = gestures.iter().rposition(|gesture| gesture.seen.part.is_some())?;
    let field = &gestures[last].result.control.as_ref()?.control.element;
    let shown = field.value.as_deref().filter(|shown| !shown.is_empty())?;
    let picks = gestures[..=last].iter().rev().filter_map(|gesture| gesture.seen.open.as_ref().zip(gesture.seen.part));
    let mut days = picks.filter_map(|(open, part)| Some((open, values::day_at(open, part)?)));
    let (open, day) = days.next()?;
    // A field that shows more than a day, such as a time or a second day, takes that as it is typed.
    let value = if values::shows_day(open, shown, &day) { Some(day) } else { (!field.read_only).then(|| shown.into()) };
    Some(Worked { intent: Intent::Fill(value?), count: last + 1 })
}

/// A field for free text offers suggestions. Where the typed words single one out, they are the value, and not its label.
fn suggestion(gestures: &[&Gesture]) -> Option<Worked> {
    let count = gestures.iter().position(|gesture| gesture.seen.part.is_some())?;
    let (typing, pick) = (gestures[..count].last()?, gestures[count]);
    let typed = typing.result.value.as_deref().filter(|_| matches!(typing.seen.kind, GestureKind::Edit))?;
    let label = pick_of(pick).filter(|label| label != typed && has_words(label, typed))?;
    let rivals = values::option_labels(pick.seen.open.as_ref()?).into_iter().filter(|it| has_words(it, typed));
    let is_free_text = matches!(typing.subject.element.role.as_str(), "textbox" | "searchbox");
    let is_click = matches!(pick.seen.kind, GestureKind::Click(_));
    if !is_free_text
        || !is_click
        || rivals.count() > 1
        || !gestures[..count - 1].iter().all(|it| only_opens_or_moves(it))
    {
        return None;
    }
    // Words alone could be anywhere on the page.
    let others = pick.subject.facts.other_aims.iter().map(|aim| &aim.target);
    let own = pick
        .subject
        .target
        .iter()
        .chain(others)
        .find(|it| it.label() == label && (it.role.is_some() || it.css.is_some()))?;
    let target = PlainTarget {
        role: own.role.clone(),
        css: own.css.clone(),
        text: Some(typed.into()),
        ..PlainTarget::default()
    };
    Some(Worked { intent: Intent::Suggest(typed.into(), target.into()), count })
}

fn list(gestures: &[&Gesture]) -> Option<Worked> {
    let mut picked: Vec<String> = Vec::new();
    let mut count = 0;
    let mut searched = None;
    for (at, gesture) in gestures.iter().enumerate() {
        if let Some(label) = pick_of(gesture) {
            // A replay searches by the label, which need not find what other words have found.
            let is_found_by_label =
                searched.take().is_none_or(|text: &str| label.to_lowercase().contains(&text.to_lowercase()));
            if !is_found_by_label {
                return None;
            }
            picked.push(label);
            count = at + 1;
        } else if matches!(gesture.seen.kind, GestureKind::Edit) {
            searched = gesture.result.value.as_deref();
        } else if is_key(gesture, &CLOSING_KEYS) && count == at && count > 0 {
            count += 1;
        } else if !only_opens_or_moves(gesture) {
            break;
        }
    }
    let state = gestures[..count].last()?.result.control.as_ref()?;
    let last = picked.last()?.clone();
    let chips = state.shown.iter().filter(|shown| shown.remover.is_some()).map(|shown| tidy(&shown.text));
    let mut chosen: Vec<String> = chips.filter(|chip| !picked.contains(chip)).collect();
    if !state.shown.iter().any(|shown| shown.remover.is_some() && tidy(&shown.text) == last) {
        chosen.clear();
    }
    for label in picked {
        if (label == last || shows(state, &label)) && !chosen.contains(&label) {
            chosen.push(label);
        }
    }
    Some(Worked { intent: Intent::Select(chosen), count })
}

/// Whether a gesture chooses nothing: it is on the control or on its search field, or moves through its options.
fn only_opens_or_moves(gesture: &Gesture) -> bool {
    match &gesture.seen.kind {
        GestureKind::Click(_) => gesture.seen.open.is_none() || gesture.subject.element.kind == Kind::Field,
        GestureKind::Key(key) => {
            key != "Enter" || gesture.seen.open.as_ref().is_none_or(|it| values::option_labels(it).is_empty())
        }
        _ => false,
    }
}

/// The option that a gesture has chosen, if its control shows that afterwards.
fn pick_of(gesture: &Gesture) -> Option<String> {
    let open = gesture.seen.open.as_ref()?;
    let after = gesture.result.control.as_ref().filter(|after| !after.control.element.gone)?;
    if let Some(label) = gesture.seen.part.and_then(|part| values::option_label(open, part)) {
        // A menu shows its choice only while it is open, and a replay looks there.
        let is_radio = gesture.subject.element.role == "menuitemradio";
        return (is_radio || shows(after, &label)).then_some(label);
    }
    // A key takes the option that is marked, wherever the focus is.
    let is_chosen =
        |label: &String| values::chosen_texts(after).contains(label) && (!shows(open, label) || is_typed(open, label));
    let mut chosen = values::option_labels(open).into_iter().filter(is_chosen);
    chosen.next().filter(|_| chosen.next().is_none() && matches!(gesture.seen.kind, GestureKind::Key(_)))
}

/// Whether a control shows a label by itself, or in a list such as `Canada, Japan`.
fn shows(control: &Widget, label: &str) -> bool {
    let has_it = |text: &String| text == label || text.split([',', ';']).any(|item| item.trim() == label);
    let begins_label =
        |text: &String| whole_words(label, text).next() == Some(0) && control.control.element.kind != Kind::Field;
    values::chosen_texts(control).iter().any(|text| has_it(text) || begins_label(text))
}

/// Whether the label is in the control only because it was typed there.
fn is_typed(control: &Widget, label: &str) -> bool {
    control.control.element.value.as_deref() == Some(label)
}
