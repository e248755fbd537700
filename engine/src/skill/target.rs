use std::fmt;

use crate::source::{Diagnostic, Node};
use crate::{Template, Values};

const MAX_DEPTH: usize = 8;

/// The roles that a target may name, separated by spaces: those of WAI-ARIA 1.3 that elements can have, and `iframe`.
pub const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
    columnheader combobox complementary contentinfo definition deletion dialog document emphasis feed figure form \
    generic grid gridcell group heading iframe image img insertion link list listbox listitem log main mark marquee \
    math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio \
    radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong \
    subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid \
    treeitem";

/// An element, described as a person would.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// Its ARIA role.
    pub role: Option<Template>,
    /// Its accessible name.
    pub name: Option<Template>,
    /// Whole words of its visible text.
    pub text: Option<Template>,
    /// The text that looks like its label.
    pub near: Option<Template>,
    /// An element around it.
    pub within: Option<Box<Target>>,
    /// Which of several, from 1.
    pub nth: Option<usize>,
}

impl Target {
    /// The element with that role and name, both taken literally.
    pub fn named(role: &str, name: &str) -> Self {
        let given = |text: &str| (!text.is_empty()).then(|| Template::literal(text));
        Self { role: given(role), name: given(name), ..Self::default() }
    }

    /// Reads `{ role, name, text, near, within, nth }`.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            let error = node.error(format!("`{}` must be a target; CSS and coordinates are not used", node.key()));
            return Err(error.help(format!("write it like {} = {{ role = \"button\", name = \"Save\" }}", node.key())));
        }
        let table = node.table("a target", &["role", "name", "text", "near", "within", "nth"])?;
        let target = Self {
            role: table.read("role", role)?,
            name: table.read("name", Node::template)?,
            text: table.read("text", super::condition::words)?,
            near: table.read("near", super::condition::words)?,
            within: table.read("within", Self::load)?.map(Box::new),
            nth: table.read("nth", |node| node.number(1))?,
        };
        if target.role.is_none() && target.name.is_none() && target.text.is_none() {
            return Err(node
                .error("a target needs at least one of `role`, `name` and `text`")
                .help("add role = \"…\""));
        }
        if target.chain().count() > MAX_DEPTH {
            return Err(node.error(format!("`within` is nested deeper than the limit of {MAX_DEPTH}")));
        }
        Ok(target)
    }

    /// This target, then each one around it.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |target| target.within.as_deref())
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let own = [&mut self.role, &mut self.name, &mut self.text, &mut self.near].into_iter().flatten();
        own.chain(self.within.iter_mut().flat_map(|outer| outer.templates())).collect()
    }

    /// In words, as in `button "Delete" within row with text "Ann"`.
    pub fn describe(&self, values: &Values) -> String {
        let quoted = |template: &Template| crate::names::quoted(&template.render(values));
        let mut words = vec![self.role.as_ref().map_or_else(|| "element".into(), |role| role.render(values))];
        words.extend(self.name.iter().map(quoted));
        words.extend(self.text.iter().map(|text| format!("with text {}", quoted(text))));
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
        let strings = [("role", &self.role), ("name", &self.name), ("text", &self.text), ("near", &self.near)];
        let mut entries: Vec<String> = strings
            .iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}", toml_string(&value.as_ref()?.to_string()))))
            .collect();
        entries.extend(self.within.iter().map(|outer| format!("within = {outer}")));
        entries.extend(self.nth.map(|nth| format!("nth = {nth}")));
        write!(f, "{{ {} }}", entries.join(", "))
    }
}
