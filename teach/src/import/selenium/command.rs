//! One line of a test, and what it means by itself.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use teachreplay_engine::computer::recording::DialogAnswer;
use teachreplay_engine::model::PlainTarget;

use super::NO_VARIABLES;
use crate::import::locator::Locator;
use crate::import::translation::{
    Expectation, ListOption, Mouse, NO_EQUAL, NO_JAVASCRIPT, State, Translation, Work, items, string,
};

/// How the names of the commands that check something begin, as in `assertText`.
const CHECK_PREFIXES: [&str; 3] = ["assert", "verify", "waitFor"];
pub(super) const ANSWERED_BY_ITS_STEP: &str =
    "a dialog is answered by the step that opens it, and its text is not checked";

/// The script that the IDE records for a scroll: `window.scrollTo(0,120)`.
static SCROLL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^scroll(To|By)?\([-\d., ]*\)$").expect("a fixed pattern"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"</?[a-zA-Z][^>]*>|&#?\w+;").expect("a fixed pattern"));

pub(super) struct Command<'a> {
    pub name: &'a str,
    /// Its first argument: as a rule a selector, but also an address, a script or an answer.
    pub target: &'a str,
    pub value: &'a str,
    /// Further selectors for the same element, each paired with the name of its kind.
    alternatives: &'a [Value],
    /// Whether it is a comment, or turned off.
    pub is_off: bool,
}

impl<'a> Command<'a> {
    pub fn read(command: &'a Value) -> Self {
        let name = string(&command["command"]);
        Self {
            name,
            target: string(&command["target"]),
            value: string(&command["value"]),
            alternatives: items(&command["targets"]),
            is_off: command["skip"] == true || name.is_empty() || name.starts_with("//"),
        }
    }

    /// The variable that it gives a value.
    pub fn stores_into(&self) -> Option<&'a str> {
        let stores = self.name.starts_with("store") || self.name.starts_with("execute");
        Some(self.value).filter(|_| stores && !self.is_off)
    }

    /// `frame` is as in [`Locator`].
    pub fn translate(&self, frame: &[usize]) -> Translation {
        if matches!(self.name, "echo" | "setWindowSize" | "setSpeed" | "debugger" | "mouseOut") {
            return Translation::Needless("it changes nothing that a replay depends on");
        }
        if self.name == "pause" {
            return Translation::Needless("steps wait for what they need");
        }
        if self.name.starts_with("store") || self.target.contains("${") || self.value.contains("${") {
            return Translation::impossible(NO_VARIABLES);
        }
        match CHECK_PREFIXES.iter().find_map(|prefix| self.name.strip_prefix(prefix)) {
            Some(subject) => self.check(subject, frame),
            None => self.action(frame),
        }
    }

    fn action(&self, frame: &[usize]) -> Translation {
        let on = |work| Translation::On(self.element(frame), work);
        let on_option = |work: fn(ListOption) -> Work| match list_option(self.value) {
            Some(option) => on(work(option)),
            None => Translation::impossible("an option is chosen by its label or its value"),
        };
        match self.name {
            "click" | "clickAt" => on(Work::Click(Mouse::default())),
            "doubleClick" | "doubleClickAt" => on(Work::DoubleClick(Mouse::default())),
            "mouseOver" => on(Work::Hover(Mouse::default())),
            "check" => on(Work::Check),
            "uncheck" => on(Work::Uncheck),
            "editContent" if MARKUP.is_match(self.value) => {
                Translation::impossible("its value is HTML, and `fill` gives an editor plain text")
            }
            "type" | "editContent" => on(Work::SetValue(self.value.into())),
            "select" => on_option(Work::Choose),
            "addSelection" => on_option(Work::AddChoice),
            "removeSelection" => on_option(Work::RemoveChoice),
            "dragAndDropToObject" => Translation::Drag { from: self.element(frame), to: locator(&[self.value], frame) },
            "close" => Translation::CloseTab,
            "acceptAlert" | "acceptConfirmation" | "webdriverChooseOkOnVisibleConfirmation" => {
                Translation::Answer(DialogAnswer { accepted: true, text: None })
            }
            "answerPrompt" | "webdriverAnswerOnVisiblePrompt" => {
                Translation::Answer(DialogAnswer { accepted: true, text: Some(self.target.into()) })
            }
            "dismissConfirmation"
            | "dismissPrompt"
            | "webdriverChooseCancelOnVisibleConfirmation"
            | "webdriverChooseCancelOnVisiblePrompt" => {
                Translation::Answer(DialogAnswer { accepted: false, text: None })
            }
            "chooseOkOnNextConfirmation"
            | "chooseCancelOnNextConfirmation"
            | "chooseCancelOnNextPrompt"
            | "answerOnNextPrompt" => Translation::Needless(ANSWERED_BY_ITS_STEP),
            "executeScript" | "executeAsyncScript" | "runScript" => script(self.target),
            "run" => Translation::impossible("another test is not brought in; import it, and add a `use` step"),
            _ => Translation::impossible(NO_EQUAL),
        }
    }

    /// `subject` is the rest of the command's name, such as `Text` of `assertText`.
    fn check(&self, subject: &str, frame: &[usize]) -> Translation {
        let expect = |expectation| Translation::Expect(self.element(frame), expectation);
        let shown = |state| expect(Expectation::Shown(state));
        let value = Some(self.value.to_owned());
        match subject {
            "Alert" => Translation::Answer(DialogAnswer { accepted: true, text: None }),
            "Confirmation" | "Prompt" => Translation::Needless(ANSWERED_BY_ITS_STEP),
            "Text" if self.value.trim().is_empty() => {
                Translation::impossible("an element with no text may not be shown at all")
            }
            "Text" | "SelectedLabel" => shown(State { text: value, ..State::default() }),
            "Value" | "SelectedValue" => shown(State { value, ..State::default() }),
            "Checked" => shown(State { checked: Some(true), ..State::default() }),
            "NotChecked" => shown(State { checked: Some(false), ..State::default() }),
            "ElementPresent" | "ElementVisible" => shown(State::default()),
            "ElementNotPresent" | "ElementNotVisible" => expect(Expectation::Gone),
            _ => Translation::impossible(NO_EQUAL),
        }
    }

    /// The element of its `target`.
    pub fn element(&self, frame: &[usize]) -> Locator {
        let mut selectors = vec![self.target];
        selectors.extend(self.alternatives.iter().filter_map(|pair| pair[0].as_str()));
        locator(&selectors, frame)
    }
}

