//! `test_id` and `css`. A mock has no markup, so a control fits the selectors that it declares, and no others.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Element, Filter};

use crate::world::{Condition, Item, World};

/// How the engine writes a character of a value into a selector, as in `\00002d ` for `-`.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\([0-9a-f]{6}) ").expect("the pattern is valid"));

fn unescaped(css: &str) -> String {
    let character = |escape: &Captures<'_>| {
        let code = u32::from_str_radix(&escape[1], 16).ok();
        code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER).to_string()
    };
    ESCAPE.replace_all(css, character).into()
}

impl World {
    /// Drops those of `elements` that do not fit the selectors of `filter`.
    pub fn keep_fitting(&self, filter: &Filter, elements: &mut Vec<Element>) -> Result<(), Trouble> {
        if let Some(test_id) = &filter.test_id {
            elements.retain(|it| self.marked_up(it).is_some_and(|item| item.control.test_id.as_ref() == Some(test_id)));
        }
        let Some(css) = filter.css.as_deref().map(unescaped) else { return Ok(()) };
        let mut controls = self.mock.pages.iter().flat_map(|page| &page.controls);
        if !controls.any(|control| control.css.contains(&css)) {
            let why =
                format!("the mock cannot tell what fits {css:?}; add that to the `css` of each control that does");
            return Err(Trouble::Failed(why));
        }
        elements.retain(|it| self.marked_up(it).is_some_and(|item| item.control.css.contains(&css)));
        if elements.iter().filter_map(|it| self.marked_up(it)).any(|item| item.is_rearranged) {
            let why =
                format!("the mock cannot tell what fits {css:?} after `wrap` or `move`; run this case in a browser");
            return Err(Trouble::Failed(why));
        }
        Ok(())
    }

    /// The item behind an element, unless it is a container that drift has added.
    pub fn marked_up(&self, element: &Element) -> Option<&Item> {
        let item = &self.tab.items[self.position(element.handle)?];
        (item.condition != Condition::Wrapper).then_some(item)
    }
}
