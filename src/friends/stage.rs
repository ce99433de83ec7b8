//! The kernel's working copy of a run of boards, small enough to stay in cache while they are played.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::MAX_SIDE;
use crate::grid::Size;
use crate::simd::{Lanes, VECTOR, first_bits, first_bytes, is_one_register, load};
use crate::strip::{MAX_DEPTH, Strip};

/// The most vectors of columns in play at once, so that a set of them fits a word.
pub(super) const SLOTS: usize = 64;

const CAPACITY: usize = SLOTS * VECTOR;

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
    tiles_before: Columns,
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

    /// Puts on the boards that follow `previous`, as many as fit.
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

    /// Counts the cells that each board of the cast has lost.
    #[inline(always)]
    pub(super) fn count_removed<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        strip: &Strip<'_>,
        cast: &Cast,
        answers: &mut [u16],
    ) {
        let answers = &mut answers[cast.boards.clone()];
        let Some(size) = strip.common_size() else {
            let sizes = strip.sizes[cast.boards.clone()].iter().map(|&size| Size::from_bytes(size));
            return self.count_by_difference::<S, V>(simd, cast, sizes, answers);
        };
        let span = size.cols() * V::WORD;
        if span > 8 || !is_one_register::<S>() {
            return self.count_by_difference::<S, V>(simd, cast, std::iter::repeat(size), answers);
        }
        // Boards this small are spread out to eight bytes each, and counted eight at a time.
        let (board, byte) =
            (u8x64::from_fn(simd, |lane| lane as u8 / 8), u8x64::from_fn(simd, |lane| lane as u8 % 8));
        let sources = byte.simd_lt(span as u8).select(board * span as u8 + byte, u8x64::splat(simd, u8::MAX));
        for (group, answers) in answers.chunks_mut(8).enumerate() {
            let boards: u64x8<S> =
                load(simd, &self.occupied[8 * span * group..]).swizzle_dyn_precise(sources).bitcast();
            let removed = (u64x8::splat(simd, size.cells() as u64) - boards.count_ones())
                .to_array()
                .map(|count| count as u16);
            match answers.first_chunk_mut() {
                Some(answers) => *answers = removed,
                None => answers.copy_from_slice(&removed[..answers.len()]),
            }
        }
    }

    /// A board's tiles are those before its end, less those before its start.
    #[inline(always)]
    fn count_by_difference<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        cast: &Cast,
        sizes: impl Iterator<Item = Size>,
        answers: &mut [u16],
    ) {
        let (zero, mut total) = (u64x8::splat(simd, 0), 0);
        for at in (0..=cast.bytes.len().min(CAPACITY)).step_by(VECTOR) {
            let tiles = u64x8::read(simd, &self.occupied[at..]).count_ones();
            let sums = tiles + zero.slide::<7>(tiles);
            let sums = sums + zero.slide::<6>(sums);
            let sums = sums + zero.slide::<4>(sums);
            (sums - tiles + total).write(&mut self.tiles_before[at..]);
            total += sums[7];
        }
        let (words, tiles_before) = (self.occupied.as_chunks().0, self.tiles_before.as_chunks().0);
        let (mut end, mut before_start) = (0, 0);
        for (answer, size) in answers.iter_mut().zip(sizes) {
            end = CAPACITY.min(end + size.cols() * V::WORD);
            let in_last_word = u64::from_le_bytes(words[end / 8]) & ((1 << (end % 8 * 8)) - 1);
            let before_end =
                u64::from_le_bytes(tiles_before[end / 8]) as u16 + in_last_word.count_ones() as u16;
            *answer = (size.cells() as u16).wrapping_sub(before_end - before_start);
            before_start = before_end;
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
                let columns = load(simd, &self.last_round[CAPACITY.min(at + offset)..])
                    & first_bytes(simd, span - offset);
                last = last.max(V::from_bytes(columns));
            }
            rounds[board] = V::splat(simd, last.reduce_max()).lane(0) as u16;
            at += span;
        }
    }
}

#[inline(always)]
fn fill<S: Simd, V: Lanes<S>>(vectors: &mut [u8], words: V) {
    for vector in vectors.chunks_exact_mut(VECTOR) {
        words.write(vector);
    }
}
