//! What a back end is good at, where that decides how something is best done.

use fearless_simd::prelude::*;

use super::VECTOR;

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
