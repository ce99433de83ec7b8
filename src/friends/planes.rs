//! Letters to column planes, and back.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::alphabet::{Alphabet, CASE_BIT};
use super::board;
use super::transpose::transpose;
use crate::grid::{Canvas, Grid, Size};
use crate::simd::{Lanes, VECTOR, has_byte_shuffle, lookup32, outlined, with_lanes};
use crate::strip::{Batch, Cursor, Strip, word_for};

/// The vectors of text from which a board's alphabet is guessed.
const SAMPLE: usize = 2;

/// A sample with more letters than these planes hold has probably missed some.
const TRUSTED_DEPTH: usize = 3;

/// See [`Rules::encode`](crate::puzzle::Rules::encode). The bytes between rows must not be letters.
#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    let a = b'A' | grid.bytes[0] & CASE_BIT;
    let span = (grid.size.rows() - 1) * grid.stride + grid.size.cols();
    let whole = Alphabet::whole(a);
    let guess = if batch.canonical {
        Alphabet::scan(simd, a, grid.bytes, span, span.div_ceil(VECTOR))
    } else if has_byte_shuffle(simd) {
        let sample = Alphabet::scan(simd, a, grid.bytes, span, SAMPLE);
        if sample.depth() <= TRUSTED_DEPTH { sample } else { whole }
    } else {
        whole
    };
    write(simd, grid, a, guess, batch) || encode_with_care(simd, grid, a, batch)
}

/// For a board whose alphabet was guessed wrong, that has letters of both cases, or that is invalid.
#[cold]
#[inline(never)]
fn encode_with_care<S: Simd>(simd: S, grid: Grid<'_>, a: u8, batch: &mut Batch) -> bool {
    if !batch.canonical && write(simd, grid, a, Alphabet::whole(a), batch) {
        return true;
    }
    let mut cells = [0; size_of::<Canvas>() + Grid::SLACK];
    for (row, into) in grid.rows().zip(cells.chunks_mut(grid.size.cols())) {
        into.copy_from_slice(row);
    }
    if board::check(Grid::dense(grid.size, &cells)).is_err() {
        return false;
    }
    let alphabet = Alphabet::of_letters(&cells[..grid.size.cells()]);
    cells.make_ascii_uppercase();
    write(simd, Grid::dense(grid.size, &cells), b'A', alphabet, batch)
}

/// Adds the board to the batch, if every cell is a letter of `alphabet` in the case of `a`.
#[inline(always)]
fn write<S: Simd>(simd: S, grid: Grid<'_>, a: u8, alphabet: Alphabet, batch: &mut Batch) -> bool {
    with_lanes!(word_for(grid.size.rows()), V => outlined!(simd, {
        let (word, depth) = (V::<S>::WORD, alphabet.depth());
        let strip = batch.strip(word, depth);
        let planes = &mut strip.planes[..depth];
        let is_valid = if alphabet.is_whole() {
            transpose::<S, V<S>>(simd, grid, planes, #[inline(always)] |cells| cells - a)
        } else {
            let codes = alphabet.codes(simd);
            transpose::<S, V<S>>(simd, grid, planes, #[inline(always)] |cells| lookup32(codes, (cells - a).min(31)))
        };
        if is_valid {
            alphabet.write(&mut strip.labels);
            batch.commit(word, depth, grid.size);
        }
        is_valid
    }))
}

/// The size, alphabet and range of words of the board at `cursor`, which moves on to the next.
#[inline(always)]
fn step(strip: &Strip<'_>, cursor: &mut Cursor) -> (Size, Alphabet, std::ops::Range<usize>) {
    let (size, start) = (strip.size(cursor.board), cursor.words);
    cursor.board += 1;
    cursor.words = (start + size.cols() * strip.word).min(strip.planes[0].len());
    (size, Alphabet::read(strip.labels, &mut cursor.labels), start..cursor.words)
}

#[inline(always)]
pub(super) fn decode<S: Simd>(simd: S, strip: &Strip<'_>, cursor: &mut Cursor, canvas: &mut Canvas) -> Size {
    let (size, alphabet, words) = step(strip, cursor);
    let rows = &mut canvas.0[..size.rows()];
    rows.fill([0; VECTOR]);
    let mut columns = [[0; VECTOR]; 8];
    for (bit, plane) in strip.planes[..strip.depth].iter().enumerate() {
        columns.as_flattened_mut()[..words.len()].copy_from_slice(&plane[words.clone()]);
        let columns = &columns[..words.len().div_ceil(VECTOR)];
        with_lanes!(strip.word, V => add_plane::<S, V<S>>(simd, columns, 1 << bit, rows));
    }
    let letters = alphabet.letters(simd);
    for row in rows {
        lookup32(letters, u8x64::read(simd, row)).write(row);
    }
    size
}

/// Adds `weight` to each cell whose bit is set in `columns`.
#[inline(always)]
fn add_plane<S: Simd, V: Lanes<S>>(simd: S, columns: &[[u8; VECTOR]], weight: u8, rows: &mut [[u8; VECTOR]]) {
    for (height, row) in rows.iter_mut().rev().enumerate() {
        let (bit, mut set) = (V::fill(simd, 1 << height), 0);
        for (index, words) in columns.iter().enumerate() {
            set |= (V::read(simd, words) & bit).nonzero_lanes() << (index * V::LEN);
        }
        let codes = u8x64::read(simd, row);
        mask8x64::from_bitmask(simd, set).select(codes | weight, codes).write(row);
    }
}

pub(super) fn copy(strip: &Strip<'_>, cursor: &mut Cursor, batch: &mut Batch) {
    let (size, alphabet, words) = step(strip, cursor);
    let target = batch.strip(strip.word, strip.depth);
    alphabet.write(&mut target.labels);
    for (into, plane) in target.planes.iter_mut().zip(&strip.planes[..strip.depth]) {
        into.push(&plane[words.clone()]);
    }
    batch.commit(strip.word, strip.depth, size);
}

pub(super) fn is_consistent(strip: &Strip<'_>) -> bool {
    let columns: u32 = strip.sizes.iter().map(|&[_, cols]| u32::from(cols)).sum();
    let boards_a_size = strip.len / strip.sizes.len();
    strip.sizes.iter().fold(0, |tallest, &[rows, _]| rows.max(tallest)) as usize <= 8 * strip.word
        && columns as usize * boards_a_size * strip.word == strip.planes[0].len()
        && strip.labels.len() >= 4
}
