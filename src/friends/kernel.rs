//! The rules as bit operations on vectors of columns: match, clear, fall.
//!
//! Boards stand side by side on a [`Stage`], so a vector (a *slot*) may hold many small boards or
//! part of a large one. All play their rounds together, and a round visits only the slots that
//! the last one changed. Which slots those are is data, not control flow, so little mispredicts.

use std::num::NonZero;

use fearless_simd::prelude::*;

use super::stage::{Cast, Columns, SLOTS, Stage};
use crate::simd::{Lanes, VECTOR, first_bits, outlined, prefetch, with_lanes};
use crate::strip::Strip;

/// See [`Rules::solve`](crate::puzzle::Rules::solve).
#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
    Stage::of_this_thread(|stage| {
        with_lanes!(strip.word, V => outlined!(simd, solve_as::<S, V<S>>(simd, strip, stage, answers, rounds)));
    });
}

#[inline(always)]
fn solve_as<S: Simd, V: Lanes<S>>(
    simd: S,
    strip: &Strip<'_>,
    stage: &mut Stage,
    answers: &mut [u16],
    rounds: &mut [u16],
) {
    let mut cast = Cast::default();
    while cast.boards.end < strip.len {
        cast = stage.set::<S, V>(simd, strip, &cast);
        let with_rounds = !rounds.is_empty();
        match strip.depth {
            1 => outlined!(simd, play::<S, V, 1>(simd, stage, strip, &cast, with_rounds)),
            2 => outlined!(simd, play::<S, V, 2>(simd, stage, strip, &cast, with_rounds)),
            3 => outlined!(simd, play::<S, V, 3>(simd, stage, strip, &cast, with_rounds)),
            4 => outlined!(simd, play::<S, V, 4>(simd, stage, strip, &cast, with_rounds)),
            _ => outlined!(simd, play::<S, V, 5>(simd, stage, strip, &cast, with_rounds)),
        }
        stage.count_removed::<S, V>(simd, strip, &cast, answers);
        if with_rounds {
            stage.count_rounds::<S, V>(simd, strip, &cast, rounds);
        }
    }
}

/// Plays the boards on the stage until no square is left. A set of slots is a word, a bit each.
#[inline(always)]
fn play<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    stage: &mut Stage,
    strip: &Strip<'_>,
    cast: &Cast,
    with_rounds: bool,
) {
    let slots = cast.bytes.len().div_ceil(VECTOR);
    if with_rounds {
        stage.last_round[..slots * VECTOR].fill(0);
    }
    let (mut awake, mut round) = (first_bits(slots), 1);
    let mut upcoming = (strip.next_block > 0).then_some(cast.bytes.start + strip.next_block);
    while awake != 0 {
        let (mut changes, mut falling) = (Changes::new(), 0);
        // A square across two slots wakes both, so corners never carry over a sleeping slot.
        let mut corners_before = V::fill(simd, 0);
        for slot in each_slot(awake) {
            let at = slot * VECTOR;
            if let Some(upcoming) = upcoming {
                for plane in &strip.planes[..DEPTH] {
                    prefetch(simd, plane, upcoming + at);
                }
            }
            let corners = find_corners::<S, V, DEPTH>(simd, stage, at);
            let doomed = widen_to_squares(corners, std::mem::replace(&mut corners_before, corners));
            let is_hit = doomed.simd_ne(V::fill(simd, 0));
            changes.note::<S, V>(slot, is_hit.to_bitmask());
            if with_rounds {
                is_hit
                    .select(V::fill(simd, round), V::read(simd, &stage.last_round[at..]))
                    .write(&mut stage.last_round[at..]);
            }
            falling |= u64::from(close_lowest_gaps::<S, V, DEPTH>(stage, at, doomed)) << slot;
        }
        while falling != 0 {
            for slot in each_slot(std::mem::take(&mut falling)) {
                let doomed = V::read(simd, &stage.doomed[slot * VECTOR..]);
                falling |= u64::from(close_lowest_gaps::<S, V, DEPTH>(stage, slot * VECTOR, doomed)) << slot;
            }
        }
        awake = changes.slots_to_wake::<S, V>(simd) & first_bits(slots);
        (round, upcoming) = (round + 1, None);
    }
}

#[inline(always)]
fn each_slot(mut slots: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = NonZero::new(slots)?.trailing_zeros() as usize;
        slots &= slots - 1;
        Some(slot)
    })
}

/// The lower left cell of every square. Three equal pairs make a square: both rows and the left column.
#[inline(always)]
fn find_corners<S: Simd, V: Lanes<S>, const DEPTH: usize>(simd: S, stage: &Stage, at: usize) -> V {
    let (mut unlike_right, mut unlike_above) = (V::fill(simd, 0), V::fill(simd, 0));
    for plane in &stage.planes[..DEPTH] {
        let (column, right) = with_right_neighbour::<S, V>(simd, plane, at);
        unlike_right |= column ^ right;
        unlike_above |= column ^ column.shr_loosely(1);
    }
    let (column, right) = with_right_neighbour::<S, V>(simd, &stage.occupied, at);
    let pairs = column & right & V::read(simd, &stage.joined[at..]) & !unlike_right;
    pairs & (pairs >> 1) & !unlike_above
}

