//! Arguments, progress and messages. Each command has a file.

mod builder;
mod completions;
mod convert;
mod count;
mod examples;
mod explain;
mod failure;
mod figures;
mod files;
mod generate;
mod interrupt;
mod layout;
mod man;
mod merge;
mod meter;
mod output;
mod parts;
mod sizes;
mod solve;
mod stats;
#[cfg(all(feature = "stress", unix))]
mod stress;
mod verify;
mod work;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use bitfall::{Backend, Error};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub(crate) use failure::Failure;

/// Solves Friends 4 Block and Block Game boards by the million.
#[derive(Debug, Parser)]
#[command(
    name = "bitfall",
    after_help = "Exit status: 0 when the job is done, 1 when something checked was wrong, 2 when the job could not be done in full."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    Solve(solve::Args),
    Convert(convert::Args),
    Verify(verify::Args),
    Explain(explain::Args),
    Gen(generate::Args),
    Stats(stats::Args),
    #[cfg(all(feature = "stress", unix))]
    Stress(Box<stress::Args>),
    Merge(merge::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Cli {
    /// Parses the process's arguments, or exits with the help, the version or a usage error.
    pub(crate) fn from_args() -> Self {
        let mut definition = Self::definition();
        // Defining every command's options takes longer than solving a small file, so only the help does.
        if std::env::args_os().nth(1).is_none_or(|name| definition.find_subcommand(name).is_none()) {
            definition.build();
        }
        Self::from_arg_matches(&definition.get_matches()).unwrap_or_else(|error| error.exit())
    }

    /// The commands and options, from which the help, the manual and the completions are made.
    fn definition() -> clap::Command {
        let version = format!("{} (back end: {})", env!("CARGO_PKG_VERSION"), Backend::best());
        Self::command().version(&*version.leak())
    }

    pub(crate) fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Solve(args) => solve::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Verify(args) => verify::run(&args),
            Command::Explain(args) => explain::run(args),
            Command::Gen(args) => generate::run(&args),
            Command::Stats(args) => stats::run(args),
            #[cfg(all(feature = "stress", unix))]
            Command::Stress(args) => stress::run(&args),
            Command::Completions(args) => completions::run(&args),
            Command::Man(args) => man::run(&args),
            Command::Merge(args) => merge::run(&args),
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
