//! Interleaving the bytes of 1, 2, 4 or 8 half vectors, with one perfect shuffle for each doubling.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// Interleaves the first `count` half vectors.
///
/// ```text
/// a0 b0 c0 | a1 b1 c1  ->  a0 a1 | b0 b1 | c0 c1
/// ```
#[inline(always)]
pub(crate) fn zip_halves<S: Simd>(mut vectors: [u8x64<S>; 4], count: usize) -> [u8x64<S>; 4] {
    if count == 2 {
        let (lower, upper) = vectors[0].split();
        let (first, second) = lower.interleave(upper);
        vectors[0] = first.combine(second);
        return vectors;
    }
    #[cfg(target_arch = "x86_64")]
    if let (fearless_simd::Level::Avx2(token), 4..) = (vectors[0].token().level(), count) {
        return avx2::zip_halves(token, vectors, count);
    }
    let pairs = count / 4;
    for _ in 0..count.ilog2() {
        let before = vectors;
        for pair in 0..pairs {
            (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].interleave(before[pairs + pair]);
        }
    }
    vectors
}

/// The inverse of [`zip_halves`].
#[inline(always)]
pub(crate) fn unzip_halves<S: Simd>(mut vectors: [u8x64<S>; 4], count: usize) -> [u8x64<S>; 4] {
    if count == 2 {
        let (first, second) = vectors[0].split();
        let (lower, upper) = first.deinterleave(second);
        vectors[0] = lower.combine(upper);
        return vectors;
    }
    let pairs = count / 4;
    for _ in 0..count.ilog2() {
        let before = vectors;
        for pair in 0..pairs {
            (vectors[pair], vectors[pairs + pair]) = before[2 * pair].deinterleave(before[2 * pair + 1]);
        }
    }
    vectors
}

/// AVX2 shuffles within blocks of sixteen bytes. Moving the blocks is slower, so it is done once, at the end.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{__m256i, _mm256_permute2x128_si256, _mm256_unpackhi_epi8, _mm256_unpacklo_epi8};

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, u8x64};

    use crate::simd::{VECTOR, load};

    #[inline(always)]
    pub(super) fn zip_halves<S: Simd>(avx2: Avx2, mut vectors: [u8x64<S>; 4], count: usize) -> [u8x64<S>; 4] {
        let mut halves: [__m256i; 8] = bytemuck::cast([*vectors[0], *vectors[1], *vectors[2], *vectors[3]]);
        let pairs = count / 2;
        for _ in 0..count.ilog2() {
            let before = halves;
            for pair in 0..pairs {
                [halves[2 * pair], halves[2 * pair + 1]] =
                    zip_in_blocks(avx2, before[pair], before[pairs + pair]);
            }
        }
        let before = halves;
        for pair in 0..pairs {
            [halves[pair], halves[pairs + pair]] = zip_blocks(avx2, before[2 * pair], before[2 * pair + 1]);
        }
        for (vector, bytes) in vectors.iter_mut().zip(bytemuck::cast::<_, [[u8; VECTOR]; 4]>(halves)) {
            *vector = load(vector.token(), &bytes);
        }
        vectors
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn zip_in_blocks(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn zip_blocks(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)]
        }
    );
}