#[inline(always)]
fn with_right_neighbour<S: Simd, V: Lanes<S>>(simd: S, columns: &Columns, at: usize) -> (V, V) {
    (V::read(simd, &columns[at..]), V::read(simd, &columns[at + V::WORD..]))
}

/// Every cell of the squares with these corners.
///
/// ```text
/// . . .      x x .
/// x . .  ->  x x x
/// . x .      . x x
/// ```
#[inline(always)]
fn widen_to_squares<S: Simd, V: Lanes<S>>(corners: V, corners_before: V) -> V {
    let bottoms = corners | corners.shifted_in_from(corners_before);
    bottoms | (bottoms + bottoms)
}

/// Removes doomed cells from the lowest run of each column, and tells whether any are left.
///
/// ```text
/// a plane, floor at the right   1 1 0 1 1 0 1
/// doomed                        x x . x x . .
/// the plane afterwards          0 0 1 1 0 0 1
/// doomed afterwards             . . x x . . .
/// ```
#[inline(always)]
fn close_lowest_gaps<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    stage: &mut Stage,
    at: usize,
    doomed: V,
) -> bool {
    let simd = doomed.token();
    let gap = Gap::lowest(doomed);
    // What a plane holds above the occupied cells is never looked at.
    for plane in &mut stage.planes[..DEPTH] {
        gap.close(V::read(simd, &plane[at..]), V::shr_loosely).write(&mut plane[at..]);
    }
    gap.close(V::read(simd, &stage.occupied[at..]), V::shr).write(&mut stage.occupied[at..]);
    let left = gap.close(doomed, V::shr);
    left.write(&mut stage.doomed[at..]);
    left.simd_ne(V::fill(simd, 0)).any_true()
}

/// In each column, the cells that one step of gravity removes.
#[derive(Clone, Copy)]
struct Gap<V> {
    /// The cells under the gap, which stay where they are.
    below: V,
    /// With lane shifts, the gap's height. Without, all ones where it is three cells and not two.
    height: V,
}

impl<V> Gap<V> {
    #[inline(always)]
    fn lowest<S: Simd>(doomed: V) -> Self
    where
        V: Lanes<S>,
    {
        let simd = doomed.token();
        let one = V::fill(simd, 1);
        let below = (doomed - one) & !doomed;
        let run = doomed & !((doomed | below) + one);
        let height = if V::has_lane_shifts(simd) {
            // A shift by the whole word is not portable, so a full column takes two steps.
            run.count_ones().min(V::fill(simd, 8 * V::WORD as u64 - 1))
        } else {
            // Every run is at least two cells, so twos and a last three take any run apart.
            let lowest = below + one;
            run.simd_eq((lowest << 3) - lowest).select(!V::fill(simd, 0), V::fill(simd, 0))
        };
        Self { below, height }
    }

    #[inline(always)]
    fn close<S: Simd>(self, column: V, shr: impl Fn(V, u32) -> V) -> V
    where
        V: Lanes<S>,
    {
        let fallen = if V::has_lane_shifts(column.token()) {
            column >> self.height
        } else {
            shr(column, 3).blend(shr(column, 2), self.height)
        };
        column.blend(fallen, self.below)
    }
}

/// For each slot, a bit for each of its columns that has lost tiles in this round.
struct Changes([u8; SLOTS * 8]);

impl Changes {
    #[inline(always)]
    fn new() -> Self {
        Self([0; _])
    }

    #[inline(always)]
    fn note<S: Simd, V: Lanes<S>>(&mut self, slot: usize, columns: u64) {
        let len = V::LEN / 8;
        self.0[slot * len..][..len].copy_from_slice(&columns.to_le_bytes()[..len]);
    }

    /// The slots that have changed, or that touch a column that has.
    #[inline(always)]
    fn slots_to_wake<S: Simd, V: Lanes<S>>(&self, simd: S) -> u64 {
        let (mut anywhere, mut in_first, mut in_last) = (0, 0, 0);
        with_lanes!(V::LEN / 8, Notes => for first in (0..SLOTS).step_by(Notes::<S>::LEN) {
            let columns = Notes::read(simd, &self.0[first * V::LEN / 8..]);
            anywhere |= columns.nonzero_lanes() << first;
            in_first |= (columns & 1).nonzero_lanes() << first;
            in_last |= (columns & Notes::fill(simd, 1 << (V::LEN - 1))).nonzero_lanes() << first;
        });
        anywhere | in_first >> 1 | in_last << 1
    }
}
