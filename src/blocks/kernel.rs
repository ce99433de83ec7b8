//! The rules as one sweep from the top row down, with a board in each lane.
//!
//! Every shape has exactly one horizontal *run* of two or three cells, and the run spans all of the
//! shape's columns. A piece can go only if its run is its bottom row, and it waits only for pieces
//! whose runs are higher. So a piece's fate is known when the sweep reaches its run.

use fearless_simd::prelude::*;

use super::links::Links;
use super::planes::{DOWN, RIGHT, group_height};
use crate::MAX_SIDE;
use crate::simd::{Lanes, VECTOR, outlined, prefetch, with_lanes};
use crate::strip::Strip;

/// The bytes of each plane that are prefetched: two groups of the tallest boards.
const NEXT_GROUPS: usize = 2 * MAX_SIDE * VECTOR;

/// See [`Rules::solve`](crate::puzzle::Rules::solve).
#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
    with_lanes!(strip.word, V => outlined!(simd, solve_as::<S, V<S>>(simd, strip, answers, rounds)));
}

#[inline(always)]
fn solve_as<S: Simd, V: Lanes<S>>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
    let mut rest = Group { right: strip.planes[RIGHT].as_chunks().0, down: strip.planes[DOWN].as_chunks().0 };
    // In a packed file the next block follows the planes. Fetching as much of it as the sweep reads spares
    // its checksum some of the wait for memory.
    let mut next_block = strip.planes[DOWN].len();
    // A row needs the result of the one above, so two groups take turns to keep the processor busy.
    for first in (0..strip.len).step_by(2 * V::LEN) {
        let [middle, end] = [first + V::LEN, first + 2 * V::LEN].map(|board| board.min(strip.len));
        let one = rest.take(group_height(strip, first));
        let other = rest.take(if middle < end { group_height(strip, middle) } else { 0 });
        let mut sweeps = [Sweep::<V>::new(simd); 2];
        for rows in one.rows().zip(other.rows()) {
            for _ in 0..4 {
                prefetch(simd, strip.planes[DOWN], next_block);
                next_block += VECTOR;
            }
            sweeps[0].step(rows.0, sweeps[0].blocked);
            sweeps[1].step(rows.1, sweeps[1].blocked);
        }
        let common = one.right.len().min(other.right.len());
        for (group, mut sweep, boards) in [(one, sweeps[0], first..middle), (other, sweeps[1], middle..end)] {
            let mut lower = group;
            lower.take(common);
            for row in lower.rows() {
                sweep.step(row, sweep.blocked);
            }
            store(sweep.removed, &mut answers[boards.clone()]);
            if !rounds.is_empty() {
                store(group.count_rounds(simd, sweep.removed), &mut rounds[boards]);
            }
        }
    }
}

#[inline(always)]
fn store<S: Simd, V: Lanes<S>>(counts: V, out: &mut [u16]) {
    // A whole group takes a few vector instructions, and only the last can be short.
    if out.len() == V::LEN {
        (0..V::LEN).for_each(|lane| out[lane] = counts.lane(lane) as u16);
    } else {
        (0..V::LEN).zip(out).for_each(|(lane, count)| *count = counts.lane(lane) as u16);
    }
}

/// A group of boards, part of the way down.
#[derive(Clone, Copy)]
struct Sweep<V> {
    removed: V,
    /// The columns under pieces that stay.
    blocked: V,
    /// The cells that are linked to the row above.
    up: V,
}

impl<V> Sweep<V> {
    #[inline(always)]
    fn new<S: Simd>(simd: S) -> Self
    where
        V: Lanes<S>,
    {
        let zero = V::fill(simd, 0);
        Self { removed: zero, blocked: zero, up: zero }
    }

    /// Decides the pieces whose runs are in the next row. Black cells cannot reach the `shaded` columns.
    #[inline(always)]
    fn step<S: Simd>(&mut self, row: Links<&[u8; VECTOR]>, shaded: V)
    where
        V: Lanes<S>,
    {
        let simd = shaded.token();
        prefetch(simd, row.right, NEXT_GROUPS);
        prefetch(simd, row.down, NEXT_GROUPS);
        let (right, down) = (V::read(simd, row.right), V::read(simd, row.down));
        let run = right | (right + right);
        let ends = run & !right;
        // A piece stays if it hangs below its run, or if a column is shaded where it has a hole.
        let stuck = run & (down | (shaded & !self.up));
        // Adding a stuck cell to its run's links carries to the end of the run. Bit 0 is at the right:
        //   right   0 0 1 1 0 1      two runs, of three cells and of two
        //   stuck   0 0 0 1 0 0
        //   stays   0 1 0 0 0 0
        let stays = ((right + (stuck & right)) | stuck) & ends;
        let next_to_end = (stays >> 1) & right;
        self.blocked |= stays | next_to_end | ((next_to_end >> 1) & right);
        self.removed += (ends ^ stays).count_ones();
        self.up = down;
    }
}

/// The rows of as many boards as a vector has lanes.
#[derive(Clone, Copy)]
struct Group<'a> {
    right: &'a [[u8; VECTOR]],
    down: &'a [[u8; VECTOR]],
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn take(&mut self, height: usize) -> Self {
        let height = height.min(self.right.len());
        let taken = Self { right: &self.right[..height], down: &self.down[..height] };
        *self = Self { right: &self.right[height..], down: &self.down[height..] };
        taken
    }

    #[inline(always)]
    fn rows(self) -> impl Iterator<Item = Links<&'a [u8; VECTOR]>> {
        self.right.iter().zip(self.down).map(|(right, down)| Links { right, down })
    }

    /// Counts the rounds that each board takes to lose `total` pieces.
    ///
    /// A piece is gone after round `k` unless it is shaded by one that is still there after round
    /// `k - 1`. So each round is a sweep under the shade that the round before it left.
    #[inline(always)]
    fn count_rounds<S: Simd, V: Lanes<S>>(&self, simd: S, total: V) -> V {
        let zero = V::fill(simd, 0);
        let (mut shades, mut covered) = ([zero; MAX_SIDE], zero);
        for (shade, right) in shades.iter_mut().zip(self.right) {
            let right = V::read(simd, right);
            *shade = covered;
            covered |= right | (right + right);
        }
        let (mut rounds, mut removed) = (zero, zero);
        // A piece waits only for higher ones, so there are no more rounds than rows.
        for _ in 0..self.right.len() {
            let unfinished = removed.simd_ne(total);
            if !unfinished.any_true() {
                break;
            }
            rounds += unfinished.select(V::fill(simd, 1), zero);
            let mut sweep = Sweep::new(simd);
            for (row, shade) in self.rows().zip(&mut shades) {
                sweep.step(row, std::mem::replace(shade, sweep.blocked));
            }
            removed = sweep.removed;
        }
        rounds
    }
}
