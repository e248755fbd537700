//! One run against an earlier one.

use std::collections::{BTreeSet, HashMap};

use crate::text::{counted, one_line};
use crate::{CaseResult, Report, Verdict, explain, markdown};

/// A case is slower if it takes this many times as long, and this many milliseconds longer.
const SLOWER_BY_FACTOR: f64 = 1.5;
const SLOWER_BY_MS: u64 = 100;
const MOCK: &str = "mock";

/// What is different in a run, against an earlier one: for each kind of difference, a line for each case.
#[derive(Debug, Default)]
pub struct Comparison {
    /// How the two runs differ in their profile and their apps.
    other_aims: BTreeSet<String>,
    /// They were red against another app or with another profile, which this run says nothing of.
    passing_elsewhere: Vec<String>,
    newly_failing: Vec<String>,
    /// They passed, and the later run does not show that they still do.
    unproved: Vec<String>,
    fixed: Vec<String>,
    newly_drifting: Vec<String>,
    newly_unchecked: Vec<String>,
    slower: Vec<String>,
    /// They did not pass before either.
    gone: Vec<String>,
    /// A line for each agent. Their cases are in none of the lists above.
    agents: Vec<String>,
}

/// The cases of a report by id. A merged report may have one id once for each computer.
struct Cases<'a>(HashMap<&'a str, Vec<&'a CaseResult>>);

impl<'a> Cases<'a> {
    fn of(report: &'a Report) -> Self {
        let mut by_id: HashMap<&str, Vec<&CaseResult>> = HashMap::new();
        for case in replays(report) {
            by_id.entry(&case.id).or_default().push(case);
        }
        Self(by_id)
    }

    /// The counterpart here of `case`, which is one of `others`.
    fn counterpart(&self, case: &CaseResult, others: &Cases<'_>) -> Option<&'a CaseResult> {
        match self.0.get(case.id.as_str())?.as_slice() {
            [only] if others.0[case.id.as_str()].len() == 1 => Some(only),
            several => several.iter().copied().find(|own| own.computer == case.computer),
        }
    }
}

fn replays(report: &Report) -> impl Iterator<Item = &CaseResult> {
    report.cases.iter().filter(|case| case.agent.is_none())
}

fn passed(case: &CaseResult) -> bool {
    case.verdict == Verdict::Passed
}

impl Comparison {
    /// Compares cases by their ids.
    pub fn new(before: &Report, after: &Report) -> Self {
        let mut comparison = Self { agents: crate::agents::compare(before, after), ..Self::default() };
        let has_other_profile = before.profile != after.profile;
        if has_other_profile {
            let name = |report: &Report| report.profile.clone().unwrap_or_else(|| "none".into());
            comparison.other_aims.insert(format!("the profile was {}, and is now {}", name(before), name(after)));
        }
        let (old_cases, new_cases) = (Cases::of(before), Cases::of(after));
        for new in replays(after) {
            comparison.add(old_cases.counterpart(new, &new_cases), new, has_other_profile);
        }
        for old in replays(before).filter(|old| new_cases.counterpart(old, &old_cases).is_none()) {
            if passed(old) {
                comparison.unproved.push(format!("{}: no longer there", old.id));
            } else {
                comparison.gone.push(old.id.clone());
            }
        }
        comparison
    }

    fn add(&mut self, old: Option<&CaseResult>, new: &CaseResult, has_other_profile: bool) {
        let id = &new.id;
        if new.is_red() && !old.is_some_and(CaseResult::is_red) {
            self.newly_failing.push(format!("{id}: {}", explain::headline(new)));
        }
        if let Some(drift) = new.steps.iter().find_map(|step| step.drift.as_ref())
            && !old.is_some_and(CaseResult::drifted)
        {
            self.newly_drifting.push(format!("{id}: {drift}"));
        }
        let Some(old) = old else { return };
        let moved_to_the_mock = new.computer == MOCK && old.computer != MOCK;
        let other_apps = old.app().zip(new.app()).filter(|(was, is)| was != is);
        self.other_aims.extend(other_apps.map(|(was, is)| format!("the app was {was}, and is now {is}")));
        if old.is_red() && passed(new) && !moved_to_the_mock {
            let is_elsewhere = has_other_profile || other_apps.is_some();
            let list = if is_elsewhere { &mut self.passing_elsewhere } else { &mut self.fixed };
            list.push(id.clone());
        }
        if passed(old) && new.verdict == Verdict::Skipped {
            self.unproved.push(format!("{id}: skipped, {}", new.message.as_deref().unwrap_or("with no reason")));
        }
        if !passed(old) || !passed(new) {
            return;
        }
        if moved_to_the_mock {
            self.unproved.push(format!("{id}: it ran only on the mock"));
        }
        if new.is_unchecked() && !old.is_unchecked() {
            self.newly_unchecked.push(id.clone());
        }
        let (was, is) = (old.duration_ms, new.duration_ms);
        if is as f64 > was as f64 * SLOWER_BY_FACTOR && is > was.saturating_add(SLOWER_BY_MS) {
            self.slower.push(format!("{id}: {was} ms, now {is} ms"));
        }
    }

    /// Whether a case is red that was not, or one that passed has not run again.
    pub fn is_worse(&self) -> bool {
        !self.newly_failing.is_empty() || !self.unproved.is_empty()
    }

    /// As a list, for a terminal or as Markdown.
    pub fn text(&self, markdown: bool) -> String {
        let sections = [
            ("newly failing", &self.newly_failing),
            ("passed before, and did not run", &self.unproved),
            ("fixed", &self.fixed),
            ("passing here, and red where the earlier run was", &self.passing_elsewhere),
            ("newly drifting", &self.newly_drifting),
            ("newly without ground truth", &self.newly_unchecked),
            ("slower", &self.slower),
            ("no longer there", &self.gone),
        ];
        let heading = if markdown { "### " } else { "" };
        let mut text = String::new();
        for (title, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            text.push_str(&format!("\n{heading}{title}: {}\n", counted(lines.len(), "case")));
            for line in lines {
                if markdown {
                    text.push_str(&format!("- {}\n", markdown::escape(line)));
                } else {
                    text.push_str(&format!("    {}\n", one_line(line)));
                }
            }
        }
        if text.is_empty() {
            text.push_str("\nno case is newly failing, fixed, newly drifting or slower\n");
        }
        let shown = if markdown { markdown::escape } else { one_line };
        if !self.agents.is_empty() {
            text.push_str(&format!("\n{heading}agents:\n"));
            let bullet = if markdown { "- " } else { "    " };
            text.extend(self.agents.iter().map(|line| format!("{bullet}{}\n", shown(line))));
        }
        let aims = self.other_aims.iter().map(|aim| format!("\nthe runs differ: {}\n", shown(aim)));
        aims.chain([text]).collect()
    }
}
