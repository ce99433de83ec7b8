//! Rows of letters to columns of bits, validated on the way.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

use super::alphabet::LETTERS;
use super::bands::{HALF, bands_to_words, transpose_bits};
use super::spots::Written;
use crate::simd::{Lanes, READ_AHEAD, VECTOR, first_bits, first_bytes, lookup32, prefetch};

/// The bytes past a board's last column that [`transpose`] may overwrite.
pub(super) const OVERRUN: usize = 8 * HALF;

/// Writes the board's columns to the start of `planes`, where plane `k` takes bit `k` of each cell's code.
/// A code is a letter's distance from A, or its entry in `codes`, where a top bit refuses the letter.
/// Returns whether the cells and the gaps are valid.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    board: Written<'_>,
    codes: Option<u8x32<S>>,
    planes: &mut [&mut [u8]; DEPTH],
) -> bool {
    // Given a loop, the compiler would hoist every row's offset out of it, and spill them all.
    let cols = board.grid.size.cols();
    transpose_half::<S, V, DEPTH>(simd, board, 0, codes, planes)
        && (cols <= HALF || transpose_half::<S, V, DEPTH>(simd, board, HALF, codes, planes))
        && (cols.wrapping_neg() % HALF >= board.grid.gap() || board.grid.has_equal_gaps())
}

/// Transposes up to [`HALF`] columns from `left` on, and checks as much of the gaps as fits beside them.
#[inline(always)]
fn transpose_half<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    Written { grid, a }: Written<'_>,
    left: usize,
    codes: Option<u8x32<S>>,
    planes: &mut [&mut [u8]; DEPTH],
) -> bool {
    let (bytes, height, cols) = (&grid.bytes[left..], grid.size.rows(), grid.size.cols() - left);
    let (is_cell, is_checked) =
        (first_bytes(simd, cols).split().0, first_bytes(simd, cols + grid.gap()).split().0);
    let origin = (is_cell & a) | (u8x32::from_slice(simd, &bytes[..HALF]) & !is_cell);
    let zero = u8x64::splat(simd, 0);
    // Narrow offsets cannot overflow, which spares each row a check.
    let stride = grid.stride as u8;
    let floor = (height - 1) as u16 * u16::from(stride);
    let mut rows = Climb {
        bytes,
        left,
        stride,
        at: floor,
        origin: origin.combine(origin),
        codes,
        farthest: zero,
        code_bits: zero,
    };
    // No gap follows the floor.
    let is_in_floor = is_cell.combine(if V::WORD == 1 { is_cell } else { !zero.split().0 });
    let first = rows.bands::<V>(is_in_floor);
    let second = if V::WORD > 2 { rows.bands::<V>(!zero) } else { first };
    let (third, fourth) =
        if V::WORD > 4 { (rows.bands::<V>(!zero), rows.bands::<V>(!zero)) } else { (first, first) };

    // The top band overlaps the one below, so its new rows are moved down:
    //   bands   k j i h g f e d | h g f e d c b a   ->   . . . . . k j i | h g f e d c b a
    let under_top = (1 << ((height - 1) / 8 * 8)) - 1;
    let (in_top, under_top) = (V::fill(simd, first_bits(height) - under_top), V::fill(simd, under_top));
    let overlap = height.wrapping_neg() as u32 % 8;
    for (bit, plane) in planes.iter_mut().enumerate() {
        let words = bands_to_words::<S, V>([first[bit], second[bit], third[bit], fourth[bit]]);
        let room = &mut plane[left * V::WORD..][..V::WORD.div_ceil(2) * VECTOR];
        for (vector, into) in room.chunks_exact_mut(VECTOR).enumerate() {
            let words = V::from_bytes(words[vector]);
            (if V::WORD == 1 { words & in_top } else { (words >> overlap) & in_top | words & under_top })
                .write(into);
        }
    }
    let limit = (is_cell & (LETTERS - 1)) | !is_checked;
    let refused = rows.code_bits & is_cell.combine(is_cell) & 0x80;
    (rows.farthest.saturating_sub(limit.combine(limit)) | refused).simd_eq(0).all_true()
}

/// Rows from the floor up, eight at a time.
struct Climb<'a, S: Simd> {
    bytes: &'a [u8],
    /// The first column.
    left: usize,
    stride: u8,
    /// Where the next row starts.
    at: u16,
    /// The letter A in the board's columns, and the first row's gap after them.
    origin: u8x64<S>,
    codes: Option<u8x32<S>>,
    /// In each column, the largest distance from the origin, and the bits of all codes.
    farthest: u8x64<S>,
    code_bits: u8x64<S>,
}

impl<S: Simd> Climb<'_, S> {
    /// Nothing here branches on the height. A low board repeats its top row, and any other its top
    /// eight rows, so that its top band overlaps the one below.
    #[inline(always)]
    fn eight_rows<V: Lanes<S>>(&mut self) -> [u8x32<S>; 8] {
        let (stride, mut rows) = (usize::from(self.stride), [self.origin.split().0; 8]);
        let (floor, top) = (usize::from(self.at), usize::from(self.at).saturating_sub(7 * stride));
        self.at = top.saturating_sub(stride) as u16;
        let band =
            if V::WORD == 1 { &self.bytes[..floor + HALF] } else { &self.bytes[top..][..7 * stride + HALF] };
        for (height, row) in rows.iter_mut().enumerate() {
            let at = if V::WORD == 1 { floor.saturating_sub(height * stride) } else { (7 - height) * stride };
            let cells = &band[at..at + HALF];
            // Narrow rows come two to a cache line. Of wide ones, each half fetches every other.
            if height % 2 == self.left / HALF {
                prefetch(row.token(), cells, READ_AHEAD - self.left);
            }
            *row = u8x32::from_slice(row.token(), cells);
        }
        rows
    }

    /// The next two bands in each plane, or the only one twice.
    #[inline(always)]
    fn bands<V: Lanes<S>>(&mut self, is_in_lowest: u8x64<S>) -> [u8x64<S>; 8] {
        let lower = self.eight_rows::<V>();
        let upper = if V::WORD > 1 { self.eight_rows::<V>() } else { lower };
        let mut codes = [self.origin; 8];
        for row in 0..8 {
            let distances = lower[row].combine(upper[row]) - self.origin;
            codes[row] = match self.codes {
                Some(table) => lookup32(table, distances),
                None => distances,
            };
            self.farthest = self.farthest.max(if row == 0 { distances & is_in_lowest } else { distances });
            if self.codes.is_some() {
                self.code_bits |= codes[row];
            }
        }
        transpose_bits(codes)
    }
}
