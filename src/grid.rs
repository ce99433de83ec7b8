//! A board as a byte a cell: the form between a file's spelling and the bit planes.

use std::fmt;

use crate::Cause;
use crate::simd::VECTOR;

/// The most rows or columns that a board may have.
pub const MAX_SIDE: usize = 64;

/// A board's rows and columns, each from 1 to [`MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size(
    // Two separate bytes would be stored apart and loaded together, which stalls the processor.
    u16,
);

impl Size {
    #[inline(always)]
    pub(crate) fn new(rows: usize, cols: usize) -> Option<Self> {
        let allowed = 1..=MAX_SIDE;
        (allowed.contains(&rows) && allowed.contains(&cols))
            .then_some(Self(u16::from_le_bytes([rows as u8, cols as u8])))
    }

    /// Like [`Size::new`], with the cause of a refusal.
    pub(crate) fn checked(rows: usize, cols: usize) -> Result<Self, Cause> {
        Self::new(rows, cols).ok_or(Cause::SizeOutOfRange { rows, cols })
    }

    /// The size stored as two bytes. Any bytes give a size, since a mapped file can change after
    /// it has been checked.
    #[inline(always)]
    pub(crate) fn from_bytes(sides: [u8; 2]) -> Self {
        let [one, below_max] = [1, MAX_SIDE as u8 - 1].map(|byte| u16::from_le_bytes([byte; 2]));
        Self((u16::from_le_bytes(sides).wrapping_sub(one) & below_max) + one)
    }

    #[inline(always)]
    pub(crate) fn to_bytes(self) -> [u8; 2] {
        self.0.to_le_bytes()
    }

    #[inline(always)]
    pub(crate) fn rows(self) -> usize {
        self.to_bytes()[0].into()
    }

    #[inline(always)]
    pub(crate) fn cols(self) -> usize {
        self.to_bytes()[1].into()
    }

    #[inline(always)]
    pub(crate) fn cells(self) -> usize {
        self.rows() * self.cols()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows(), self.cols())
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

    /// The bytes from the first cell to the last.
    #[inline(always)]
    pub(crate) fn span(&self) -> usize {
        (self.size.rows() - 1) * self.stride + self.size.cols()
    }

    /// The bytes between one row and the next.
    #[inline(always)]
    pub(crate) fn gap(&self) -> usize {
        self.stride - self.size.cols()
    }

    /// Whether the same bytes stand between all rows. There may be eight at most.
    #[inline(always)]
    pub(crate) fn has_equal_gaps(&self) -> bool {
        let gaps =
            self.bytes[self.size.cols()..].array_windows().step_by(self.stride).take(self.size.rows() - 1);
        let (any, all) =
            gaps.map(|&gap| u64::from_le_bytes(gap)).fold((0, !0), |(any, all), gap| (any | gap, all & gap));
        any & !all & !u64::MAX.unbounded_shl(8 * self.gap() as u32) == 0
    }

    /// Whether this byte follows every row.
    #[inline(always)]
    pub(crate) fn has_after_each_row(&self, byte: u8) -> bool {
        let (ends, mut at) = (&self.bytes[self.size.cols()..][..=(self.size.rows() - 1) * self.stride], 0);
        while ends.get(at) == Some(&byte) {
            at += self.stride;
        }
        at >= ends.len()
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
