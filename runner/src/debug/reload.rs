//! Finds the place at which a replay stands in a skill that has been edited since.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::{Diagnostic, Values};

const WAY_OUT: &str = "undo that part for now, or quit and begin again";

/// The skill to go on with: the steps of `running` ahead of position `at`, and then those of `new` that have yet to run.
/// `old` is the file as it was last read, and ends in the same steps as `running`.
pub(super) fn spliced(running: &Skill, at: usize, old: &Skill, new: &Skill) -> Result<Skill, Diagnostic> {
    let old_at = old.steps.len() - (running.steps.len() - at);
    let Some(new_at) = position_in(new, old, old_at) else {
        let error = Diagnostic::new("steps on both sides of this place have changed, so it is unclear which have run");
        return Err(error.help(WAY_OUT));
    };
    // A group that is running goes back to its first steps, so those are taken from the new file too.
    let (start, new_start) = (outermost_at(running, at), outermost_at(new, new_at));
    let depths = |steps: &[Step]| -> Vec<usize> { steps.iter().map(|step| step.number.matches('.').count()).collect() };
    if depths(&running.steps[start..at]) != depths(&new.steps[new_start..new_at]) {
        return Err(Diagnostic::new("steps were added to this group, or removed from it, up to this one").help(WAY_OUT));
    }
    let mut skill = new.clone();
    skill.steps = [&running.steps[..start], &new.steps[new_start..]].concat();
    Ok(skill)
}

/// The position of the outermost group around the step at `at`, or else `at`.
fn outermost_at(skill: &Skill, at: usize) -> usize {
    (0..at).find(|head| skill.extent_of(*head).contains(&at)).unwrap_or(at)
}

/// Where the line between the steps that have run and the others is now. A step that is put in just on that line has
/// yet to run.
fn position_in(new: &Skill, old: &Skill, at: usize) -> Option<usize> {
    let [old_steps, new_steps] = [old, new].map(|skill| skill.steps.iter().map(known_by).collect::<Vec<_>>());
    let changes = capture_diff_slices(Algorithm::Lcs, &old_steps, &new_steps);
    let Some(last_done) = at.checked_sub(1) else { return Some(0) };
    let (kind, was, is) =
        changes.iter().map(|change| change.as_tag_tuple()).find(|(_, was, _)| was.contains(&last_done))?;
    if kind == DiffTag::Equal || was.len() == is.len() {
        return Some(is.start + (at - was.start));
    }
    let has_shrunk_behind = was.end == at && is.len() < was.len();
    (is.is_empty() || has_shrunk_behind).then_some(is.end)
}

fn known_by(step: &Step) -> String {
    step.id.clone().unwrap_or_else(|| format!("{} {}", step.action.name(), step.action.subject(&Values::new())))
}

#[cfg(test)]
mod tests {
    use teachreplay_engine::source::Source;

    use super::*;

    fn skill(commands: &str) -> Skill {
        let steps: Vec<String> = commands.split(' ').map(|command| format!("{{ run = '{command}' }}")).collect();
        Skill::parse(&Source::new("a.skill.toml", &format!("id = 'a'\nstep = [{}]", steps.join(",")))).unwrap()
    }

    fn ahead(skill: &Skill, at: usize) -> String {
        skill.steps[at..].iter().map(|step| step.action.subject(&Values::new())).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn no_step_that_has_run_is_run_again_and_none_that_is_ahead_is_lost() {
        let old = skill("a b c d");
        for (at, edited, expected) in [
            (2, "a b x d", Some("x d")),
            (2, "a b new c d", Some("new c d")),
            (2, "new a b c d", Some("c d")),
            (2, "b c d", Some("c d")),
            (2, "a2 b new c d", Some("new c d")),
            (2, "a b2 c2 d", Some("c2 d")),
            (2, "a b", Some("")),
            (4, "a2 b c d e", Some("e")),
            (4, "new a b c d", Some("")),
            (2, "a new b2 c2 d", None),
        ] {
            let spliced = spliced(&old, at, &old, &skill(edited)).ok();
            assert_eq!(spliced.map(|skill| ahead(&skill, at)).as_deref(), expected, "{edited}");
        }
    }

    #[test]
    fn a_second_reading_is_compared_with_the_first() {
        let (old, first) = (skill("a b c"), skill("new a b c"));
        let running = spliced(&old, 2, &old, &first).unwrap();
        assert_eq!(ahead(&spliced(&running, 2, &first, &skill("new a b x c")).unwrap(), 2), "x c");
    }
}
