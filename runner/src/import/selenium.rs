//! Selenium IDE's `.side` projects. Each test is one recording.

use serde_json::Value;
use teachreplay_engine::Template;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::model::toml_string;
use teachreplay_engine::teach::{Deed, DialogAnswer, Spot};

use super::play::wait_for;
use super::{Foreign, Locator, Meaning, Recording, on, text};

fn locator(first: &str, alternatives: &Value) -> Locator {
    let mut locator = Locator::default();
    let others = alternatives.as_array().into_iter().flatten().filter_map(|pair| pair[0].as_str());
    for written in std::iter::once(first).chain(others) {
        let attribute = |name: &str, value: &str| format!("[{name}={}]", toml_string(value));
        let selector = match written.split_once('=') {
            _ if written.starts_with("//") => format!("xpath/{written}"),
            Some((kind @ ("id" | "name"), value)) => attribute(kind, value),
            Some(("css", value)) => value.into(),
            Some(("xpath", value)) => format!("xpath/{value}"),
            Some(("linkText" | "link", name)) => {
                locator.spot.get_or_insert(Spot {
                    role: Some("link".into()),
                    name: Some(name.into()),
                    ..Spot::default()
                });
                continue;
            }
            _ => continue,
        };
        locator.selectors.push(vec![selector]);
    }
    locator
}

/// Reads `${KEY_ENTER}`.
fn key(value: &str) -> Option<String> {
    let name = value.strip_prefix("${KEY_")?.strip_suffix('}')?.replace('_', "");
    let name = if ["UP", "DOWN", "LEFT", "RIGHT"].contains(&name.as_str()) { format!("Arrow{name}") } else { name };
    Keys::parse(&name).ok().map(|keys| keys.to_string())
}

fn meaning(command: &Value, next: Option<&Value>) -> Meaning {
    let (name, first, value) = (text(&command["command"]), text(&command["target"]), text(&command["value"]));
    let (needless, impossible) =
        (|why: &str| Meaning::Needless(why.into()), |why: &str| Meaning::Impossible(why.into()));
    let element = locator(&first, &command["targets"]);
    let answer = |accepted, text| Meaning::Answer(DialogAnswer { accepted, text });
    let state = |element, key: &'static str, state: String| on(element, move |spot| wait_for(key, &spot, &state));
    let literal = |text: &str| toml_string(&Template::literal(text).to_string());
    let assertion =
        ["assert", "verify", "waitFor"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or_default();
    match (name.as_str(), assertion) {
        _ if name.is_empty() || name.starts_with("//") || command["skip"] == true => {
            needless("it is a comment, or turned off")
        }
        ("echo" | "setWindowSize" | "setSpeed" | "close" | "debugger" | "mouseOut", _) => {
            needless("it changes nothing that a replay depends on")
        }
        ("if" | "else" | "elseIf" | "end" | "while" | "do" | "repeatIf" | "times" | "forEach" | "run", _) => {
            impossible("a skill has no control flow")
        }
        ("pause", _) => needless("steps wait for what they need"),
        ("selectFrame" | "selectWindow" | "storeWindowHandle", _) => {
            needless("frames are searched as part of the page, and a popup becomes the page")
        }
        ("sendKeys", _) if key(&value).is_some() => {
            on(element, move |spot| Deed::Press { keys: key(&value).unwrap_or_default(), on: Some(spot) })
        }
        _ if first.contains("${") || value.contains("${") => impossible("it uses a variable, or mixes keys with text"),
        ("open", _) => Meaning::Plain(Deed::Goto { url: if first.is_empty() { "/".into() } else { first } }),
        ("click", _)
            if next.is_some_and(|next| {
                next["target"] == command["target"] && (next["command"] == "type" || next["command"] == "select")
            }) =>
        {
            needless("filling a field focuses it")
        }
        ("click" | "clickAt", _) => on(element, |target| Deed::Click { target }),
        ("doubleClick" | "doubleClickAt", _) => on(element, |target| Deed::DoubleClick { target }),
        ("mouseOver", _) => on(element, |target| Deed::Hover { target }),
        ("check", _) => on(element, |target| Deed::Check { target }),
        ("uncheck", _) => on(element, |target| Deed::Uncheck { target }),
        ("type" | "sendKeys" | "editContent", _) => {
            on(element, move |target| Deed::Fill { target, value: value.clone() })
        }
        ("select", _) => match value.split_once('=') {
            Some(("id" | "index" | "value", _)) => impossible("an option is chosen by its label alone"),
            _ => on(element, move |target| Deed::Select {
                target,
                values: vec![value.trim_start_matches("label=").into()],
            }),
        },
        ("dragAndDropToObject", _) => Meaning::On(
            vec![element, locator(&value, &Value::Null)],
            Box::new(|mut spots| Deed::Drag { target: spots.remove(0), to: spots.remove(0) }),
        ),
        ("acceptAlert" | "acceptConfirmation" | "webdriverChooseOkOnVisibleConfirmation", _) | (_, "Alert") => {
            answer(true, None)
        }
        (
            "dismissConfirmation"
            | "dismissPrompt"
            | "webdriverChooseCancelOnVisibleConfirmation"
            | "webdriverChooseCancelOnVisiblePrompt",
            _,
        ) => answer(false, None),
        ("answerPrompt" | "webdriverAnswerOnVisiblePrompt", _) => answer(true, Some(first)),
        (
            "chooseOkOnNextConfirmation"
            | "chooseCancelOnNextConfirmation"
            | "chooseCancelOnNextPrompt"
            | "answerOnNextPrompt",
            _,
        )
        | (_, "Confirmation" | "Prompt") => {
            needless("a dialog is answered by the step that opens it, and its text is not checked")
        }
        (_, "Text") if !value.trim().is_empty() => {
            Meaning::Plain(Deed::Wait { condition: format!("text = {}", literal(&value)) })
        }
        (_, "ElementPresent" | "ElementVisible") => state(element, "visible", String::new()),
        (_, "ElementNotPresent" | "ElementNotVisible") => state(element, "gone", String::new()),
        (_, "Checked" | "NotChecked") => state(element, "visible", format!(", checked = {}", assertion == "Checked")),
        (_, "Value" | "SelectedLabel") => state(element, "visible", format!(", value = {}", literal(&value))),
        ("executeScript" | "executeAsyncScript" | "runScript", _) => impossible("a skill runs no JavaScript"),
        _ if name.starts_with("store") => impossible("variables are not carried over; use a `read` step"),
        _ => impossible("it has no equal"),
    }
}

pub(super) fn read(project: &Value, test: &Value) -> Recording {
    let commands = test["commands"].as_array().map_or(&[][..], Vec::as_slice);
    let foreign = |(at, command): (usize, &Value)| Foreign {
        label: format!("step {} ({})", at + 1, text(&command["command"])),
        meaning: meaning(command, commands.get(at + 1)),
    };
    let base_url = project["url"].as_str().filter(|url| url.starts_with("http")).map(Into::into);
    Recording::Steps { title: text(&test["name"]), base_url, steps: commands.iter().enumerate().map(foreign).collect() }
}
