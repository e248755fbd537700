//! What the reader of each format makes of a file.

use serde_json::Value;
use teachreplay_engine::document::Entries;
use teachreplay_engine::model::is_id;
use teachreplay_engine::teach::{DialogAnswer, Screen};

use crate::draft::SkillDraft;
use crate::trajectory::{RecordedAction, RecordedTarget};

/// The most words of a title that go into a skill's id.
const MAX_ID_WORDS: usize = 8;

/// One recording of another tool.
pub struct Recording(pub(super) Content);

pub(super) enum Content {
    Steps {
        title: String,
        /// The address of the app, where the file gives one.
        base_url: Option<String>,
        steps: Vec<ForeignStep>,
    },
    /// It has inputs already, and needs no compiling.
    Skill {
        skill: Box<SkillDraft>,
        /// What could not be carried over.
        missing: Vec<String>,
    },
}

/// A step of another tool.
pub(super) struct ForeignStep {
    /// As in `step 3 (click)`.
    pub label: String,
    pub translation: Translation,
}

/// What such a step is to us.
pub(super) enum Translation {
    /// An action that is complete as it is.
    Action(RecordedAction),
    /// An action on an element whose target has yet to be found.
    OnElement(Locator, Box<dyn Fn(RecordedTarget) -> RecordedAction>),
    Drag {
        from: Locator,
        to: Locator,
    },
    /// The page showed this.
    Shown(Screen),
    /// The step before opened a dialog, which was answered so.
    Answer(DialogAnswer),
    /// It changes nothing that a replay depends on, for this reason.
    Needless(&'static str),
    /// It matters and has no equal, for this reason.
    Impossible(String),
}

/// What a recording says of an element.
#[derive(Default)]
pub(super) struct Locator {
    /// Its role, name or text, if those were recorded.
    pub target: Option<RecordedTarget>,
    /// CSS or `xpath/…`. Each is a chain, one part inside the other.
    pub selectors: Vec<Vec<String>>,
}

impl Translation {
    pub fn on(element: Locator, action: impl Fn(RecordedTarget) -> RecordedAction + 'static) -> Self {
        Self::OnElement(element, Box::new(action))
    }

    /// A `wait` for a condition about an element.
    pub fn wait_on(element: Locator, condition: impl Fn(&RecordedTarget) -> Entries + 'static) -> Self {
        Self::on(element, move |target| RecordedAction::Wait { condition: condition(&target).into() })
    }

    pub fn impossible(why: &str) -> Self {
        Self::Impossible(why.into())
    }
}

/// The condition that an element is shown.
pub(super) fn visible(target: &RecordedTarget) -> Entries {
    Entries::of("visible", &target.literal())
}

/// The condition that it is not.
pub(super) fn gone(target: &RecordedTarget) -> Entries {
    Entries::of("gone", &target.literal())
}

/// A JSON string; empty for anything else.
pub(super) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a JSON list; none for anything else.
pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// `title` as the id of a skill.
pub(super) fn id_from(title: &str) -> String {
    let title = title.to_lowercase();
    // A few capitals have no small form, and no id may hold them.
    let words = title.split(|c: char| !c.is_alphanumeric() || c.is_uppercase()).filter(|word| !word.is_empty());
    let id = words.take(MAX_ID_WORDS).collect::<Vec<_>>().join("-");
    if is_id(&id) { id } else { "imported".into() }
}
