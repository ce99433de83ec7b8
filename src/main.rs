//! The `bitfall` command.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::Cli::from_args().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(failure.status())
        }
    }
}
