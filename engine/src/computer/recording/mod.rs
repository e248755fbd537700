//! What a page tells of a demonstration.

mod events;
mod traffic;

use std::time::Duration;

pub use events::{
    Browsing, DialogAnswer, GestureKind, GestureResult, LineKind, Mouse, PanelRequest, PanelTool, SeenElement,
    SeenGesture, SeenLine, SeenPage, Selection, TeachEvent, Unsupported,
};
pub use traffic::{Exchange, RecordedAnswer, RecordedMessage, RecordedSocket, Traffic};

use crate::Trouble;
use crate::computer::Session;

/// A page that can watch a demonstration.
pub trait Recording {
    /// Opens a tab for the teacher, starting from `session`, and begins to observe it.
    fn record(&mut self, session: Option<&Session>) -> Result<(), Trouble>;

    /// What has happened since the last call, waiting up to `longest` for the first. `None` once the tab is closed.
    fn events(&mut self, longest: Duration) -> Result<Option<Vec<TeachEvent>>, Trouble>;

    /// What the page shows now. All that it had to tell before is among the next [`Self::events`].
    fn read_page(&mut self) -> Result<SeenPage, Trouble>;

    /// The element that another recorder's selector finds: CSS, or `xpath/…`, each part inside the one before.
    fn find(&mut self, _selector: &[String]) -> Result<Option<SeenElement>, Trouble> {
        Ok(None)
    }

    /// Closes the teacher's tabs, and gives the demonstration's traffic where a page keeps that. From then on the page
    /// serves for replays that nobody sees.
    fn end(&mut self) -> Option<Traffic> {
        None
    }

    /// Shows the teacher a panel with the steps so far, where a page can.
    fn show_steps(&mut self, _steps: &[String]) -> Result<(), Trouble> {
        Ok(())
    }
}
