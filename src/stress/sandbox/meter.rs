//! Holds a running program to its limits, one case at a time.

use std::time::{Duration, Instant};

use super::usage::Usage;
use super::{Folder, MAX_TASKS};

/// What a scratch folder may hold.
pub(super) const MAX_SCRATCH_BYTES: u64 = 64 << 20;
const MAX_SCRATCH_ENTRIES: u64 = 1000;

/// What a program may print for one case.
const MAX_OUTPUT: u64 = 8 << 20;

const LONGEST_TICK: Duration = Duration::from_millis(20);

/// What one case may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::stress) struct Limits {
    pub(in crate::stress) processor: Duration,
    /// Time asleep or blocked. Waiting for a processor is not that, so a busy machine does no harm.
    pub(in crate::stress) idle: Duration,
    /// Resident bytes.
    pub(in crate::stress) memory: u64,
}

impl Limits {
    pub(in crate::stress) fn new(processor: Duration, memory: u64) -> Self {
        Self { processor, idle: processor.saturating_add(Duration::from_secs(3)), memory }
    }

    /// Ends a program that hides its processor time in children that nobody waits for.
    fn wall(self) -> Duration {
        self.processor.saturating_mul(100).saturating_add(Duration::from_secs(100))
    }
}

/// A limit that a program has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::stress) enum Breach {
    Processor,
    Idle,
    Memory,
    Output,
    Scratch,
    Tasks,
}

impl Breach {
    pub(in crate::stress) fn describe(self, limits: Limits) -> String {
        match self {
            Self::Processor => format!("was still running after {:?} of processor time", limits.processor),
            Self::Idle => format!("was still asleep or waiting after {:?}", limits.idle),
            Self::Memory => {
                format!("needed more than {} MiB of memory", limits.memory as f64 / f64::from(1 << 20))
            }
            Self::Output => format!("printed more than {} MiB", MAX_OUTPUT >> 20),
            Self::Scratch => {
                format!("wrote more than {} MiB or {MAX_SCRATCH_ENTRIES} files", MAX_SCRATCH_BYTES >> 20)
            }
            Self::Tasks => format!("started {MAX_TASKS} processes or threads"),
        }
    }
}

/// What the present case has taken.
#[derive(Clone, Copy, Default)]
struct Case {
    /// The program's processor time at the case's first sample. The case is spared what came before.
    start: Option<Duration>,
    idle: Duration,
    wall: Duration,
    output: u64,
}

pub(super) struct Meter {
    pid: u32,
    born: Instant,
    sampled: Instant,
    /// Never falls, though a sample can miss a child that is being waited for.
    processor: Duration,
    case: Case,
}

impl Meter {
    pub(super) fn new(pid: u32) -> Self {
        let now = Instant::now();
        let case = Case { start: Some(Duration::ZERO), ..Case::default() };
        Self { pid, born: now, sampled: now, processor: Duration::ZERO, case }
    }

    pub(super) fn begin_case(&mut self) {
        self.case = Case::default();
    }

    pub(super) fn count_output(&mut self, bytes: usize) {
        self.case.output += bytes as u64;
    }

    pub(super) fn until_sample(&self, limits: Limits) -> Duration {
        tick(limits).saturating_sub(self.sampled.elapsed())
    }

    /// Takes a sample if one is due.
    pub(super) fn check(&mut self, limits: Limits, scratch: &Folder) -> Option<Breach> {
        if self.case.output > MAX_OUTPUT {
            return Some(Breach::Output);
        }
        if !self.until_sample(limits).is_zero() {
            return None;
        }
        let usage = Usage::of(self.pid, self.born.elapsed());
        // However late the sample, it stands for one tick, so a suspended job is not held against anyone.
        self.case.wall += tick(limits);
        if !usage.is_busy && usage.processor <= self.processor {
            self.case.idle += tick(limits);
        }
        (self.sampled, self.processor) = (Instant::now(), self.processor.max(usage.processor));
        let used = self.processor.saturating_sub(*self.case.start.get_or_insert(self.processor));
        let breaches = [
            (usage.resident > limits.memory, Breach::Memory),
            (usage.tasks >= MAX_TASKS, Breach::Tasks),
            (is_overfull(scratch), Breach::Scratch),
            (used > limits.processor || self.case.wall > limits.wall(), Breach::Processor),
            (self.case.idle > limits.idle, Breach::Idle),
        ];
        breaches.into_iter().find_map(|(is_breached, breach)| is_breached.then_some(breach))
    }

    /// Looks for what came and went between samples. `peak` is that of processes which have ended.
    pub(super) fn audit(&self, limits: Limits, scratch: &Folder, peak: u64) -> Option<Breach> {
        if self.case.output > MAX_OUTPUT {
            Some(Breach::Output)
        } else if peak.max(Usage::of(self.pid, self.born.elapsed()).peak) > limits.memory {
            Some(Breach::Memory)
        } else {
            is_overfull(scratch).then_some(Breach::Scratch)
        }
    }
}

fn tick(limits: Limits) -> Duration {
    (limits.processor / 4).clamp(Duration::from_millis(2), LONGEST_TICK)
}

fn is_overfull(scratch: &Folder) -> bool {
    scratch.holds_more_than(MAX_SCRATCH_ENTRIES, MAX_SCRATCH_BYTES - 1)
}
