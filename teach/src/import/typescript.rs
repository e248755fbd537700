//! The skills and trajectories of the TypeScript TeachReplay.

use serde_json::Value as Json;
use teachreplay_engine::Template;
use teachreplay_engine::computer::recording::{SeenLine, SeenPage};
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::keys::Keys;
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::tidy;
use teachreplay_engine::references::input_name;
use teachreplay_engine::shell::quote;

use super::translation::{Content, ForeignStep, NO_EQUAL, Recording, Translation, id_from, items, string};
use crate::draft::{InputDraft, SkillDraft};
use crate::redaction;
use crate::trajectory::RecordedAction;

/// What it stores for a value that it never saw.
const MASKED: &str = "«masked by the computer»";
const ARROWS: [&str; 4] = ["Up", "Down", "Left", "Right"];

pub(super) fn read_skill(foreign: &Json) -> Recording {
    let title = foreign["id"].as_str().or(foreign["name"].as_str()).unwrap_or_default();
    let mut skill = SkillDraft::new(&id_from(title));
    skill.description = foreign["description"].as_str().map(Into::into);
    for risk in items(&foreign["risks"]) {
        skill.risks.push(risk.as_str().map_or_else(|| risk.to_string(), Into::into));
    }
    let mut missing = Vec::new();
    for input in items(&foreign["inputs"]).iter().map(read_input) {
        if skill.has_input(&input.name) {
            missing.push(format!("two inputs are named `{}`", input.name));
        } else if let Err(why) = check_loads(vec![input.clone()], vec![Entries::of("goto", Value::text("/"))]) {
            missing.push(why);
        } else {
            skill.inputs.push(input);
        }
    }
    for (number, step) in (1..).zip(items(&foreign["steps"])) {
        if let Err(why) = add_step_that_loads(&mut skill, step, number) {
            missing.push(format!("step {number} ({}): {why}", string(&step["kind"])));
        }
    }
    let success = &foreign["success"];
    match (string(&success["kind"]), string(&success["value"])) {
        (kind @ ("text" | "url"), value) if !value.trim().is_empty() => {
            skill.success = Some(Entries::of(kind, &template(value, &skill)));
        }
        _ if skill.steps.iter().all(|step| step.has("run")) && success.is_null() => {}
        _ => {
            missing.push("its success is no text or address; say in [success] what success looks like".into());
            skill.success = Some(any_page());
        }
    }
    Recording(Content::Skill { skill: Box::new(skill), missing })
}

fn read_input(input: &Json) -> InputDraft {
    let name = string(&input["id"]);
    let default = input["default"].as_str();
    let is_password = super::locator::is_password(string(&input["label"]));
    if input["sensitive"] == true || default == Some(MASKED) || is_password {
        InputDraft::secret(name)
    } else {
        InputDraft::plain(name, default)
    }
}

/// A `[success]` that holds wherever a page is loaded.
fn any_page() -> Entries {
    Entries::of("url", Value::literal("/"))
}

/// Refuses inputs and steps that would keep the whole skill from loading.
fn check_loads(inputs: Vec<InputDraft>, steps: Vec<Entries>) -> Result<(), String> {
    let skill = SkillDraft { inputs, steps, success: Some(any_page()), ..SkillDraft::new("part") };
    skill.document().load("part").map(drop).map_err(|error| error.message)
}

fn add_step_that_loads(skill: &mut SkillDraft, step: &Json, number: usize) -> Result<(), String> {
    let steps_before = skill.steps.len();
    add_step(skill, step, number)?;
    let added = skill.steps.split_off(steps_before);
    check_loads(Vec::new(), added.clone())?;
    skill.steps.extend(added);
    Ok(())
}

/// Adds what one of its steps comes to. The error says why that cannot be carried over.
fn add_step(skill: &mut SkillDraft, step: &Json, number: usize) -> Result<(), String> {
    let secret = format!("secret_{number}");
    if string(&step["value"]).contains(MASKED) && !skill.has_input(&secret) {
        skill.inputs.push(InputDraft::secret(&secret));
    }
    let target = target_of(&step["match"]).with_references(&|text| template(text, skill));
    match string(&step["kind"]) {
        "navigate" => skill.steps.push(Entries::of("goto", &template(string(&step["url"]), skill))),
        "fill" => {
            let action = if step["match"]["role"] == "combobox" { "select" } else { "fill" };
            let value = string(&step["value"]).replace(MASKED, &format!("${{{secret}}}"));
            skill.steps.push(Entries::of(action, &target).with("value", &template(&value, skill)));
        }
        "click" => skill.steps.push(Entries::of("click", &target)),
        "press" => {
            for keys in presses(&step["keys"])? {
                skill.steps.push(Entries::of("press", Value::text(&keys)));
            }
        }
        "shell" => {
            let mut run = Entries::of("run", &template(&command(step), skill));
            let exit = step["expectedExitCode"].as_u64().or(step["exitCode"].as_u64()).unwrap_or(0);
            if exit != 0 {
                run.set("exit", i64::try_from(exit).unwrap_or(i64::MAX));
            }
            skill.steps.push(run);
        }
        _ => return Err(NO_EQUAL.into()),
    }
    Ok(())
}

