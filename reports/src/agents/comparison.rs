//! Whether an agent has got better or worse since an earlier run, by more than chance.

use super::statistics::chance_of;
use super::{by_agent, has_verdict, tallies};
use crate::text::counted;
use crate::{CaseResult, Report};

/// A difference that chance gives less often than this is taken for real.
const MAX_CHANCE: f64 = 0.05;

/// A line for each agent. Agents are paired by their names, or with each other where each report has only one.
pub(crate) fn compare(before: &Report, after: &Report) -> Vec<String> {
    let (old, new) = (by_agent(&before.cases), by_agent(&after.cases));
    if let ([(old_name, old)], [(name, new)]) = (&old[..], &new[..])
        && old_name != name
    {
        return vec![format!("{name} against {old_name}: {}", in_words(old, new))];
    }
    let mut lines = Vec::new();
    for (name, results) in &new {
        let earlier = old.iter().find(|(other, _)| other == name);
        let told = earlier.map_or_else(|| "the earlier run does not have it".into(), |(_, old)| in_words(old, results));
        lines.push(format!("{name}: {told}"));
    }
    let gone = old.iter().filter(|(name, _)| new.iter().all(|(other, _)| other != name));
    lines.extend(gone.map(|(name, _)| format!("{name}: only the earlier run has it")));
    lines
}

fn in_words(old: &[&CaseResult], new: &[&CaseResult]) -> String {
    let [old, new] = [old, new].map(|results| Vec::from_iter(results.iter().copied().filter(|it| has_verdict(it))));
    let (old, new) = (tallies(&old), tallies(&new));
    let pairs: Vec<(f64, f64)> = new.iter().filter_map(|(id, is)| Some((old.get(id)?.share(), is.share()))).collect();
    if pairs.is_empty() {
        return "the two runs have no case in common".into();
    }
    let better = pairs.iter().filter(|(was, is)| is > was).count();
    let worse = pairs.iter().filter(|(was, is)| is < was).count();
    let chance = chance_of(better, worse);
    let finding = match chance < MAX_CHANCE {
        true if better > worse => "better by more than chance",
        true => "worse by more than chance",
        false => "no difference beyond chance",
    };
    let percent = |sum: f64| 100.0 * sum / pairs.len() as f64;
    let was = percent(pairs.iter().map(|(was, _)| was).sum());
    let is = percent(pairs.iter().map(|(_, is)| is).sum());
    let chance = if chance < 0.001 { "p < 0.001".into() } else { format!("p = {chance:.3}") };
    let cases = counted(pairs.len(), "case");
    format!(
        "{finding} ({chance}): from {was:.0}% to {is:.0}% on {cases}, of which {better} got better and {worse} worse"
    )
}
