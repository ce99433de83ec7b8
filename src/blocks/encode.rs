//! Piece ids to link planes.
//!
//! A [centre](Links::centres) has four cells with its id. So a board is valid exactly when the
//! centres' ids are distinct and they account for every occupied cell.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64, u64x2};

use super::links::Links;
use super::planes::{DEPTH, Lane};
use crate::grid::Grid;
use crate::simd::{Lanes, VECTOR, compress_into, first_bits, has_byte_shuffle, load, outlined, with_lanes};
use crate::strip::{Batch, word_for};

/// See [`Rules::encode`](crate::puzzle::Rules::encode).
#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    with_lanes!(word_for(grid.size.cols()), V => outlined!(simd, encode_as::<S, V<S>>(simd, grid, batch)))
}

/// A vector holds as many rows as fit, a *band*, so a bit for each of its bytes makes eight bytes
/// of finished words.
#[inline(always)]
fn encode_as<S: Simd, V: Lanes<S>>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    let size = grid.size;
    let in_every_row = u64::MAX / first_bits(8 * V::WORD);
    let inside = first_bits(size.cols()) * in_every_row;
    let has_right = (first_bits(size.cols()) >> 1) * in_every_row;
    let mut lane = Lane::open(batch.strip(V::WORD, DEPTH), V::WORD, size);
    let mut rows = Bands::new(grid);
    let (mut ids, mut next_ids) = (rows.next::<S, V>(simd), rows.next::<S, V>(simd));
    let (mut occupied, mut pieces) = (0, 0_u16);
    let (mut before, mut here) =
        (Links::default(), link::<S, V>(ids, next_ids, inside, has_right, &mut occupied));
    for band in 0..size.rows().div_ceil(8 / V::WORD) {
        let later_ids = rows.next::<S, V>(simd);
        let after = link::<S, V>(next_ids, later_ids, inside, has_right, &mut occupied);
        let centres = here.centres(before.slide(here, 8 - V::WORD), here.slide(after, V::WORD));
        pieces +=
            compress_into(ids, centres, &mut lane.ids[usize::from(pieces)..usize::from(pieces) + VECTOR])
                as u16;
        for row in 0..8 / V::WORD {
            lane.put(band * 8 / V::WORD + row, here.slide(Links::default(), row * V::WORD));
        }
        (before, here, ids, next_ids) = (here, after, next_ids, later_ids);
    }
    let pieces = usize::from(pieces);
    if occupied != 4 * pieces || !are_distinct(simd, lane.ids, pieces) {
        (0..size.rows()).for_each(|row| lane.put(row, Links::default()));
        return false;
    }
    Lane::close(batch, V::WORD, size, pieces);
    true
}

/// Finds a band's links, and counts its cells into `occupied`.
#[inline(always)]
fn link<S: Simd, V: Lanes<S>>(
    ids: u8x64<S>,
    next: u8x64<S>,
    inside: u64,
    has_right: u64,
    occupied: &mut usize,
) -> Links {
    let filled = ids.nonzero_lanes() & inside;
    *occupied += filled.count_ones() as usize;
    let below = match V::WORD {
        1 => ids.slide::<8>(next),
        2 => ids.slide::<16>(next),
        4 => ids.slide::<32>(next),
        _ => next,
    };
    Links {
        right: ids.simd_eq(ids.slide::<1>(next)).to_bitmask() & filled & has_right,
        down: ids.simd_eq(below).to_bitmask() & filled,
    }
}

/// A grid's rows from the top, and then empty rows without end.
struct Bands<'a> {
    bytes: &'a [u8],
    at: u32,
    stride: u32,
}

impl<'a> Bands<'a> {
    #[inline(always)]
    fn new(grid: Grid<'a>) -> Self {
        // Cut here, the last row is the last one that a whole vector follows.
        let bytes = &grid.bytes[..(grid.size.rows() - 1) * grid.stride + VECTOR];
        Self { bytes, at: 0, stride: grid.stride as u32 }
    }

    #[inline(always)]
    fn row(&mut self) -> &'a [u8] {
        let at = self.at as usize;
        self.at += self.stride;
        self.bytes.get(at..at + VECTOR).unwrap_or(&[0; VECTOR])
    }

    /// The next rows, each with as many cells as a word has bits.
    #[inline(always)]
    fn next<S: Simd, V: Lanes<S>>(&mut self, simd: S) -> u8x64<S> {
        if V::WORD == 8 {
            load(simd, self.row())
        } else {
            self.half::<S, V>(simd).combine(self.half::<S, V>(simd))
        }
    }

    #[inline(always)]
    fn half<S: Simd, V: Lanes<S>>(&mut self, simd: S) -> u8x32<S> {
        if V::WORD == 4 {
            return u8x32::from_slice(simd, &self.row()[..32]);
        }
        self.quarter::<S, V>(simd).combine(self.quarter::<S, V>(simd))
    }

    #[inline(always)]
    fn quarter<S: Simd, V: Lanes<S>>(&mut self, simd: S) -> u8x16<S> {
        let first = u8x16::from_slice(simd, &self.row()[..16]);
        if V::WORD == 2 {
            return first;
        }
        first
            .bitcast::<u64x2<S>>()
            .zip_low(u8x16::from_slice(simd, &self.row()[..16]).bitcast::<u64x2<S>>())
            .to_bytes()
    }
}

/// Whether the first `count` ids differ from one another.
#[inline(always)]
fn are_distinct<S: Simd>(simd: S, ids: &[u8], count: usize) -> bool {
    let mut found = 0;
    if count <= 16 && has_byte_shuffle(simd) {
        // Comparing all pairs beats a short loop, whose length would mispredict. Each id should equal only itself.
        let all = u8x64::block_splat(u8x16::from_slice(simd, &ids[..16]));
        let is_id = u8x64::from_fn(simd, |lane| lane as u8 % 16).simd_lt(count as u8);
        for quarter in 0..4 {
            let others = u8x64::from_fn(simd, |lane| lane as u8 / 16) + 4 * quarter;
            let equal =
                all.simd_eq(all.swizzle_dyn_within_blocks(others)) & is_id & others.simd_lt(count as u8);
            found += equal.to_bitmask().count_ones() as usize;
        }
    } else {
        let mut seen = [0; 256];
        for &id in &ids[..count] {
            seen[usize::from(id)] = 1;
        }
        for seen in seen.chunks_exact(VECTOR) {
            found += load(simd, seen).nonzero_lanes().count_ones() as usize;
        }
    }
    found == count
}
