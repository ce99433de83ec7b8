//! Letters to column planes.
//!
//! Fewer planes make the kernel faster, so a board is coded in its own alphabet where finding that
//! alphabet pays. Coding a cell also validates it: whatever is not in the alphabet has no code.

use fearless_simd::prelude::*;

use super::alphabet::{Alphabet, CASE_BIT};
use super::board;
use super::transpose::{OVERRUN, Tiny, transpose};
use crate::MAX_SIDE;
use crate::grid::Grid;
use crate::simd::{Lanes, VECTOR, has_byte_shuffle, lookup32, outlined, with_lanes};
use crate::strip::{Batch, MAX_DEPTH, word_for};

/// The vectors of text from which a board's alphabet is guessed.
const SAMPLE: usize = 2;

/// A sample with more letters than this many planes hold has probably missed some.
const TRUSTED_DEPTH: usize = 3;

/// See [`Rules::encode`](crate::puzzle::Rules::encode). The bytes between rows must not be letters.
#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    encode_run(simd, grid, 0, 1, batch) == 1
}

/// Adds `count` boards of one layout that start `period` bytes apart, up to the first invalid one.
/// Returns how many it added. The bytes of `first` must reach the slack of the last.
#[inline(always)]
pub(crate) fn encode_run<S: Simd>(
    simd: S,
    first: Grid<'_>,
    period: usize,
    count: usize,
    batch: &mut Batch,
) -> usize {
    let mut done = 0;
    while done < count {
        let run = Run { first, period, boards: done..count };
        done += with_lanes!(word_for(first.size.rows()), V => {
            if batch.canonical {
                outlined!(simd, write_exactly::<S, V<S>>(simd, &run, batch))
            } else if V::<S>::WORD > 1 && has_byte_shuffle(simd) {
                outlined!(simd, write_sampled::<S, V<S>>(simd, &run, batch))
            } else {
                write_whole::<S, V<S>>(simd, &run, batch)
            }
        });
        if done < count {
            if !write_with_care(simd, run.grid(done), batch) {
                break;
            }
            done += 1;
        }
    }
    done
}

/// Boards of one layout at a constant distance.
struct Run<'a> {
    first: Grid<'a>,
    period: usize,
    boards: std::ops::Range<usize>,
}

impl<'a> Run<'a> {
    #[inline(always)]
    fn grid(&self, board: usize) -> Grid<'a> {
        Grid { bytes: &self.first.bytes[board * self.period..], ..self.first }
    }

    /// The bytes from a board's first cell to its last.
    #[inline(always)]
    fn span(&self) -> usize {
        (self.first.size.rows() - 1) * self.first.stride + self.first.size.cols()
    }
}

/// The letter A, in the case of the grid's first cell.
#[inline(always)]
fn letter_a(grid: Grid<'_>) -> u8 {
    b'A' | grid.bytes[0] & CASE_BIT
}

// Each `write_` function adds boards until one does not suit it, and returns how many it added.

/// Codes boards in all 26 letters.
#[inline(always)]
fn write_whole<S: Simd, V: Lanes<S>>(simd: S, run: &Run<'_>, batch: &mut Batch) -> usize {
    outlined!(simd, {
        let (size, a) = (run.first.size, letter_a(run.grid(run.boards.start)));
        let (strip, span) = (batch.strip(V::WORD, MAX_DEPTH), size.cols() * V::WORD);
        let mut planes =
            strip.planes.windows::<MAX_DEPTH>(strip.planes.len, run.boards.len() * span + OVERRUN);
        let mut count = 0;
        if let Some(tiny) = Tiny::new(simd, run.first).filter(|_| V::WORD == 1) {
            let (text, mut at) = (run.grid(run.boards.start).bytes, 0_u32);
            for text in text.array_windows().step_by(run.period.max(1)).take(run.boards.len()) {
                let Some(words) = tiny.planes(text, a) else { break };
                for (plane, words) in planes.iter_mut().zip(words) {
                    plane[at as usize..at as usize + 8].copy_from_slice(&words);
                }
                (count, at) = (count + 1, at + span as u32);
            }
        } else {
            while count < run.boards.len()
                && transpose::<S, V, _>(
                    simd,
                    run.grid(run.boards.start + count),
                    #[inline(always)]
                    |cells| cells - a,
                    &mut planes,
                    count * span,
                )
            {
                count += 1;
            }
        }
        strip.planes.len += count * span;
        Alphabet::whole(a).write(count, &mut strip.labels);
        batch.commit(V::WORD, MAX_DEPTH, size, count);
        count
    })
}

