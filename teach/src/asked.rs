//! A step that an agent asks to have done in its place.

use schemars::JsonSchema;
use serde::Deserialize;
use teachreplay_engine::computer::recording::DialogAnswer;
use teachreplay_engine::document::Entries;
use teachreplay_engine::model::{Condition, PlainTarget, Skill};

use crate::compile::literal_step;
use crate::perform::skill_of_step;
use crate::trajectory::{RecordedAction, RecordedStep, RecordedTab};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Goto,
    Go,
    Tab,
    Fill,
    Type,
    Select,
    Check,
    Uncheck,
    Click,
    DoubleClick,
    Hover,
    Drag,
    Press,
    ScrollTo,
    Upload,
    Read,
    Expect,
    Wait,
}

/// One step, with its values as they are.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AskedStep {
    /// What to do. `expect` says that a text, or a target, must be shown, and `wait` that a `condition` must hold.
    /// `read` keeps the target's text under the name `value`.
    action: Verb,
    /// The element, as the list of the page's elements gives it.
    target: Option<PlainTarget>,
    /// The text to fill in, type or expect; the option's label; the keys to press; the address to go to; `back`,
    /// `forward` or `reload`; or a part of a tab's address, `new` or `close`.
    pub value: Option<String>,
    /// For a `select` of several options, their labels.
    #[serde(default)]
    values: Vec<String>,
    /// For an `upload`: files of the skills folder.
    #[serde(default)]
    pub files: Vec<String>,
    /// For a `wait`: what the page must show.
    condition: Option<Condition>,
    /// What a drag ends on.
    to: Option<PlainTarget>,
    /// `right` or `middle`, for a click.
    button: Option<String>,
    /// The keys that are held during a click or a drag, as in `["Shift"]`.
    #[serde(default)]
    modifiers: Vec<String>,
    /// `accept` or `dismiss`, for a dialog that the step opens.
    dialog: Option<String>,
    /// What is typed into that dialog, if it is a prompt.
    dialog_text: Option<String>,
}

impl AskedStep {
    /// The address that it goes to, if it goes to one.
    pub fn address(&self) -> Option<&str> {
        self.value.as_deref().filter(|_| matches!(self.action, Verb::Goto))
    }

    /// As a trajectory has it, and as a skill of that step alone. The error says what is wrong with it.
    pub fn read(&self) -> Result<(RecordedStep, Skill), String> {
        let mut step = RecordedStep::from(self.recorded_action()?);
        step.mouse.button.clone_from(&self.button);
        step.mouse.modifiers.clone_from(&self.modifiers);
        let accepted = match self.dialog.as_deref() {
            None => None,
            Some("accept") => Some(true),
            Some("dismiss") => Some(false),
            Some(_) => return Err("`dialog` is `accept` or `dismiss`".into()),
        };
        let with_dialog = RecordedStep {
            dialog: accepted.map(|accepted| DialogAnswer { accepted, text: self.dialog_text.clone() }),
            ..step.clone()
        };
        let skill = literal_step(&with_dialog).and_then(skill_of_step).map_err(|error| error.message)?;
        // The page tells of the dialog as it is answered.
        Ok((step, skill))
    }

    fn recorded_action(&self) -> Result<RecordedAction, &'static str> {
        let value = self.value.clone().ok_or("this action needs a `value`");
        let target = self.target.clone().ok_or("this action needs a `target`");
        Ok(match self.action {
            Verb::Goto => RecordedAction::Goto { url: value? },
            Verb::Go => RecordedAction::Go { direction: value? },
            Verb::Tab => RecordedAction::Tab {
                tab: match value?.as_str() {
                    "new" => RecordedTab::New,
                    "close" => RecordedTab::Close,
                    part => RecordedTab::Url(part.into()),
                },
            },
            Verb::Fill => RecordedAction::Fill { target: target?, value: value? },
            Verb::Type => RecordedAction::Type { text: value?, on: target.ok() },
            Verb::Select if self.values.is_empty() => RecordedAction::Select { target: target?, values: vec![value?] },
            Verb::Select => RecordedAction::Select { target: target?, values: self.values.clone() },
            Verb::Upload if self.files.is_empty() => return Err("an upload needs `files`"),
            Verb::Upload => RecordedAction::Upload { target: target?, files: self.files.clone() },
            Verb::Read => RecordedAction::Read { target: Some(target?), label: value?, value: String::new() },
            Verb::Check => RecordedAction::Check { target: target? },
            Verb::Uncheck => RecordedAction::Uncheck { target: target? },
            Verb::Click => RecordedAction::Click { target: target? },
            Verb::DoubleClick => RecordedAction::DoubleClick { target: target? },
            Verb::Hover => RecordedAction::Hover { target: target? },
            Verb::Drag => RecordedAction::Drag { target: target?, to: self.to.clone().ok_or("a drag needs a `to`")? },
            Verb::Press => RecordedAction::Press { keys: value?, on: target.ok() },
            Verb::ScrollTo => RecordedAction::ScrollTo { target: target? },
            Verb::Wait => {
                let condition = self.condition.as_ref().ok_or("a wait needs a `condition`")?;
                RecordedAction::Wait { condition: Entries::from(condition).into() }
            }
            Verb::Expect if target.is_ok() => {
                RecordedAction::Expect { target: target.ok(), value: value.ok(), checked: None }
            }
            Verb::Expect => RecordedAction::Expect { target: None, value: Some(value?), checked: None },
        })
    }
}
