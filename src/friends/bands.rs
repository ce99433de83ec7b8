//! The shuffles between rows and columns. A *band* is eight rows, and so one byte of each column.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::simd::{Lanes, VECTOR};

/// The columns handled at once. A vector holds that much of two rows, or of two bands.
pub(super) const HALF: usize = VECTOR / 2;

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
pub(super) fn transpose_bits<S: Simd>(mut rows: [u8x64<S>; 8]) -> [u8x64<S>; 8] {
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
pub(super) fn bands_to_words<S: Simd, V: Lanes<S>>(mut bands: [u8x64<S>; 4]) -> [u8x64<S>; 4] {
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

/// The inverse of [`bands_to_words`].
#[inline(always)]
pub(super) fn words_to_bands<S: Simd, V: Lanes<S>>(mut words: [u8x64<S>; 4]) -> [u8x64<S>; 4] {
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
