//! Replacing every byte of a vector with its entry in a small table.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

use super::{VECTOR, has_byte_shuffle};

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

        use super::load;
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
