//! Transposes boards of one layout up to 8x8. With a column in every eight bytes of a vector, one
//! comparison gives a whole plane.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u16x8, u32x4};

use super::alphabet::{Alphabet, LETTERS};
use super::spots::{Run, Written};
use crate::grid::Grid;
use crate::simd::{Lanes, READ_AHEAD, VECTOR, is_one_register, load, prefetch};
use crate::strip::{Batch, MAX_DEPTH};

/// Adds all the boards, coded in all 26 letters, if they are tiny, alike and valid. Otherwise it adds none.
#[inline(always)]
pub(super) fn write<S: Simd>(simd: S, run: Run<'_>, batch: &mut Batch) -> Option<()> {
    let (&first, &last, count) = (run.spots.first()?, run.spots.last()?, run.spots.len());
    let (board, places) =
        (run.board(first), run.first_place + first.number()..run.first_place + last.number() + 1);
    let mut tiny = Tiny::new(simd, board).filter(|_| places.len() == count && run.has_one_layout())?;
    let (strip, cols) = (batch.strip(1, MAX_DEPTH), board.grid.size.cols());
    let (mut room, mut at) = (strip.planes.windows::<MAX_DEPTH>(strip.planes.len, count * cols + 8), 0_u32);
    for spot in run.spots {
        let words = tiny.planes(run.text.get(spot.at()..spot.at() + Grid::SLACK)?.first_chunk()?);
        for (plane, words) in room.iter_mut().zip(words) {
            plane[at as usize..at as usize + 8].copy_from_slice(&words);
        }
        at += cols as u32;
    }
    tiny.are_all_valid(board.grid).then_some(())?;
    strip.planes.len += count * cols;
    Alphabet::whole(board.a).write(count, &mut strip.labels);
    strip.enter_all(places, board.grid.size);
    Some(())
}

/// The layout, and what has been seen of the boards so far.
struct Tiny<S: Simd> {
    /// Where each byte of the vector comes from in a board's text, and where each row does, floor first.
    sources: u8x64<S>,
    rows: [usize; 8],
    inside: mask8x64<S>,
    a: u8,
    /// Whether a board's text is longer than a vector.
    is_long: bool,
    /// The largest distance from A in each cell.
    farthest: u8x64<S>,
    /// The text of the first board, and the bits in which any other has differed from it.
    model: [u8x64<S>; 2],
    differences: [u8x64<S>; 2],
}

impl<S: Simd> Tiny<S> {
    /// `None` if the board is larger.
    #[inline(always)]
    fn new(simd: S, Written { grid, a }: Written<'_>) -> Option<Self> {
        let (rows, cols) = (grid.size.rows() as u8, grid.size.cols() as u8);
        (rows <= 8 && cols <= 8 && grid.stride <= 16).then_some(())?;
        let (col, height) =
            (u8x64::from_fn(simd, |cell| cell as u8 / 8), u8x64::from_fn(simd, |cell| cell as u8 % 8));
        let zero = u8x64::splat(simd, 0);
        Some(Self {
            sources: (u8x64::splat(simd, rows - 1) - height) * grid.stride as u8 + col,
            rows: [0, 1, 2, 3, 4, 5, 6, 7]
                .map(|height| usize::from((rows - 1).saturating_sub(height)) * grid.stride),
            inside: col.simd_lt(cols) & height.simd_lt(rows),
            a,
            is_long: grid.span() > VECTOR,
            farthest: zero,
            model: [load(simd, grid.bytes), load(simd, &grid.bytes[VECTOR..])],
            differences: [zero; 2],
        })
    }

    /// The planes of each cell's distance from A.
    #[inline(always)]
    fn planes(&mut self, text: &[u8; Grid::SLACK]) -> [[u8; 8]; MAX_DEPTH] {
        let simd = self.sources.token();
        prefetch(simd, text, READ_AHEAD);
        let (first, second) = (load(simd, text), load(simd, &text[VECTOR..]));
        self.differences[0] |= first ^ self.model[0];
        if self.is_long {
            self.differences[1] |= second ^ self.model[1];
        }
        let cells = if is_one_register::<S>() {
            first.concat_swizzle_dyn(second, self.sources)
        } else {
            self.zip_rows(text)
        };
        let codes = self.inside.select(cells - self.a, u8x64::splat(simd, 0));
        self.farthest = self.farthest.max(codes);
        let mut planes = [[0; 8]; MAX_DEPTH];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = (codes & (1 << bit)).nonzero_lanes().to_le_bytes();
        }
        planes
    }

    /// Does the work of a byte permute with three perfect shuffles.
    #[inline(always)]
    fn zip_rows(&self, text: &[u8; Grid::SLACK]) -> u8x64<S> {
        let simd = self.sources.token();
        let mut pairs = [u16x8::splat(simd, 0); 4];
        for (pair, rows) in pairs.iter_mut().zip(self.rows.as_chunks::<2>().0) {
            let lower = u8x16::from_slice(simd, &text[rows[0].min(Grid::SLACK - 16)..][..16]);
            *pair = lower
                .zip_low(u8x16::from_slice(simd, &text[rows[1].min(Grid::SLACK - 16)..][..16]))
                .bitcast();
        }
        let (lower, upper) = (pairs[0].interleave(pairs[1]), pairs[2].interleave(pairs[3]));
        let left = lower.0.bitcast::<u32x4<S>>().interleave(upper.0.bitcast::<u32x4<S>>());
        let right = lower.1.bitcast::<u32x4<S>>().interleave(upper.1.bitcast::<u32x4<S>>());
        left.0.combine(left.1).combine(right.0.combine(right.1)).to_bytes()
    }

    /// Whether every board was valid, with the gaps of the first.
    #[inline(always)]
    fn are_all_valid(&self, grid: Grid<'_>) -> bool {
        let differing = u128::from(self.differences[0].nonzero_lanes())
            | u128::from(self.differences[1].nonzero_lanes()) << 64;
        let first_gap = ((1_u128 << grid.gap()) - 1) << grid.size.cols();
        let gaps = (0..grid.size.rows() - 1).fold(0, |gaps, row| gaps | first_gap << (row * grid.stride));
        self.farthest.simd_lt(LETTERS).all_true() && differing & gaps == 0 && grid.has_equal_gaps()
    }
}
