//! An imported step, and its way through the compiler.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::computer::recording::{DialogAnswer, SeenPage, TeachEvent};
use teachreplay_engine::document::Entries;

use super::blocks::Blocks;
use crate::compile::{compile, literal_step};
use crate::draft::SkillDraft;
use crate::import::translation::{Block, Mouse};
use crate::session::TeachSession;
use crate::trajectory::{Choice, RecordedAction, RecordedStep, RecordedTab, Screen, Trajectory};

/// The keys that are pressed for what they do to the page. Any other, such as `Control+c`, may well show nothing.
const TELLING_KEYS: [&str; 3] = ["Enter", "Space", "Tab"];

/// A step of the skill that is being made.
pub(super) struct Step {
    pub action: RecordedAction,
    pub mouse: Mouse,
    pub dialogs: Vec<DialogAnswer>,
    /// The items of loops by which it finds its element.
    pub picks: Vec<Choice>,
    /// Whether it gets `effect = "none"`.
    pub shows_nothing: bool,
    /// Whether it works on a password field.
    pub is_secret: bool,
    /// Whether it is not done on the live app, because it would read a file of this machine.
    pub is_only_written: bool,
}

impl From<RecordedAction> for Step {
    fn from(action: RecordedAction) -> Self {
        Self {
            action,
            mouse: Mouse::default(),
            dialogs: Vec::new(),
            picks: Vec::new(),
            shows_nothing: false,
            is_secret: false,
            is_only_written: false,
        }
    }
}

impl Step {
    pub fn tab(tab: RecordedTab) -> Self {
        RecordedAction::Tab { tab }.into()
    }

    /// Whether its replay fails as `no-effect` only because the page makes nothing of it.
    pub fn needs_a_reaction(&self) -> bool {
        let is_gesture = matches!(
            self.action,
            RecordedAction::Click { .. } | RecordedAction::DoubleClick { .. } | RecordedAction::Press { .. }
        );
        is_gesture && self.dialogs.is_empty()
    }

    /// The best guess at [`Self::shows_nothing`], with no app to try it on.
    pub fn may_show_nothing(&self) -> bool {
        match &self.action {
            RecordedAction::Press { keys, .. } => !TELLING_KEYS.iter().any(|key| keys.ends_with(key)),
            _ => false,
        }
    }

    /// With its values as they are, to be performed at once.
    pub fn as_written(&self) -> Result<Entries, Diagnostic> {
        literal_step(&self.recorded())
    }

    fn recorded(&self) -> RecordedStep {
        let mut step = RecordedStep::from(self.action.clone());
        step.mouse.set_button(self.mouse.button);
        step.mouse.modifiers = self.mouse.modifiers.iter().map(ToString::to_string).collect();
        step.mouse.hold = self.mouse.hold;
        step.choices.clone_from(&self.picks);
        step.silent = self.shows_nothing;
        step.dialog = self.dialogs.first().cloned();
        step.more_dialogs = self.dialogs.iter().skip(1).cloned().collect();
        step
    }
}

/// The imported steps so far, as a demonstration.
pub(super) struct Demonstration {
    session: TeachSession,
    /// The address of the last `goto`.
    last_url: String,
    /// The recording's variables.
    pub inputs: Vec<Choice>,
    pub blocks: Blocks,
}

impl Demonstration {
    pub fn new(id: &str, app_url: Option<&str>) -> Self {
        let session = TeachSession::new(Trajectory::new(id), app_url);
        Self { session, last_url: String::new(), inputs: Vec::new(), blocks: Blocks::default() }
    }

    /// The steps up to the matching [`Self::end`] stand in this block.
    pub fn begin(&mut self, block: Block) {
        self.blocks.begin(block, self.session.trajectory().steps.len());
    }

    pub fn end(&mut self) {
        self.blocks.end(self.session.trajectory().steps.len());
    }

    pub fn add(&mut self, step: Step) {
        if let RecordedAction::Goto { url } = &step.action {
            self.last_url.clone_from(url);
        }
        self.session.record_step(step.recorded(), step.is_secret);
    }

    /// Notes what the page shows after the last step.
    pub fn note_page(&mut self, page: SeenPage) {
        self.session.take_in(TeachEvent::Page(page));
    }

    pub fn compile(self) -> Result<SkillDraft, Diagnostic> {
        let mut trajectory = self.session.trajectory();
        if trajectory.end.url.is_empty() {
            trajectory.end = Screen { url: self.last_url, lines: Vec::new() };
        }
        trajectory.inputs.extend(self.inputs);
        self.blocks.mark_loops(&mut trajectory);
        Ok(self.blocks.with_branches(compile(&trajectory)?))
    }
}
