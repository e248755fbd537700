//! What a page can tell beyond a [`View`]. These types may gain fields: begin with `default()`, and set what is known.

use serde::Deserialize;

use super::{Look, View};

/// The answer to a [`Look`], with all that the engine needs to judge a condition.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageState {
    /// The elements, and what the page is doing.
    pub view: View,
    /// For each text of the look, the places where the page shows it.
    pub occurrences: Vec<Vec<Occurrence>>,
    /// The HTTP status of the page, or of the frame that was last acted in if that is higher.
    pub status: Option<u16>,
}

impl PageState {
    /// The state of a page that knows only whether it shows each text, and not what stands beside it.
    pub(super) fn from_view(view: View, look: &Look) -> Self {
        let mut occurrences = vec![Vec::new(); look.texts.len()];
        for (places, shown) in occurrences.iter_mut().zip(&view.texts) {
            if *shown {
                places.push(Occurrence::default());
            }
        }
        Self { view, occurrences, status: None }
    }
}

/// One place where a page shows a text. For `paid` in `Unpaid.`, `before` is `Un` and `after` is `.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// The two characters in front of it, or as many as there are.
    pub before: String,
    /// The two characters behind it, or as many as there are.
    pub after: String,
}

impl Occurrence {
    /// Every place where `text` stands in `shown`.
    pub fn all(shown: &str, text: &str) -> Vec<Self> {
        let at = |(start, _): (usize, &str)| {
            let context = shown[..start].char_indices().rev().take(2).last().map_or(start, |(at, _)| at);
            Self { before: shown[context..start].into(), after: shown[start + text.len()..].chars().take(2).collect() }
        };
        shown.match_indices(text).map(at).collect()
    }
}

/// All that a page says about what a control does, other than its name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Hints {
    /// Its title, its description and its visible text.
    pub descriptions: Vec<String>,
    /// Words that are meant for programs: the names of its icons, and the address that it leads to.
    pub markup: Vec<String>,
    /// For a field, the name of the button that Enter presses.
    pub submits: Option<String>,
    /// The text of the dialog that it is in.
    pub dialog: Option<String>,
}
