//! Piece ids to link planes, and back.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::MAX_SIDE;
use crate::grid::{Canvas, Grid, Size};
use crate::simd::{Lanes, VECTOR, compress_into, first_bits, load, outlined, with_lanes};
use crate::strip::{Batch, Cursor, Strip, StripBuilder, word_for};

/// The plane of cells that belong to the same piece as the cell on their right.
pub(super) const RIGHT: usize = 0;
/// The plane of cells that belong to the same piece as the cell below.
pub(super) const DOWN: usize = 1;
const DEPTH: usize = 2;

/// One row of both planes.
#[derive(Clone, Copy, Debug, Default)]
struct Links {
    right: u64,
    down: u64,
}

impl Links {
    /// The cells with a neighbour of their own piece to the left or right.
    #[inline(always)]
    fn runs(self) -> u64 {
        self.right | self.right << 1
    }

    /// Every shape is a line of three with a fourth cell beside it. This finds the middles of those lines.
    ///
    /// ```text
    /// x . .      x x
    /// x C x      C .
    ///            x .
    /// ```
    #[inline(always)]
    fn centres(self, above: Self, below: Self) -> u64 {
        let upright = self.down | above.down;
        let lying = self.right & self.right << 1 & (upright << 1 | upright | upright >> 1);
        let standing = self.down & above.down & (above.runs() | self.runs() | below.runs());
        lying | standing
    }
}

/// See [`Rules::encode`](crate::puzzle::Rules::encode).
///
/// A centre has four cells with its id, so a board is valid exactly when the centres' ids are
/// distinct and no other cell is occupied.
#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    with_lanes!(word_for(grid.size.cols()), V => outlined!(simd, {
        let (word, size) = (V::<S>::WORD, grid.size);
        let strip = batch.strip(word, DEPTH);
        let mut lane = Lane::open(strip, word, size);
        let (mut above, mut occupied, mut pieces) = (Links::default(), 0, 0);
        let mut here = link_row(simd, grid, 0, &mut occupied);
        for row in 0..size.rows() {
            let below = if row + 1 < size.rows() { link_row(simd, grid, row + 1, &mut occupied) } else { Links::default() };
            let ids = load(simd, &grid.bytes[row * grid.stride..]);
            pieces += compress_into(ids, here.centres(above, below), &mut lane.ids[pieces..]);
            lane.put(row, here);
            (above, here) = (here, below);
        }
        if occupied != 4 * pieces || !are_distinct(simd, &lane.ids[..pieces]) {
            (0..size.rows()).for_each(|row| lane.put(row, Links::default()));
            return false;
        }
        Lane::close(batch, word, size, pieces);
        true
    }))
}

/// Finds a row's links, and counts its cells into `occupied`.
#[inline(always)]
fn link_row<S: Simd>(simd: S, grid: Grid<'_>, row: usize, occupied: &mut usize) -> Links {
    let (inside, start) = (first_bits(grid.size.cols()), row * grid.stride);
    let ids = load(simd, &grid.bytes[start..]);
    let filled = ids.nonzero_lanes() & inside;
    *occupied += filled.count_ones() as usize;
    let right = ids.simd_eq(load(simd, &grid.bytes[start + 1..])).to_bitmask() & filled & inside >> 1;
    let is_last = row + 1 == grid.size.rows();
    let down =
        if is_last { 0 } else { ids.simd_eq(load(simd, &grid.bytes[start + grid.stride..])).to_bitmask() };
    Links { right, down: down & filled }
}

#[inline(always)]
fn are_distinct<S: Simd>(simd: S, ids: &[u8]) -> bool {
    let mut seen = [0; 256];
    for &id in ids {
        seen[usize::from(id)] = 1;
    }
    let mut distinct = 0;
    for seen in seen.chunks_exact(VECTOR) {
        distinct += load(simd, seen).nonzero_lanes().count_ones() as usize;
    }
    distinct == ids.len()
}

/// The place of a strip's next board: one lane of the last group, and room for its ids.
struct Lane<'a> {
    word: usize,
    offset: usize,
    right: &'a mut [[u8; VECTOR]],
    down: &'a mut [[u8; VECTOR]],
    ids: &'a mut [u8],
}

impl<'a> Lane<'a> {
    #[inline(always)]
    fn open(strip: &'a mut StripBuilder, word: usize, size: Size) -> Self {
        let offset = strip.len() * word % VECTOR;
        if offset == 0 {
            strip.group_start = strip.planes[RIGHT].len();
        }
        let [right, down, ..] = &mut strip.planes;
        let [right, down] = [right, down].map(|plane| {
            // A group is as tall as its tallest board. Rows new to it start empty in every lane.
            let written = plane.len() - strip.group_start;
            let rows = plane.window(strip.group_start, size.rows() * VECTOR);
            if written < rows.len() {
                rows[written..].fill(0);
            }
            rows.as_chunks_mut().0
        });
        Self { word, offset, right, down, ids: &mut strip.labels.room(1 + size.cells() + VECTOR)[1..] }
    }

    #[inline(always)]
    fn put(&mut self, row: usize, links: Links) {
        let (word, offset) = (self.word, self.offset);
        self.right[row][offset..offset + word].copy_from_slice(&links.right.to_le_bytes()[..word]);
        self.down[row][offset..offset + word].copy_from_slice(&links.down.to_le_bytes()[..word]);
    }

    /// Keeps the board that has been written to the open lane. Its label is a count and then the ids.
    #[inline(always)]
    fn close(batch: &mut Batch, word: usize, size: Size, pieces: usize) {
        let strip = batch.strip(word, DEPTH);
        strip.labels.room(1)[0] = pieces as u8;
        strip.labels.advance(1 + pieces);
        let end = (strip.group_start + size.rows() * VECTOR).max(strip.planes[RIGHT].len());
        strip.planes[RIGHT].set_len(end);
        strip.planes[DOWN].set_len(end);
        batch.commit(word, DEPTH, size);
    }
}

/// The rows of the group whose first board is `first`.
#[inline(always)]
pub(super) fn group_height(strip: &Strip<'_>, first: usize) -> usize {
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
    let pieces = ids.len().min(lane.ids.len());
    lane.ids[..pieces].copy_from_slice(&ids[..pieces]);
    for row in 0..size.rows() {
        lane.put(row, links[row + 1]);
    }
    Lane::close(batch, strip.word, size, pieces);
}

pub(super) fn is_consistent(strip: &Strip<'_>) -> bool {
    let groups = (0..strip.len).step_by(VECTOR / strip.word);
    strip.depth == DEPTH
        && strip.sizes.iter().fold(0, |widest, &[_, cols]| cols.max(widest)) as usize <= 8 * strip.word
        && groups.map(|first| group_height(strip, first) * VECTOR).sum::<usize>() == strip.planes[RIGHT].len()
}
