//! Letters to column planes.
//!
//! Fewer planes make the kernel faster, so a board is coded in its own alphabet where finding that
//! alphabet pays. Coding a cell also validates it: whatever is not in the alphabet has no code.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::alphabet::Alphabet;
use super::calm::is_calm;
use super::spots::{Run, Written};
use super::transpose::{OVERRUN, transpose};
use super::{board, tiny};
use crate::MAX_SIDE;
use crate::grid::Grid;
use crate::simd::{Lanes, VECTOR, has_byte_shuffle, outlined, with_lanes};
use crate::strip::{Batch, MAX_DEPTH, word_for};

/// A sample with more letters than this many planes hold has probably missed some.
const TRUSTED_DEPTH: usize = 3;

/// Enters the boards in their strips. It stops at an invalid one, and returns its number.
#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, mut run: Run<'_>, batch: &mut Batch) -> Result<(), usize> {
    let is_low = run.spots.first().is_some_and(|first| word_for(first.size().rows()) == 1);
    if is_low && !batch.canonical && outlined!(simd, tiny::write(simd, run, batch)).is_some() {
        return Ok(());
    }
    while let Some(first) = run.spots.first() {
        let done = with_lanes!(word_for(first.size().rows()), V => {
            if batch.canonical {
                outlined!(simd, write_exactly::<S, V<S>>(simd, run, batch))
            } else if V::<S>::WORD > 1 {
                outlined!(simd, write_sampled::<S, V<S>>(simd, run, batch))
            } else {
                outlined!(simd, write_whole::<S, V<S>>(simd, run, false, batch))
            }
        });
        let Some((&spot, rest)) = run.spots[done..].split_first() else { break };
        if !write_with_care(simd, run.board(spot).grid, run.first_place + spot.number(), batch) {
            return Err(spot.number());
        }
        run.spots = rest;
    }
    Ok(())
}

// Each of the next three adds boards until one does not suit it, and returns how many it added.

/// Codes boards in all 26 letters. With `skips_calm`, those that have no square are left out.
#[inline(always)]
fn write_whole<S: Simd, V: Lanes<S>>(simd: S, run: Run<'_>, skips_calm: bool, batch: &mut Batch) -> usize {
    run.count_while(
        #[inline(always)]
        |board, place| {
            skips_calm && is_calm(simd, board)
                || write::<S, V, MAX_DEPTH>(simd, board, Alphabet::whole(board.a), None, place, batch)
        },
    )
}

/// Codes boards in the letters that their first cells show.
#[inline(always)]
fn write_sampled<S: Simd, V: Lanes<S>>(simd: S, run: Run<'_>, batch: &mut Batch) -> usize {
    let mut is_likely_calm = false;
    let count = run.count_while(
        #[inline(always)]
        |board, place| {
            let sample = Alphabet::scan(simd, board.a, board.grid.bytes, board.grid.span(), 1);
            if sample.depth() > TRUSTED_DEPTH || !has_byte_shuffle(simd) {
                // A square has one chance in the cube of the number of letters.
                is_likely_calm = board.grid.size.cells() < sample.len().pow(3);
                return false;
            }
            write::<S, V, TRUSTED_DEPTH>(simd, board, sample, Some(sample.codes(simd)), place, batch)
        },
    );
    if count == run.spots.len() {
        return count;
    }
    // Boards in a run tend to be alike, so the rest are not sampled.
    let (rest, skips_calm) = (run.skip(count), is_likely_calm && batch.is_only_to_solve);
    count + outlined!(simd, write_whole::<S, V>(simd, rest, skips_calm, batch))
}

/// Codes boards in exactly their own letters.
#[inline(always)]
fn write_exactly<S: Simd, V: Lanes<S>>(simd: S, run: Run<'_>, batch: &mut Batch) -> usize {
    run.count_while(
        #[inline(always)]
        |board, place| {
            let span = board.grid.span();
            let alphabet = Alphabet::scan(simd, board.a, board.grid.bytes, span, span.div_ceil(VECTOR));
            write::<S, V, MAX_DEPTH>(simd, board, alphabet, Some(alphabet.codes(simd)), place, batch)
        },
    )
}

/// For a board that has letters of both cases, or is invalid.
#[cold]
#[inline(never)]
fn write_with_care<S: Simd>(simd: S, grid: Grid<'_>, place: usize, batch: &mut Batch) -> bool {
    let mut cells = [0; MAX_SIDE * MAX_SIDE + Grid::SLACK];
    for (row, into) in grid.rows().zip(cells.chunks_mut(grid.size.cols())) {
        into.copy_from_slice(row);
    }
    if !grid.has_equal_gaps() || board::check(Grid::dense(grid.size, &cells)).is_err() {
        return false;
    }
    let alphabet = Alphabet::of_letters(&cells[..grid.size.cells()]);
    cells.make_ascii_uppercase();
    let upper = Written { grid: Grid::dense(grid.size, &cells), a: b'A' };
    with_lanes!(word_for(grid.size.rows()), V => outlined!(simd, {
        write::<S, V<S>, MAX_DEPTH>(simd, upper, alphabet, Some(alphabet.codes(simd)), place, batch)
    }))
}

/// Adds a board if every cell is a letter of `alphabet`, whose `codes` the whole alphabet does not need.
/// It fills `DEPTH` planes whatever the alphabet takes, because a branch on that would mispredict.
#[inline(always)]
fn write<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    board: Written<'_>,
    alphabet: Alphabet,
    codes: Option<u8x32<S>>,
    place: usize,
    batch: &mut Batch,
) -> bool {
    let (strip, span) = (batch.strip(V::WORD, alphabet.depth()), board.grid.size.cols() * V::WORD);
    let mut planes = strip.planes.windows::<DEPTH>(strip.planes.len, span + OVERRUN);
    let is_valid = transpose::<S, V, DEPTH>(simd, board, codes, &mut planes);
    if is_valid {
        strip.planes.len += span;
        alphabet.write(1, &mut strip.labels);
        strip.enter(place, board.grid.size);
    }
    is_valid
}
