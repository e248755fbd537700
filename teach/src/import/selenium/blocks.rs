//! Unfolds the variables, loops and branches of a test into plain commands, as far as a skill can say them.
//!
//! A variable is known if it was stored from a literal. A loop is written out round by round, and marked so that the
//! compiler can make one group of it again.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::command::Command;
use crate::import::translation::{Block, Branch, Translation};
use crate::trajectory::Choice;

const STARTS: [&str; 5] = ["if", "while", "do", "times", "forEach"];
const ENDS: [&str; 2] = ["end", "repeatIf"];
/// The most commands that a test may come to with all its rounds.
const MAX_LINES: usize = 5000;
/// The most blocks that may stand in one another.
const MAX_DEPTH: usize = 20;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("a fixed pattern"));
/// `${plan} == "pro"`
static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*\$\{(\w+)\}\s*([=!])==?\s*(?:"([^"\\]*)"|'([^'\\]*)')\s*$"#).expect("a fixed pattern")
});

/// One line of a test, in one round.
pub(super) struct Line {
    /// From 1.
    pub number: usize,
    /// With the values of known variables in it.
    pub command: Value,
    /// What it comes to, if it is a part of a variable, a loop or a branch.
    pub translation: Option<Translation>,
    /// The items of loops by which it finds its element.
    pub picks: Vec<Choice>,
}

#[derive(Clone)]
enum Variable {
    /// It becomes an input.
    Input(String),
    /// That of a loop's round.
    Item(String),
    List(Vec<String>),
}

impl Variable {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Input(text) | Self::Item(text) => Some(text),
            Self::List(_) => None,
        }
    }
}

struct Unfolder<'a> {
    commands: &'a [Value],
    variables: HashMap<&'a str, Variable>,
    lines: Vec<Line>,
    /// How many blocks the next command stands in.
    depth: usize,
    /// How many commands all rounds have had, those that were taken back too.
    work: usize,
}

pub(super) fn unfold(commands: &[Value]) -> Vec<Line> {
    let mut unfolder = Unfolder { commands, variables: HashMap::new(), lines: Vec::new(), depth: 0, work: 0 };
    unfolder.add_all(0, commands.len());
    unfolder.lines
}

