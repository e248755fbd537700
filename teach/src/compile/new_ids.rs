//! An id that the app made during the demonstration will be another next time. Where a later step needs one, the skill
//! reads it from the message that told it; where no message did, that step is left to do.

use teachreplay_engine::Template;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::names::whole_words;

use super::flow::Origin;
use super::steps::StepWriter;
use crate::stable_text::stable_text;
use crate::trajectory::{RecordedAction, RecordedStep};

/// The words of a text that have a digit.
pub(crate) fn ids_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    words.filter(|word| word.contains(|c: char| c.is_ascii_digit()))
}

fn needs(step: &RecordedStep, id: &str) -> bool {
    let mut texts = [step.action.words_of_targets(), step.action.values()].concat();
    if let RecordedAction::Goto { url } = &step.action {
        texts.push(url);
    }
    texts.iter().any(|text| ids_in(text).any(|other| other == id))
}

impl StepWriter {
    /// The steps that read the ids which `step` has made, and which one of the `later` steps needs.
    pub(super) fn read_new_ids(&mut self, step: &RecordedStep, later: &[RecordedStep]) -> Vec<Entries> {
        let mut reads = Vec::new();
        for line in step.appeared.lines.iter().filter(|line| step.wrote && line.weight > 0) {
            for id in ids_in(&line.text) {
                let is_given = self.flow.given.iter().any(|given| whole_words(&given.value, id).next().is_some());
                // One digit alone is in too many other words to be replaced in them.
                if is_given || id.len() < 2 || !later.iter().any(|step| needs(step, id)) {
                    continue;
                }
                let Some(words) = stable_text(&line.text, &self.flow) else { continue };
                let name = self.new_name("new id");
                let step = Entries::of("read", Entries::of("text", &words)).with("into", Value::text(&name));
                reads.push(step.with("matches", &pattern_for(id, &line.text)));
                self.flow.add(&name, id, Origin::Read);
            }
        }
        reads
    }

    /// Says what is wrong with going to `url`, if it holds an id that only an address has told after one of the
    /// `earlier` steps wrote.
    pub(super) fn frozen_id(&self, url: &str, earlier: &[RecordedStep]) -> Option<String> {
        let literal = self.flow.url(url).render(&teachreplay_engine::Values::new());
        let first_holder =
            |id: &str| earlier.iter().find(|step| needs(step, id) || ids_in(&step.appeared.url).any(|it| it == id));
        let path =
            literal.split_once("://").map_or(literal.as_str(), |(_, rest)| rest.trim_start_matches(|c| c != '/'));
        let id = ids_in(path).find(|id| first_holder(id).is_some_and(|step| step.wrote && !needs(step, id)))?;
        Some(format!("went to {url}, but the app had just made the id {id}, which will be another next time"))
    }
}

/// A pattern whose group is `id` in `line`: the first word with a digit, or else the one behind the same word.
fn pattern_for(id: &str, line: &str) -> Template {
    const ID: &str = r"([\w-]*\d[\w-]*)";
    if ids_in(line).next() == Some(id) {
        return Template::literal(ID);
    }
    let before = &line[..line.find(id).unwrap_or_default()];
    let word_start = before.trim_end().rfind(' ').map_or(0, |space| space + 1);
    Template::literal(&format!("{}{ID}", regex::escape(&before[word_start..])))
}
