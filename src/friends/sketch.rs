//! One board as columns that can be painted, pushed up and dropped.

use std::ops::{BitOr, RangeInclusive};

use crate::MAX_SIDE;
use crate::grid::{Grid, Size};
use crate::simd::first_bits;
use crate::strip::MAX_DEPTH;

/// The cells of a column as five planes, with bit 0 on the floor. An empty cell is 0, and A is 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Column(pub(super) [u64; MAX_DEPTH]);

impl Column {
    /// Every cell holds this ASCII letter, whatever its case.
    #[inline]
    pub(super) fn of(letter: u8) -> Self {
        Self(std::array::from_fn(|bit| u64::from(letter >> bit & 1).wrapping_neg()))
    }

    /// The cells that hold a tile.
    #[inline]
    pub(super) fn filled(self) -> u64 {
        self.0.into_iter().fold(0, BitOr::bitor)
    }

    /// The cells in which both columns hold the same.
    #[inline]
    pub(super) fn equals(self, other: Self) -> u64 {
        !Self(std::array::from_fn(|bit| self.0[bit] ^ other.0[bit])).filled()
    }

    /// The tiles that match the one above them.
    #[inline]
    pub(super) fn pairs(self) -> u64 {
        self.equals(Self(self.0.map(|plane| plane >> 1))) & self.filled()
    }

    /// The lower cell of each square that this column makes with its neighbour.
    #[inline]
    pub(super) fn squares(self, neighbour: Self) -> u64 {
        let level = self.equals(neighbour);
        self.pairs() & level & level >> 1
    }

    /// Empties all but these cells.
    #[inline]
    pub(super) fn only(self, cells: u64) -> Self {
        Self(self.0.map(|plane| plane & cells))
    }

    /// Takes these cells from `other`.
    #[inline]
    pub(super) fn with(self, cells: u64, other: Self) -> Self {
        Self(std::array::from_fn(|bit| self.0[bit] & !cells | other.0[bit] & cells))
    }

    /// Takes out `len` cells from `height` up, and lets those above fall.
    #[inline]
    pub(super) fn cut(self, height: u32, len: u32) -> Self {
        self.with(u64::MAX << height, Self(self.0.map(|plane| plane.unbounded_shr(len))))
    }

    /// The inverse of cutting two cells: pushes up those from `height` on, and puts two of `tile` there.
    #[inline]
    pub(super) fn wedge(self, height: usize, tile: Self) -> Self {
        self.with(u64::MAX << height, Self(self.0.map(|plane| plane << 2))).with(0b11 << height, tile)
    }

    /// Lets every tile fall as far as it can.
    #[inline]
    pub(super) fn settle(mut self) -> Self {
        let mut filled = self.filled();
        while filled & filled.wrapping_add(1) != 0 {
            let height = filled.trailing_ones();
            self = self.cut(height, (filled >> height).trailing_zeros());
            filled = self.filled();
        }
        self
    }
}

/// A Friends board, or a game in progress.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub(super) size: Size,
    all: [Column; MAX_SIDE],
}

impl Default for Sketch {
    fn default() -> Self {
        Self { size: Size::from_bytes([1, 1]), all: [Column::default(); MAX_SIDE] }
    }
}

impl Sketch {
    pub(super) fn from_grid(grid: Grid<'_>) -> Self {
        let mut sketch = Self { size: grid.size, ..Self::default() };
        for row in grid.rows() {
            for (column, &letter) in sketch.all.iter_mut().zip(row) {
                column.0 = std::array::from_fn(|bit| column.0[bit] << 1 | u64::from(letter >> bit & 1));
            }
        }
        sketch
    }

    /// Starts a new board, with each column from `column`.
    #[inline]
    pub(super) fn fill(&mut self, size: Size, mut column: impl FnMut(usize) -> Column) {
        self.size = size;
        for (index, into) in self.columns_mut().iter_mut().enumerate() {
            *into = column(index).only(first_bits(size.rows()));
        }
    }

    /// Paints those of the cells that are on the board.
    pub(super) fn paint(&mut self, cols: RangeInclusive<usize>, cells: u64, tile: Column) {
        for column in self.columns_mut().iter_mut().take(cols.end() + 1).skip(*cols.start()) {
            *column = column.with(cells & column.filled(), tile);
        }
    }

    #[inline]
    pub(super) fn columns(&self) -> &[Column] {
        &self.all[..self.size.cols()]
    }

    #[inline]
    pub(super) fn columns_mut(&mut self) -> &mut [Column] {
        &mut self.all[..self.size.cols()]
    }
}
