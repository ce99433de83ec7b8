//! Arguments, progress and messages. Each command has a file.

mod convert;
mod count;
mod explain;
mod failure;
mod generate;
mod layout;
mod meter;
mod options;
mod sizes;
mod solve;
mod stats;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use bitfall::{Backend, Error};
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
    Gen(generate::Args),
    Stats(stats::Args),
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
            Command::Gen(args) => generate::run(&args),
            Command::Stats(args) => stats::run(args),
        }
    }
}

/// Writes a report to standard output. A reader that has left (`| head`) is no failure.
fn print(report: impl Display) -> Result<(), Failure> {
    match io::stdout().write_all(report.to_string().as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Job(Error::Write { file: "<stdout>".into(), error }))
        }
        _ => Ok(()),
    }
}
