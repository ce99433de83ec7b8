//! The rules, played out literally.

use super::board::{Piece, pieces};
use crate::Outcome;
use crate::grid::Grid;

pub(super) fn solve(grid: Grid<'_>) -> Outcome {
    play(grid, |_, _, _| {})
}

/// Plays a game. Before each round, and at the end, `trace` sees the board, the pieces that go and
/// those that stay.
pub(crate) fn play(grid: Grid<'_>, mut trace: impl FnMut(&[Vec<u8>], &[Piece], &[Piece])) -> Outcome {
    let mut board: Vec<Vec<u8>> = grid.rows().map(<[u8]>::to_vec).collect();
    let mut standing = pieces(grid);
    let mut outcome = Outcome::default();
    loop {
        let removed: Vec<Piece> = standing.extract_if(.., |piece| can_be_filled(piece, &board)).collect();
        trace(&board, &removed, &standing);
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
    piece.holes().all(|hole| obstacles(hole, board).next().is_none())
}

/// The ids in a hole and above it, nearest first.
pub(crate) fn obstacles((row, col): (usize, usize), board: &[Vec<u8>]) -> impl Iterator<Item = u8> {
    board[..=row].iter().rev().map(move |cells| cells[col]).filter(|&id| id != 0)
}
