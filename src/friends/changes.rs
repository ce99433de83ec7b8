//! Which columns a round has changed, and so which slots the next one must visit.

use fearless_simd::prelude::*;

use super::stage::SLOTS;
use crate::simd::{Lanes, with_lanes};

/// For each slot, a bit for each of its columns that has lost tiles in this round.
#[derive(Debug, bytemuck::Zeroable)]
pub(super) struct Changes([u8; SLOTS * 8]);

impl Changes {
    #[inline(always)]
    pub(super) fn note<S: Simd, V: Lanes<S>>(&mut self, slot: usize, columns: u64) {
        let len = V::LEN / 8;
        self.0[slot * len..][..len].copy_from_slice(&columns.to_le_bytes()[..len]);
    }

    /// The slots that have changed, and those that hold or touch a column that has. It forgets the changes.
    #[inline(always)]
    pub(super) fn take<S: Simd, V: Lanes<S>>(&mut self, simd: S) -> (u64, u64) {
        let (mut anywhere, mut in_first, mut in_last) = (0, 0, 0);
        with_lanes!(V::LEN / 8, Notes => for first in (0..SLOTS).step_by(Notes::<S>::LEN) {
            let notes = &mut self.0[first * V::LEN / 8..];
            let columns = Notes::read(simd, notes);
            anywhere |= columns.nonzero_lanes() << first;
            in_first |= (columns & 1).nonzero_lanes() << first;
            in_last |= (columns & Notes::fill(simd, 1 << (V::LEN - 1))).nonzero_lanes() << first;
            V::fill(simd, 0).write(notes);
        });
        (anywhere, anywhere | in_first >> 1 | in_last << 1)
    }
}
