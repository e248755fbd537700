//! Chrome DevTools Recorder JSON, whose steps mean what Puppeteer Replay makes of them.

use serde_json::Value;
use teachreplay_engine::computer::Button;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::model::{PlainTarget, ROLES};

use super::locator::Locator;
use super::translation::{
    Content, Expectation, FIRST_TAB, FOCUSED_BY_FILLING, ForeignStep, Mouse, NO_EQUAL, NO_JAVASCRIPT, Recording, State,
    Translation, Work, items, string,
};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Shift", "Meta"];
/// Keys that only change which text other keys give. That text is in a `change` step.
const TEXT_MODE_KEYS: [&str; 12] = [
    "CapsLock",
    "NumLock",
    "ScrollLock",
    "FnLock",
    "Fn",
    "AltGraph",
    "Dead",
    "Compose",
    "Process",
    "Convert",
    "NonConvert",
    "ModeChange",
];
/// The schemes of a browser's own pages, such as the one of a new tab.
const BROWSER_SCHEMES: [&str; 6] = ["chrome", "chrome-search", "chrome-untrusted", "edge", "brave", "about"];
/// A click whose button is down for this many milliseconds is a long press.
const LONG_PRESS: u64 = 500;

pub(super) fn read(title: &str, steps: &[Value]) -> Recording {
    let mut reader = Reader::default();
    let mut translated = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let translation = reader.translate(step, steps.get(at + 1));
        let arrival = arrival_of(step).filter(|_| translation.matters() && !reader.on_browser_page);
        translated.extend([translation].into_iter().chain(arrival).map(|translation| ForeignStep {
            label: format!("step {} ({})", at + 1, string(&step["type"])),
            tab: Some(step["target"].as_str().unwrap_or(FIRST_TAB).into()),
            translation,
            picks: Vec::new(),
        }));
    }
    Recording(Content::Steps { title: title.into(), base_url: None, steps: translated })
}

/// The page that a step has led to, where the recording says.
fn arrival_of(step: &Value) -> Option<Translation> {
    let asserted = items(&step["assertedEvents"]).iter().find(|event| event["type"] == "navigation");
    let url = asserted.map(|event| string(&event["url"])).filter(|url| !url.is_empty()).or(step["url"].as_str())?;
    Some(Translation::Arrived(url.into()))
}

#[derive(Default)]
struct Reader {
    /// The modifier keys that are down.
    held: Vec<&'static str>,
    /// Whether the last `navigate` went to one of the browser's own pages.
    on_browser_page: bool,
}

impl Reader {
    fn translate(&mut self, step: &Value, next: Option<&Value>) -> Translation {
        if items(&step["frame"]).iter().any(|place| whole_number(place).is_none()) {
            return Translation::impossible("its frame is not a list of whole numbers");
        }
        let translation = match string(&step["type"]) {
            "navigate" => return self.navigate(string(&step["url"])),
            "click" | "doubleClick" => self.click(step, next),
            "hover" => {
                let mouse = Mouse { modifiers: self.held.clone(), ..Mouse::default() };
                Translation::On(locator(step), Work::Hover(mouse))
            }
            "change" => match step["value"].as_str() {
                Some(value) => Translation::On(locator(step), Work::SetValue(value.into())),
                None => Translation::impossible("its value is no string"),
            },
            "keyDown" => self.key_down(key_name(string(&step["key"]))),
            "keyUp" => {
                let key = key_name(string(&step["key"]));
                self.held.retain(|held| *held != key);
                Translation::Needless("a key is let go with its press")
            }
            "waitForElement" => match expectation(step) {
                Ok(expectation) => Translation::Expect(locator(step), expectation),
                Err(why) => Translation::Impossible(why),
            },
            "setViewport" => Translation::Needless("the viewport is a setting of the suite: [browser] viewport"),
            "scroll" => Translation::Scrolled { in_a_list: !items(&step["selectors"]).is_empty() },
            "close" => Translation::CloseTab,
            "emulateNetworkConditions" => Translation::Needless("the network is not slowed"),
            "waitForExpression" => Translation::impossible(NO_JAVASCRIPT),
            _ => Translation::impossible(NO_EQUAL),
        };
        if self.on_browser_page && translation.matters() {
            return Translation::impossible("it was done after going to a page of the browser itself");
        }
        translation
    }

    fn navigate(&mut self, url: &str) -> Translation {
        let scheme = url.split_once(':').map(|(scheme, _)| scheme);
        self.on_browser_page = scheme.is_some_and(|scheme| BROWSER_SCHEMES.contains(&scheme));
        if self.on_browser_page {
            Translation::Needless("it is a page of the browser itself")
        } else {
            Translation::goto(url)
        }
    }

    fn click(&self, step: &Value, next: Option<&Value>) -> Translation {
        let button = match step["button"].as_str().unwrap_or("primary") {
            "primary" => Button::Left,
            "auxiliary" => Button::Middle,
            "secondary" => Button::Right,
            "back" => return Translation::Go("back"),
            "forward" => return Translation::Go("forward"),
            other => return Translation::Impossible(format!("`{other}` is no button of a mouse")),
        };
        let hold = step["duration"].as_f64().map(|duration| duration as u64).filter(|held| *held >= LONG_PRESS);
        let mouse = Mouse { button, modifiers: self.held.clone(), hold };
        if step["type"] == "doubleClick" {
            return Translation::On(locator(step), Work::DoubleClick(mouse));
        }
        let is_filled_next =
            next.is_some_and(|next| next["type"] == "change" && next["selectors"] == step["selectors"]);
        if is_filled_next && button == Button::Left {
            return Translation::Needless(FOCUSED_BY_FILLING);
        }
        Translation::On(locator(step), Work::Click(mouse))
    }

