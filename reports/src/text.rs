//! Making text from pages and commands safe to print, and laying it out.

use anstyle::Style;
use teachreplay_engine::names::visible;
use unicode_width::UnicodeWidthStr;

/// `text` without terminal escape sequences, and with the characters written out that show nothing. XML forbids some of
/// those, and terminals obey them.
pub(crate) fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            // An escape sequence is ESC and `[`, then parameters, then one final character.
            '\u{1b}' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| (' '..='?').contains(c)).is_some() {}
                chars.next_if(|c| ('@'..='~').contains(c));
            }
            '\r' if chars.peek() == Some(&'\n') => {}
            _ => clean.push(c),
        }
    }
    visible(&clean).into()
}

/// Like [`printable`], on one line.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// As in `1 case` and `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// Rows as columns of even width. The first row is bold, and each other cell has the style that `style_of` gives it.
pub(crate) fn aligned(rows: &[Vec<String>], style_of: impl Fn(&str) -> Style) -> String {
    let width_of = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let mut text = String::new();
    for (number, row) in rows.iter().enumerate() {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let style = if number == 0 { Style::new().bold() } else { style_of(cell) };
            let padding = " ".repeat(width_of(column).unwrap_or(0) - cell.width() + 2);
            line.push_str(&format!("{style}{cell}{style:#}{padding}"));
        }
        text.push_str(&format!("  {}\n", line.trim_end()));
    }
    text
}

/// `value` as JSON whose strings are [`printable`], for a page to show.
pub(crate) fn printable_json(value: &impl serde::Serialize) -> serde_json::Result<serde_json::Value> {
    fn clean(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::String(text) => *text = printable(text),
            serde_json::Value::Array(items) => items.iter_mut().for_each(clean),
            serde_json::Value::Object(entries) => entries.values_mut().for_each(clean),
            _ => {}
        }
    }
    let mut json = serde_json::to_value(value)?;
    clean(&mut json);
    Ok(json)
}
