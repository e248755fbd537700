//! The layout of an explanation: a title, a quoted line, and notes.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use teachreplay_engine::source::Place;
use unicode_width::UnicodeWidthStr;

use super::{BOLD, RED};
use crate::text::{counted, one_line, printable};

const FRAME: Style = AnsiColor::Blue.on_default();
/// The most characters that are shown of a line before the place in it.
const LEAD: usize = 100;

/// On one screen, notes end at this line. That leaves room for the five that say where to go on.
const SCREEN_LINES: usize = 19;
const SCREEN_LINES_OF_NOTE: usize = 6;
const SCREEN_CHARS_OF_LINE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    Whole,
    OneScreen,
}

/// An explanation that is being written.
pub(super) struct Block {
    pub text: String,
    /// Whether anything was left out to keep its length.
    pub was_cut: bool,
    pub length: Length,
    /// The width of the column for line numbers.
    gutter: usize,
}

impl Block {
    pub fn new(place: Option<&Place>, length: Length) -> Self {
        let gutter = place.map_or(2, |place| place.line.to_string().len().max(2));
        Self { text: String::new(), was_cut: false, length, gutter }
    }

    /// Begins it. Of the title, only `rest` may be cut.
    pub fn title(&mut self, label: &str, start: &str, rest: &str) {
        let rest = self.shortened(rest);
        let _ = writeln!(self.text, "{RED}{label}{RED:#} {start}{rest}");
    }

    /// Quotes the line of `place`, and underlines the place with `label` beside it.
    pub fn point(&mut self, place: &Place, label: &str) {
        let chars: Vec<char> = place.text.chars().collect();
        let start = place.column.saturating_sub(1).min(chars.len());
        let end = (start + place.length).min(chars.len());
        let part = |range: std::ops::Range<usize>| one_line(&chars[range].iter().collect::<String>());
        let mut before = part(start.saturating_sub(LEAD)..start);
        if start > LEAD {
            before.insert(0, '…');
        }
        let marked = part(start..end);
        let after = part(end..chars.len());

        let gutter = self.gutter;
        let pad = " ".repeat(gutter);
        let indent = " ".repeat(before.width());
        let underline = format!("{} {}", "^".repeat(marked.width().max(1)), self.shortened(&one_line(label)));
        let _ = writeln!(self.text, "{FRAME}{pad}┌─{FRAME:#} {}", one_line(&place.to_string()));
        let _ = writeln!(self.text, "{FRAME}{:>gutter$}│{FRAME:#} {before}{marked}{after}", place.line);
        let _ = writeln!(self.text, "{FRAME}{pad}│{FRAME:#} {indent}{RED}{}{RED:#}", underline.trim_end());
    }

    /// Adds `= label: text`. Further lines of the text are indented to stand under its first.
    pub fn note(&mut self, label: &str, text: &str) {
        let text = printable(text);
        let lines = self.fitted(text.trim_end().split('\n').collect());
        if lines.is_empty() {
            return;
        }
        let pad = " ".repeat(self.gutter);
        let label = format!("{:<9}", format!("{label}: "));
        let text = lines.join(&format!("\n{pad}  {}", " ".repeat(label.len())));
        let _ = writeln!(self.text, "{FRAME}{pad}={FRAME:#} {BOLD}{label}{BOLD:#}{text}");
    }

    /// The lines of a note that there is room for: its first, and its last, which is where a program says why it ended.
    fn fitted(&mut self, lines: Vec<&str>) -> Vec<String> {
        let room = match self.length {
            Length::Whole => lines.len(),
            Length::OneScreen => SCREEN_LINES.saturating_sub(self.text.lines().count()).min(SCREEN_LINES_OF_NOTE),
        };
        let mut kept: Vec<String> = lines.iter().map(|line| self.shortened(line)).collect();
        if kept.len() <= room {
            return kept;
        }
        self.was_cut = true;
        let Some(last_lines) = room.checked_sub(2) else { return Vec::new() };
        let left_out = 1..kept.len() - last_lines;
        let gap = format!("… {}", counted(left_out.len(), "more line"));
        kept.splice(left_out, [gap]);
        kept
    }

    fn shortened(&mut self, line: &str) -> String {
        match line.char_indices().nth(SCREEN_CHARS_OF_LINE) {
            Some((end, _)) if self.length == Length::OneScreen => {
                self.was_cut = true;
                format!("{}…", &line[..end])
            }
            _ => line.into(),
        }
    }
}
