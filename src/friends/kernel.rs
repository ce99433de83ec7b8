//! The rules as bit operations on vectors of columns: match, clear, fall.
//!
//! Boards stand side by side on a [`Stage`], so a vector (a *slot*) may hold many small boards or
//! part of a large one. All play their rounds together, and a round visits only the slots that
//! the last one changed. Which slots those are is data, not control flow, so little mispredicts.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::stage::{Cast, Columns, SLOTS, Stage, fill};
use crate::simd::{Lanes, VECTOR, compress_into, first_bits, load, outlined, prefetch, with_lanes};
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
    let widest =
        usize::from(strip.sizes.iter().fold(1, |widest, &[_, cols]| cols.max(widest))).min(crate::MAX_SIDE);
    let with_rounds = !rounds.is_empty();
    let mut cast = Cast::default();
    while cast.boards.end < strip.len {
        cast = stage.set::<S, V>(simd, strip, widest, &cast);
        let slots = cast.bytes.len().div_ceil(VECTOR);
        if with_rounds {
            fill(&mut stage.last_round, cast.bytes.len(), V::fill(simd, 0));
        }
        match strip.depth {
            1 => outlined!(simd, play::<S, V, 1>(simd, stage, slots, with_rounds)),
            2 => outlined!(simd, play::<S, V, 2>(simd, stage, slots, with_rounds)),
            3 => outlined!(simd, play::<S, V, 3>(simd, stage, slots, with_rounds)),
            4 => outlined!(simd, play::<S, V, 4>(simd, stage, slots, with_rounds)),
            _ => outlined!(simd, play::<S, V, 5>(simd, stage, slots, with_rounds)),
        }
        stage.count_removed::<S, V>(simd, strip, widest, &cast, answers);
        if with_rounds {
            stage.count_rounds::<S, V>(simd, strip, &cast, rounds);
        }
    }
}

/// Plays the first `slots` slots until no square is left.
#[inline(always)]
fn play<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    stage: &mut Stage,
    slots: usize,
    with_rounds: bool,
) {
    let (mut awake, mut falling) = (Slots::all(slots), Slots::all(0));
    let mut round = V::fill(simd, 0);
    while awake.len > 0 {
        round += V::fill(simd, 1);
        let mut changes = Changes::new();
        // A square across two slots wakes both, so corners never carry over a gap in the list.
        let mut corners_before = V::fill(simd, 0);
        for &slot in awake.as_slice() {
            let at = usize::from(slot) * VECTOR;
            let corners = find_corners::<S, V, DEPTH>(simd, stage, at);
            let doomed = widen_to_squares(corners, corners_before);
            corners_before = corners;
            changes.note::<S, V>(slot, doomed.nonzero_lanes());
            if with_rounds {
                let before = V::read(simd, &stage.last_round[at..]);
                doomed.simd_ne(V::fill(simd, 0)).select(round, before).write(&mut stage.last_round[at..]);
            }
            falling.push_if(slot, close_lowest_gaps::<S, V, DEPTH>(stage, at, doomed));
        }
        while falling.len > 0 {
            for index in 0..std::mem::take(&mut falling.len) {
                let slot = falling.slots[index % falling.slots.len()];
                let at = usize::from(slot) * VECTOR;
                let doomed = V::read(simd, &stage.doomed[at..]);
                falling.push_if(slot, close_lowest_gaps::<S, V, DEPTH>(stage, at, doomed));
            }
        }
        changes.wake(simd, slots, &mut awake);
    }
}

/// The lower left cell of every square. Three equal pairs make a square: both rows and the left column.
#[inline(always)]
fn find_corners<S: Simd, V: Lanes<S>, const DEPTH: usize>(simd: S, stage: &Stage, at: usize) -> V {
    let (mut unlike_right, mut unlike_above) = (V::fill(simd, 0), V::fill(simd, 0));
    for plane in &stage.planes[..DEPTH] {
        let (column, right) = with_right_neighbour::<S, V>(simd, plane, at);
        unlike_right |= column ^ right;
        unlike_above |= column ^ (column >> 1);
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
    for plane in &mut stage.planes[..DEPTH] {
        gap.close(V::read(simd, &plane[at..])).write(&mut plane[at..]);
    }
    gap.close(V::read(simd, &stage.occupied[at..])).write(&mut stage.occupied[at..]);
    let left = gap.close(doomed);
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
    fn close<S: Simd>(self, column: V) -> V
    where
        V: Lanes<S>,
    {
        let fallen = if V::has_lane_shifts(column.token()) {
            column >> self.height
        } else {
            (column >> 3).blend(column >> 2, self.height)
        };
        column.blend(fallen, self.below)
    }
}

/// A list of slot numbers, with room for a vector store at its end.
struct Slots {
    slots: [u8; 256 + VECTOR],
    len: usize,
}

const COUNTING: [u8; 256 + VECTOR] = {
    let (mut numbers, mut index) = ([0; 256 + VECTOR], 0);
    while index < 256 {
        numbers[index] = index as u8;
        index += 1;
    }
    numbers
};

impl Slots {
    #[inline(always)]
    fn all(len: usize) -> Self {
        Self { slots: COUNTING, len }
    }

    #[inline(always)]
    fn as_slice(&self) -> &[u8] {
        &self.slots[..self.len]
    }

    #[inline(always)]
    fn push_if(&mut self, slot: u8, wanted: bool) {
        self.slots[self.len % 256] = slot;
        self.len += usize::from(wanted);
    }
}

/// Why each slot must be looked at in the next round. Entry `i + 1` is slot `i`'s.
struct Changes {
    in_itself: [u8; 256 + VECTOR],
    on_its_left: [u8; 256 + VECTOR],
    on_its_right: [u8; 256 + VECTOR],
}

impl Changes {
    #[inline(always)]
    fn new() -> Self {
        Self { in_itself: [0; _], on_its_left: [0; _], on_its_right: [0; _] }
    }

    /// Records which of a slot's columns have changed, a bit each.
    #[inline(always)]
    fn note<S: Simd, V: Lanes<S>>(&mut self, slot: u8, columns: u64) {
        let slot = usize::from(slot);
        self.on_its_right[slot] = columns as u8 & 1;
        self.in_itself[slot + 1] = u8::from(columns != 0);
        self.on_its_left[slot + 2] = (columns >> (V::LEN - 1)) as u8;
    }

    /// Lists the slots that have changed or touch a column that has.
    #[inline(always)]
    fn wake<S: Simd>(&self, simd: S, slots: usize, awake: &mut Slots) {
        awake.len = 0;
        for first in (0..slots.min(SLOTS)).step_by(VECTOR) {
            let mut reasons = u8x64::splat(simd, 0);
            for reason in [&self.in_itself, &self.on_its_left, &self.on_its_right] {
                reasons |= load(simd, &reason[first + 1..]);
            }
            let woken = reasons.nonzero_lanes() & first_bits((slots - first).min(VECTOR));
            awake.len += compress_into(load(simd, &COUNTING[first..]), woken, &mut awake.slots[awake.len..]);
        }
    }
}
