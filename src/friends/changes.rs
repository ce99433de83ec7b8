//! Which columns a round has changed, and so which slots the next one must visit.

use fearless_simd::prelude::*;

use super::stage::SLOTS;
use crate::simd::{Lanes, first_bits, is_one_register, nonzero_pairs, with_lanes};

/// For each slot, bits for those of its columns that have lost tiles in this round.
#[derive(Debug, bytemuck::Zeroable)]
pub(super) struct Changes([u8; SLOTS * 8]);

impl Changes {
    /// The bytes in a slot's note. It has a bit for each column or, where that takes longer, for each pair
    /// of bytes. Two columns that share a bit only wake a slot in vain.
    #[inline(always)]
    fn width<S: Simd, V: Lanes<S>>() -> usize {
        if is_one_register::<S>() { V::LEN / 8 } else { 4 }
    }

    #[inline(always)]
    pub(super) fn note<S: Simd, V: Lanes<S>>(&mut self, slot: usize, doomed: V) {
        let columns = if is_one_register::<S>() {
            doomed.nonzero_lanes()
        } else {
            nonzero_pairs(doomed.to_bytes()).into()
        };
        let len = Self::width::<S, V>();
        self.0[slot * len..][..len].copy_from_slice(&columns.to_le_bytes()[..len]);
    }

    /// The slots that have changed, and those that hold or touch a column that has. It forgets the changes.
    #[inline(always)]
    pub(super) fn take<S: Simd, V: Lanes<S>>(&mut self, simd: S) -> (u64, u64) {
        let len = Self::width::<S, V>();
        let bits = (8 * len).div_ceil(V::LEN);
        let (first_column, last_column) = (first_bits(bits), first_bits(bits) << (8 * len - bits));
        let (mut anywhere, mut in_first, mut in_last) = (0, 0, 0);
        with_lanes!(len, Notes => for first in (0..SLOTS).step_by(Notes::<S>::LEN) {
            let notes = &mut self.0[first * len..];
            let columns = Notes::read(simd, notes);
            anywhere |= columns.nonzero_lanes() << first;
            in_first |= (columns & Notes::fill(simd, first_column)).nonzero_lanes() << first;
            in_last |= (columns & Notes::fill(simd, last_column)).nonzero_lanes() << first;
            V::fill(simd, 0).write(notes);
        });
        (anywhere, anywhere | in_first >> 1 | in_last << 1)
    }
}
