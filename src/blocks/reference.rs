//! The rules, played out literally.

use super::board::{Piece, pieces};
use crate::Outcome;
use crate::grid::Grid;

pub(super) fn solve(grid: Grid<'_>) -> Outcome {
    let mut board: Vec<Vec<u8>> = grid.rows().map(<[u8]>::to_vec).collect();
    let mut standing = pieces(grid);
    let mut outcome = Outcome::default();
    loop {
        let removed: Vec<Piece> = standing.extract_if(.., |piece| can_be_filled(piece, &board)).collect();
        if removed.is_empty() {
            return outcome;
        }
        for piece in removed {
            piece.cells.iter().for_each(|&(row, col)| board[row][col] = 0);
            outcome.answer += 1;
        }
        outcome.rounds += 1;
    }
}

/// Black cells reach a hole when it and every cell above it are empty.
fn can_be_filled(piece: &Piece, board: &[Vec<u8>]) -> bool {
    piece.holes().all(|(row, col)| board[..=row].iter().all(|cells| cells[col] == 0))
}
