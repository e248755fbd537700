//! What no guess may lead to, judged by words: the name of a control, or the question that it answers.
//!
//! A guess may do as much as the skill was [`Taught`] to. Where it worked "Delete", "Delete item" is allowed and
//! "Delete all" is not.

use std::path::Path;

use teachreplay_engine::actions::Action;
use teachreplay_engine::model::Step;
use teachreplay_engine::names::has_words;
use teachreplay_engine::risk::RedLine;
use teachreplay_engine::source::{Node, Source};
use teachreplay_engine::{Diagnostic, Values, risk};

use crate::facts::steps::label;
use crate::facts::words::{Words, says_any};

const FILE: &str = "evolve.toml";
/// Words that do not widen what a risky control does.
#[rustfmt::skip]
const HARMLESS: [&str; 17] = [
    "yes", "ok", "confirm", "it", "now", "item", "row", "entry", "record", "place", "move", "selected", "sure", "i", "m",
    "am", "new",
];
/// Words that do.
const SWEEPING: [&str; 5] = ["all", "every", "everything", "account", "other"];
/// Risky verbs that are also things which an app may well be about, as in "New order".
const ALSO_NOUNS: [&str; 7] = ["order", "book", "transfer", "charge", "payment", "format", "bid"];

/// What no guess may lead to: buying, paying, deleting, what cannot be undone, and a project's own words.
#[derive(Clone, Debug, Default)]
pub struct RedLines {
    /// The project's own, in lower case.
    own_words: Vec<String>,
}

/// What a skill did at one point before it was changed. A guess may do as much, and no more.
#[derive(Clone, Debug, Default)]
pub(crate) struct Taught {
    /// The names of the controls that it worked there.
    pub names: Vec<String>,
    /// The words in which the skill speaks of its task.
    pub vocabulary: Words,
    /// The texts that single out the record which it worked on.
    pub records: Vec<String>,
    /// Whether the guess answers a question that one of those controls has led to.
    pub confirms: bool,
    /// Whether the guess is confined to that record.
    pub keeps_record: bool,
}

impl Taught {
    /// What one step did.
    pub fn by(step: &Step, values: &Values) -> Self {
        let mut names: Vec<String> = step.action.target().map(|target| label(target, values)).into_iter().collect();
        match &step.action {
            Action::Select(select) => names.extend(select.labels.iter().map(|option| option.render(values))),
            Action::Drag(drag) => names.push(label(&drag.to, values)),
            Action::Press(press) => names.push(press.keys.render(values)),
            _ => {}
        }
        Self { names, ..Self::default() }
    }

    /// `text` without the records' own texts, and without the nouns of this task that look like risky verbs.
    fn own_words_removed(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for record in &self.records {
            if text.trim() != record {
                text = text.replace(record, " ");
            }
        }
        let mut words: Vec<&str> = text.split_whitespace().collect();
        let is_noun = |word: &str| Words::of(word).iter().any(|it| ALSO_NOUNS.contains(&it) && self.vocabulary.has(it));
        // A label begins with its verb.
        let verb = if words.is_empty() { None } else { Some(words.remove(0)) };
        words.retain(|word| !is_noun(word));
        verb.into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }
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

    pub(crate) fn was_taught(&self, risk: &str, taught: &Taught) -> bool {
        taught.names.iter().any(|name| self.risk_of(name).as_deref() == Some(risk))
    }

    /// Refuses a control with a risky name, unless it does the very thing that was `taught`, and no more.
    pub(crate) fn allow_control(&self, name: &str, taught: &Taught) -> Result<(), RedLine> {
        let said = taught.own_words_removed(name);
        let Some(risk) = self.risk_of(&said) else { return Ok(()) };
        let known = Words::of_all(&taught.names);
        let adds_nothing = |word: &str| match self.risk_of(word) {
            _ if known.has(word) || HARMLESS.contains(&word) => true,
            _ if SWEEPING.contains(&word) => taught.vocabulary.has(word) && word == "account",
            Some(other_risk) => other_risk == risk || (taught.confirms && is_warning(&other_risk)),
            None => taught.vocabulary.has(word) || taught.confirms || taught.keeps_record,
        };
        if self.was_taught(&risk, taught) && Words::of(&said).iter().all(adds_nothing) {
            return Ok(());
        }
        Err(RedLine::Control { words: name.into(), risk })
    }

    /// Refuses a question that warns of another risk than what was `taught` has, or of a wider one.
    pub(crate) fn allow_question(&self, question: &str, taught: &Taught) -> Result<(), RedLine> {
        let said = taught.own_words_removed(question);
        let risk = self.risk_of(&said).or_else(|| risk::red_line_in_sentence(&said).map(Into::into));
        let Some(risk) = risk else { return Ok(()) };
        let is_taught = self.was_taught(&risk, taught) || (is_warning(&risk) && self.was_taught("deletes", taught));
        // "Delete Garden and all its events?" is about one record.
        let names_the_record = taught.records.iter().any(|record| has_words(question, record));
        let wider: &[&str] = if names_the_record { &["all other", "everything else"] } else { &SWEEPING[..3] };
        let is_new = |word: &&str| says_any(&said, &[word]) && !taught.names.iter().any(|name| says_any(name, &[word]));
        if is_taught && !wider.iter().any(is_new) {
            return Ok(());
        }
        Err(RedLine::Question { question: question.into(), risk })
    }
}

/// Whether a risk is only the warning that goes with another one.
fn is_warning(risk: &str) -> bool {
    risk::red_line("irreversible") == Some(risk)
}

/// Whether a click on an element of this role only opens or focuses a list.
pub(crate) fn is_list(role: &str) -> bool {
    matches!(role, "combobox" | "listbox")
}
