//! Whether an agent has got better or worse since an earlier run, by more than chance.

use std::collections::BTreeMap;

use super::statistics::chance_of;
use super::{by_agent, case_of, has_verdict, passed};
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

/// Whether each run has passed, by the id of its case.
fn passes_by_case<'a>(results: &[&'a CaseResult]) -> BTreeMap<&'a str, Vec<bool>> {
    let mut by_case: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for result in results.iter().filter(|result| has_verdict(result)) {
        by_case.entry(case_of(result)).or_default().push(passed(result));
    }
    by_case
}

/// The share of passes in as many runs of each side. With more runs, a case is likelier to have one failure, and would
/// seem worse for that alone.
fn shares(old: &[bool], new: &[bool]) -> (f64, f64) {
    let count = old.len().min(new.len());
    let share = |passes: &[bool]| passes[..count].iter().filter(|passed| **passed).count() as f64 / count as f64;
    (share(old), share(new))
}

fn in_words(old: &[&CaseResult], new: &[&CaseResult]) -> String {
    let (old, new) = (passes_by_case(old), passes_by_case(new));
    let pairs: Vec<(f64, f64)> = new.iter().filter_map(|(id, is)| Some(shares(old.get(id)?, is))).collect();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict;

    #[test]
    fn more_repeats_do_not_make_the_same_agent_worse() {
        // Each of twenty cases fails in its fifth run.
        let report = |repeats: usize| {
            let run = |case: usize, round: usize| CaseResult {
                id: format!("a::{case} [mine] #{round}"),
                agent: Some("mine".into()),
                verdict: if round == 5 { Verdict::Failed } else { Verdict::Passed },
                ..CaseResult::default()
            };
            Report::new(
                (0..20).flat_map(|case| (1..=repeats).map(move |round| run(case, round))).collect(),
                String::new(),
                0,
            )
        };
        assert!(compare(&report(1), &report(5))[0].starts_with("mine: no difference beyond chance"));
    }
}
