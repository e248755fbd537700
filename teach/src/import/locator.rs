//! What a recording says of an element.

use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::model::PlainTarget;

/// The most shadow roots, one inside the other, that a `css` target is made for.
const MAX_CHAIN: usize = 6;

static TEST_ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\*?\[data-(?:testid|test|cy)=["']?([^"'\]\\]+)["']?\]$"#).expect("a fixed pattern")
});

/// Several ways to find one element.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Locator {
    /// Its role, name or text, if those were recorded.
    pub words: Option<PlainTarget>,
    /// CSS, `pierce/…` or `xpath/…`. Each is a chain, one part inside the other.
    pub selectors: Vec<Vec<String>>,
    /// Its frame's place among the page's frames, then among that frame's, and so on. Empty for the page itself.
    pub frame: Vec<usize>,
}

impl Locator {
    /// A `test_id` target, if a selector is a test id and nothing more.
    pub fn by_test_id(&self) -> Option<PlainTarget> {
        self.selectors.iter().find_map(|chain| {
            let [only] = &chain[..] else { return None };
            let test_id = TEST_ID.captures(css_of(only)?)?[1].to_owned();
            Some(PlainTarget { test_id: Some(test_id), ..PlainTarget::default() })
        })
    }

    /// A `test_id` target, or else a `css` one. No target can hold an XPath.
    pub fn last_resort(&self) -> Option<PlainTarget> {
        self.by_test_id().or_else(|| self.selectors.iter().find_map(|chain| css_target(chain)))
    }

    /// Whether a selector calls it a password, as `#login-password` does.
    pub fn names_a_password(&self) -> bool {
        let mut own_parts = self.selectors.iter().filter_map(|chain| chain.last());
        own_parts.any(|part| is_password(part))
    }

    /// Whether a selector ends in an element with this tag, as `#month > option:nth-child(2)` does in `option`.
    pub fn ends_in(&self, tag: &str) -> bool {
        self.selectors.iter().filter_map(|chain| chain.last()).any(|part| {
            let last_element = part.rsplit([' ', '>', '/']).next().unwrap_or_default();
            last_element.split(['#', '.', ':', '[']).next() == Some(tag)
        })
    }

    /// Its first selector, for a message.
    pub fn first_selector(&self) -> Option<String> {
        self.selectors.first().map(|chain| chain.join(" "))
    }
}

/// Whether a label or a selector speaks of a secret.
pub(super) fn is_password(text: &str) -> bool {
    teachreplay_engine::secrets::labels_a_secret(text) || text.to_lowercase().contains("password")
}

/// The CSS of one part of a chain. A `css` target looks into shadow roots by itself, as `pierce/` does.
fn css_of(part: &str) -> Option<&str> {
    let css = part.strip_prefix("pierce/").unwrap_or(part);
    if part.starts_with("xpath/") || css.trim().is_empty() { None } else { Some(css) }
}

fn css_target(chain: &[String]) -> Option<PlainTarget> {
    if chain.len() > MAX_CHAIN {
        return None;
    }
    let mut target = None;
    for part in chain {
        let css = Some(css_of(part)?.into());
        target = Some(PlainTarget { css, within: target.map(Box::new), ..PlainTarget::default() });
    }
    target
}
