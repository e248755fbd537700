//! How far a share of passes can be trusted. The unit is the case: its repeats tend to pass or fail together.

/// So many standard deviations hold 95% of a normal distribution.
const Z: f64 = 1.96;

/// The runs of one case.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    passed: usize,
    runs: usize,
}

impl Tally {
    pub fn add(&mut self, passed: bool) {
        self.passed += usize::from(passed);
        self.runs += 1;
    }

    pub fn has_always_passed(&self) -> bool {
        self.passed == self.runs
    }
}

/// Wilson's 95% interval for the share of runs that pass. `None` if there are no runs.
pub(super) fn interval(cases: &[Tally]) -> Option<[f64; 2]> {
    let runs: usize = cases.iter().map(|case| case.runs).sum();
    if runs == 0 {
        return None;
    }
    let share = cases.iter().map(|case| case.passed).sum::<usize>() as f64 / runs as f64;
    let count = independent_runs(cases, share, runs as f64);
    let scale = 1.0 + Z * Z / count;
    let middle = (share + Z * Z / (2.0 * count)) / scale;
    let half = Z / scale * (share * (1.0 - share) / count + Z * Z / (4.0 * count * count)).sqrt();
    Some([(middle - half).clamp(0.0, share), (middle + half).clamp(share, 1.0)])
}

/// How many independent runs would tell as much: as many as there are cases where repeats always agree, and at most all.
fn independent_runs(cases: &[Tally], share: f64, runs: f64) -> f64 {
    let spread = share * (1.0 - share);
    if spread == 0.0 {
        return cases.len() as f64;
    }
    let squares: f64 = cases.iter().map(|case| (case.passed as f64 - share * case.runs as f64).powi(2)).sum();
    (spread * runs * runs / squares).clamp(cases.len() as f64, runs)
}

/// The sign test: how likely a split at least this uneven is, where each case is as likely to get better as worse.
pub(super) fn chance_of(better: usize, worse: usize) -> f64 {
    let count = (better + worse) as f64;
    // In logarithms, since the terms of a large count are too small for a float.
    let mut term = -count * 2f64.ln();
    let mut tail = term.exp();
    for taken in (1..=better.min(worse)).map(|taken| taken as f64) {
        term += ((count - taken + 1.0) / taken).ln();
        tail += term.exp();
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(cases: &[(usize, usize, usize)]) -> [f64; 2] {
        let each = cases.iter().flat_map(|&(count, passed, runs)| vec![Tally { passed, runs }; count]);
        interval(&Vec::from_iter(each)).unwrap().map(|end| (end * 1000.0).round() / 1000.0)
    }

    #[test]
    fn with_no_repeats_it_is_wilsons_interval() {
        assert_eq!(rounded(&[(8, 1, 1), (2, 0, 1)]), [0.490, 0.943]);
        assert_eq!(rounded(&[(10, 1, 1)]), [0.722, 1.0]);
        assert_eq!(rounded(&[(10, 0, 1)]), [0.0, 0.278]);
        assert_eq!(interval(&[]), None);
    }

    #[test]
    fn repeats_that_always_agree_add_nothing() {
        assert_eq!(rounded(&[(8, 50, 50), (2, 0, 50)]), [0.490, 0.943]);
        assert_eq!(rounded(&[(10, 50, 50)]), [0.722, 1.0]);
    }

    #[test]
    fn repeats_that_differ_alike_in_each_case_all_count() {
        assert_eq!(rounded(&[(10, 8, 10)]), [0.711, 0.867]);
    }

    #[test]
    fn the_sign_test_gives_the_binomial_tails() {
        let close = |found: f64, exact: f64| assert!((found - exact).abs() < 1e-9, "{found} is not {exact}");
        close(chance_of(6, 0), 2.0 / 64.0);
        close(chance_of(1, 9), 22.0 / 1024.0);
        close(chance_of(0, 0), 1.0);
        close(chance_of(3000, 3000), 1.0);
        assert!(chance_of(3200, 2800) < 1e-6);
    }
}
