//! What evolve has done, for a person to read: as text, and as Markdown for a pull request. And as JSON.

use serde_json::json;
use teachreplay_reports::counted;
use teachreplay_reports::markdown::{escape, fence_for};

use crate::diagnose::Diagnosis;
use crate::facts::writes::TrialWrite;
use crate::outcome::{Ending, Outcome, SkillOutcome, short_path};
use crate::search::Guess;
use crate::store::Generation;

/// What a Markdown summary begins with.
pub const TITLE: &str = "## teachreplay evolve\n\n";
const ENDINGS: [Ending; 5] =
    [Ending::Repaired, Ending::PartlyRepaired, Ending::NotRepaired, Ending::AppBroken, Ending::Sound];

/// Why a case is red, in a few lines.
pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mut text = format!("red: {}", diagnosis.case);
    if let Some(step) = diagnosis.step {
        text += &format!(", step {step}");
    }
    if let Some(cause) = diagnosis.cause {
        text += &format!(": {cause}");
    }
    for line in &diagnosis.evidence {
        text += &format!("\n  {line}");
    }
    text + "\n"
}

/// Guesses, a line for each.
pub fn guesses(guesses: &[Guess]) -> String {
    let mut text = String::new();
    for guess in guesses {
        let patches: Vec<String> = guess.patches.iter().map(ToString::to_string).collect();
        text += &format!("guess ({:.2}): {}\n", guess.score, patches.join("; "));
    }
    text
}

/// A generation, with a line for each of its patches and one for why it has its standing.
pub fn generation_lines(generation: &Generation) -> String {
    let head = format!("generation {:<3} {:<11} ", generation.number, generation.standing);
    let lines: Vec<String> =
        generation.patches.iter().map(ToString::to_string).chain([generation.reason.clone()]).collect();
    format!("{head}{}\n", lines.join(&format!("\n{:1$}", "", head.len())))
}

/// A generation's diff, with the reason for each change and the proof.
pub fn change(generation: &Generation) -> String {
    let mut text = format!("\n--- {}\n{}\n", short_path(&generation.skill), generation.diff);
    for change in &generation.changes {
        text += &format!("change: {}\n   why: {}\n", change.patch, change.reason);
    }
    for line in &generation.proof {
        text += &format!(" proof: {line}\n");
    }
    for case in &generation.to_update {
        text += &format!("to update by hand: {case}\n");
    }
    text
}

/// The whole outcome for a terminal: each change, and why the search for each skill has stopped.
pub fn text(outcome: &Outcome) -> String {
    let mut text: String = outcome.files.iter().map(change).collect();
    for write in &outcome.writes {
        text += &format!("{}\n", write_line(write));
    }
    for number in &outcome.withdrawn {
        text += &format!("generation {number} is withdrawn: the fault that it repaired is gone\n");
    }
    if let [only] = &outcome.skills[..] {
        return text + &format!("stopped: {}\n", only.stopped());
    }
    for skill in outcome.skills.iter().filter(|skill| skill.ending != Ending::Sound) {
        text += &format!("\n{}: {}\nstopped: {}\n", skill.name, skill.ending, skill.stopped());
    }
    if outcome.skills.iter().all(|skill| skill.ending == Ending::Sound) {
        text += "stopped: nothing to repair\n";
    }
    text + &format!("\n{}\n", totals(outcome))
}

/// As in `sent: POST https://app.example/notes (notes::add, 2 times)`.
fn write_line(write: &TrialWrite) -> String {
    let fate = if write.held_back { "held back" } else { "sent" };
    format!("{fate}: {} ({}, {})", write.request, write.case, counted(write.times, "time"))
}

/// What `--json` writes.
pub fn json(outcome: &Outcome) -> serde_json::Value {
    let candidate = |generation: &Generation| {
        json!({
            "number": generation.number,
            "file": generation.skill,
            "patches": generation.patches,
            "reasons": generation.changes.iter().map(|change| &change.reason).collect::<Vec<_>>(),
            "diff": generation.diff,
            "proof": generation.proof,
            "proved_by": generation.proved_by,
            "to_update": generation.to_update,
        })
    };
    let skill = |skill: &SkillOutcome| {
        let own = outcome.files.iter().find(|generation| skill.files.first() == Some(&generation.skill));
        json!({
            "skill": skill.name,
            "ending": skill.ending,
            "diagnosis": skill.diagnosis,
            "candidate": own.filter(|_| !skill.proof.is_empty() || skill.ending == Ending::Sound).map(candidate),
            "stopped": skill.stopped(),
        })
    };
    let skills: Vec<_> = outcome.skills.iter().map(skill).collect();
    let files: Vec<_> = outcome.files.iter().map(candidate).collect();
    json!({ "version": 1, "skills": skills, "files": files, "writes": outcome.writes })
}

