//! Piece ids to link planes.
//!
//! A [centre](Links::centres) has four cells with its id. So a board is valid exactly when the
//! centres' ids are distinct and they account for every occupied cell.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x32, u8x64, u16x32, u32x16, u64x2, u64x8};

use super::links::Links;
use super::planes::{DEPTH, Ids, Lane};
use crate::MAX_SIDE;
use crate::grid::Grid;
use crate::simd::{Lanes, VECTOR, compress_into, first_bits, load, outlined, prefetch};
use crate::strip::{Batch, word_for};

/// See [`Rules::encode`](crate::puzzle::Rules::encode). It also refuses a board that has the id `barred`. It
/// prefetches two bytes of `ahead` for each cell, which is the least that their text can take.
#[inline(always)]
pub(crate) fn encode<S: Simd>(
    simd: S,
    grid: Grid<'_>,
    barred: Option<u8>,
    ahead: &[u8],
    batch: &mut Batch,
) -> bool {
    // No piece has the id 0.
    let barred = barred.unwrap_or(0);
    match word_for(grid.size.cols()) {
        1 => outlined!(simd, encode_as::<S, u8x64<S>, { room(1) }>(simd, grid, barred, ahead, batch)),
        2 => outlined!(simd, encode_as::<S, u16x32<S>, { room(2) }>(simd, grid, barred, ahead, batch)),
        4 => outlined!(simd, encode_as::<S, u32x16<S>, { room(4) }>(simd, grid, barred, ahead, batch)),
        _ => outlined!(simd, encode_as::<S, u64x8<S>, { room(8) }>(simd, grid, barred, ahead, batch)),
    }
}

/// The bands of the tallest board, with an empty one above and below.
const fn room(word: usize) -> usize {
    8 * word + 2
}

#[inline(always)]
fn encode_as<S: Simd, V: Lanes<S>, const ROOM: usize>(
    simd: S,
    grid: Grid<'_>,
    barred: u8,
    ahead: &[u8],
    batch: &mut Batch,
) -> bool {
    let size = grid.size;
    let bands = Bands::new::<S, V>(grid);
    let mut links = Links { right: [[0; 8]; ROOM], down: [[0; 8]; ROOM] };
    let cells = find_links::<S, V, ROOM>(simd, bands, &mut links);

    // Narrow boards have few bands, and a vector load would wait for their fresh stores.
    let mut all_centres = [[0; 8]; ROOM];
    if V::WORD > 2 {
        find_all_centres::<S, V, ROOM>(simd, &links, bands.len, &mut all_centres);
    }

    let (mut lane, mut pieces) = (Lane::open(batch.strip(V::WORD, DEPTH), V::WORD, size), 0);
    for band in 0..bands.len {
        let at = 2 * band * (8 / V::WORD) * grid.stride;
        prefetch(simd, ahead, at);
        prefetch(simd, ahead, at + VECTOR);
        lane.put_band::<S, V>(band, Links { right: &links.right[band + 1], down: &links.down[band + 1] });
        let centres = if V::WORD > 2 {
            u64::from_le_bytes(all_centres[band + 1])
        } else {
            centres_of(&links, band + 1, V::WORD)
        };
        // More than 255 ids cannot be distinct, so it does not matter where they go.
        let found = &mut lane.ids[pieces % 256..];
        pieces += compress_into(bands.read::<S, V>(simd, band), centres, found);
    }

    if cells != 4 * pieces || pieces > 255 || !are_distinct(lane.ids, pieces, barred) {
        (0..bands.len).for_each(|band| lane.put_band::<S, V>(band, Links { right: &[0; 8], down: &[0; 8] }));
        return false;
    }
    Lane::close(batch, V::WORD, size, pieces);
    true
}

/// Stores each band's links after the first, empty one. Returns the number of occupied cells.
#[inline(always)]
fn find_links<S: Simd, V: Lanes<S>, const ROOM: usize>(
    simd: S,
    bands: Bands<'_>,
    links: &mut Links<[[u8; 8]; ROOM]>,
) -> usize {
    let (zero, size) = (u8x64::splat(simd, 0), bands.grid.size);
    let in_every_row = u64::MAX / first_bits(8 * V::WORD);
    let inside = first_bits(size.cols()) * in_every_row;
    let starts_row = mask8x64::from_bitmask(simd, in_every_row);
    // It goes from the floor up, so that only the first band is cut short.
    let mut is_cell =
        mask8x64::from_bitmask(simd, inside & first_bits((size.rows() * 8 * V::WORD - 1) % 64 + 1));
    let (mut cells, mut next) = (zero, zero);
    for band in (0..bands.len).rev() {
        let ids = is_cell.select(bands.read::<S, V>(simd, band), zero);
        let is_filled = ids.simd_ne(0);
        let beside = starts_row.select(zero, ids).slide::<1>(zero);
        let below = match V::WORD {
            1 => ids.slide::<8>(next),
            2 => ids.slide::<16>(next),
            4 => ids.slide::<32>(next),
            _ => next,
        };
        links.right[band + 1] = (is_filled & ids.simd_eq(beside)).to_bitmask().to_le_bytes();
        links.down[band + 1] = (is_filled & ids.simd_eq(below)).to_bitmask().to_le_bytes();
        (cells, next, is_cell) =
            (is_filled.select(cells + 1, cells), ids, mask8x64::from_bitmask(simd, inside));
    }
    cells.pairwise_widening_add().reduce_sum().into()
}

