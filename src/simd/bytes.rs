//! Byte and bit primitives whose best form depends on the back end.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x32, u8x64, u64x8};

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

/// Whether the processor can look bytes up in a table held in a register.
#[inline(always)]
pub(crate) fn has_byte_shuffle<S: Simd>(simd: S) -> bool {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Sse2(_) => false,
        level => !level.is_fallback(),
    }
}

/// Whether a whole vector fits in one register, with byte permutes across all of it.
#[inline(always)]
pub(crate) fn is_one_register<S: Simd>() -> bool {
    S::u8s::LEN == VECTOR
}

/// Replaces each byte with the entry of `table` that its low five bits choose.
#[inline(always)]
pub(crate) fn lookup32<S: Simd>(table: u8x32<S>, bytes: u8x64<S>) -> u8x64<S> {
    if let Some(found) = lookup64(&table.combine(table).to_array(), bytes) {
        return found;
    }
    let (low, high) = (bytes & 31).split();
    table.swizzle_dyn(low).combine(table.swizzle_dyn(high))
}

/// Replaces each byte with the entry of `table` that its low six bits choose, where that is one instruction.
#[inline(always)]
pub(crate) fn lookup64<S: Simd>(table: &[u8; VECTOR], bytes: u8x64<S>) -> Option<u8x64<S>> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = bytes.token().level().as_avx512() {
        use std::arch::x86_64::{__m512i, _mm512_permutexvar_epi8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn permute(avx512: Avx512, table: __m512i, indices: __m512i) -> __m512i {
                _mm512_permutexvar_epi8(indices, table)
            }
        );
        let found = permute(avx512, load(avx512, table).into(), load(avx512, bytes.as_slice()).into());
        return Some(load(bytes.token(), u8x64::simd_from(avx512, found).as_slice()));
    }
    let _ = (table, bytes);
    None
}

/// For each 8-bit mask, the indices of its set bits, a byte each.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 1_usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

/// Writes the bytes that `keep` selects to the start of `out`, and returns how many there are.
/// It may overwrite a whole vector of `out`.
#[inline(always)]
pub(crate) fn compress_into<S: Simd>(bytes: u8x64<S>, keep: u64, out: &mut [u8]) -> usize {
    let (simd, out) = (bytes.token(), &mut out[..VECTOR]);
    if is_one_register::<S>() {
        bytes.compress(mask8x64::from_bitmask(simd, keep)).store_slice(out);
    } else if has_byte_shuffle(simd) {
        // Close up each group of eight in place, then store the groups overlapping.
        let mut order = [0; 8];
        for (group, mask) in keep.to_le_bytes().into_iter().enumerate() {
            order[group] = SET_BITS[usize::from(mask)];
        }
        let odd_groups = u64x8::block_splat([0, u64::from_le_bytes([8; 8])].simd_into(simd));
        let order = u64x8::simd_from(simd, order) | odd_groups;
        let groups: u64x8<S> = bytes.swizzle_dyn_within_blocks(order.to_bytes()).bitcast();
        for group in 0..8 {
            let before = (keep & ((1 << (8 * group)) - 1)).count_ones() as usize;
            out[before..before + 8].copy_from_slice(&groups[group].to_le_bytes());
        }
    } else {
        let (bytes, mut rest, mut count) = (bytes.to_array(), keep, 0);
        while rest != 0 {
            out[count % VECTOR] = bytes[rest.trailing_zeros() as usize];
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        return count;
    }
    keep.count_ones() as usize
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
