//! Conditions that show that an action has worked, chosen from what it made appear.

use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::Template;
use teachreplay_engine::computer::without_query;
use teachreplay_engine::document::{Entries, Value};

use super::flow::Flow;
use crate::redaction;
use crate::stable_text::{is_volatile, stable_text};
use crate::trajectory::{Line, RecordedAction, RecordedStep, Screen};

/// Where more lines than this are new, one that is neither a message nor a heading is as likely to be data.
pub(crate) const FEW_LINES: usize = 3;
/// A line with more words is a paragraph.
const MAX_OWN_WORDS: usize = 8;
/// The weights of lines.
const MESSAGE: u8 = 2;
const HEADING: u8 = 1;

/// What a page says while it is still at work.
static IN_PROGRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(…|\.\.\.)$|^(loading|saving|sending|submitting|processing|please wait)\b")
        .expect("a fixed pattern")
});

/// The `then` of an action after which this `appeared`. It has to hold for any values, so it asks only for what is the
/// app's own: a message, the new address, or the heading of a dialog.
pub(super) fn then_for(appeared: &Screen, flow: &Flow) -> Option<Entries> {
    if let Some(message) = texts(appeared, MESSAGE, flow).first() {
        return Some(Entries::of("text", message));
    }
    if !appeared.url.is_empty() {
        return url_condition(&appeared.url, flow);
    }
    let headings = texts(appeared, HEADING, flow);
    let heading = headings.iter().find(|heading| heading.is_templated() || !flow.has_record())?;
    Some(Entries::of("text", heading))
}

/// Whether the step `at` saves a form that also saves itself, ahead of a later save that has a message of its own.
/// What the app says to it, such as "created" or "updated", depends on which of the two came first.
pub(super) fn races_an_autosave(steps: &[RecordedStep], at: usize) -> bool {
    let has_message = |step: &RecordedStep| step.appeared.lines.iter().any(|line| line.weight == MESSAGE);
    let saves = |step: &RecordedStep| step.wrote && has_message(step) && !step.silent;
    let is_on_this_form = |step: &&RecordedStep| match step.action {
        RecordedAction::Goto { .. } => false,
        // An autosave may give the page a new address.
        RecordedAction::Fill { .. } => true,
        _ => !has_message(step) && step.appeared.url.is_empty(),
    };
    let mut on_this_form = steps[..at].iter().rev().take_while(is_on_this_form);
    let has_autosaved = on_this_form.any(|step| step.wrote && matches!(step.action, RecordedAction::Fill { .. }));
    let mut later = steps[at + 1..].iter().take_while(|step| !matches!(step.action, RecordedAction::Goto { .. }));
    has_autosaved && saves(&steps[at]) && later.any(saves)
}

/// `[success]`, if the action after which this `appeared` is the last. A value that the page shows back says most,
/// and that a record is `gone` says more than what has moved up into its place.
pub(super) fn success_for(appeared: &Screen, gone: Option<Entries>, flow: &Flow) -> Option<Entries> {
    let (messages, headings, others) =
        (texts(appeared, MESSAGE, flow), texts(appeared, HEADING, flow), texts(appeared, 0, flow));
    let text = |text: &Template| Entries::of("text", text);
    let with_a_value = headings.iter().chain(&others).find(|text| text.is_templated());
    if let Some(telling) = messages.first().or(with_a_value) {
        return Some(text(telling));
    }
    if let Some(heading) = headings.first().filter(|_| !flow.has_record()) {
        return Some(text(heading));
    }
    if let Some(condition) = url_condition(&appeared.url, flow).or(gone) {
        return Some(condition);
    }
    let is_small_change = appeared.lines.len() <= FEW_LINES && appeared.url.is_empty();
    headings.first().or(others.first().filter(|_| is_small_change)).map(text)
}

/// `[success]` for a login that has led to another page and shown nothing new: it no longer asks for the password.
pub(super) fn password_field_gone(steps: &[RecordedStep]) -> Option<Entries> {
    let (_, earlier) = steps.split_last().filter(|(last, _)| !last.appeared.url.is_empty())?;
    let is_on_this_page = |step: &&RecordedStep| step.appeared.url.is_empty() && step.action.name() != "goto";
    earlier.iter().rev().take_while(is_on_this_page).find_map(|step| match &step.action {
        RecordedAction::Fill { target, value } if redaction::has_marker(value) => {
            Some(Entries::of("gone", &target.literal()))
        }
        _ => None,
    })
}

/// The best that can be said of the last page where no action made anything appear.
pub(super) fn at_rest(end: &Screen, flow: &Flow) -> Entries {
    if let Some(path) = stable_path(&end.url, flow) {
        return Entries::of("url", Value::literal(&path));
    }
    match [texts(end, MESSAGE, flow), texts(end, HEADING, flow)].concat().first() {
        Some(text) => Entries::of("text", text),
        None => Entries::of("url", Value::literal("/")),
    }
}

/// Whether a condition that held earlier asks for a line which the last page still has.
pub(super) fn is_still_shown(condition: &Entries, end: &Screen) -> bool {
    let wanted = condition.strings();
    end.lines.iter().any(|line| wanted.iter().any(|text| text.contains(&line.text)))
}

/// The stable words of each line of that weight that lasts.
fn texts(screen: &Screen, weight: u8, flow: &Flow) -> Vec<Template> {
    let lasts = |line: &&Line| line.weight == weight && !IN_PROGRESS.is_match(&line.text);
    let mut lines: Vec<&Line> = screen.lines.iter().filter(lasts).collect();
    // What an app says of its own is short. A paragraph is more likely what somebody has stored.
    lines.sort_by_key(|line| weight != MESSAGE && line.text.split(' ').count() > MAX_OWN_WORDS);
    let mut texts: Vec<Template> = lines.into_iter().filter_map(|line| stable_text(&line.text, flow)).collect();
    // Beside a message there may be a single word that is its title, or its button.
    texts.sort_by_key(|text| weight == MESSAGE && !text.to_string().contains(' '));
    texts
}

/// `url = …`, unless the address before held that too.
fn url_condition(url: &str, flow: &Flow) -> Option<Entries> {
    let path = stable_path(url, flow).filter(|path| !flow.current_url().contains(path))?;
    Some(Entries::of("url", Value::literal(&path)))
}

/// The longest run of an address on the app that has no id and no value in it: `/orders/17/edit` gives `/orders/`.
pub(crate) fn stable_path(url: &str, flow: &Flow) -> Option<String> {
    let path = without_query(url.strip_prefix('/')?);
    let mut runs = vec![String::from("/")];
    for part in path.split_inclusive(['/', '#']) {
        let word = part.trim_end_matches(['/', '#']);
        let may_change = word.contains('%') || is_volatile(word) || flow.echoes(word);
        match runs.last_mut() {
            Some(run) if !may_change => run.push_str(part),
            _ => runs.push(part[word.len()..].into()),
        }
    }
    runs.into_iter().rev().max_by_key(String::len).filter(|run| run.len() > 2)
}
