//! `bitfall convert`.

use std::path::PathBuf;

use bitfall::Convert;
use bitfall::dataset::Folder;

use super::Failure;
use super::builder::Builder;
use super::files::{inputs, is_typed};
use super::layout::LayoutOptions;
use super::meter::Meter;
use super::output::{DropOptions, EXTENSIONS, OutputOptions};
use super::work::WorkOptions;

const EXAMPLES: &str = "\
Examples:
  bitfall convert data/friends.txt -o friends.bfb
  bitfall convert friends.bfb --format jsonl
  bitfall convert data/blocks.jsonl -o blocks.parquet
  bitfall convert data/blocks.jsonl -o blocks.csv.gz
  bitfall convert data/friends.jsonl -o boards.txt --answers answers.txt --drop id,rounds
  bitfall convert data/blocks.jsonl --layout kattis -o blockgame";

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
    #[arg(long, value_name = "FILE", conflicts_with = "layout")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    layout: LayoutOptions,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(Args { files, output, dropped, answers, layout, work }: Args) -> Result<(), Failure> {
    let meter = Meter::start("Converted", is_typed(&files), output.is_either_stdout(answers.as_deref()));
    let (job, inputs) = (work.job(&meter), inputs(&files));
    let result = if let Some(folder) = layout.folder(&output, &meter)? {
        job.convert_to_folder(inputs, folder.given(dropped.names(), Folder::drop_field))
    } else if layout.prompts {
        return Err(Failure::Usage("convert adds --prompts only with --layout huggingface".into()));
    } else {
        let unnamed =
            || Failure::Usage(format!("no format to convert to; give --format, or -o with {EXTENSIONS}"));
        let convert = Convert::to(output.output(), output.format()?.ok_or_else(unnamed)?)
            .given(output.second_output(answers.as_deref())?, Convert::answers_to)
            .given(dropped.names(), Convert::drop_field);
        job.convert(inputs, convert)
    };
    meter.finish(result, answers.is_none())
}
