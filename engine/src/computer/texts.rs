//! Where a page shows the texts that it was asked about.

use serde::Deserialize;

/// For each text of a [`Look`](super::Look), the places where the page shows it.
///
/// A page that can only say whether each is shown collects this from `bool`s.
#[derive(Clone, Debug, Default)]
pub struct Texts(Vec<Vec<Occurrence>>);

impl Texts {
    /// The places of the text at `position` in the look. `None` if the page has not answered for it.
    pub(crate) fn places_of(&self, position: usize) -> Option<&[Occurrence]> {
        self.0.get(position).map(Vec::as_slice)
    }
}

impl FromIterator<Vec<Occurrence>> for Texts {
    fn from_iter<T: IntoIterator<Item = Vec<Occurrence>>>(places: T) -> Self {
        Self(places.into_iter().collect())
    }
}

impl FromIterator<bool> for Texts {
    fn from_iter<T: IntoIterator<Item = bool>>(shown: T) -> Self {
        shown.into_iter().map(|is_shown| if is_shown { vec![Occurrence::default()] } else { Vec::new() }).collect()
    }
}

/// One place where a page shows a text. For `paid` in `Unpaid.`, `before` is `Un` and `after` is `.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// A watched text that has appeared.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Glimpse {
    /// The text.
    pub text: String,
    /// Where it showed.
    pub places: Vec<Occurrence>,
    /// Whether it went after a request failed or as the server answered, or gave way to another message.
    pub taken_back: bool,
}
