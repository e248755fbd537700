//! A target, as a trajectory keeps it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_engine::model::Target;
use teachreplay_engine::{Template, Values};

/// A target with no references in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct RecordedTarget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<RecordedTarget>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
}

impl RecordedTarget {
    /// What a person would call it.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.near.as_deref()).or(self.text.as_deref()).unwrap_or_default()
    }

    /// As the target of a step, with its words as they are.
    pub fn literal(&self) -> Target {
        self.to_target(&Template::literal)
    }

    /// As the target of a step. `template` may put references in its words.
    pub(crate) fn to_target(&self, template: &dyn Fn(&str) -> Template) -> Target {
        let mut target = Target::default();
        target.role = self.role.as_deref().map(Template::literal);
        target.name = self.name.as_deref().map(template);
        target.text = self.text.as_deref().map(template);
        target.near = self.near.as_deref().map(template);
        target.test_id = self.test_id.as_deref().map(Template::literal);
        target.css = self.css.as_deref().map(Template::literal);
        target.within = self.within.as_ref().map(|outer| Box::new(outer.to_target(template)));
        target.nth = self.nth;
        target
    }

    /// This target, then each one around it.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |target| target.within.as_deref())
    }

    /// The names and texts in it and around it.
    pub(crate) fn words(&self) -> Vec<&str> {
        self.chain().flat_map(|level| [&level.name, &level.text, &level.near]).flatten().map(String::as_str).collect()
    }

    pub(crate) fn has_role(&self, roles: &[&str]) -> bool {
        self.role.as_deref().is_some_and(|role| roles.contains(&role))
    }
}

impl From<&Target> for RecordedTarget {
    fn from(target: &Target) -> Self {
        let words = |template: &Template| template.render(&Values::new());
        Self {
            role: target.role.as_ref().map(words),
            name: target.name.as_ref().map(words),
            text: target.text.as_ref().map(words),
            near: target.near.as_ref().map(words),
            test_id: target.test_id.as_ref().map(words),
            css: target.css.as_ref().map(words),
            within: target.within.as_deref().map(|outer| Box::new(Self::from(outer))),
            nth: target.nth,
        }
    }
}

/// In words, as in `button "Delete" within row with text "Ann"`.
impl fmt::Display for RecordedTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.literal().describe(&Values::new()))
    }
}
