//! Selenium IDE's `.side` projects. Each test is one recording.

use serde_json::Value;
use teachreplay_engine::Template;
use teachreplay_engine::document::Entries;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::teach::DialogAnswer;

use super::translation::{Content, ForeignStep, Locator, Recording, Translation, gone, items, string, visible};
use crate::trajectory::{RecordedAction, RecordedTarget};

/// How the names of the commands that check something begin, as in `assertText`.
const CHECK_PREFIXES: [&str; 3] = ["assert", "verify", "waitFor"];
const ARROWS: [&str; 4] = ["UP", "DOWN", "LEFT", "RIGHT"];
const ANSWERED_BY_ITS_STEP: &str = "a dialog is answered by the step that opens it, and its text is not checked";

/// One line of a test.
struct Command<'a> {
    name: &'a str,
    /// Its first argument: as a rule a selector, but also an address or an answer.
    target: &'a str,
    value: &'a str,
    /// Further selectors for the same element, each paired with the name of its kind.
    alternatives: &'a [Value],
    is_skipped: bool,
}

pub(super) fn read(project: &Value, test: &Value) -> Recording {
    let commands: Vec<Command<'_>> = items(&test["commands"]).iter().map(Command::read).collect();
    let mut steps = Vec::new();
    for (at, command) in commands.iter().enumerate() {
        steps.push(ForeignStep {
            label: format!("step {} ({})", at + 1, command.name),
            translation: command.translate(commands.get(at + 1)),
        });
    }
    let base_url = project["url"].as_str().filter(|url| url.starts_with("http")).map(Into::into);
    Recording(Content::Steps { title: string(&test["name"]).into(), base_url, steps })
}

impl<'a> Command<'a> {
    fn read(command: &'a Value) -> Self {
        Self {
            name: string(&command["command"]),
            target: string(&command["target"]),
            value: string(&command["value"]),
            alternatives: items(&command["targets"]),
            is_skipped: command["skip"] == true,
        }
    }

    fn translate(&self, next: Option<&Self>) -> Translation {
        if self.name.is_empty() || self.name.starts_with("//") || self.is_skipped {
            return Translation::Needless("it is a comment, or turned off");
        }
        if let Some(translation) = by_name_alone(self.name) {
            return translation;
        }
        if self.name == "sendKeys"
            && let Some(keys) = special_key(self.value)
        {
            return Translation::on(self.element(), move |on| RecordedAction::Press {
                keys: keys.clone(),
                on: Some(on),
            });
        }
        if self.target.contains("${") || self.value.contains("${") {
            return Translation::impossible("it uses a variable, or mixes keys with text");
        }
        match CHECK_PREFIXES.iter().find_map(|prefix| self.name.strip_prefix(prefix)) {
            Some(subject) => self.check(subject),
            None => self.action(next),
        }
    }

    fn action(&self, next: Option<&Self>) -> Translation {
        let is_filled_next =
            next.is_some_and(|next| next.target == self.target && matches!(next.name, "type" | "select"));
        match self.name {
            "open" => {
                let url = if self.target.is_empty() { "/" } else { self.target };
                Translation::Action(RecordedAction::Goto { url: url.into() })
            }
            "click" if is_filled_next => Translation::Needless("filling a field focuses it"),
            "click" | "clickAt" => Translation::on(self.element(), |target| RecordedAction::Click { target }),
            "doubleClick" | "doubleClickAt" => {
                Translation::on(self.element(), |target| RecordedAction::DoubleClick { target })
            }
            "mouseOver" => Translation::on(self.element(), |target| RecordedAction::Hover { target }),
            "check" => Translation::on(self.element(), |target| RecordedAction::Check { target }),
            "uncheck" => Translation::on(self.element(), |target| RecordedAction::Uncheck { target }),
            "type" | "sendKeys" | "editContent" => {
                let value = self.value.to_owned();
                Translation::on(self.element(), move |target| RecordedAction::Fill { target, value: value.clone() })
            }
            "select" => self.select(),
            "dragAndDropToObject" => Translation::Drag { from: self.element(), to: locator(&[self.value]) },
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
            "executeScript" | "executeAsyncScript" | "runScript" => {
                Translation::impossible("a skill runs no JavaScript")
            }
            name if name.starts_with("store") => {
                Translation::impossible("variables are not carried over; use a `read` step")
            }
            _ => Translation::impossible("it has no equal"),
        }
    }

