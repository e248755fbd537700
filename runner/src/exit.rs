//! The exit status, and how it follows from a report.

use teachreplay_reports::Report;
use teachreplay_reports::combine::Comparison;

/// The exit status of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Every verdict is right.
    Success = 0,
    /// Some case failed.
    Failed = 1,
    /// Bad usage or a bad file: nothing ran.
    Usage = 2,
    /// Some case errored, or a report could not be written. It beats [`Self::Failed`].
    Errored = 3,
    /// No case ran.
    NothingRan = 4,
    /// Ended by a signal. Reports are written all the same.
    Interrupted = 130,
}

impl Exit {
    /// The status of a run.
    pub fn of(report: &Report) -> Self {
        let counts = &report.summary;
        if report.interrupted {
            Self::Interrupted
        } else if counts.errors > 0 {
            Self::Errored
        } else if counts.failed_replays() > 0 {
            Self::Failed
        } else if counts.passed_replays() == 0 {
            Self::NothingRan
        } else {
            Self::Success
        }
    }

    /// The status of a run that is judged against an `earlier` one.
    /// "Nothing got worse" is a pass only where both runs have something to show.
    pub(crate) fn of_comparison(
        comparison: &Comparison,
        report: &Report,
        earlier: &Report,
    ) -> Result<Self, Incomparable> {
        let own = Self::of(report);
        if matches!(own, Self::Interrupted | Self::NothingRan) {
            Ok(own)
        } else if comparison.is_worse() {
            Ok(Self::Failed)
        } else if earlier.summary.skipped == earlier.summary.cases {
            Err(Incomparable::NothingRanEarlier)
        } else if report.summary.passed + report.summary.failed == 0 {
            Err(Incomparable::AllErrored)
        } else {
            Ok(Self::Success)
        }
    }

    /// What this status becomes where a report that was asked for could not be written.
    pub(crate) fn with_report_lost(self) -> Self {
        if self == Self::Interrupted { self } else { Self::Errored }
    }
}

/// Why a comparison shows nothing.
#[derive(Clone, Copy)]
pub(crate) enum Incomparable {
    NothingRanEarlier,
    AllErrored,
}

impl Incomparable {
    pub fn exit(self) -> Exit {
        match self {
            Self::NothingRanEarlier => Exit::NothingRan,
            Self::AllErrored => Exit::Errored,
        }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
