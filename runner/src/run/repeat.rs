//! Running each case several times.

use teachreplay_engine::Diagnostic;

use crate::Case;
use crate::suite::MAX_CASES;

/// Every case `times` times. From the second on, its id ends in `#2` and so on.
pub(super) fn repeated(cases: Vec<Case>, times: usize) -> Result<Vec<Case>, Diagnostic> {
    if cases.len().saturating_mul(times) > MAX_CASES {
        return Err(Diagnostic::new(format!("that many repeats give more than {MAX_CASES} cases")));
    }
    if times == 1 {
        return Ok(cases);
    }
    let mut all = Vec::new();
    for case in cases {
        all.push(case.clone());
        for round in 2..=times {
            all.push(Case { id: format!("{} #{round}", case.id), ..case.clone() });
        }
    }
    Ok(all)
}
