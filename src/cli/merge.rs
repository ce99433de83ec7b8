//! `bitfall merge`.

use std::path::PathBuf;

use bitfall::parts::{Content, Finished, JobFolder, Merge};

use super::Failure;
use super::builder::Builder;
use super::meter::Meter;
use super::output::OutputOptions;
use super::work::ThreadOptions;

const EXAMPLES: &str = "\
Examples:
  bitfall merge set -o boards.bfb                         the dataset of `gen ... -o set/`
  bitfall merge set -o boards.txt --answers answers.txt
  bitfall merge check --json                              the report of `verify ... -o check/`";

/// Check the parts of a job folder, and join them
///
/// It writes what the undivided command would have written, and ends with that command's exit
/// status. If a part is missing or damaged, it names the parts to run again.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A folder that gen, solve, verify or stress has written with -o DIR/
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    output: OutputOptions,
    /// For gen: also write the answers to FILE, one a line
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// For verify and stress: print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    work: ThreadOptions,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let folder = JobFolder::read(&args.folder)?;
    args.output.path().map_or(Ok(()), |path| folder.protect_inputs(path))?;
    match folder.content() {
        Content::Verified | Content::Stressed
            if args.answers.is_some() || args.output.named_format().is_some() =>
        {
            Err(Failure::Usage("--answers and --format are for boards, and these parts hold reports".into()))
        }
        Content::Verified => super::verify::merge(&folder, args.output.as_given(), args.json),
        #[cfg(all(feature = "stress", unix))]
        Content::Stressed => super::stress::merge(&folder, args.output.path(), args.json),
        _ => merge_boards(&folder, args),
    }
}

fn merge_boards(folder: &Finished, Args { output, answers, json, work, .. }: &Args) -> Result<(), Failure> {
    if *json {
        return Err(Failure::Usage(format!(
            "--json is for reports, and these parts hold {}",
            folder.content()
        )));
    }
    let merge = Merge::to(output.output())
        .given(output.format_or(folder.content().format())?, Merge::format)
        .given(output.second_output(answers.as_deref())?, Merge::answers_to);
    let meter = Meter::start("Merged", false, output.is_either_stdout(answers.as_deref()));
    meter.finish(work.job(&meter).merge(folder, merge), answers.is_none())?;
    match folder.parts().map(|(done, _)| done.invalid).sum::<u64>() {
        0 => Ok(()),
        invalid => Err(Failure::Usage(format!(
            "the job went on past invalid boards ({invalid}); each part has reported its own"
        ))),
    }
}
