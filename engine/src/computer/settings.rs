//! What a page is given ahead of a case or a step: its settings, a login, and the answers to its dialogs.

use std::collections::VecDeque;
use std::sync::Arc;

use super::limits::GuessLimits;

/// The answer to a dialog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// OK, with the text for a prompt.
    Accept(Option<String>),
    /// Cancel.
    Dismiss,
}

/// The answers of one step. Each is for one dialog, in order.
#[derive(Clone, Default)]
pub struct DialogAnswers {
    pub(crate) answers: VecDeque<Answer>,
    pub(crate) limits: Option<Arc<dyn GuessLimits>>,
}

impl DialogAnswers {
    /// The answer to the dialog that has just opened, which is described as in [`super::Effects::dialogs`].
    pub fn take(&mut self, dialog: &str) -> Answer {
        let answer = self.answers.pop_front().unwrap_or(Answer::Dismiss);
        let refused = self.limits.as_ref().is_some_and(|limits| limits.allow_dialog(dialog).is_err());
        if refused { Answer::Dismiss } else { answer }
    }
}

impl FromIterator<Answer> for DialogAnswers {
    fn from_iter<T: IntoIterator<Item = Answer>>(answers: T) -> Self {
        Self { answers: answers.into_iter().collect(), limits: None }
    }
}

/// The `[browser]` table of a suite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BrowserSettings {
    /// Width and height in CSS pixels.
    pub viewport: Option<(u32, u32)>,
    /// As in `de-DE`.
    pub locale: Option<String>,
    /// As in `Europe/Berlin`.
    pub timezone: Option<String>,
    /// Sent with requests to the app.
    pub headers: Vec<(String, String)>,
    /// User and password, for challenges from the app.
    pub basic_auth: Option<(String, String)>,
    /// Whether certificate errors are ignored.
    pub insecure_tls: bool,
    /// The app's address, which alone gets `headers` and `basic_auth`.
    pub app_url: Option<String>,
    /// Whether the browser is kept to that app: no page is loaded from another, and nothing is sent to another that may
    /// write. What is held back is in [`super::Wire::held_outside`].
    pub is_fenced: bool,
    /// Whether nothing at all reaches a server, not even from a worker or on a socket. Pages get what a
    /// [`super::RequestHandler`] gives them.
    pub is_cut_off: bool,
}

/// Cookies and storage, in a form that only the page that made it reads. It is never written to a file.
#[derive(Clone, Default)]
pub struct Session(pub serde_json::Value);
