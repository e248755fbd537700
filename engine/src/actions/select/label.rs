//! Which option a label means.

use crate::names::{Meaning, quoted, tidy};
use crate::replay::{Cause, Unmet};
use crate::{Template, Values};

/// The most options that a failure lists.
const MAX_LISTED: usize = 12;

/// The label of an option that a step wants.
pub(super) struct Label {
    pub text: String,
    /// What came from a value is data, and has no decoration.
    templated: bool,
}

impl Label {
    pub fn new(template: &Template, values: &Values) -> Self {
        Self { text: tidy(&template.render(values)), templated: template.is_templated() }
    }

    /// Its place among `offered`. As with names, decoration counts only on a settled page.
    pub fn find(&self, offered: &[&str], settled: bool) -> Result<usize, Unmet> {
        let mut found: Vec<usize> = (0..offered.len()).filter(|&at| tidy(offered[at]) == self.text).collect();
        if found.is_empty() && settled && !self.templated {
            let meaning = Meaning::of(&self.text);
            found = (0..offered.len()).filter(|&at| meaning.is_met_by(&Meaning::of(offered[at]))).collect();
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(self.missing_from(offered)),
            _ => Err(Unmet::new(Cause::TargetAmbiguous, format!("has {} options {}", found.len(), quoted(&self.text)))),
        }
    }

    pub fn missing_from(&self, offered: &[&str]) -> Unmet {
        let mut listed: Vec<String> = offered.iter().take(MAX_LISTED).map(|label| quoted(label)).collect();
        if offered.len() > MAX_LISTED {
            listed.push(format!("and {} more", offered.len() - MAX_LISTED));
        }
        let has = if listed.is_empty() { "none".into() } else { listed.join(", ") };
        Unmet::new(Cause::OptionMissing, format!("has no option {}; it has {has}", quoted(&self.text)))
    }

    /// The decoration that was tolerated in the option `found`.
    pub fn drift(&self, found: &str) -> Option<String> {
        (tidy(found) != self.text).then(|| format!("option {} is now {}", quoted(&self.text), quoted(found)))
    }
}
