//! The steps and conditions that are about an element: its target, and what the recorded work means for its kind.

use teachreplay_engine::computer::recording::SeenElement;
use teachreplay_engine::computer::{Element, Kind};
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::tidy;

use super::step::Step;
use super::{NotPlayed, Player};
use crate::import::locator::{Locator, is_password};
use crate::import::translation::{Expectation, Keystroke, ListOption, Mouse, State, Work};
use crate::session::best_target;
use crate::trajectory::RecordedAction;

/// The roles on which a click changes `checked`.
const TOGGLES: [&str; 3] = ["checkbox", "radio", "switch"];
/// How a browser spells the value of a file input.
const FAKE_PATH: &str = r"C:\fakepath\";
const PLACE_MATTERS: &str = "where it was clicked matters, and was recorded in pixels; write a step with `at`";

/// What a locator has led to.
pub(super) struct Found {
    pub target: PlainTarget,
    /// The element, if the live app showed it.
    element: Option<Element>,
}

impl Player<'_> {
    /// The target for a locator: by what the live app shows, else by the recorded words, else by a selector.
    pub(super) fn find(&mut self, locator: &Locator) -> Result<Found, NotPlayed> {
        let scrolled = self.scrolled.take();
        let Some(app) = &mut self.app else {
            let target = locator.words.clone().or_else(|| locator.last_resort()).ok_or_else(|| no_target(locator))?;
            if scrolled.is_some_and(|scrolled| scrolled.in_a_list) {
                self.record(RecordedAction::ScrollTo { target: target.clone() }.into())?;
            }
            return Ok(Found { target, element: None });
        };
        let mut seen = app.look_up(locator)?;
        let needs_scrolling = seen.is_none() && scrolled.is_some();
        if needs_scrolling {
            seen = app.look_up_by_scrolling(locator)?;
        }
        let selector = locator.first_selector().unwrap_or_default();
        let target = match &seen {
            Some(seen) => target_for(seen, locator)
                .ok_or_else(|| format!("`{selector}` finds an element that no target singles out"))?,
            None => locator.words.clone().ok_or_else(|| format!("`{selector}` finds nothing on the page"))?,
        };
        if needs_scrolling {
            self.record(RecordedAction::ScrollTo { target: target.clone() }.into())?;
        }
        Ok(Found { target, element: seen.map(|seen| seen.element) })
    }

    /// The step that does `work` to the element of a locator.
    pub(super) fn step_on(&mut self, locator: &Locator, work: &Work) -> Result<Step, NotPlayed> {
        let found = self.find(locator)?;
        if matches!(work, Work::Click(_) | Work::DoubleClick(_)) && self.place_matters(locator, &found)? {
            return Err(PLACE_MATTERS.into());
        }
        let is_password_field = found.element.as_ref().map_or(locator.names_a_password(), |element| element.password);
        let is_secret = is_password_field || is_password(found.target.label());
        Ok(Step { is_secret, ..found.step_for(work.clone())? })
    }

    /// The step that types into the field which has the focus. It has to be seen, since it may take a password.
    pub(super) fn typing_at_focus(&mut self, text: &str) -> Result<Step, NotPlayed> {
        if self.app.is_none() {
            return Err("it types where a key has moved the focus; give --url to find that field".into());
        }
        let focused = Locator { selectors: vec![vec!["pierce/:focus".into()]], ..Locator::default() };
        self.step_on(&focused, &Work::Keystroke(Keystroke::Type(text.into())))
    }

    fn place_matters(&mut self, locator: &Locator, found: &Found) -> Result<bool, NotPlayed> {
        match (&mut self.app, &found.element) {
            (Some(app), Some(element)) => Ok(element.role == "slider" || app.is_canvas(locator, element)?),
            _ => Ok(found.target.has_role(&["slider"]) || locator.ends_in("canvas")),
        }
    }

    /// The condition that says what another tool has asserted.
    pub(super) fn condition(&mut self, locator: &Locator, expectation: &Expectation) -> Result<Entries, NotPlayed> {
        // What is not there, or is there several times, cannot be looked up for its role and name.
        let as_recorded = || {
            let target = locator.last_resort().or_else(|| locator.words.clone());
            target.map(|target| target.literal()).ok_or("no target can hold its XPath")
        };
        match expectation {
            Expectation::Gone => Ok(Entries::of("gone", &as_recorded()?)),
            Expectation::Count(count) => Ok(Entries::of("visible", &as_recorded()?).with("count", *count)),
            Expectation::Shown(state) => self.find(locator)?.is_shown(state, locator),
        }
    }
}

fn no_target(locator: &Locator) -> String {
    match locator.first_selector() {
        Some(selector) => format!("it has only an XPath, `{selector}`; give --url to find its role and name"),
        None => "it names no element".into(),
    }
}

/// A test id is steadier than a place among namesakes. Any other selector is used only where nothing else will do.
fn target_for(seen: &SeenElement, locator: &Locator) -> Option<PlainTarget> {
    match best_target(seen) {
        Some(target) if target.nth.is_some() || target.css.is_some() => locator.by_test_id().or(Some(target)),
        Some(target) => Some(target),
        None => locator.words.clone().or_else(|| locator.last_resort()),
    }
}

