//! The browsers that cases can run in.

/// A kind of browser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BrowserName {
    /// Chromium, or a browser that is built on it, such as Chrome or Edge.
    #[default]
    Chromium,
    /// Firefox as Mozilla and the distributions ship it.
    Firefox,
}

impl BrowserName {
    /// Every one.
    pub const ALL: [Self; 2] = [Self::Chromium, Self::Firefox];

    /// As a suite and `--browser` write it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }

    /// The oldest version that has all that the driver and the page scripts use.
    pub(crate) fn oldest_version(self) -> u32 {
        match self {
            Self::Chromium => 121,
            Self::Firefox => 153,
        }
    }
}

impl std::fmt::Display for BrowserName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Chromium => "Chromium",
            Self::Firefox => "Firefox",
        })
    }
}
