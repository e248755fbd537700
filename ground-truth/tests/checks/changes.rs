//! The `changes` check, on a database and on a single file.

use std::io::Write;

use crate::desk::{Desk, load};
use crate::sqlite::{database, far};

/// `held`, `broken` or `error`, and what was said.
fn judged(entries: &str, mut before: Desk, mut after: Desk) -> (&'static str, String) {
    match after.judge(&load(&format!("changes = 'f'; {entries}")).unwrap(), &mut before) {
        Ok(finding) => (if finding.held { "held" } else { "broken" }, finding.found),
        Err(trouble) => ("error", trouble.to_string()),
    }
}

fn on_rows(seed: &str, edit: &str, entries: &str) -> (&'static str, String) {
    judged(entries, far(&database(seed)), far(&database(&format!("{seed}; {edit}"))))
}

#[test]
fn a_failure_lists_what_is_missing_and_what_is_extra() {
    let seed = "create table t (id integer primary key, name, paid, token); create table u (a);
                insert into t values (1, 'Ann', 0, null), (2, 'Bob', 5, null)";
    let edit =
        "update t set paid = 2 where id = 1; delete from t where id = 2; insert into t values (3, 'Cy', 0, 's3cret')";
    let right = "added.t = [{ name = 'Cy' }]; removed.t = [{ name = 'Bob' }]";
    let mut said = String::new();
    for (verdict, entries) in [
        ("held", format!("{right}; changed.t = [{{ where = {{ name = 'Ann' }}, to = {{ paid = {{ by = 2 }} }} }}]")),
        ("held", format!("{right}; ignore = ['t.paid']")),
        ("held", format!("{right}; exact = false")),
        ("held", "changed.t = []".into()),
        ("held", "removed.t = [{ name = 'Bob' }]; ignore = ['t.paid', 't:name=C*']".into()),
        ("broken", "added.t = [{ name = 'Cy' }]; ignore = ['t.paid', 't:name=C*']".into()),
        ("broken", right.into()),
        ("broken", "added.t = [{ name = '{{v}}' }]; removed.u = []".into()),
        ("broken", "added.t = [{ name = 'Cy' }, { name = 'Cy' }]; exact = false".into()),
        ("error", "added.tt = [{ name = 'Cy' }]".into()),
        ("error", "added.t = [{ nme = 'Cy' }]".into()),
    ] {
        let (found, words) = on_rows(seed, edit, &entries);
        assert_eq!(found, verdict, "{entries}: {words}");
        said += &format!("{entries}\n    {}\n", words.replace('\n', "\n    "));
    }
    insta::assert_snapshot!(said);
}

