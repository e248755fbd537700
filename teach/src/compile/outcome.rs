//! Conditions that show that an action has worked, chosen from what it made appear.

use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::teach::{Line, References, Screen, redaction};

use crate::stable_text::stable_text;

/// Where more lines than this are new, one that is neither a message nor a heading is as likely to be data.
const FEW_LINES: usize = 3;

/// What a page says while it is still at work.
static IN_PROGRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(…|\.\.\.)$|^(loading|saving|sending|submitting|processing|please wait)\b")
        .expect("a fixed pattern")
});

/// The condition for an action after which this `appeared`: some new text, or else the new address.
pub(super) fn shown_by(appeared: &Screen, references: &References) -> Option<Entries> {
    let is_small_change = appeared.lines.len() <= FEW_LINES && appeared.url.is_empty();
    let lines = appeared.lines.iter().filter(|line| is_small_change || is_message_or_heading(line));
    text_condition(lines, references).or_else(|| url_condition(&appeared.url, references))
}

/// The best that can be said of the last page where no action made anything appear.
pub(super) fn at_rest(end: &Screen, references: &References) -> Entries {
    let lines = end.lines.iter().filter(|line| is_message_or_heading(line));
    let condition = text_condition(lines, references).or_else(|| url_condition(&end.url, references));
    condition.unwrap_or_else(|| Entries::of("url", Value::literal("/")))
}

/// Whether a condition that held earlier asks for a line which the last page still has.
pub(super) fn is_still_shown(condition: &Entries, end: &Screen) -> bool {
    let wanted = condition.strings();
    end.lines.iter().any(|line| wanted.iter().any(|text| text.contains(&line.text)))
}

fn is_message_or_heading(line: &Line) -> bool {
    line.weight > 0
}

/// `text = …`, from the first of `lines` that lasts and has stable words.
fn text_condition<'a>(lines: impl Iterator<Item = &'a Line>, references: &References) -> Option<Entries> {
    let mut lasting = lines.filter(|line| !IN_PROGRESS.is_match(&line.text));
    let text = lasting.find_map(|line| stable_text(&line.text, references))?;
    Some(Entries::of("text", &text))
}

/// `url = …`, for an address on the app. Its path is cut where an id begins: `/orders/17/edit` gives `/orders/`.
fn url_condition(url: &str, references: &References) -> Option<Entries> {
    if !url.starts_with('/') {
        return None;
    }
    let path = url.split('?').next().unwrap_or_default();
    let is_stable = |part: &&str| !part.contains(|c: char| c.is_ascii_digit()) && !redaction::has_marker(part);
    let stable_path: String = path.split_inclusive('/').take_while(is_stable).collect();
    if stable_path.len() <= 1 {
        return None;
    }
    Some(Entries::of("url", &references.url(&stable_path)))
}
