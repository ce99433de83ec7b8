//! Boards in a strip: finding them, copying them, and turning them back into letters.

use fearless_simd::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::alphabet::Alphabet;
use super::untranspose::untranspose;
use crate::grid::{Canvas, Size};
use crate::simd::with_lanes;
use crate::strip::{Batch, Cursor, MAX_DEPTH, Strip};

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
    let (letters, rows) = (alphabet.letters(simd), &mut canvas.0[..size.rows()]);
    let planes = &strip.planes[..strip.depth];
    with_lanes!(strip.word, V => untranspose::<S, V<S>>(simd, planes, words.start, size.cols(), letters, rows));
    size
}

pub(super) fn copy(strip: &Strip<'_>, cursor: &mut Cursor, batch: &mut Batch) {
    let (size, alphabet, words) = step(strip, cursor);
    let target = batch.strip(strip.word, strip.depth);
    alphabet.write(1, &mut target.labels);
    let room = target.planes.windows::<MAX_DEPTH>(target.planes.len, words.len());
    for (into, plane) in room.into_iter().zip(&strip.planes[..strip.depth]) {
        into.copy_from_slice(&plane[words.clone()]);
    }
    target.planes.len += words.len();
    batch.commit(strip.word, strip.depth, size);
}

/// Takes out the boards that have been entered for this place or a later one.
#[cold]
pub(super) fn remove_from(place: usize, batch: &mut Batch) {
    for (word, depth) in
        [1, 2, 4, 8].into_iter().flat_map(|word| (1..=MAX_DEPTH).map(move |depth| (word, depth)))
    {
        let strip = batch.strip(word, depth);
        while let Some(size) = strip.pop_from(place) {
            strip.planes.len -= size.cols() * word;
            Alphabet::remove_last(&mut strip.labels);
        }
    }
}

#[inline(always)]
pub(super) fn fingerprint(strip: &Strip<'_>, cursor: &mut Cursor) -> u64 {
    let (size, alphabet, words) = step(strip, cursor);
    let label = xxh3_64_with_seed(&alphabet.to_bytes(), u16::from_le_bytes(size.to_bytes()).into());
    strip.planes[..strip.depth]
        .iter()
        .fold(label, |hash, plane| xxh3_64_with_seed(&plane[words.clone()], hash))
}

pub(super) fn is_consistent(strip: &Strip<'_>) -> bool {
    let columns: u32 = strip.sizes.iter().map(|&[_, cols]| u32::from(cols)).sum();
    let boards_a_size = strip.len / strip.sizes.len();
    strip.sizes.iter().fold(0, |tallest, &[rows, _]| rows.max(tallest)) as usize <= 8 * strip.word
        && columns as usize * boards_a_size * strip.word == strip.planes[0].len()
        && strip.labels.len() >= 4
}
