//! Decimal piece ids to bytes, a vector of text at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use crate::MAX_SIDE;
use crate::grid::{Grid, Size};
use crate::simd::{VECTOR, compress_into, load};

/// The token that stands for the end of a row. Id 255 itself is left to the plain readers.
const ROW_END: u8 = u8::MAX;

const MAX_TOKENS: usize = MAX_SIDE * (MAX_SIDE + 1);

/// The most text that a fast reader takes for one board. It is far below the limit on a record.
pub(super) const MAX_SPAN: usize = 64 << 10;

/// A vector of text with its numbers worked out. Each mask has a bit for each byte.
pub(super) struct Numbers<S: Simd> {
    text: u8x64<S>,
    /// At a number's last digit, its value. [`ROW_END`] at whatever is not a digit.
    values: u8x64<S>,
    pub(super) digits: u64,
    pub(super) last_digits: u64,
    /// Marks every number of 255 and up, or of more than three digits.
    pub(super) too_large: u64,
}

impl<S: Simd> Numbers<S> {
    /// Reads the vector at `at`. It also needs the two bytes before and the one after.
    #[inline(always)]
    pub(super) fn read(simd: S, bytes: &[u8], at: usize) -> Option<Self> {
        let window: &[u8; VECTOR + 3] = bytes.get(at.checked_sub(2)?..)?.first_chunk()?;
        let text = load(simd, &window[2..]);
        let (hundreds, tens) = (load(simd, window) - b'0', load(simd, &window[1..]) - b'0');
        let (units, next) = (text - b'0', load(simd, &window[3..]) - b'0');
        let (is_digit, goes_on, has_tens) = (units.simd_lt(10), next.simd_lt(10), tens.simd_lt(10));
        let has_hundreds = has_tens & hundreds.simd_lt(10);
        let zero = u8x64::splat(simd, 0);
        let fifties = times(has_hundreds.select(hundreds.min(3), zero), 50);
        let value =
            (units + times(has_tens.select(tens, zero), 10)).saturating_add(fifties).saturating_add(fifties);
        let digits = is_digit.to_bitmask();
        Some(Self {
            text,
            values: is_digit.select(value, u8x64::splat(simd, ROW_END)),
            digits,
            last_digits: digits & !goes_on.to_bitmask(),
            too_large: digits & (value.simd_eq(ROW_END) | (has_hundreds & goes_on)).to_bitmask(),
        })
    }

    /// Where the text has this byte.
    #[inline(always)]
    pub(super) fn find(&self, byte: u8) -> u64 {
        self.text.simd_eq(byte).to_bitmask()
    }

    /// Where the text is [blank](super::lines::is_blank).
    #[inline(always)]
    pub(super) fn blanks(&self) -> u64 {
        (self.text.simd_eq(b' ') | (self.text - b'\t').simd_le(b'\r' - b'\t')).to_bitmask()
    }
}

/// Multiplies bytes whose products fit a byte. Processors multiply pairs, not bytes.
#[inline(always)]
fn times<S: Simd>(bytes: u8x64<S>, factor: u16) -> u8x64<S> {
    (bytes.bitcast::<u16x32<S>>() * factor).to_bytes()
}

/// One board's ids, with a [`ROW_END`] after each row.
#[derive(Debug)]
pub(super) struct Tokens([u8; MAX_TOKENS + Grid::SLACK]);

impl Tokens {
    pub(super) fn new() -> Self {
        Self([0; _])
    }

    /// Stores the numbers and row ends that `keep` marks after the first `len` tokens. Returns the
    /// new length, unless the board is too large.
    #[inline(always)]
    pub(super) fn append<S: Simd>(&mut self, len: usize, numbers: &Numbers<S>, keep: u64) -> Option<usize> {
        (len <= MAX_TOKENS).then_some(())?;
        Some(len + compress_into(numbers.values, keep, &mut self.0[len..]))
    }

    /// The first `len` tokens as a grid, if they are rows of this size. They must hold as many row
    /// ends as the size has rows.
    #[inline(always)]
    pub(super) fn grid(&self, len: usize, size: Size) -> Option<Grid<'_>> {
        let stride = size.cols() + 1;
        let mut ends = ROW_END;
        for row in 0..size.rows() {
            ends &= self.0.get(row * stride + size.cols())?;
        }
        (len == size.rows() * stride && ends == ROW_END).then_some(())?;
        Grid::new(size, stride, &self.0)
    }
}
