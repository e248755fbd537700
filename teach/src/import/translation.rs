//! What the reader of each format makes of a file.

use serde_json::Value;
use teachreplay_engine::computer::Button;
use teachreplay_engine::computer::recording::{DialogAnswer, SeenPage};
use teachreplay_engine::keys::Keys;
use teachreplay_engine::model::is_id;

use super::locator::Locator;
use crate::draft::SkillDraft;
use crate::trajectory::{Choice, RecordedAction};

/// The name of the tab that a recording begins in.
pub(super) const FIRST_TAB: &str = "main";
pub(super) const NO_EQUAL: &str = "it has no equal";
pub(super) const NO_JAVASCRIPT: &str = "a skill runs no JavaScript";
pub(super) const FOCUSED_BY_FILLING: &str = "filling a field focuses it";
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
    /// What the recording calls the tab that it is done in. `None` for a tool that knows no tabs.
    pub tab: Option<String>,
    pub translation: Translation,
    /// The items of loops by which it finds its element.
    pub picks: Vec<Choice>,
}

/// What some steps stand in.
#[derive(Clone)]
pub(super) enum Block {
    /// A loop over a list, all of whose rounds are written out.
    Each {
        rounds: usize,
    },
    Branch(Branch),
}

/// Steps that are done only for some values of an input.
#[derive(Clone)]
pub(super) struct Branch {
    /// The value that the input has in the recording.
    pub default: String,
    /// The value that it is compared with.
    pub wanted: String,
    /// Whether the steps are done if the two are equal, or else if they differ.
    pub needs_equal: bool,
    /// Whether they are done in the recording.
    pub is_taken: bool,
}

/// What such a step is to us.
pub(super) enum Translation {
    /// An action that is complete as it is.
    Action(RecordedAction),
    /// Something that is done to an element whose target has yet to be found.
    On(Locator, Work),
    /// An assertion about such an element.
    Expect(Locator, Expectation),
    Drag {
        from: Locator,
        to: Locator,
    },
    /// A key for whatever has the focus.
    Press(Keys),
    /// Text for the field that a key has moved the focus to.
    TypeAtFocus(String),
    /// `back`, `forward` or `reload`.
    Go(&'static str),
    CloseTab,
    /// The page, or a list in it, was scrolled. That matters only if the next element is not there without it.
    Scrolled {
        in_a_list: bool,
    },
    /// The page showed this.
    Shown(SeenPage),
    /// The step before led to this address.
    Arrived(String),
    /// The step before opened a dialog, which was answered so.
    Answer(DialogAnswer),
    /// This value is an input wherever a step has it.
    Input(Choice),
    /// The steps up to the matching `End` stand in this.
    Begin(Block),
    /// The next round of a loop begins.
    Round,
    End,
    /// It changes nothing that a replay depends on, for this reason.
    Needless(&'static str),
    /// It matters and has no equal, for this reason.
    Impossible(String),
}

/// What is done to an element.
#[derive(Clone)]
pub(super) enum Work {
    Click(Mouse),
    DoubleClick(Mouse),
    Hover(Mouse),
    Check,
    Uncheck,
    /// It gets this value in place of its own. For a list, that is an option's `value`.
    SetValue(String),
    /// This option becomes the only one that is chosen.
    Choose(ListOption),
    /// This option is chosen, beside those that are.
    AddChoice(ListOption),
    RemoveChoice(ListOption),
    Keystroke(Keystroke),
}

/// How the mouse is worked.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Mouse {
    pub button: Button,
    pub modifiers: Vec<&'static str>,
    /// For how many milliseconds the button stays down, in a long press.
    pub hold: Option<u64>,
}

#[derive(Clone)]
pub(super) enum Keystroke {
    Press(Keys),
    /// Text that is added to what is there.
    Type(String),
}

/// How a recording names an option of a list.
#[derive(Clone)]
pub(super) enum ListOption {
    Label(String),
    Value(String),
}

pub(super) enum Expectation {
    /// It is shown, in this state.
    Shown(State),
    Gone,
    /// The locator finds exactly this many.
    Count(usize),
}

/// What is asserted of an element that is shown.
#[derive(Default)]
pub(super) struct State {
    /// Its whole text, or the label of its chosen option.
    pub text: Option<String>,
    /// What it holds. For a list, that is an option's `value`.
    pub value: Option<String>,
    pub checked: Option<bool>,
    pub enabled: Option<bool>,
}

impl Translation {
    pub fn impossible(why: &str) -> Self {
        Self::Impossible(why.into())
    }

    pub fn goto(url: &str) -> Self {
        Self::Action(RecordedAction::Goto { url: url.into() })
    }

    /// Whether a replay would do or check anything for it.
    pub fn matters(&self) -> bool {
        !matches!(self, Self::Needless(_) | Self::Scrolled { .. } | Self::Arrived(_))
    }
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
