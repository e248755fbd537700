//! The `teachreplay` command.

fn main() -> std::process::ExitCode {
    teachreplay::cli::main().into()
}
