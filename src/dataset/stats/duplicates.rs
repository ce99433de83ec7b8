//! Counts repeated boards: exactly while they fit, and then within a sample chosen by fingerprint.

use crate::dataset::fingerprints::FingerprintMap;

/// The most distinct boards that are remembered.
const CAPACITY: usize = 1 << 20;

/// Whether a fingerprint is among the one in `2^level` that are sampled. All copies of a board are,
/// or none. The bits used are the middle ones, which a hash table does not.
#[inline]
pub(super) fn is_sampled(fingerprint: u64, level: u32) -> bool {
    (fingerprint >> 24).trailing_zeros() >= level
}

#[derive(Debug)]
pub(super) struct Duplicates {
    copies: FingerprintMap<u64>,
    capacity: usize,
    pub(super) level: u32,
}

impl Default for Duplicates {
    fn default() -> Self {
        Self { copies: FingerprintMap::default(), capacity: CAPACITY, level: 0 }
    }
}

impl Duplicates {
    pub(super) fn add(&mut self, fingerprint: u64) {
        if is_sampled(fingerprint, self.level) {
            *self.copies.entry(fingerprint).or_default() += 1;
        }
        while self.copies.len() > self.capacity {
            self.level += 1;
            // Collecting, unlike `retain`, leaves no tombstones that would make the table grow.
            let kept: Vec<_> = self.copies.drain().filter(|&(it, _)| is_sampled(it, self.level)).collect();
            self.copies.extend(kept);
        }
    }

    /// The repeats among `boards` boards.
    ///
    /// Scaling up the sample's repeats is right when they are spread out, but misjudges one board
    /// with very many copies. The number of distinct boards does not, so it bounds the estimate.
    pub(super) fn count(&self, boards: u64) -> u64 {
        let sampled = self.copies.len() as u64;
        let repeats = self.copies.values().sum::<u64>() - sampled;
        if self.level == 0 {
            return repeats;
        }
        let four_deviations = 4 * sampled.isqrt();
        let if_distinct = |distinct: u64| boards.saturating_sub(distinct << self.level);
        (repeats << self.level).clamp(
            if_distinct(sampled + four_deviations),
            if_distinct(sampled.saturating_sub(four_deviations)),
        )
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    fn count(boards: impl Iterator<Item = u32>) -> (u64, bool) {
        let mut duplicates = Duplicates { capacity: 4096, ..Duplicates::default() };
        let boards = boards.map(|board| duplicates.add(xxh3_64(&board.to_le_bytes()))).count();
        (duplicates.count(boards as u64), duplicates.level > 0)
    }

    #[test]
    fn the_count_is_exact_up_to_the_capacity_and_close_beyond() {
        assert_eq!(count((0..4096).chain(0..100)), (100, false));
        assert_eq!(count(0..100_000), (0, true));
        let (spread, is_estimate) = count((0..100_000).chain(0..50_000));
        assert!(is_estimate && spread.abs_diff(50_000) < 5000, "{spread}");
        for board in 0..40 {
            let (heaped, _) = count((0..20_000).chain(std::iter::repeat_n(board, 20_000)));
            assert!(heaped.abs_diff(20_000) < 3000, "{heaped}");
        }
    }
}
