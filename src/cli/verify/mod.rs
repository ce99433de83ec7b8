//! `bitfall verify`.

mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bitfall::verify::{Verdict, Verify, VerifyError};
use bitfall::{Format, Input, Output, shell};

use super::failure::{self, Failure};
use super::meter::Meter;
use super::options::{self, WorkOptions, is_dash};
use report::Page;

const EXAMPLES: &str = "\
Examples:
  bitfall verify data/friends.jsonl                        the file's own answers
  bitfall verify boards.txt --answers out.txt              one claim a line, in order
  bitfall verify test.parquet --answers run.jsonl --answer-field output --last-number
                                                           a model's replies, joined by id

Exit status: 0 when every claim is right, 1 when one is wrong, missing or left over, and 2 when
the check could not be done in full.";

/// The invalid boards that are shown. The rest are only counted.
const MAX_SHOWN: u64 = 10;

/// Check claimed answers
///
/// The claims are the `answer` of each board, or come from another file. Records there that have an
/// `id` are joined to the boards by it, and any other claims go by their order.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent flags")]
pub(super) struct Args {
    /// A file of boards; none, or -, reads standard input
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Take the claims from this file: one a line, a JSON array, or records in any format
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The field or column with the claims; required if there is one such as `prediction` [default: answer]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    answer_field: Option<String>,
    /// Take the last number of free text, such as "The answer is 14."
    #[arg(long)]
    last_number: bool,
    /// Pair claims with boards by their order even if they have ids
    #[arg(long, requires = "answers")]
    in_order: bool,
    /// Use the slow, plain solver in place of the kernel, for a second opinion
    #[arg(long)]
    reference: bool,
    /// Count the rounds of every board of a large packed file, not of a sample
    #[arg(long)]
    all_rounds: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write every mismatch to OUT as JSON Lines; with -, the report goes to standard error
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    work: WorkOptions,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let files: Vec<PathBuf> = args.answers.iter().chain([&args.file]).cloned().collect();
    if files.iter().filter(|file| is_dash(file)).count() > 1 {
        return Err(Failure::Usage("the boards and the claims cannot both come from standard input".into()));
    }
    let lists_on_stdout = args.output.as_deref().is_some_and(is_dash);
    let (meter, invalid) =
        (Meter::start("Checked", options::is_typed(&files), lists_on_stdout), AtomicU64::new(0));
    let verify = args.settings()?.on_invalid(|board| {
        if invalid.fetch_add(1, Ordering::Relaxed) < MAX_SHOWN {
            meter.suspend(|| failure::report_invalid(board));
        }
    });
    let result = args.work.job(&meter).verify(input(&args.file), verify);
    meter.clear();
    let report = result.map_err(|error| args.fail(error))?;
    let text = if args.json {
        serde_json::to_string(&report).expect("a report is plain data") + "\n"
    } else {
        Page { report: &report, args }.to_string()
    };
    if lists_on_stdout {
        // The exit status still tells how the check has ended.
        _ = io::stderr().write_all(text.as_bytes());
    } else {
        super::print(text)?;
    }
    match report.verdict() {
        Verdict::Right => Ok(()),
        Verdict::Wrong => Err(Failure::Wrong),
        Verdict::Incomplete => Err(Failure::Reported),
    }
}

fn input(path: &Path) -> Input<'static> {
    if is_dash(path) { Input::stdin() } else { Input::path(path) }
}

impl Args {
    fn settings<'a>(&self) -> Result<Verify<'a>, Failure> {
        let verify = Verify::new()
            .last_number(self.last_number)
            .in_order(self.in_order)
            .by_reference(self.reference)
            .all_rounds(self.all_rounds);
        let verify = self.answers.as_deref().map(input).into_iter().fold(verify, Verify::answers);
        let verify = self.answer_field.iter().fold(verify, Verify::answer_field);
        let Some(path) = &self.output else { return Ok(verify) };
        match Format::from_path(path) {
            _ if is_dash(path) => Ok(verify.mismatches_to(Output::stdout())),
            None | Some(Format::Jsonl | Format::Text) => Ok(verify.mismatches_to(Output::path(path))),
            Some(format) => Err(Failure::Usage(format!(
                "mismatches are written as JSON Lines, not as {format}; use .jsonl"
            ))),
        }
    }

    fn fail(&self, error: VerifyError) -> Failure {
        let hint = match &error {
            VerifyError::Ambiguous { field, .. } => Some(format!(
                "say which to check: --answer-field {}, or --answer-field answer",
                shell::word(field)
            )),
            VerifyError::NoClaims { .. } if self.answers.is_none() => Some(
                "--answers FILE takes them from another file, and --answer-field NAME from another field"
                    .into(),
            ),
            VerifyError::NoClaims { field: Some(_), .. } => {
                Some("--answer-field NAME takes them from another field".into())
            }
            VerifyError::NoIds { .. } => Some("--in-order pairs them by their order".into()),
            _ => None,
        };
        match error {
            VerifyError::Job(error) => return Failure::Job(error),
            VerifyError::BadRecord { line, ref row, .. } => {
                failure::show(&error.to_string(), Some((format!("{line} |"), row.clone())));
            }
            _ => failure::show(&error.to_string(), hint.map(|hint| ("hint:".into(), hint))),
        }
        Failure::Reported
    }
}
