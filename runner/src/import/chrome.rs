//! Chrome DevTools Recorder JSON.

use serde_json::Value;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::teach::{Deed, Spot};

use super::{Foreign, Locator, Meaning, Recording, on, text};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Shift", "Meta"];

/// Reads `aria/Name[role="button"]`.
fn aria(selector: &str) -> Option<Spot> {
    let rest = selector.strip_prefix("aria/")?;
    let (name, role) = match rest.rsplit_once("[role=") {
        Some((name, role)) => (name, Some(role.trim_matches([']', '"', '\'']))),
        None => (rest, None),
    };
    let known =
        role.filter(|role| teachreplay_engine::model::ROLES.split(' ').any(|own| own == *role) && *role != "generic");
    let spot = Spot {
        role: known.map(Into::into),
        name: Some(name.trim().to_owned()).filter(|name| !name.is_empty()),
        ..Spot::default()
    };
    Some(spot).filter(|spot| *spot != Spot::default())
}

fn locator(step: &Value) -> Locator {
    let chain = |selector: &Value| {
        selector.as_array().map_or_else(|| vec![text(selector)], |parts| parts.iter().map(text).collect())
    };
    let chains: Vec<Vec<String>> = step["selectors"].as_array().into_iter().flatten().map(chain).collect();
    // The Recorder goes on from a control to the icon or text in it that was hit; the control is what is meant.
    let named = |chain: &Vec<String>| chain.iter().rev().filter_map(|part| aria(part)).find(|spot| spot.name.is_some());
    let by_text =
        |chain: &Vec<String>| Some(Spot { text: Some(chain.last()?.strip_prefix("text/")?.into()), ..Spot::default() });
    // The text of a field is the value that it once had.
    let spot =
        chains.iter().find_map(named).or_else(|| chains.iter().filter(|_| step["type"] != "change").find_map(by_text));
    let own = |chain: &Vec<String>| chain.iter().all(|part| !part.starts_with("aria/") && !part.starts_with("text/"));
    Locator { spot, selectors: chains.into_iter().filter(own).collect() }
}

fn meaning(step: &Value, next: Option<&Value>, held: &mut Vec<String>) -> Meaning {
    let needless = |why: &str| Meaning::Needless(why.into());
    let impossible = |why: &str| Meaning::Impossible(why.into());
    let key = text(&step["key"]);
    match step["type"].as_str().unwrap_or_default() {
        "navigate" => Meaning::Plain(Deed::Goto { url: text(&step["url"]) }),
        "click" | "doubleClick" if step["button"].as_str().is_some_and(|button| button != "primary") => {
            impossible("only the primary button is clicked")
        }
        "click" if next.is_some_and(|next| next["type"] == "change" && next["selectors"] == step["selectors"]) => {
            needless("filling a field focuses it")
        }
        "click" => on(locator(step), |target| Deed::Click { target }),
        "doubleClick" => on(locator(step), |target| Deed::DoubleClick { target }),
        "hover" => on(locator(step), |target| Deed::Hover { target }),
        "change" => {
            let value = text(&step["value"]);
            on(locator(step), move |target| Deed::Fill { target, value: value.clone() })
        }
        "keyDown" if MODIFIERS.contains(&key.as_str()) => {
            held.push(key);
            needless("it is held for the next key")
        }
        "keyDown" if key == "Tab" && next.is_some() => needless("steps name their targets, wherever the focus is"),
        "keyDown" => match Keys::parse(&held.iter().chain([&key]).cloned().collect::<Vec<_>>().join("+")) {
            Ok(keys) => Meaning::Plain(Deed::Press { keys: keys.to_string(), on: None }),
            Err(error) => Meaning::Impossible(error.message),
        },
        "keyUp" => {
            held.retain(|own| *own != key);
            needless("a key is let go with its press")
        }
        "waitForElement" if !step["properties"].is_null() || !step["attributes"].is_null() => {
            impossible("properties and attributes are not checked")
        }
        "waitForElement" => match (
            step["count"].as_u64().unwrap_or(1),
            step["operator"].as_str().unwrap_or(">="),
            step["visible"] != false,
        ) {
            (1, ">=" | "==", visible) => on(locator(step), move |spot| {
                super::play::wait_for(if visible { "visible" } else { "gone" }, &spot, "")
            }),
            _ => impossible("a count of what a selector finds has no equal"),
        },
        "setViewport" => needless("the viewport is a setting of the suite: [browser] viewport"),
        "scroll" => needless("a step scrolls to its target"),
        "close" => needless("tabs are closed after each case"),
        "emulateNetworkConditions" => needless("the network is not slowed"),
        "waitForExpression" => impossible("a skill runs no JavaScript"),
        _ => impossible("it has no equal"),
    }
}

pub(super) fn read(title: &str, steps: &[Value]) -> Recording {
    let mut held = Vec::new();
    let foreign = |(at, step): (usize, &Value)| Foreign {
        label: format!("step {} ({})", at + 1, text(&step["type"])),
        meaning: meaning(step, steps.get(at + 1), &mut held),
    };
    Recording::Steps { title: title.into(), base_url: None, steps: steps.iter().enumerate().map(foreign).collect() }
}
