//! Chrome DevTools Recorder JSON.

use serde_json::Value;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::model::ROLES;

use super::translation::{Content, ForeignStep, Locator, Recording, Translation, gone, items, string, visible};
use crate::trajectory::{RecordedAction, RecordedTarget};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Shift", "Meta"];

pub(super) fn read(title: &str, steps: &[Value]) -> Recording {
    let mut held_keys = Vec::new();
    let mut translated = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        translated.push(ForeignStep {
            label: format!("step {} ({})", at + 1, string(&step["type"])),
            translation: translate(step, steps.get(at + 1), &mut held_keys),
        });
    }
    Recording(Content::Steps { title: title.into(), base_url: None, steps: translated })
}

/// `held_keys` are the modifiers that are down.
fn translate(step: &Value, next: Option<&Value>, held_keys: &mut Vec<String>) -> Translation {
    let has_other_button = step["button"].as_str().is_some_and(|button| button != "primary");
    let is_filled_next = next.is_some_and(|next| next["type"] == "change" && next["selectors"] == step["selectors"]);
    let key = string(&step["key"]);
    match string(&step["type"]) {
        "navigate" => Translation::Action(RecordedAction::Goto { url: string(&step["url"]).into() }),
        "click" | "doubleClick" if has_other_button => Translation::impossible("only the primary button is clicked"),
        "click" if is_filled_next => Translation::Needless("filling a field focuses it"),
        "click" => Translation::on(locator(step), |target| RecordedAction::Click { target }),
        "doubleClick" => Translation::on(locator(step), |target| RecordedAction::DoubleClick { target }),
        "hover" => Translation::on(locator(step), |target| RecordedAction::Hover { target }),
        "change" => {
            let value = string(&step["value"]).to_owned();
            Translation::on(locator(step), move |target| RecordedAction::Fill { target, value: value.clone() })
        }
        "keyDown" if MODIFIERS.contains(&key) => {
            held_keys.push(key.into());
            Translation::Needless("it is held for the next key")
        }
        "keyDown" if key == "Tab" && next.is_some() => {
            Translation::Needless("steps name their targets, wherever the focus is")
        }
        "keyDown" => press(held_keys, key),
        "keyUp" => {
            held_keys.retain(|held| held != key);
            Translation::Needless("a key is let go with its press")
        }
        "waitForElement" => wait_for_element(step),
        "setViewport" => Translation::Needless("the viewport is a setting of the suite: [browser] viewport"),
        "scroll" => Translation::Needless("a step scrolls to its target"),
        "close" => Translation::Needless("tabs are closed after each case"),
        "emulateNetworkConditions" => Translation::Needless("the network is not slowed"),
        "waitForExpression" => Translation::impossible("a skill runs no JavaScript"),
        _ => Translation::impossible("it has no equal"),
    }
}

fn press(held_keys: &[String], key: &str) -> Translation {
    let mut together = held_keys.to_vec();
    together.push(key.into());
    match Keys::parse(&together.join("+")) {
        Ok(keys) => Translation::Action(RecordedAction::Press { keys: keys.to_string(), on: None }),
        Err(error) => Translation::Impossible(error.message),
    }
}

fn wait_for_element(step: &Value) -> Translation {
    if !step["properties"].is_null() || !step["attributes"].is_null() {
        return Translation::impossible("properties and attributes are not checked");
    }
    let count = step["count"].as_u64().unwrap_or(1);
    let operator = step["operator"].as_str().unwrap_or(">=");
    if count != 1 || !matches!(operator, ">=" | "==") {
        return Translation::impossible("a count of what a selector finds has no equal");
    }
    if step["visible"] == false {
        Translation::wait_on(locator(step), gone)
    } else {
        Translation::wait_on(locator(step), visible)
    }
}

fn locator(step: &Value) -> Locator {
    let mut chains: Vec<Vec<String>> = items(&step["selectors"]).iter().map(chain).collect();
    let mut target = chains.iter().find_map(|chain| target_by_name(chain));
    // The text of a field is the value that it once had.
    if target.is_none() && step["type"] != "change" {
        target = chains.iter().find_map(|chain| target_by_text(chain));
    }
    let is_in_words = |part: &String| part.starts_with("aria/") || part.starts_with("text/");
    chains.retain(|chain| !chain.iter().any(is_in_words));
    Locator { target, selectors: chains }
}

/// The parts of a selector, which is one string or a list of them.
fn chain(selector: &Value) -> Vec<String> {
    match selector.as_array() {
        Some(parts) => parts.iter().map(|part| string(part).into()).collect(),
        None => vec![string(selector).into()],
    }
}

/// The last part of a chain that has a name. The Recorder may go on from a control to the icon in it that was hit.
fn target_by_name(chain: &[String]) -> Option<RecordedTarget> {
    chain.iter().rev().find_map(|part| named(part))
}

fn target_by_text(chain: &[String]) -> Option<RecordedTarget> {
    let text = chain.last()?.strip_prefix("text/")?;
    Some(RecordedTarget { text: Some(text.into()), ..RecordedTarget::default() })
}

/// Reads `aria/Name` or `aria/Name[role="button"]`.
fn named(selector: &str) -> Option<RecordedTarget> {
    let selector = selector.strip_prefix("aria/")?;
    let (name, role) = selector.rsplit_once("[role=").unwrap_or((selector, ""));
    let name = name.trim();
    if name.is_empty() {
        return None;
    }
    let role = role.trim_matches([']', '"', '\'']);
    let is_telling = role != "generic" && ROLES.split(' ').any(|known| known == role);
    Some(RecordedTarget { role: is_telling.then(|| role.into()), name: Some(name.into()), ..RecordedTarget::default() })
}
