//! JUnit XML, as Jenkins's schema and GitLab accept it.

use std::io::{self, Write};

use junit_report::{Duration, OffsetDateTime, TestCase, TestSuite};

use crate::text::{one_line, printable};
use crate::{CaseResult, Report, Truth, Verdict, explain};

/// Text for a CDATA section, which junit-report does not guard.
fn section(text: &str) -> String {
    printable(text).replace("]]>", "]]]]><![CDATA[>")
}

fn test_case(case: &CaseResult) -> TestCase {
    let (suite, name) = case.split_id();
    let (name, time) = (one_line(name), Duration::milliseconds(case.duration_ms.try_into().unwrap_or(i64::MAX)));
    let kind = match (case.mismatch, &case.failure) {
        (Some(mismatch), _) => mismatch.to_string(),
        _ if case.truth == Truth::Vacuous => case.truth.to_string(),
        (None, Some(failure)) => failure.cause.to_string(),
        (None, None) => case.verdict.to_string(),
    };
    let why = case
        .failure
        .iter()
        .fold(explain::headline(case), |why, failure| format!("{why}: {}", one_line(&failure.message)));
    let mut test = match case.verdict {
        Verdict::Passed => TestCase::success(&name, time),
        Verdict::Failed => TestCase::failure(&name, time, &kind, &why),
        Verdict::Error => TestCase::error(&name, time, "error", &why),
        Verdict::Skipped => TestCase::skipped_with_cause(&name, "skipped", &why),
    };
    test.set_classname(&one_line(suite));
    let mut output = format!("computer: {}\n{}", case.computer, explain::steps(case));
    output.extend(
        case.drift.iter().map(|drift| format!("drift: {} at step {}: {}\n", drift.kind, drift.step, drift.outcome)),
    );
    if case.flaky {
        output.push_str(&format!("flaky: passed on attempt {}\n", case.attempts));
    }
    let pictures = case.evidence.iter().filter_map(|evidence| evidence.screenshot.as_ref());
    output.extend(pictures.map(|path| format!("[[ATTACHMENT|{path}]]\n")));
    test.set_system_out(&section(&output));
    if let junit_report::TestResult::Failure { cause, .. } | junit_report::TestResult::Error { cause, .. } =
        &mut test.result
    {
        *cause = Some(section(&explain::red_case(case)));
    }
    test
}

/// Writes one `testsuite` for each suite.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut all = junit_report::Report::new();
    let started = humantime::parse_rfc3339(&report.started).map_or(OffsetDateTime::UNIX_EPOCH, OffsetDateTime::from);
    for cases in report.cases.chunk_by(|a, b| a.split_id().0 == b.split_id().0) {
        let mut suite = TestSuite::new(&one_line(cases[0].split_id().0));
        suite.set_timestamp(started);
        suite.hostname = one_line(&cases[0].computer);
        suite.add_testcases(cases.iter().map(test_case));
        all.add_testsuite(suite);
    }
    let mut xml = Vec::new();
    all.write_xml(&mut xml).map_err(io::Error::other)?;
    String::from_utf8_lossy(&xml)
        .lines()
        .try_for_each(|line| writeln!(out, "{}", with_short_time(line).as_deref().unwrap_or(line)))
}

/// junit-report prints a time like 1.1179999999999999, and the schema allows three decimals.
fn with_short_time(line: &str) -> Option<String> {
    let (tag, rest) = line.split_once(" time=\"").filter(|(tag, _)| tag.trim_start().starts_with("<test"))?;
    let (seconds, rest) = rest.split_once('"')?;
    Some(format!("{tag} time=\"{:.3}\"{rest}", seconds.parse::<f64>().ok()?))
}
