//! The limits on a step that is a guess. Other crates name these items as `risk::…`.

use super::{Element, Hints};

/// What a guessed step may not do. Replay asks at the moment of acting, about the element or dialog as it is then.
pub trait GuessLimits: Send + Sync {
    /// Refuses to work a control. `by_key` is set where a key is pressed on it, which may send its form.
    fn allow_control(&self, element: &Element, hints: &Hints, by_key: bool) -> Result<(), RedLine>;

    /// Refuses to accept a dialog.
    fn allow_dialog(&self, dialog: &str) -> Result<(), RedLine>;
}

/// Why a guess is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RedLine {
    /// The control says that it has this risk.
    #[error("red line: {words:?} {risk}")]
    Control {
        /// What the control says.
        words: String,
        /// As in `deletes`.
        risk: String,
    },
    /// The question warns of this risk.
    #[error("red line: it would answer {question:?}, which {risk}")]
    Question {
        /// What the dialog asks.
        question: String,
        /// As in `deletes`.
        risk: String,
    },
}
