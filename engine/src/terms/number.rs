//! The number of an `nth` or a `count`, which a value may give.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::source::{Diagnostic, Node, Shape, Value};
use crate::{Template, Values};

/// A whole number, or a template that comes to one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Number {
    /// As in `nth = 2`.
    Fixed(usize),
    /// As in `nth = "{{place}}"`.
    Given(Box<Template>),
}

impl Number {
    /// Reads one that is at least `least`, if it is fixed.
    pub(crate) fn read_from(least: i64, node: &Node) -> Result<Self, Diagnostic> {
        match node.template() {
            Ok(template) if template.is_templated() || template.may_refer_to_a_key() => {
                Ok(Self::Given(template.into()))
            }
            _ => node.number(least).map(Self::Fixed),
        }
    }

    /// What it comes to. The error says that this is no number from `least` on.
    pub fn get(&self, least: usize, values: &Values) -> Result<usize, String> {
        let template = match self {
            Self::Fixed(number) => return Ok(*number),
            Self::Given(template) => template,
        };
        let text = template.render(values);
        let number = text.trim().parse().ok().filter(|number| *number >= least);
        number.ok_or_else(|| {
            format!("{template} is {}, and no whole number from {least} on", crate::names::quoted(&text))
        })
    }

    /// As a message shows it.
    pub(crate) fn render(&self, values: &Values) -> String {
        match self {
            Self::Fixed(number) => number.to_string(),
            Self::Given(template) => template.render(values),
        }
    }
}

impl From<usize> for Number {
    fn from(number: usize) -> Self {
        Self::Fixed(number)
    }
}

impl Value for Number {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Self::read_from(0, node)
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::Integer, Shape::Text])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        if let Self::Given(template) = self {
            all.push(template);
        }
    }
}

/// As a file writes it.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(number) => number.fmt(f),
            Self::Given(template) => f.write_str(&crate::names::quoted_whole(&template.to_string())),
        }
    }
}
