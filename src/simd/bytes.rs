//! Byte and bit primitives whose best form depends on the back end.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x64};

use super::VECTOR;

/// The vector at the start of `bytes`.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    u8x64::from_slice(simd, &bytes[..VECTOR])
}

/// A word with its lowest `count` bits set, for a count of 1 to 64.
#[inline(always)]
pub(crate) fn first_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// A bit for each pair of bytes, set if either is not zero. The first eight pairs and the last eight
/// keep their places, and the others come in any order.
#[inline(always)]
pub(crate) fn nonzero_pairs<S: Simd>(bytes: u8x64<S>) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = bytes.token().level().as_avx2() {
        // The portable form restores the order, which takes longer than all the rest.
        use std::arch::x86_64::{__m256i, _mm256_packs_epi16};
        fearless_simd::kernel!(
            #[inline(always)]
            fn pack(avx2: Avx2, left: __m256i, right: __m256i) -> __m256i {
                _mm256_packs_epi16(left, right)
            }
        );
        let (left, right) = load(avx2, bytes.as_slice()).split();
        return fearless_simd::u8x32::simd_from(avx2, pack(avx2, left.into(), right.into()))
            .simd_ne(0)
            .to_bitmask() as u32;
    }
    let (left, right) = bytes.bitcast::<i16x32<S>>().split();
    left.saturating_narrow(right).simd_ne(0).to_bitmask() as u32
}

/// The position of the set bit that has `n` set bits below it. There must be one.
#[inline(always)]
pub(crate) fn nth_set_bit<S: Simd>(simd: S, mut bits: u64, n: usize) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn deposit(avx2: Avx2, value: u64, mask: u64) -> u64 {
                std::arch::x86_64::_pdep_u64(value, mask)
            }
        );
        return deposit(avx2, 1 << n, bits).trailing_zeros() as usize;
    }
    let _ = simd;
    for _ in 0..n {
        bits &= bits - 1;
    }
    bits.trailing_zeros() as usize
}

/// Asks for the cache line at `offset` from the start of `bytes`, which may lie past their end.
#[inline(always)]
pub(crate) fn prefetch<S: Simd>(simd: S, bytes: &[u8], offset: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const u8) {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T0>(address.cast());
            }
        );
        hint(sse2, bytes.as_ptr().wrapping_add(offset));
    }
    let _ = (simd, bytes, offset);
}

/// Where `byte` first occurs in the whole vectors of `bytes`. Unlike `memchr`, it needs no call.
#[inline(always)]
pub(crate) fn find_byte<S: Simd>(simd: S, bytes: &[u8], byte: u8) -> Option<usize> {
    for (index, vector) in bytes.as_chunks::<VECTOR>().0.iter().enumerate() {
        let found = load(simd, vector).simd_eq(byte);
        if found.any_true() {
            return Some(index * VECTOR + found.to_bitmask().trailing_zeros() as usize);
        }
    }
    None
}

/// A vector whose first `count` bytes have every bit set, and whose other bytes are zero.
#[inline(always)]
pub(crate) fn first_bytes<S: Simd>(simd: S, count: usize) -> u8x64<S> {
    static ONES_THEN_ZEROS: [[u8; VECTOR]; 2] = [[u8::MAX; VECTOR], [0; VECTOR]];
    load(simd, &ONES_THEN_ZEROS.as_flattened()[VECTOR - count.min(VECTOR)..])
}