/// As in `2 repaired, 1 not repaired, 5 sound`.
fn totals(outcome: &Outcome) -> String {
    let mut totals = Vec::new();
    for ending in ENDINGS {
        match with_ending(outcome, ending).len() {
            0 => {}
            count if ending == Ending::AppBroken => totals.push(format!("{count} where {ending}")),
            count => totals.push(format!("{count} {ending}")),
        }
    }
    format!("{}: {}", counted(outcome.skills.len(), "skill"), totals.join(", "))
}

fn with_ending(outcome: &Outcome, ending: Ending) -> Vec<&SkillOutcome> {
    outcome.skills.iter().filter(|skill| skill.ending == ending).collect()
}

/// The whole outcome, for the description of a pull request.
pub fn markdown(outcome: &Outcome) -> String {
    let mut text = format!("{TITLE}{}.\n", totals(outcome));
    text += &causes(outcome);
    if !outcome.files.is_empty() {
        text += "\n### Repaired\n";
    }
    for generation in &outcome.files {
        text += &repaired_file(generation, outcome);
    }
    let unrepaired = [with_ending(outcome, Ending::PartlyRepaired), with_ending(outcome, Ending::NotRepaired)].concat();
    text += &still_red("Not repaired", &unrepaired);
    text += &still_red("The app itself is broken here", &with_ending(outcome, Ending::AppBroken));
    if !outcome.writes.is_empty() {
        text += "\n### Writes to live apps\n\n";
    }
    for write in &outcome.writes {
        text += &format!("- {}\n", escape(&write_line(write)));
    }
    text
}

/// A table with a row for each fault, and the skills that it has made red.
fn causes(outcome: &Outcome) -> String {
    let mut faults: Vec<&String> = Vec::new();
    for fault in outcome.skills.iter().filter_map(|skill| skill.fault.as_ref()) {
        if !faults.contains(&fault) {
            faults.push(fault);
        }
    }
    if faults.is_empty() {
        return String::new();
    }
    let mut table = String::from("\n| first failure | skills |\n|---|---|\n");
    for fault in faults {
        let skills = outcome.skills.iter().filter(|skill| skill.fault.as_ref() == Some(fault));
        let names: Vec<String> = skills.map(|skill| format!("{} ({})", escape(&skill.name), skill.ending)).collect();
        table += &format!("| {} | {} |\n", escape(fault), names.join(", "));
    }
    table
}

fn repaired_file(generation: &Generation, outcome: &Outcome) -> String {
    let fence = fence_for(&generation.diff);
    let mut text =
        format!("\n#### {}\n\n{fence}diff\n{}{fence}\n\n", escape(&short_path(&generation.skill)), generation.diff);
    for change in &generation.changes {
        text += &format!("- {}: {}.\n", escape(&change.patch.to_string()), escape(&change.reason));
    }
    for skill in
        outcome.skills.iter().filter(|skill| skill.files.contains(&generation.skill) && !skill.proof.is_empty())
    {
        text += &format!("- **Proof** for {}: {}.\n", escape(&skill.name), escape(&skill.proof.join("; ")));
    }
    for case in &generation.to_update {
        text += &format!("- **To update by hand:** {}.\n", escape(case));
    }
    text
}

fn still_red(title: &str, skills: &[&SkillOutcome]) -> String {
    if skills.is_empty() {
        return String::new();
    }
    let mut text = format!("\n### {title}\n\n");
    for skill in skills {
        let (reason, details) = skill.reason.split_once('\n').unwrap_or((&skill.reason, ""));
        text += &format!("- **{}**: {}.\n", escape(&skill.name), escape(reason));
        for line in details.lines().map(str::trim).chain(skill.red.iter().map(String::as_str)) {
            text += &format!("  - {}\n", escape(line));
        }
    }
    text
}
