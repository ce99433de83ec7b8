//! The options that say how a job works through its boards.

use bitfall::{Backend, Job, PuzzleKind};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};

use super::builder::Builder;
use super::meter::Meter;

#[derive(Debug, Args)]
#[command(next_help_heading = "Work")]
pub(super) struct WorkOptions {
    /// Read the boards as this puzzle [default: recognised from the content]
    #[arg(long, ignore_case = true)]
    puzzle: Option<PuzzleName>,
    #[command(flatten)]
    threads: ThreadOptions,
}

impl WorkOptions {
    /// The one of these options that results depend on, for a job's ticket.
    pub(super) fn spelled(&self) -> String {
        self.puzzle.map(|name| format!(" --puzzle {}", PuzzleKind::from(name))).unwrap_or_default()
    }

    pub(super) fn job<'a>(&self, meter: &'a Meter) -> Job<'a> {
        self.threads.job(meter).given(self.puzzle.map(PuzzleKind::from), Job::puzzle)
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Work")]
pub(super) struct ThreadOptions {
    /// Use N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Job::MAX_THREADS as u64))]
    threads: Option<u64>,
    /// Use this instruction set
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = backend_parser())]
    backend: Backend,
}

impl ThreadOptions {
    pub(super) fn job<'a>(&self, meter: &'a Meter) -> Job<'a> {
        meter.attach(Job::new().threads(self.threads.unwrap_or(0) as usize).backend(self.backend))
    }
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(["auto"].into_iter().chain(Backend::NAMES))
        .try_map(|name| name.parse::<Backend>())
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum PuzzleName {
    Friends,
    Blocks,
}

impl From<PuzzleName> for PuzzleKind {
    fn from(name: PuzzleName) -> Self {
        match name {
            PuzzleName::Friends => Self::Friends,
            PuzzleName::Blocks => Self::Blocks,
        }
    }
}
