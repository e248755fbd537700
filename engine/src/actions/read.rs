//! `read`: stores what an element shows, for later steps and for truth.

use regex::Regex;

use super::Behaviour;
use crate::computer::Look;
use crate::names::{quoted, tidy};
use crate::replay::find::Intent;
use crate::replay::{Cause, Proof, Replay, Stop, Unmet};
use crate::source::{Diagnostic, Node, Shape, Value};
use crate::terms::{Target, value_name};
use crate::{Template, Trouble, declare};

declare! {
    /// Reads a value from the page.
    #[derive(Clone, Debug)]
    pub struct Read {
        /// Reads the value or the text of this element, or "clipboard".
        pub(crate) source as "read": Source,
        /// The name by which later steps and truth refer to the value.
        pub into: String = value_name,
        /// Keeps the value out of all output. Default: true under a name such as `token`.
        pub secret: Option<bool>,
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

    fn declared_secret(&self) -> Option<bool> {
        self.secret
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let pattern = self.matches.as_ref().map(|pattern| pattern.render_regex(&replay.values)).transpose();
        let pattern = pattern.map_err(|error| Trouble::Failed(error.to_string()))?;
        let extractor = Extractor { pattern, is_secret: self.stores_a_secret() };
        let value = match &self.source {
            Source::Element(target) => read_element(replay, target, &extractor)?,
            Source::Clipboard => read_clipboard(replay, &extractor)?,
        };
        replay.values.insert(self.into.clone(), value);
        Ok(Proof::Checked)
    }
}

fn read_element(replay: &mut Replay<'_, '_>, target: &Target, extractor: &Extractor) -> Result<String, Stop> {
    let mut value = String::new();
    replay.act_on(target, Look::default(), |element, _| {
        let shown = element.value.clone().unwrap_or_else(|| tidy(&element.text));
        match extractor.extract(&shown) {
            Ok(part) => {
                value = part.into();
                Intent::NoAction
            }
            Err(why) => Intent::NotYet(Unmet::new(Cause::NoEffect, why)),
        }
    })?;
    Ok(value)
}

fn read_clipboard(replay: &mut Replay<'_, '_>, extractor: &Extractor) -> Result<String, Stop> {
    let mut wait = replay.begin_wait(Look::default());
    loop {
        let moment = replay.next_calm(&mut wait)?;
        let text = replay.computer.page.tabs()?.clipboard()?;
        match (extractor.extract(&text), moment.end) {
            (Ok(part), _) => return Ok(part.into()),
            (Err(why), Some(end)) => return Err(Cause::NoEffect.because(format!("the clipboard {why} {end}"))),
            (Err(_), None) => {}
        }
    }
}

struct Extractor {
    pattern: Option<Regex>,
    is_secret: bool,
}

impl Extractor {
    /// The part of `shown` that is the value, or why there is none.
    fn extract<'a>(&self, shown: &'a str) -> Result<&'a str, String> {
        let Some(pattern) = &self.pattern else {
            return if shown.is_empty() { Err("is empty".into()) } else { Ok(shown) };
        };
        let group = if pattern.captures_len() > 1 { 1 } else { 0 };
        match pattern.captures(shown).and_then(|found| found.get(group)) {
            Some(part) => Ok(part.as_str()),
            None if self.is_secret => Err(format!("shows nothing that matches {pattern}")),
            None => Err(format!("shows {}, which does not match {pattern}", quoted(shown))),
        }
    }
}
