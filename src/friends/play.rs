//! Takes a strip of boards through the [kernel](super::kernel), round by round.
//!
//! Boards stand side by side on a [`Stage`], so a vector (a *slot*) may hold many small boards or
//! part of a large one. All play their rounds together, and a round visits only the slots that
//! the last one changed. Which slots those are is data, not control flow, so little mispredicts.

use std::num::NonZero;

use fearless_simd::prelude::*;

use super::kernel::{Slot, close_lowest_gaps, find_corners, read_slot, widen_to_squares, write_slot};
use super::stage::{CAPACITY, Cast, SLOTS, Stage};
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
    // The first round reads the strip where it lies, and puts the planes on the stage.
    // Only the end of a strip is copied, since a vector load would run past it.
    let mut round = Round::<S, V>::new(simd, 1, with_rounds);
    let in_place = (strip.planes[0].len().saturating_sub(cast.bytes.start + V::WORD) / VECTOR).min(slots);
    let (start, end) = (cast.bytes.start, cast.bytes.start + in_place * VECTOR);
    if in_place > 0 {
        let planes: [&[u8]; DEPTH] =
            std::array::from_fn(|plane| &strip.planes[plane][start..][..in_place * VECTOR + V::WORD]);
        for slot in 0..in_place.min(SLOTS) {
            for plane in planes {
                prefetch(simd, plane, slot * VECTOR + CAPACITY);
            }
            let columns = read_slot::<S, V, DEPTH>(simd, planes, slot);
            write_slot(stage, slot, columns);
            round.visit(stage, slot, columns);
        }
    }
    for (copy, plane) in stage.planes.iter_mut().zip(&strip.planes[..DEPTH]).filter(|_| in_place < slots) {
        // The words fall short only if the file has changed since it was checked.
        let words = plane.get(end..cast.bytes.end).unwrap_or_default();
        copy[in_place * VECTOR..][..words.len()].copy_from_slice(words);
    }
    let mut awake = first_bits(slots) & u64::MAX.unbounded_shl(in_place as u32);
    loop {
        for slot in each_slot(awake) {
            let columns = read_slot::<S, V, DEPTH>(simd, stage.planes(), slot);
            round.visit(stage, slot, columns);
        }
        let (changed, touched) = stage.changes.take::<S, V>(simd);
        fall::<S, V, DEPTH>(simd, stage, changed);
        awake = touched & first_bits(slots);
        if awake == 0 {
            return;
        }
        round = Round::new(simd, round.number + 1, with_rounds);
    }
}

/// One round, in progress.
struct Round<S, V> {
    simd: S,
    number: u64,
    is_recorded: bool,
    /// A square across two slots wakes both, so these never carry over a sleeping slot.
    last_corners: V,
}

impl<S: Simd, V: Lanes<S>> Round<S, V> {
    #[inline(always)]
    fn new(simd: S, number: u64, is_recorded: bool) -> Self {
        Self { simd, number, is_recorded, last_corners: V::fill(simd, 0) }
    }

    /// Marks the doomed cells of a slot. Slots must be visited from left to right.
    #[inline(always)]
    fn visit<const DEPTH: usize>(&mut self, stage: &mut Stage, slot: usize, columns: Slot<V, DEPTH>) {
        let (simd, at) = (self.simd, slot * VECTOR);
        let corners = find_corners(simd, stage, slot, columns);
        let doomed = widen_to_squares(corners, std::mem::replace(&mut self.last_corners, corners));
        let is_hit = doomed.simd_ne(V::fill(simd, 0));
        stage.changes.note::<S, V>(slot, is_hit.to_bitmask());
        if self.is_recorded {
            let before = V::read(simd, &stage.last_round[at..]);
            is_hit.select(V::fill(simd, self.number), before).write(&mut stage.last_round[at..]);
        }
        doomed.write(&mut stage.doomed[at..]);
    }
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
