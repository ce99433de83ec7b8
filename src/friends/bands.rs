//! Turning rows into columns, a bit at a time. A *band* is eight rows, and so one byte of each column.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::simd::{Lanes, VECTOR, has_bit_select};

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
    transpose_nibbles(rows)
}

/// The first pass of [`transpose_bits`] for a row and the one four above, if their bytes are below 16.
#[inline(always)]
pub(super) fn join_nibbles<S: Simd>(low: u8x64<S>, high: u8x64<S>) -> u8x64<S> {
    low | (high.bitcast::<u16x32<S>>() << 4).to_bytes()
}

/// The other two passes.
#[inline(always)]
pub(super) fn transpose_nibbles<S: Simd>(mut rows: [u8x64<S>; 8]) -> [u8x64<S>; 8] {
    exchange(&mut rows, [0, 1, 4, 5], 2, 0x33);
    exchange(&mut rows, [0, 2, 4, 6], 1, 0x55);
    rows
}

#[inline(always)]
fn exchange<S: Simd>(rows: &mut [u8x64<S>; 8], firsts: [usize; 4], distance: usize, stay: u8) {
    for first in firsts {
        // Few processors shift bytes. Shifting pairs does as well: the mask drops what crosses over.
        let (a, b): (u16x32<S>, u16x32<S>) = (rows[first].bitcast(), rows[first + distance].bitcast());
        let (stay, shift) = (u8x64::splat(a.token(), stay).bitcast(), distance as u32);
        let (a, b) = if has_bit_select(a.token()) {
            (a.blend(b << shift, stay), (a >> shift).blend(b, stay))
        } else {
            let differences = (a >> shift ^ b) & stay;
            (a ^ differences << shift, b ^ differences)
        };
        (rows[first], rows[first + distance]) = (a.to_bytes(), b.to_bytes());
    }
}
