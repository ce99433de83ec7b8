//! Spots boards that have no square without transposing them. With many letters, most have none.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::alphabet::LETTERS;
use super::spots::Written;
use crate::simd::{READ_AHEAD, VECTOR, first_bytes, load, prefetch};

/// Whether a board is valid and has no square. When in doubt, it says no.
#[inline(always)]
pub(super) fn is_calm<S: Simd>(simd: S, Written { grid, a }: Written<'_>) -> bool {
    // Every byte before the last row is compared with the one below it. The last vector overlaps.
    let Some(last) = grid.span().checked_sub(grid.stride + VECTOR).map(|last| usize::from(last as u16))
    else {
        return false;
    };
    let (upper, lower) = (&grid.bytes[..=last + VECTOR], &grid.bytes[grid.stride..][..=last + VECTOR]);
    let top_row = (load(simd, upper) - a) & first_bytes(simd, grid.size.cols());
    let mut seen = Seen {
        a,
        nearest: u8x64::splat(simd, u8::MAX),
        highest: top_row + a,
        misplaced: top_row.saturating_sub(LETTERS - 1),
    };
    // This loop only waits for memory, so all requests go out at once.
    for at in (0..grid.span()).step_by(2 * VECTOR) {
        prefetch(simd, grid.bytes, at + READ_AHEAD);
        prefetch(simd, grid.bytes, at + READ_AHEAD + VECTOR);
    }
    let mut at = 0;
    while at < last {
        seen.add(simd, &upper[at..], &lower[at..]);
        at += VECTOR;
    }
    seen.add(simd, &upper[last..], &lower[last..]);
    (seen.nearest.simd_ne(0) & seen.misplaced.simd_eq(0) & seen.highest.simd_lt(a + LETTERS)).all_true()
}

struct Seen<S: Simd> {
    a: u8,
    /// Zero where four bytes in a square have been equal.
    nearest: u8x64<S>,
    highest: u8x64<S>,
    /// Not zero where the layout of one row has differed from that of the next.
    misplaced: u8x64<S>,
}

impl<S: Simd> Seen<S> {
    #[inline(always)]
    fn add(&mut self, simd: S, upper: &[u8], lower: &[u8]) {
        let (corner, below) = (load(simd, upper), load(simd, lower));
        let unlike =
            (corner ^ below) | (corner ^ load(simd, &upper[1..])) | (corner ^ load(simd, &lower[1..]));
        self.nearest = self.nearest.min(unlike);
        self.highest = self.highest.max(below);
        // Capping every byte at A leaves only the layout.
        self.misplaced |= corner.min(self.a) ^ below.min(self.a);
    }
}
