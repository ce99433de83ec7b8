//! `bitfall stress`.

mod args;
mod parts;
mod screen;
mod words;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Once};

use bitfall::Shard;
use bitfall::stress::{Findings, Report, Solution, StressError, Verdict};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

pub(super) use args::Args;
pub(super) use parts::merge;
use screen::Screen;

use super::Failure;
use super::failure::{note, show};
use super::meter::Meter;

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
    let (stop, signal) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let screen = Screen::new(args, solutions, shard, &stop);
    let listening = Once::new();
    let stress = args.stress()?.stop_when(&stop).on_event(|event| {
        // Until something has started, a signal can simply end the process, even one that waits for input.
        listening.call_once(|| listen(&stop, &signal));
        screen.show(event);
    });
    let unseen = Meter::start("Read", true, true);
    let findings = args.work.job(&unseen).shard(shard).stress(solutions, stress);
    let printed = screen.close();
    if let Ok(number @ 1..) = i32::try_from(signal.load(Ordering::Relaxed)) {
        // Dying of the signal tells a shell's loop to end too.
        let _ = low_level::emulate_default_handler(number);
    }
    printed?;
    let Findings { reports, suites, .. } = findings.map_err(refusal)?;
    screen.sum_up(&reports, &suites);
    Ok(reports)
}

/// Has Ctrl-C stop the job, so that the cleaning up happens before the exit and not just after it.
/// A second one ends the process at once.
fn listen(stop: &Arc<AtomicBool>, signal: &Arc<AtomicUsize>) {
    for number in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(number, stop.clone());
        let _ = flag::register_usize(number, signal.clone(), number.unsigned_abs() as usize);
        let _ = flag::register(number, stop.clone());
    }
}

fn solutions(args: &Args) -> Result<Vec<Solution>, Failure> {
    let mut solutions = Vec::new();
    for path in &args.solutions {
        if !path.is_dir() {
            solutions.push(Solution::file(path));
            continue;
        }
        let listing = Solution::list(path).map_err(Failure::Job)?;
        if listing.solutions.is_empty() {
            return Err(Failure::Usage(format!(
                "{} holds no Python, Java, C++ or JavaScript file",
                path.display()
            )));
        }
        note_others(&listing.others);
        solutions.extend(listing.solutions);
    }
    solutions.extend(args.cmd.iter().map(|line| Solution::command(line, args.allow_read.clone())));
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
        error => {
            show(&error.to_string(), hint(&error).map(|hint| ("hint:".into(), hint.into())));
            Failure::Reported
        }
    }
}

fn hint(error: &StressError) -> Option<&'static str> {
    match error {
        StressError::NoIsolation(_) => Some("--trust runs them without it, with all of your own powers"),
        StressError::OutOfBounds { .. } => {
            Some("--rows, --cols, --tiles, --side and --pieces set other sizes")
        }
        StressError::UnknownLanguage { .. } => Some("--cmd 'COMMAND' --puzzle NAME tests any program"),
        StressError::Command(_) => {
            Some("a command can read only the files that it names, and those of --allow-read")
        }
        StressError::Scratch(_) | StressError::Start { .. } => {
            Some("TMPDIR chooses the temporary folder, which must allow programs to run")
        }
        _ => None,
    }
}
