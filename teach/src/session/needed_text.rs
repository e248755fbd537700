//! Takes out of a trajectory the text of pages that compiling has no use for. A page may show anybody's data.

use teachreplay_engine::secrets::looks_random;

use crate::compile::FEW_LINES;
use crate::draft::SkillDraft;
use crate::redaction;
use crate::trajectory::{Line, RecordedAction, Trajectory};

/// What stands for a word that will be another next time. It has a digit, as such a word does.
const CHANGING_WORD: &str = "x0x";

/// Keeps messages and headings, the lines that show a value of the task, and all of a small change. In those, it keeps
/// no random word that no step needs.
pub(super) fn keep_only_needed(trajectory: &mut Trajectory) {
    let values = values_of(trajectory);
    let used: String = trajectory.steps.iter().map(|step| format!("{}\n", step.action)).collect();
    let has_value = |line: &Line| values.iter().any(|value| line.text.to_lowercase().contains(value));
    let mut kept = used.clone();
    for appeared in trajectory.steps.iter_mut().map(|step| &mut step.appeared) {
        let is_small_change = appeared.lines.len() <= FEW_LINES && appeared.url.is_empty();
        appeared.lines.retain(|line| is_small_change || line.weight > 0 || has_value(line));
        kept.extend(appeared.lines.iter().map(|line| format!("{}\n", line.text)));
    }
    trajectory.end.lines.retain(|line| line.weight > 0 || kept.contains(&line.text));

    let screens = trajectory.steps.iter_mut().map(|step| &mut step.appeared).chain([&mut trajectory.end]);
    for line in screens.flat_map(|screen| &mut screen.lines) {
        let is_needless = |word: &str| {
            let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
            looks_random(word) && !redaction::has_marker(word) && !used.contains(bare)
        };
        let words = line.text.split(' ').map(|word| if is_needless(word) { CHANGING_WORD } else { word });
        line.text = words.collect::<Vec<_>>().join(" ");
    }
}

/// All that may become an input or a read value, in lower case.
fn values_of(trajectory: &Trajectory) -> Vec<String> {
    let mut values: Vec<String> = trajectory.inputs.iter().map(|choice| choice.value.clone()).collect();
    for step in &trajectory.steps {
        values.extend(step.action.values().into_iter().map(str::to_owned));
        values.extend(step.action.words_of_targets().into_iter().map(str::to_owned));
        values.extend(step.choices.iter().map(|choice| choice.value.clone()));
        if let RecordedAction::Read { value, .. } = &step.action {
            values.push(value.clone());
        }
    }
    let mut earlier = SkillDraft::new("");
    if trajectory.kept.as_ref().is_some_and(|kept| earlier.keep(kept).is_ok()) {
        values.extend(earlier.kept_defaults().into_iter().map(|(_, default)| default));
    }
    values.iter().filter(|value| !value.trim().is_empty()).map(|value| value.trim().to_lowercase()).collect()
}
