//! The vector layer: the choice of back end, and the few operations that differ between them.
//!
//! Vectors are 64 bytes on every back end; narrower processors run each operation in two or four
//! registers. Code that takes an `S: Simd` must be `#[inline(always)]` all the way up to a
//! [`dispatch!`] or an [`outlined!`], or it is compiled without the back end's instructions.

mod abilities;
mod backend;
mod bytes;
mod compress;
mod lanes;
mod lookup;
mod zip;

pub(crate) use abilities::{has_bit_select, has_byte_shuffle, is_one_register};
pub(crate) use backend::dispatch;
pub use backend::{Backend, BackendError};
pub(crate) use bytes::{find_byte, first_bits, first_bytes, load, nonzero_pairs, nth_set_bit, prefetch};
pub(crate) use compress::compress_into;
pub(crate) use lanes::{Lanes, with_lanes};
pub(crate) use lookup::{lookup16, lookup32, lookup64};
pub(crate) use zip::{unzip_halves, zip_halves};

/// The bytes in a vector.
pub(crate) const VECTOR: usize = 64;

/// How far ahead of their position readers [`prefetch`].
pub(crate) const READ_AHEAD: usize = 16 << 10;

/// Compiles an expression as a function of its own that keeps the back end's instructions.
macro_rules! outlined {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use outlined;
