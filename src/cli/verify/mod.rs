//! `bitfall verify`.

mod args;
mod report;
mod table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bitfall::parts::{Content, Done, Finished, Ticket};
use bitfall::verify::{Part, Report, Verdict, Verify, VerifyError};
use bitfall::{Format, Output, Shard, shell};
use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::failure::{self, Detail, Failure};
use super::files::{self, input, is_dash};
use super::meter::Meter;
use super::parts;
pub(super) use args::Args;
use args::Setup;
use report::Page;

/// The invalid boards that are shown. The rest are only counted.
const MAX_SHOWN: u64 = Part::MAX_INVALID as u64;

#[derive(Debug, Serialize, Deserialize)]
struct Kept {
    setup: Setup,
    part: Part,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let paths: Vec<PathBuf> = args.answers.iter().chain([&args.file]).cloned().collect();
    if paths.iter().filter(|path| is_dash(path)).count() > 1 {
        return Err(Failure::Usage("the boards and the claims cannot both come from standard input".into()));
    }
    let lists_on_stdout = args.output.as_deref().is_some_and(is_dash);
    let (meter, invalid) =
        (Meter::start("Checked", files::is_typed(&paths), lists_on_stdout), AtomicU64::new(0));
    let check = |shard: Shard, mismatches: Option<Output<'static>>| {
        let verify = args.settings().given(mismatches, Verify::mismatches_to).on_invalid(|board| {
            if invalid.fetch_add(1, Ordering::Relaxed) < MAX_SHOWN {
                meter.suspend(|| failure::report_invalid(board));
            }
        });
        let part = args.work.job(&meter).shard(shard).verify_part(input(&args.file), verify);
        part.map_err(|error| fail(error, args.answers.is_some()))
    };
    if let Some(folder) = args.output.as_deref().filter(|path| files::is_folder(path)) {
        if args.json {
            return Err(Failure::Usage("a job folder keeps the report; give --json to `merge`".into()));
        }
        let ticket = parts::with_inputs(Ticket::new(args.spelled(), Content::Verified), &paths)?;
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
        None | Some(Format::Jsonl | Format::Text) => Ok(Some(files::output(path))),
        Some(format) => {
            Err(Failure::Usage(format!("mismatches are written as JSON Lines, not as {format}; use .jsonl")))
        }
    }
}

fn fail(error: VerifyError, has_answers_file: bool) -> Failure {
    let hint = match &error {
        VerifyError::Ambiguous { field, .. } => Some(format!(
            "say which to check: --answer-field {}, or --answer-field answer",
            shell::visible_word(field)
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
        VerifyError::Job(error) => Failure::Job(error),
        VerifyError::BadRecord { line, ref row, .. } => {
            Failure::Detailed(error.to_string(), Detail::Line(Some(line), row.clone()))
        }
        _ => Failure::hinted(error.to_string(), hint),
    }
}
