use crate::desk::{Desk, load};

/// Whether a check with `within = "1s"` held, and at which millisecond that was decided.
fn watch(entries: &str, before: &str, timetable: &[(u64, &str)]) -> (bool, u128) {
    let timetable = timetable.iter().map(|(from, text)| (*from, Some(text.as_bytes().into()))).collect();
    let mut desk = Desk { timetable, ..Desk::default() };
    let check = load(&format!("within = '1s'; {entries}")).unwrap();
    let finding = desk.judge(&check, &mut Desk::with(Some(before.as_bytes()))).unwrap();
    (finding.held, desk.now.as_millis())
}

#[test]
fn what_should_happen_is_waited_for() {
    assert_eq!(watch("file = 'f'; contains = 'new'", "", &[(0, "new")]), (true, 0));
    assert_eq!(watch("file = 'f'; contains = 'new'", "", &[(300, "new")]), (true, 355));
    assert_eq!(watch("file = 'f'; contains = 'new'", "", &[(1001, "new")]), (false, 1000));
}

#[test]
fn what_held_before_is_watched_all_the_time() {
    assert_eq!(watch("file = 'f'; contains = 'old'", "old", &[(0, "old")]), (true, 1000));
    assert_eq!(watch("file = 'f'; contains = 'old'", "old", &[(0, "old"), (300, ""), (500, "old")]), (false, 355));
}

#[test]
fn so_is_what_should_not_happen() {
    let full = "a\nx\n";
    for (entries, empty) in [
        ("file = 'f'; not_contains = 'x'", ""),
        ("file = 'f'; lines = 0", ""),
        ("file = 'f'; csv.a = 'x'; count = 0", "a"),
    ] {
        assert_eq!(watch(entries, full, &[(0, empty), (900, full)]), (false, 1000), "{entries}");
    }
    assert_eq!(watch("file = 'f'; exists = false", full, &[(900, full)]), (false, 1000));
}

#[test]
fn a_check_that_waits_is_read_before_one_that_does_not() {
    let checks = ["file = 'f'; not_contains = 'bad'", "file = 'f'; contains = 'good'; within = '1s'"];
    let mut desk = Desk { timetable: vec![(0, Some(Vec::new())), (300, Some("good bad".into()))], ..Desk::default() };
    let findings = desk.judge_all(&checks.map(|it| load(it).unwrap()), &mut Desk::default()).unwrap();
    assert_eq!([findings[0].held, findings[1].held], [false, true]);
}
