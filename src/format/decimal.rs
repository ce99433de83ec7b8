//! Small numbers to decimal text, 32 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::buffer::Buffer;
use crate::simd::{Lanes, VECTOR, compress_into, first_bits, load};

/// The numbers in a vector.
pub(super) const LANES: usize = VECTOR / 2;

/// The numbers that [`push_numbers`] takes are below this.
pub(super) const LIMIT: u16 = 1000;

/// Appends the first `count` numbers, each followed by `separator`.
///
/// Each number gets four bytes, with zero for a leading digit that it lacks, and the zeros are
/// then squeezed out: `· 1 4 ,  · · 7 ,` becomes `14,7,`.
#[inline(always)]
pub(super) fn push_numbers<S: Simd>(numbers: u16x32<S>, count: usize, separator: u8, out: &mut Buffer) {
    let zero = u16x32::splat(numbers.token(), 0);
    // Multiplying and shifting divides exactly in this range.
    let hundreds = (numbers * 41) >> 12;
    let rest = numbers - hundreds * 100;
    let tens = (rest * 103) >> 10;
    let units = rest - tens * 10;
    let digit = u16::from(b'0');
    let front = numbers.simd_ge(100).select(hundreds | digit, zero)
        | numbers.simd_ge(10).select((tens | digit) << 8, zero);
    let back = units | (digit | u16::from(separator) << 8);
    let (first, second) = front.interleave(back);
    push_nonzero(first.to_bytes(), 4 * count.min(LANES / 2), out);
    if count > LANES / 2 {
        push_nonzero(second.to_bytes(), 4 * (count.min(LANES) - LANES / 2), out);
    }
}

#[inline(always)]
fn push_nonzero<S: Simd>(bytes: u8x64<S>, count: usize, out: &mut Buffer) {
    let kept = compress_into(bytes, bytes.nonzero_lanes() & first_bits(count), out.room(VECTOR));
    out.advance(kept);
}

/// Appends the `cols` piece ids at the start of `row`, with `separator` between them.
#[inline(always)]
pub(super) fn push_ids<S: Simd>(simd: S, row: &[u8], cols: usize, separator: u8, out: &mut Buffer) {
    let (first, second) = load(simd, row).widen();
    push_numbers(first, cols, separator, out);
    if cols > LANES {
        push_numbers(second, cols - LANES, separator, out);
    }
    out.set_len(out.len() - 1);
}
