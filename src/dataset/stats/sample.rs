//! The boards on which pitfalls are tried: the distinct ones of lowest rank, which is a random
//! sample that does not depend on the order of arrival.

use std::convert::Infallible;

use super::Catch;
use crate::batch::pipeline::Pipeline;
use crate::dataset::fingerprints::FingerprintMap;
use crate::grid::{Grid, Size};
use crate::{Job, Puzzle};

const SAMPLE_LEN: usize = 10_000;

/// Boards are tried this many at a time, and a pitfall that has so many catches is tried no further.
const ROUND_LEN: usize = 1000;
const PLENTY: u64 = 100;

/// The boards that one thread takes at a time.
const CHUNK_LEN: usize = 25;

/// A hash table tells entries apart by the top seven bits, so the order must not rest on those.
#[inline]
fn rank(fingerprint: u64) -> u64 {
    fingerprint.rotate_left(7)
}

#[derive(Debug, Default)]
pub(super) struct Sample {
    /// Each board's size and padded cells.
    boards: FingerprintMap<(Size, Vec<u8>)>,
    /// The lowest rank that has been turned away.
    cutoff: Option<u64>,
}

impl Sample {
    #[inline]
    pub(super) fn wants(&self, fingerprint: u64) -> bool {
        self.cutoff.is_none_or(|cutoff| rank(fingerprint) < cutoff) && !self.boards.contains_key(&fingerprint)
    }

    pub(super) fn offer(&mut self, fingerprint: u64, grid: Grid<'_>) {
        if self.wants(fingerprint) {
            self.boards.insert(fingerprint, (grid.size, grid.to_padded()));
        }
        if self.boards.len() > SAMPLE_LEN + SAMPLE_LEN / 8 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.boards.len() > SAMPLE_LEN {
            let mut ranks: Vec<u64> = self.boards.keys().copied().map(rank).collect();
            let cutoff = *ranks.select_nth_unstable(SAMPLE_LEN).1;
            self.boards.retain(|&fingerprint, _| rank(fingerprint) < cutoff);
            self.cutoff = Some(cutoff);
        }
    }

    pub(super) fn try_pitfalls<P: Puzzle>(mut self, job: &Job<'_>) -> Vec<Catch> {
        self.trim();
        let mut boards: Vec<_> = self.boards.iter().collect();
        boards.sort_unstable_by_key(|&(&fingerprint, _)| rank(fingerprint));
        let grids: Vec<_> = boards.into_iter().map(|(_, (size, cells))| Grid::dense(*size, cells)).collect();
        let catch = |&pitfall| Catch { pitfall, caught: 0, tried: 0, is_sampled: false };
        let mut catches: Vec<_> = P::PITFALLS.iter().map(catch).collect();
        for round in grids.chunks(ROUND_LEN) {
            let open: Vec<usize> =
                (0..catches.len()).filter(|&pitfall| catches[pitfall].caught < PLENTY).collect();
            for &pitfall in &open {
                catches[pitfall].tried += round.len() as u64;
            }
            each_catch::<P>(job, round, &open, &mut |pitfall| catches[pitfall].caught += 1);
        }
        for catch in &mut catches {
            catch.is_sampled = self.cutoff.is_some() || catch.tried < grids.len() as u64;
        }
        catches
    }
}

/// Calls `count` with one of `pitfalls` for each board that catches it.
fn each_catch<P: Puzzle>(
    job: &Job<'_>,
    grids: &[Grid<'_>],
    pitfalls: &[usize],
    count: &mut (dyn FnMut(usize) + Send),
) {
    let mut chunks = grids.chunks(CHUNK_LEN).filter(|_| !pitfalls.is_empty());
    let Ok(()) = Pipeline {
        threads: job.threads,
        new_worker: &|| (),
        new_result: &Vec::new,
        next: &mut |(), _| Ok::<_, Infallible>(chunks.next()),
        work: &|(), grids, caught, _| {
            for sketch in grids.iter().map(|&grid| P::sketch(grid)) {
                let right = P::play(&sketch, None);
                caught.extend(pitfalls.iter().filter(|&&pitfall| P::play(&sketch, Some(pitfall)) != right));
            }
        },
        deliver: &mut |caught| {
            caught.drain(..).for_each(&mut *count);
            Ok(())
        },
    }
    .run();
}
