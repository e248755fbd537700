//! Writes the steps that were done in rounds as one group.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::lists::Item;
use teachreplay_engine::model::{PlainTarget, Target};
use teachreplay_engine::references::input_name;

use super::flow::{Flow, Origin};
use super::steps::StepWriter;
use super::{add_effect, reference_to};
use crate::draft::InputDraft;
use crate::trajectory::{Column, RecordedGroup, RecordedStep, columns_of};

/// What a group over tabs calls the one of its round.
const TAB: &str = "tab";

/// The values that differ between the rounds of an `each`, with what its skill calls them.
struct List {
    name: String,
    item: String,
    /// Each with its key, where an item is a table.
    columns: Vec<(Option<String>, Column)>,
}

impl List {
    /// `flow` as it is in the round with this place.
    fn in_round(&self, flow: &Flow, round: usize) -> Flow {
        let mut flow = flow.clone();
        for (key, column) in &self.columns {
            flow.add(&with_key(&self.item, key), &column.values[round], Origin::Record);
        }
        flow
    }

    fn item_of(&self, round: usize) -> Item {
        match &self.columns[..] {
            [(None, only)] => Item::Text(only.values[round].clone()),
            all => Item::Table(
                all.iter().map(|(key, it)| (key.clone().unwrap_or_default(), it.values[round].clone())).collect(),
            ),
        }
    }
}

fn with_key(name: &str, key: &Option<String>) -> String {
    key.as_ref().map_or(name.into(), |key| format!("{name}.{key}"))
}

/// The values that become the items of lists.
pub(super) fn items_in(steps: &[RecordedStep]) -> Vec<String> {
    let mut items = Vec::new();
    for (at, first) in steps.iter().enumerate() {
        if let Some(group @ RecordedGroup::Each { steps: length, .. }) = first.group.filter(|it| it.fits(&steps[at..]))
        {
            let columns = columns_of(&steps[at..at + group.length()], length);
            items.extend(columns.into_iter().flat_map(|column| column.values));
        }
    }
    items
}

impl StepWriter {
    /// The `group` that begins with the first of `steps`.
    pub(super) fn write_group(&mut self, group: RecordedGroup, steps: &[RecordedStep]) -> Result<Entries, Diagnostic> {
        let own = &steps[..group.length()];
        let (head, inside) = match group {
            RecordedGroup::Each { steps: length, .. } => self.each_item(own, length)?,
            RecordedGroup::Pages(_) => {
                let click = self.write(&own[0], Origin::Typed)?;
                (Entries::of("until", self.shows_record_of(&steps[own.len()])), vec![click])
            }
            RecordedGroup::Tabs(_) => {
                let within = own[0].action.target().and_then(|tab| tab.within.clone());
                let tabs = PlainTarget { role: Some("tab".into()), within, ..PlainTarget::default() };
                let tab = Target { record: Some(TAB.into()), ..Target::default() };
                // The first may be open already.
                let click = Entries::of("click", &tab).with("effect", Value::text("none"));
                let click = click.with("unless", self.shows_record_of(&steps[own.len()]));
                (Entries::of("each", &tabs.literal()).with("as", Value::text(TAB)), vec![click])
            }
        };
        for step in own {
            self.flow.visit(&step.appeared.url);
        }
        Ok(head.with("step", Value::lines(inside.into_iter().map(|step| (step.into(), None)))))
    }

    /// The condition that the record which a step works on is there.
    fn shows_record_of(&mut self, step: &RecordedStep) -> Entries {
        for choice in &step.choices {
            self.add_choice(choice);
        }
        let target = self.target(&step.action.target().cloned().unwrap_or_default(), step);
        let is_picked = |target: &&Target| target.words().any(|words| words.is_templated());
        Entries::of("visible", target.within.as_deref().filter(is_picked).unwrap_or(&target))
    }

    /// The head and the steps of the `each` whose rounds, each of this `length`, are `steps`.
    fn each_item(&mut self, steps: &[RecordedStep], length: usize) -> Result<(Entries, Vec<Entries>), Diagnostic> {
        let list = self.list_of(columns_of(steps, length));
        let rounds = steps.len() / length;
        let items: Vec<Item> = (0..rounds).map(|round| list.item_of(round)).collect();
        self.skill.inputs.push(InputDraft::list(&list.name, &items));

        let mut outside = self.flow.clone();
        let mut inside = Vec::new();
        for (at, recorded) in steps[..length].iter().enumerate() {
            self.flow = list.in_round(&outside, 0);
            let known = self.flow.given.len();
            let mut picks = recorded.picks();
            picks.retain(|pick| recorded.choices.contains(pick) || self.name_of(&pick.value).is_some());
            let mut step = self.write(&RecordedStep { choices: picks, ..recorded.clone() }, Origin::Typed)?;
            for given in &self.flow.given[known..] {
                outside.add(&given.name, &given.value, given.origin);
            }
            let effect_in = |round: usize| {
                let mut effect = Entries::new();
                add_effect(&mut effect, &steps[round * length + at], &list.in_round(&outside, round));
                effect.to_string()
            };
            if (1..rounds).all(|round| effect_in(round) == effect_in(0)) {
                add_effect(&mut step, recorded, &self.flow);
            }
            let mut sends = recorded.sends.clone();
            // A request may carry the items of earlier rounds too.
            sends.values.retain(|value| self.name_of(value).is_some());
            self.add_sends(&mut step, &sends);
            inside.push(step);
        }
        self.flow = outside;
        for (key, column) in &list.columns {
            for value in &column.values {
                self.flow.add(&with_key(&list.name, key), value, Origin::Item);
            }
        }
        self.items.push(list.item.clone());
        Ok((Entries::of("each", &reference_to(&list.name)).with("as", Value::text(&list.item)), inside))
    }

    fn list_of(&self, columns: Vec<Column>) -> List {
        let item = self.new_name(if let [only] = &columns[..] { &only.label } else { "item" });
        let plural = if item.ends_with(char::is_numeric) || item.ends_with('s') {
            format!("{item} list")
        } else {
            format!("{item}s")
        };
        let mut keys: Vec<String> = Vec::new();
        for column in columns.iter().filter(|_| columns.len() > 1) {
            keys.push(input_name(&column.label, |key| keys.iter().any(|taken| taken == key)));
        }
        let keys = keys.into_iter().map(Some).chain([None]);
        List { name: self.new_name(&plural), item, columns: keys.zip(columns).collect() }
    }
}
