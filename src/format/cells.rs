//! Single cells as the plain readers see them.

use super::lines::excerpt;
use crate::grid::{Grid, Size};
use crate::{Cause, MAX_SIDE, PuzzleKind};

/// A board's cells in reading order, collected a row at a time.
#[derive(Debug, Default)]
pub(super) struct Cells {
    bytes: Vec<u8>,
    rows: usize,
    /// The cells of the current row, including any past [`MAX_SIDE`], which are not kept.
    cols: usize,
}

impl Cells {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        (self.rows, self.cols) = (0, 0);
    }

    /// Adds the cell that `token` spells: a letter or a piece id.
    pub(super) fn push(&mut self, puzzle: PuzzleKind, token: &[u8]) -> Result<(), Cause> {
        self.cols += 1;
        let (row, col) = (self.rows + 1, self.cols);
        let cell = match (puzzle, token) {
            (PuzzleKind::Friends, &[letter]) if letter.is_ascii_alphabetic() => letter,
            (PuzzleKind::Friends, _) => return Err(Cause::NotATile { row, col, found: excerpt(token) }),
            (PuzzleKind::Blocks, _) => whole_number(token)
                .and_then(|id| u8::try_from(id).ok())
                .ok_or_else(|| Cause::NotAnId { row, col, found: excerpt(token) })?,
        };
        if self.cols <= MAX_SIDE {
            self.bytes.push(cell);
        }
        Ok(())
    }

    /// Adds each character of `word` as a Friends tile.
    pub(super) fn push_letters(&mut self, word: &[u8]) -> Result<(), Cause> {
        let mut utf8 = [0; 4];
        String::from_utf8_lossy(word)
            .chars()
            .try_for_each(|letter| self.push(PuzzleKind::Friends, letter.encode_utf8(&mut utf8).as_bytes()))
    }

    /// The cells in the current row so far.
    pub(super) fn row_len(&self) -> usize {
        self.cols
    }

    /// Ends a row that must have `expected` cells.
    pub(super) fn end_row(&mut self, expected: usize) -> Result<(), Cause> {
        self.rows += 1;
        match std::mem::take(&mut self.cols) {
            found if found == expected => Ok(()),
            found => Err(Cause::RowLength { row: self.rows, expected, found }),
        }
    }

    /// The finished board.
    pub(super) fn grid(&mut self, size: Size) -> Grid<'_> {
        self.bytes.resize(size.cells() + Grid::SLACK, 0);
        Grid::dense(size, &self.bytes)
    }
}

/// The number that `token` spells in digits alone. One too large to hold gives the largest.
pub(super) fn whole_number(token: &[u8]) -> Option<usize> {
    let digits = (!token.is_empty()).then_some(token)?;
    digits.iter().try_fold(0_usize, |number, &digit| {
        digit.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
    })
}
