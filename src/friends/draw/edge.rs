//! Boards at the extremes of size, alphabet and outcome.

use super::Sizes;
use super::deep;
use super::palette::Palette;
use crate::draw::{Dice, Span};
use crate::friends::sketch::Sketch;
use crate::grid::Size;

/// Every other pair of heights, from the floor.
const EVEN_PAIRS: u64 = u64::MAX / 0b1111 * 0b11;

pub(super) fn draw(sizes: &Sizes, dice: &mut Dice, sketch: &mut Sketch) {
    let size = Size::from_bytes([dice.extreme(sizes.rows) as u8, dice.extreme(sizes.cols) as u8]);
    let mut palette = Palette::new(dice.extreme(sizes.tiles()), dice);
    if dice.one_in(2) {
        palette.lead_with(dice.pick(b"AXZ"));
    }
    let (rows, cols, first) = (size.rows(), size.cols(), palette.tile(0));
    // The lower left cell of a square in or next to a corner.
    let corner =
        |dice: &mut Dice| [rows, cols].map(|side| dice.extreme(Span::new(0, side.saturating_sub(2))));
    match dice.below(16) {
        0 | 1 => sketch.fill(size, |_| first),
        2 => palette.weave(size, dice, sketch),
        // All but a few cells go.
        3..6 => {
            sketch.fill(size, |_| first);
            for _ in 0..=dice.below(3) {
                let [height, col] = [rows, cols].map(|side| dice.extreme(Span::new(0, side - 1)));
                sketch.paint(col..=col, 1 << height, palette.tile(1));
            }
        }
        // Only the corners go.
        6..9 => {
            palette.weave(size, dice, sketch);
            for _ in 0..=dice.below(4) {
                let [height, col] = corner(dice);
                sketch.paint(col..=col + 1, 0b11 << height, first);
            }
        }
        // A whole side goes.
        9 | 10 => {
            palette.weave(size, dice, sketch);
            let [height, col] = corner(dice);
            let (cols, cells) =
                if dice.one_in(2) { (col..=col + 1, u64::MAX) } else { (0..=cols, 0b11 << height) };
            sketch.paint(cols, cells, first);
        }
        11 | 12 => mosaic(size, &palette, dice, sketch),
        13 | 14 => palette.speckle(size, dice, sketch),
        _ => deep::draw(size, &palette, deep::round_limit(rows, cols), dice, sketch),
    }
}

/// Squares from wall to wall, of every letter in turn.
fn mosaic(size: Size, palette: &Palette, dice: &mut Dice, sketch: &mut Sketch) {
    let (across, up) = (dice.below(2), dice.below(2) as u32);
    sketch.fill(size, |col| {
        let pair = col / 2 + (col & across);
        palette
            .tile(2 * pair)
            .with(EVEN_PAIRS.rotate_left(up + 2 * (pair as u32 % 2)), palette.tile(2 * pair + 1))
    });
}
