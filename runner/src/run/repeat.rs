//! Running each case several times.

use teachreplay_engine::Diagnostic;

use crate::Case;

/// Every case `times` times. From the second on, its id ends in `#2` and so on.
pub(crate) fn repeated(cases: Vec<Case>, times: usize) -> Result<Vec<Case>, Diagnostic> {
    if cases.len().saturating_mul(times) > crate::suite::MAX_CASES {
        return Err(Diagnostic::new(format!("that many repeats give more than {} cases", crate::suite::MAX_CASES)));
    }
    let again = |case: Case| {
        (1..=times).map(move |round| Case {
            id: if round == 1 { case.id.clone() } else { format!("{} #{round}", case.id) },
            ..case.clone()
        })
    };
    Ok(if times == 1 { cases } else { cases.into_iter().flat_map(again).collect() })
}

/// The id that a repeat is of.
pub(crate) fn unrepeated(id: &str) -> &str {
    id.rsplit_once(" #").filter(|(_, round)| round.parse::<usize>().is_ok()).map_or(id, |(id, _)| id)
}
