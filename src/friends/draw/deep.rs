//! Long cascades, built backwards.
//!
//! Start with no square. Wedge one into two columns so that it breaks the square before it and is
//! the only one. Play then takes them out again, one a round.
//!
//! ```text
//! . . .      . . .      . A .
//! . . .  ->  A A .  ->  A B B
//! . . .      A A .      A B B      (and the other A is above)
//! ```

use super::palette::Palette;
use crate::MAX_SIDE;
use crate::draw::Dice;
use crate::friends::sketch::{Column, Sketch};
use crate::grid::Size;
use crate::simd::first_bits;

/// The random moves tried for a square before the thrifty ones.
const WANDERS: usize = 2;

/// The letters tried in one place.
const LETTERS_TRIED: usize = 3;

/// No game is longer: each round takes two cells from one of the second, fourth, sixth… columns.
pub(super) fn round_limit(rows: usize, cols: usize) -> usize {
    (rows / 2) * (cols / 2)
}

/// Draws a board of `rounds` rounds, or of as many as it finds room for.
pub(super) fn draw(size: Size, palette: &Palette, rounds: usize, dice: &mut Dice, sketch: &mut Sketch) {
    // With few letters, wandering can leave pairs that no move passes without making a second square.
    for wanders in [WANDERS, 0] {
        palette.weave(size, dice, sketch);
        if build(palette, rounds, wanders, dice, sketch) <= rounds / 8 {
            break;
        }
    }
    if dice.one_in(2) {
        sketch.columns_mut().reverse();
    }
}

/// Returns the number of squares that it has found no room for.
fn build(palette: &Palette, rounds: usize, wanders: usize, dice: &mut Dice, sketch: &mut Sketch) -> usize {
    let (rows, cols) = (sketch.size.rows(), sketch.size.cols());
    if rows < 2 || cols < 2 || palette.len() < 2 {
        return 0;
    }
    // The walk drifts to the right, so it may start as far in as leaves it room.
    let spare_cols = round_limit(rows, cols).saturating_sub(rounds) / (rows / 2) * 2;
    let (unused, columns) = sketch.columns_mut().split_at_mut(dice.below(spare_cols.min(cols - 2) + 1));
    // Short games of their own keep the answer from being just four for each round. The last
    // column stays as it is, and so parts them from the walk.
    if let [beside @ .., _] = unused {
        for column in beside.iter_mut() {
            *column = palette.speckled(true, dice).only(first_bits(rows));
        }
    }
    let mut walk = Walk { columns, palette, rows, tops: [0; MAX_SIDE], last: None, frontier: 0 };
    let mut left_to_do = rounds.min(round_limit(rows, cols));
    while left_to_do > 0 && ((0..wanders).any(|_| walk.wander(left_to_do - 1, dice)) || walk.plod(dice)) {
        left_to_do -= 1;
    }
    left_to_do
}

/// The lower left cell of a square.
#[derive(Clone, Copy)]
struct Spot {
    col: usize,
    height: usize,
}

struct Walk<'a> {
    columns: &'a mut [Column],
    palette: &'a Palette,
    rows: usize,
    /// The height above each column's highest wedged cell. Only what is above it may be pushed off the board.
    tops: [usize; MAX_SIDE],
    last: Option<Spot>,
    /// The rightmost column that a square has started in.
    frontier: usize,
}

impl Walk<'_> {
    /// The cells that a column can still take after a wedge at `height`, if that fits.
    fn room_after(&self, col: usize, height: usize) -> Option<usize> {
        (col < self.columns.len()).then(|| self.rows.checked_sub(self.tops[col].max(height) + 2))?
    }

    /// Tries a random place that leaves room for the squares still to come.
    fn wander(&mut self, left_to_do: usize, dice: &mut Dice) -> bool {
        let mut roll = dice.roll();
        let spot = match self.last {
            None => Spot { col: 0, height: roll.below(self.rows - 1) },
            Some(Spot { col, height }) => match roll.below(4) {
                0 => Spot { col, height: height + 1 },
                // A square that was only shifted apart would close again on the way forward, so this
                // splits it.
                1 if col > 0 && self.rows >= self.tops[col + 1] + 4 => {
                    Spot { col: col - 1, height: height + 1 }
                }
                _ => Spot { col: col + 1, height: roll.below(height + 2) },
            },
        };
        self.reach_after(spot).is_some_and(|reach| reach >= left_to_do)
            && self.wedge(spot, roll.below(self.palette.len()))
    }

    /// A cautious count of the squares that [`Walk::plod`] could add after one at `spot`.
    fn reach_after(&self, Spot { col, height }: Spot) -> Option<usize> {
        let (left, right) = (self.room_after(col, height)?, self.room_after(col + 1, height)?);
        let fresh_pairs = (self.columns.len() - self.frontier.max(col) - 2) / 2;
        let Some(right) = right.checked_sub(if fresh_pairs > 0 { 2 } else { 0 }) else { return Some(0) };
        Some(left.min(right) / 2 + fresh_pairs * (self.rows / 2 - 1))
    }

    /// Wastes no room: nests squares while the two columns hold them, then moves on as low as it can.
    fn plod(&mut self, dice: &mut Dice) -> bool {
        let letter = dice.below(self.palette.len());
        let Some(Spot { col, height }) = self.last else {
            return self.wedge(Spot { col: 0, height: 0 }, letter);
        };
        let nested = Spot { col, height: height + 1 };
        let kept_for_leaving = if col + 2 < self.columns.len() { 2 } else { 0 };
        let can_stay = self.room_after(col + 1, nested.height).is_some_and(|room| room >= kept_for_leaving);
        can_stay && self.wedge(nested, letter)
            || (0..=height + 1).any(|height| self.wedge(Spot { col: col + 1, height }, letter))
            || self.wedge(nested, letter)
    }

    /// Wedges in a square, of `letter` or one of the next, if it fits and is then the only square.
    fn wedge(&mut self, spot: Spot, letter: usize) -> bool {
        let Spot { col, height } = spot;
        if self.room_after(col, height).and(self.room_after(col + 1, height)).is_none() {
            return false;
        }
        let beside = |col: usize| self.columns.get(col).copied().unwrap_or_default();
        let (before, after) = (beside(col.wrapping_sub(1)), beside(col + 2));
        for letter in letter..letter + LETTERS_TRIED.min(self.palette.len()) {
            let wedged =
                |column: Column| column.wedge(height, self.palette.tile(letter)).only(first_bits(self.rows));
            let (left, right) = (wedged(self.columns[col]), wedged(self.columns[col + 1]));
            if left.squares(right) == 1 << height && left.squares(before) | right.squares(after) == 0 {
                (self.columns[col], self.columns[col + 1]) = (left, right);
                self.tops[col..=col + 1].iter_mut().for_each(|top| *top = height.max(*top) + 2);
                (self.last, self.frontier) = (Some(spot), self.frontier.max(col));
                return true;
            }
        }
        false
    }
}
