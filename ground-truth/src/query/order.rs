//! Whether a query puts its rows in order.

use crate::answer::Order;

/// Follows the words and signs of a query, outside its strings and comments.
#[derive(Default)]
pub(super) struct OrderFinder {
    /// For each parenthesis that is open, whether the rows of the answer come from inside it.
    gives_rows: Vec<bool>,
    /// The last word or sign, in lower case.
    last: String,
    is_ordered: bool,
}

impl OrderFinder {
    pub fn take_in(&mut self, token: &str) {
        if token.trim().is_empty() {
            return;
        }
        let token = token.to_ascii_lowercase();
        match token.as_str() {
            // Any other parenthesis belongs to an aggregate, a window or a condition.
            "(" => self.gives_rows.push(matches!(self.last.as_str(), "" | "(" | "from" | "as")),
            ")" => _ = self.gives_rows.pop(),
            "by" if self.last == "order" => self.is_ordered |= !self.gives_rows.contains(&false),
            _ => {}
        }
        self.last = token;
    }

    pub fn order(&self) -> Order {
        if self.is_ordered { Order::Fixed } else { Order::Any }
    }
}
