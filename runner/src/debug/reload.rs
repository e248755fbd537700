//! Finds the place at which a replay stands in a skill that has been edited since.

use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::{Diagnostic, Values};

/// The skill to go on with, in which the step at `at` of `old` still has that position: the steps that have run are
/// the old ones, and the rest are those of `new`.
pub(super) fn spliced(old: &Skill, at: usize, new: &Skill) -> Result<Skill, Diagnostic> {
    let new_at = position_in(new, old, at);
    let is_in_a_group = |skill: &Skill, at: usize| at < skill.steps.len() && skill.groups_around(at).next().is_some();
    if !is_in_a_group(old, at) && !is_in_a_group(new, new_at) {
        let mut skill = new.clone();
        skill.steps = [&old.steps[..at], &new.steps[new_at..]].concat();
        return Ok(skill);
    }
    let numbers =
        |skill: &Skill| -> Vec<String> { skill.steps.iter().take(at + 1).map(|it| it.number.clone()).collect() };
    if new_at == at && numbers(old) == numbers(new) {
        return Ok(new.clone());
    }
    let error = Diagnostic::new("this step is in a group, and has moved: steps were added or removed up to it");
    Err(error.help("undo that for now, or quit and begin again"))
}

/// A step that is put in just ahead of the one at `at` has yet to run, and so takes its place.
fn position_in(new: &Skill, old: &Skill, at: usize) -> usize {
    let has_same_past = new.steps.len() >= at && old.steps[..at].iter().zip(&new.steps).all(|(a, b)| is_same(a, b));
    if has_same_past {
        return at;
    }
    if at == old.steps.len() {
        return new.steps.len();
    }
    let after_previous = || Some(counterpart(new, old, at - 1)? + 1);
    counterpart(new, old, at).or_else(after_previous).unwrap_or(at.min(new.steps.len()))
}

/// Of several steps that read alike, it is the one with as many ahead of it.
fn counterpart(new: &Skill, old: &Skill, at: usize) -> Option<usize> {
    let step = &old.steps[at];
    let twins_ahead = old.steps[..at].iter().filter(|other| is_same(other, step)).count();
    (0..new.steps.len()).filter(|place| is_same(&new.steps[*place], step)).nth(twins_ahead)
}

fn is_same(one: &Step, other: &Step) -> bool {
    if one.id.is_some() && other.id.is_some() {
        return one.id == other.id;
    }
    let words = |step: &Step| (step.action.name(), step.action.subject(&Values::new()));
    words(one) == words(other)
}

#[cfg(test)]
mod tests {
    use teachreplay_engine::source::Source;

    use super::*;

    fn skill(commands: &str) -> Skill {
        let steps: Vec<String> = commands.split(' ').map(|command| format!("{{ run = '{command}' }}")).collect();
        Skill::parse(&Source::new("a.skill.toml", &format!("id = 'a'\nstep = [{}]", steps.join(",")))).unwrap()
    }

    #[test]
    fn no_step_that_has_run_is_run_again_and_none_that_is_ahead_is_lost() {
        for (at, edited, ahead) in [
            (2, "a b x d", "x d"),
            (2, "a b new c d", "new c d"),
            (2, "new a b c d", "c d"),
            (2, "b c d", "c d"),
            (2, "new a b x d", "x d"),
            (2, "a b", ""),
            (4, "a b c d e", "e"),
            (4, "new a b c d", ""),
        ] {
            let spliced = spliced(&skill("a b c d"), at, &skill(edited)).unwrap();
            let commands: Vec<String> =
                spliced.steps[at..].iter().map(|it| it.action.subject(&Values::new())).collect();
            assert_eq!(commands.join(" "), ahead, "{edited}");
        }
    }
}
