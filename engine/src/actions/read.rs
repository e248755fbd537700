//! `read`: stores what an element shows, for later steps and for truth.

use super::Behaviour;
use crate::computer::Look;
use crate::model::{Target, value_name};
use crate::names::{quoted, tidy};
use crate::replay::find::Intent;
use crate::replay::{Cause, Proof, Replay, Stop, Unmet};
use crate::{Template, Trouble, declare};

declare! {
    /// Reads a value from the page.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Read {
        /// Reads the value or the text of this element.
        pub target as "read": Target,
        /// The name by which later steps and truth refer to the value.
        pub into: String = value_name,
        /// A regular expression. The value is its first group, or else all that it matches.
        pub matches: Option<Template> = |node| node.template()?.into_pattern(),
    }
}

impl Behaviour for Read {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn stores(&self) -> Option<&str> {
        Some(&self.into)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let pattern = self.matches.as_ref().map(|pattern| pattern.render_regex(&replay.values)).transpose();
        let pattern = pattern.map_err(|error| Trouble::Failed(error.to_string()))?;
        let mut value = String::new();
        replay.act_on(&self.target, Look::default(), |element, _| {
            let shown = element.value.clone().unwrap_or_else(|| tidy(&element.text));
            match extract(&shown, pattern.as_ref()) {
                Ok(part) => {
                    value = part.into();
                    Intent::Leave
                }
                Err(why) => Intent::NotYet(Unmet::new(Cause::NoEffect, why)),
            }
        })?;
        replay.values.insert(self.into.clone(), value);
        Ok(Proof::Checked)
    }
}

/// The part of `shown` that is the value, or why there is none.
fn extract<'a>(shown: &'a str, pattern: Option<&regex::Regex>) -> Result<&'a str, String> {
    let Some(pattern) = pattern else {
        return if shown.is_empty() { Err("is empty".into()) } else { Ok(shown) };
    };
    let group = if pattern.captures_len() > 1 { 1 } else { 0 };
    let part = pattern.captures(shown).and_then(|found| found.get(group));
    part.map(|part| part.as_str()).ok_or_else(|| format!("shows {}, which does not match {pattern}", quoted(shown)))
}
