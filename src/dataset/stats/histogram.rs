//! Counts of small numbers.

use crate::dataset::Span;

/// How many boards have each value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram {
    /// By value. The last is not zero.
    counts: Vec<u64>,
}

impl Histogram {
    /// Each value that occurs, in ascending order, and its boards.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u64)> {
        self.counts.iter().copied().enumerate().filter(|&(_, boards)| boards > 0)
    }

    /// The smallest value.
    #[must_use]
    pub fn min(&self) -> Option<usize> {
        self.iter().next().map(|(value, _)| value)
    }

    /// The largest value.
    #[must_use]
    pub fn max(&self) -> Option<usize> {
        self.counts.len().checked_sub(1)
    }

    /// The mean value.
    #[must_use]
    pub fn mean(&self) -> Option<f64> {
        let sum: f64 = self.iter().map(|(value, boards)| value as f64 * boards as f64).sum();
        self.max().map(|_| sum / self.counts.iter().sum::<u64>() as f64)
    }

    /// The commonest value, and its boards. Of several, it is the smallest.
    #[must_use]
    pub fn mode(&self) -> Option<(usize, u64)> {
        self.iter().min_by_key(|&(_, boards)| std::cmp::Reverse(boards))
    }

    /// The boards in ranges that run from the smallest value to the largest, for drawing. There
    /// are at most `most` of equal width, after one for zero alone if it occurs.
    #[must_use]
    pub fn bins(&self, most: usize) -> Vec<(Span, u64)> {
        let mut bins: Vec<_> =
            self.iter().take_while(|&(value, _)| value == 0).map(|(_, boards)| (0.into(), boards)).collect();
        if let Some((low, _)) = self.iter().nth(bins.len()) {
            let width = (self.counts.len() - low).div_ceil(most.max(1));
            let chunks = (low..).step_by(width).zip(self.counts[low..].chunks(width));
            bins.extend(
                chunks
                    .map(|(start, counts)| (Span::new(start, start + counts.len() - 1), counts.iter().sum())),
            );
        }
        bins
    }

    #[inline]
    pub(super) fn add(&mut self, value: usize, boards: u64) {
        if self.counts.len() <= value {
            self.counts.resize(value + 1, 0);
        }
        self.counts[value] += boards;
    }

    /// Moves the counts of `other` here.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        other.iter().for_each(|(value, boards)| self.add(value, boards));
        other.counts.clear();
    }
}
