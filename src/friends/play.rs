//! Takes a strip of boards through the [kernel](super::kernel), round by round.
//!
//! Boards stand side by side on a [`Stage`], so a vector (a *slot*) may hold many small boards or
//! part of a large one. All play their rounds together, and a round visits only the slots that
//! the last one changed. Which slots those are is data, not control flow, so little mispredicts.

use std::num::NonZero;

use fearless_simd::prelude::*;

use super::kernel::{Slot, close_lowest_gaps, find_corners, read_slot, widen_to_squares, write_slot};
use super::stage::{Cast, SLOTS, Stage};
use crate::simd::{Lanes, VECTOR, first_bits, outlined, prefetch, with_lanes};
use crate::strip::Strip;

/// Prefetching more of a strip than this would push the stage out of the first-level cache.
const SLOTS_AHEAD: usize = 12;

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

/// Plays the boards of `cast` until no square is left. A set of slots is a word, a bit each.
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
    let mut last_corners = V::fill(simd, 0);
    // The first round reads the strip where it lies, and puts the planes on the stage as it goes.
    // The end of a strip is copied first, since a vector load would run past it.
    let in_place = (strip.planes[0].len().saturating_sub(cast.bytes.start + V::WORD) / VECTOR).min(slots);
    let (start, end) = (cast.bytes.start, cast.bytes.start + in_place * VECTOR);
    if in_place > 0 {
        let planes: [&[u8]; DEPTH] =
            std::array::from_fn(|plane| &strip.planes[plane][start..][..in_place * VECTOR + V::WORD]);
        for slot in 0..in_place.min(SLOTS) {
            for plane in planes {
                prefetch(simd, plane, (slot + SLOTS_AHEAD) * VECTOR);
            }
            let columns = read_slot::<S, V, DEPTH>(simd, planes, slot);
            write_slot(stage, slot, columns);
            mark(stage, slot, columns, &mut last_corners);
        }
    }
    for (copy, plane) in stage.planes.iter_mut().zip(&strip.planes[..DEPTH]).filter(|_| in_place < slots) {
        // The words fall short only if the file has changed since it was checked.
        let words = plane.get(end..cast.bytes.end).unwrap_or_default();
        copy[in_place * VECTOR..][..words.len()].copy_from_slice(words);
    }
    let mut awake = first_bits(slots) & u64::MAX.unbounded_shl(in_place as u32);
    for round in 1.. {
        for slot in each_slot(awake) {
            let columns = read_slot::<S, V, DEPTH>(simd, stage.planes(), slot);
            mark(stage, slot, columns, &mut last_corners);
        }
        let (changed, touched) = stage.changes.take::<S, V>(simd);
        if with_rounds {
            for slot in each_slot(changed) {
                record::<S, V>(simd, stage, slot, round);
            }
        }
        fall::<S, V, DEPTH>(simd, stage, changed);
        awake = touched & first_bits(slots);
        if awake == 0 {
            return;
        }
        last_corners = V::fill(simd, 0);
    }
}

/// Marks the doomed cells of a slot. Slots must be visited from left to right. A square across two slots
/// wakes both, so the `last_corners` never carry over a sleeping one.
#[inline(always)]
fn mark<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    stage: &mut Stage,
    slot: usize,
    columns: Slot<V, DEPTH>,
    last_corners: &mut V,
) {
    let corners = find_corners(last_corners.token(), stage, slot, columns);
    let doomed = widen_to_squares(corners, std::mem::replace(last_corners, corners));
    stage.changes.note(slot, doomed);
    doomed.write(&mut stage.doomed[slot * VECTOR..]);
}

/// Notes `round` in the columns of a slot that have doomed cells.
#[inline(always)]
fn record<S: Simd, V: Lanes<S>>(simd: S, stage: &mut Stage, slot: usize, round: u64) {
    let at = slot * VECTOR;
    let is_hit = V::read(simd, &stage.doomed[at..]).simd_ne(V::fill(simd, 0));
    let before = V::read(simd, &stage.last_round[at..]);
    is_hit.select(V::fill(simd, round), before).write(&mut stage.last_round[at..]);
}

/// Closes every gap in the `falling` slots.
#[inline(always)]
fn fall<S: Simd, V: Lanes<S>, const DEPTH: usize>(simd: S, stage: &mut Stage, mut falling: u64) {
    while falling != 0 {
        for slot in each_slot(std::mem::take(&mut falling)) {
            falling |= u64::from(close_lowest_gaps::<S, V, DEPTH>(simd, stage, slot)) << slot;
        }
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
