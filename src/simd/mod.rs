//! The vector layer: the choice of back end, and the few operations that differ between them.
//!
//! Vectors are 64 bytes on every back end; narrower processors run each operation in two or four
//! registers. Code that takes an `S: Simd` must be `#[inline(always)]` all the way up to a
//! [`dispatch!`] or an [`outlined!`], or it is compiled without the back end's instructions.

mod backend;
mod bytes;
mod lanes;

pub(crate) use backend::dispatch;
pub use backend::{Backend, BackendError};
pub(crate) use bytes::{
    compress_into, find_byte, first_bits, first_bytes, has_bit_select, has_byte_shuffle, is_one_register,
    load, lookup16, lookup32, lookup64, nonzero_pairs, nth_set_bit, prefetch, zip_halves,
};
pub(crate) use lanes::{Lanes, with_lanes};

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