    /// Tab is kept like any key: it decides where the next key goes, and a field may take it for a choice.
    fn key_down(&mut self, key: String) -> Translation {
        if let Some(modifier) = MODIFIERS.into_iter().find(|modifier| *modifier == key) {
            // A key that stays down repeats.
            if !self.held.contains(&modifier) {
                self.held.push(modifier);
            }
            return Translation::Needless("it is held for the next key or click");
        }
        if TEXT_MODE_KEYS.contains(&key.as_str()) {
            return Translation::Needless("the text that it leads to is in the step that fills the field");
        }
        match Keys::parse(&key) {
            Ok(keys) => Translation::Press(Keys { modifiers: self.held.clone(), ..keys }),
            Err(_) => Translation::Impossible(format!("`press` has no key `{key}`")),
        }
    }
}

/// A key as `press` spells it. Puppeteer also takes the code of a key's place, such as `KeyA` or `ShiftLeft`.
fn key_name(key: &str) -> String {
    if matches!(key, "NumpadEnter" | "\r" | "\n") {
        return "Enter".into();
    }
    if let Some(character) = key.strip_prefix("Key").or(key.strip_prefix("Digit"))
        && character.len() == 1
    {
        return character.to_lowercase();
    }
    match key.strip_suffix("Left").or(key.strip_suffix("Right")) {
        Some(modifier) if MODIFIERS.contains(&modifier) => modifier.into(),
        _ => key.into(),
    }
}

/// What a `waitForElement` waits for. The error says why no condition can say that.
fn expectation(step: &Value) -> Result<Expectation, String> {
    if step["attributes"].as_object().is_some_and(|attributes| !attributes.is_empty()) {
        return Err("attributes are not checked".into());
    }
    let count = if step["count"].is_null() { Some(1) } else { whole_number(&step["count"]) };
    let operator = step["operator"].as_str().unwrap_or(">=");
    let is_negated = step["visible"] == false;
    if let Some(properties) = step["properties"].as_object().filter(|properties| !properties.is_empty()) {
        if is_negated || count != Some(1) || !matches!(operator, ">=" | "==") {
            return Err("properties are checked only on one element that is shown".into());
        }
        return state(properties).map(Expectation::Shown);
    }
    match (operator, count, is_negated) {
        (">=", Some(1), false) => Ok(Expectation::Shown(State::default())),
        (">=" | "==", Some(1), true) | ("==" | "<=", Some(0), false) => Ok(Expectation::Gone),
        ("==", Some(count), false) => Ok(Expectation::Count(count)),
        (_, None, _) => Err("its count is no whole number".into()),
        _ => Err("a condition counts exactly, and has no upper or lower bound".into()),
    }
}

/// JSON has one kind of number, so `2.0` is whole too.
fn whole_number(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

fn state(properties: &serde_json::Map<String, Value>) -> Result<State, String> {
    let mut state = State::default();
    for (name, expected) in properties {
        match (name.as_str(), expected) {
            ("innerText" | "textContent", Value::String(text)) => state.text = Some(text.clone()),
            ("value", Value::String(value)) => state.value = Some(value.clone()),
            ("checked", Value::Bool(checked)) => state.checked = Some(*checked),
            ("disabled", Value::Bool(disabled)) => state.enabled = Some(!disabled),
            _ => return Err(format!("the property `{name}` is not checked")),
        }
    }
    if state.text.is_some() && state.value.is_some() {
        return Err("a condition checks a text or a value, and not both".into());
    }
    Ok(state)
}

fn locator(step: &Value) -> Locator {
    let mut chains: Vec<Vec<String>> = items(&step["selectors"]).iter().map(chain).collect();
    let mut words = chains.iter().find_map(|chain| target_by_name(chain));
    // The text of a field is the value that it once had.
    if words.is_none() && step["type"] != "change" {
        words = chains.iter().find_map(|chain| target_by_text(chain));
    }
    let is_in_words = |part: &String| part.starts_with("aria/") || part.starts_with("text/");
    chains.retain(|chain| !chain.is_empty() && !chain.iter().any(is_in_words));
    let frame = items(&step["frame"]).iter().filter_map(whole_number).collect();
    Locator { words, selectors: chains, frame }
}

/// The parts of a selector, which is one string or a list of them.
fn chain(selector: &Value) -> Vec<String> {
    match selector.as_array() {
        Some(parts) => parts.iter().map(|part| string(part).into()).collect(),
        None => vec![string(selector).into()],
    }
}

/// The last part of a chain that has a name. The Recorder may go on from a control to the icon in it that was hit.
fn target_by_name(chain: &[String]) -> Option<PlainTarget> {
    chain.iter().rev().find_map(|part| named(part))
}

fn target_by_text(chain: &[String]) -> Option<PlainTarget> {
    let text = chain.last()?.strip_prefix("text/")?;
    Some(PlainTarget { text: Some(text.into()), ..PlainTarget::default() })
}

/// Reads `aria/Name` or `aria/Name[role="button"]`.
fn named(selector: &str) -> Option<PlainTarget> {
    let selector = selector.strip_prefix("aria/")?;
    let (name, role) = selector.rsplit_once("[role=").unwrap_or((selector, ""));
    let name = name.trim();
    if name.is_empty() {
        return None;
    }
    let role = role.trim_matches([']', '"', '\'']);
    let is_telling = role != "generic" && ROLES.split(' ').any(|known| known == role);
    Some(PlainTarget { role: is_telling.then(|| role.into()), name: Some(name.into()), ..PlainTarget::default() })
}
