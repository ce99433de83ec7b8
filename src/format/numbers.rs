//! Decimal piece ids to bytes, a vector of text at a time.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u16x32};

use super::lines::is_blank;
use super::tokens::ROW_END;
use crate::simd::{VECTOR, has_byte_shuffle, load, lookup16, lookup64};

/// A table for [`lookup64`], with an entry for each `$byte` below 64.
macro_rules! table {
    ($byte:ident => $entry:expr) => {
        &const {
            let (mut table, mut $byte) = ([0; VECTOR], 0_u8);
            while ($byte as usize) < VECTOR {
                table[$byte as usize] = $entry;
                $byte += 1;
            }
            table
        }
    };
}

/// A vector of text with its numbers worked out.
pub(super) struct Numbers<S: Simd> {
    text: u8x64<S>,
    /// At a number's last digit, its value. [`ROW_END`] at whatever is not a digit.
    pub(super) tokens: u8x64<S>,
    pub(super) is_digit: mask8x64<S>,
    next: u8x64<S>,
}

impl<S: Simd> Numbers<S> {
    /// Reads the vector that starts two bytes into `window`. The results hold for numbers between blanks,
    /// commas, slashes and brackets.
    #[inline(always)]
    pub(super) fn of(simd: S, window: &[u8; VECTOR + 3]) -> Self {
        let (two_back, one_back) = (load(simd, window), load(simd, &window[1..]));
        let (text, next) = (load(simd, &window[2..]), load(simd, &window[3..]));
        let units = text - b'0';
        let hundreds = is_past_blanks(one_back).select(weigh::<S, 100>(two_back), u8x64::splat(simd, 0));
        let value = (units + weigh::<S, 10>(one_back)).saturating_add(hundreds);
        let is_digit = units.simd_lt(10);
        let tokens = is_digit.select(value, u8x64::splat(simd, ROW_END));
        Self { text, tokens, is_digit, next }
    }

    #[inline(always)]
    fn is_followed_by_digit(&self) -> mask8x64<S> {
        (self.next - b'0').simd_lt(10)
    }

    #[inline(always)]
    pub(super) fn last_digits(&self) -> u64 {
        (self.is_digit & !self.is_followed_by_digit()).to_bitmask()
    }

    /// A digit of every number of 255 and up and, unless they are allowed, every leading zero.
    #[inline(always)]
    pub(super) fn unusual(&self, allows_leading_zeros: bool) -> u64 {
        let magnitudes = self.magnitudes(self.is_followed_by_digit(), u8::from(!allows_leading_zeros));
        (magnitudes.simd_eq(ROW_END) & self.is_digit).to_bitmask()
    }

    /// For plain text: raises `largest` to [`ROW_END`] at a digit of every number of 255 and up, and only there.
    #[inline(always)]
    pub(super) fn raise(&self, largest: u8x64<S>) -> u8x64<S> {
        self.is_digit.select(largest.max(self.magnitudes(is_past_blanks(self.next), 0)), largest)
    }

    /// The tokens, with [`ROW_END`] where a number `goes_on` from a value below `least_start` or above 99.
    #[inline(always)]
    fn magnitudes(&self, goes_on: mask8x64<S>, least_start: u8) -> u8x64<S> {
        // Another digit after a value of 100 makes at least 1,000. A start that is too small wraps round.
        goes_on.select((self.tokens - least_start).saturating_add(u8::MAX - 100 + least_start), self.tokens)
    }

    /// Where the text has this byte.
    #[inline(always)]
    pub(super) fn find(&self, byte: u8) -> u64 {
        self.text.simd_eq(byte).to_bitmask()
    }

    /// Where the tokens of plain text are.
    #[inline(always)]
    pub(super) fn last_digits_and_line_ends(&self) -> u64 {
        let bounds =
            table!(byte => if byte == b'\n' { u8::MAX } else if byte.is_ascii_digit() { b'0' } else { 0 });
        match lookup64(bounds, self.text) {
            Some(bounds) => self.next.simd_lt(bounds).to_bitmask(),
            None => (self.is_digit & !is_past_blanks(self.next) | self.text.simd_eq(b'\n')).to_bitmask(),
        }
    }

    /// Zero only where the text is a digit, a comma or [blank](is_blank). A form feed may be foreign too.
    #[inline(always)]
    pub(super) fn foreign_bytes(&self) -> u8x64<S> {
        let text = self.text;
        if let Some(expected) = lookup64(
            table!(byte => if is_blank(byte) || byte == b',' || byte.is_ascii_digit() { byte } else { b' ' }),
            text,
        ) {
            return expected ^ text;
        }
        if has_byte_shuffle(text.token()) {
            // Each of these stands at its own low four bits, which a comma shares with a form feed.
            let expected = lookup16((*b"         \t\n\x0B,\r  ").simd_into(text.token()), text);
            return self.is_digit.select(u8x64::splat(text.token(), 0), expected ^ text);
        }
        let past_digits = (text - b'0').saturating_sub(9);
        past_digits.min((text - b'\t').saturating_sub(b'\r' - b'\t')).min(text ^ b' ').min(text ^ b',')
    }
}

/// Where the text is ASCII from `0` up. Processors before AVX-512 compare only signed bytes.
#[inline(always)]
fn is_past_blanks<S: Simd>(text: u8x64<S>) -> mask8x64<S> {
    text.cast_signed().simd_ge(b'0'.cast_signed())
}

/// Each digit times `WEIGHT`, or 255 if that is more. Blanks, commas and brackets give zero.
#[inline(always)]
fn weigh<S: Simd, const WEIGHT: u8>(text: u8x64<S>) -> u8x64<S> {
    let products =
        table!(byte => if byte.is_ascii_digit() { (byte - b'0').saturating_mul(WEIGHT) } else { 0 });
    if let Some(products) = lookup64(products, text) {
        return products;
    }
    let (simd, digits) = (text.token(), text - b'0');
    if has_byte_shuffle(simd) {
        return lookup16(u8x16::from_slice(simd, &products[usize::from(b'0')..]), digits);
    }
    let digits = digits.simd_lt(10).select(digits.min(u8::MAX / WEIGHT + 1), u8x64::splat(simd, 0));
    // Processors multiply pairs of bytes. Half of a product fits one, so none carries into its neighbour.
    let halves = (digits.bitcast::<u16x32<S>>() * u16::from(WEIGHT / 2)).to_bytes();
    halves.saturating_add(halves)
}

/// The number at the start of eight bytes of text, and its length.
#[inline(always)]
pub(super) fn one_or_two_digits(text: u64) -> Option<(usize, usize)> {
    let [first, second] = [text as u8, (text >> 8) as u8].map(|byte| usize::from(byte.wrapping_sub(b'0')));
    let number = std::hint::select_unpredictable(second < 10, (10 * first + second, 2), (first, 1));
    (first < 10).then_some(number)
}
