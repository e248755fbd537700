//! The skills and trajectories of the TypeScript TeachReplay.

use serde_json::Value;
use teachreplay_engine::Template;
use teachreplay_engine::keys::Keys;
use teachreplay_engine::model::toml_string;
use teachreplay_engine::shell::quote;
use teachreplay_engine::teach::{Deed, Draft, DraftInput, DraftStep, Spot};

use super::{Foreign, Meaning, Recording, id_from, text};

/// What it stores for a value that it never saw.
const MASKED: &str = "«masked by the computer»";

/// Its `${name}` as our `{{name}}`. One that names no input is the shell's.
fn template(text: &str, inputs: &[DraftInput]) -> Template {
    let mut parts = text.split("${");
    let mut template = Template::literal(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once('}').filter(|(name, _)| inputs.iter().any(|input| input.name == *name)) {
            Some((name, rest)) => {
                template.push_reference(name);
                template.push_text(rest);
            }
            None => template.push_text(&format!("${{{part}")),
        }
    }
    template
}

fn spot(element: &Value) -> Spot {
    let given = |key: &str| Some(text(&element[key])).filter(|text| !text.is_empty());
    Spot { role: given("role"), name: given("name"), ..Spot::default() }
}

/// Its key names are those of xdotool or of the browser, and several may follow each other.
fn presses(keys: &Value) -> Result<Vec<String>, String> {
    let written =
        keys.as_array().map_or_else(|| text(keys), |keys| keys.iter().map(text).collect::<Vec<_>>().join("+"));
    let one = |keys: &str| {
        let arrow =
            ["Up", "Down", "Left", "Right"].iter().find(|name| keys == **name).map(|name| format!("Arrow{name}"));
        Keys::parse(&arrow.unwrap_or_else(|| keys.replace("Page_", "Page")))
            .map(|keys| keys.to_string())
            .map_err(|error| error.message)
    };
    written.split(' ').map(one).collect()
}

fn command(step: &Value) -> String {
    match step["cwd"].as_str().filter(|folder| !folder.is_empty()) {
        Some(folder) => format!(
            "cd {} || exit; {}",
            if folder.contains("${") { format!("\"{folder}\"") } else { quote(folder) },
            text(&step["command"])
        ),
        None => text(&step["command"]),
    }
}

pub(super) fn skill(skill: &Value, steps: &[Value]) -> Recording {
    let input = |input: &Value| {
        let default = input["default"].as_str().map(str::to_owned);
        let secret = input["sensitive"] == true
            || default.as_deref() == Some(MASKED)
            || text(&input["label"]).to_lowercase().contains("password");
        DraftInput { name: text(&input["id"]), default: default.filter(|_| !secret), secret }
    };
    let mut draft = Draft {
        id: id_from(skill["id"].as_str().or(skill["name"].as_str()).unwrap_or_default()),
        description: skill["description"].as_str().map(Into::into),
        risks: skill["risks"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|risk| risk.as_str().map_or_else(|| risk.to_string(), Into::into))
            .collect(),
        inputs: skill["inputs"].as_array().into_iter().flatten().map(input).collect(),
        ..Draft::default()
    };
    let mut missing = Vec::new();
    for (number, step) in (1..).zip(steps) {
        if step["value"] == MASKED {
            draft.inputs.push(DraftInput { name: format!("secret_{number}"), default: None, secret: true });
        }
        let written = |text: &str| toml_string(&template(text, &draft.inputs).to_string());
        let target = spot(&step["match"]).target(&|text| template(text, &draft.inputs)).to_string();
        let value = written(&text(&step["value"]).replace(MASKED, &format!("${{secret_{number}}}")));
        let exit = ["expectedExitCode", "exitCode"].iter().find_map(|key| step[key].as_u64()).filter(|code| *code != 0);
        let converted: Result<Vec<DraftStep>, String> = match step["kind"].as_str().unwrap_or_default() {
            "navigate" => Ok(vec![vec![("goto", written(&text(&step["url"])))]]),
            "fill" => Ok(vec![vec![
                (if step["match"]["role"] == "combobox" { "select" } else { "fill" }, target),
                ("value", value),
            ]]),
            "click" => Ok(vec![vec![("click", target)]]),
            "press" => {
                presses(&step["keys"]).map(|all| all.iter().map(|keys| vec![("press", toml_string(keys))]).collect())
            }
            "shell" => Ok(vec![
                [("run", written(&command(step)))]
                    .into_iter()
                    .chain(exit.map(|code| ("exit", code.to_string())))
                    .collect(),
            ]),
            _ => Err("it has no equal".into()),
        };
        match converted {
            Ok(steps) => draft.steps.extend(steps),
            Err(why) => missing.push(format!("step {number} ({}): {why}", text(&step["kind"]))),
        }
    }
    let kind = skill["success"]["kind"].as_str().filter(|kind| ["text", "url"].contains(kind));
    draft.success = kind.map(|kind| {
        format!("{kind} = {}", toml_string(&template(&text(&skill["success"]["value"]), &draft.inputs).to_string()))
    });
    Recording::Skill(draft, missing)
}

pub(super) fn trajectory(trajectory: &Value, events: &[Value], fallback_title: &str) -> Recording {
    let mut steps = Vec::new();
    let mut acted = false;
    for (number, event) in (1..).zip(events) {
        let (target, kind) = (spot(event), text(&event["kind"]));
        let meanings = match kind.as_str() {
            "session" => Vec::new(),
            // It notes every change of address, also those that the step before has caused.
            "navigate" if acted => vec![Meaning::Needless("the step before leads there".into())],
            "navigate" => vec![Meaning::Plain(Deed::Goto { url: text(&event["url"]) })],
            "observe" => vec![Meaning::Shown(text(&event["url"]), text(&event["text"]))],
            "fill" if event["sensitive"] == true || event["redacted"] == true => {
                let name = teachreplay_engine::teach::input_name(target.label(), |_| false);
                vec![Meaning::Plain(Deed::Fill { target, value: format!("[secret:{name}]") })]
            }
            "fill" => vec![Meaning::Plain(Deed::Fill { target, value: text(&event["value"]) })],
            "click" => vec![Meaning::Plain(match event["checked"].as_bool() {
                Some(true) if event["role"] != "radio" => Deed::Uncheck { target },
                Some(_) => Deed::Check { target },
                None => Deed::Click { target },
            })],
            "press" => presses(&event["keys"]).map_or_else(
                |why| vec![Meaning::Impossible(why)],
                |all| all.into_iter().map(|keys| Meaning::Plain(Deed::Press { keys, on: None })).collect(),
            ),
            "shell" => {
                let exit = event["exitCode"].as_i64().and_then(|code| code.try_into().ok()).unwrap_or(0);
                vec![Meaning::Plain(Deed::Run { command: command(event), exit, output: String::new() })]
            }
            _ => vec![Meaning::Impossible("it has no equal".into())],
        };
        acted = matches!(kind.as_str(), "click" | "press") || (acted && kind == "observe");
        steps
            .extend(meanings.into_iter().map(|meaning| Foreign { label: format!("event {number} ({kind})"), meaning }));
    }
    Recording::Steps { title: trajectory["name"].as_str().unwrap_or(fallback_title).into(), base_url: None, steps }
}
