//! Byte and bit primitives whose best form depends on the back end.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask8x64, u8x16, u8x32, u8x64, u64x2};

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

/// Whether [`blend`](super::Lanes::blend) is one instruction.
#[inline(always)]
pub(crate) fn has_bit_select<S: Simd>(simd: S) -> bool {
    is_one_register::<S>() || cfg!(target_arch = "aarch64") && has_byte_shuffle(simd)
}

/// Interleaves the bytes of the first `count` half vectors, which may be 1, 2, 4 or 8.
#[inline(always)]
pub(crate) fn zip_halves<S: Simd>(mut vectors: [u8x64<S>; 4], count: usize) -> [u8x64<S>; 4] {
    if count == 2 {
        let (lower, upper) = vectors[0].split();
        let (first, second) = lower.interleave(upper);
        vectors[0] = first.combine(second);
        return vectors;
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = vectors[0].token().level().as_avx2().filter(|_| count > 2 && !is_one_register::<S>())
    {
        use std::arch::x86_64::{
            __m256i, _mm256_permute2x128_si256, _mm256_unpackhi_epi8, _mm256_unpacklo_epi8,
        };
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
                [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
            }
        );
        fearless_simd::kernel!(
            #[inline(always)]
            fn regroup(avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
                [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)]
            }
        );
        let simd = vectors[0].token();
        let mut halves: [__m256i; 8] = bytemuck::cast([*vectors[0], *vectors[1], *vectors[2], *vectors[3]]);
        for _ in 0..count.ilog2() {
            let before = halves;
            for pair in 0..count / 2 {
                [halves[2 * pair], halves[2 * pair + 1]] =
                    unpack(avx2, before[pair], before[count / 2 + pair]);
            }
        }
        let before = halves;
        for pair in 0..count / 2 {
            [halves[pair], halves[count / 2 + pair]] = regroup(avx2, before[2 * pair], before[2 * pair + 1]);
        }
        for (vector, bytes) in vectors.iter_mut().zip(bytemuck::cast::<_, [[u8; VECTOR]; 4]>(halves)) {
            *vector = load(simd, &bytes);
        }
        return vectors;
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

/// Replaces each byte with the entry of `table` that its low four bits choose, or with zero if its top bit
/// is set. It needs a [byte shuffle](has_byte_shuffle).
#[inline(always)]
pub(crate) fn lookup16<S: Simd>(table: u8x16<S>, bytes: u8x64<S>) -> u8x64<S> {
    // x86 ignores the bits between. Arm gives zero for every index past the table.
    let indices = if cfg!(target_arch = "x86_64") { bytes } else { bytes & 0x8F };
    u8x64::block_splat(table).swizzle_dyn_within_blocks(indices)
}

/// Replaces each byte below 32 with its entry in `table`, and the others with anything.
#[inline(always)]
pub(crate) fn lookup32<S: Simd>(table: u8x32<S>, bytes: u8x64<S>) -> u8x64<S> {
    if let Some(found) = lookup64(&table.combine(table).to_array(), bytes) {
        return found;
    }
    if cfg!(target_arch = "x86_64") && has_byte_shuffle(table.token()) {
        // Every byte gets its entry in the upper half. From 16 on, the sum has its top bit set, so only
        // the bytes below that get the correction.
        let (lower, upper) = table.split();
        return lookup16(upper, bytes) ^ lookup16(lower ^ upper, bytes + 0x70);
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

/// A bit for each pair of bytes, set if either is not zero. The first eight pairs and the last eight
/// keep their places, and the others come in any order.
#[inline(always)]
pub(crate) fn nonzero_pairs<S: Simd>(bytes: u8x64<S>) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = bytes.token().level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_packs_epi16};
        fearless_simd::kernel!(
            #[inline(always)]
            fn pack(avx2: Avx2, left: __m256i, right: __m256i) -> __m256i {
                _mm256_packs_epi16(left, right)
            }
        );
        let (left, right) = load(avx2, bytes.as_slice()).split();
        return u8x32::simd_from(avx2, pack(avx2, left.into(), right.into())).simd_ne(0).to_bitmask() as u32;
    }
    let (left, right) = bytes.bitcast::<i16x32<S>>().split();
    left.saturating_narrow(right).simd_ne(0).to_bitmask() as u32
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

/// The same for the high byte of a 16-bit mask, with eight zeros on both sides of each entry.
static HIGH_SET_BITS: [[u8; 8]; 2 * 256 + 1] = {
    let mut table = [[0; 8]; _];
    let mut mask = 0;
    while mask < 256 {
        table[2 * mask + 1] = (SET_BITS[mask] | u64::from_le_bytes([8; 8])).to_le_bytes();
        mask += 1;
    }
    table
};

/// The indices of the set bits. Reading the high byte's entry early moves it into place.
///
/// ```text
/// low    1 4 6 . . . . .
/// high   . . . 9 A F . .     read three bytes early
/// ```
#[inline(always)]
fn set_bits<S: Simd>(simd: S, mask: u16) -> u8x16<S> {
    let [low, high] = mask.to_le_bytes();
    let entry = &HIGH_SET_BITS.as_flattened()[16 * usize::from(high)..][..24];
    let high = &entry[8 - low.count_ones() as usize..][..16];
    u64x2::simd_from(simd, [SET_BITS[usize::from(low)], 0]).to_bytes() | u8x16::from_slice(simd, high)
}

/// Writes the bytes that `keep` selects to the start of `out`, and returns how many there are.
/// It may overwrite a whole vector of `out`.
#[inline(always)]
pub(crate) fn compress_into<S: Simd>(bytes: u8x64<S>, keep: u64, out: &mut [u8]) -> usize {
    let (simd, out) = (bytes.token(), &mut out[..VECTOR]);
    if is_one_register::<S>() {
        bytes.compress(mask8x64::from_bitmask(simd, keep)).store_slice(out);
        return keep.count_ones() as usize;
    }
    let mut count = 0;
    if has_byte_shuffle(simd) {
        // Close up each block of sixteen in place, then store the blocks overlapping.
        for (index, block) in bytes.as_chunks::<16>().0.iter().enumerate() {
            let keep = (keep >> (16 * index)) as u16;
            let kept = u8x16::from_slice(simd, block).swizzle_dyn_within_blocks(set_bits(simd, keep));
            kept.store_slice(&mut out[count..count + 16]);
            count += keep.count_ones() as usize;
        }
    } else {
        let (bytes, mut rest) = (bytes.to_array(), keep);
        while rest != 0 {
            out[count % VECTOR] = bytes[rest.trailing_zeros() as usize];
            (rest, count) = (rest & (rest - 1), count + 1);
        }
    }
    count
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
