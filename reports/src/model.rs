//! The results of a run, as the JSON report holds them.

use std::collections::BTreeSet;
use std::io;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use teachreplay_engine::computer::Said;
use teachreplay_engine::finding::{Finding, Remark};
use teachreplay_engine::replay::{Failure, StepRecord, StubUse};
use teachreplay_engine::source::{FORMAT_VERSION, JsonFile};
use teachreplay_engine::{Diagnostic, Values};

/// The largest saved report that is read back, in bytes.
pub(crate) const MAX_REPORT: u64 = 1 << 30;
/// From this many cases on, the JSON is not indented: that would double a file which nobody reads by eye.
const MANY_CASES: usize = 1000;

/// The format version of a report that has agents. A reader of version 1 would take their failures for the suite's.
const VERSION_WITH_AGENTS: u64 = 2;

/// What happens during a run. The runner sends these and prints nothing.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// This many cases are about to run, on these computers.
    Started {
        /// With the skipped ones.
        cases: usize,
        /// Their names.
        computer: &'a str,
    },
    /// A case has its verdict.
    Finished(&'a CaseResult),
    /// Something went wrong that changes no verdict.
    Warning(&'a str),
}

/// A whole run: the JSON report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Report {
    /// The format version.
    pub version: u64,
    /// The computers that it ran on.
    #[serde(default)]
    pub computer: String,
    /// The profile of `teachreplay.toml` that it ran with.
    #[serde(default)]
    pub profile: Option<String>,
    /// How often each case ran, if more than once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<usize>,
    /// The browser's name and version, if one ran.
    #[serde(default)]
    pub browser: Option<String>,
    /// When it began, in RFC 3339.
    #[serde(default)]
    pub started: String,
    /// Which part of the cases it is: `I` and `N` of `--shard`.
    #[serde(default)]
    pub shard: Option<(usize, usize)>,
    /// Whether it was cut short.
    #[serde(default)]
    pub interrupted: bool,
    /// The counts.
    pub summary: Summary,
    /// In suite order.
    pub cases: Vec<CaseResult>,
    /// The figures of `bench`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub benchmark: Option<crate::benchmark::Benchmark>,
}

/// The counts of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Summary {
    /// All that were selected.
    pub cases: usize,
    /// Those that did what was expected of them.
    pub passed: usize,
    /// Those that did not.
    pub failed: usize,
    /// Those that the computer kept from a verdict.
    pub errors: usize,
    /// Those that did not run.
    pub skipped: usize,
    /// Those that got a verdict with no ground truth.
    pub unchecked: usize,
    /// Those where replay and machine disagree, expected or not.
    pub truth_mismatches: usize,
    /// Those that passed only on a retry.
    pub flaky: usize,
    /// Those in which a page of the app threw an exception that it did not catch.
    pub page_errors: usize,
    /// Those in which a stub answered in place of a server.
    pub stubbed: usize,
    /// Those that filters left out.
    pub filtered_out: usize,
    /// From start to end.
    pub duration_ms: u64,
    /// The targets that rest on `test_id` or `css`, counted once for each case that has them and is not skipped.
    #[serde(default)]
    pub last_resorts: usize,
    /// Of those that passed, the ones that an agent did.
    #[serde(skip_serializing_if = "is_zero")]
    pub agents_passed: usize,
    /// Of those that failed, the ones that an agent did. They do not make the run red.
    #[serde(skip_serializing_if = "is_zero")]
    pub agents_failed: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Summary {
    /// Those that passed by their skill.
    pub fn passed_replays(&self) -> usize {
        self.passed.saturating_sub(self.agents_passed)
    }

    /// Those that failed by their skill.
    pub fn failed_replays(&self) -> usize {
        self.failed.saturating_sub(self.agents_failed)
    }
}

/// Defines an enum of the report, each variant with the word that stands for it.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name { $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $word,)* })
            }
        }
    };
}

pub(crate) use words;

words! {
    /// What a case comes to.
    Verdict {
        /// It did what was expected, and the machine agrees.
        Passed = "passed",
        /// It did not, or the machine disagrees.
        Failed = "failed",
        /// The computer kept it from a verdict.
        Error = "error",
        /// It did not run.
        #[default]
        Skipped = "skipped",
    }
}

words! {
    /// How the replay went, whatever was expected of it.
    Replay {
        /// Every step worked.
        Succeeded = "succeeded",
        /// A step failed, or `[success]` did not hold.
        Failed = "failed",
        /// The computer broke down during it.
        Error = "error",
        /// It never began.
        #[default]
        NotRun = "not-run",
    }
}