impl<'a> Unfolder<'a> {
    fn command(&self, at: usize) -> Command<'a> {
        Command::read(&self.commands[at])
    }

    fn add_own(&mut self, at: usize, translation: Translation) {
        let command = self.commands[at].clone();
        self.lines.push(Line { number: at + 1, command, translation: Some(translation), picks: Vec::new() });
    }

    /// The first command after `start` and ahead of `end` that has one of the `names`, and is in no inner block.
    fn find(&self, start: usize, end: usize, names: &[&str]) -> Option<usize> {
        let mut depth = 0_usize;
        for at in (start + 1..end).filter(|at| !self.command(*at).is_off) {
            let name = self.command(at).name;
            if depth == 0 && names.contains(&name) {
                return Some(at);
            }
            depth = (depth + usize::from(STARTS.contains(&name))).saturating_sub(ENDS.contains(&name).into());
        }
        None
    }

    fn add_all(&mut self, mut at: usize, end: usize) {
        while at < end {
            let command = self.command(at);
            if command.is_off || !STARTS.contains(&command.name) {
                self.add_command(at);
                at += 1;
                continue;
            }
            let last = self.find(at, end, &ENDS);
            self.add_block(at, last.unwrap_or(end), last.is_some());
            at = last.map_or(end, |last| last + 1);
        }
    }

    /// `end` is the place of the command that closes it.
    fn add_block(&mut self, at: usize, end: usize, is_closed: bool) {
        let start = self.lines.len();
        self.depth += 1;
        let added = match self.command(at).name {
            _ if !is_closed => Err("it has no `end`"),
            _ if self.depth > MAX_DEPTH => Err("it stands in too many others"),
            "times" => self.add_times(at, end),
            "forEach" => self.add_for_each(at, end),
            "if" | "elseIf" => self.add_branches(at, end),
            _ => Err("its condition is JavaScript; write it with `until`"),
        };
        self.depth -= 1;
        if let Err(why) = added {
            self.lines.truncate(start);
            self.add_own(at, Translation::Impossible(format!("{why}, so what stands in it is missing too")));
            for inner in (at..end).map(|inner| Command::read(&self.commands[inner])) {
                self.variables.remove(inner.stores_into().unwrap_or_default());
            }
        }
    }

    fn add_round(&mut self, at: usize, end: usize) -> Result<(), &'static str> {
        self.work += end - at;
        if self.work > MAX_LINES {
            return Err("it has too many rounds");
        }
        self.add_own(at, Translation::Round);
        self.add_all(at + 1, end);
        Ok(())
    }

    fn add_times(&mut self, at: usize, end: usize) -> Result<(), &'static str> {
        let rounds: usize = self.filled(self.command(at).target).trim().parse().or(Err("its count is not known"))?;
        (0..rounds).try_for_each(|_| self.add_round(at, end))
    }

    fn add_for_each(&mut self, at: usize, end: usize) -> Result<(), &'static str> {
        let command = self.command(at);
        let Some(Variable::List(items)) = self.variables.get(command.target).cloned() else {
            return Err("its list is not from a `storeJson` of texts");
        };
        self.add_own(at, Translation::Begin(Block::Each { rounds: items.len() }));
        for item in items {
            self.variables.insert(command.value, Variable::Item(item));
            self.add_round(at, end)?;
        }
        self.add_own(end, Translation::End);
        Ok(())
    }

    /// For an `if` or an `elseIf`, with all that follows it.
    fn add_branches(&mut self, at: usize, end: usize) -> Result<(), &'static str> {
        const NOT_KNOWN: &str = "its condition does not compare a stored text with another; write it with `when`";
        let comparison = COMPARISON.captures(self.command(at).target).ok_or(NOT_KNOWN)?;
        let variable = self.variables.get(&comparison[1]).cloned().ok_or(NOT_KNOWN)?;
        let stored = variable.text().ok_or(NOT_KNOWN)?;
        let wanted = comparison.get(3).or(comparison.get(4)).map_or("", |text| text.as_str());
        let other = self.find(at, end, &["else", "elseIf"]);
        for is_else in [false, true] {
            let needs_equal = (&comparison[2] == "=") != is_else;
            let is_taken = (stored == wanted) == needs_equal;
            let is_input = matches!(variable, Variable::Input(_));
            if (is_else && other.is_none()) || !(is_input || is_taken) {
                continue;
            }
            if is_input {
                let branch = Branch { default: stored.into(), wanted: wanted.into(), needs_equal, is_taken };
                self.add_own(at, Translation::Begin(Block::Branch(branch)));
            }
            match other.filter(|_| is_else) {
                Some(other) if self.command(other).name == "elseIf" => self.add_block(other, end, true),
                Some(other) => self.add_all(other + 1, end),
                None => self.add_all(at + 1, other.unwrap_or(end)),
            }
            if is_input {
                self.add_own(end, Translation::End);
            }
        }
        Ok(())
    }

    fn add_command(&mut self, at: usize) {
        let command = self.command(at);
        if let Some(name) = command.stores_into() {
            self.variables.remove(name);
            if let Some((variable, translation)) = self.stored_by(&command).filter(|_| self.depth == 0) {
                self.variables.insert(name, variable);
                return self.add_own(at, translation);
            }
        }
        let mut filled = self.commands[at].clone();
        if !command.is_off {
            filled["target"] = self.filled(command.target).into();
            filled["value"] = self.filled(command.value).into();
            // The other selectors are those of the element that was recorded, whatever the variable says.
            if filled["target"] != command.target {
                filled["targets"] = Value::Null;
            }
        }
        let pick = |name: Captures<'_>| match self.variables.get(&name[1])? {
            Variable::Item(item) => Some(Choice::new(name[1].into(), item.clone())),
            _ => None,
        };
        let picks = VARIABLE.captures_iter(command.target).filter_map(pick).collect();
        self.lines.push(Line { number: at + 1, command: filled, translation: None, picks });
    }

    fn stored_by(&self, command: &Command<'_>) -> Option<(Variable, Translation)> {
        let text = Some(self.filled(command.target)).filter(|text| !VARIABLE.is_match(text))?;
        match command.name {
            // The compiler knows an input by its value.
            "store" if text.is_empty() || self.variables.values().any(|known| known.text() == Some(&text)) => None,
            "store" => {
                Some((Variable::Input(text.clone()), Translation::Input(Choice::new(command.value.into(), text))))
            }
            "storeJson" => {
                let items = serde_json::from_str(&text).ok()?;
                Some((Variable::List(items), Translation::Needless("the loop over it has its items")))
            }
            _ => None,
        }
    }

    /// A text with the values of the known variables.
    fn filled(&self, text: &str) -> String {
        let value =
            |name: &Captures<'_>| self.variables.get(&name[1]).and_then(Variable::text).unwrap_or(&name[0]).to_owned();
        VARIABLE.replace_all(text, value).into()
    }
}
