//! What a dataset holds, found in one pass and in bounded memory.

mod counter;
mod duplicates;
mod histogram;
mod sample;

pub(super) use counter::{Counter, Counts};
pub use histogram::Histogram;

use crate::batch::feed::Feed;
use crate::batch::scan::Scan;
use crate::{Input, Job, Pitfall, PuzzleKind, Result};

/// What [`Job::stats`] finds. Answers and rounds are worked out, not read from the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// `None` if there are no boards.
    pub puzzle: Option<PuzzleKind>,
    /// The number of boards.
    pub boards: u64,
    /// The boards by their rows.
    pub rows: Histogram,
    /// The boards by their columns.
    pub cols: Histogram,
    /// The boards by their answer.
    pub answers: Histogram,
    /// The boards by their rounds.
    pub rounds: Histogram,
    /// The boards that repeat an earlier one, letters and ids included.
    pub duplicates: u64,
    /// Whether `duplicates` is an estimate, as it is past 2^20 distinct boards.
    pub duplicates_are_estimated: bool,
    /// Every known mistake in the puzzle, and how many boards expose it.
    pub pitfalls: Vec<Catch>,
}

/// How a dataset fares against one pitfall. Each distinct board counts once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Catch {
    /// The mistake.
    pub pitfall: Pitfall,
    /// The boards tried on which a solution with that mistake fails.
    pub caught: u64,
    /// The boards tried: all of them, or a random sample. A sample stops early once catches are
    /// plentiful, and otherwise has 10,000 boards.
    pub tried: u64,
    /// Whether some boards were not tried. A miss is then not certain; a catch always is.
    pub is_sampled: bool,
}

impl Job<'_> {
    /// Measures the boards of all inputs together. The [module](super) has an example.
    ///
    /// # Errors
    ///
    /// At the first invalid board, if the inputs hold both puzzles, and if one is unreadable or damaged.
    pub fn stats<'i>(&self, inputs: impl IntoIterator<Item: Into<Input<'i>>>) -> Result<Stats> {
        let counter = Counter::new(self.backend);
        Scan::new(self, inputs).run(&counter, |origin, counts| counter.absorb(origin, counts))?;
        Ok(counter.into_stats(self))
    }
}
