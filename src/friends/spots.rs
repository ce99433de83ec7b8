//! Boards that a reader has found in its text, on their way into a batch.
//!
//! Encoding many at a time lets them be sorted by height first, so that no branch depends on one board.

use fearless_simd::Simd;

use super::alphabet::CASE_BIT;
use super::encode::encode;
use super::planes;
use crate::grid::{Grid, Size};
use crate::simd::READ_AHEAD;
use crate::strip::Batch;

/// The most boards that are encoded together.
pub(crate) const MAX_SPOTS: usize = 256;

/// The most spots for each of a reader's groups in turn. Those after an invalid board are found in
/// vain, so it starts with few.
pub(crate) fn group_sizes() -> impl Iterator<Item = usize> {
    [2, 16].into_iter().chain(std::iter::repeat(MAX_SPOTS))
}

/// A group should start within this much text, which encoding the ones before has fetched.
pub(crate) const MAX_TEXT: usize = READ_AHEAD - (2 << 10);

/// Where a board stands in a text. Its cells have not been checked, nor any gap between its rows but
/// the first.
///
/// ```text
/// number | stride | cols | rows | offset of the first cell     a byte each, and four
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot(u64);

impl Spot {
    /// The first cell is at `at`, and `number` counts the spots before this one.
    #[inline(always)]
    pub(crate) fn new(at: usize, size: Size, stride: usize, number: usize) -> Self {
        let [rows, cols] = size.to_bytes();
        let high = u32::from_le_bytes([rows, cols, stride as u8, number as u8]);
        Self(u64::from(high) << 32 | u64::from(at as u32))
    }

    /// The spot of the next board, if that is laid out like this one and starts `distance` bytes later.
    #[inline(always)]
    pub(crate) fn repeated(self, distance: usize) -> Self {
        Self(self.0.wrapping_add(distance as u64 + (1 << 56)))
    }

    #[inline(always)]
    pub(super) fn at(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub(super) fn size(self) -> Size {
        Size::from_bytes(((self.0 >> 32) as u16).to_le_bytes())
    }

    #[inline(always)]
    fn stride(self) -> usize {
        usize::from((self.0 >> 48) as u8)
    }

    /// The size and the stride.
    #[inline(always)]
    fn layout(self) -> u64 {
        self.0 & 0x00FF_FFFF << 32
    }

    #[inline(always)]
    pub(super) fn number(self) -> usize {
        (self.0 >> 56) as usize
    }
}

/// A board as it stands in a text.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub(super) grid: Grid<'a>,
    /// The letter A, in the case of the first cell.
    pub(super) a: u8,
}

/// Boards whose columns take words of one width.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) text: &'a [u8],
    pub(super) spots: &'a [Spot],
    /// The place in the batch of spot number 0.
    pub(super) first_place: usize,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) fn board(&self, spot: Spot) -> Written<'a> {
        self.board_like(spot, spot)
    }

    #[inline(always)]
    fn board_like(&self, model: Spot, spot: Spot) -> Written<'a> {
        let (size, stride) = (model.size(), model.stride());
        let bytes = &self.text[spot.at()..][..(size.rows() - 1) * stride + Grid::SLACK];
        Written { grid: Grid { size, stride, bytes }, a: b'A' | bytes[0] & CASE_BIT }
    }

    /// Shows `each` the boards and their places until it returns false. Returns how many it took.
    #[inline(always)]
    pub(super) fn count_while(&self, mut each: impl FnMut(Written<'a>, usize) -> bool) -> usize {
        let mut count = 0;
        while let Some(&first) = self.spots.get(count) {
            // All that depends on the layout alone is worked out once for this loop.
            while let Some(&spot) = self.spots.get(count).filter(|spot| spot.layout() == first.layout()) {
                if !each(self.board_like(first, spot), self.first_place + spot.number()) {
                    return count;
                }
                count += 1;
            }
        }
        count
    }

    #[inline(always)]
    pub(super) fn skip(self, count: usize) -> Self {
        Self { spots: &self.spots[count..], ..self }
    }

    #[inline(always)]
    pub(super) fn has_one_layout(&self) -> bool {
        self.spots.iter().fold(0, |all, spot| all | (spot.layout() ^ self.spots[0].layout())) == 0
    }
}

/// See [`Rules::encode`](crate::puzzle::Rules::encode).
#[inline(always)]
pub(super) fn encode_one<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool {
    let run =
        Run { text: grid.bytes, spots: &[Spot::new(0, grid.size, grid.stride, 0)], first_place: batch.len() };
    let is_valid = encode(simd, run, batch).is_ok();
    batch.advance(is_valid.into());
    is_valid
}

/// Adds the boards before the first invalid one, and returns how many. `text` must reach
/// the [slack](Grid::SLACK) of the last.
#[inline(always)]
pub(crate) fn encode_all<S: Simd>(simd: S, text: &[u8], spots: &[Spot], batch: &mut Batch) -> usize {
    let all = Run { text, spots, first_place: batch.len() };
    let mut valid = spots.len();
    if all.has_one_layout() {
        valid = encode(simd, all, batch).err().unwrap_or(valid);
    } else {
        let mut sorted = [Spot::default(); MAX_SPOTS];
        for heights in [1..=8, 9..=16, 17..=32, 33..=64] {
            let mut len = 0;
            for &spot in spots {
                sorted[len % MAX_SPOTS] = spot;
                len += usize::from(heights.contains(&spot.size().rows()));
            }
            let run = Run { spots: &sorted[..len], ..all };
            valid = valid.min(encode(simd, run, batch).err().unwrap_or(valid));
        }
        if valid < spots.len() {
            planes::remove_from(all.first_place + valid, batch);
        }
    }
    batch.advance(valid);
    valid
}
