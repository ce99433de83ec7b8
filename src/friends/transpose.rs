//! Rows of byte-sized codes to columns of bits.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u16x32};

use super::alphabet::LETTERS;
use crate::buffer::Buffer;
use crate::grid::Grid;
use crate::simd::{Lanes, VECTOR, first_bits, first_bytes};
use crate::strip::MAX_DEPTH;

/// The columns handled at once. A vector holds that much of two rows.
const HALF: usize = VECTOR / 2;

/// Appends the grid's columns to `planes`, where plane `k` takes bit `k` of each cell's code.
/// It appends nothing, and returns false, if a cell's code is too large for a letter.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: Lanes<S>>(
    simd: S,
    grid: Grid<'_>,
    planes: &mut [Buffer],
    code: impl Fn(u8x64<S>) -> u8x64<S>,
) -> bool {
    let (rows, cols) = (grid.size.rows(), grid.size.cols());
    let floor = (rows - 1) * grid.stride;
    let inside = V::fill(simd, first_bits(rows)).to_bytes();
    let vectors = V::WORD.div_ceil(2);
    let mut left = 0;
    while left < cols {
        let bytes = &grid.bytes[left..][..floor + HALF];
        let mut worst = u8x64::splat(simd, 0);
        // A band is eight rows, and so one byte of each column. A vector holds two bands.
        let mut bands = [[worst; 4]; MAX_DEPTH];
        for vector in 0..vectors {
            let mut codes = [worst; 8];
            for (bit, codes) in codes.iter_mut().enumerate() {
                let lower = row(simd, bytes, floor, (16 * vector + bit) * grid.stride);
                let upper = if V::WORD == 1 {
                    lower
                } else {
                    row(simd, bytes, floor, (16 * vector + 8 + bit) * grid.stride)
                };
                *codes = code(lower.combine(upper));
                worst = worst.max(*codes);
            }
            for (bands, bits) in bands.iter_mut().zip(transpose_bits(codes)) {
                bands[vector] = bits;
            }
        }
        let (lower, upper) = worst.split();
        if (lower.max(upper) & first_bytes(simd, cols - left).split().0).simd_ge(LETTERS).any_true() {
            return false;
        }
        for (plane, bands) in planes.iter_mut().zip(&bands) {
            let room = plane.window(plane.len() + left * V::WORD, vectors * VECTOR);
            for (words, into) in bands_to_words::<S, V>(*bands).into_iter().zip(room.chunks_exact_mut(VECTOR))
            {
                (words & inside).store_slice(into);
            }
        }
        left += HALF;
    }
    for plane in planes {
        plane.advance(cols * V::WORD);
    }
    true
}

/// The row that starts `above` bytes before the floor's. Past the top of the board it gives the
/// floor again, which keeps the caller free of branches.
#[inline(always)]
fn row<S: Simd>(simd: S, bytes: &[u8], floor: usize, above: usize) -> u8x32<S> {
    let last = bytes.len() - HALF;
    u8x32::from_slice(simd, &bytes[floor.wrapping_sub(above).min(last)..][..HALF])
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
