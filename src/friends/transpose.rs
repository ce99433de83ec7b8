//! Rows of byte-sized codes to columns of bits, and back.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x32, u8x64, u16x32};

use super::alphabet::LETTERS;
use crate::grid::Grid;
use crate::simd::{
    Lanes, READ_AHEAD, VECTOR, first_bits, first_bytes, is_one_register, load, lookup32, prefetch,
};
use crate::strip::MAX_DEPTH;

/// The columns handled at once. A vector holds that much of two rows.
const HALF: usize = VECTOR / 2;

/// The bytes past a board's last column that [`transpose`] may overwrite.
pub(super) const OVERRUN: usize = 8 * HALF;

/// Writes the grid's columns at `at` in `planes`, where plane `k` takes bit `k` of each cell's code.
/// Returns false if a cell's code is too large for a letter.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    grid: Grid<'_>,
    code: impl Fn(u8x64<S>) -> u8x64<S> + Copy,
    planes: &mut [&mut [u8]; DEPTH],
    at: usize,
) -> bool {
    let mut left = 0;
    while transpose_half::<S, V, DEPTH>(simd, grid, left, code, planes, at + left * V::WORD) {
        left += HALF;
        if left >= grid.size.cols() {
            return true;
        }
    }
    false
}

/// Transposes boards of one layout up to 8x8. One byte permute gives them a column in every eight
/// bytes, and then one comparison gives a whole plane.
#[derive(Clone, Copy)]
pub(super) struct Tiny<S: Simd> {
    sources: u8x64<S>,
    inside: mask8x64<S>,
}

impl<S: Simd> Tiny<S> {
    /// `None` if the board is larger, or if this processor lacks the permute.
    #[inline(always)]
    pub(super) fn new(simd: S, grid: Grid<'_>) -> Option<Self> {
        let (rows, cols) = (grid.size.rows() as u8, grid.size.cols() as u8);
        (is_one_register::<S>() && rows <= 8 && cols <= 8 && grid.stride <= 16).then_some(())?;
        let (col, height) =
            (u8x64::from_fn(simd, |cell| cell as u8 / 8), u8x64::from_fn(simd, |cell| cell as u8 % 8));
        let sources = (u8x64::splat(simd, rows - 1) - height) * grid.stride as u8 + col;
        Some(Self { sources, inside: col.simd_lt(cols) & height.simd_lt(rows) })
    }

    /// The planes of each cell's distance from the letter `a`, if all are letters.
    #[inline(always)]
    pub(super) fn planes(self, text: &[u8; Grid::SLACK], a: u8) -> Option<[[u8; 8]; MAX_DEPTH]> {
        let simd = self.sources.token();
        prefetch(simd, text, READ_AHEAD);
        let cells = load(simd, text).concat_swizzle_dyn(load(simd, &text[VECTOR..]), self.sources);
        let codes = self.inside.select(cells - a, u8x64::splat(simd, 0));
        let mut planes = [[0; 8]; MAX_DEPTH];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = (codes & (1 << bit)).nonzero_lanes().to_le_bytes();
        }
        codes.simd_lt(LETTERS).all_true().then_some(planes)
    }
}

/// Transposes the columns from `left` on, up to [`HALF`] of them.
#[inline(always)]
fn transpose_half<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    grid: Grid<'_>,
    left: usize,
    code: impl Fn(u8x64<S>) -> u8x64<S> + Copy,
    planes: &mut [&mut [u8]; DEPTH],
    at: usize,
) -> bool {
    // Without this, the compiler hoists every row's offset out of the loop over halves, and spills them all.
    let stride = std::hint::black_box(grid.stride);
    let floor = (grid.size.rows() - 1) * stride;
    let mut rows = Climb {
        bytes: &grid.bytes[left..],
        at: floor as u32,
        stride: stride as u32,
        worst: u8x64::splat(simd, 0),
    };
    // A band is eight rows, and so one byte of each column. A vector holds two bands.
    let first = rows.bands(V::WORD > 1, code);
    let second = if V::WORD > 2 { rows.bands(true, code) } else { first };
    let (third, fourth) =
        if V::WORD > 4 { (rows.bands(true, code), rows.bands(true, code)) } else { (first, first) };
    let inside = V::fill(simd, first_bits(grid.size.rows())).to_bytes();
    for (bit, plane) in planes.iter_mut().enumerate() {
        let words = bands_to_words::<S, V>([first[bit], second[bit], third[bit], fourth[bit]]);
        let room = &mut plane[at..at + V::WORD.div_ceil(2) * VECTOR];
        for (vector, into) in room.chunks_exact_mut(VECTOR).enumerate() {
            (words[vector] & inside).store_slice(into);
        }
    }
    let (lower, upper) = rows.worst.split();
    !(lower.max(upper) & first_bytes(simd, grid.size.cols() - left).split().0).simd_ge(LETTERS).any_true()
}

/// Rows from the floor up. Past the top it repeats the top row, which keeps it free of branches.
struct Climb<'a, S: Simd> {
    bytes: &'a [u8],
    // Narrow offsets cannot overflow, which spares each row a check.
    at: u32,
    stride: u32,
    /// The largest code seen in each column.
    worst: u8x64<S>,
}

impl<S: Simd> Climb<'_, S> {
    #[inline(always)]
    fn eight_rows(&mut self) -> [u8x32<S>; 8] {
        let mut rows = [self.worst.split().0; 8];
        for (index, row) in rows.iter_mut().enumerate() {
            let cells = &self.bytes[self.at as usize..self.at as usize + HALF];
            if index % 2 == 0 {
                prefetch(row.token(), cells, READ_AHEAD);
            }
            *row = u8x32::from_slice(row.token(), cells);
            self.at = self.at.saturating_sub(self.stride);
        }
        rows
    }

    /// The next band, or the next two, in each plane.
    #[inline(always)]
    fn bands(&mut self, is_pair: bool, code: impl Fn(u8x64<S>) -> u8x64<S>) -> [u8x64<S>; 8] {
        let lower = self.eight_rows();
        let upper = if is_pair { self.eight_rows() } else { lower };
        let mut codes = [self.worst; 8];
        for row in 0..8 {
            codes[row] = code(lower[row].combine(upper[row]));
            self.worst = self.worst.max(codes[row]);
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
