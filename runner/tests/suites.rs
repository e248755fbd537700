//! The project's own suites, each case as a test.

fn main() -> std::process::ExitCode {
    teachreplay::harness([concat!(env!("CARGO_MANIFEST_DIR"), "/../suites")])
}
