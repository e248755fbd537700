use std::time::Duration;

use crate::desk::{Desk, load};
use crate::judge_all;

const MEMBERS: &str =
    "create table t (name, price, note, paid); insert into t values ('O''Neil', 1.5, null, 1), ('10', 10, x'61', 0)";

pub fn database(script: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    rusqlite::Connection::open(file.path()).unwrap().execute_batch(script).unwrap();
    file
}

pub fn far(file: &tempfile::NamedTempFile) -> Desk {
    Desk::with(Some(&std::fs::read(file.path()).unwrap()))
}

fn numbers(count: usize) -> String {
    format!("with recursive n(i) as (select 1 union all select i + 1 from n limit {count}) select i from n")
}

#[test]
fn queries_are_judged_alike_here_and_on_a_copy() {
    let cases = [
        ("held", r#""select * from t"; rows = [["{{v}}", 1.50, "NULL", true], ["10", 10.0, "a", false]]; count = 2"#),
        ("broken", r#""select name from t"; rows = [["{{v}}"]]"#),
        ("broken", r#""select name from t"; rows = [["10"], ["{{v}}"]]"#),
        ("broken", r#""select name, paid from t limit 1"; rows = [["{{v}}"]]"#),
        ("broken", r#""select note from t limit 1"; rows = [[""]]"#),
        ("broken", r#""select 1"; rows = [[10]]"#),
        ("broken", r#""select 1"; rows = [[false]]"#),
        ("broken", r#""select name from t"; count = 1"#),
        (
            "held",
            r#""select typeof(?), ?, ?, typeof(?), typeof(?)"; params = ["1", true, false, 1, 1.5]; rows = [["text", 1, 0, "integer", "real"]]"#,
        ),
        (
            "held",
            r#""select 'it''s {{v}}, {{v}}' = ?, '-- {{dots}}', {{v}}"; params = ["it's O'Neil, O'Neil"]; rows = [[1, "-- ...", "{{v}}"]]"#,
        ),
        ("held", r#""select /* it's */ {{v}} -- it's\n, 'x' \"it's\", {{v}}"; rows = [["{{v}}", "x", "{{v}}"]]"#),
        ("error", r#"'select "{{v}}"'; count = 1"#),
        ("error", r#""select ?"; count = 1"#),
        ("error", r#""select 1"; params = [1]; count = 1"#),
        ("error", r#""delete from t"; count = 0"#),
        ("error", r#"'select 1 from t where "nmae" = ?'; params = ["Ann"]; count = 0"#),
        ("error", r#""select 1 from t where nmae = 1"; count = 0"#),
        ("error", r#""-- to do"; count = 0"#),
        ("held", r#""select ?, ?"; params = [1_000, 0x10]; rows = [[1000, 16]]"#),
        ("broken", r#""select 1 from later"; count = 0"#),
    ];
    let cases = cases.map(|(verdict, rest)| (verdict, format!("sqlite = 'f'; query = {rest}")));
    let cases: Vec<_> = cases.iter().map(|(verdict, entries)| (*verdict, entries.as_str())).collect();
    let file = database(MEMBERS);
    let said = judge_all(&cases, || Desk { local: Some(file.path().into()), ..Desk::default() });
    assert_eq!(judge_all(&cases, || far(&file)), said);
    insta::assert_snapshot!(said);
    for local in [None, Some(file.path().with_extension("absent"))] {
        let absent = || Desk { local: local.clone(), ..Desk::default() };
        assert!(
            judge_all(&[("broken", "sqlite = 'f'; query = 'select 1'; count = 0")], absent).contains("no such file")
        );
    }
}

#[test]
fn a_long_answer_is_counted_whole_and_shown_in_part() {
    let file = database(MEMBERS);
    for (count, more) in [(20, false), (21, true), (100_002, true)] {
        let check = format!("sqlite = 'f'; query = '{}'; count = 0", numbers(count));
        let said = judge_all(&[("broken", &check)], || far(&file));
        assert!(said.contains(&format!("| {count} rows: ")) && said.ends_with("and more\n") == more, "{said}");
    }
}

#[test]
fn unchanged_sees_another_cell_and_a_row_past_those_that_are_kept() {
    let many = |count| format!("create table t as {}", numbers(count));
    let check = load("sqlite = 'f'; query = 'select * from t'; unchanged = true").unwrap();
    for (before, after, same) in [
        (MEMBERS.into(), format!("{MEMBERS}; create table other (a)"), true),
        (MEMBERS.into(), MEMBERS.replace("1.5", "2.5"), false),
        (MEMBERS.replace("61", "ff"), MEMBERS.replace("61", "fe"), false),
        (MEMBERS.into(), MEMBERS.replace("null", "'NULL'"), false),
        (many(100_001), many(100_001) + "; update t set i = 0 where i = 100001", false),
        (many(100_000), many(100_001), false),
        (many(100_001), many(100_002), false),
    ] {
        assert_eq!(far(&database(&after)).judge(&check, &mut far(&database(&before))).unwrap().held, same, "{after}");
    }
}

#[test]
fn a_query_that_never_ends_is_an_error() {
    let file = database(MEMBERS);
    let check = format!("sqlite = 'f'; query = 'select count(*) from ({})'; count = 1", numbers(1 << 60));
    assert!(judge_all(&[("error", &check)], || far(&file)).contains("ran out of time"));
}

#[test]
fn what_is_no_regular_file_is_not_opened() {
    let folder = || Desk { local: Some(std::env::temp_dir()), ..Desk::default() };
    assert!(judge_all(&[("error", "sqlite = 'f'; query = 'select 1'; count = 1")], folder).contains("regular file"));
}

#[test]
fn a_copy_counts_once_the_database_has_stopped_changing() {
    let whole = std::fs::read(database(MEMBERS).path()).unwrap();
    for (verdict, writes) in [("held", 10), ("error", 1000)] {
        let torn = (0..writes).map(|at| (at, Some(at.to_string().into_bytes())));
        let timetable: Vec<_> = torn.chain([(writes, Some(whole.clone()))]).collect();
        let desk = || Desk { timetable: timetable.clone(), slowness: Duration::from_millis(1), ..Desk::default() };
        judge_all(&[(verdict, "sqlite = 'f'; query = 'select * from t'; count = 2")], desk);
    }
}
