//! Reads each board's answer and rounds off the stage once play is over.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::stage::{CAPACITY, Cast, Columns, Stage};
use crate::grid::Size;
use crate::simd::{Lanes, VECTOR, first_bits, first_bytes, is_one_register, load};
use crate::strip::Strip;

impl Stage {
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
        if let Some(small) = Small::new::<V>(simd, strip) {
            let cells = u64x8::splat(simd, strip.size(0).cells() as u64);
            small.score(
                &self.occupied,
                answers,
                #[inline(always)]
                |occupied| cells - occupied.count_ones(),
            );
        } else if let Some(size) = strip.common_size().filter(|size| size.cols() * V::WORD <= 8) {
            let span = size.cols() * V::WORD;
            for (answer, &word) in answers.iter_mut().zip(self.occupied.array_windows().step_by(span)) {
                let tiles = (u64::from_le_bytes(word) << (64 - 8 * span)).count_ones();
                *answer = size.cells() as u16 - tiles as u16;
            }
        } else if let Some(size) = strip.common_size() {
            self.count_by_difference::<S, V>(simd, cast, std::iter::repeat(size), answers);
        } else {
            let sizes = strip.sizes[cast.boards.clone()].iter().map(|&size| Size::from_bytes(size));
            self.count_by_difference::<S, V>(simd, cast, sizes, answers);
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
        self.sum_tiles(simd, cast.bytes.len());
        let (words, tiles_before) = (self.occupied.as_chunks().0, self.tiles_before.as_chunks().0);
        let (mut end, mut before_start) = (0, 0);
        for (answer, size) in answers.iter_mut().zip(sizes) {
            end = CAPACITY.min(end + size.cols() * V::WORD);
            let in_last_word = u64::from_le_bytes(words[end / 8]) & ((1 << (end % 8 * 8)) - 1);

            let before_end = u16::from_le_bytes(tiles_before[end / 8]) + in_last_word.count_ones() as u16;
            *answer = (size.cells() as u16).wrapping_sub(before_end - before_start);
            before_start = before_end;
        }
    }

    /// Fills `tiles_before` as far as byte `len` of the stage.
    #[inline(always)]
    fn sum_tiles<S: Simd>(&mut self, simd: S, len: usize) {
        let (zero, mut total) = (u64x8::splat(simd, 0), 0_u64);
        let occupied = &self.occupied.as_chunks::<{ 4 * VECTOR }>().0[..=len.min(CAPACITY) / (4 * VECTOR)];
        let quartets = occupied.iter().zip(self.tiles_before.as_chunks_mut::<VECTOR>().0);
        // Only the widest vectors count bits faster than words do.
        if !is_one_register::<S>() {
            for (occupied, tiles_before) in quartets {
                for (&word, before) in occupied.as_chunks().0.iter().zip(tiles_before.as_chunks_mut().0) {
                    *before = (total as u16).to_le_bytes();
                    total += u64::from(u64::from_le_bytes(word).count_ones());
                }
            }
            return;
        }
        // Four vectors are summed at once, each in sixteen bits of the lanes. Multiplying their totals
        // adds each to those above it:   d | c | b | a   ->   a+b+c+d | a+b+c | a+b | a
        let in_order = u8x64::from_fn(simd, |byte| (byte / 2 % 8 * 8 + byte / 16 * 2 + byte % 2) as u8);
        for (occupied, tiles_before) in quartets {
            let mut tiles = zero;
            for vector in 0..4 {
                tiles |= u64x8::read(simd, &occupied[vector * VECTOR..]).count_ones() << (16 * vector as u32);
            }
            let sums = tiles + zero.slide::<7>(tiles);
            let sums = sums + zero.slide::<6>(sums);
            let sums = sums + zero.slide::<4>(sums);
            let through_each = (total + sums[7]).wrapping_mul(0x0001_0001_0001_0001);
            (sums - tiles + (through_each - sums[7])).to_bytes().swizzle_dyn(in_order).write(tiles_before);
            total = through_each >> 48;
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
        if let Some(small) = Small::new::<V>(simd, strip) {
            return small.score(
                &self.last_round,
                &mut rounds[cast.boards.clone()],
                #[inline(always)]
                |mut last| {
                    for half in [32, 16, 8].into_iter().filter(|&half| half >= 8 * V::WORD as u32) {
                        last = last.bitcast::<V>().max((last >> half).bitcast::<V>()).bitcast();
                    }
                    last & first_bits(8 * V::WORD)
                },
            );
        }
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

/// Boards of one size and at most eight bytes. They are spread out to a lane each, and scored eight at
/// a time.
#[derive(Clone, Copy)]
struct Small<S: Simd> {
    sources: u8x64<S>,
    span: usize,
}

impl<S: Simd> Small<S> {
    #[inline(always)]
    fn new<V: Lanes<S>>(simd: S, strip: &Strip<'_>) -> Option<Self> {
        let span = strip.common_size()?.cols() * V::WORD;
        (span <= 8 && is_one_register::<S>()).then_some(())?;
        let (board, byte) =
            (u8x64::from_fn(simd, |lane| lane as u8 / 8), u8x64::from_fn(simd, |lane| lane as u8 % 8));
        let sources = byte.simd_lt(span as u8).select(board * span as u8 + byte, u8x64::splat(simd, u8::MAX));
        Some(Self { sources, span })
    }

    #[inline(always)]
    fn score(self, columns: &Columns, scores: &mut [u16], score: impl Fn(u64x8<S>) -> u64x8<S>) {
        for (group, scores) in scores.chunks_mut(8).enumerate() {
            let boards = load(self.sources.token(), &columns[8 * self.span * group..])
                .swizzle_dyn_precise(self.sources);
            let eight = score(boards.bitcast()).to_array().map(|score| score as u16);
            match scores.first_chunk_mut() {
                Some(scores) => *scores = eight,
                None => scores.copy_from_slice(&eight[..scores.len()]),
            }
        }
    }
}
