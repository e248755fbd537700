//! What a page is given ahead of a case or a step: its settings, a login, and the answers to its dialogs.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::civil::DateTime;

use super::limits::GuessLimits;
use crate::source::{Diagnostic, Node, Shape, Value};

/// The width and the height of a window for which nothing gives others.
pub const DEFAULT_VIEWPORT: (u32, u32) = (1280, 720);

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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BrowserSettings {
    /// Width and height in CSS pixels.
    pub viewport: Option<(u32, u32)>,
    /// As in `de-DE`.
    pub locale: Option<String>,
    /// As in `Europe/Berlin`.
    pub timezone: Option<String>,
    /// The local time at which the pages' clock stands when a case begins. It runs on from there.
    pub clock: Option<DateTime>,
    /// What the browser passes for, if not for one on a desktop.
    pub device: Option<Device>,
    /// Where pages are told that they are.
    pub geolocation: Option<Geolocation>,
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

crate::choices! {
    /// A device with a touch screen.
    #[allow(missing_docs)]
    pub enum Device { Phone = "phone", Tablet = "tablet" }
}

/// The width and the height of a window, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport(pub (u32, u32));

impl Value for Viewport {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let [width, height] = node.list()? else {
            return Err(node.error("a viewport is a width and a height").help("write it like viewport = [1280, 720]"));
        };
        Ok(Self((width.number::<u16>(1)?.into(), height.number::<u16>(1)?.into())))
    }

    fn shape() -> Shape {
        Vec::<u16>::shape()
    }
}

/// A place on the earth, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
}

impl Value for Geolocation {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let refuse = |at: &Node| {
            let error = at.error("a geolocation is a latitude from -90 to 90, and a longitude from -180 to 180");
            error.help("write it like geolocation = [52.52, 13.40]")
        };
        let degrees = |node: &Node, most: f64| {
            node.scalar()?.parse().ok().filter(|degrees: &f64| degrees.abs() <= most).ok_or_else(|| refuse(node))
        };
        let [latitude, longitude] = node.list()? else { return Err(refuse(node)) };
        Ok(Self { latitude: degrees(latitude, 90.0)?, longitude: degrees(longitude, 180.0)? })
    }

    fn shape() -> Shape {
        Shape::List(Box::new(Shape::Scalar))
    }
}

/// Cookies and storage, in a form that only the page that made it reads. It is never written to a file.
#[derive(Clone, Default)]
pub struct Session(pub serde_json::Value);
