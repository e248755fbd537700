//! Running each case in the browsers that `--browser` names.

use itertools::Itertools;
use teachreplay_real_computer::BrowserName;

use crate::Case;

/// Every case in each of `browsers`, or with none in that of its suite. With several, an id ends in `::firefox` and so on.
pub(crate) fn in_browsers(mut cases: Vec<Case>, browsers: &[BrowserName]) -> Vec<Case> {
    let distinct: Vec<BrowserName> = browsers.iter().copied().unique().collect();
    if let [] | [_] = distinct[..] {
        for case in &mut cases {
            case.browser = distinct.first().copied().unwrap_or(case.browser);
        }
        return cases;
    }
    let mut all = Vec::new();
    for case in &cases {
        for &browser in &distinct {
            all.push(Case { id: case.id_in(browser), browser, ..case.clone() });
        }
    }
    all
}

impl Case {
    /// Its id in a run that has several browsers.
    pub(crate) fn id_in(&self, browser: BrowserName) -> String {
        format!("{}::{}", self.id, browser.key())
    }
}
