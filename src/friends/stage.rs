//! The kernel's working copy of a run of boards, small enough to stay in cache while they are played.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::changes::Changes;
use crate::MAX_SIDE;
use crate::grid::Size;
use crate::simd::{Lanes, VECTOR, first_bits};
use crate::strip::{MAX_DEPTH, Strip};

/// The most vectors of columns in play at once, so that a set of them fits a word.
pub(super) const SLOTS: usize = 64;

pub(super) const CAPACITY: usize = SLOTS * VECTOR;

/// A word for each column on the stage, and room for a store of the widest board at the very end.
pub(super) type Columns = [u8; CAPACITY + 9 * VECTOR];

/// Boards side by side, a column a word.
#[derive(Debug, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Stage {
    pub(super) planes: [Columns; MAX_DEPTH],
    /// The cells that still hold a tile.
    pub(super) occupied: Columns,
    /// All ones where the next column belongs to the same board.
    pub(super) joined: Columns,
    /// Matched cells that are still to be removed in this round.
    pub(super) doomed: Columns,
    /// The last round in which the column lost a tile.
    pub(super) last_round: Columns,
    /// For each eight bytes of `occupied`, the tiles in all before them.
    pub(super) tiles_before: Columns,
    pub(super) changes: Changes,
    /// The word, columns and number of the equally wide boards that `joined` is laid out for.
    joined_for: (usize, usize, usize),
}

/// The part of a strip that is on the stage.
#[derive(Clone, Debug, Default)]
pub(super) struct Cast {
    pub(super) boards: Range<usize>,
    /// The boards' bytes in each of the strip's planes.
    pub(super) bytes: Range<usize>,
}

impl Stage {
    pub(super) fn of_this_thread(play: impl FnOnce(&mut Self)) {
        thread_local!(static STAGE: RefCell<Box<Stage>> = RefCell::new(bytemuck::zeroed_box()));
        STAGE.with_borrow_mut(|stage| play(stage));
    }

    #[inline(always)]
    pub(super) fn planes<const DEPTH: usize>(&self) -> [&[u8]; DEPTH] {
        std::array::from_fn(|plane| &self.planes[plane][..])
    }

    /// Marks out the boards that follow `previous`, as many as fit. Their first round brings their planes.
    #[inline(always)]
    pub(super) fn set<S: Simd, V: Lanes<S>>(&mut self, simd: S, strip: &Strip<'_>, previous: &Cast) -> Cast {
        let (first, start) = (previous.boards.end, previous.bytes.end);
        let (count, len) = match strip.common_size() {
            Some(size) => {
                let span = size.cols() * V::WORD;
                let count = (CAPACITY / span).min(strip.len - first);
                fill(
                    &mut self.occupied[..(count * span).next_multiple_of(VECTOR)],
                    V::fill(simd, first_bits(size.rows())),
                );
                self.join_evenly(V::WORD, size.cols(), count);
                (count, count * span)
            }
            None => self.outline_each::<S, V>(simd, strip, first),
        };
        V::fill(simd, 0).write(&mut self.occupied[len..]);
        Cast { boards: first..first + count, bytes: start..start + len }
    }

    #[inline(always)]
    fn join_evenly(&mut self, word: usize, cols: usize, count: usize) {
        let (old_word, old_cols, old_count) = self.joined_for;
        if (old_word, old_cols) != (word, cols) || old_count < count {
            self.joined_for = (word, cols, count);
            let joined = &mut self.joined[..count * cols * word];
            joined.fill(u8::MAX);
            joined.chunks_exact_mut(cols * word).for_each(|board| board[(cols - 1) * word..].fill(0));
        }
    }

    /// Marks out boards of differing sizes. Returns how many fit, and their bytes.
    #[inline(always)]
    fn outline_each<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        strip: &Strip<'_>,
        first: usize,
    ) -> (usize, usize) {
        self.joined_for = (0, 0, 0);
        self.joined.fill(u8::MAX);
        let mut len = 0;
        for (count, &size) in strip.sizes[first..].iter().enumerate() {
            let size = Size::from_bytes(size);
            let end = len + size.cols() * V::WORD;
            if end > CAPACITY {
                return (count, len);
            }
            // Drawing too many columns is quicker than a loop that mispredicts. The next board covers them.
            let (half, column) = (V::WORD.div_ceil(2) * VECTOR, V::fill(simd, first_bits(size.rows())));
            fill(&mut self.occupied[len..len + half], column);
            if size.cols() > MAX_SIDE / 2 && V::WORD > 1 {
                fill(&mut self.occupied[len + half..len + 2 * half], column);
            }
            self.joined[end - V::WORD..end].fill(0);
            len = end;
        }
        (strip.len - first, len)
    }
}

#[inline(always)]
fn fill<S: Simd, V: Lanes<S>>(vectors: &mut [u8], words: V) {
    for vector in vectors.chunks_exact_mut(VECTOR) {
        words.write(vector);
    }
}
