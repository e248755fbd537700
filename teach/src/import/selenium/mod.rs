//! Selenium IDE's `.side` projects. Each test is one recording.
//!
//! This file has the commands whose meaning depends on those around them, `blocks` has variables, loops and
//! branches, and `command` has the rest.

mod blocks;
mod command;
mod keys;

use std::collections::HashMap;

use serde_json::Value;
use url::Url;

use super::translation::{
    Content, FIRST_TAB, FOCUSED_BY_FILLING, ForeignStep, Keystroke, Mouse, Recording, Translation, Work, items, string,
};
use command::{ANSWERED_BY_ITS_STEP, Command};

const NO_VARIABLES: &str = "only a variable that is stored from a text of its own is carried over; use a `read` step";
/// The keys that may move the focus.
const MOVING_KEYS: [&str; 2] = ["Tab", "Enter"];

pub(super) fn read(project: &Value, test: &Value) -> Recording {
    let unfolded = blocks::unfold(items(&test["commands"]));
    let (lines, own): (Vec<_>, Vec<_>) =
        unfolded.into_iter().map(|line| (line.command, (line.number, line.translation, line.picks))).unzip();
    let commands: Vec<Command<'_>> = lines.iter().map(Command::read).collect();
    let base_url = project["url"].as_str().filter(|url| url.starts_with("http"));
    let mut reader = Reader { base_url: base_url.and_then(|url| Url::parse(url).ok()), ..Reader::default() };
    let mut steps = Vec::new();
    for (at, (number, translation, picks)) in own.into_iter().enumerate() {
        let command = &commands[at];
        for translation in translation.map_or_else(|| reader.translate(command, commands.get(at + 1)), |own| vec![own])
        {
            let label = format!("step {number} ({})", command.name);
            steps.push(ForeignStep { label, tab: Some(reader.tab().into()), translation, picks: picks.clone() });
        }
    }
    Recording(Content::Steps { title: string(&test["name"]).into(), base_url: base_url.map(Into::into), steps })
}

#[derive(Default)]
struct Reader<'a> {
    base_url: Option<Url>,
    /// The tab that `selectWindow` has chosen.
    selected_tab: Option<&'a str>,
    /// The tab that each variable of a `storeWindowHandle` stands for.
    stored_tabs: HashMap<&'a str, &'a str>,
    /// The frame that `selectFrame` has chosen, as far as it gave places.
    frame: Vec<usize>,
    /// The `mouseDown` whose button is still down.
    pressed: Option<&'a Command<'a>>,
    /// Whether the last command that was not turned off chose from a list.
    has_chosen: bool,
}

