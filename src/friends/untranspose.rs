//! Columns of bits back to rows of letters.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

use super::bands::{HALF, transpose_bits};
use crate::simd::{Lanes, VECTOR, load, lookup32, unzip_halves};
use crate::strip::MAX_DEPTH;

/// Draws the `cols` columns at `at` in `planes`, each code as its letter.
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
            *bands = unzip_halves(*bands, V::WORD);
        }
        for (vector, rows) in rows.rchunks_mut(16).take(vectors).enumerate() {
            let mut bits = [u8x64::splat(simd, 0); 8];
            for (bits, bands) in bits.iter_mut().zip(&bands) {
                *bits = bands[vector];
            }
            for (height, codes) in transpose_bits(bits).into_iter().enumerate() {
                let (lower, upper) = lookup32(letters, codes).split();
                // Told that a low board has no upper band, the compiler does not work one out.
                for (height, cells) in [(height, lower), (height + 8, upper)] {
                    if let Some(row) = rows.iter_mut().nth_back(height).filter(|_| height < 8 * V::WORD) {
                        cells.store_slice(&mut row[left..left + HALF]);
                    }
                }
            }
        }
    }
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
