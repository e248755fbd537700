//! What `then`, `wait` and `[success]` ask of the page. `replay/conditions.rs` judges it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Target, not_blank};
use crate::source::{Declared, Diagnostic, Node, Shape, Value};
use crate::{Template, declare};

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
        pub count: Option<usize>,
    }
}

/// The keys that describe the element of `visible`.
const STATES: [&str; 4] = ["value", "checked", "enabled", "count"];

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
    /// Every string in it.
    pub fn templates(&mut self) -> Vec<&mut Template> {
        let mut all = Vec::new();
        Declared::collect_templates(self, &mut all);
        all
    }
}
