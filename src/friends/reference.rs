//! The rules, played out literally.

use crate::Outcome;
use crate::grid::Grid;

pub(super) fn solve(grid: Grid<'_>) -> Outcome {
    play(grid, |_, _| {})
}

/// Plays a game. Before each round, and at the end, `trace` sees the columns and the matched cells.
pub(crate) fn play(grid: Grid<'_>, mut trace: impl FnMut(&[Vec<u8>], &[(usize, usize)])) -> Outcome {
    // Each column is a stack of tiles from the floor up, so removing a tile lets the rest fall.
    let mut columns: Vec<Vec<u8>> = (0..grid.size.cols())
        .map(|col| (0..grid.size.rows()).rev().map(|row| grid.row(row)[col]).collect())
        .collect();
    let mut outcome = Outcome::default();
    loop {
        let matched = cells_in_squares(&columns);
        trace(&columns, &matched);
        if matched.is_empty() {
            return outcome;
        }
        // From the top down, so that the heights of the cells still to go stay true.
        for &(col, height) in matched.iter().rev() {
            columns[col].remove(height);
            outcome.answer += 1;
        }
        outcome.rounds += 1;
    }
}

/// The column and height of every cell that is in a square, in ascending order and once each.
fn cells_in_squares(columns: &[Vec<u8>]) -> Vec<(usize, usize)> {
    let mut matched = Vec::new();
    for col in 0..columns.len() - 1 {
        for (height, tile) in columns[col].iter().enumerate() {
            let square = [(col, height), (col, height + 1), (col + 1, height), (col + 1, height + 1)];
            if square.iter().all(|&(col, height)| columns[col].get(height) == Some(tile)) {
                matched.extend(square);
            }
        }
    }
    matched.sort_unstable();
    matched.dedup();
    matched
}