/// The centres in one band of words of `word` bytes.
#[inline(always)]
fn centres_of<const ROOM: usize>(links: &Links<[[u8; 8]; ROOM]>, band: usize, word: usize) -> u64 {
    let [before, here, after] = [band - 1, band, band + 1].map(
        #[inline(always)]
        |band| Links {
            right: u64::from_le_bytes(links.right[band]),
            down: u64::from_le_bytes(links.down[band]),
        },
    );
    here.centres(before.slide(here, 8 - word), here.slide(after, word))
}

#[inline(always)]
fn find_all_centres<S: Simd, V: Lanes<S>, const ROOM: usize>(
    simd: S,
    links: &Links<[[u8; 8]; ROOM]>,
    bands: usize,
    centres: &mut [[u8; 8]; ROOM],
) {
    let (right, down) = (links.right.as_flattened(), links.down.as_flattened());
    for at in (0..bands.div_ceil(8)).map(|vector| 8 + vector * VECTOR) {
        let [mut above, mut here, mut below] = [Links { right: V::fill(simd, 0), down: V::fill(simd, 0) }; 3];
        for (links, at) in [(&mut above, at - V::WORD), (&mut here, at), (&mut below, at + V::WORD)] {
            *links = Links { right: V::read(simd, &right[at..]), down: V::read(simd, &down[at..]) };
        }
        here.centres(above, below).write(&mut centres.as_flattened_mut()[at..]);
    }
}

/// A grid as *bands*: as many rows as fit a vector, so that a bit for each byte makes eight bytes of words.
#[derive(Clone, Copy)]
struct Bands<'a> {
    grid: Grid<'a>,
    len: usize,
}

impl<'a> Bands<'a> {
    #[inline(always)]
    fn new<S: Simd, V: Lanes<S>>(grid: Grid<'a>) -> Self {
        Self { grid, len: (grid.size.rows() - 1) % MAX_SIDE / (8 / V::WORD) + 1 }
    }

    /// Each row brings as many bytes as a word has bits, and the last band may run past the last row.
    /// The grid's slack covers that, as long as rows are at most a byte apart.
    #[inline(always)]
    fn read<S: Simd, V: Lanes<S>>(self, simd: S, band: usize) -> u8x64<S> {
        // A narrow stride cannot overflow, so one check covers all the rows.
        let (stride, width, rows) = (usize::from(self.grid.stride as u8), (8 * V::WORD).max(16), 8 / V::WORD);
        let start = band * rows * stride;
        let bytes = &self.grid.bytes[start..start + (rows - 1) * stride + width];
        let row = |row: usize| &bytes[row * stride..row * stride + width];
        match V::WORD {
            8 => load(simd, row(0)),
            4 => u8x32::from_slice(simd, row(0)).combine(u8x32::from_slice(simd, row(1))),
            _ => {
                let mut quarters = [u8x16::splat(simd, 0); 4];
                for (index, quarter) in quarters.iter_mut().enumerate() {
                    *quarter = u8x16::from_slice(simd, row(index * 2 / V::WORD));
                    if V::WORD == 1 {
                        let second: u64x2<S> = u8x16::from_slice(simd, row(2 * index + 1)).bitcast();
                        *quarter = quarter.bitcast::<u64x2<S>>().zip_low(second).to_bytes();
                    }
                }
                quarters[0].combine(quarters[1]).combine(quarters[2].combine(quarters[3]))
            }
        }
    }
}

/// Whether the first `count` ids differ from one another and from `barred`.
#[inline(always)]
fn are_distinct(ids: &mut Ids, count: usize, barred: u8) -> bool {
    let (mut is_new, mut found) = ([1_u8; 256], 0);
    is_new[usize::from(barred)] = 0;
    // A loop over whole groups seldom mispredicts.
    ids[count..count + 8].fill(barred);
    for group in &ids.as_chunks::<8>().0[..count.div_ceil(8)] {
        for &id in group {
            found += std::mem::take(&mut is_new[usize::from(id)]);
        }
    }
    usize::from(found) == count
}
