//! Single cells as the plain readers see them.

use super::lines::{excerpt, words};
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
        if self.cols + word.len() <= MAX_SIDE && word.iter().all(u8::is_ascii_alphabetic) {
            self.bytes.extend_from_slice(word);
            self.cols += word.len();
            return Ok(());
        }
        let mut utf8 = [0; 4];
        String::from_utf8_lossy(word)
            .chars()
            .try_for_each(|letter| self.push(PuzzleKind::Friends, letter.encode_utf8(&mut utf8).as_bytes()))
    }

    /// Adds the cells of a line of text.
    pub(super) fn push_words(&mut self, puzzle: PuzzleKind, line: &[u8]) -> Result<(), Cause> {
        words(line).try_for_each(|word| match puzzle {
            PuzzleKind::Friends => self.push_letters(word),
            PuzzleKind::Blocks => self.push(puzzle, word),
        })
    }

    /// Adds the cells of a row whose length is not given. There a word of digits is a piece id a digit:
    /// `0200`.
    pub(super) fn push_bare(&mut self, puzzle: PuzzleKind, row: &[u8]) -> Result<(), Cause> {
        match row.trim_ascii() {
            digits if puzzle == PuzzleKind::Blocks && whole_number(digits).is_some() => {
                digits.chunks(1).try_for_each(|digit| self.push(puzzle, digit))
            }
            _ => self.push_words(puzzle, row),
        }
    }

    /// Takes a board whose first row fixes its width. `push` adds the cells of a row.
    pub(super) fn collect<Row>(
        &mut self,
        rows: impl Iterator<Item = Row> + Clone,
        mut push: impl FnMut(&mut Self, Row) -> Result<(), Cause>,
    ) -> Result<Size, Cause> {
        self.clear();
        let (count, mut size) = (rows.clone().count(), None);
        for row in rows {
            push(self, row)?;
            let expected = size.map_or_else(|| Size::checked(count, self.cols), Ok)?;
            self.end_row(expected.cols())?;
            size = Some(expected);
        }
        size.ok_or(Cause::SizeOutOfRange { rows: 0, cols: 0 })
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

/// A number, also as spreadsheets and data frames rewrite it: `4`, `"4"` or `4.0`.
pub(super) fn number(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.trim_matches('"').parse().ok()
}

/// Checks the rows and columns that are given beside a board.
pub(super) fn check_sides(given: [Option<&[u8]>; 2], size: Size) -> Result<(), Cause> {
    let found = [size.rows(), size.cols()];
    if given
        .iter()
        .zip(found)
        .all(|(given, found)| given.is_none_or(|given| number(given) == Some(found as f64)))
    {
        return Ok(());
    }
    let given = [0, 1].map(|side| given[side].map_or_else(|| found[side].to_string(), excerpt));
    Err(Cause::SizeMismatch { given: given.into(), found: found.into() })
}

/// The number that `token` spells in digits alone. One too large to hold gives the largest.
pub(super) fn whole_number(token: &[u8]) -> Option<usize> {
    let digits = (!token.is_empty()).then_some(token)?;
    digits.iter().try_fold(0_usize, |number, &digit| {
        digit.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
    })
}
