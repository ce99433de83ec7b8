//! Small numbers to decimal text.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::buffer::Buffer;
use crate::simd::{Lanes, VECTOR, compress_into, first_bits, load};

/// The numbers in a vector.
pub(super) const LANES: usize = VECTOR / 2;

/// The bytes that [`write_numbers`] may overwrite.
pub(super) const ROOM: usize = 2 * VECTOR;

/// The numbers that [`write_numbers`] takes are below this.
pub(super) const LIMIT: u16 = 1000;

/// Writes the first `count` numbers, each followed by `separator`, and returns their length.
///
/// Each number gets four bytes, with zero for a leading digit that it lacks, and the zeros are
/// then squeezed out: `· 1 4 ,  · · 7 ,` becomes `14,7,`.
#[inline(always)]
pub(super) fn write_numbers<S: Simd>(
    numbers: u16x32<S>,
    count: usize,
    separator: u8,
    out: &mut [u8],
) -> usize {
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
    let len = write_nonzero(first.to_bytes(), 4 * count.min(LANES / 2), out);
    if count <= LANES / 2 {
        return len;
    }
    len + write_nonzero(second.to_bytes(), 4 * (count.min(LANES) - LANES / 2), &mut out[len..])
}

#[inline(always)]
fn write_nonzero<S: Simd>(bytes: u8x64<S>, count: usize, out: &mut [u8]) -> usize {
    compress_into(bytes, bytes.nonzero_lanes() & first_bits(count), out)
}

/// Writes the `cols` piece ids at the start of `row`, with `separator` between them, and returns their length.
#[inline(always)]
pub(super) fn write_ids<S: Simd>(simd: S, row: &[u8], cols: usize, separator: u8, out: &mut [u8]) -> usize {
    let (first, second) = load(simd, row).widen();
    let mut len = write_numbers(first, cols, separator, out);
    if cols > LANES {
        len += write_numbers(second, cols - LANES, separator, &mut out[len..]);
    }
    len - 1
}

/// Appends a board's height or width.
#[inline(always)]
pub(super) fn push_side(side: usize, out: &mut Buffer) {
    let digits = u16::from_le_bytes([b'0' + side as u8 / 10, b'0' + side as u8 % 10]);
    let is_short = usize::from(side < 10);
    out.push_first(&(digits >> (8 * is_short)).to_le_bytes(), 2 - is_short);
}