    fn select(&self) -> Translation {
        if let Some(("id" | "index" | "value", _)) = self.value.split_once('=') {
            return Translation::impossible("an option is chosen by its label alone");
        }
        let label = self.value.trim_start_matches("label=").to_owned();
        Translation::on(self.element(), move |target| RecordedAction::Select { target, values: vec![label.clone()] })
    }

    /// `subject` is the rest of the command's name, such as `Text` of `assertText`.
    fn check(&self, subject: &str) -> Translation {
        let value = Template::literal(self.value);
        match subject {
            "Alert" => Translation::Answer(DialogAnswer { accepted: true, text: None }),
            "Confirmation" | "Prompt" => Translation::Needless(ANSWERED_BY_ITS_STEP),
            "Text" if !self.value.trim().is_empty() => {
                Translation::Action(RecordedAction::Wait { condition: Entries::of("text", &value).into() })
            }
            "ElementPresent" | "ElementVisible" => Translation::wait_on(self.element(), visible),
            "ElementNotPresent" | "ElementNotVisible" => Translation::wait_on(self.element(), gone),
            "Checked" => Translation::wait_on(self.element(), |target| visible(target).with("checked", true)),
            "NotChecked" => Translation::wait_on(self.element(), |target| visible(target).with("checked", false)),
            "Value" | "SelectedLabel" => {
                Translation::wait_on(self.element(), move |target| visible(target).with("value", &value))
            }
            _ => Translation::impossible("it has no equal"),
        }
    }

    fn element(&self) -> Locator {
        let mut selectors = vec![self.target];
        selectors.extend(self.alternatives.iter().filter_map(|pair| pair[0].as_str()));
        locator(&selectors)
    }
}

/// The translation of a command whose arguments do not matter.
fn by_name_alone(name: &str) -> Option<Translation> {
    Some(match name {
        "echo" | "setWindowSize" | "setSpeed" | "close" | "debugger" | "mouseOut" => {
            Translation::Needless("it changes nothing that a replay depends on")
        }
        "if" | "else" | "elseIf" | "end" | "while" | "do" | "repeatIf" | "times" | "forEach" | "run" => {
            Translation::impossible("a skill has no control flow")
        }
        "pause" => Translation::Needless("steps wait for what they need"),
        "selectFrame" | "selectWindow" | "storeWindowHandle" => {
            Translation::Needless("frames are searched as part of the page, and a popup becomes the page")
        }
        _ => return None,
    })
}

/// Reads selectors such as `id=month`, `css=.save` and `linkText=Home`, which all mean one element.
fn locator(selectors: &[&str]) -> Locator {
    let mut locator = Locator::default();
    for selector in selectors {
        if selector.starts_with("//") {
            locator.selectors.push(vec![format!("xpath/{selector}")]);
            continue;
        }
        let Some((kind, value)) = selector.split_once('=') else { continue };
        match kind {
            // CSS quotes a string as JSON does.
            "id" | "name" => locator.selectors.push(vec![format!("[{kind}={}]", Value::from(value))]),
            "css" => locator.selectors.push(vec![value.into()]),
            "xpath" => locator.selectors.push(vec![format!("xpath/{value}")]),
            "linkText" | "link" if locator.target.is_none() => {
                let link =
                    RecordedTarget { role: Some("link".into()), name: Some(value.into()), ..RecordedTarget::default() };
                locator.target = Some(link);
            }
            _ => {}
        }
    }
    locator
}

/// Reads `${KEY_ENTER}`, and gives the key as `press` spells it.
fn special_key(value: &str) -> Option<String> {
    let mut name = value.strip_prefix("${KEY_")?.strip_suffix('}')?.replace('_', "");
    if ARROWS.contains(&name.as_str()) {
        name.insert_str(0, "Arrow");
    }
    Keys::parse(&name).ok().map(|keys| keys.to_string())
}
