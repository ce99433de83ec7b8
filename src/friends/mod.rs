//! Friends 4 Block: every 2x2 square of one letter vanishes, the rest falls, and that repeats.
//!
//! A column is a word, with bit 0 on the floor. A tile is a binary number spread over up to five
//! planes, so the cost of a board follows the logarithm of its alphabet. In a strip, the columns
//! of all boards follow one another, and a board's label is its alphabet.

mod alphabet;
mod bands;
mod board;
mod calm;
mod changes;
mod draw;
mod encode;
mod kernel;
mod pitfalls;
mod planes;
mod play;
pub(crate) mod reference;
mod score;
#[cfg(all(feature = "stress", unix))]
pub(crate) mod shrink;
mod sketch;
mod spots;
mod stage;
mod tiny;
mod transpose;
mod untranspose;

use fearless_simd::Simd;

pub(crate) use spots::{MAX_SPOTS, MAX_TEXT, Spot, encode_all, group_sizes};

use crate::grid::{Canvas, Grid, Size};
use crate::puzzle::Rules;
use crate::strip::{Batch, Cursor, Strip};
use crate::{Cause, Outcome, Puzzle, PuzzleKind};

/// Friends 4 Block (Kakao 2018, Programmers 17679).
///
/// In one round, every cell that is part of a 2x2 square of one letter vanishes and the cells
/// above fall. The answer is the number of cells removed once no square is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Friends {}

impl Puzzle for Friends {
    const KIND: PuzzleKind = PuzzleKind::Friends;
}

impl Rules for Friends {
    fn check(grid: Grid<'_>) -> Result<(), Cause> {
        board::check(grid)
    }

    fn reference(grid: Grid<'_>) -> Outcome {
        reference::solve(grid)
    }

    #[inline(always)]
    fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
        spots::encode_one(simd, grid, batch)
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

    fn shortest_labels(labels: &[u8]) -> &[u8] {
        alphabet::shortest_labels(labels)
    }

    #[inline(always)]
    fn solve<S: Simd>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
        play::solve(simd, strip, answers, rounds);
    }
}
