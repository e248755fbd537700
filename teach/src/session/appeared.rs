//! What a step brought about: the text that it made appear, and no text that would be there anyway.

use std::cmp::Reverse;
use std::collections::HashSet;

use teachreplay_engine::Values;
use teachreplay_engine::computer::recording::{LineKind, SeenLine, SeenPage};

use super::journal::{Entry, Journal};
use crate::compile::Flow;
use crate::stable_text::{is_volatile, stable_text};
use crate::trajectory::Line;

/// The most lines of a page that are kept for one step.
const MAX_LINES: usize = 12;

fn weighted(line: &SeenLine) -> Line {
    let weight = match line.kind {
        LineKind::Message => 2,
        LineKind::Heading => 1,
        _ => 0,
    };
    Line { text: line.text.clone(), weight }
}

/// The first few of `lines`: messages, then headings, then other text, and of each those with one of `values` first.
pub(super) fn most_telling<'a>(lines: impl Iterator<Item = &'a SeenLine>, values: &[&str]) -> Vec<Line> {
    let mut seen = HashSet::new();
    let lines = lines.filter(|line| line.kind != LineKind::Control && seen.insert(&line.text));
    let mut lines: Vec<Line> = lines.map(weighted).collect();
    let has_value = |line: &Line| values.iter().any(|value| !value.is_empty() && line.text.contains(value));
    lines.sort_by_key(|line| (Reverse(line.weight == 2), Reverse(has_value(line)), Reverse(line.weight)));
    lines.truncate(MAX_LINES);
    lines
}

/// The lines that `entries` made appear. `values` are what the teacher has given so far.
pub(super) fn new_lines(entries: &[Entry], journal: &Journal, values: &[&str]) -> Vec<Line> {
    let (Some(first), Some(last)) = (entries.first(), entries.iter().rfind(|entry| entry.works_the_page())) else {
        return Vec::new();
    };
    let (before, after) = (&first.page_before, &last.page_after);
    let shown_before = text_of(before);
    // A message that came and went counts in a replay too, as long as the page stays.
    let passed = entries.iter().flat_map(|entry| &entry.messages).filter(|_| before.url == after.url);
    let mut lines: Vec<&SeenLine> = after.lines.iter().chain(passed).filter(|line| !line.unprompted).collect();
    lines.retain(|line| !before.lines.iter().any(|old| old.text == line.text));
    // What many pages show, such as a menu, says nothing of this step.
    lines.retain(|line| line.kind == LineKind::Message || pages_showing(&line.text, journal) < 3);

    let mut lines = most_telling(lines.into_iter(), values);
    let flow = Flow::default();
    lines.retain(|line| {
        let has_value = values.iter().any(|value| line.text.contains(value) && !shown_before.contains(value));
        let words = stable_text(&line.text, &flow).map(|words| words.render(&Values::new()));
        has_value || words.is_none_or(|words| !shown_before.contains(&words))
    });
    lines
}

/// Those of `words` that the page showed before, and shows no more although it has stayed at its address.
pub(super) fn gone<'a>(before: &SeenPage, after: &SeenPage, words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let stayed = before.url.split('#').next() == after.url.split('#').next();
    let (before, after) = (text_of(before), text_of(after));
    let mut gone: Vec<String> =
        words.filter(|it| stayed && before.contains(it) && !after.contains(it)).map(Into::into).collect();
    gone.dedup();
    gone
}

/// The heading that the page showed before and shows no more, as that of a dialog which has closed.
pub(super) fn closed_heading(before: &SeenPage, after: &SeenPage) -> Vec<String> {
    let headings = before.lines.iter().filter(|line| line.kind == LineKind::Heading).map(|line| line.text.as_str());
    let mut closed = gone(before, after, headings.filter(|text| !text.split(' ').any(is_volatile)));
    closed.truncate(1);
    closed
}

fn text_of(page: &SeenPage) -> String {
    page.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// At how many addresses the demonstration has met this line.
fn pages_showing(text: &str, journal: &Journal) -> usize {
    let mut addresses = HashSet::new();
    for page in journal.entries.iter().map(|entry| &entry.page_after) {
        if !addresses.contains(&page.url) && page.lines.iter().any(|line| line.text == text) {
            addresses.insert(&page.url);
        }
    }
    addresses.len()
}
