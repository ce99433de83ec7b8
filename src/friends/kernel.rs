//! The rules as bit operations on a vector of columns: match, clear, fall.

use fearless_simd::prelude::*;

use super::stage::Stage;
use crate::simd::{Lanes, VECTOR};

/// One vector of columns: their words in each plane, and those of their right neighbours.
pub(super) type Slot<V, const DEPTH: usize> = [(V, V); DEPTH];

#[inline(always)]
pub(super) fn read_slot<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    planes: [&[u8]; DEPTH],
    slot: usize,
) -> Slot<V, DEPTH> {
    let mut columns = [(V::fill(simd, 0), V::fill(simd, 0)); DEPTH];
    for (columns, plane) in columns.iter_mut().zip(planes) {
        let words = &plane[slot * VECTOR..(slot + 1) * VECTOR + V::WORD];
        *columns = (V::read(simd, words), V::read(simd, &words[V::WORD..]));
    }
    columns
}

#[inline(always)]
pub(super) fn write_slot<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    stage: &mut Stage,
    slot: usize,
    columns: Slot<V, DEPTH>,
) {
    for (plane, (column, _)) in stage.planes.iter_mut().zip(columns) {
        column.write(&mut plane[slot * VECTOR..]);
    }
}

/// The lower left cell of every square. Three equal pairs make a square: both rows and the left column.
#[inline(always)]
pub(super) fn find_corners<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    stage: &Stage,
    slot: usize,
    columns: Slot<V, DEPTH>,
) -> V {
    let [(occupied, occupied_right)] = read_slot::<S, V, 1>(simd, [&stage.occupied], slot);
    let mut unlike = V::fill(simd, 0);
    for (column, right) in columns {
        unlike |= column ^ right;
    }
    // Tiles rest on tiles, so only the upper row has to be occupied.
    let upper_pairs = (occupied & occupied_right & !unlike) >> 1;
    for (column, _) in columns {
        unlike |= column ^ column.shr_loosely(1);
    }
    upper_pairs & !unlike & V::read(simd, &stage.joined[slot * VECTOR..])
}

/// Every cell of the squares with these corners.
///
/// ```text
/// . . .      x x .
/// x . .  ->  x x x
/// . x .      . x x
/// ```
#[inline(always)]
pub(super) fn widen_to_squares<S: Simd, V: Lanes<S>>(corners: V, corners_before: V) -> V {
    let bottoms = corners | corners.shifted_in_from(corners_before);
    bottoms | (bottoms + bottoms)
}

/// Removes the lowest run of doomed cells from each column of a slot, and tells whether any are left.
///
/// ```text
/// a plane, floor at the right   1 1 0 1 1 0 1
/// doomed                        x x . x x . .
/// the plane afterwards          0 0 1 1 0 0 1
/// doomed afterwards             . . x x . . .
/// ```
#[inline(always)]
pub(super) fn close_lowest_gaps<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    stage: &mut Stage,
    slot: usize,
) -> bool {
    let at = slot * VECTOR;
    let doomed = V::read(simd, &stage.doomed[at..]);
    let gap = Gap::lowest(doomed);
    // What a plane holds above the occupied cells is never looked at.
    for plane in &mut stage.planes[..DEPTH] {
        gap.close(V::read(simd, &plane[at..]), V::shr_loosely).write(&mut plane[at..]);
    }
    gap.close_solid(V::read(simd, &stage.occupied[at..])).write(&mut stage.occupied[at..]);
    let left = gap.close(doomed, V::shr);
    left.write(&mut stage.doomed[at..]);
    // Where the whole run goes, the answer need not wait for the shift.
    let has_more =
        if V::has_lane_shifts(simd) { doomed.simd_ne(gap.run) } else { left.simd_ne(V::fill(simd, 0)) };
    has_more.any_true()
}

/// In each column, the cells that one step of gravity removes.
#[derive(Clone, Copy)]
struct Gap<V> {
    /// The cells from the bottom of the gap up. The others stay where they are.
    moving: V,
    /// The lowest run of doomed cells.
    run: V,
    /// With lane shifts, the gap's height. Without, all ones where it is three cells and not two.
    height: V,
}

impl<V> Gap<V> {
    /// ```text
    /// doomed            1 1 0 1 1 0 0
    /// moving            1 1 1 1 1 0 0     doomed | -doomed, which is minus its lowest bit
    /// doomed - moving   1 1 1 0 0 0 0     the carry has cleared the lowest run
    /// ```
    #[inline(always)]
    fn lowest<S: Simd>(doomed: V) -> Self
    where
        V: Lanes<S>,
    {
        let (simd, zero) = (doomed.token(), V::fill(doomed.token(), 0));
        let moving = doomed | (zero - doomed);
        let run = doomed & !(doomed - moving);
        if V::has_lane_shifts(simd) {
            // A shift by the whole word is not portable, so the top bit is left for another step.
            let run = run & (!zero >> 1);
            return Self { moving, run, height: run.run_length(moving) };
        }
        // Every run is at least two cells, so twos and a last three take any run apart.
        Self { moving, run, height: run.simd_eq(moving - (moving << 3)).select(!zero, zero) }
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
        fallen.blend(column, self.moving)
    }

    /// For bits that are set from the floor up, all of which may as well move.
    #[inline(always)]
    fn close_solid<S: Simd>(self, column: V) -> V
    where
        V: Lanes<S>,
    {
        if V::has_lane_shifts(column.token()) { column >> self.height } else { self.close(column, V::shr) }
    }
}
