//! The progress bar and the closing line. Both appear only on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bitfall::{Error, Job, Progress, Summary};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use super::Failure;

/// A job that ends sooner shows no bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(20);

/// The steps of the bar in each part of a job.
const PART_STEPS: u64 = 1 << 32;

const WITH_TOTAL: &str = "{wide_bar:.cyan/blue} {percent:>3}%  {msg}  {eta} left";
const WITHOUT_TOTAL: &str = "{spinner:.cyan} {msg}  {elapsed}";

pub(super) struct Meter {
    verb: &'static str,
    started: Instant,
    is_typed: bool,
    /// False where the bar would be drawn over typed boards or printed results.
    has_room: bool,
    bar: OnceLock<ProgressBar>,
    /// In a job of several parts: those before the running one, all of them, and the boards so far.
    parts: Mutex<(usize, usize, u64)>,
}

impl Meter {
    pub(super) fn start(verb: &'static str, is_typed: bool, writes_stdout: bool) -> Self {
        let has_room =
            io::stderr().is_terminal() && !is_typed && !(writes_stdout && io::stdout().is_terminal());
        Self {
            verb,
            started: Instant::now(),
            is_typed,
            has_room,
            bar: OnceLock::new(),
            parts: Mutex::new((0, 1, 0)),
        }
    }

    pub(super) fn attach<'a>(&'a self, job: Job<'a>) -> Job<'a> {
        if self.has_room { job.on_progress(|progress| self.update(progress)) } else { job }
    }

    /// Makes the bar run on through the parts of a job, and not start over with each.
    pub(super) fn start_part(&self, before: usize, parts: usize, boards_before: u64) {
        *self.parts.lock().unwrap_or_else(PoisonError::into_inner) = (before, parts, boards_before);
    }

    fn update(&self, Progress { mut done, total_bytes, steps, .. }: Progress) {
        let (before, parts, boards_before) = *self.parts.lock().unwrap_or_else(PoisonError::into_inner);
        let (position, end) = steps.map_or((done.bytes, total_bytes), |(taken, all)| (taken, Some(all)));
        let of_part =
            u128::from(position) * u128::from(PART_STEPS) / u128::from(end.unwrap_or(u64::MAX).max(1));
        let (position, end) =
            (before as u64 * PART_STEPS + of_part as u64, end.map(|_| parts as u64 * PART_STEPS));
        done.boards += boards_before;
        let elapsed = self.started.elapsed();
        if elapsed < DELAY {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let template = if end.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = end.map_or_else(ProgressBar::no_length, ProgressBar::new);
            bar.with_style(style)
                .with_position(position)
                .with_elapsed(elapsed)
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_message(format!("{}  {}", boards(done.boards), rate(done.boards, elapsed)));
        bar.set_position(position);
    }

    /// Takes the bar off the screen while `print` runs.
    pub(super) fn suspend(&self, print: impl FnOnce()) {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub(super) fn clear(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }

    /// Clears the bar and gives the closing line. If the job had only one output,
    /// a reader that has left (`| head`) is no failure.
    pub(super) fn finish(
        &self,
        result: bitfall::Result<Summary>,
        has_one_output: bool,
    ) -> Result<(), Failure> {
        self.clear();
        match result {
            Ok(summary) if io::stderr().is_terminal() => {
                _ = writeln!(io::stderr(), "{}", self.closing_line(summary));
            }
            Ok(_) => {}
            Err(Error::Write { error, .. })
                if error.kind() == io::ErrorKind::BrokenPipe && has_one_output => {}
            Err(error) => return Err(Failure::Job(error)),
        }
        Ok(())
    }

    fn closing_line(&self, summary: Summary) -> String {
        let elapsed = self.started.elapsed();
        let speed = format!(" in {elapsed:.1?} ({})", rate(summary.boards, elapsed));
        let invalid = format!("; {} invalid", HumanCount(summary.invalid));
        let (speed, invalid) =
            (if self.is_typed { "" } else { &speed }, if summary.invalid == 0 { "" } else { &invalid });
        format!("{} {}{speed}{invalid}", self.verb, boards(summary.boards))
    }
}

pub(super) fn boards(count: u64) -> String {
    format!("{} board{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

fn rate(boards: u64, elapsed: Duration) -> String {
    match boards as f64 / elapsed.as_secs_f64().max(1e-9) {
        rate if rate >= 1e6 => format!("{:.1}M boards/s", rate / 1e6),
        rate if rate >= 1e3 => format!("{:.1}k boards/s", rate / 1e3),
        rate => format!("{rate:.0} boards/s"),
    }
}
