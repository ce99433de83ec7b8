//! Arguments, progress and messages. Each command has a file.

mod convert;
mod explain;
mod failure;
mod meter;
mod options;
mod solve;

use bitfall::Backend;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::Failure;

/// Solves Friends 4 Block and Block Game boards by the million.
#[derive(Debug, Parser)]
#[command(
    name = "bitfall",
    after_help = "Exit status: 0 when the job is done, 2 when it could not be done in full."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Solve(solve::Args),
    Convert(convert::Args),
    Explain(explain::Args),
}

impl Cli {
    /// Parses the process's arguments, or exits with the help, the version or a usage error.
    pub(crate) fn from_args() -> Self {
        let version = format!("{} (back end: {})", env!("CARGO_PKG_VERSION"), Backend::best());
        let matches = Self::command().version(&*version.leak()).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub(crate) fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Solve(args) => solve::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Explain(args) => explain::run(args),
        }
    }
}
