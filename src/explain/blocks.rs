//! The frames of a Block Game.

use super::frame::{Cell, Frame, Mark, PieceBox};
use crate::Outcome;
use crate::blocks::board::Piece;
use crate::blocks::reference::{self, obstacles};
use crate::grid::Grid;

pub(super) fn record(grid: Grid<'_>, frames: &mut Vec<Frame>) -> Outcome {
    reference::play(grid, |board, going, staying| frames.push(frame(board, going, staying)))
}

fn frame(board: &[Vec<u8>], going: &[Piece], staying: &[Piece]) -> Frame {
    let mut rows = vec![vec![Cell::default(); board[0].len()]; board.len()];
    let mut boxes = Vec::new();
    // Pieces can share a hole. Those that go come last, so that their black cells show.
    for (pieces, goes) in [(staying, false), (going, true)] {
        for piece in pieces {
            let cell = |mark| Cell { value: piece.id, mark };
            for &(row, col) in &piece.cells {
                rows[row][col] = cell(if goes { Mark::Goes } else { Mark::Stays });
            }
            for (row, col) in piece.holes().filter(|&(row, col)| board[row][col] == 0) {
                rows[row][col] = cell(match obstacles((row, col), board).next() {
                    Some(_) => Mark::Covered,
                    None if goes => Mark::Black,
                    None => Mark::Open,
                });
            }
            boxes.push(box_of(piece, goes));
        }
    }
    let gone = going.iter().map(|piece| format!("{} goes", piece.id));
    let mut notes: Vec<_> = gone.chain(staying.iter().map(|piece| why_it_stays(piece, board))).collect();
    if notes.is_empty() {
        notes.push("no piece is left".into());
    }
    Frame { rows, boxes, removed: going.len(), notes }
}

fn box_of(piece: &Piece, is_filled: bool) -> PieceBox {
    let corners = piece.cells.iter().copied().chain(piece.holes());
    let (first, last) = corners
        .fold((piece.cells[0], piece.cells[0]), |(first, last), cell| (first.min(cell), last.max(cell)));
    PieceBox { id: piece.id, top: first.0, left: first.1, bottom: last.0, right: last.1, is_filled }
}

/// Names the nearest obstacle to each hole, unless the piece's own shape rules it out for good.
fn why_it_stays(piece: &Piece, board: &[Vec<u8>]) -> String {
    if piece.holes().flat_map(|hole| obstacles(hole, board)).any(|id| id == piece.id) {
        return format!("{} blocks itself", piece.id);
    }
    let nearest = piece.holes().filter_map(|hole| obstacles(hole, board).next());
    let mut blockers: Vec<String> = nearest.map(|id| id.to_string()).collect();
    blockers.dedup();
    format!("{} blocked by {}", piece.id, blockers.join(", "))
}
