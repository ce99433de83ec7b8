//! The stage that gathers statistics.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, RwLock};

use super::duplicates::{Duplicates, is_sampled};
use super::sample::Sample;
use super::{Histogram, Stats};
use crate::batch::stage::{Origin, Stage};
use crate::dataset::fingerprints;
use crate::format::fields::{Fields, Selection};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Backend, Job, Puzzle, PuzzleKind, Result};

const NO_PANIC: &str = "a panic ends the job";

pub(in crate::dataset) struct Counter {
    backend: Backend,
    sample: RwLock<Sample>,
    totals: Mutex<Totals>,
    /// A recent [`Duplicates::level`], which spares the ordered end most fingerprints.
    level: AtomicU32,
}

#[derive(Default)]
struct Totals {
    puzzle: Option<PuzzleKind>,
    histograms: [Histogram; 4],
    duplicates: Duplicates,
}

/// The statistics of a run of boards.
#[derive(Default)]
pub(in crate::dataset) struct Counts {
    /// Rows, columns, answers and rounds.
    histograms: [Histogram; 4],
    sampled: Vec<u64>,
    /// Those of the last batch.
    pub(in crate::dataset) fingerprints: Vec<u64>,
}

impl Counter {
    pub(in crate::dataset) fn new(backend: Backend) -> Self {
        Self { backend, sample: RwLock::default(), totals: Mutex::default(), level: AtomicU32::new(0) }
    }

    /// Adds a product to the totals, and leaves it empty.
    pub(in crate::dataset) fn absorb(&self, origin: Origin<'_>, counts: &mut Counts) -> Result<()> {
        let totals = &mut *self.totals.lock().expect(NO_PANIC);
        origin.expect(*totals.puzzle.get_or_insert(origin.puzzle))?;
        totals.histograms.iter_mut().zip(&mut counts.histograms).for_each(|(all, some)| all.absorb(some));
        counts.sampled.drain(..).for_each(|fingerprint| totals.duplicates.add(fingerprint));
        self.level.store(totals.duplicates.level, Ordering::Relaxed);
        Ok(())
    }

    pub(in crate::dataset) fn into_stats(self, job: &Job<'_>) -> Stats {
        let Totals { puzzle, histograms: [rows, cols, answers, rounds], duplicates } =
            self.totals.into_inner().expect(NO_PANIC);
        let (sample, boards) =
            (self.sample.into_inner().expect(NO_PANIC), rows.iter().map(|(_, boards)| boards).sum());
        Stats {
            puzzle,
            boards,
            rows,
            cols,
            answers,
            rounds,
            duplicates: duplicates.count(boards),
            duplicates_are_estimated: duplicates.level > 0,
            pitfalls: puzzle
                .map_or_else(Vec::new, |puzzle| with_puzzle!(puzzle, P => sample.try_pitfalls::<P>(job))),
        }
    }

    fn offer_to_sample<P: Puzzle>(&self, boards: &Boards<'_>, fingerprints: &[u64]) {
        let sample = self.sample.read().expect(NO_PANIC);
        let wanted: Vec<bool> = fingerprints.iter().map(|&fingerprint| sample.wants(fingerprint)).collect();
        drop(sample);
        if wanted.contains(&true) {
            boards.for_each_grid::<P>(self.backend, &mut |place| wanted[place], &mut |place, grid| {
                self.sample.write().expect(NO_PANIC).offer(fingerprints[place], grid);
            });
        }
    }
}

impl Stage for Counter {
    type Product = Counts;

    fn selection(&self) -> &Selection {
        Selection::nothing()
    }

    fn needs_canonical(&self) -> bool {
        true
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        _: &mut Fields,
        counts: &mut Counts,
    ) {
        let Counts { histograms: [rows, cols, answers, rounds], sampled, fingerprints } = counts;
        for strip in &boards.strips {
            let boards = (strip.len / strip.sizes.len()) as u64;
            for size in (0..strip.sizes.len()).map(|board| strip.size(board)) {
                rows.add(size.rows(), boards);
                cols.add(size.cols(), boards);
            }
        }
        for outcome in solver.outcomes::<P>(boards) {
            answers.add(outcome.answer.into(), 1);
            rounds.add(outcome.rounds.into(), 1);
        }
        fingerprints.clear();
        fingerprints::append::<P>(boards, fingerprints);
        let level = self.level.load(Ordering::Relaxed);
        sampled.extend(fingerprints.iter().filter(|&&fingerprint| is_sampled(fingerprint, level)));
        self.offer_to_sample::<P>(boards, fingerprints);
    }

    fn weight(counts: &Counts) -> usize {
        size_of_val(&counts.sampled[..])
    }
}
