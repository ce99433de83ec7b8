//! One round, as every view shows it.

/// What a round does with a cell. `page.js` knows these by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mark {
    #[default]
    Empty,
    Stays,
    Goes,
    Falls,
    /// A hole that a black cell fills.
    Black,
    /// A hole of a piece that stays, with nothing above it.
    Open,
    /// A hole with something above it.
    Covered,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell {
    /// The letter, or the id of the piece whose cell or hole this is.
    pub(super) value: u8,
    pub(super) mark: Mark,
}

impl Cell {
    /// Whether a tile or a piece is here.
    pub(super) fn is_solid(self) -> bool {
        matches!(self.mark, Mark::Stays | Mark::Goes | Mark::Falls)
    }

    /// Whether it is in a square, or in a box that is filled.
    pub(super) fn is_cleared(self) -> bool {
        matches!(self.mark, Mark::Goes | Mark::Black)
    }
}

/// The box around a piece. Its bounds are inclusive.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceBox {
    pub(super) id: u8,
    pub(super) top: usize,
    pub(super) left: usize,
    pub(super) bottom: usize,
    pub(super) right: usize,
    pub(super) is_filled: bool,
}

/// The board at the start of a round, or at the end of the game.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    /// Top first.
    pub(super) rows: Vec<Vec<Cell>>,
    pub(super) boxes: Vec<PieceBox>,
    /// What the round adds to the answer.
    pub(super) removed: usize,
    /// What happens, in a few words each.
    pub(super) notes: Vec<String>,
}

impl Frame {
    /// Every cell with its row and column, in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, usize, Cell)> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(row, cells)| cells.iter().enumerate().map(move |(col, &cell)| (row, col, cell)))
    }
}
