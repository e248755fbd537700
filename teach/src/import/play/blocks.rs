//! Gives the loops and branches of a recording back to the skill that its steps compile to.

use std::ops::Range;

use teachreplay_engine::document::{Entries, Value};

use crate::compile::{Compiled, WEAK_SUCCESS};
use crate::draft::SkillDraft;
use crate::import::translation::{Block, Branch};
use crate::trajectory::{RecordedGroup, Trajectory};

/// The loops and branches so far, each with its steps. One that is inside another comes first.
#[derive(Default)]
pub(super) struct Blocks {
    open: Vec<(Block, usize)>,
    closed: Vec<(Block, Range<usize>)>,
}

impl Blocks {
    /// `at` is the place of the next step, here and in [`Self::end`].
    pub fn begin(&mut self, block: Block, at: usize) {
        self.open.push((block, at));
    }

    pub fn end(&mut self, at: usize) {
        if let Some((block, start)) = self.open.pop().filter(|(_, start)| *start < at) {
            self.closed.push((block, start..at));
        }
    }

    /// Whether the next step is in a branch that the recorded values do not take.
    pub fn is_passed_over(&self) -> bool {
        self.open.iter().any(|(block, _)| matches!(block, Block::Branch(branch) if !branch.is_taken))
    }

    fn branches(&self) -> impl Iterator<Item = (&Branch, &Range<usize>)> {
        self.closed.iter().filter_map(|(block, steps)| match block {
            Block::Branch(branch) => Some((branch, steps)),
            Block::Each { .. } => None,
        })
    }

    /// Marks the rounds of each loop. Those that are not alike stay written out, as do those with a branch in them.
    pub fn mark_loops(&self, trajectory: &mut Trajectory) {
        for (place, (block, steps)) in self.closed.iter().enumerate() {
            let is_inner_branch = |(block, inner): &(Block, Range<usize>)| {
                matches!(block, Block::Branch(_)) && steps.contains(&inner.start)
            };
            if let Block::Each { rounds } = *block
                && steps.len() % rounds == 0
                && !self.closed[..place].iter().any(is_inner_branch)
            {
                trajectory.steps[steps.start].group = Some(RecordedGroup::Each { steps: steps.len() / rounds, rounds });
            }
        }
    }

    /// The skill, with a group for each branch.
    pub fn with_branches(&self, Compiled { mut skill, step_numbers, .. }: Compiled) -> SkillDraft {
        // A step that has gone into a group leaves a gap, so that the others keep their places.
        let mut steps: Vec<Option<Entries>> = skill.steps.drain(..).map(Some).collect();
        let count = steps.len();
        let place_of = |recorded: usize| step_numbers.get(recorded).map_or(count, |number| number - 1);
        for (branch, recorded) in self.branches() {
            let own = &mut steps[place_of(recorded.start)..place_of(recorded.end)];
            let inside = own.iter_mut().filter_map(Option::take).map(|step| (step.into(), None)).collect::<Vec<_>>();
            let input = skill.inputs.iter().find(|input| input.default.as_ref() == Some(&branch.default));
            // With no such input the skill does not load, and the import says so.
            let name = input.map_or("", |input| &input.name);
            let condition = Entries::of("input", Entries::of(name, Value::literal(&branch.wanted)));
            let group = Entries::of(if branch.needs_equal { "when" } else { "unless" }, condition);
            if let Some(first) = own.first_mut() {
                *first = Some(group.with("step", Value::lines(inside)));
            }
        }
        if self.branches().any(|(_, recorded)| place_of(recorded.end) == count) {
            skill.success = Some(Entries::of("url", Value::literal("/")));
            if !skill.notes.iter().any(|note| note == WEAK_SUCCESS) {
                skill.notes.push(WEAK_SUCCESS.into());
            }
        }
        skill.steps = steps.into_iter().flatten().collect();
        skill
    }
}
