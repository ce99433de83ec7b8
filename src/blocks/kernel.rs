//! The rules as one sweep from the top row down, with a board in each lane.
//!
//! Every shape has exactly one horizontal *run* of two or three cells, and the run spans all of the
//! shape's columns. A piece can go only if its run is its bottom row, and it waits only for pieces
//! whose runs are higher. So a piece's fate is known when the sweep reaches its run.

use fearless_simd::prelude::*;

use super::planes::{DOWN, RIGHT, group_height};
use crate::MAX_SIDE;
use crate::simd::{Lanes, VECTOR, outlined, prefetch, with_lanes};
use crate::strip::Strip;

/// See [`Rules::solve`](crate::puzzle::Rules::solve).
#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
    with_lanes!(strip.word, V => outlined!(simd, solve_as::<S, V<S>>(simd, strip, answers, rounds)));
}

#[inline(always)]
fn solve_as<S: Simd, V: Lanes<S>>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]) {
    let (mut right, mut down) = (strip.planes[RIGHT].as_chunks().0, strip.planes[DOWN].as_chunks().0);
    for (index, answers) in answers.chunks_mut(V::LEN).enumerate() {
        let first = index * V::LEN;
        let height = group_height(strip, first).min(right.len());
        let group = Group { right: &right[..height], down: &down[..height], next_block: strip.next_block };
        (right, down) = (&right[height..], &down[height..]);
        let removed: V = group.sweep(
            simd,
            #[inline(always)]
            |_, blocked| blocked,
        );
        store(removed, answers);
        if !rounds.is_empty() {
            store(group.count_rounds(simd, removed), &mut rounds[first..][..answers.len()]);
        }
    }
}

#[inline(always)]
fn store<S: Simd, V: Lanes<S>>(counts: V, out: &mut [u16]) {
    for (lane, count) in (0..V::LEN).zip(out) {
        *count = counts.lane(lane) as u16;
    }
}

/// The rows of as many boards as a vector has lanes.
struct Group<'a> {
    right: &'a [[u8; VECTOR]],
    down: &'a [[u8; VECTOR]],
    next_block: usize,
}

impl Group<'_> {
    /// Counts the pieces that go. For each row, `shade` is given the columns under pieces that stay,
    /// and returns the columns that black cells cannot reach.
    #[inline(always)]
    fn sweep<S: Simd, V: Lanes<S>>(&self, simd: S, mut shade: impl FnMut(usize, V) -> V) -> V {
        let [mut removed, mut blocked, mut up] = [V::fill(simd, 0); 3];
        for (row, (right, down)) in self.right.iter().zip(self.down).enumerate() {
            prefetch(simd, right, self.next_block);
            prefetch(simd, down, self.next_block);
            let (right, down) = (V::read(simd, right), V::read(simd, down));
            let run = right | (right + right);
            let ends = run & !right;
            // A piece stays if it hangs below its run, or if a column is shaded where it has a hole.
            let stuck = run & (down | (shade(row, blocked) & !up));
            // Adding a stuck cell to its run's links carries to the end of the run. Bit 0 is at the right:
            //   right   0 0 1 1 0 1      two runs, of three cells and of two
            //   stuck   0 0 0 1 0 0
            //   stays   0 1 0 0 0 0
            let stays = ((right + (stuck & right)) | stuck) & ends;
            let next_to_end = (stays >> 1) & right;
            blocked |= stays | next_to_end | ((next_to_end >> 1) & right);
            removed += (ends ^ stays).count_ones();
            up = down;
        }
        removed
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
            removed = self.sweep(
                simd,
                #[inline(always)]
                |row, blocked| std::mem::replace(&mut shades[row], blocked),
            );
        }
        rounds
    }
}
