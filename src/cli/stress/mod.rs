//! `bitfall stress`.

mod args;
mod parts;
mod screen;
mod spelling;
mod units;
mod words;

use std::path::PathBuf;

use bitfall::Shard;
use bitfall::stress::{Findings, Report, Solution, StressError, Verdict};

pub(super) use args::Args;
pub(super) use parts::merge;
use screen::Screen;

use super::failure::note;
use super::meter::Meter;
use super::{Failure, interrupt};

const WHAT_A_COMMAND_READS: &str =
    "a command can read only the files that it names, and those of --allow-read";

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let solutions = solutions(args)?;
    match &args.output {
        Some(folder) => parts::run(args, &solutions, folder),
        None => Failure::from_status(status(&test(args, &solutions, args.shard.shard())?)),
    }
}

fn status(reports: &[Report]) -> u8 {
    let status =
        |report: &Report| report.verdict.as_ref().map_or(2, |&verdict| u8::from(verdict != Verdict::Passed));
    reports.iter().map(status).max().unwrap_or(0)
}

/// Runs one shard, and shows it as it goes.
fn test(args: &Args, solutions: &[Solution], shard: Shard) -> Result<Vec<Report>, Failure> {
    let screen = Screen::new(args, solutions, shard);
    let stress = args.stress()?.stop_when(interrupt::flag()).on_event(|event| {
        // Until something has started, a signal can simply end the process, even one that waits for input.
        interrupt::catch_with_kill();
        screen.show(event);
    });
    let hidden = Meter::hidden();
    let findings = args.work.job(&hidden).shard(shard).stress(solutions, stress);
    let printed = screen.close();
    interrupt::pass_on();
    printed?;
    let Findings { reports, suites, .. } = findings.map_err(refusal)?;
    screen.sum_up(&reports, &suites);
    Ok(reports)
}

fn solutions(args: &Args) -> Result<Vec<Solution>, Failure> {
    let mut solutions = Vec::new();
    for path in &args.solutions {
        if !path.is_dir() {
            solutions.push(Solution::file(path));
            continue;
        }
        let listing = Solution::list(path)?;
        if listing.solutions.is_empty() {
            return Err(Failure::Usage(format!(
                "{} holds no Python, Java, C++ or JavaScript file",
                path.display()
            )));
        }
        note_others(&listing.others);
        solutions.extend(listing.solutions);
    }
    solutions.extend(args.commands());
    Ok(solutions)
}

fn note_others(others: &[PathBuf]) {
    const NAMED: usize = 5;
    let mut names: Vec<_> = others.iter().take(NAMED).map(|path| path.display().to_string()).collect();
    names.extend((others.len() > NAMED).then(|| format!("and {} more", others.len() - NAMED)));
    if !names.is_empty() {
        note(&format!("not tested, being in no known language: {}", names.join(", ")));
    }
}

fn refusal(error: StressError) -> Failure {
    match error {
        StressError::Job(error) => Failure::Job(error),
        error => Failure::hinted(error.to_string(), hint(&error)),
    }
}

fn hint(error: &StressError) -> Option<&'static str> {
    match error {
        StressError::NoIsolation(_) => Some("--trust runs them without it, with all of your own powers"),
        StressError::OutOfBounds { .. } => {
            Some("--rows, --cols, --tiles, --side and --pieces set other sizes")
        }
        StressError::UnknownLanguage { .. } => Some("--cmd 'COMMAND' --puzzle NAME tests any program"),
        StressError::Command(_) => Some(WHAT_A_COMMAND_READS),
        StressError::Scratch(_) | StressError::Start { .. } => {
            Some("TMPDIR chooses the temporary folder, which must allow programs to run")
        }
        _ => None,
    }
}
