//! Words that a reader has to recognise, because a released type has no place for a typed reason. The code that writes
//! them and the code that reads them both take them from here.

/// In a failure's message: [`Reason::StillLoading`](crate::replay::Reason::StillLoading).
pub const STILL_LOADING: &str = "still loading";
/// In a failure's message: a command was ended at its timeout.
pub const COMMAND_ENDED: &str = "was ended after";
/// In a failure's message: [`Reason::WaitedOut`](crate::replay::Reason::WaitedOut).
pub const WAITED_OUT: &str = "waited out";
/// All of [`Finding::found`](crate::finding::Finding::found) where a check's file is missing.
pub const NO_FILE: &str = "no such file";
/// What a generated check expects of a source that could not be read before the replay either.
pub const FAILS_AS_BEFORE: &str = "fails as it did before the replay";
/// All of a report's `expected` for a case that should succeed.
pub const EXPECTS_SUCCESS: &str = "success";
/// What begins an entry of a skill's `risks` that is about one step. The step's number follows.
pub const RISK_OF_STEP: &str = "step ";
/// What begins the reason of a search that has tried all its guesses.
pub const NO_SAFE_FIX: &str = "no-safe-fix: ";
