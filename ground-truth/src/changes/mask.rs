//! Keeps secrets and tokens out of what a failure shows of the app's data.

use teachreplay_engine::names::quoted;
use teachreplay_engine::secrets::{MASK, Secrets, credentials, looks_random, names_a_credential};

use crate::answer::Cell;

/// A longer text is left out and not cut, since the half of a secret could not be masked.
const MAX_SHOWN_TEXT: usize = 300;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Default)]
pub(crate) struct Mask(Secrets);

impl Mask {
    /// A failure shows a file line by line, so each line of a secret is one too.
    pub fn new(secrets: &[String]) -> Self {
        let lines = secrets.iter().flat_map(|secret| secret.lines()).map(str::trim).filter(|line| !line.is_empty());
        Self(Secrets::new(secrets.iter().cloned().chain(lines.map(Into::into))))
    }

    pub(super) fn text(&self, text: &str) -> String {
        if text.len() > MAX_SHOWN_TEXT {
            return "[a long text]".into();
        }
        // Those that are known go first: a guess may take a part of one, and leave the rest.
        let text = self.0.redact(text);
        let text = credentials::replace(&text, &credentials::in_text(&text), |_| MASK.into());
        let is_in_token = |c: char| c.is_ascii_alphanumeric() || "-_+".contains(c);
        let mut shown = String::new();
        for piece in text.split_inclusive(|c| !is_in_token(c)) {
            let word = piece.trim_end_matches(|c| !is_in_token(c));
            shown.push_str(if looks_random(word) { MASK } else { word });
            shown.push_str(&piece[word.len()..]);
        }
        shown.replace('\n', r"\n")
    }

    /// A row of a CSV file, up to the first column that its `header` names as a credential.
    pub(super) fn row(&self, header: &str, row: &str) -> String {
        let Some(private) = header.split(SEPARATORS).position(names_a_credential) else { return self.text(row) };
        let start: String = row.split_inclusive(SEPARATORS).take(private).collect();
        format!("{}{MASK}", self.text(&start))
    }

    pub(super) fn cell(&self, column: &str, cell: &Cell) -> String {
        match cell {
            Cell::Null => cell.text().into(),
            _ if names_a_credential(column) => MASK.into(),
            Cell::Number(_) | Cell::Boolean(_) => cell.text().into(),
            Cell::Time(text) | Cell::Json(text) | Cell::Text(text) => quoted(&self.text(text)).replace(r"\\n", r"\n"),
        }
    }
}