/// Codes boards in the letters that their first cells show.
#[inline(always)]
fn write_sampled<S: Simd, V: Lanes<S>>(simd: S, run: &Run<'_>, batch: &mut Batch) -> usize {
    for (count, board) in run.boards.clone().enumerate() {
        let (grid, a) = (run.grid(board), letter_a(run.grid(board)));
        let sample = Alphabet::scan(simd, a, grid.bytes, run.span(), SAMPLE);
        if sample.depth() > TRUSTED_DEPTH || !write_one::<S, V, TRUSTED_DEPTH>(simd, grid, a, sample, batch) {
            // Boards in a run tend to be alike, so the rest are not sampled.
            return count + write_whole::<S, V>(simd, &Run { boards: board..run.boards.end, ..*run }, batch);
        }
    }
    run.boards.len()
}

/// Codes boards in exactly their own letters.
#[inline(always)]
fn write_exactly<S: Simd, V: Lanes<S>>(simd: S, run: &Run<'_>, batch: &mut Batch) -> usize {
    for (count, board) in run.boards.clone().enumerate() {
        let (grid, a) = (run.grid(board), letter_a(run.grid(board)));
        let alphabet = Alphabet::scan(simd, a, grid.bytes, run.span(), run.span().div_ceil(VECTOR));
        if !write_any::<S, V>(simd, grid, a, alphabet, batch) {
            return count;
        }
    }
    run.boards.len()
}

/// For a board that has letters of both cases, or is invalid.
#[cold]
#[inline(never)]
fn write_with_care<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    let mut cells = [0; MAX_SIDE * MAX_SIDE + Grid::SLACK];
    for (row, into) in grid.rows().zip(cells.chunks_mut(grid.size.cols())) {
        into.copy_from_slice(row);
    }
    if board::check(Grid::dense(grid.size, &cells)).is_err() {
        return false;
    }
    let alphabet = Alphabet::of_letters(&cells[..grid.size.cells()]);
    cells.make_ascii_uppercase();
    let upper = Grid::dense(grid.size, &cells);
    with_lanes!(word_for(grid.size.rows()), V => write_any::<S, V<S>>(simd, upper, b'A', alphabet, batch))
}

#[inline(always)]
fn write_any<S: Simd, V: Lanes<S>>(
    simd: S,
    grid: Grid<'_>,
    a: u8,
    alphabet: Alphabet,
    batch: &mut Batch,
) -> bool {
    outlined!(simd, write_one::<S, V, MAX_DEPTH>(simd, grid, a, alphabet, batch))
}

/// Adds a board if every cell is a letter of `alphabet` in the case of `a`. It fills `DEPTH` planes
/// whatever the alphabet needs, because a branch on that would mispredict.
#[inline(always)]
fn write_one<S: Simd, V: Lanes<S>, const DEPTH: usize>(
    simd: S,
    grid: Grid<'_>,
    a: u8,
    alphabet: Alphabet,
    batch: &mut Batch,
) -> bool {
    let (codes, span) = (alphabet.codes(simd), grid.size.cols() * V::WORD);
    let strip = batch.strip(V::WORD, alphabet.depth());
    let mut planes = strip.planes.windows::<DEPTH>(strip.planes.len, span + OVERRUN);
    let is_valid = transpose::<S, V, DEPTH>(
        simd,
        grid,
        #[inline(always)]
        |cells| lookup32(codes, (cells - a).min(31)),
        &mut planes,
        0,
    );
    if is_valid {
        strip.planes.len += span;
        alphabet.write(1, &mut strip.labels);
        batch.commit(V::WORD, alphabet.depth(), grid.size, 1);
    }
    is_valid
}
