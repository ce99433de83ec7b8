//! What a job does with the boards of its [feed](super::feed::Feed).

use crate::format::fields::{Fields, Selection};
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Cause, Error, Puzzle, PuzzleKind, Result};

/// What a job does with each batch of boards. It runs on many threads at once.
pub(crate) trait Stage: Sync {
    /// The results of a run of boards.
    type Product: Default + Send;

    /// The fields that the stage needs.
    fn selection(&self) -> &Selection;

    /// Whether the boards must be in the form that packed files store.
    fn needs_canonical(&self) -> bool {
        false
    }

    /// Whether the results depend on where products end. The feed must then end them at the same boards
    /// in every run, however its input arrives, even if that keeps someone waiting.
    fn needs_steady_cuts(&self) -> bool {
        false
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        product: &mut Self::Product,
    );

    /// Marks the place of an invalid board that the job goes on past. `id` is JSON, or empty.
    fn mark_invalid(&self, _id: &[u8], _cause: &Cause, _product: &mut Self::Product) {}

    /// Does the last of the work on a product that need not wait for its turn. The product is delivered next.
    fn finish(&self, _product: &mut Self::Product) {}

    /// About how many bytes a product takes.
    fn weight(product: &Self::Product) -> usize;
}

/// Where a product came from.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) file: &'a str,
    pub(crate) puzzle: PuzzleKind,
    /// Whether someone may be waiting for these results before sending more input.
    pub(crate) is_awaited: bool,
    /// The boards of this input, valid or not, before the product's first.
    pub(crate) boards_before: u64,
    /// The lines of this input before the chunk that the product comes from.
    pub(crate) lines_before: u64,
    /// In a shard that has not counted the lines before it: where one of the product's lines starts.
    pub(crate) offset_of: &'a dyn Fn(u64) -> Option<u64>,
}

impl Origin<'_> {
    /// For boards that come from no input.
    pub(crate) fn generated(puzzle: PuzzleKind, boards_before: u64) -> Self {
        Self {
            file: "<generated>",
            puzzle,
            is_awaited: false,
            boards_before,
            lines_before: 0,
            offset_of: &|_| None,
        }
    }

    /// Refuses boards of another puzzle.
    pub(crate) fn expect(self, expected: PuzzleKind) -> Result<()> {
        if self.puzzle == expected {
            return Ok(());
        }
        Err(Error::WrongPuzzle { file: self.file.into(), expected, found: self.puzzle })
    }
}
