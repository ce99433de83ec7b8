//! The frames of a game of Friends 4 Block.

use super::frame::{Cell, Frame, Mark};
use crate::Outcome;
use crate::friends::reference;
use crate::grid::{Grid, Size};

pub(super) fn record(grid: Grid<'_>, frames: &mut Vec<Frame>) -> Outcome {
    reference::play(grid, |columns, matched| frames.push(frame(grid.size, columns, matched)))
}

fn frame(size: Size, columns: &[Vec<u8>], matched: &[(usize, usize)]) -> Frame {
    let mut rows = vec![vec![Cell::default(); size.cols()]; size.rows()];
    let mut falling = 0;
    for (col, tiles) in columns.iter().enumerate() {
        let mut is_over_gap = false;
        for (height, &value) in tiles.iter().enumerate() {
            let mark = if matched.binary_search(&(col, height)).is_ok() {
                is_over_gap = true;
                Mark::Goes
            } else if is_over_gap {
                falling += 1;
                Mark::Falls
            } else {
                Mark::Stays
            };
            rows[size.rows() - 1 - height][col] = Cell { value, mark };
        }
    }
    let note = match (matched.len(), falling) {
        (0, _) => "no square is left".into(),
        (vanishing, 0) => format!("{vanishing} vanish"),
        (vanishing, 1) => format!("{vanishing} vanish, 1 falls"),
        (vanishing, _) => format!("{vanishing} vanish, {falling} fall"),
    };
    Frame { rows, boxes: Vec::new(), removed: matched.len(), notes: vec![note] }
}
