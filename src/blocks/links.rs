//! Which neighbouring cells belong to the same piece.

use std::ops::{BitAnd, BitOr, Shl, Shr};

/// One row of both planes, or many.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Links<Row = u64> {
    pub(super) right: Row,
    pub(super) down: Row,
}

impl Links {
    /// The links of one piece's cells in a row.
    pub(super) const fn of(cells: u64, cells_below: u64) -> Self {
        Self { right: cells & cells >> 1, down: cells & cells_below }
    }

    /// Drops the first `bytes` of each plane, and takes as many from the start of `next`.
    #[inline(always)]
    pub(super) fn slide(self, next: Self, bytes: usize) -> Self {
        let slide = |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (8 * bytes)) as u64;
        Self { right: slide(self.right, next.right), down: slide(self.down, next.down) }
    }
}

impl<Row> Links<Row>
where
    Row: Copy + Shl<u32, Output = Row> + BitAnd<Output = Row> + BitOr<Output = Row> + Shr<u32, Output = Row>,
{
    /// Every shape is a line of three with a fourth cell beside it. This finds the middles of those lines.
    ///
    /// ```text
    /// x . .      x x
    /// x C x      C .
    ///            x .
    /// ```
    #[inline(always)]
    pub(super) fn centres(self, above: Self, below: Self) -> Row {
        let (upright, level) = (self.down | above.down, above.right | self.right | below.right);
        let lying = self.right & self.right << 1 & (upright << 1 | upright | upright >> 1);
        let standing = self.down & above.down & (level | level << 1);
        lying | standing
    }
}
