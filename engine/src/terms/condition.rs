//! What `then`, `wait` and `[success]` ask of the page. `replay/conditions.rs` judges it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Number, Target, not_blank};
use crate::lists::{TextOrList, is_as_wanted};
use crate::names::quoted;
use crate::source::{Declared, Diagnostic, Entries, Node, Shape, Value};
use crate::{Template, Values, declare};

declare! {
    /// Something that the page shows. All that is given must hold.
    #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Condition {
        /// The page shows this, and not from inside a word or number.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub text: Option<Template> = not_blank,
        /// The page shows this nowhere.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub no_text: Option<Template> = not_blank,
        /// The address contains this.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub url: Option<Template> = not_blank,
        /// This element is shown.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub visible: Option<Target>,
        /// This element is not shown.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub gone: Option<Target>,
        /// What `visible` holds, or the label of its chosen option.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub value: Option<Template>,
        /// Whether `visible` is checked.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub checked: Option<bool>,
        /// Whether `visible` is enabled.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub enabled: Option<bool>,
        /// How many of `visible` there are.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub count: Option<Number>,
        /// A regular expression that the text of `visible` holds.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub matches: Option<Template> = |node| not_blank(node)?.into_pattern(),
        /// The elements that are `visible` hold these texts, in order, and there are no others.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub texts: Option<Vec<Template>> = |node| node.list()?.iter().map(not_blank).collect::<Result<Vec<_>, _>>(),
        /// The table or grid that is `visible` has these rows, in order. Each gives texts by their column headers.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rows: Option<Vec<Row>>,
        /// These inputs, vars and items have these values.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub input: Option<InputValues>,
    }
}

/// Column headers, each with the text under it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Row(pub Vec<(String, Template)>);

impl Value for Row {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        Entries::read(node).map(|cells| Self(cells.into_pairs()))
    }

    fn shape() -> Shape {
        Entries::<Template>::shape()
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.extend(self.0.iter_mut().map(|(_, text)| text));
    }
}

/// An `input`: a reference to each value, with what that has to be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct InputValues(pub Vec<(Template, Template)>);

impl Value for InputValues {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let mut pairs = Vec::new();
        for entry in node.entries()? {
            // TOML reads `line.kind = "gift"` as a table in a table.
            let (owner, wanted) = match entry.entries() {
                Ok(keys) => (format!("{}.", entry.key()), keys),
                Err(_) => (String::new(), std::slice::from_ref(entry)),
            };
            for wanted in wanted {
                let mut reference = Template::default();
                reference.push_reference(&format!("{owner}{}", wanted.key()));
                let written = TextOrList::read(wanted)?;
                let value = if written.is_list { Template::literal(&written.text) } else { wanted.template()? };
                pairs.push((reference.at(wanted.key_span().clone()), value));
            }
        }
        if pairs.is_empty() {
            return Err(node.error("this names no input").help("write it like input = { kind = \"reply\" }"));
        }
        Ok(Self(pairs))
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(Shape::Any))
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        all.extend(self.0.iter_mut().flat_map(|(reference, wanted)| [reference, wanted]));
    }
}

impl InputValues {
    /// The first value that is compared with `true` or `false`, and says neither yes nor no, in words.
    pub(crate) fn no_flag(&self, values: &Values) -> Option<String> {
        self.0.iter().find_map(|(reference, wanted)| {
            let value = reference.render(values);
            let is_no_flag = wanted.to_string().parse::<bool>().is_ok() && crate::lists::yes_or_no(&value).is_none();
            is_no_flag.then(|| format!("{reference} is {}, which is neither yes nor no", quoted(&value)))
        })
    }

    /// The first value that is not as it has to be, in words.
    pub fn unmet(&self, values: &Values) -> Option<String> {
        self.0.iter().find_map(|(reference, wanted)| {
            let (value, wanted) = (reference.render(values), wanted.render(values));
            (!is_as_wanted(&value, &wanted))
                .then(|| format!("{reference} is {}, not {}", quoted(&value), quoted(&wanted)))
        })
    }
}

/// The keys that describe the element of `visible`.
const STATES: [&str; 7] = ["value", "checked", "enabled", "count", "matches", "texts", "rows"];

impl Value for Condition {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let table = node.table("a condition", Self::KEYS)?;
        if node.entries()?.is_empty() {
            return Err(node.error("an empty condition always holds").help("add text, no_text, url, visible or gone"));
        }
        if table.get("visible").is_none()
            && let Some(state) = STATES.iter().find_map(|key| table.get(key))
        {
            let error = state.key_span().error(format!("`{}` describes the element of `visible`", state.key()));
            return Err(error.help("add visible = { role = \"…\", name = \"…\" }"));
        }
        Self::from_table(table)
    }

    fn shape() -> Shape {
        Shape::table::<Self>()
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        Declared::collect_templates(self, all);
    }
}

impl Condition {
    /// Whether it asks anything of the page.
    pub(crate) fn uses_page(&self) -> bool {
        *self != Self { input: self.input.clone(), ..Self::default() }
    }

    /// Its targets.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.visible.iter().chain(&self.gone)
    }

    /// What it is mainly about, in a few words.
    pub(crate) fn describe(&self, values: &Values) -> String {
        let texts = [("the text", &self.text), ("no text", &self.no_text), ("the address", &self.url)];
        let mut words = Vec::new();
        for (what, text) in texts {
            words.extend(text.iter().map(|text| format!("{what} {}", quoted(&text.render(values)))));
        }
        words.extend(self.visible.iter().map(|target| target.describe(values)));
        words.extend(self.gone.iter().map(|target| format!("no {}", target.describe(values))));
        words.join(" and ")
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let mut all = Vec::new();
        Declared::collect_templates(self, &mut all);
        all
    }
}
