//! Rows of byte-sized codes to columns of bits, and back.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u16x32};

use super::alphabet::LETTERS;
use super::spots::Written;
use crate::simd::{Lanes, READ_AHEAD, VECTOR, first_bits, first_bytes, load, lookup32, prefetch};
use crate::strip::MAX_DEPTH;

/// The columns handled at once. A vector holds that much of two rows.
const HALF: usize = VECTOR / 2;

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

/// Transposes the columns from `left` on, up to [`HALF`] of them, and checks as much of the gaps as fits beside them.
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
    // A band is eight rows, and so one byte of each column. A vector holds two bands.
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

/// Swaps bit `k` of vector `r` with bit `r` of vector `k`, in every byte.
///
/// Each pass exchanges two opposite quarters of ever smaller squares:
///
/// ```text
/// a3 a2 a1 a0      c1 c0 a1 a0      d0 c0 b0 a0
/// b3 b2 b1 b0  ->  d1 d0 b1 b0  ->  d1 c1 b1 a1
/// c3 c2 c1 c0      c3 c2 a3 a2      d2 c2 b2 a2
/// d3 d2 d1 d0      d3 d2 b3 b2      d3 c3 b3 a3
/// ```
#[inline(always)]
fn transpose_bits<S: Simd>(mut rows: [u8x64<S>; 8]) -> [u8x64<S>; 8] {
    exchange(&mut rows, [0, 1, 2, 3], 4, 0x0F);
    exchange(&mut rows, [0, 1, 4, 5], 2, 0x33);
    exchange(&mut rows, [0, 2, 4, 6], 1, 0x55);
    rows
}

#[inline(always)]
fn exchange<S: Simd>(rows: &mut [u8x64<S>; 8], firsts: [usize; 4], distance: usize, stay: u8) {
    for first in firsts {
        // Few processors shift bytes. Shifting pairs does as well: the blend drops what crosses over.
        let (a, b): (u16x32<S>, u16x32<S>) = (rows[first].bitcast(), rows[first + distance].bitcast());
        let stay = u8x64::splat(a.token(), stay).bitcast();
        rows[first] = a.blend(b << distance as u32, stay).to_bytes();
        rows[first + distance] = (a >> distance as u32).blend(b, stay).to_bytes();
    }
}

/// Gathers each column's bytes into a word, with one perfect shuffle for each doubling of the word.
///
/// ```text
/// a0 b0 c0 | a1 b1 c1  ->  a0 a1 | b0 b1 | c0 c1
/// ```
#[inline(always)]
fn bands_to_words<S: Simd, V: Lanes<S>>(mut bands: [u8x64<S>; 4]) -> [u8x64<S>; 4] {
    if V::WORD == 2 {
        let (lower, upper) = bands[0].split();
        let (first, second) = lower.interleave(upper);
        bands[0] = first.combine(second);
        return bands;
    }
    let pairs = V::WORD / 4;
    for _ in 0..V::WORD.ilog2() {
        let before = bands;
        for pair in 0..pairs {
            (bands[2 * pair], bands[2 * pair + 1]) = before[pair].interleave(before[pairs + pair]);
        }
    }
    bands
}

/// The inverse of [`transpose`]: draws the `cols` columns at `at` in `planes`, each code as its letter.
#[inline(always)]
pub(super) fn untranspose<S: Simd, V: Lanes<S>>(
    simd: S,
    planes: &[&[u8]],
    at: usize,
    cols: usize,
    letters: u8x32<S>,
    rows: &mut [[u8; VECTOR]],
) {
    let vectors = V::WORD.div_ceil(2);
    for left in (0..cols).step_by(HALF) {
        let mut bands = [[u8x64::splat(simd, 0); 4]; MAX_DEPTH];
        for (bands, plane) in bands.iter_mut().zip(planes) {
            for (vector, words) in bands[..vectors].iter_mut().enumerate() {
                *words =
                    load_or_pad(simd, plane.get(at + left * V::WORD + vector * VECTOR..).unwrap_or_default());
            }
            *bands = words_to_bands::<S, V>(*bands);
        }
        for (vector, rows) in rows.rchunks_mut(16).take(vectors).enumerate() {
            let mut bits = [u8x64::splat(simd, 0); 8];
            for (bits, bands) in bits.iter_mut().zip(&bands) {
                *bits = bands[vector];
            }
            for (height, codes) in transpose_bits(bits).into_iter().enumerate() {
                let (lower, upper) = lookup32(letters, codes).split();
                for (height, cells) in [(height, lower), (height + 8, upper)] {
                    if let Some(row) = rows.iter_mut().nth_back(height) {
                        cells.store_slice(&mut row[left..left + HALF]);
                    }
                }
            }
        }
    }
}

/// The inverse of [`bands_to_words`].
#[inline(always)]
fn words_to_bands<S: Simd, V: Lanes<S>>(mut words: [u8x64<S>; 4]) -> [u8x64<S>; 4] {
    if V::WORD == 2 {
        let (first, second) = words[0].split();
        let (lower, upper) = first.deinterleave(second);
        words[0] = lower.combine(upper);
        return words;
    }
    let pairs = V::WORD / 4;
    for _ in 0..V::WORD.ilog2() {
        let before = words;
        for pair in 0..pairs {
            (words[pair], words[pairs + pair]) = before[2 * pair].deinterleave(before[2 * pair + 1]);
        }
    }
    words
}

#[inline(always)]
fn load_or_pad<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    if bytes.len() >= VECTOR {
        return load(simd, bytes);
    }
    let mut padded = [0; VECTOR];
    padded[..bytes.len()].copy_from_slice(bytes);
    load(simd, &padded)
}
