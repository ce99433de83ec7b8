//! Boards in a strip: placing them, finding them, and turning them back into piece ids.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::links::Links;
use super::sketch::Sketch;
use crate::MAX_SIDE;
use crate::grid::{Canvas, Size};
use crate::simd::{Lanes, VECTOR, first_bits, load};
use crate::strip::{Batch, Cursor, Strip, StripBuilder, word_for};

/// The plane of cells that belong to the same piece as the cell on their right.
pub(super) const RIGHT: usize = 0;
/// The plane of cells that belong to the same piece as the cell below.
pub(super) const DOWN: usize = 1;
pub(super) const DEPTH: usize = 2;

/// Room for the ids of any board, and for a vector stored after them.
pub(super) type Ids = [u8; 256 + VECTOR];

/// The place of a strip's next board: one lane of the last group, and room for its ids.
pub(super) struct Lane<'a> {
    word: usize,
    offset: usize,
    right: &'a mut [[u8; VECTOR]],
    down: &'a mut [[u8; VECTOR]],
    pub(super) ids: &'a mut Ids,
}

impl<'a> Lane<'a> {
    #[inline(always)]
    pub(super) fn open(strip: &'a mut StripBuilder, word: usize, size: Size) -> Self {
        let offset = strip.len() * word % VECTOR;
        if offset == 0 {
            strip.group_start = strip.planes.len;
        }
        let written = (strip.planes.len - strip.group_start) / VECTOR;
        // Rows are written in bands of eight bytes, so a few past the last are in reach.
        let [right, down] =
            strip.planes.windows(strip.group_start, size.rows().next_multiple_of(8 / word) * VECTOR);
        let (right, down) = (right.as_chunks_mut().0, down.as_chunks_mut().0);
        // A group is as tall as its tallest board. Rows new to it start empty in every lane.
        if written < size.rows() {
            right[written..].fill([0; VECTOR]);
            down[written..].fill([0; VECTOR]);
        }
        let ids = strip.labels.room(1 + size_of::<Ids>()).last_chunk_mut().expect("room was made");
        Self { word, offset, right, down, ids }
    }

    /// Writes as many rows as make eight bytes of each plane.
    #[inline(always)]
    pub(super) fn put_band<S: Simd, V: Lanes<S>>(&mut self, band: usize, links: Links<&[u8; 8]>) {
        let (rows, lane) = (8 / V::WORD, self.offset % VECTOR / V::WORD * V::WORD);
        for (plane, words) in [(&mut *self.right, links.right), (&mut *self.down, links.down)] {
            for (index, row) in plane[band * rows..(band + 1) * rows].iter_mut().enumerate() {
                row[lane..][..V::WORD].copy_from_slice(&words[index * V::WORD..][..V::WORD]);
            }
        }
    }

    /// Writes all of the board's rows.
    #[inline(always)]
    fn put_rows(&mut self, rows: &[Links]) {
        // With a constant word, each row is a single store.
        match self.word {
            1 => self.put_rows_as::<1>(rows),
            2 => self.put_rows_as::<2>(rows),
            4 => self.put_rows_as::<4>(rows),
            _ => self.put_rows_as::<8>(rows),
        }
    }

    #[inline(always)]
    fn put_rows_as<const WORD: usize>(&mut self, rows: &[Links]) {
        let lane = self.offset % VECTOR / WORD * WORD;
        for ((right, down), links) in self.right.iter_mut().zip(&mut *self.down).zip(rows) {
            right[lane..][..WORD].copy_from_slice(&links.right.to_le_bytes()[..WORD]);
            down[lane..][..WORD].copy_from_slice(&links.down.to_le_bytes()[..WORD]);
        }
    }

    /// Keeps the board that has been written to the open lane. Its label is a count and then the ids.
    #[inline(always)]
    pub(super) fn close(batch: &mut Batch, word: usize, size: Size, pieces: usize) {
        let strip = batch.strip(word, DEPTH);
        strip.labels.room(1)[0] = pieces as u8;
        strip.labels.advance(1 + pieces);
        strip.planes.len = strip.planes.len.max(strip.group_start + size.rows() * VECTOR);
        batch.commit(word, DEPTH, size);
    }
}

/// The rows of the group whose first board is `first`.
#[inline(always)]
pub(super) fn group_height(strip: &Strip<'_>, first: usize) -> usize {
    if let Some(size) = strip.common_size() {
        return size.rows();
    }
    let sizes = &strip.sizes[first.min(strip.sizes.len() - 1)..];
    let group = &sizes[..sizes.len().min(VECTOR / strip.word)];
    usize::from(group.iter().fold(1, |tallest, &[rows, _]| rows.max(tallest))).min(MAX_SIDE)
}

/// A board within a strip.
struct Stored<'a> {
    size: Size,
    ids: &'a [u8],
    /// The board's rows, between an empty one above and an empty one below.
    links: [Links; MAX_SIDE + 2],
}

