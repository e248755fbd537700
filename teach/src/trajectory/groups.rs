//! Steps of a demonstration that are rounds of one group.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teachreplay_engine::model::PlainTarget;
use teachreplay_engine::names::whole_words;

use super::{Choice, RecordedAction, RecordedStep};

/// The group that begins with a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecordedGroup {
    /// So many `steps` were done once for each item of a list.
    #[allow(missing_docs)]
    Each { steps: usize, rounds: usize },
    /// So many clicks on one control have turned pages, until the record of the next step showed.
    Pages(usize),
    /// So many clicks have opened one tab after another, until it showed.
    Tabs(usize),
}

impl RecordedGroup {
    /// How many steps of the demonstration it stands for.
    pub(crate) fn length(self) -> usize {
        match self {
            Self::Each { steps, rounds } => steps.saturating_mul(rounds),
            Self::Pages(clicks) | Self::Tabs(clicks) => clicks,
        }
    }

    /// Whether `steps`, which begin with its first, are what it says.
    pub(crate) fn fits(self, steps: &[RecordedStep]) -> bool {
        match self {
            Self::Each { steps: length, .. } => {
                let own = steps.get(..self.length()).filter(|own| !own.is_empty());
                own.is_some_and(|own| !columns_of(own, length).is_empty())
            }
            Self::Pages(clicks) | Self::Tabs(clicks) => {
                clicks > 0 && steps.len() > clicks && steps[..=clicks].iter().all(|step| step.action.target().is_some())
            }
        }
    }
}

/// One value that is another in each round.
pub(crate) struct Column {
    /// What a person would call it.
    pub label: String,
    /// One for each round.
    pub values: Vec<String>,
    /// Whether it picks a record, or else is typed or chosen.
    pub picks: bool,
}

impl Column {
    /// Whether each round works on another record by it.
    pub fn picks_records(&self) -> bool {
        self.picks && has_no_twins(&self.values)
    }
}

impl RecordedStep {
    /// The words by which it picks something. A box that is in no record is picked by its label.
    pub(crate) fn picks(&self) -> Vec<Choice> {
        match &self.action {
            RecordedAction::Check { target } | RecordedAction::Uncheck { target } if self.choices.is_empty() => {
                vec![Choice::new("choice".into(), target.label().into())]
            }
            _ => self.choices.clone(),
        }
    }

    /// What is left of it without what it picks, types and chooses.
    fn form(&self) -> (RecordedAction, String) {
        let mut action = self.action.clone();
        if let Some(target) = action.target_mut() {
            for pick in self.picks() {
                blank_out(target, &pick.value);
            }
        }
        match &mut action {
            RecordedAction::Fill { value, .. } | RecordedAction::Type { text: value, .. } => value.clear(),
            RecordedAction::Select { values, .. } => values.iter_mut().for_each(String::clear),
            _ => {}
        }
        (action, format!("{:?}", (&self.mouse, &self.dialog, &self.more_dialogs, self.optional)))
    }
}

fn blank_out(target: &mut PlainTarget, words: &str) {
    for text in [&mut target.name, &mut target.text, &mut target.near].into_iter().flatten() {
        let start = whole_words(text, words).next();
        if let Some(start) = start {
            text.replace_range(start..start + words.len(), "");
        }
    }
    if let Some(outer) = &mut target.within {
        blank_out(outer, words);
    }
}

/// What differs between the rounds, each of this `length`, that `steps` are. It is nothing unless the rounds are alike
/// otherwise.
pub(crate) fn columns_of(steps: &[RecordedStep], length: usize) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for (at, first) in steps[..length].iter().enumerate() {
        let twins: Vec<&RecordedStep> = steps[at..].iter().step_by(length).collect();
        let is_alike = |twin: &&RecordedStep| twin.form() == first.form() && twin.picks().len() == first.picks().len();
        if !twins.iter().all(is_alike) || !first.action.works_the_page() || first.download.is_some() {
            return Vec::new();
        }
        for (slot, pick) in first.picks().into_iter().enumerate() {
            let values = twins.iter().map(|twin| twin.picks().swap_remove(slot).value).collect();
            columns.push(Column { label: pick.label, values, picks: true });
        }
        for slot in 0..first.action.values().len() {
            let label = first.action.target().map_or("", PlainTarget::label).into();
            let values = twins.iter().map(|twin| twin.action.values()[slot].into()).collect();
            columns.push(Column { label, values, picks: false });
        }
    }
    let mut varying: Vec<Column> = Vec::new();
    for column in columns {
        let differs = column.values.iter().any(|value| *value != column.values[0]);
        if differs && varying.iter().all(|known| known.values != column.values) {
            varying.push(column);
        }
    }
    // The first round is written for all, so each of its values has to say which column it is of.
    let firsts: Vec<String> = varying.iter().map(|column| column.values[0].clone()).collect();
    let is_plain = |value: &String| !value.is_empty() && !crate::redaction::has_marker(value);
    let can_be_written = has_no_twins(&firsts) && varying.iter().flat_map(|column| &column.values).all(is_plain);
    if can_be_written { varying } else { Vec::new() }
}

fn has_no_twins(values: &[String]) -> bool {
    (1..values.len()).all(|at| !values[..at].contains(&values[at]))
}
