//! Counts right and wrong claims by size and by rounds.

use super::report::{Report, Score, add_scores};
use crate::MAX_SIDE;
use crate::grid::Size;
use crate::strip::{BATCH_LEN, Boards};

/// The boards (low half) and the right claims (high half) of a class, so that one addition counts both.
/// A chunk has far too few boards for either half to overflow.
#[derive(Clone, Copy, Debug, Default)]
struct Counter(u64);

impl Counter {
    #[inline(always)]
    fn add(&mut self, boards: usize, right: u32) {
        self.0 += boards as u64 | u64::from(right) << 32;
    }

    /// Leaves it at zero.
    fn take(&mut self) -> Score {
        let both = std::mem::take(&mut self.0);
        Score { checked: (both as u32).into(), right: both >> 32 }
    }
}

/// The counts of part of an input.
#[derive(Debug)]
pub(super) struct Tally {
    by_size: Box<[[Counter; MAX_SIDE]; MAX_SIDE]>,
    /// A bit for each number of rows that has been counted.
    heights: u64,
    by_rounds: Vec<Counter>,
}

impl Default for Tally {
    fn default() -> Self {
        let by_size = vec![[Counter(0); MAX_SIDE]; MAX_SIDE].try_into().expect("the lengths agree");
        Self { by_size, heights: 0, by_rounds: Vec::new() }
    }
}

impl Tally {
    /// `is_right` has a byte for each board, and `right` is their sum.
    #[inline(always)]
    pub(super) fn count_sizes(&mut self, boards: &Boards<'_>, is_right: &[u8; BATCH_LEN], right: u32) {
        let mut heights = 0;
        let mut add = |size: Size, boards: usize, right: u32| {
            heights |= 1 << (size.rows() - 1);
            self.by_size[(size.rows() - 1) % MAX_SIDE][(size.cols() - 1) % MAX_SIDE].add(boards, right);
        };
        for strip in &boards.strips {
            let sizes = strip.sizes.iter().map(|&size| Size::from_bytes(size));
            let scattered = strip.places().map(|place| u32::from(is_right[place % BATCH_LEN]));
            match (strip.common_size(), strip.places.is_empty()) {
                (Some(size), true) => add(size, strip.len, right),
                (Some(size), false) if right as usize == boards.len => add(size, strip.len, strip.len as u32),
                (Some(size), false) => add(size, strip.len, scattered.sum()),
                (None, true) => sizes.zip(is_right).for_each(|(size, &right)| add(size, 1, right.into())),
                (None, false) => sizes.zip(scattered).for_each(|(size, right)| add(size, 1, right)),
            }
        }
        self.heights |= heights;
    }

    #[inline(always)]
    pub(super) fn count_rounds(&mut self, rounds: &[u16], is_right: &[u8; BATCH_LEN]) {
        let classes = rounds.iter().fold(0, |most, &rounds| rounds.max(most)) as usize + 1;
        self.by_rounds.resize(self.by_rounds.len().max(classes), Counter(0));
        for (&rounds, &right) in rounds.iter().zip(is_right) {
            self.by_rounds[usize::from(rounds)].add(1, right.into());
        }
    }
}

/// The counts of all that has been delivered. It is a plain table, since many sizes may come with every
/// chunk.
#[derive(Debug)]
pub(super) struct Totals {
    by_size: Vec<[Score; MAX_SIDE]>,
    by_rounds: Vec<Score>,
}

impl Totals {
    pub(super) fn new() -> Self {
        Self { by_size: vec![[Score::default(); MAX_SIDE]; MAX_SIDE], by_rounds: Vec::new() }
    }

    /// Leaves `tally` empty.
    pub(super) fn take_from(&mut self, tally: &mut Tally) {
        let add = |totals: &mut [Score], counters: &mut [Counter]| {
            totals.iter_mut().zip(counters).for_each(|(total, counter)| *total += counter.take());
        };
        let heights = std::mem::take(&mut tally.heights);
        for height in (0..MAX_SIDE).filter(|height| heights >> height & 1 == 1) {
            add(&mut self.by_size[height], &mut tally.by_size[height]);
        }
        self.by_rounds.resize(self.by_rounds.len().max(tally.by_rounds.len()), Score::default());
        add(&mut self.by_rounds, &mut tally.by_rounds);
    }

    pub(super) fn add_to(self, report: &mut Report) {
        for (rows, by_cols) in (1..).zip(self.by_size) {
            for (cols, score) in (1..).zip(by_cols).filter(|(_, score)| score.checked > 0) {
                report.by_size.entry(rows).or_default().insert(cols, score);
            }
        }
        add_scores(&mut report.by_rounds, (0..).zip(self.by_rounds).filter(|(_, score)| score.checked > 0));
    }
}
