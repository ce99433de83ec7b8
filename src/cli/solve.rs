//! `bitfall solve`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use bitfall::parts::{Content, Ticket};
use bitfall::{Format, Output, Shard, Solve, shell};

use super::builder::Builder;
use super::failure::{self, Failure};
use super::files::{inputs, is_typed};
use super::meter::Meter;
use super::output::{DropOptions, OutputOptions};
use super::parts::{self, ShardOption};
use super::work::WorkOptions;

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
    #[command(flatten)]
    shard: ShardOption,
}

pub(super) fn run(Args { files, output, dropped, keep_going, work, shard }: Args) -> Result<(), Failure> {
    let meter = Meter::start("Solved", is_typed(&files), output.is_stdout());
    let saw_invalid = AtomicBool::new(false);
    let solve = |shard: Shard, output: Output<'static>, format: Format| {
        let mut solve = Solve::to(output).format(format).given(dropped.names(), Solve::drop_field);
        if keep_going {
            solve = solve.keep_going(|board| {
                saw_invalid.store(true, Ordering::Relaxed);
                meter.suspend(|| failure::report_invalid(board));
            });
        }
        work.job(&meter).shard(shard).solve(inputs(&files), solve)
    };
    if let Some(folder) = output.job_folder() {
        let format = output.named_format().unwrap_or(Format::Text);
        let drops: BTreeSet<_> =
            dropped.names().map(|name| format!(" --drop={}", shell::word(name))).collect();
        let (drops, puzzle) = (String::from_iter(drops), work.spelled());
        let flag = if keep_going { " --keep-going" } else { "" };
        let ticket =
            Ticket::new(format!("solve --format {format}{puzzle}{drops}{flag}"), Content::Solved(format));
        let ticket = parts::with_inputs(ticket, &files)?;
        let suggested = work.job(&meter).parts_for(inputs(&files));
        return shard.run_in(folder, ticket, suggested, &meter, |shard, file| {
            Ok(solve(shard, file.into(), format)?.into())
        });
    }
    meter.finish(solve(shard.shard(), output.output(), output.format()?.unwrap_or(Format::Text)), true)?;
    if saw_invalid.into_inner() { Err(Failure::Reported) } else { Ok(()) }
}
