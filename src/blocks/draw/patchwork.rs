//! Fills a square to capacity, from small rectangles that are each tiled at random.

use std::sync::OnceLock;

use super::census::Census;
use crate::blocks::sketch::{Placed, Sketch};
use crate::draw::Dice;

/// The side of most patches. One band of rows and one of columns take up what is left over, so
/// only the patch where they cross can have an odd area, and with it one empty cell.
const PATCH: usize = 4;

/// The most tilings kept of one size of patch.
const KEPT: u64 = 2048;

/// Replaces `pieces` with as many as fit on a side of 3 or more.
pub(super) fn tile(side: usize, dice: &mut Dice, pieces: &mut Vec<Placed>) {
    let bands = (side / PATCH).max(1);
    let wide = side - (bands - 1) * PATCH;
    // The start and the length of each band, when band `odd` is the wide one.
    let spans = |odd: usize| {
        (0..bands).map(move |band| {
            (
                if band > odd { (band - 1) * PATCH + wide } else { band * PATCH },
                if band == odd { wide } else { PATCH },
            )
        })
    };
    let (odd_row, odd_col) = (dice.below(bands), dice.below(bands));
    pieces.clear();
    for (top, rows) in spans(odd_row) {
        for (left, cols) in spans(odd_col) {
            let tilings = tilings(rows, cols);
            let tiling = &tilings[dice.below(tilings.len())];
            pieces.extend(
                tiling.iter().map(|piece| Placed::new(piece.shape, top + piece.row(), left + piece.col())),
            );
        }
    }
}

fn tilings(rows: usize, cols: usize) -> &'static [Vec<Placed>] {
    static TILINGS: [[OnceLock<Vec<Vec<Placed>>>; 2 * PATCH]; 2 * PATCH] =
        [const { [const { OnceLock::new() }; 2 * PATCH] }; 2 * PATCH];
    TILINGS[rows][cols].get_or_init(|| {
        let census = Census::new(rows, cols, (rows * cols / 4).into()).expect("a patch is small");
        let tiling = |index| {
            let mut sketch = Sketch::default();
            census.draw(index, &mut sketch);
            sketch.pieces
        };
        (0..census.len()).step_by(census.len().div_ceil(KEPT) as usize).map(tiling).collect()
    })
}
