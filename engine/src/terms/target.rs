//! How a step names an element. `matching.rs` decides which element that is.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Number, not_blank, value_name};
use crate::names::quoted_whole;
use crate::source::{Declared, Diagnostic, Node, Shape, Value};
use crate::{Template, Values, declare};

const MAX_DEPTH: usize = 8;

/// The roles that a target may name, separated by spaces: those of WAI-ARIA 1.3 that elements can have, and `iframe`.
pub const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
    columnheader combobox complementary contentinfo definition deletion dialog document emphasis feed figure form \
    generic grid gridcell group heading iframe image img insertion link list listbox listitem log main mark marquee \
    math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio \
    radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong \
    subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid \
    treeitem";

declare! {
    /// An element, described as a person would.
    #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Target<Words = Template> {
        /// Its ARIA role.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub role: Option<Words> = role,
        /// Its accessible name.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<Words>,
        /// Whole tokens of its visible text.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub text: Option<Words> = not_blank,
        /// The text that looks like its label.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub near: Option<Words> = not_blank,
        /// An element around it, or what an `each` calls its record.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub within: Option<Box<Target<Words>>> = scope,
        /// Which of several, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub nth: Option<Number> = |node| Number::read_from(1, node),
        /// Its `data-testid`, `data-test` or `data-cy`: a last resort, for what has no role or words.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub test_id: Option<Words> = not_blank,
        /// A CSS selector that it fits: a last resort, for what has no role or words.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub css: Option<Words> = not_blank,
        /// In place of all others: it is the record that an `each` calls so.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub record: Option<String> = value_name,
    }
}

/// A target with a page's own words in it, and no references.
pub type PlainTarget = Target<String>;

impl Value for Target {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            let error = node.error(format!("`{}` must be a target, which is a table", node.key()));
            return Err(error.help(format!("write it like {} = {{ role = \"button\", name = \"Save\" }}", node.key())));
        }
        let target = Self::from_node(node, "a target")?;
        if target.record.is_some() {
            node.table("a target", Self::KEYS)?.only(Self::KEYS, &["record"], "record")?;
        } else if target.role.is_none() && target.name.is_none() && target.text.is_none() && !target.has_selector() {
            return Err(node
                .error("a target needs at least one of `role`, `name`, `text`, `test_id` and `css`")
                .help("add role = \"…\""));
        }
        if target.chain().count() > MAX_DEPTH {
            return Err(node.error(format!("`within` is nested deeper than the limit of {MAX_DEPTH}")));
        }
        Ok(target)
    }

    fn shape() -> Shape {
        let keys = || {
            let mut keys = Self::keys();
            for key in keys.iter_mut().filter(|key| key.name == "within") {
                key.shape = Shape::Either(vec![key.shape.clone(), Shape::Text]);
            }
            keys
        };
        Shape::Table { name: Self::NAME, keys }
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        Declared::collect_templates(self, all);
    }
}

impl<Words> Target<Words> {
    /// This target, then each one around it.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |target| target.within.as_deref())
    }

    pub(crate) fn has_selector(&self) -> bool {
        self.test_id.is_some() || self.css.is_some()
    }

    /// Whether it, or what it is within, rests on `test_id` or `css`.
    pub fn is_last_resort(&self) -> bool {
        self.chain().any(Self::has_selector)
    }

    /// The names and texts in it and around it.
    pub fn words(&self) -> impl Iterator<Item = &Words> {
        self.chain().flat_map(|level| [&level.name, &level.text, &level.near]).flatten()
    }

    /// The same target within `scope`.
    #[must_use]
    pub fn within(self, scope: Self) -> Self {
        Self { within: Some(Box::new(scope)), ..self }
    }

    /// Converts what a person reads by `words`, and the role and the selectors by `markup`.
    fn map<New>(&self, words: &dyn Fn(&Words) -> New, markup: &dyn Fn(&Words) -> New) -> Target<New> {
        Target {
            role: self.role.as_ref().map(markup),
            name: self.name.as_ref().map(words),
            text: self.text.as_ref().map(words),
            near: self.near.as_ref().map(words),
            within: self.within.as_ref().map(|outer| Box::new(outer.map(words, markup))),
            nth: self.nth.clone(),
            record: self.record.clone(),
            test_id: self.test_id.as_ref().map(markup),
            css: self.css.as_ref().map(markup),
        }
    }
}