impl Found {
    fn is(&self, test: impl Fn(&Element) -> bool) -> bool {
        self.element.as_ref().is_some_and(test)
    }

    fn step_for(self, work: Work) -> Result<Step, NotPlayed> {
        let target = self.target.clone();
        let is_list = self.is(|element| element.kind == Kind::Select);
        let is_toggle = self.is(|element| TOGGLES.contains(&element.role.as_str()));
        let select = |values| Step::from(RecordedAction::Select { target: self.target.clone(), values });
        Ok(match work {
            Work::Click(_) if is_list => return Err(NotPlayed::Needless("`select` opens the list by itself")),
            Work::Click(mouse) if is_toggle && mouse == Mouse::default() => self.toggle(),
            Work::Click(mouse) => Step { mouse, ..RecordedAction::Click { target }.into() },
            Work::DoubleClick(mouse) => Step { mouse, ..RecordedAction::DoubleClick { target }.into() },
            Work::Hover(mouse) => Step { mouse, ..RecordedAction::Hover { target }.into() },
            Work::Check => RecordedAction::Check { target }.into(),
            Work::Uncheck => RecordedAction::Uncheck { target }.into(),
            Work::SetValue(_) if is_toggle => self.toggle(),
            Work::SetValue(value) if value.starts_with(FAKE_PATH) => {
                return Err("a recording does not hold the file that was chosen; write an `upload` step".into());
            }
            Work::SetValue(file) | Work::Keystroke(Keystroke::Type(file)) if self.is(|it| it.kind == Kind::File) => {
                Step { is_only_written: true, ..RecordedAction::Upload { target, files: vec![file] }.into() }
            }
            Work::SetValue(value) if is_list => select(vec![self.label_of_value(&value).unwrap_or(value)]),
            Work::SetValue(value) if self.element.is_none() && target.has_role(&["combobox"]) => select(vec![value]),
            Work::SetValue(value) => RecordedAction::Fill { target, value }.into(),
            Work::Choose(option) => select(vec![self.label_of(option)?]),
            Work::AddChoice(option) => {
                let label = self.label_of(option)?;
                select([self.chosen_but(&label)?, vec![label]].concat())
            }
            Work::RemoveChoice(option) => select(self.chosen_but(&self.label_of(option)?)?),
            Work::Keystroke(Keystroke::Type(text)) => RecordedAction::Type { text, on: Some(target) }.into(),
            Work::Keystroke(Keystroke::Press(keys)) => {
                RecordedAction::Press { keys: keys.to_string(), on: Some(target) }.into()
            }
        })
    }

    /// What a click makes of a checkbox, a switch or a radio button.
    fn toggle(&self) -> Step {
        let target = self.target.clone();
        if self.is(|element| element.checked == Some(true) && element.role != "radio") {
            RecordedAction::Uncheck { target }.into()
        } else {
            RecordedAction::Check { target }.into()
        }
    }

    /// Recorders may note the value of an option, and a skill names its label.
    fn label_of_value(&self, value: &str) -> Option<String> {
        let option = self.element.as_ref()?.options.iter().find(|option| option.value == value)?;
        Some(option.label.clone())
    }

    fn label_of(&self, option: ListOption) -> Result<String, NotPlayed> {
        match option {
            ListOption::Label(label) => Ok(label),
            ListOption::Value(_) if self.element.is_none() => {
                Err("it has only the value of an option; give --url to find its label".into())
            }
            ListOption::Value(value) => Ok(self
                .label_of_value(&value)
                .ok_or_else(|| format!("the list has no option with the value {value:?}"))?),
        }
    }

    /// The labels of the options that are chosen, without this one.
    fn chosen_but(&self, label: &str) -> Result<Vec<String>, NotPlayed> {
        let list = self.element.as_ref().ok_or("`select` names all chosen options; give --url to find the others")?;
        let chosen = list.options.iter().filter(|option| option.selected && option.label != label);
        Ok(chosen.map(|option| option.label.clone()).collect())
    }

    /// The condition that it is shown in this state. `value` there is a whole text, as other tools compare it.
    fn is_shown(&self, state: &State, locator: &Locator) -> Result<Entries, NotPlayed> {
        let mut target = self.target.clone();
        // A target made of the text that is asserted would find any element which has that text.
        if let Some(text) = &state.text
            && (target.text.is_some() || target.name.as_deref().is_some_and(|name| tidy(name).contains(&tidy(text))))
            && let Some(by_selector) = locator.last_resort()
        {
            target = by_selector;
        }
        let value = state.value.as_ref().map(|value| self.label_of_value(value).unwrap_or_else(|| value.clone()));
        if value.is_some() && (self.is(|element| element.password) || locator.names_a_password()) {
            return Err("it would write a password into the skill".into());
        }
        let mut condition = Entries::of("visible", &target.literal());
        condition.set_if_given("value", state.text.clone().or(value).as_deref().map(Value::literal));
        condition.set_if_given("checked", state.checked);
        condition.set_if_given("enabled", state.enabled);
        Ok(condition)
    }
}
