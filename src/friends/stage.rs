//! The kernel's working copy of a run of boards, small enough to stay in cache while they are played.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::simd::{Lanes, VECTOR, first_bits, first_bytes, load};
use crate::strip::{MAX_DEPTH, Strip};

/// The most vectors of columns in play at once. A vector's number fits a byte.
pub(super) const SLOTS: usize = 128;

/// A word for each column on the stage. It has room for any slot's number, and for a store of the
/// widest board at the very end.
pub(super) type Columns = [u8; (256 + 9) * VECTOR];

/// Boards side by side, a column a word.
#[derive(Debug)]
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
    /// The word, columns and number of the equally wide boards that `joined` is laid out for.
    joined_for: (usize, usize, usize),
}

impl Default for Stage {
    fn default() -> Self {
        const EMPTY: Columns = [0; size_of::<Columns>()];
        Self {
            planes: [EMPTY; MAX_DEPTH],
            occupied: EMPTY,
            joined: EMPTY,
            doomed: EMPTY,
            last_round: EMPTY,
            joined_for: (0, 0, 0),
        }
    }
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
        thread_local!(static STAGE: RefCell<Box<Stage>> = RefCell::default());
        STAGE.with_borrow_mut(|stage| play(stage));
    }

    /// Puts on the boards that follow `previous`, as many as fit. `widest` is the most columns of any.
    #[inline(always)]
    pub(super) fn set<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        strip: &Strip<'_>,
        widest: usize,
        previous: &Cast,
    ) -> Cast {
        let (first, start) = (previous.boards.end, previous.bytes.end);
        let (count, len) = match strip.common_size() {
            Some(size) => {
                let span = size.cols() * V::WORD;
                let count = (SLOTS * VECTOR / span).min(strip.len - first);
                fill(&mut self.occupied, count * span, V::fill(simd, first_bits(size.rows())));
                self.join_evenly(V::WORD, size.cols(), count);
                (count, count * span)
            }
            None => self.outline_each::<S, V>(simd, strip, first, widest),
        };
        V::fill(simd, 0).write(&mut self.occupied[len..]);
        for (copy, plane) in self.planes.iter_mut().zip(&strip.planes[..strip.depth]) {
            // The words fall short only if the file has changed since it was checked.
            let words = plane.get(start..start + len).unwrap_or_default();
            copy[..words.len()].copy_from_slice(words);
        }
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
        widest: usize,
    ) -> (usize, usize) {
        self.joined_for = (0, 0, 0);
        let (mut board, mut len) = (first, 0);
        while board < strip.len && len + widest * V::WORD <= SLOTS * VECTOR {
            // Every board is drawn as wide as the widest, so these loops never mispredict.
            let size = strip.size(board);
            fill(&mut self.occupied[len..], widest * V::WORD, V::fill(simd, first_bits(size.rows())));
            fill(&mut self.joined[len..], widest * V::WORD, V::fill(simd, u64::MAX));
            len += size.cols().min(widest) * V::WORD;
            self.joined[len - V::WORD..len].fill(0);
            board += 1;
        }
        (board - first, len)
    }

    /// Counts the cells that each board of the cast has lost.
    #[inline(always)]
    pub(super) fn count_removed<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        strip: &Strip<'_>,
        widest: usize,
        cast: &Cast,
        answers: &mut [u16],
    ) {
        let answers = &mut answers[cast.boards.clone()];
        if let Some(size) = strip.common_size().filter(|size| size.cols() * V::WORD <= 8) {
            let span = size.cols() * V::WORD;
            for (board, answer) in answers.iter_mut().enumerate() {
                let at = board * span % (SLOTS * VECTOR);
                let columns =
                    u64::from_le_bytes(*self.occupied[at..].first_chunk().expect("within the stage"));
                *answer =
                    (size.cells() as u16).wrapping_sub((columns & first_bits(8 * span)).count_ones() as u16);
            }
            return;
        }
        let mut at = 0;
        for (board, answer) in cast.boards.clone().zip(answers) {
            let size = strip.size(board);
            let span = size.cols().min(widest) * V::WORD;
            let mut left = u64x8::splat(simd, 0);
            for offset in (0..(widest * V::WORD).div_ceil(VECTOR)).map(|vector| vector * VECTOR) {
                let columns = load(simd, &self.occupied[at + offset..])
                    & first_bytes(simd, span.saturating_sub(offset));
                left += columns.bitcast::<u64x8<S>>().count_ones();
            }
            *answer = (size.cells() as u16).wrapping_sub(left.reduce_sum() as u16);
            at += span;
        }
    }

    /// Finds the last round in which each board of the cast lost a tile.
    #[inline(always)]
    pub(super) fn count_rounds<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        strip: &Strip<'_>,
        cast: &Cast,
        rounds: &mut [u16],
    ) {
        let mut at = 0;
        for board in cast.boards.clone() {
            let span = strip.size(board).cols() * V::WORD;
            let mut last = V::fill(simd, 0);
            for offset in (0..span).step_by(VECTOR) {
                let columns = load(simd, &self.last_round[at + offset..]) & first_bytes(simd, span - offset);
                last = last.max(V::from_bytes(columns));
            }
            rounds[board] = V::splat(simd, last.reduce_max()).lane(0) as u16;
            at += span;
        }
    }
}

/// Stores `words` over at least the first `len` bytes.
#[inline(always)]
pub(super) fn fill<S: Simd, V: Lanes<S>>(bytes: &mut [u8], len: usize, words: V) {
    for vector in bytes[..len.next_multiple_of(VECTOR)].chunks_exact_mut(VECTOR) {
        words.write(vector);
    }
}
