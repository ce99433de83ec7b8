//! The settings that every job shares, and the jobs that return their results.

use std::convert::Infallible;
use std::fmt;
use std::num::NonZero;

use super::feed::Feed;
use super::pipeline::Pipeline;
use super::scan::Scan;
use super::stage::Stage;
use crate::buffer::Buffer;
use crate::format::fields::{Fields, Selection};
use crate::solver::Solver;
use crate::strip::{BATCH_LEN, Batch, Boards};
use crate::{Backend, Board, Input, Outcome, Puzzle, PuzzleKind, Result, Shard};

/// How to work through many boards. Results never depend on the threads or the back end.
///
/// ```
/// use bitfall::Job;
///
/// let answers = Job::new().threads(2).answers("data/friends.txt")?;
/// assert_eq!(answers[..2], [14, 15]);
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Default)]
pub struct Job<'a> {
    pub(crate) threads: Option<NonZero<usize>>,
    pub(crate) backend: Backend,
    pub(crate) puzzle: Option<PuzzleKind>,
    pub(crate) shard: Shard,
    pub(crate) on_progress: Option<Box<dyn Fn(Progress) + Sync + 'a>>,
}

/// How much a job has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The valid boards.
    pub boards: u64,
    /// The faults that the job went on past.
    pub invalid: u64,
    /// The bytes of input.
    pub bytes: u64,
    /// The boards, valid or not.
    pub(crate) records: u64,
    /// The lines that a later shard's own have to be moved by.
    pub(crate) lines: u64,
}

/// A report from a running job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What has been done so far.
    pub done: Summary,
    /// The bytes of all inputs, or a shard's share of them, if all are regular files.
    pub total_bytes: Option<u64>,
    /// In a job that generates its boards: the steps taken, and all that it takes.
    pub steps: Option<(u64, u64)>,
}

impl<'a> Job<'a> {
    /// The most threads that a job can be given.
    pub const MAX_THREADS: usize = 1024;

    /// A job on all cores, with the best back end, that recognises each input's puzzle.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads, the caller's included. Zero means one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads.min(Self::MAX_THREADS)), ..self }
    }

    /// Uses this instruction set.
    #[must_use]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Reads every input as this puzzle.
    #[must_use]
    pub fn puzzle(self, puzzle: PuzzleKind) -> Self {
        Self { puzzle: Some(puzzle), ..self }
    }

    /// Does only this part of the work, at the cost of that part alone. A recipe is divided by its
    /// boards, and inputs by their bytes.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Calls `report` every megabyte or two of input, from one thread at a time.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { on_progress: Some(Box::new(report)), ..self }
    }

    /// The same settings, for a side job that is done whole and reports no progress.
    pub(crate) fn quiet(&self) -> Self {
        Self { on_progress: None, shard: Shard::WHOLE, ..*self }
    }

    pub(crate) fn report(&self, progress: Progress) {
        self.on_progress.as_ref().inspect(|on_progress| on_progress(progress));
    }

    /// Solves the boards of one input, in any format. To write answers out in constant memory,
    /// use [`Job::solve`].
    ///
    /// # Errors
    ///
    /// At the first invalid board, and if the input is unreadable or damaged.
    pub fn answers<'i>(&self, input: impl Into<Input<'i>>) -> Result<Vec<u16>> {
        let mut answers = Vec::new();
        let scan = Scan::new(self, [input]);
        scan.run(&CollectAnswers, |_, some| {
            answers.append(some);
            Ok(())
        })?;
        Ok(answers)
    }

    /// Solves boards that are already in memory.
    ///
    /// ```
    /// use bitfall::{Board, Friends, Job};
    ///
    /// let boards: [Board<Friends>; 2] = ["AA/AA".parse()?, "BB/AA/AA/BB".parse()?];
    /// let outcomes = Job::new().solve_boards(&boards);
    /// assert_eq!((outcomes[1].answer, outcomes[1].rounds), (8, 2));
    /// # Ok::<(), bitfall::Cause>(())
    /// ```
    #[must_use]
    pub fn solve_boards<P: Puzzle>(&self, boards: &[Board<P>]) -> Vec<Outcome> {
        let (mut chunks, mut outcomes) = (boards.chunks(BATCH_LEN), Vec::with_capacity(boards.len()));
        let Ok(()) = Pipeline {
            threads: self.threads,
            new_worker: &|| (Batch::default(), Buffer::default(), Solver::new(self.backend)),
            new_result: &Vec::new,
            next: &mut |_, _| Ok::<_, Infallible>(chunks.next()),
            work: &|(batch, cells, solver), boards, some, _| {
                batch.clear();
                batch.is_only_to_solve = true;
                Board::add_all(boards, self.backend, cells, batch);
                some.extend(solver.outcomes::<P>(&batch.boards()));
            },
            deliver: &mut |some| {
                outcomes.append(some);
                Ok(())
            },
        }
        .run();
        outcomes
    }
}

impl fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut job = f.debug_struct("Job");
        job.field("threads", &self.threads)
            .field("backend", &self.backend)
            .field("puzzle", &self.puzzle)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}

pub(super) struct CollectAnswers;

impl Stage for CollectAnswers {
    type Product = Vec<u16>;

    fn selection(&self) -> &Selection {
        Selection::outcomes()
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        _: &mut Fields,
        answers: &mut Vec<u16>,
    ) {
        answers.extend_from_slice(solver.answers::<P>(boards));
    }

    fn weight(answers: &Vec<u16>) -> usize {
        size_of_val(&answers[..])
    }
}
