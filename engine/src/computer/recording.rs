//! What a page tells of a demonstration. Other crates name these items as `teach::…`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Trouble;
use crate::computer::gestures::{SeenElement, SentRequest, TeachEvent};
use crate::computer::{Element, Session};

/// A page that can watch a demonstration.
pub trait Recording {
    /// Opens a tab for the teacher, starting from `session`, and begins to observe it.
    fn record(&mut self, session: Option<&Session>) -> Result<(), Trouble>;

    /// What was observed since the last call, waiting up to `longest` for the first. `None` once the tab is closed.
    fn observe(&mut self, longest: Duration) -> Result<Option<Vec<Observation>>, Trouble>;

    /// What the page shows now.
    fn screen(&mut self) -> Result<Screen, Trouble>;

    /// The element that another recorder's selector finds: CSS, or `xpath/…`, each part inside the one before.
    fn sight(&mut self, _selector: &[String]) -> Result<Option<Sighting>, Trouble> {
        Ok(None)
    }

    /// Like [`Self::sight`], with the targets that may mean the element.
    fn find(&mut self, _selector: &[String]) -> Result<Option<SeenElement>, Trouble> {
        Ok(None)
    }

    /// Like [`Self::observe`], with all that the page knows of each gesture. Use one or the other.
    fn events(&mut self, longest: Duration) -> Result<Option<Vec<TeachEvent>>, Trouble> {
        let observed = self.observe(longest)?;
        Ok(observed.map(|all| all.into_iter().map(TeachEvent::Observed).collect()))
    }

    /// The requests that may have changed the app since the last call, with no demonstration going on. A page keeps
    /// them only from the first call on.
    fn take_sent(&mut self) -> Result<Vec<SentRequest>, Trouble> {
        Ok(Vec::new())
    }

    /// Shows the teacher a panel with the steps so far, where a page can.
    fn show_steps(&mut self, _steps: &[String]) -> Result<(), Trouble> {
        Ok(())
    }
}

/// Something that happened in the teacher's tab.
#[derive(Clone, Debug)]
pub enum Observation {
    /// The page looks like this, ahead of whatever is observed next.
    Shown(Screen),
    /// The teacher went to this address, as opposed to being led there by the page.
    Went(String),
    /// The teacher did this, to that element.
    Did(Gesture, Option<Box<Sighting>>),
    /// The teacher answered a dialog.
    Answered(DialogAnswer),
    /// A download with this name began.
    Downloaded(String),
}

/// What a teacher does. Several may come to one step.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    /// One click.
    Click,
    /// The last two clicks were a double click.
    DoubleClick,
    /// The last click did nothing but open a file chooser.
    Chooser,
    /// Pointing that revealed what is used next.
    Hover,
    /// The field now holds this.
    Fill(String),
    /// These options are now chosen.
    Select(Vec<String>),
    /// It is now checked, or not.
    Check(bool),
    /// These keys, as `press` spells them.
    Press(String),
    /// The input now holds files with these names.
    Upload(Vec<String>),
    /// It was dropped on this.
    Drag(Box<Sighting>),
}

/// An element as it was just before it was worked.
#[derive(Clone, Debug, Deserialize)]
pub struct Sighting {
    /// The element.
    pub element: Element,
    /// It, all that it could be taken for, and what is around those, in page order.
    pub page: Vec<Element>,
}

/// A line of visible text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Line {
    /// With white space folded.
    pub text: String,
    /// 2 for a message, 1 for a heading, else 0.
    pub weight: u8,
}

/// What a page shows, or the part of that which is new.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Screen {
    /// Its address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
    /// Its text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
}

/// How a dialog was closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct DialogAnswer {
    /// With OK, rather than Cancel.
    pub accepted: bool,
    /// What was typed into a prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}
