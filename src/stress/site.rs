//! What the tests of one job share.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use super::StressError;
use super::arena::Arena;
use super::course::Course;
use super::listed::Listed;
use super::options::Settings;
use super::sandbox::Sandbox;
use super::toolchain::Toolchains;
use crate::puzzle::with_puzzle;
use crate::{Backend, Job, PuzzleKind, Shard};

const PUZZLES: [PuzzleKind; 2] = [PuzzleKind::Friends, PuzzleKind::Blocks];

pub(super) struct Site<'a> {
    pub(super) settings: &'a Settings<'a>,
    pub(super) sandbox: Sandbox<'a>,
    pub(super) toolchains: Toolchains,
    pub(super) puzzle: Option<PuzzleKind>,
    /// The share of each solution's cases to try.
    pub(super) cases: Shard,
    pub(super) threads: usize,
    backend: Backend,
    listed: Option<Listed>,
}

impl<'a> Site<'a> {
    pub(super) fn new(
        job: &Job<'_>,
        settings: &'a Settings<'a>,
        cases: Shard,
        listed: Option<Listed>,
    ) -> Result<Self, StressError> {
        let sandbox = Sandbox::new(settings.is_trusted, settings.stop)?;
        // Sizes that no board has are the job's fault, and not that of each solution.
        for puzzle in PUZZLES.into_iter().filter(|&puzzle| settings.sizes.are_given_for(puzzle)) {
            with_puzzle!(puzzle, P => drop(Course::<P>::new(settings, job.backend, None)?));
        }
        Ok(Self {
            settings,
            sandbox,
            toolchains: Toolchains::default(),
            puzzle: job.puzzle,
            cases,
            threads: job.threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get),
            backend: job.backend,
            listed,
        })
    }

    pub(super) fn course<P: Arena>(&self) -> Result<Course<'_, P>, StressError> {
        let sizes = self.settings.sizes;
        if self.listed.as_ref().is_some_and(|listed| listed.puzzle != P::KIND) {
            return Err(StressError::OtherPuzzle { solves: P::KIND, what: "boards" });
        }
        if !sizes.are_given_for(P::KIND) && PUZZLES.into_iter().any(|puzzle| sizes.are_given_for(puzzle)) {
            return Err(StressError::OtherPuzzle { solves: P::KIND, what: "sizes" });
        }
        Course::new(self.settings, self.backend, self.listed.as_ref().map(|listed| &listed.deck))
    }

    /// Works through `items` on every thread, and gives the results in order. Each item spends its
    /// time waiting for other processes, which is no work for a pool.
    pub(super) fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
        let (untaken, results) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
        let take = || untaken.lock().expect("taking an item does not panic").next();
        let lane = || {
            while let Some((place, item)) = take() {
                let result = work(place, item);
                results.lock().expect("adding a result does not panic").push((place, result));
            }
        };
        on_threads(self.threads.min(items.len()), lane);
        let mut results = results.into_inner().expect("adding a result does not panic");
        results.sort_by_key(|&(place, _)| place);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Runs `lane` on so many threads, this one included, or on as many as the system gives.
pub(super) fn on_threads(threads: usize, lane: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..threads {
            let _ = thread::Builder::new().spawn_scoped(scope, &lane);
        }
        lane();
    });
}