impl<'a> Reader<'a> {
    fn tab(&self) -> &'a str {
        self.selected_tab.unwrap_or(FIRST_TAB)
    }

    fn translate(&mut self, command: &'a Command<'a>, next: Option<&Command<'_>>) -> Vec<Translation> {
        if command.is_off {
            return vec![Translation::Needless("it is a comment, or turned off")];
        }
        if command.name == "sendKeys" && !command.target.contains("${") {
            return self.send_keys(command);
        }
        let translation = self.translate_one(command, next.filter(|next| !next.is_off));
        self.has_chosen = matches!(command.name, "select" | "addSelection" | "removeSelection");
        vec![translation]
    }

    /// Keys go to the element until one of them may have moved the focus, and from then on they follow that.
    fn send_keys(&self, command: &Command<'_>) -> Vec<Translation> {
        let keystrokes = match keys::keystrokes(command.value) {
            Ok(keystrokes) => keystrokes,
            Err(why) => return vec![Translation::Impossible(why)],
        };
        let mut translations = Vec::new();
        let mut has_left = false;
        for keystroke in keystrokes {
            let leaves = matches!(&keystroke, Keystroke::Press(keys) if MOVING_KEYS.contains(&keys.key.as_str()));
            translations.push(match keystroke {
                Keystroke::Press(keys) if has_left => Translation::Press(keys),
                Keystroke::Type(text) if has_left => Translation::TypeAtFocus(text),
                own => Translation::On(command.element(&self.frame), Work::Keystroke(own)),
            });
            has_left |= leaves;
        }
        translations
    }

    fn translate_one(&mut self, command: &'a Command<'a>, next: Option<&Command<'_>>) -> Translation {
        let next_on_it = next.filter(|next| next.target == command.target).map(|next| next.name);
        match command.name {
            "open" if !command.target.contains("${") => self.open(command.target),
            "selectFrame" => self.select_frame(command.target),
            "selectWindow" => self.select_window(command.target),
            "storeWindowHandle" => {
                self.stored_tabs.insert(command.target, self.tab());
                Translation::Needless("it only names a tab")
            }
            "click" if matches!(next_on_it, Some("type" | "select")) => Translation::Needless(FOCUSED_BY_FILLING),
            "click" if self.has_chosen && command.element(&self.frame).ends_in("option") => {
                Translation::Needless("the step before has chosen this option")
            }
            "assertAlert" if next.is_some_and(|next| next.name == "acceptAlert") => {
                Translation::Needless(ANSWERED_BY_ITS_STEP)
            }
            "mouseDown" | "mouseDownAt" if next.is_some_and(|next| is_part_of_a_press(next.name)) => {
                self.pressed = Some(command);
                Translation::Needless("the step that lets the button go stands for it")
            }
            "mouseMoveAt" if self.pressed.is_some() && next.is_some_and(|next| is_part_of_a_press(next.name)) => {
                Translation::Needless("the step that lets the button go stands for it")
            }
            "mouseUp" | "mouseUpAt" => self.mouse_up(command, next_on_it == Some("click")),
            _ => command.translate(&self.frame),
        }
    }

    /// An address is relative to the project's, which may have a path.
    fn open(&mut self, address: &str) -> Translation {
        self.frame.clear();
        match self.base_url.as_ref().and_then(|base| base.join(address).ok()) {
            Some(whole) => Translation::goto(whole.as_str()),
            None if address.is_empty() => Translation::goto("/"),
            None => Translation::goto(address),
        }
    }

    /// Reads `index=0`, `relative=parent` and `relative=top`. Under any other, every frame is searched.
    fn select_frame(&mut self, frame: &str) -> Translation {
        let place = frame.strip_prefix("index=").and_then(|place| place.parse().ok());
        if let Some(place) = place {
            self.frame.push(place);
        } else if frame == "relative=parent" {
            self.frame.pop();
        } else {
            self.frame.clear();
        }
        Translation::Needless("frames are searched as part of the page")
    }

    /// Reads `handle=${NAME}`. A name that was not stored is that of a tab which a command has opened.
    fn select_window(&mut self, window: &'a str) -> Translation {
        let Some(name) = window.strip_prefix("handle=${").and_then(|rest| rest.strip_suffix('}')) else {
            return Translation::impossible("a tab is selected only as handle=${NAME}");
        };
        self.selected_tab = Some(self.stored_tabs.get(name).copied().unwrap_or(name));
        self.frame.clear();
        Translation::Needless("the next step changes the tab, if it has to")
    }

    /// The IDE records a slow click as a press, a move, a release and then the click.
    fn mouse_up(&mut self, up: &Command<'_>, is_clicked_next: bool) -> Translation {
        let Some(down) = self.pressed.take() else { return Translation::impossible("no step has pressed the button") };
        if down.target != up.target {
            Translation::Drag { from: down.element(&self.frame), to: up.element(&self.frame) }
        } else if down.value != up.value {
            Translation::impossible("it drags by pixels, and a skill's places are shares of an element's box")
        } else if is_clicked_next {
            Translation::Needless("it is a part of the click that follows")
        } else {
            Translation::On(up.element(&self.frame), Work::Click(Mouse::default()))
        }
    }
}

/// Whether this command goes on with a button that is down.
fn is_part_of_a_press(name: &str) -> bool {
    matches!(name, "mouseMoveAt" | "mouseUp" | "mouseUpAt")
}
