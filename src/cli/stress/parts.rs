//! A stress test in a job folder, and its merge.

use std::path::Path;

use bitfall::parts::{Content, Done, Finished, Ticket};
use bitfall::stress::{Event, Part, ReportFormat, Solution};
use bitfall::{Shard, shell};
use clap::Parser;
use serde::{Deserialize, Serialize};

use super::screen::Screen;
use super::{Args, status, test};
use crate::cli::Failure;
use crate::cli::builder::Builder;
use crate::cli::files::is_folder;
use crate::cli::meter::Meter;
use crate::cli::parts::with_inputs;

/// The solutions in each part of a job that divides itself.
const PER_PART: usize = 16;

#[derive(Serialize, Deserialize)]
struct Kept {
    /// A merge shows the reports as these would have.
    arguments: Vec<String>,
    part: Part,
}

#[derive(Parser)]
struct Again {
    #[command(flatten)]
    args: Args,
}

pub(super) fn run(args: &Args, solutions: &[Solution], folder: &Path) -> Result<(), Failure> {
    if !is_folder(folder) {
        return Err(Failure::Usage("-o names a job folder, as DIR/; --report writes a file".into()));
    }
    let arguments = args.arguments(solutions);
    let command =
        arguments.iter().fold("stress".to_owned(), |command, word| command + " " + &shell::word(word));
    let mut ticket = Ticket::new(command, Content::Stressed)
        .given(solutions.iter().flat_map(Solution::files), Ticket::input)
        .given(args.allow_read.iter().filter(|path| path.is_file()), Ticket::input);
    if args.boards.boards.is_some() {
        ticket = with_inputs(ticket, args.boards.boards.as_slice())?;
    }
    let suggested = solutions.len().div_ceil(PER_PART) as u32;
    args.shard.run_in(folder, ticket, Ok(suggested), &Meter::hidden(), |shard, _| {
        let reports = test(args, solutions, shard)?;
        let kept = Kept { arguments: arguments.clone(), part: Part::new(&reports, solutions.len()) };
        Ok(Done::with_report(reports.iter().map(|report| report.cases).sum(), status(&reports), &kept))
    })
}

/// `bitfall merge` on the parts of a stress test. `output` is as for `--report`.
pub(in crate::cli) fn merge(folder: &Finished, output: Option<&Path>, json: bool) -> Result<(), Failure> {
    let refusal = |path: &Path| {
        Failure::Usage(format!("{}: a stress test's report is an .html or a .csv file", path.display()))
    };
    let format = output.map(|path| ReportFormat::from_path(path).ok_or_else(|| refusal(path))).transpose()?;
    let kept: Vec<Kept> = folder.reports()?;
    let again = Again::try_parse_from(std::iter::once(&"stress".into()).chain(&kept[0].arguments));
    let mut args = again
        .map_err(|error| Failure::Usage(format!("the job's options cannot be read: {}", error.kind())))?
        .args;
    args.json = json;
    let solutions: Vec<_> = args.solutions.iter().map(Solution::file).chain(args.commands()).collect();
    let reports = Part::merge(kept.into_iter().map(|kept| kept.part));
    format.zip(output).map(|(format, path)| format.save(&reports, path)).transpose()?;

    let screen = Screen::new(&args, &solutions, Shard::WHOLE);
    for (solution, report) in reports.iter().enumerate().take(solutions.len()) {
        screen.show(Event::Finished { solution, report });
    }
    screen.close()?;
    screen.sum_up(&reports, &[]);
    Failure::from_status(status(&reports))
}
