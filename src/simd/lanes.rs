//! Vectors of bitboard words, so that a kernel is written once for all four word widths.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16, u64x8};

use super::{VECTOR, bytes};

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
