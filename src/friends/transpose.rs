//! Rows of letters to columns of bits, validated on the way.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u32x8, u32x16};

use super::alphabet::LETTERS;
use super::bands::{HALF, join_nibbles, transpose_bits, transpose_nibbles};
use super::spots::Written;
use crate::simd::{
    Lanes, READ_AHEAD, VECTOR, first_bits, first_bytes, is_one_register, lookup32, prefetch, zip_halves,
};

/// The bytes past a board's last column that [`transpose`] may overwrite.
pub(super) const OVERRUN: usize = 8 * HALF;

/// Writes the board's columns to the start of `planes`, where plane `k` takes bit `k` of each cell's code.
/// A code is a letter's distance from A, or its entry in `codes`, where all ones refuse the letter.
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
        // Short codes are joined in pairs, so a refusal must fit four bits too.
        codes: match codes {
            Some(codes) if DEPTH < 4 => Some(codes & 15),
            codes => codes,
        },
        farthest: zero,
    };
    // No gap follows the floor.
    let is_in_floor = is_cell.combine(if V::WORD == 1 { is_cell } else { !zero.split().0 });
    let first = rows.bands::<V, DEPTH>(is_in_floor);
    let second = if V::WORD > 2 { rows.bands::<V, DEPTH>(!zero) } else { first };
    let (third, fourth) = if V::WORD > 4 {
        (rows.bands::<V, DEPTH>(!zero), rows.bands::<V, DEPTH>(!zero))
    } else {
        (first, first)
    };

    let mut bands = [first, second, third, fourth];
    // Only a refused letter has a bit in the plane above the last.
    let mut refused = zero;
    for planes in bands[..V::WORD.div_ceil(2)].iter().filter(|_| codes.is_some()) {
        refused |= planes[DEPTH] & is_cell.combine(is_cell);
    }
    write_columns::<S, V, DEPTH>(&mut bands, height, left, planes);
    let limit = (is_cell & (LETTERS - 1)) | !is_checked;
    (rows.farthest.saturating_sub(limit.combine(limit)) | refused).simd_eq(0).all_true()
}

/// Joins each plane's bands into words, and stores those from column `left` on.
#[inline(always)]
fn write_columns<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    bands: &mut [[u8x64<S>; 8]; 4],
    height: usize,
    left: usize,
    planes: &mut [&mut [u8]; DEPTH],
) {
    // The lower half of a word is always full, and a low board repeats its top row instead.
    for (vector, planes) in bands[..V::WORD / 2].iter_mut().enumerate().skip(V::WORD / 4) {
        for plane in &mut planes[..DEPTH] {
            *plane = drop_overlap(*plane, 2 * vector, height);
        }
    }
    let in_board = V::fill(bands[0][0].token(), first_bits(height)).to_bytes();
    for (bit, plane) in planes.iter_mut().enumerate() {
        let words = zip_halves([bands[0][bit], bands[1][bit], bands[2][bit], bands[3][bit]], V::WORD);
        let room = &mut plane[left * V::WORD..][..V::WORD.div_ceil(2) * VECTOR];
        for (&words, into) in words.iter().zip(room.chunks_exact_mut(VECTOR)) {
            (words & in_board).write(into);
        }
    }
}

/// A board's top band overlaps the one below. If it is band `first` or the next, its new rows are moved down:
///
/// ```text
/// k j i h g f e d | h g f e d c b a   ->   ? ? ? ? ? k j i | h g f e d c b a
/// ```
#[inline(always)]
fn drop_overlap<S: Simd>(bands: u8x64<S>, first: usize, height: usize) -> u8x64<S> {
    let overlap = |band: usize| (8 * (band + 1)).saturating_sub(height) as u32 % 8;
    let (simd, bands): (_, u32x16<S>) = (bands.token(), bands.bitcast());
    if is_one_register::<S>() {
        return (bands >> u32x8::splat(simd, overlap(first)).combine(u32x8::splat(simd, overlap(first + 1))))
            .to_bytes();
    }
    let (lower, upper) = bands.split();
    (lower >> overlap(first)).combine(upper >> overlap(first + 1)).to_bytes()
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
    /// In each column, the largest distance from the origin.
    farthest: u8x64<S>,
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
    fn bands<V: Lanes<S>, const DEPTH: usize>(&mut self, is_in_lowest: u8x64<S>) -> [u8x64<S>; 8] {
        let lower = self.eight_rows::<V>();
        let upper = if V::WORD > 1 { self.eight_rows::<V>() } else { lower };
        let (mut rows, everywhere) = ([self.origin; 8], u8x64::splat(self.origin.token(), u8::MAX));
        for row in 0..8 {
            rows[row] = lower[row].combine(upper[row]);
        }
        if self.origin.token().level().is_fallback() {
            // Scalar code spells out every lane, and four copies of that are slow to compile.
            for row in 0..4 {
                self.code_pair::<DEPTH>(&mut rows, row, if row == 0 { is_in_lowest } else { everywhere });
            }
        } else {
            // The compiler finds that loop too long to unroll.
            self.code_pair::<DEPTH>(&mut rows, 0, is_in_lowest);
            self.code_pair::<DEPTH>(&mut rows, 1, everywhere);
            self.code_pair::<DEPTH>(&mut rows, 2, everywhere);
            self.code_pair::<DEPTH>(&mut rows, 3, everywhere);
        }
        if DEPTH < 4 { transpose_nibbles(rows) } else { transpose_bits(rows) }
    }

    /// Codes a row and the one four above. Short codes are joined at once, or registers would run out.
    #[inline(always)]
    fn code_pair<const DEPTH: usize>(&mut self, rows: &mut [u8x64<S>; 8], row: usize, is_in_low: u8x64<S>) {
        let (mut low, mut high) = (rows[row] - self.origin, rows[row + 4] - self.origin);
        self.farthest = self.farthest.max(high).max(low & is_in_low);
        if let Some(table) = self.codes {
            (low, high) = (lookup32(table, low), lookup32(table, high));
        }
        (rows[row], rows[row + 4]) = (if DEPTH < 4 { join_nibbles(low, high) } else { low }, high);
    }
}
