//! What no guess may lead to, judged by words: the name of a control, or the question that it answers.
//!
//! A guess may do as much as the skill was taught to. So each rule is given `taught`, the name of the control that the
//! skill worked at that point: where that was "Delete", "Delete item" is allowed and "Delete all" is not.

use std::path::Path;

use teachreplay_engine::computer::Element;
use teachreplay_engine::model::Target;
use teachreplay_engine::names::{Meaning, whole_words};
use teachreplay_engine::risk::{self, RedLine};
use teachreplay_engine::source::{Node, Source};
use teachreplay_engine::{Diagnostic, Values};

const FILE: &str = "evolve.toml";
/// Words that do not widen what a risky control does.
const HARMLESS: [&str; 14] =
    ["yes", "ok", "confirm", "and", "the", "this", "it", "now", "item", "row", "entry", "record", "my", "place"];
/// Words that do.
const SWEEPING: [&str; 3] = ["all", "every", "everything"];

/// What no guess may lead to: buying, paying, deleting, what cannot be undone, and a project's own words.
#[derive(Clone, Debug, Default)]
pub struct RedLines {
    /// The project's own, in lower case.
    own_words: Vec<String>,
}

impl RedLines {
    /// The built-in lines, with `red_lines` of the `evolve.toml` at or above `near`, and `more`.
    pub fn load(near: &Path, more: &[String]) -> Result<Self, Diagnostic> {
        let start = near.canonicalize().unwrap_or_else(|_| near.into());
        let mut words = more.to_vec();
        if let Some(file) = start.ancestors().map(|folder| folder.join(FILE)).find(|file| file.is_file()) {
            let root = Node::parse(&Source::read(&file)?)?;
            let table = root.table(FILE, &["version", "red_lines"])?;
            words.extend(table.each("red_lines", |word| word.string().map(str::to_owned))?);
        }
        Ok(Self { own_words: words.iter().map(|word| word.to_lowercase()).collect() })
    }

    /// The risk that a name speaks of, as in `deletes`.
    pub(crate) fn risk_of(&self, name: &str) -> Option<String> {
        let lower_case = name.to_lowercase();
        if let Some(word) = self.own_words.iter().find(|word| has_words(&lower_case, word)) {
            return Some(format!("is on this project's list ({word})"));
        }
        risk::red_line(name).map(Into::into)
    }

    /// Refuses a control with a risky name, unless it does the very thing that was `taught`, and no more.
    pub(crate) fn allow_control(&self, name: &str, taught: &str) -> Result<(), RedLine> {
        let Some(risk) = self.risk_of(name) else { return Ok(()) };
        let taught_words = Meaning::of(taught).words;
        let adds_nothing = |word: &str| {
            HARMLESS.contains(&word) || has_words(&taught_words, word) || risk::red_line(word) == Some(risk.as_str())
        };
        let own_words = Meaning::of(name).words;
        let mut words = own_words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        if self.risk_of(taught).as_ref() == Some(&risk) && words.all(adds_nothing) {
            return Ok(());
        }
        Err(RedLine::Control { words: name.into(), risk })
    }

    /// Refuses a question that warns of another risk than what was `taught` has, or of a wider one.
    pub(crate) fn allow_question(&self, question: &str, taught: &str) -> Result<(), RedLine> {
        let risk = self.risk_of(question).or_else(|| risk::red_line_in_sentence(question).map(Into::into));
        let Some(risk) = risk else { return Ok(()) };
        let is_new = |word: &&str| has_words(&question.to_lowercase(), word) && !taught.to_lowercase().contains(word);
        let is_wider = SWEEPING.iter().any(is_new);
        if self.risk_of(taught).as_ref() == Some(&risk) && !is_wider {
            return Ok(());
        }
        Err(RedLine::Question { question: question.into(), risk })
    }
}

/// Whether `words` stand in `text` as whole words.
pub(crate) fn has_words(text: &str, words: &str) -> bool {
    whole_words(text, words).next().is_some()
}

/// What a target calls its element.
pub(crate) fn label(target: &Target, values: &Values) -> String {
    let words = target.name.as_ref().or(target.near.as_ref()).or(target.text.as_ref());
    words.map(|words| words.render(values)).unwrap_or_default()
}

/// Whether a click on an element of this role only opens or focuses a list.
pub(crate) fn is_list(role: &str) -> bool {
    matches!(role, "combobox" | "listbox")
}

/// Whether a control turns a question down, which is safe whatever it asks.
pub(crate) fn declines(control: &Element) -> bool {
    const ANSWERS: [&str; 4] = ["close", "cancel", "no", "×"];
    const PHRASES: [&str; 6] = ["not now", "no thanks", "dismiss", "later", "skip", "decline"];
    let answer = Meaning::of(control.label()).words;
    ANSWERS.contains(&answer.as_str()) || PHRASES.iter().any(|phrase| has_words(&answer, phrase))
}