/// The few scripts that stand for something that a person does.
fn script(script: &str) -> Translation {
    let script = script.trim().trim_end_matches(';');
    match script.strip_prefix("window.").unwrap_or(script) {
        "history.back()" | "history.go(-1)" => Translation::Go("back"),
        "history.forward()" | "history.go(1)" => Translation::Go("forward"),
        "location.reload()" => Translation::Go("reload"),
        call if SCROLL.is_match(call) => Translation::Scrolled { in_a_list: false },
        _ => Translation::impossible(NO_JAVASCRIPT),
    }
}

/// Reads `label=October`, `value=10`, or a label by itself.
fn list_option(written: &str) -> Option<ListOption> {
    match written.split_once('=') {
        Some(("value", value)) => Some(ListOption::Value(value.into())),
        Some(("id" | "index", _)) => None,
        Some(("label", label)) => Some(ListOption::Label(label.strip_prefix("mostly-equals:").unwrap_or(label).into())),
        _ => Some(ListOption::Label(written.into())),
    }
}

/// Reads selectors such as `id=month`, `css=.save` and `linkText=Home`, which all mean one element.
fn locator(selectors: &[&str], frame: &[usize]) -> Locator {
    let mut locator = Locator { frame: frame.into(), ..Locator::default() };
    for selector in selectors {
        if selector.starts_with("//") {
            locator.selectors.push(vec![format!("xpath/{selector}")]);
            continue;
        }
        let Some((kind, value)) = selector.split_once('=') else { continue };
        let link = PlainTarget { role: Some("link".into()), ..PlainTarget::default() };
        match kind {
            // CSS quotes a string as JSON does.
            "id" | "name" => locator.selectors.push(vec![format!("[{kind}={}]", Value::from(value))]),
            "css" => locator.selectors.push(vec![value.into()]),
            "xpath" => locator.selectors.push(vec![format!("xpath/{value}")]),
            "linkText" | "link" if locator.words.is_none() => {
                locator.words = Some(PlainTarget { name: Some(value.into()), ..link });
            }
            "partialLinkText" if locator.words.is_none() => {
                locator.words = Some(PlainTarget { text: Some(value.into()), ..link });
            }
            _ => {}
        }
    }
    locator
}
