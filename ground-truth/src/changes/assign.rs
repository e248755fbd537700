//! Gives each entry a row or a file of its own, wherever that can be done.

/// For each entry, the candidate that it is given. Earlier candidates are given out first.
pub(super) fn assign(entries: usize, candidates: usize, fits: impl Fn(usize, usize) -> bool) -> Vec<Option<usize>> {
    let mut given = vec![None; entries];
    let mut free = entries;
    for candidate in 0..candidates {
        if free > 0 && place(candidate, &mut given, &mut vec![false; entries], &fits) {
            free -= 1;
        }
    }
    given
}

/// Finds an entry for `candidate`. One that is taken will do, if its own candidate finds another.
fn place(
    candidate: usize,
    given: &mut [Option<usize>],
    tried: &mut [bool],
    fits: &impl Fn(usize, usize) -> bool,
) -> bool {
    if let Some(entry) = (0..given.len()).find(|&entry| given[entry].is_none() && fits(entry, candidate)) {
        given[entry] = Some(candidate);
        return true;
    }
    for entry in 0..given.len() {
        let Some(other) = given[entry].filter(|_| !tried[entry] && fits(entry, candidate)) else { continue };
        tried[entry] = true;
        if place(other, given, tried, fits) {
            given[entry] = Some(candidate);
            return true;
        }
    }
    false
}
