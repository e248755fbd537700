//! Checks on a machine in memory. Verdicts are asserted; what a finding says is in a snapshot.

mod changes;
mod desk;
mod loading;
mod sqlite;
mod tables;
mod text;
mod timing;

use desk::{Desk, load};

/// Asserts that each check comes to `held`, `broken` or `error`, and gives all that was said of them.
#[track_caller]
fn judge_all(cases: &[(&str, &str)], mut desk: impl FnMut() -> Desk) -> String {
    let mut said = String::new();
    for (verdict, entries) in cases {
        let (found, words) = match desk().judge(&load(entries).unwrap(), &mut desk()) {
            Ok(it) => {
                (if it.held { "held" } else { "broken" }, format!("{} | {} | {}", it.source, it.expected, it.found))
            }
            Err(trouble) => ("error", trouble.to_string()),
        };
        assert_eq!(found, *verdict, "{entries}: {words}");
        said += &format!("{entries}\n    {words}\n");
    }
    said
}

fn judge_on(content: &str, cases: &[(&str, &str)]) -> String {
    judge_all(cases, || Desk::with(Some(content.as_bytes())))
}
