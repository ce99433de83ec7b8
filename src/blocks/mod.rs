//! Block Game: black cells dropped from above complete the boxes of L, J and T tetrominoes.
//!
//! Nothing falls, so here a word is a row, with bit 0 on the left. Two planes say which cells are
//! linked to the cell on their right and to the cell below. In a strip, a vector holds one row of
//! each board of a group, and a board's label is the list of its piece ids.

pub(crate) mod board;
mod draw;
mod encode;
mod kernel;
mod links;
mod pitfalls;
mod planes;
pub(crate) mod reference;
#[cfg(all(feature = "stress", unix))]
pub(crate) mod shrink;
mod sketch;

use fearless_simd::Simd;

pub(crate) use encode::encode;

use crate::grid::{Canvas, Grid, Size};
use crate::puzzle::Rules;
use crate::strip::{Batch, Cursor, Strip};
use crate::{Cause, Outcome, Puzzle, PuzzleKind};

/// Block Game (Kakao 2019, Programmers 42894).
///
/// A board holds L, J and T tetrominoes, each with its own id. A piece is removed when black cells
/// dropped from above can fill the two holes of its 2x3 or 3x2 box. The answer is the number of
/// pieces removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blocks {}

impl Puzzle for Blocks {
    const KIND: PuzzleKind = PuzzleKind::Blocks;
}

impl Rules for Blocks {
    fn check(grid: Grid<'_>) -> Result<(), Cause> {
        board::check(grid)
    }

    fn reference(grid: Grid<'_>) -> Outcome {
        reference::solve(grid)
    }

    #[inline(always)]
    fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
        // With no text to prefetch, the grid's own bytes cost the least.
        encode(simd, grid, None, grid.bytes, batch)
    }

    #[inline(always)]
    fn decode<S: Simd>(simd: S, strip: &Strip<'_>, cursor: &mut Cursor, canvas: &mut Canvas) -> Size {
        planes::decode(simd, strip, cursor, canvas)
    }

    fn copy(strip: &Strip<'_>, cursor: &mut Cursor, batch: &mut Batch) {
        planes::copy(strip, cursor, batch);
    }

    #[inline(always)]
    fn fingerprint(strip: &Strip<'_>, cursor: &mut Cursor) -> u64 {
        planes::fingerprint(strip, cursor)
    }

    fn is_consistent(strip: &Strip<'_>) -> bool {
        planes::is_consistent(strip)
    }

    #[inline(always)]
    fn solve<S: Simd>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
        kernel::solve(simd, strip, answers, rounds);
    }
}
