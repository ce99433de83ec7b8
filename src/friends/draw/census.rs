//! Every board of some sizes over the first letters. Within a size, a board is its number
//! written in those letters, row by row.

use super::codes::{Codes, OUTSIDE, column_len};
use crate::draw::Span;
use crate::grid::Size;

#[derive(Debug)]
pub struct Census {
    tiles: u64,
    /// Each size, by rows and then by columns, and the index of its first board.
    sizes: Vec<(Size, u64)>,
}

impl Census {
    /// See [`Draw::census`](crate::draw::Draw::census).
    pub(super) fn new(rows: Span, cols: Span, tiles: usize) -> Result<(Self, u64), f64> {
        let (mut census, mut total) = (Self { tiles: tiles as u64, sizes: Vec::new() }, 0_u64);
        let magnitude = (rows.high() * cols.high()) as f64 * (tiles as f64).log10();
        for rows in rows.iter() {
            for cols in cols.iter() {
                census.sizes.push((Size::from_bytes([rows as u8, cols as u8]), total));
                let boards = census.tiles.checked_pow((rows * cols) as u32);
                total = boards.and_then(|boards| total.checked_add(boards)).ok_or(magnitude)?;
            }
        }
        Ok((census, total))
    }
}

/// Counts in place, since the next board seldom differs in more than a cell or two.
#[derive(Debug, Default)]
pub(super) struct Odometer {
    /// The size and the index of the board that the codes show.
    shown: Option<(Size, u64)>,
    /// The place of each digit, the lowest first.
    places: Vec<usize>,
}

impl Odometer {
    /// Makes `codes`, which nothing else may change, show board `index`.
    #[inline]
    pub(super) fn turn_to(&mut self, census: &Census, index: u64, codes: &mut Codes) -> Size {
        let (size, first) = census.sizes[census.sizes.partition_point(|&(_, first)| first <= index) - 1];
        let codes = codes.places();
        let mut carry = match self.shown.replace((size, index)) {
            Some((shown_size, shown)) if shown_size == size && shown <= index => index - shown,
            _ => {
                self.reset(size, codes);
                index - first
            }
        };
        for &place in &self.places {
            let sum = carry + u64::from(codes[place]);
            if sum < census.tiles {
                codes[place] = sum as u8;
                break;
            }
            (carry, codes[place]) =
                if sum == census.tiles { (1, 0) } else { (sum / census.tiles, (sum % census.tiles) as u8) };
        }
        size
    }

    fn reset(&mut self, size: Size, codes: &mut [u8]) {
        let row = |height| (0..size.cols()).rev().map(move |col| col * column_len(size) + height);
        self.places.clear();
        self.places.extend((0..size.rows()).flat_map(row));
        codes.fill(OUTSIDE);
        self.places.iter().for_each(|&place| codes[place] = 0);
    }
}
