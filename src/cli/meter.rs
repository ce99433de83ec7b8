//! The progress bar and the closing line. Both appear only on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bitfall::{Error, Job, Progress, Summary};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::figures::{boards, rate};
use super::{Failure, interrupt};

/// A job that ends sooner shows no bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(20);

/// The steps of the bar in each part of a job.
const PART_STEPS: u64 = 1 << 32;

const WITH_TOTAL: &str = "{wide_bar:.cyan/blue} {percent:>3}%  {msg}  {eta} left";
pub(super) const WITHOUT_TOTAL: &str = "{spinner:.cyan} {msg}  {elapsed}";

pub(super) struct Meter {
    verb: &'static str,
    started: Instant,
    is_typed: bool,
    /// False where the bar would be drawn over typed boards or printed results.
    has_room: bool,
    bar: OnceLock<ProgressBar>,
    part: Mutex<Part>,
    /// Whether the job has to end by itself after Ctrl-C, to remove what it has written.
    cleans_up: AtomicBool,
}

/// The running part of a job.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) parts_before: u64,
    pub(super) parts: u64,
    pub(super) boards_before: u64,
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
            part: Mutex::new(Part { parts_before: 0, parts: 1, boards_before: 0 }),
            cleans_up: false.into(),
        }
    }

    /// For a job that shows its progress in its own way.
    #[cfg(all(feature = "stress", unix))]
    pub(super) fn hidden() -> Self {
        let mut meter = Self::start("", false, false);
        meter.has_room = false;
        meter
    }

    /// A flag that Ctrl-C sets. The process then lasts as long as this meter does.
    pub(super) fn stop_flag(&self) -> Arc<AtomicBool> {
        // A job that waits for typing would not notice.
        if !self.is_typed {
            self.cleans_up.store(true, Ordering::Relaxed);
            interrupt::catch();
        }
        interrupt::flag().clone()
    }

    pub(super) fn attach<'a>(&'a self, job: Job<'a>) -> Job<'a> {
        if self.has_room { job.on_progress(|progress| self.update(progress)) } else { job }
    }

    /// Makes the bar run on through the parts of a job, and not start over with each.
    pub(super) fn start_part(&self, part: Part) {
        *self.part.lock().unwrap_or_else(PoisonError::into_inner) = part;
    }

    fn update(&self, Progress { done, total_bytes, steps, .. }: Progress) {
        if interrupt::flag().load(Ordering::Relaxed) && !self.cleans_up.load(Ordering::Relaxed) {
            self.close();
        }
        let elapsed = self.started.elapsed();
        if elapsed < DELAY {
            return;
        }
        let Part { parts_before, parts, boards_before } =
            *self.part.lock().unwrap_or_else(PoisonError::into_inner);
        let (taken, all) = steps.map_or((done.bytes, total_bytes), |(taken, all)| (taken, Some(all)));
        let of_part =
            all.map_or(0, |all| u128::from(taken) * u128::from(PART_STEPS) / u128::from(all.max(1)));
        let position = parts_before * PART_STEPS + of_part as u64;
        let bar = self.bar.get_or_init(|| {
            let bar = if all.is_some() {
                // Ctrl-C is not put off for a pipe: it ends the writer too, which would look like the job's end.
                interrupt::catch();
                ProgressBar::new(parts * PART_STEPS).with_style(bar_style(WITH_TOTAL))
            } else {
                ProgressBar::no_length().with_style(bar_style(WITHOUT_TOTAL))
            };
            bar.with_position(position).with_elapsed(elapsed)
        });
        let count = boards_before + done.boards;
        bar.set_message(format!("{}  {}", boards(count), rate(count, elapsed)));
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

    /// Clears the bar, and ends the process if it has been interrupted.
    fn close(&self) {
        self.clear();
        interrupt::pass_on();
    }

    /// Clears the bar and gives the closing line. If the job had only one output,
    /// a reader that has left (`| head`) is no failure.
    pub(super) fn finish(
        &self,
        result: bitfall::Result<Summary>,
        has_one_output: bool,
    ) -> Result<(), Failure> {
        self.close();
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

impl Drop for Meter {
    fn drop(&mut self) {
        self.close();
    }
}

pub(super) fn bar_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}
