//! The changes that may make a board simpler.

use super::Blocks;
use super::board::pieces;
use crate::Board;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// So many rows and as many columns go, with any piece that touches them.
    Cut {
        top: usize,
        left: usize,
        len: usize,
    },
    /// The pieces with ids from `first` to `last` go.
    Remove {
        first: u8,
        last: u8,
    },
    /// The ids become 1, 2, 3 and so on, in the same order.
    Renumber,
    Rename {
        from: u8,
        to: u8,
    },
    /// A piece moves down and to the right. If that is onto another, the board is invalid.
    Move {
        id: u8,
        down: usize,
        right: isize,
    },
}

/// Up to this side, every row is tried with every column.
const SMALL: usize = 12;

/// Half of `whole`, a quarter, and so on down to 1.
fn fractions(whole: usize) -> impl Iterator<Item = usize> + Clone {
    (0..whole.max(2).ilog2()).rev().map(|power| 1 << power)
}

pub(crate) fn steps(board: &Board<Blocks>) -> Vec<Step> {
    let (side, ids) = (board.height(), pieces(board.grid()).iter().map(|piece| piece.id).collect::<Vec<_>>());
    let mut steps = Vec::new();
    let mut cut = |len: usize, tops: &[usize], lefts: &[usize]| {
        steps
            .extend(tops.iter().flat_map(|&top| lefts.iter().map(move |&left| Step::Cut { top, left, len })));
    };
    for len in fractions(side) {
        cut(len, &[0, side - len], &[0, side - len]);
    }
    // Of the empty lines in one gap, any does as well as another.
    let lines = |is_empty: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..side)
            .filter(|&line| side <= SMALL || is_empty(line) && (line == 0 || !is_empty(line - 1)))
            .collect()
    };
    let rows: Vec<_> = board.rows().collect();
    cut(
        1,
        &lines(&|row| rows[row].iter().all(|&id| id == 0)),
        &lines(&|col| rows.iter().all(|row| row[col] == 0)),
    );

    for group in fractions(ids.len()).flat_map(|len| ids.chunks(len)) {
        steps.push(Step::Remove { first: group[0], last: group[group.len() - 1] });
    }
    steps.push(Step::Renumber);
    for &from in &ids {
        let unused: Vec<u8> = (1..from).filter(|id| !ids.contains(id)).collect();
        let closer = fractions(unused.len()).filter_map(|back| unused.get(unused.len().checked_sub(back)?));
        steps.extend(unused.first().into_iter().chain(closer).map(|&to| Step::Rename { from, to }));
    }
    for id in ids {
        steps.extend([(1, 0), (0, 1), (1, 1), (1, -1)].map(|(down, right)| Step::Move { id, down, right }));
    }
    steps
}

impl Step {
    pub(crate) fn take(self, board: &Board<Blocks>) -> Vec<Vec<u8>> {
        let (mut pieces, mut side) = (pieces(board.grid()), board.height());
        match self {
            Self::Cut { top, left, len } => {
                let is_cut = |&(row, col): &(usize, usize)| {
                    (top..top + len).contains(&row) || (left..left + len).contains(&col)
                };
                pieces.retain(|piece| !piece.cells.iter().any(is_cut));
                let close = |line: usize, start: usize| if line > start { line - len } else { line };
                pieces
                    .iter_mut()
                    .flat_map(|piece| &mut piece.cells)
                    .for_each(|cell| *cell = (close(cell.0, top), close(cell.1, left)));
                side -= len;
            }
            Self::Remove { first, last } => pieces.retain(|piece| !(first..=last).contains(&piece.id)),
            Self::Renumber => pieces.iter_mut().zip(1..=u8::MAX).for_each(|(piece, id)| piece.id = id),
            Self::Rename { from, to } => {
                pieces.iter_mut().filter(|piece| piece.id == from).for_each(|piece| piece.id = to);
            }
            Self::Move { id, down, right } => {
                let cells =
                    pieces.iter_mut().filter(|piece| piece.id == id).flat_map(|piece| &mut piece.cells);
                cells.for_each(|cell| *cell = (cell.0 + down, cell.1.wrapping_add_signed(right)));
            }
        }
        let mut rows = vec![vec![0; side]; side];
        for piece in pieces {
            // A piece that has left the board, or lies under another, is broken.
            for &(row, col) in piece.cells.iter().filter(|&&(row, col)| row.max(col) < side) {
                rows[row][col] = piece.id;
            }
        }
        rows
    }
}
