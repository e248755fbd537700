//! Does a single step in a teacher's place.

use teachreplay_engine::computer::Look;
use teachreplay_engine::document::{Entries, SkillDocument, Value};
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, NoHooks, Outcome, Replayer};
use teachreplay_engine::{Computer, Diagnostic, Trouble, Values};

/// A skill of one step, which succeeds whatever the page then shows.
pub(crate) fn skill_of_step(step: Entries) -> Result<Skill, Diagnostic> {
    let mut document = SkillDocument::new("step");
    document.add_step(step);
    // Every address has a colon.
    document.set_success(Entries::of("url", Value::literal(":")));
    let skill = document.load("step")?;
    skill.check_names(&[])?;
    Ok(skill)
}

/// Replays a skill that has no inputs, on the app at `app_url`. `test_id` is as in [`Replayer`].
pub fn perform(computer: &mut Computer, skill: &Skill, app_url: Option<&str>, test_id: Option<&str>) -> Outcome {
    let values = Values::new();
    let mut replayer = Replayer::new(skill, &values, app_url);
    replayer.test_id = test_id;
    replayer.replay(computer, &mut NoHooks).outcome
}

/// Gives the page a few seconds to finish what it is doing, since what it renders late belongs to it too.
pub fn let_settle(computer: &mut Computer) -> Result<(), Trouble> {
    let deadline = computer.machine.now() + DEFAULT_TIMEOUT / 3;
    loop {
        let time_left = deadline.saturating_sub(computer.machine.now());
        if time_left.is_zero() {
            return Ok(());
        }
        let look = Look { thorough: true, ..Look::default() };
        let activity = computer.page.look(&look, DEFAULT_TIMEOUT)?.activity;
        let awaits_timer = activity.next_timer.is_some_and(|due_in| due_in <= time_left);
        if !activity.loading && activity.request.is_none() && !awaits_timer {
            return Ok(());
        }
        computer.page.wait(time_left)?;
    }
}
