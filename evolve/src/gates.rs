//! What a guess must pass before it may run at all.

use std::path::Path;

use teachreplay_engine::actions::{Action, Click, DoubleClick};
use teachreplay_engine::computer::Element;
use teachreplay_engine::matching::Wanted;
use teachreplay_engine::model::{Step, Target};
use teachreplay_engine::names::{Meaning, whole_words};
use teachreplay_engine::risk::RedLine;
use teachreplay_engine::source::{Node, Source};
use teachreplay_engine::{Diagnostic, Template, Values, risk};

use crate::Observed;
use crate::edit::Candidate;
use crate::patch::Patch;

const FILE: &str = "evolve.toml";
/// Words that do not widen what a risky control does.
const HARMLESS: [&str; 14] =
    ["yes", "ok", "confirm", "and", "the", "this", "it", "now", "item", "row", "entry", "record", "my", "place"];

/// What no guess may lead to: buying, paying, deleting, what cannot be undone, and a project's own words.
#[derive(Clone, Debug, Default)]
pub struct RedLines(Vec<String>);

impl RedLines {
    /// The built-in lines, with `red_lines` of the `evolve.toml` at or above `near`, and `more`.
    pub fn load(near: &Path, more: &[String]) -> Result<Self, Diagnostic> {
        let start = near.canonicalize().unwrap_or_else(|_| near.into());
        let mut words = more.to_vec();
        if let Some(file) = start.ancestors().map(|folder| folder.join(FILE)).find(|file| file.is_file()) {
            let root = Node::parse(&Source::read(&file)?)?;
            words.extend(
                root.table(FILE, &["version", "red_lines"])?
                    .each("red_lines", |word| word.string().map(str::to_owned))?,
            );
        }
        Ok(Self(words.iter().map(|word| word.to_lowercase()).collect()))
    }

    pub(crate) fn risk(&self, words: &str) -> Option<String> {
        let lower = words.to_lowercase();
        let own = self.0.iter().find(|word| whole_words(&lower, word).next().is_some());
        own.map(|word| format!("is on this project's list ({word})")).or_else(|| risk::red_line(words).map(Into::into))
    }

    /// Refuses a control named `label`, unless the skill did that very thing already by one named `did`.
    pub(crate) fn allow(&self, label: &str, did: &str) -> Result<(), RedLine> {
        let Some(risk) = self.risk(label) else { return Ok(()) };
        let (known, words) = (Meaning::of(did).words, Meaning::of(label).words);
        let no_wider = |word: &str| {
            HARMLESS.contains(&word)
                || whole_words(&known, word).next().is_some()
                || risk::red_line(word) == Some(risk.as_str())
        };
        let same = self.risk(did).as_ref() == Some(&risk)
            && words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).all(no_wider);
        if same { Ok(()) } else { Err(RedLine::Control { words: label.into(), risk }) }
    }

    /// Refuses a question that warns of a risk which the step named `did` does not have.
    pub(crate) fn allow_question(&self, question: &str, did: &str) -> Result<(), RedLine> {
        let wide = ["all", "every", "everything"].iter().any(|word| {
            whole_words(&question.to_lowercase(), word).next().is_some() && !did.to_lowercase().contains(word)
        });
        match self
            .risk(question)
            .or_else(|| risk::red_line_in_sentence(question).map(Into::into))
            .filter(|risk| wide || self.risk(did).as_ref() != Some(risk))
        {
            Some(risk) => Err(RedLine::Question { question: question.into(), risk }),
            None => Ok(()),
        }
    }

    /// Refuses `target` for a step that does `action`, by its own words and by what it finds on `pages`.
    /// `did` is the step whose place it takes, or which it confirms.
    pub fn check(
        &self,
        action: &str,
        target: &Target,
        did: Option<&Step>,
        values: &Values,
        pages: &[&[Element]],
    ) -> Result<(), String> {
        // `select` opens a list by a click, which on a button does whatever that button does.
        let names_a_list = target.role.as_ref().is_some_and(|role| is_list(&role.render(values)));
        if matches!(action, "fill" | "read" | "hover" | "upload") || (action == "select" && names_a_list) {
            return Ok(());
        }
        let did = did.and_then(|step| step.action.target()).map(|target| label(target, values)).unwrap_or_default();
        self.allow(&label(target, values), &did).map_err(|line| line.to_string())?;
        let (wanted, mut seen) = (Wanted::of(target, values), false);
        for page in pages {
            let levels = vec![*page; target.chain().count()];
            for element in wanted.matches(&levels).elements {
                seen = true;
                self.allow(element.label(), &did).map_err(|line| line.to_string())?;
                let is_its_dialog =
                    |up: &&Element| element.ancestors.contains(&up.handle) && up.role.ends_with("dialog");
                for dialog in page.iter().filter(is_its_dialog).filter(|_| !declines(element)) {
                    let question = format!("{} {}", dialog.name, dialog.text);
                    self.allow_question(&question, &did).map_err(|line| line.to_string())?;
                }
            }
        }
        // A text is a part of what its element says, and a bare role says nothing.
        if seen || target.name.is_some() {
            Ok(())
        } else {
            Err("red line: with no name, nothing tells what that target does".into())
        }
    }

    /// Refuses `patch`, which is about to be applied to `before`.
    pub(crate) fn check_patch(&self, patch: &Patch, before: &Candidate, seen: &Observed) -> Result<(), String> {
        let pages: Vec<&[Element]> = seen.pages.iter().map(Vec::as_slice).collect();
        let steps = &before.skill.steps;
        match patch {
            Patch::EditStep { step, target, .. } => {
                let step = &steps[before.position(step, false)?];
                let Some(mut target) = target.as_ref().map(|target| Target::from(&target.target(&Template::parse)))
                else {
                    return Ok(());
                };
                let names = |target: &mut Target| {
                    target.templates().iter().flat_map(|it| it.names()).map(str::to_owned).collect::<Vec<_>>()
                };
                let kept = names(&mut target);
                if let Some(lost) =
                    step.action.target().cloned().iter_mut().flat_map(names).find(|name| !kept.contains(name))
                {
                    return Err(format!("the target would no longer depend on {{{{{lost}}}}}"));
                }
                self.check(step.action.name(), &target, Some(step), &seen.values, &pages)
            }
            Patch::InsertStep { before: next, action, target, .. } => {
                let previous = before.position(next, true)?.checked_sub(1).map(|at| &steps[at]);
                let confirmed = previous.filter(|step| matches!(step.action, Action::Click(_)));
                self.check(action, &Target::from(&target.target(&Template::parse)), confirmed, &seen.values, &pages)
            }
            // At another moment, a step that deletes or pays may meet something else.
            Patch::ReorderStep { step, .. } => match &steps[before.position(step, false)?].action {
                Action::Click(Click { target, .. }) | Action::DoubleClick(DoubleClick { target, .. }) => {
                    self.allow(&label(target, &seen.values), "").map_err(|line| line.to_string())
                }
                _ => Ok(()),
            },
            Patch::AdjustTimeout { .. } | Patch::AddKnownIssue { .. } => Ok(()),
        }
    }
}

/// What a target calls its element.
pub(crate) fn label(target: &Target, values: &Values) -> String {
    [&target.name, &target.near, &target.text]
        .into_iter()
        .flatten()
        .next()
        .map(|words| words.render(values))
        .unwrap_or_default()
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
    ANSWERS.contains(&answer.as_str()) || PHRASES.iter().any(|phrase| whole_words(&answer, phrase).next().is_some())
}
