//! JUnit XML, as Jenkins's schema and GitLab accept it.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::LazyLock;

use junit_report::{Duration, OffsetDateTime, TestCase, TestResult, TestSuite};
use regex::{Captures, Regex};

use crate::text::{one_line, printable};
use crate::{CaseResult, Report, Truth, Verdict, explain};

/// Text for a CDATA section, which junit-report does not guard.
fn cdata(text: &str) -> String {
    printable(text).replace("]]>", "]]]]><![CDATA[>")
}

/// The `type` of a `failure`.
fn failure_type(case: &CaseResult) -> String {
    if let Some(outcome) = case.outcome {
        outcome.to_string()
    } else if let Some(mismatch) = case.mismatch {
        mismatch.to_string()
    } else if case.truth == Truth::Vacuous {
        case.truth.to_string()
    } else if let Some(failure) = &case.failure {
        failure.cause.to_string()
    } else {
        case.verdict.to_string()
    }
}

fn system_out(case: &CaseResult, profile: Option<&str>) -> String {
    let mut output = format!("computer: {}\n", case.computer);
    output.extend(profile.map(|name| format!("profile: {name}\n")));
    output.extend(case.url.iter().map(|url| format!("app: {url}\n")));
    output.extend(case.agent.iter().map(|name| format!("agent: {name}\n")));
    output.extend(case.outcome.iter().map(|outcome| format!("outcome: {outcome}\n")));
    output.push_str(&explain::steps(case));
    if let Some(drift) = &case.drift {
        output.push_str(&format!("drift: {} at step {}: {}\n", drift.kind, drift.number(), drift.outcome));
    }
    for (label, what) in explain::surroundings(case) {
        output.push_str(&format!("{label}: {}\n", one_line(&what)));
    }
    if case.flaky {
        output.push_str(&format!("flaky: passed on attempt {}\n", case.attempts));
    }
    if let Some(evidence) = &case.evidence
        && let Some(path) = &evidence.screenshot
    {
        output.push_str(&format!("[[ATTACHMENT|{path}]]\n"));
    }
    output
}

fn test_case(case: &CaseResult, profile: Option<&str>) -> TestCase {
    let (suite, name) = case.split_id();
    let name = one_line(name);
    let time = Duration::milliseconds(case.duration_ms.try_into().unwrap_or(i64::MAX));
    let mut why = explain::headline(case);
    if let Some(failure) = &case.failure {
        why = format!("{why}: {}", one_line(&failure.message));
    }
    let mut test = match case.verdict {
        Verdict::Passed => TestCase::success(&name, time),
        Verdict::Failed => TestCase::failure(&name, time, &failure_type(case), &why),
        Verdict::Error => TestCase::error(&name, time, "error", &why),
        Verdict::Skipped => TestCase::skipped_with_cause(&name, "skipped", &why),
    };
    test.set_classname(&one_line(suite));
    test.set_system_out(&cdata(&system_out(case, profile)));
    if let TestResult::Failure { cause, .. } | TestResult::Error { cause, .. } = &mut test.result {
        *cause = Some(cdata(&explain::red_case(case)));
    }
    test
}

fn suite_name(case: &CaseResult) -> &str {
    let (suite, _name) = case.split_id();
    suite
}

/// Writes one `testsuite` for each suite.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut all = junit_report::Report::new();
    let started = humantime::parse_rfc3339(&report.started).map_or(OffsetDateTime::UNIX_EPOCH, OffsetDateTime::from);
    for cases in report.cases.chunk_by(|a, b| suite_name(a) == suite_name(b)) {
        let mut suite = TestSuite::new(&one_line(suite_name(&cases[0])));
        suite.set_timestamp(started);
        suite.hostname = one_line(&cases[0].computer);
        suite.add_testcases(cases.iter().map(|case| test_case(case, report.profile.as_deref())));
        all.add_testsuite(suite);
    }
    let mut xml = Vec::new();
    all.write_xml(&mut xml).map_err(io::Error::other)?;
    writeln!(out, "{}", with_short_times(&String::from_utf8_lossy(&xml)))
}

/// junit-report prints a time like 1.1179999999999999, and the schema allows three decimals.
fn with_short_times(xml: &str) -> Cow<'_, str> {
    static TIME_OR_TEXT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)<!\[CDATA\[.*?\]\]>| time="([\d.]+)""#).expect("a fixed pattern"));
    TIME_OR_TEXT.replace_all(xml, |found: &Captures<'_>| match found.get(1).map(|it| it.as_str().parse::<f64>()) {
        Some(Ok(seconds)) => format!(" time=\"{seconds:.3}\""),
        _ => found[0].to_owned(),
    })
}