/// The board at `cursor`, which moves on to the next.
#[inline(always)]
fn step<'a>(strip: &Strip<'a>, cursor: &mut Cursor) -> Stored<'a> {
    let (size, offset) = (strip.size(cursor.board), cursor.board * strip.word % VECTOR);
    let mut links = [Links::default(); MAX_SIDE + 2];
    let [right, down] =
        [RIGHT, DOWN].map(|plane| strip.planes[plane].get(cursor.words..).unwrap_or_default().as_chunks().0);
    let word = |row: &[u8; VECTOR]| {
        let eight = u64::from_le_bytes(row.as_chunks().0[offset / 8]);
        eight >> (offset % 8 * 8) & first_bits(size.cols())
    };
    for (links, (right, down)) in links[1..=size.rows()].iter_mut().zip(right.iter().zip(down)) {
        *links = Links { right: word(right), down: word(down) };
    }
    let (&count, rest) = strip.labels[cursor.labels..].split_first().unwrap_or((&0, &[]));
    let ids = &rest[..rest.len().min(count.into())];
    cursor.labels = (cursor.labels + 1 + ids.len()).min(strip.labels.len());
    cursor.board += 1;
    if offset + strip.word == VECTOR {
        cursor.words += group_height(strip, cursor.board - VECTOR / strip.word) * VECTOR;
    }
    Stored { size, ids, links }
}

/// Puts each id on its piece's centre, and lets it spread along the links.
#[inline(always)]
pub(super) fn decode<S: Simd>(simd: S, strip: &Strip<'_>, cursor: &mut Cursor, canvas: &mut Canvas) -> Size {
    let Stored { size, ids: stored_ids, links } = step(strip, cursor);
    let (links, zero) = (&links[..size.rows() + 2], u8x64::splat(simd, 0));
    let (mut ids, mut used) = ([0; 256 + VECTOR], 0);
    ids[..stored_ids.len()].copy_from_slice(stored_ids);
    for (cells, &[above, here, below]) in canvas.0.iter_mut().zip(links.array_windows()) {
        let centres = here.centres(above, below);
        load(simd, &ids[used..]).expand(mask8x64::from_bitmask(simd, centres)).write(cells);
        used = (used + centres.count_ones() as usize).min(256);
    }
    // No cell is more than two links from its centre.
    for _ in 0..2 {
        let mut cells_above = zero;
        for (row, &[above, here, _]) in links.array_windows().enumerate() {
            let cells = load(simd, &canvas.0[row]);
            let neighbours = [
                (here.right, cells.slide::<1>(zero)),
                (here.right << 1, cells.shifted_in_from(zero)),
                (here.down, load(simd, &canvas.0[row + 1])),
                (above.down, cells_above),
            ];
            let mut spread = cells;
            for (linked, ids) in neighbours {
                spread |= mask8x64::from_bitmask(simd, linked).select(ids, zero);
            }
            spread.write(&mut canvas.0[row]);
            cells_above = cells;
        }
    }
    size
}

pub(super) fn copy(strip: &Strip<'_>, cursor: &mut Cursor, batch: &mut Batch) {
    let Stored { size, ids, links } = step(strip, cursor);
    let mut lane = Lane::open(batch.strip(strip.word, DEPTH), strip.word, size);
    lane.ids[..ids.len()].copy_from_slice(ids);
    lane.put_rows(&links[1..]);
    Lane::close(batch, strip.word, size, ids.len());
}

/// Adds a sketch. Its ids go to the pieces in the order of their centres, whatever order it lists them in.
#[inline(always)]
pub(super) fn add_sketch(Sketch { size, pieces }: &Sketch, batch: &mut Batch) {
    let mut rows = [Links::default(); MAX_SIDE];
    for piece in pieces {
        let (links, numbers) = (&piece.shape.outline().links, piece.row_numbers());
        for row in 0..3 {
            rows[numbers[row]].right |= links[row].right << piece.col();
            rows[numbers[row]].down |= links[row].down << piece.col();
        }
    }
    let word = word_for(size.cols());
    let mut lane = Lane::open(batch.strip(word, DEPTH), word, *size);
    lane.ids.iter_mut().zip(pieces).for_each(|(id, piece)| *id = piece.id);
    lane.put_rows(&rows);
    Lane::close(batch, word, *size, pieces.len());
}

#[inline(always)]
pub(super) fn fingerprint(strip: &Strip<'_>, cursor: &mut Cursor) -> u64 {
    let Stored { size, ids, links } = step(strip, cursor);
    let of_ids = xxh3_64_with_seed(ids, u16::from_le_bytes(size.to_bytes()).into());
    let words = links.map(|row| [row.right.to_le_bytes(), row.down.to_le_bytes()]);
    xxh3_64(words[1..=size.rows()].as_flattened().as_flattened()) ^ of_ids
}

pub(super) fn is_consistent(strip: &Strip<'_>) -> bool {
    let groups = (0..strip.len).step_by(VECTOR / strip.word);
    strip.depth == DEPTH
        && strip.sizes.iter().fold(0, |widest, &[_, cols]| cols.max(widest)) as usize <= 8 * strip.word
        && groups.map(|first| group_height(strip, first) * VECTOR).sum::<usize>() == strip.planes[RIGHT].len()
}
