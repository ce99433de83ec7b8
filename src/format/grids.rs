//! A board's rows as text, for every writer. Formats differ only in what stands between cells and rows.

use fearless_simd::Simd;

use super::decimal::{ROOM, write_ids};
use crate::PuzzleKind;
use crate::buffer::Buffer;
use crate::grid::Grid;

/// The most bytes between two rows.
const MAX_GAP: usize = 8;

/// Appends the rows with `gap` between them. Piece ids are parted by `separator`, and letters by nothing.
#[inline(always)]
pub(super) fn push_rows<S: Simd>(
    simd: S,
    puzzle: PuzzleKind,
    grid: Grid<'_>,
    (separator, gap): (u8, &[u8]),
    out: &mut Buffer,
) {
    let cols = grid.size.cols();
    // A store that crosses a cache line is slow, so it is no wider than it has to be.
    match (puzzle, cols) {
        (PuzzleKind::Friends, ..=8) => push_each(grid, gap, cols, out, copy::<8>),
        (PuzzleKind::Friends, ..=32) => push_each(grid, gap, cols, out, copy::<32>),
        (PuzzleKind::Friends, _) => push_each(grid, gap, cols, out, copy::<64>),
        (PuzzleKind::Blocks, _) => push_each(
            grid,
            gap,
            4 * cols,
            out,
            #[inline(always)]
            |row, cols, room| write_ids(simd, row, cols, separator, room),
        ),
    }
}

/// `write` puts the first cells of a row in the room, and returns their length, which is at most `longest`.
#[inline(always)]
fn push_each(
    grid: Grid<'_>,
    gap: &[u8],
    longest: usize,
    out: &mut Buffer,
    write: impl Fn(&[u8], usize, &mut [u8]) -> usize,
) {
    let mut padded_gap = [0; MAX_GAP];
    padded_gap[..gap.len()].copy_from_slice(gap);
    // One room for all rows keeps the length in a register.
    let (room, mut len) = (out.room(grid.size.rows() * (longest + MAX_GAP) + ROOM), 0);
    for row in 0..grid.size.rows() {
        len += write(grid.padded_row(row), grid.size.cols(), &mut room[len..]);
        room[len..][..MAX_GAP].copy_from_slice(&padded_gap);
        len += gap.len();
    }
    out.advance(len - gap.len());
}

#[inline(always)]
fn copy<const WIDTH: usize>(row: &[u8], cols: usize, room: &mut [u8]) -> usize {
    room[..WIDTH].copy_from_slice(&row[..WIDTH]);
    cols
}
