//! An imported step, and its way through the compiler.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::computer::Button;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::teach::{DialogAnswer, Observation, Screen};

use crate::compile::{compile, literal_step};
use crate::draft::SkillDraft;
use crate::import::translation::Mouse;
use crate::session::TeachSession;
use crate::trajectory::{RecordedAction, RecordedStep, RecordedTarget, Trajectory};

/// The keys that are pressed for what they do to the page. Any other, such as `Control+c`, may well show nothing.
const TELLING_KEYS: [&str; 3] = ["Enter", "Space", "Tab"];

/// A step of the skill that is being made.
pub(super) struct Step {
    pub action: RecordedAction,
    /// The real action, where a trajectory has none such and `action` only stands in for it.
    pub real_action: Option<RealAction>,
    pub mouse: Mouse,
    pub dialogs: Vec<DialogAnswer>,
    /// Whether it gets `effect = "none"`.
    pub shows_nothing: bool,
    /// Whether it works on a password field.
    pub is_secret: bool,
    /// Whether it is not done on the live app, because it would read a file of this machine.
    pub is_only_written: bool,
}

pub(super) enum RealAction {
    /// A step that has no target and no input.
    Whole(Entries),
    ScrollTo,
    Type,
}

impl From<RecordedAction> for Step {
    fn from(action: RecordedAction) -> Self {
        Self {
            action,
            real_action: None,
            mouse: Mouse::default(),
            dialogs: Vec::new(),
            shows_nothing: false,
            is_secret: false,
            is_only_written: false,
        }
    }
}

impl Step {
    pub fn go(direction: &str) -> Self {
        Self::to_another_page(Entries::of("go", Value::text(direction)))
    }

    pub fn tab(which: impl Into<Value>) -> Self {
        Self::to_another_page(Entries::of("tab", which))
    }

    fn to_another_page(step: Entries) -> Self {
        Self { real_action: Some(RealAction::Whole(step)), ..RecordedAction::Goto { url: "/".into() }.into() }
    }

    pub fn scroll_to(target: RecordedTarget) -> Self {
        Self { real_action: Some(RealAction::ScrollTo), ..RecordedAction::Hover { target }.into() }
    }

    pub fn typing(value: String, target: RecordedTarget) -> Self {
        Self { real_action: Some(RealAction::Type), ..RecordedAction::Fill { target, value }.into() }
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
        let recorded = RecordedStep { dialog: self.main_dialog(), ..self.action.clone().into() };
        Ok(self.complete(literal_step(&recorded)?))
    }

    /// The answer that has a text for a prompt, or else the first.
    fn main_dialog(&self) -> Option<DialogAnswer> {
        self.dialogs.iter().find(|answer| answer.text.is_some()).or(self.dialogs.first()).cloned()
    }

    /// Adds to what the compiler has written all that a trajectory does not hold.
    fn complete(&self, compiled: Entries) -> Entries {
        let mut step = self.real_action.as_ref().map_or(compiled.clone(), |real| real.in_place_of(&compiled));
        if self.mouse.button != Button::Left {
            step.set("button", Value::text(if self.mouse.button == Button::Right { "right" } else { "middle" }));
        }
        if !self.mouse.modifiers.is_empty() {
            step.set("modifiers", Value::list(self.mouse.modifiers.iter().map(|key| Value::text(key))));
        }
        step.set_if_given("hold", self.mouse.hold.map(|held| Value::text(&format!("{held}ms"))));
        if self.dialogs.len() > 1 {
            let button = |answer: &DialogAnswer| Value::text(if answer.accepted { "accept" } else { "dismiss" });
            step.set("dialog", Value::list(self.dialogs.iter().map(button)));
        }
        if self.shows_nothing && !step.has("then") {
            step.set("effect", Value::text("none"));
        }
        step
    }
}

impl RealAction {
    fn in_place_of(&self, stand_in: &Entries) -> Entries {
        let mut step = Entries::new();
        match self {
            Self::Whole(whole) => step = whole.clone(),
            Self::ScrollTo => step.set_if_given("scroll_to", stand_in.get("hover")),
            Self::Type => {
                step.set_if_given("type", stand_in.get("value"));
                step.set_if_given("on", stand_in.get("fill"));
            }
        }
        step.set_if_given("dialog", stand_in.get("dialog"));
        step.set_if_given("answer", stand_in.get("answer"));
        step
    }
}

/// The imported steps so far, as a demonstration.
pub(super) struct Demonstration {
    session: TeachSession,
    steps: Vec<Step>,
    /// The address of the last `goto`.
    last_url: String,
}

impl Demonstration {
    pub fn new(id: &str, app_url: Option<&str>) -> Self {
        Self { session: TeachSession::new(Trajectory::new(id), app_url), steps: Vec::new(), last_url: String::new() }
    }

    pub fn add(&mut self, step: Step) {
        if let RecordedAction::Goto { url } = &step.action {
            self.last_url.clone_from(url);
        }
        self.session.record_imported(step.action.clone(), step.is_secret);
        if let Some(answer) = step.main_dialog() {
            self.session.observe(Observation::Answered(answer));
        }
        self.steps.push(step);
    }

    /// Notes what the page shows after the last step.
    pub fn note_screen(&mut self, screen: Screen) {
        self.session.observe(Observation::Shown(screen));
    }

    pub fn compile(self) -> Result<SkillDraft, Diagnostic> {
        let mut trajectory = self.session.trajectory();
        if trajectory.end.url.is_empty() {
            trajectory.end = Screen { url: self.last_url, lines: Vec::new() };
        }
        let mut skill = compile(&trajectory)?.skill;
        for (compiled, step) in skill.steps.iter_mut().zip(&self.steps) {
            *compiled = step.complete(compiled.clone());
        }
        Ok(skill)
    }
}
