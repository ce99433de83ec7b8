//! `bitfall solve`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use bitfall::{Format, Solve};

use super::failure::{self, Failure};
use super::meter::Meter;
use super::options::{self, DropOptions, OutputOptions, WorkOptions};

const EXAMPLES: &str = "\
Examples:
  bitfall solve data/friends.txt                    one answer a line
  printf '2 2\\nXX\\nXX\\n' | bitfall solve            from standard input
  bitfall solve data/blocks.txt -o solved.jsonl     whole records, with answers and rounds";

/// Print each board's answer, in input order
///
/// The puzzle and the format are recognised from the content. With any format but text,
/// whole records are written, with the right answers and rounds.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files of boards; none, or -, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    dropped: DropOptions,
    /// Write `invalid` for a bad board and go on; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(Args { files, output, dropped, keep_going, work }: Args) -> Result<(), Failure> {
    let meter = Meter::start("Solved", options::is_typed(&files), output.is_stdout());
    let saw_invalid = AtomicBool::new(false);
    let solve = Solve::to(output.output()).format(output.format()?.unwrap_or(Format::Text));
    let mut solve = dropped.names().fold(solve, Solve::drop_field);
    if keep_going {
        solve = solve.keep_going(|board| {
            saw_invalid.store(true, Ordering::Relaxed);
            meter.suspend(|| failure::report_invalid(board));
        });
    }
    let result = work.job(&meter).solve(options::inputs(&files), solve);
    meter.finish(result, true)?;
    if saw_invalid.into_inner() { Err(Failure::Reported) } else { Ok(()) }
}
