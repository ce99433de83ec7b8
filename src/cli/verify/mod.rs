//! `bitfall verify`.

mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bitfall::parts::{Content, Done, Finished, Ticket};
use bitfall::verify::{Part, Report, Verdict, Verify, VerifyError};
use bitfall::{Format, Input, Output, Shard, shell};
use serde::{Deserialize, Serialize};

use super::failure::{self, Failure};
use super::meter::Meter;
use super::options::{self, WorkOptions, is_dash};
use super::parts::{self, ShardOption};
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
const MAX_SHOWN: u64 = Part::MAX_INVALID as u64;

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
    #[command(flatten)]
    shard: ShardOption,
}

/// What a report says of how the check was made. A part keeps it for the merge.
#[derive(Debug, Serialize, Deserialize)]
struct Setup {
    file: String,
    answers: Option<String>,
    last_number: bool,
    reference: bool,
    /// The options that `explain` needs too.
    explain_options: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Kept {
    setup: Setup,
    part: Part,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let files: Vec<PathBuf> = args.answers.iter().chain([&args.file]).cloned().collect();
    if files.iter().filter(|file| is_dash(file)).count() > 1 {
        return Err(Failure::Usage("the boards and the claims cannot both come from standard input".into()));
    }
    let lists_on_stdout = args.output.as_deref().is_some_and(is_dash);
    let (meter, invalid) =
        (Meter::start("Checked", options::is_typed(&files), lists_on_stdout), AtomicU64::new(0));
    let check = |shard: Shard, mismatches: Option<Output<'static>>| {
        let verify =
            mismatches.into_iter().fold(args.settings(), Verify::mismatches_to).on_invalid(|board| {
                if invalid.fetch_add(1, Ordering::Relaxed) < MAX_SHOWN {
                    meter.suspend(|| failure::report_invalid(board));
                }
            });
        let part = args.work.job(&meter).shard(shard).verify_part(input(&args.file), verify);
        part.inspect_err(|_| meter.clear()).map_err(|error| fail(error, args.answers.is_some()))
    };
    if let Some(folder) = args.output.as_deref().filter(|path| parts::is_folder(path)) {
        if args.json {
            return Err(Failure::Usage("a job folder keeps the report; give --json to `merge`".into()));
        }
        let ticket = parts::with_inputs(Ticket::new(args.spelled(), Content::Verified), &files)?;
        // Each part would read all the claims of another file again.
        let suggested = args
            .work
            .job(&meter)
            .parts_for([input(&args.file)])
            .map(|parts| if args.answers.is_some() { 1 } else { parts });
        return args.shard.run_in(folder, ticket, suggested, &meter, |shard, file| {
            let part = check(shard, Some(Output::path(file)))?;
            Ok(Done::with_report(
                part.report.checked,
                status(part.verdict()),
                &Kept { setup: args.setup(), part },
            ))
        });
    }
    let shard = args.shard.shard();
    let part = check(shard, mismatches(args.output.as_deref())?)?;
    meter.clear();
    let page = Page { report: &part.report, setup: &args.setup(), shard, is_listed: args.output.is_some() };
    show(&page, args.json, lists_on_stdout)?;
    Failure::from_status(status(part.verdict()))
}

/// `bitfall merge` on the parts of a check.
pub(super) fn merge(folder: &Finished, output: Option<&Path>, json: bool) -> Result<(), Failure> {
    let (mut setups, parts): (Vec<_>, Vec<_>) =
        folder.reports()?.into_iter().map(|Kept { setup, part }| (setup, part)).unzip();
    let setup = &setups.swap_remove(0);
    Part::first_invalid(&parts).iter().for_each(failure::report_invalid);
    let report = &Report::merge(parts, folder, mismatches(output)?)
        .map_err(|error| fail(error, setup.answers.is_some()))?;
    show(
        &Page { report, setup, shard: Shard::WHOLE, is_listed: output.is_some() },
        json,
        output.is_some_and(is_dash),
    )?;
    Failure::from_status(status(report.verdict()))
}

fn show(page: &Page<'_>, json: bool, lists_on_stdout: bool) -> Result<(), Failure> {
    let text = if json {
        serde_json::to_string(page.report).expect("a report is plain data") + "\n"
    } else {
        page.to_string()
    };
    if !lists_on_stdout {
        return super::print(text);
    }
    // The exit status still tells how the check has ended.
    _ = io::stderr().write_all(text.as_bytes());
    Ok(())
}

fn status(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Right => 0,
        Verdict::Wrong => 1,
        Verdict::Incomplete => 2,
    }
}

/// The output for every mismatch.
fn mismatches(path: Option<&Path>) -> Result<Option<Output<'static>>, Failure> {
    let Some(path) = path else { return Ok(None) };
    match Format::from_path(path) {
        _ if is_dash(path) => Ok(Some(Output::stdout())),
        None | Some(Format::Jsonl | Format::Text) => Ok(Some(Output::path(path))),
        Some(format) => {
            Err(Failure::Usage(format!("mismatches are written as JSON Lines, not as {format}; use .jsonl")))
        }
    }
}

fn input(path: &Path) -> Input<'static> {
    if is_dash(path) { Input::stdin() } else { Input::path(path) }
}

impl Args {
    fn settings<'a>(&self) -> Verify<'a> {
        let verify = Verify::new()
            .last_number(self.last_number)
            .in_order(self.in_order)
            .by_reference(self.reference)
            .all_rounds(self.all_rounds);
        let verify = self.answers.as_deref().map(input).into_iter().fold(verify, Verify::answers);
        self.answer_field.iter().fold(verify, Verify::answer_field)
    }

    fn setup(&self) -> Setup {
        let name = |path: &PathBuf| path.display().to_string();
        let &Self { last_number, reference, .. } = self;
        let (file, answers) = (name(&self.file), self.answers.as_ref().map(name));
        Setup { file, answers, last_number, reference, explain_options: self.work.spelled() }
    }

    /// The options that a check's results depend on, for a job's ticket.
    fn spelled(&self) -> String {
        let flags = [
            (self.last_number, " --last-number"),
            (self.in_order, " --in-order"),
            (self.reference, " --reference"),
            (self.all_rounds, " --all-rounds"),
        ];
        let flags: String =
            flags.into_iter().filter_map(|(is_given, flag)| is_given.then_some(flag)).collect();
        let field = self.answer_field.as_ref().map(|field| format!(" --answer-field={}", shell::word(field)));
        format!("verify{}{flags}{}", field.unwrap_or_default(), self.work.spelled())
    }
}

fn fail(error: VerifyError, has_answers_file: bool) -> Failure {
    let hint = match &error {
        VerifyError::Ambiguous { field, .. } => Some(format!(
            "say which to check: --answer-field {}, or --answer-field answer",
            shell::word(field)
        )),
        VerifyError::NoClaims { .. } if !has_answers_file => Some(
            "--answers FILE takes them from another file, and --answer-field NAME from another field".into(),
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
