//! Whatever text a run holds, its reports stay well-formed, and the saved one renders as the run did.

use std::io::{self, Write};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use teachreplay_engine::finding::Finding;
use teachreplay_engine::replay::{Cause, Failure, StepRecord};
use teachreplay_reports::{CaseResult, Report, Verdict, html, junit, markdown};

const TEXT: &str = r#"([ -~\x00\x1b\r\n\t\u{85}\u{2028}\u{ffff}é🎉]|\]\]>|</script>|<!--|```|::){0,8}"#;

prop_compose! {
    fn case()(texts in prop::array::uniform8(TEXT), verdict in 0..4_usize, cause in 0..12_usize, duration_ms in 0..1_u64 << 40) -> CaseResult {
        let [id, message, subject, output, source, expected, found, input] = texts;
        let failure = |(_, cause): &(&str, Cause)| {
            Failure { cause: *cause, step: Some(1), inner_step: None, round: None, step_id: None, message: message.clone(), candidates: Vec::new(), place: None }
        };
        CaseResult {
            id,
            verdict: [Verdict::Passed, Verdict::Failed, Verdict::Error, Verdict::Skipped][verdict],
            failure: Cause::ALL.get(cause).map(failure),
            message: Some(message),
            steps: vec![StepRecord { subject, output: Some(output), duration_ms, ..StepRecord::default() }],
            checks: vec![Finding { source, held: false, expected, found, lists_differences: false, ignore_to_hold: vec![], remark: None, place: None }],
            inputs: [(input.clone(), input)].into(),
            duration_ms,
            ..CaseResult::default()
        }
    }
}

fn render(report: &Report, write: fn(&Report, &mut dyn Write) -> io::Result<()>) -> String {
    let mut out = Vec::new();
    write(report, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_report_survives_being_saved_and_rendered(cases in prop::collection::vec(case(), 0..5), computer in TEXT) {
        let report = Report::new(cases, computer, 7);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, render(&report, Report::write_json)).unwrap();
        let saved = Report::load(file.path()).unwrap();
        prop_assert_eq!(&saved, &report);
        prop_assert_eq!(render(&saved, markdown::write), render(&report, markdown::write));

        let xml = render(&saved, junit::write);
        let xml = roxmltree::Document::parse(&xml).unwrap();
        let counts = ["testcase", "failure", "error", "skipped"].map(|tag| xml.descendants().filter(|it| it.has_tag_name(tag)).count());
        let summary = &report.summary;
        prop_assert_eq!(counts, [summary.cases, summary.failed, summary.errors, summary.skipped]);
        for time in xml.descendants().filter_map(|it| it.attribute("time")) {
            prop_assert_eq!(time.split_once('.').map(|(_, decimals)| decimals.len()), Some(3));
        }

        let page = render(&saved, html::write);
        let data = page.split_once("id=\"report\">").unwrap().1.split_once('<').unwrap().0;
        // The page has each text with its invisible characters written out.
        let shown: serde_json::Value = serde_json::from_str(data).unwrap();
        prop_assert_eq!(&shown["run"]["summary"], &serde_json::json!(summary));
        let shown: Vec<CaseResult> = serde_json::from_value(shown["cases"].clone()).unwrap();
        let plain = |text: &String| teachreplay_reports::explain::plain(text);
        let expected = report.cases.iter().map(|case| (plain(&case.id), case.verdict, case.message.as_ref().map(plain)));
        let found = shown.into_iter().map(|case| (case.id, case.verdict, case.message));
        prop_assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}