words! {
    /// What the machine says.
    Truth {
        /// Every check holds.
        Held = "held",
        /// One does not.
        Broken = "broken",
        /// All of them held before the replay, so they prove nothing.
        Vacuous = "vacuous",
        /// There are no checks, or they were not read.
        #[default]
        Unchecked = "unchecked",
    }
}

words! {
    /// How replay and machine disagree.
    Mismatch {
        /// The replay succeeded, and the machine says otherwise.
        #[default]
        FalseSuccess = "false-success",
        /// The replay failed as expected, but the machine changed.
        DirtyFailure = "dirty-failure",
    }
}

/// One case of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct CaseResult {
    /// As in `report::october`.
    pub id: String,
    /// Where it ran.
    pub computer: String,
    /// The address of the app that it ran against.
    #[serde(default)]
    pub url: Option<String>,
    /// Whether its suite started that app, whose port then differs from run to run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_app: bool,
    /// How often it ran.
    pub attempts: u32,
    /// Whether it passed only on a retry.
    pub flaky: bool,
    /// What it comes to.
    pub verdict: Verdict,
    /// How the replay went.
    pub replay: Replay,
    /// What the machine says.
    pub truth: Truth,
    /// How those two disagree.
    pub mismatch: Option<Mismatch>,
    /// Who did it in the place of its skill.
    #[serde(default)]
    pub agent: Option<String>,
    /// What that agent's work comes to.
    #[serde(default)]
    pub outcome: Option<crate::agents::Outcome>,
    /// What that agent has changed in the sources of its checks, a line for each thing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub difference: Vec<String>,
    /// Whether it declares drift, or has the tag `drift`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_drift: bool,
    /// Whether that agent never came to an element that the drift changes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_missed_drift: bool,
    /// Why the replay failed, expected or not.
    pub failure: Option<Failure>,
    /// Over all its attempts.
    pub duration_ms: u64,
    /// The steps that ran.
    pub steps: Vec<StepRecord>,
    /// Why it is red, skipped or flaky, where `failure` does not say it all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The path of its suite file.
    #[serde(default)]
    pub suite: String,
    /// What was expected of it, as in `success`.
    #[serde(default)]
    pub expected: String,
    /// Why it has no ground truth, where that is on purpose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
    /// The values that it was given.
    #[serde(default)]
    pub inputs: Values,
    /// What each truth check found.
    #[serde(default)]
    pub checks: Vec<Finding>,
    /// The uncaught exceptions of the app's pages.
    #[serde(default)]
    pub page_errors: Vec<String>,
    /// The stubs that answered in place of a server.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stubs: Vec<StubUse>,
    /// What a red case left behind to look at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// Its drift, if `drift` generated it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drift: Option<Box<crate::drift::Generated>>,
    /// In a shard, its place among the cases of all shards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
}

/// What there is to know of a red case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Evidence {
    /// The folder with its files.
    pub folder: Option<String>,
    /// The picture of the page at the end.
    pub screenshot: Option<String>,
    /// Errors on the browser's console.
    pub console: Vec<String>,
    /// Requests that failed.
    pub failed_requests: Vec<String>,
    /// The notes of its skill.
    pub known_issues: Vec<String>,
    /// The command that runs it again.
    pub rerun: String,
    /// The command that goes through it step by step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debug: Option<String>,
    /// What the page said as the case failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub said: Vec<Said>,
}

impl CaseResult {
    /// The `expected` of a case that should succeed.
    pub const SUCCESS: &str = "success";

    pub(crate) fn should_succeed(&self) -> bool {
        self.expected == Self::SUCCESS
    }

    /// Whether it failed or errored.
    pub fn is_red(&self) -> bool {
        matches!(self.verdict, Verdict::Failed | Verdict::Error)
    }

    /// Whether it makes its run red. An agent's failure does not.
    pub fn reddens_run(&self) -> bool {
        self.verdict == Verdict::Error || (self.is_red() && self.agent.is_none())
    }

    /// The sum of the times of its steps.
    pub(crate) fn time_of_steps(&self) -> u64 {
        self.steps.iter().filter(|step| !step.is_group()).map(|step| step.duration_ms).fold(0, u64::saturating_add)
    }

    /// Whether a step passed by tolerating decoration.
    pub fn drifted(&self) -> bool {
        self.steps.iter().any(|step| step.drift.is_some())
    }

