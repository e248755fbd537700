//! How a step names an element. `matching.rs` decides which element that is.

use std::fmt;

use super::not_blank;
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
    #[derive(Clone, Debug, Default)]
    pub struct Target {
        /// Its ARIA role.
        pub role: Option<Template> = role,
        /// Its accessible name.
        pub name: Option<Template>,
        /// Whole tokens of its visible text.
        pub text: Option<Template> = not_blank,
        /// The text that looks like its label.
        pub near: Option<Template> = not_blank,
        /// An element around it.
        pub within: Option<Box<Target>>,
        /// Which of several, from 1.
        pub nth: Option<usize> = |node| node.number::<usize>(1),
        /// Its `data-testid`, `data-test` or `data-cy`: a last resort, for what has no role or words.
        pub test_id: Option<Template> = not_blank,
        /// A CSS selector that it fits: a last resort, for what has no role or words.
        pub css: Option<Template> = not_blank,
    }
}

impl Value for Target {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            let error = node.error(format!("`{}` must be a target, which is a table", node.key()));
            return Err(error.help(format!("write it like {} = {{ role = \"button\", name = \"Save\" }}", node.key())));
        }
        let target = Self::from_node(node, "a target")?;
        if target.role.is_none() && target.name.is_none() && target.text.is_none() && !target.has_selector() {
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
        Shape::table::<Self>()
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        Declared::collect_templates(self, all);
    }
}

impl Target {
    /// The element with that role and name, both taken literally.
    pub fn named(role: &str, name: &str) -> Self {
        let given = |text: &str| (!text.is_empty()).then(|| Template::literal(text));
        Self { role: given(role), name: given(name), ..Self::default() }
    }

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

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let mut all = Vec::new();
        Declared::collect_templates(self, &mut all);
        all
    }

    /// In words, as in `button "Delete" within row with text "Ann"`.
    pub fn describe(&self, values: &Values) -> String {
        let quoted = |template: &Template| crate::names::quoted(&template.render(values));
        let mut words = vec![self.role.as_ref().map_or_else(|| "element".into(), |role| role.render(values))];
        words.extend(self.name.iter().map(quoted));
        words.extend(self.text.iter().map(|text| format!("with text {}", quoted(text))));
        words.extend(self.test_id.iter().map(|id| format!("with test id {}", quoted(id))));
        words.extend(self.css.iter().map(|css| format!("with css {}", quoted(css))));
        words.extend(self.near.iter().map(|near| format!("near {}", quoted(near))));
        words.extend(self.nth.map(|nth| format!("number {nth}")));
        words.extend(self.within.iter().map(|outer| format!("within {}", outer.describe(values))));
        words.join(" ")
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

/// `text` as a TOML string on one line.
pub fn toml_string(text: &str) -> String {
    // JSON's escapes are all valid in TOML, which forbids one more character.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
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
            .filter_map(|(key, value)| Some(format!("{key} = {}", toml_string(&value.as_ref()?.to_string()))))
            .collect();
        entries.extend(self.within.iter().map(|outer| format!("within = {outer}")));
        entries.extend(self.nth.map(|nth| format!("nth = {nth}")));
        write!(f, "{{ {} }}", entries.join(", "))
    }
}
