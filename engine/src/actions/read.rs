//! `read`: stores what an element shows, for later steps and for truth.

use regex::Regex;

use super::Behaviour;
use crate::computer::Question;
use crate::names::{quoted, tidy};
use crate::replay::find::Intent;
use crate::replay::{Cause, Proof, Replay, Stop, Unmet};
use crate::source::{Diagnostic, Node, Shape, Value};
use crate::terms::{Target, value_name};
use crate::{Template, Trouble, declare};

declare! {
    /// Reads a value from the page.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Read {
        /// Reads the value or the text of this element, or "clipboard".
        pub(crate) source as "read": Source,
        /// The name by which later steps and truth refer to the value.
        pub into: String = value_name,
        /// A regular expression. The value is its first group, or else all that it matches.
        pub matches: Option<Template> = |node| node.template()?.into_pattern(),
    }
}

/// What is read.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a skill has few")]
pub(crate) enum Source {
    /// An element of the page.
    Element(Target),
    /// The text on the clipboard.
    Clipboard,
}

impl Value for Source {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if node.string().is_ok_and(|word| word == "clipboard") {
            return Ok(Self::Clipboard);
        }
        Target::read(node).map(Self::Element)
    }

    fn shape() -> Shape {
        Shape::Either(vec![Target::shape(), Shape::Choice(vec!["clipboard"])])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        if let Self::Element(target) = self {
            target.collect_templates(all);
        }
    }
}

impl Behaviour for Read {
    fn target(&self) -> Option<&Target> {
        match &self.source {
            Source::Element(target) => Some(target),
            Source::Clipboard => None,
        }
    }

    fn stores(&self) -> Option<&str> {
        Some(&self.into)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let pattern = self.matches.as_ref().map(|pattern| pattern.render_regex(&replay.values)).transpose();
        let pattern = pattern.map_err(|error| Trouble::Failed(error.to_string()))?;
        let value = match &self.source {
            Source::Element(target) => read_element(replay, target, pattern.as_ref())?,
            Source::Clipboard => read_clipboard(replay, pattern.as_ref())?,
        };
        replay.values.insert(self.into.clone(), value);
        Ok(Proof::Checked)
    }
}

fn read_element(replay: &mut Replay<'_, '_>, target: &Target, pattern: Option<&Regex>) -> Result<String, Stop> {
    let mut value = String::new();
    replay.act_on(target, Question::default(), |element, _| {
        let shown = element.value.clone().unwrap_or_else(|| tidy(&element.text));
        match extract(&shown, pattern) {
            Ok(part) => {
                value = part.into();
                Intent::NoAction
            }
            Err(why) => Intent::NotYet(Unmet::new(Cause::NoEffect, why)),
        }
    })?;
    Ok(value)
}

fn read_clipboard(replay: &mut Replay<'_, '_>, pattern: Option<&Regex>) -> Result<String, Stop> {
    let mut wait = replay.begin_wait(Question::default());
    loop {
        let moment = replay.next_calm(&mut wait)?;
        let text = replay.computer.page.clipboard()?;
        match (extract(&text, pattern), moment.end) {
            (Ok(part), _) => return Ok(part.into()),
            (Err(why), Some(end)) => return Err(Cause::NoEffect.because(format!("the clipboard {why} {end}"))),
            (Err(_), None) => {}
        }
    }
}

/// The part of `shown` that is the value, or why there is none.
fn extract<'a>(shown: &'a str, pattern: Option<&Regex>) -> Result<&'a str, String> {
    let Some(pattern) = pattern else {
        return if shown.is_empty() { Err("is empty".into()) } else { Ok(shown) };
    };
    let group = if pattern.captures_len() > 1 { 1 } else { 0 };
    let part = pattern.captures(shown).and_then(|found| found.get(group));
    part.map(|part| part.as_str()).ok_or_else(|| format!("shows {}, which does not match {pattern}", quoted(shown)))
}
