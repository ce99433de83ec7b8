//! The options of `bitfall verify`.

use std::path::PathBuf;

use bitfall::shell;
use bitfall::verify::Verify;
use serde::{Deserialize, Serialize};

use crate::cli::builder::Builder;
use crate::cli::files;
use crate::cli::parts::ShardOption;
use crate::cli::work::WorkOptions;

const EXAMPLES: &str = "\
Examples:
  bitfall verify data/friends.jsonl                        the file's own answers
  bitfall verify boards.txt --answers out.txt              one claim a line, in order
  bitfall verify test.parquet --answers run.jsonl --answer-field output --last-number
                                                           a model's replies, joined by id

Exit status: 0 when every claim is right, 1 when one is wrong, missing or left over, and 2 when
the check could not be done in full.";

/// Check claimed answers
///
/// The claims are the `answer` of each board, or come from another file. Records there that have an
/// `id` are joined to the boards by it, and any other claims go by their order.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent flags")]
pub(in crate::cli) struct Args {
    /// A file of boards; none, or -, reads standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub(super) file: PathBuf,
    /// Take the claims from this file: one a line, a JSON array, or records in any format
    #[arg(long, value_name = "FILE")]
    pub(super) answers: Option<PathBuf>,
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
    pub(super) json: bool,
    /// Write every mismatch to OUT as JSON Lines; with -, the report goes to standard error
    #[arg(short, long, value_name = "OUT")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) work: WorkOptions,
    #[command(flatten)]
    pub(super) shard: ShardOption,
}

/// What a report says of how the check was made. A part keeps it for the merge.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) file: String,
    pub(super) answers: Option<String>,
    pub(super) last_number: bool,
    pub(super) reference: bool,
    /// The options that `explain` needs too.
    pub(super) explain_options: String,
}

impl Args {
    pub(super) fn settings<'a>(&self) -> Verify<'a> {
        Verify::new()
            .last_number(self.last_number)
            .in_order(self.in_order)
            .by_reference(self.reference)
            .all_rounds(self.all_rounds)
            .given(self.answers.as_deref().map(files::input), Verify::answers)
            .given(&self.answer_field, Verify::answer_field)
    }

    pub(super) fn setup(&self) -> Setup {
        let name = |path: &PathBuf| path.display().to_string();
        let &Self { last_number, reference, .. } = self;
        let (file, answers) = (name(&self.file), self.answers.as_ref().map(name));
        Setup { file, answers, last_number, reference, explain_options: self.work.spelled() }
    }

    /// The options that a check's results depend on, for a job's ticket.
    pub(super) fn spelled(&self) -> String {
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
