//! What the checks of a case need beside its values.

use std::collections::BTreeSet;
use std::time::Duration;

use teachreplay_engine::computer::BrowserSettings;

/// What the checks of a case need beside its values.
#[derive(Clone)]
pub struct Settings {
    /// What a relative `http` is relative to, as the machine reaches it.
    pub app_url: Option<String>,
    /// For each command, query and request.
    pub timeout: Duration,
    /// Its `headers`, `basic_auth` and `insecure_tls` go with each request to the origin of `app_url`.
    pub browser: BrowserSettings,
    /// The names of the values that were written as numbers. A query binds those as numbers.
    pub numbers: BTreeSet<String>,
    /// The names of the skill's inputs, and of the values that its steps read.
    pub given: BTreeSet<String>,
    /// The names of the values that hold `{{unique}}`, and so were nowhere before the case.
    pub fresh: BTreeSet<String>,
    /// Whether a running app has taken the place of the one that would have written in the work folder.
    pub is_app_elsewhere: bool,
    /// What no finding may show, in whole or line by line.
    pub secrets: Vec<String>,
}

impl Settings {
    /// With no credentials, and with every value as text.
    pub fn new(app_url: Option<&str>, timeout: Duration) -> Self {
        Self {
            app_url: app_url.map(Into::into),
            timeout,
            browser: BrowserSettings::default(),
            numbers: BTreeSet::new(),
            given: BTreeSet::new(),
            fresh: BTreeSet::new(),
            is_app_elsewhere: false,
            secrets: Vec::new(),
        }
    }
}
