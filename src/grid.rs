//! A board as a byte a cell: the form between a file's spelling and the bit planes.

use std::fmt;

use crate::Cause;
use crate::simd::{VECTOR, first_bits};

/// The most rows or columns that a board may have.
pub const MAX_SIDE: usize = 64;

/// A board's rows and columns, each from 1 to [`MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: u8,
    cols: u8,
}

impl Size {
    #[inline(always)]
    pub(crate) fn new(rows: usize, cols: usize) -> Option<Self> {
        let allowed = 1..=MAX_SIDE;
        (allowed.contains(&rows) && allowed.contains(&cols))
            .then_some(Self { rows: rows as u8, cols: cols as u8 })
    }

    /// Like [`Size::new`], with the cause of a refusal.
    pub(crate) fn checked(rows: usize, cols: usize) -> Result<Self, Cause> {
        Self::new(rows, cols).ok_or(Cause::SizeOutOfRange { rows, cols })
    }

    /// The size stored as two bytes. Any bytes give a size, since a mapped file can change after
    /// it has been checked.
    #[inline(always)]
    pub(crate) fn from_bytes([rows, cols]: [u8; 2]) -> Self {
        let side = |side: u8| side.wrapping_sub(1) % MAX_SIDE as u8 + 1;
        Self { rows: side(rows), cols: side(cols) }
    }

    #[inline(always)]
    pub(crate) fn to_bytes(self) -> [u8; 2] {
        [self.rows, self.cols]
    }

    #[inline(always)]
    pub(crate) fn rows(self) -> usize {
        self.rows.into()
    }

    #[inline(always)]
    pub(crate) fn cols(self) -> usize {
        self.cols.into()
    }

    #[inline(always)]
    pub(crate) fn cells(self) -> usize {
        self.rows() * self.cols()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// Rows of cells at a constant stride, top first. Friends text already has this shape, so a grid
/// can point straight into a file.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    pub(crate) size: Size,
    pub(crate) stride: usize,
    /// From the first cell to [`Grid::SLACK`] bytes past the start of the last row.
    pub(crate) bytes: &'a [u8],
}

impl<'a> Grid<'a> {
    /// The bytes that must be readable from the start of the last row, for whole-vector loads.
    pub(crate) const SLACK: usize = 2 * VECTOR;

    /// The grid at the start of `bytes`, if they reach far enough.
    #[inline(always)]
    pub(crate) fn new(size: Size, stride: usize, bytes: &'a [u8]) -> Option<Self> {
        Some(Self { size, stride, bytes: bytes.get(..(size.rows() - 1) * stride + Self::SLACK)? })
    }

    /// The grid of cells that follow one another and then [`Grid::SLACK`] bytes of padding.
    pub(crate) fn dense(size: Size, padded: &'a [u8]) -> Self {
        Self::new(size, size.cols(), padded).expect("the cells are padded")
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &'a [u8] {
        &self.bytes[row * self.stride..][..self.size.cols()]
    }

    /// A row, and whatever follows it up to a whole vector.
    #[inline(always)]
    pub(crate) fn padded_row(&self, row: usize) -> &'a [u8; VECTOR] {
        self.bytes[row * self.stride..].first_chunk().expect("a grid has slack")
    }

    /// Whether the first `count` rows are all followed by the same bytes. There may be eight at most.
    #[inline(always)]
    pub(crate) fn has_equal_gaps(&self, count: usize) -> bool {
        let gaps = &self.bytes[self.size.cols()..][..(count - 1) * self.stride + 8];
        let last = gaps.len() - 8;
        let gap = |at: usize| {
            u64::from_le_bytes(*gaps[at.min(last)..].first_chunk().expect("eight bytes are left"))
        };
        let mut differences = 0;
        // Eight rows at a time, repeating the last, so that few sizes of board need a loop of their own length.
        for first in (0..count).step_by(8) {
            for row in first..first + 8 {
                differences |= gap(row * self.stride) ^ gap(0);
            }
        }
        differences & first_bits(8 * (self.stride - self.size.cols())) == 0
    }

    /// The cells in reading order, with the padding that [`Grid::dense`] needs.
    pub(crate) fn to_padded(self) -> Vec<u8> {
        let mut cells = Vec::with_capacity(self.size.cells() + Self::SLACK);
        self.rows().for_each(|row| cells.extend_from_slice(row));
        cells.resize(self.size.cells() + Self::SLACK, 0);
        cells
    }

    pub(crate) fn rows(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        (0..self.size.rows()).map(move |row| self.row(row))
    }
}

/// Room for any board, a vector a row, and the slack that a [`Grid`] needs.
#[derive(Debug)]
#[repr(align(64))]
pub struct Canvas(pub(crate) [[u8; VECTOR]; MAX_SIDE + 1]);

impl Canvas {
    pub(crate) fn new() -> Self {
        Self([[0; VECTOR]; MAX_SIDE + 1])
    }

    #[inline(always)]
    pub(crate) fn grid(&self, size: Size) -> Grid<'_> {
        Grid::new(size, VECTOR, self.0.as_flattened()).expect("a canvas holds the largest board")
    }
}
