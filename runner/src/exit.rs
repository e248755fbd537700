use teachreplay_reports::Report;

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
        match (counts.errors, counts.failed, counts.passed) {
            _ if report.interrupted => Self::Interrupted,
            (1.., ..) => Self::Errored,
            (_, 1.., _) => Self::Failed,
            (.., 0) => Self::NothingRan,
            _ => Self::Success,
        }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
