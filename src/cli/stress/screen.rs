//! Shows a stress test as it goes: results in the order given, and a progress bar under them.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use bitfall::shell::printable;
use bitfall::stress::{Event, Report, Solution, StressError, Suite, Verdict};
use bitfall::{Error, Shard};
use console::measure_text_width;
use indicatif::{HumanCount, ProgressBar};

use super::words::{self, Table};
use super::{Args, WHAT_A_COMMAND_READS, hint};
use crate::cli::explain::text_style;
use crate::cli::failure::note;
use crate::cli::figures::boards;
use crate::cli::meter::{WITHOUT_TOTAL, bar_style};
use crate::cli::{Failure, files, interrupt, print};

const WITH_TOTAL: &str = "{spinner:.cyan} {wide_bar:.cyan/blue} {human_pos}/{human_len} {msg}  {elapsed}";

/// One long name does not push the whole table aside.
const WIDEST_NAMES: usize = 60;

pub(super) struct Screen<'a> {
    args: &'a Args,
    solutions: &'a [Solution],
    started: Instant,
    bar: ProgressBar,
    /// `None` for one solution, which is told of in full.
    table: Option<Table>,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    /// How many solutions have been printed.
    printed: usize,
    /// Results that wait for earlier ones.
    early: BTreeMap<usize, String>,
    failure: Option<Failure>,
}

impl<'a> Screen<'a> {
    pub(super) fn new(args: &'a Args, all: &'a [Solution], shard: Shard) -> Self {
        let solutions = Solution::share(all, shard);
        let widths = solutions.iter().map(|solution| measure_text_width(&printable(&solution.name())));
        let table =
            (all.len() > 1).then(|| Table(widths.max().unwrap_or(0).clamp("Solution".len(), WIDEST_NAMES)));
        let is_typed = args.boards.boards.is_some() && files::is_typed(args.boards.boards.as_slice());
        let bar = if is_typed { ProgressBar::hidden() } else { ProgressBar::new(solutions.len() as u64) };
        let (template, message) =
            if table.is_some() { (WITH_TOTAL, "solutions") } else { (WITHOUT_TOTAL, "building") };
        let bar = bar.with_style(bar_style(template)).with_message(message);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { args, solutions, started: Instant::now(), bar, table, queue: Mutex::default() }
    }

    pub(super) fn show(&self, event: Event<'_>) {
        match event {
            Event::Progress { boards: done, total, .. } if self.table.is_none() && !self.bar.is_hidden() => {
                let of = total.map(|total| format!(" of {}", HumanCount(total))).unwrap_or_default();
                self.bar.set_message(format!("passed {}{of}", boards(done)));
            }
            Event::Failed { index, failure, .. } if self.table.is_none() => {
                self.bar.set_message("shrinking");
                let news = format!("First failure, on board {}: {}\n\n", index + 1, words::brief(failure));
                if self.args.json {
                    self.bar.println(news.trim_end());
                } else {
                    self.print(&mut self.queue.lock().expect("printing does not panic"), &news);
                }
            }
            Event::Finished { solution, report } => self.finish(solution, report),
            _ => {}
        }
    }

    fn finish(&self, place: usize, report: &Report) {
        self.bar.inc(1);
        let text = match (&self.table, &report.verdict) {
            _ if self.args.json => {
                serde_json::to_string(report).expect("a report has only strings for keys") + "\n"
            }
            (Some(table), _) => {
                format!("{}{}", if place == 0 { table.heading() } else { String::new() }, table.row(report))
            }
            (None, Ok(verdict)) => {
                let failure = report.counterexample.as_ref();
                let replay = failure.map(|it| self.args.replay(&self.solutions[place], &it.text()));
                words::story(report, *verdict, replay, text_style(true, None))
            }
            (None, Err(_)) => String::new(),
        };
        let mut queue = self.queue.lock().expect("printing does not panic");
        queue.early.insert(place, text);
        loop {
            let next = queue.printed;
            let Some(text) = queue.early.remove(&next) else { return };
            self.print(&mut queue, &text);
            queue.printed += 1;
        }
    }

    fn print(&self, queue: &mut Queue, text: &str) {
        if let Err(failure) = self.bar.suspend(|| print(text)) {
            queue.failure = Some(failure);
            interrupt::flag().store(true, Ordering::Relaxed);
        }
    }

    /// Clears the bar, and says whether everything could be printed.
    pub(super) fn close(&self) -> Result<(), Failure> {
        self.bar.finish_and_clear();
        self.queue.lock().expect("printing does not panic").failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn sum_up(&self, reports: &[Report], suites: &[Suite]) {
        for report in reports {
            let name = &report.solution;
            match &report.verdict {
                Err(error @ StressError::Job(Error::Read { .. })) => {
                    Failure::Usage(error.to_string()).report();
                }
                Err(error) => {
                    Failure::hinted(format!("{name}: {error}"), hint(error)).report();
                }
                Ok(_) if self.args.boards.time.is_some() && report.cases > 0 => {
                    note(&format!("{name}: --cases {} repeats this test", report.cases));
                }
                Ok(_) => {}
            }
        }
        match reports {
            [_] if self.args.json => {}
            [only] if only.keeps_state => {
                note("it did otherwise in a fresh process, so every board was given fresh state");
            }
            [only] if self.solutions[0].path().is_none() && only.output.contains("Permission denied") => {
                note(WHAT_A_COMMAND_READS);
            }
            _ => {}
        }
        for Suite { path, boards: count, solutions, .. } in suites {
            note(&format!(
                "{} holds {}, failing {solutions} of the solutions",
                path.display(),
                boards(*count as u64)
            ));
        }
        if reports.len() > 1 && io::stderr().is_terminal() {
            let passed =
                reports.iter().filter(|report| matches!(report.verdict, Ok(Verdict::Passed))).count();
            let more = if passed < reports.len() {
                "; name one by itself to see its failure played out"
            } else {
                ""
            };
            let (count, elapsed) = (reports.len(), self.started.elapsed());
            let _ = writeln!(io::stderr(), "{passed} of {count} solutions passed, in {elapsed:.1?}{more}");
        }
    }
}