/// Its `${name}` as our `{{name}}`. One that names no input is the shell's, and stays text.
fn template(text: &str, skill: &SkillDraft) -> Template {
    let mut parts = text.split("${");
    let mut template = Template::literal(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once('}') {
            Some((name, rest)) if skill.has_input(name) => {
                template.push_reference(name);
                template.push_text(rest);
            }
            _ => template.push_text(&format!("${{{part}")),
        }
    }
    template
}

pub(super) fn read_trajectory(trajectory: &Json, file_name: &str) -> Recording {
    let mut steps = Vec::new();
    let mut follows_a_gesture = false;
    for (number, event) in (1..).zip(items(&trajectory["events"])) {
        let kind = string(&event["kind"]);
        for translation in translate(event, follows_a_gesture) {
            steps.push(ForeignStep {
                label: format!("event {number} ({kind})"),
                tab: None,
                translation,
                picks: Vec::new(),
            });
        }
        if kind != "observe" {
            follows_a_gesture = matches!(kind, "click" | "press");
        }
    }
    let title = trajectory["name"].as_str().unwrap_or(file_name).into();
    Recording(Content::Steps { title, base_url: None, steps })
}

/// `follows_a_gesture` tells whether the last thing that was done is a click or a key.
fn translate(event: &Json, follows_a_gesture: bool) -> Vec<Translation> {
    let translation = match string(&event["kind"]) {
        "session" => return Vec::new(),
        // It notes every change of address, also those that the step before has caused.
        "navigate" if follows_a_gesture => Translation::Needless("the step before leads there"),
        "navigate" => Translation::Action(RecordedAction::Goto { url: string(&event["url"]).into() }),
        "observe" => {
            let lines = string(&event["text"]).lines().map(|line| SeenLine { text: tidy(line), ..SeenLine::default() });
            Translation::Shown(SeenPage {
                url: string(&event["url"]).into(),
                lines: lines.collect(),
                ..SeenPage::default()
            })
        }
        "fill" => Translation::Action(fill(event)),
        "click" => Translation::Action(click(event)),
        "press" => match presses(&event["keys"]) {
            Ok(all) => {
                let press = |keys| Translation::Action(RecordedAction::Press { keys, on: None });
                return all.into_iter().map(press).collect();
            }
            Err(why) => Translation::Impossible(why),
        },
        "shell" => {
            let exit = event["exitCode"].as_i64().and_then(|code| code.try_into().ok()).unwrap_or(0);
            Translation::Action(RecordedAction::Run { command: command(event), exit, output: String::new() })
        }
        _ => Translation::impossible(NO_EQUAL),
    };
    vec![translation]
}

fn fill(event: &Json) -> RecordedAction {
    let target = target_of(event);
    let value = if event["sensitive"] == true || event["redacted"] == true {
        redaction::marker(&input_name(target.label(), |_| false))
    } else {
        string(&event["value"]).into()
    };
    if target.has_role(&["combobox"]) {
        RecordedAction::Select { target, values: vec![value] }
    } else {
        RecordedAction::Fill { target, value }
    }
}

/// `checked` is the state that a box had before the click.
fn click(event: &Json) -> RecordedAction {
    let target = target_of(event);
    match event["checked"].as_bool() {
        Some(true) if event["role"] != "radio" => RecordedAction::Uncheck { target },
        Some(_) => RecordedAction::Check { target },
        None => RecordedAction::Click { target },
    }
}

fn target_of(element: &Json) -> PlainTarget {
    let given = |key: &str| element[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    PlainTarget { role: given("role"), name: given("name"), ..PlainTarget::default() }
}

/// The keys of each press, as we spell them. It has the names of xdotool or of the browser, and a space between presses.
fn presses(keys: &Json) -> Result<Vec<String>, String> {
    let written = match keys.as_array() {
        Some(together) => together.iter().map(string).collect::<Vec<_>>().join("+"),
        None => string(keys).into(),
    };
    let mut presses = Vec::new();
    for keys in written.split(' ') {
        let keys = if ARROWS.contains(&keys) { format!("Arrow{keys}") } else { keys.replace("Page_", "Page") };
        let keys = Keys::parse(&keys).map_err(|error| error.message)?;
        presses.push(keys.to_string());
    }
    Ok(presses)
}

/// The command of a shell step, which first goes to that step's folder.
fn command(step: &Json) -> String {
    let command = string(&step["command"]);
    let folder = string(&step["cwd"]);
    if folder.is_empty() {
        command.into()
    } else if folder.contains("${") {
        format!("cd \"{folder}\" || exit; {command}")
    } else {
        format!("cd {} || exit; {command}", quote(folder))
    }
}