    /// Whether a step ran on a target that the recovery hook chose.
    pub fn recovered(&self) -> bool {
        self.steps.iter().any(|step| step.recovered.is_some())
    }

    /// Whether it got a verdict with no ground truth.
    pub(crate) fn is_unchecked(&self) -> bool {
        self.truth == Truth::Unchecked && matches!(self.verdict, Verdict::Passed | Verdict::Failed)
    }

    /// Its app in words that are the same from run to run, if it had one.
    pub(crate) fn app(&self) -> Option<&str> {
        if self.own_app { Some("the suite's own app") } else { self.url.as_deref() }
    }

    /// The part of its id that names its suite, and the rest.
    pub(crate) fn split_id(&self) -> (&str, &str) {
        let file = Path::new(&self.suite).file_name().unwrap_or_default().to_string_lossy();
        let stem = file.trim_end_matches(".toml").trim_end_matches(".suite");
        // Folders may stand before the suite's name, as in `billing::report::october`.
        for (start, found) in self.id.match_indices(&format!("{stem}::")) {
            if start == 0 || self.id[..start].ends_with("::") {
                return (&self.id[..start + stem.len()], &self.id[start + found.len()..]);
            }
        }
        self.id.split_once("::").unwrap_or(("", &self.id))
    }
}

impl Report {
    /// A report of these cases, with their counts.
    pub fn new(cases: Vec<CaseResult>, computer: String, duration_ms: u64) -> Self {
        let count = |test: &dyn Fn(&CaseResult) -> bool| cases.iter().filter(|case| test(case)).count();
        let summary = Summary {
            cases: cases.len(),
            passed: count(&|case| case.verdict == Verdict::Passed),
            failed: count(&|case| case.verdict == Verdict::Failed),
            errors: count(&|case| case.verdict == Verdict::Error),
            skipped: count(&|case| case.verdict == Verdict::Skipped),
            unchecked: count(&CaseResult::is_unchecked),
            truth_mismatches: count(&|case| case.mismatch.is_some()),
            flaky: count(&|case| case.flaky),
            page_errors: count(&|case| !case.page_errors.is_empty()),
            stubbed: count(&|case| !case.stubs.is_empty()),
            filtered_out: 0,
            last_resorts: 0,
            agents_passed: count(&|case| case.agent.is_some() && case.verdict == Verdict::Passed),
            agents_failed: count(&|case| case.agent.is_some() && case.verdict == Verdict::Failed),
            duration_ms,
        };
        let version = if cases.iter().any(|case| case.agent.is_some()) { VERSION_WITH_AGENTS } else { FORMAT_VERSION };
        Self { version, computer, summary, cases, ..Self::default() }
    }

    /// The profile and the running apps that it ran against, each in a few words.
    pub(crate) fn aim(&self) -> Vec<String> {
        const MAX_NAMED: usize = 3;
        let running = self.cases.iter().filter(|case| !case.own_app);
        let urls: BTreeSet<&str> = running.filter_map(|case| case.url.as_deref()).collect();
        let mut parts = Vec::from_iter(self.profile.iter().map(|name| format!("profile {name}")));
        if urls.len() > MAX_NAMED {
            parts.push(format!("against {} apps", urls.len()));
        } else if !urls.is_empty() {
            parts.push(format!("against {}", Vec::from_iter(urls).join(", ")));
        }
        parts
    }

    /// A line for each case that did not get the same verdict in all its repeats.
    pub(crate) fn unsteady_cases(&self) -> Vec<String> {
        if self.repeat.is_none() {
            return Vec::new();
        }
        crate::repeats::differing(self.cases.iter().filter(|case| case.agent.is_none()))
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// Reads a saved JSON report.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let file = JsonFile::read(path, MAX_REPORT)?;
        file.require_version_up_to(VERSION_WITH_AGENTS)?;
        let mut report: Self = file.parse("a teachreplay JSON report")?;
        // A report with no `remark` tells of a missing file by these words alone.
        for check in report.cases.iter_mut().flat_map(|case| &mut case.checks) {
            if !check.held && check.found == "no such file" {
                check.remark = Some(Remark::NoFile);
            }
        }
        Ok(report)
    }

    /// Writes it as JSON.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.cases.len() < MANY_CASES {
            serde_json::to_writer_pretty(&mut *out, self)?;
        } else {
            serde_json::to_writer(&mut *out, self)?;
        }
        writeln!(out)
    }
}
