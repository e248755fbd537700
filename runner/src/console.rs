//! Printing, for the command line and the harness. Nobody may be reading any more, which is no reason to stop.

use std::io::Write;

use teachreplay_engine::Diagnostic;
use teachreplay_reports::explain;

use crate::Exit;

/// Prints a result, on standard output.
pub(crate) fn say(text: &str) {
    anstream::stdout().write_all(text.as_bytes()).ok();
}

/// Prints progress or a diagnostic, on standard error.
pub(crate) fn note(text: &str) {
    anstream::stderr().write_all(text.as_bytes()).ok();
}

/// Prints errors on standard error, and gives the status for bad usage.
pub(crate) fn refuse(errors: &[Diagnostic]) -> Exit {
    let explained: Vec<String> = errors.iter().map(explain::diagnostic).collect();
    note(&explained.join("\n"));
    Exit::Usage
}