impl PlainTarget {
    /// As the target of a step, with its words as they are.
    pub fn literal(&self) -> Target {
        self.with_references(&Template::literal)
    }

    /// As the target of a step. `template` may put references in its names and texts.
    pub fn with_references(&self, template: &dyn Fn(&str) -> Template) -> Target {
        self.map(&|words| template(words), &|markup| Template::literal(markup))
    }

    /// What a person would call it.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.near.as_deref()).or(self.text.as_deref()).unwrap_or_default()
    }

    /// Whether it names one of these roles.
    pub fn has_role(&self, roles: &[&str]) -> bool {
        self.role.as_deref().is_some_and(|role| roles.contains(&role))
    }

    /// As in `button "Delete" within row with text "Ann"`.
    pub fn in_words(&self) -> String {
        self.literal().describe(&Values::new())
    }
}

impl Target {
    /// The element with that role and name, both taken literally.
    pub fn named(role: &str, name: &str) -> Self {
        let given = |text: &str| (!text.is_empty()).then(|| Template::literal(text));
        Self { role: given(role), name: given(name), ..Self::default() }
    }

    /// With `values` in place of its references.
    pub fn render(&self, values: &Values) -> PlainTarget {
        let mut plain = self.map(&|words| words.render(values), &|key| key.render(values));
        plain.css = self.css.as_ref().map(|css| css.render_css(values));
        plain.within = self.within.as_ref().map(|outer| Box::new(outer.render(values)));
        plain
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let mut all = Vec::new();
        Declared::collect_templates(self, &mut all);
        all
    }

    /// In words, as in `button "Delete" within row with text "Ann"`.
    pub fn describe(&self, values: &Values) -> String {
        if let Some(name) = &self.record {
            return values.get(name).map_or(name.clone(), |text| format!("{name} {}", crate::names::quoted(text)));
        }
        let quoted = |template: &Template| crate::names::quoted(&template.render(values));
        let mut words = vec![self.role.as_ref().map_or_else(|| "element".into(), |role| role.render(values))];
        words.extend(self.name.iter().map(quoted));
        words.extend(self.text.iter().map(|text| format!("with text {}", quoted(text))));
        words.extend(self.test_id.iter().map(|id| format!("with test id {}", quoted(id))));
        words.extend(self.css.iter().map(|css| format!("with css {}", quoted(css))));
        words.extend(self.near.iter().map(|near| format!("near {}", quoted(near))));
        words.extend(self.nth.iter().map(|nth| format!("number {}", nth.render(values))));
        words.extend(self.within.iter().map(|outer| format!("within {}", outer.describe(values))));
        words.join(" ")
    }
}

fn scope(node: &Node) -> Result<Box<Target>, Diagnostic> {
    match node.string() {
        Ok(name) if crate::template::is_name(name) => {
            Ok(Box::new(Target { record: Some(name.into()), ..Target::default() }))
        }
        _ => Box::read(node),
    }
}

fn role(node: &Node) -> Result<Template, Diagnostic> {
    let (word, template) = (node.string()?, node.template()?);
    if template.is_templated() || ROLES.split(' ').any(|role| role == word) {
        return Ok(template);
    }
    let error = node.error(format!("`{word}` is not an ARIA role"));
    Err(match word {
        "input" | "textarea" | "field" | "password" => error.help("did you mean `textbox`?"),
        "select" | "dropdown" => error.help("did you mean `combobox`?"),
        _ => error.suggest(word, ROLES.split(' ')),
    })
}

/// As an inline TOML table, ready to paste.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strings = [
            ("role", &self.role),
            ("name", &self.name),
            ("text", &self.text),
            ("near", &self.near),
            ("test_id", &self.test_id),
            ("css", &self.css),
        ];
        let mut entries: Vec<String> = strings
            .iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}", quoted_whole(&value.as_ref()?.to_string()))))
            .collect();
        entries.extend(self.within.iter().map(|outer| match &outer.record {
            Some(name) => format!("within = {}", quoted_whole(name)),
            None => format!("within = {outer}"),
        }));
        entries.extend(self.nth.iter().map(|nth| format!("nth = {nth}")));
        entries.extend(self.record.iter().map(|name| format!("record = {}", quoted_whole(name))));
        write!(f, "{{ {} }}", entries.join(", "))
    }
}
