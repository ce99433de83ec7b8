//! A board that a fast reader has gathered from its text, a byte a cell.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::MAX_SIDE;
use crate::grid::{Grid, Size};
use crate::simd::compress_into;

/// The token that stands for the end of a row. Id 255 itself is left to the plain readers.
pub(super) const ROW_END: u8 = u8::MAX;

const MAX_TOKENS: usize = MAX_SIDE * (MAX_SIDE + 1);

/// The most text that a fast reader takes for one board. It is far below the limit on a record.
pub(super) const MAX_SPAN: usize = 64 << 10;

/// One board's cells, with a [`ROW_END`] after each row.
#[derive(Debug)]
pub(super) struct Tokens([u8; MAX_TOKENS + Grid::SLACK]);

impl Tokens {
    pub(super) fn new() -> Self {
        Self([0; _])
    }

    #[inline(always)]
    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Stores the cells and row ends that `keep` marks after the first `len` tokens. Returns the
    /// new length, unless the board is too large.
    #[inline(always)]
    pub(super) fn append<S: Simd>(&mut self, len: usize, cells: u8x64<S>, keep: u64) -> Option<usize> {
        (len <= MAX_TOKENS).then_some(())?;
        Some(len + compress_into(cells, keep, &mut self.0[len..]))
    }

    /// The first `len` tokens as a grid, if they are `rows` rows of one length.
    #[inline(always)]
    pub(super) fn rows(&self, len: usize, rows: usize) -> Option<Grid<'_>> {
        let cols = (len as u32).checked_div(rows as u32)?.checked_sub(1)?;
        self.grid(len, Size::new(rows, cols as usize)?)
    }

    /// The first `len` tokens as a grid, if they are rows of this size. They must hold as many row
    /// ends as the size has rows.
    #[inline(always)]
    pub(super) fn grid(&self, len: usize, size: Size) -> Option<Grid<'_>> {
        let stride = size.cols() + 1;
        (len == size.rows() * stride).then_some(())?;
        Grid::new(size, stride, &self.0).filter(|grid| grid.has_after_each_row(ROW_END))
    }
}
