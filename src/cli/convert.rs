//! `bitfall convert`.

use std::path::PathBuf;

use bitfall::{Convert, Output};

use super::Failure;
use super::meter::Meter;
use super::options::{self, DropOptions, EXTENSIONS, OutputOptions, WorkOptions};

const EXAMPLES: &str = "\
Examples:
  bitfall convert data/friends.txt -o friends.bfb
  bitfall convert friends.bfb --format jsonl
  bitfall convert data/blocks.jsonl -o blocks.parquet
  bitfall convert data/blocks.jsonl -o blocks.csv.gz
  bitfall convert data/friends.jsonl -o boards.txt --answers answers.txt --drop id,rounds";

/// Write the same boards, and their fields, in another format
///
/// `id`, `answer` and `rounds` are copied as they are, never recomputed. A field that the new
/// format cannot hold stops the job until --drop names it.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files of boards, all of one puzzle; none, or -, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    dropped: DropOptions,
    /// Also write the boards' answers to FILE, one a line
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(Args { files, output, dropped, answers, work }: Args) -> Result<(), Failure> {
    let unnamed =
        || Failure::Usage(format!("no format to convert to; give --format, or -o with {EXTENSIONS}"));
    let convert = Convert::to(output.output(), output.format()?.ok_or_else(unnamed)?);
    let mut convert = dropped.names().fold(convert, Convert::drop_field);
    let answers_to_stdout = answers.as_deref().is_some_and(options::is_dash);
    if answers_to_stdout && output.is_stdout() {
        return Err(Failure::Usage("the boards and the answers cannot both go to standard output".into()));
    }
    if let Some(path) = &answers {
        convert = convert.answers_to(if answers_to_stdout { Output::stdout() } else { Output::path(path) });
    }
    let meter = Meter::start("Converted", options::is_typed(&files), output.is_stdout() || answers_to_stdout);
    let result = work.job(&meter).convert(options::inputs(&files), convert);
    meter.finish(result, answers.is_none())
}