#[test]
fn of_a_long_entry_and_the_row_that_is_nearly_it_only_the_difference_is_shown() {
    let entry = "added.t = [{ a = 1, name = 'Ann', b = 2, c = 3, d = 4, e = 5, total = 7.5 }]";
    let (_, said) =
        on_rows("create table t (a, name, b, c, d, e, total)", "insert into t values (1, 'Ann', 2, 3, 4, 5, 0)", entry);
    let lines =
        [r#"missing: added t { name = "Ann", total = 7.5, … }"#, r#"extra:   added t { name = "Ann", total = 0, … }"#];
    assert_eq!(said, lines.join("\n"));
}

#[test]
fn a_column_that_is_dropped_takes_its_values_along() {
    let seed = "create table t (id integer primary key, color); insert into t values (1, 'red')";
    let verdicts = ["removed.'t.color' = []", "exact = true"].map(|it| on_rows(seed, "alter table t drop color", it).0);
    assert_eq!(verdicts, ["held", "broken"]);
}

#[test]
fn too_many_rows_are_an_error_unless_their_table_is_ignored() {
    let edit =
        "with recursive n(i) as (select 1 union all select i + 1 from n limit 20001) insert into t select i from n";
    let verdicts =
        ["exact = true", "ignore = ['t']", "changed.t = []"].map(|it| on_rows("create table t (a)", edit, it).0);
    assert_eq!(verdicts, ["error", "held", "held"]);
}

#[test]
fn a_file_has_gained_its_texts_and_no_other_record() {
    let packed = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let list = r#"{"seen": 1, "all": [{"id": 1, "name": "Ann"}]}"#;
    let longer = list.replace("}]", r#"}, {"id": 2, "name": "O\u0027Neil"}]"#);
    for (verdict, before, after, entries) in [
        ("held", "Ann\n", "Ann\r\nO'Neil\r\n".into(), "added.f = ['{{v}}']"),
        ("broken", "O'Neil\n", "O'Neil\nBob\n".into(), "added.f = ['{{v}}']"),
        ("broken", "", "O'Neil\nO'Neil\n".into(), "added.f = ['{{v}}']"),
        ("held", "", "O'Neil\nO'Neil\n".into(), "added.f = [{ text = '{{v}}', times = 2 }]"),
        ("broken", "Ann\nBob\nCy\n", "Bob\nCy\nO'Neil\n".into(), "added.f = ['{{v}}']"),
        ("broken", "", "-12\n".into(), "added.f = ['12']"),
        ("broken", r#"[{"type":"u","name":"Bob"}]"#, r#"[{"type":"u","name":"Ann"}]"#.into(), "added.f = ['Ann']"),
        ("broken", "\0\r\n", "\0\n".into(), "exact = true"),
        ("held", list, longer.clone(), "added.f = ['{{v}}']"),
        ("broken", list, longer.replace("Ann", "Al"), "added.f = ['{{v}}']"),
        ("broken", list, longer.replacen('1', "2", 1), "added.f = ['{{v}}']"),
        ("held", list, longer.replacen('1', "2", 1), "added.f = ['{{v}}']; ignore = ['f:/seen']"),
    ] {
        for stored in [|text: &str| text.as_bytes().to_vec(), packed] {
            let [old, new] = [before, &after].map(|text| Desk::with(Some(&stored(text))));
            let (found, words) = judged(entries, old, new);
            assert_eq!(found, verdict, "{after} by {entries}: {words}");
        }
    }
}

type Row = [u8; 3];

/// One row's way, as a check says it.
#[derive(Clone, Debug)]
enum Edit {
    Added(Row),
    Removed(Row),
    Changed(Row, Row),
}

fn check_for(edits: &[Edit]) -> String {
    let cells = |[id, a, b]: &Row| format!("{{ id = {id}, a = {a}, b = 'v{b}' }}");
    let mut lists = [("added", Vec::new()), ("removed", Vec::new()), ("changed", Vec::new())];
    for edit in edits {
        match edit {
            Edit::Added(row) => lists[0].1.push(cells(row)),
            Edit::Removed(row) => lists[1].1.push(cells(row)),
            Edit::Changed(old, new) => lists[2].1.push(format!("{{ where = {}, to = {} }}", cells(old), cells(new))),
        }
    }
    let listed = lists.iter().filter(|(_, rows)| !rows.is_empty());
    listed.map(|(kind, rows)| format!("{kind}.t = [{}]; ", rows.join(", "))).collect()
}

/// Gives a table's rows before and after, and the edits between them. Without a key, rows come twice too.
fn random_edits(random: &mut fastrand::Rng, has_key: bool) -> (Vec<Row>, Vec<Row>, Vec<Edit>) {
    let (mut before, mut after, mut edits) = (Vec::new(), Vec::new(), Vec::new());
    for id in 0..random.u8(0..12) {
        let row = [id, random.u8(0..3), random.u8(0..3)];
        let other = [id, (row[1] + random.u8(1..3)) % 3, random.u8(0..3)];
        let way = random.u8(0..6);
        for _ in 0..if has_key { 1 } else { random.u8(1..3) } {
            before.extend((way != 0).then_some(row));
            after.extend((way != 1).then_some(if way == 2 { other } else { row }));
            edits.extend(
                [Edit::Added(row), Edit::Removed(row), Edit::Changed(row, other)].get(usize::from(way)).cloned(),
            );
        }
    }
    random.shuffle(&mut after);
    (before, after, edits)
}

#[test]
fn for_random_tables_and_edits_it_holds_for_the_true_difference_and_for_no_other() {
    for seed in 0..120 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let has_key = random.bool();
        let (before, after, edits) = random_edits(random, has_key);
        let [before, after] = [before, after].map(|rows| {
            let inserts: String =
                rows.iter().map(|[id, a, b]| format!("insert into t values ({id}, {a}, 'v{b}');")).collect();
            database(&format!(
                "begin; create table t (id {}, a, b); {inserts} commit",
                if has_key { "primary key" } else { "" }
            ))
        });
        let verdict = |edits: &[Edit]| judged(&check_for(edits), far(&before), far(&after));
        assert_eq!(verdict(&edits).0, "held", "seed {seed}: {edits:?}: {}", verdict(&edits).1);

        let mut others = vec![[&edits[..], &[Edit::Added([99, 0, 0])]].concat()];
        if let Some(at) = (!edits.is_empty()).then(|| random.usize(..edits.len())) {
            let altered = match edits[at].clone() {
                Edit::Added([id, a, b]) => [Edit::Added([id, a, b + 3]), Edit::Removed([id, a, b])],
                Edit::Removed([id, a, b]) => [Edit::Removed([id, a + 3, b]), Edit::Added([id, a, b])],
                Edit::Changed(old, new) => [Edit::Changed(old, [new[0], new[1], 3]), Edit::Changed(new, old)],
            };
            let in_place = |own: &[Edit]| [&edits[..at], own, &edits[at + 1..]].concat();
            others
                .extend([&[][..], &altered[..1], &altered[1..], &[edits[at].clone(), edits[at].clone()]].map(in_place));
        }
        for other in others {
            assert_eq!(verdict(&other).0, "broken", "seed {seed}: {other:?} for {edits:?}");
        }
    }
}
