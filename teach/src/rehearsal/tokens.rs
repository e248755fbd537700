//! The ids that a page makes up for itself, such as that of a request or a draft. The app repeats them in its answers,
//! so a recorded answer has to be given those of the rehearsal.

use teachreplay_engine::computer::PageRequest;

use crate::writes::Comparer;

/// A shorter one would be found in an answer by chance.
const SHORTEST: usize = 6;
/// A page that polls makes a new one each time. The latest are the ones that matter.
const MOST_KEPT: usize = 64;

/// Each token of the demonstration, with the one that the page has made in its place.
#[derive(Default)]
pub(super) struct Tokens(Vec<(String, String)>);

fn words_of(request: &PageRequest) -> Vec<String> {
    let texts = request.path_parts().into_iter().chain(request.fields().into_iter().map(|(_, value)| value));
    let is_outside_word = |c: char| !c.is_alphanumeric() && c != '-' && c != '_';
    texts.flat_map(|text| text.split(is_outside_word).map(str::to_owned).collect::<Vec<_>>()).collect()
}

impl Tokens {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes in two requests that differ in nothing but tokens and times.
    pub fn learn(&mut self, recorded: &PageRequest, made: &PageRequest, comparer: &Comparer) {
        if recorded.url == made.url && recorded.body == made.body {
            return;
        }
        let (old, new) = (words_of(recorded), words_of(made));
        if old.len() != new.len() {
            return;
        }
        for (old, new) in old.into_iter().zip(new) {
            if old != new && old.len() >= SHORTEST && comparer.lasting(&old) != old {
                self.0.retain(|(known, _)| *known != old);
                self.0.push((old, new));
            }
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    pub fn put_into(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (old, new) in &self.0 {
            if text.contains(old) {
                text = text.replace(old, new);
            }
        }
        text
    }
}
