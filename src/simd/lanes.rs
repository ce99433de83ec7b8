//! Vectors of bitboard words, so that a kernel is written once for all four word widths.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x64, u16x32, u32x16, u64x8};

use super::{VECTOR, bytes, is_one_register};

/// A vector of 8, 16, 32 or 64-bit words.
pub(crate) trait Lanes<S: Simd>: SimdInt<S, ByteVector = u8x64<S>> {
    /// The bytes in a word.
    const WORD: usize = VECTOR / Self::LEN;

    /// Every lane holds the low bits of `word`.
    fn fill(simd: S, word: u64) -> Self;

    /// The word in one lane.
    fn lane(&self, index: usize) -> u64;

    /// Moves every word up one lane; lane 0 takes the last word of `previous`.
    fn shifted_in_from(self, previous: Self) -> Self;

    /// The words at the start of `bytes`.
    #[inline(always)]
    fn read(simd: S, bytes: &[u8]) -> Self {
        Self::from_bytes(bytes::load(simd, bytes))
    }

    /// Stores the words at the start of `bytes`.
    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        self.to_bytes().store_slice(&mut bytes[..VECTOR]);
    }

    /// Bit `i` tells whether lane `i` is not zero.
    #[inline(always)]
    fn nonzero_lanes(self) -> u64 {
        self.simd_ne(Self::fill(self.token(), 0)).to_bitmask()
    }

    /// The bits of `self` where `mask` is set, and those of `other` elsewhere.
    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        (self & mask) | (other & !mask)
    }

    /// Shifts right, leaving any bits at the top. Few processors shift bytes, but all shift pairs.
    #[inline(always)]
    fn shr_loosely(self, bits: u32) -> Self {
        if Self::WORD == 1 { (self.bitcast::<u16x32<S>>() >> bits).bitcast() } else { self >> bits }
    }

    /// The length of the one run of set bits in each word, which must not reach the top bit. `from_run_up`
    /// is the run with all the bits above it.
    #[inline(always)]
    fn run_length(self, from_run_up: Self) -> Self {
        if Self::WORD != 4 || is_one_register::<S>() || !cfg!(target_arch = "x86_64") {
            return self.count_ones();
        }
        // AVX2 cannot count bits, but these are negated powers of two, whose floats differ only in the exponent.
        let start: f32x16<S> = from_run_up.bitcast::<i32x16<S>>().to_float();
        let end: f32x16<S> = (from_run_up ^ self).bitcast::<i32x16<S>>().to_float();
        ((end.to_bits() - start.to_bits()) >> (f32::MANTISSA_DIGITS - 1) & 31).bitcast()
    }

    /// Whether the processor can shift each of these words by a distance of its own.
    #[inline(always)]
    fn has_lane_shifts(simd: S) -> bool {
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(_) => Self::WORD >= 2,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(_) => Self::WORD >= 4,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Sse2(_) => false,
            _ => true,
        }
    }
}

macro_rules! impl_lanes {
    ($($vector:ident: [$word:ty; $len:literal]),*) => {$(
        impl<S: Simd> Lanes<S> for $vector<S> {
            #[inline(always)]
            fn fill(simd: S, word: u64) -> Self {
                Self::splat(simd, word as $word)
            }

            #[inline(always)]
            fn lane(&self, index: usize) -> u64 {
                self[index].into()
            }

            #[inline(always)]
            fn shifted_in_from(self, previous: Self) -> Self {
                previous.slide::<{ $len - 1 }>(self)
            }
        }
    )*};
}
impl_lanes!(u8x64: [u8; 64], u16x32: [u16; 32], u32x16: [u32; 16], u64x8: [u64; 8]);

/// Evaluates `$body` with `$lanes` naming the [`Lanes`] whose words have `$word` bytes.
/// The token's type must be called `S`.
macro_rules! with_lanes {
    ($word:expr, $lanes:ident => $body:expr) => {
        match $word {
            1 => with_lanes!(@ u8x64, $lanes => $body),
            2 => with_lanes!(@ u16x32, $lanes => $body),
            4 => with_lanes!(@ u32x16, $lanes => $body),
            _ => with_lanes!(@ u64x8, $lanes => $body),
        }
    };
    (@ $vector:ident, $lanes:ident => $body:expr) => {{
        type $lanes<S> = fearless_simd::$vector<S>;
        $body
    }};
}
pub(crate) use with_lanes;
