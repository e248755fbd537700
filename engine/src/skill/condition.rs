use super::Target;
use crate::Template;
use crate::source::{Diagnostic, Node, Span};

/// Something that the page shows. All that is given must hold.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The visible text contains this.
    pub text: Option<Template>,
    /// The visible text does not contain this.
    pub no_text: Option<Template>,
    /// The address contains this.
    pub url: Option<Template>,
    /// This element is shown.
    pub visible: Option<Visible>,
    /// This element is not shown.
    pub gone: Option<Target>,
    /// Where it was written.
    pub span: Span,
}

/// An element that is shown, and the state that it is in.
#[derive(Clone, Debug)]
pub struct Visible {
    /// Which element.
    pub target: Target,
    /// What it holds, or the label of its chosen option.
    pub value: Option<Template>,
    /// Whether it is checked.
    pub checked: Option<bool>,
    /// Whether it is enabled.
    pub enabled: Option<bool>,
    /// How many there are.
    pub count: Option<usize>,
}

const STATES: [&str; 4] = ["value", "checked", "enabled", "count"];

impl Condition {
    /// Reads `{ text, no_text, url, visible, gone }`.
    pub fn load(node: &Node) -> Result<Self, Diagnostic> {
        let table =
            node.table("a condition", &[&["text", "no_text", "url", "visible", "gone"][..], &STATES].concat())?;
        if node.entries()?.is_empty() {
            return Err(node.error("an empty condition always holds").help("add text, no_text, url, visible or gone"));
        }
        if table.get("visible").is_none()
            && let Some(state) = STATES.iter().find_map(|key| table.get(key))
        {
            let error = state.key_span().error(format!("`{}` describes the element of `visible`", state.key()));
            return Err(error.help("add visible = { role = \"…\", name = \"…\" }"));
        }
        let visible = table.read("visible", |target| {
            Ok(Visible {
                target: Target::load(target)?,
                value: table.read("value", Node::template)?,
                checked: table.read("checked", Node::boolean)?,
                enabled: table.read("enabled", Node::boolean)?,
                count: table.read("count", |node| node.number(0))?,
            })
        })?;
        Ok(Self {
            text: table.read("text", words)?,
            no_text: table.read("no_text", words)?,
            url: table.read("url", words)?,
            visible,
            gone: table.read("gone", Target::load)?,
            span: node.span().clone(),
        })
    }

    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let mut all: Vec<_> = [&mut self.text, &mut self.no_text, &mut self.url].into_iter().flatten().collect();
        if let Some(visible) = &mut self.visible {
            all.extend(visible.target.templates());
            all.extend(&mut visible.value);
        }
        all.extend(self.gone.iter_mut().flat_map(Target::templates));
        all
    }
}

/// Text to look for, which would be found everywhere if it were blank.
pub(super) fn words(node: &Node) -> Result<Template, Diagnostic> {
    if node.scalar()?.trim().is_empty() {
        return Err(node
            .error(format!("`{}` is empty, so it would match anything", node.key()))
            .help("give it some text"));
    }
    node.template()
}
