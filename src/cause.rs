//! What can be wrong with a board.

use crate::MAX_SIDE;

/// The most bytes that one board may take in a file of text.
pub(crate) const MAX_RECORD: usize = 1 << 20;

/// The deepest that a JSON line's arrays and objects may nest.
pub(crate) const MAX_NESTING: usize = 64;

/// Why a board is invalid. Rows and columns count from 1, from the top left.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum Cause {
    /// The board is empty or too large.
    #[error("the board is {rows}x{cols}, but rows and columns must each number 1 to {MAX_SIDE}")]
    SizeOutOfRange { rows: usize, cols: usize },
    /// A row is longer or shorter than the board is wide.
    #[error("row {row} has {}, but the board has {}", count(*.found, "cell"), count(*.expected, "column"))]
    RowLength { row: usize, expected: usize, found: usize },
    /// Fewer rows follow than the size line gives.
    #[error("the size line gives {}, but the board ends after {found}", count(*.expected, "row"))]
    MissingRows { expected: usize, found: usize },
    /// More rows follow than the size line gives.
    #[error("surplus row: the board already has all the rows that its size line gives")]
    SurplusRow,
    /// A board does not start with its size.
    #[error(
        "expected a size line with the rows and columns, such as `4 5`; only a square Block Game board may give one number"
    )]
    NoSizeLine,
    /// An input starts with something that is no board in any format.
    #[error(
        "expected a board: a size line such as `4 5` and the rows, two or more bare rows, a list of rows, or a record with a `board` field"
    )]
    UnknownFormat,
    /// Some lines end in a carriage return alone and others in a line feed, so several read as one.
    #[error("some lines end in CR alone and others in LF; save the file with one kind of line end")]
    CarriageReturns,
    /// A word or a line of numbers stands where a board is due.
    #[error("without a size line or quotes, a board needs at least two rows and two columns")]
    TooSmall,
    /// Among lists, something that looks like a board is not in one.
    #[error(
        "these look like rows, but they are not in one list; a bracket or a quote is missing, or the file spells its boards in two ways"
    )]
    StrayRows,
    /// The count before the boards is not their number.
    #[error("the count gives {}, but the input holds {found}", count(*.given as usize, "board"))]
    CountMismatch { given: u64, found: u64 },
    /// The sizes beside a board, such as a record's `m` and `n`, are not its own.
    #[error("the sizes given are {} and {}, but the board has {} and {}", .given.0, .given.1, count(.found.0, "row"), count(.found.1, "column"))]
    SizeMismatch { given: (String, String), found: (usize, usize) },
    /// A Friends cell is not a letter.
    #[error(
        "row {row}, column {col} holds {found:?}, which is no tile; Friends tiles are the letters A to Z"
    )]
    NotATile { row: usize, col: usize, found: String },
    /// A Block Game cell is not a number from 0 to 255.
    #[error(
        "row {row}, column {col} holds {found:?}, which is no piece id; Block Game ids are 1 to 255, and 0 is empty"
    )]
    NotAnId { row: usize, col: usize, found: String },
    /// One letter appears in upper and in lower case.
    #[error(
        "the board has both cases of {letter} (row {row}, column {col}), so it is unclear whether they match"
    )]
    MixedCase { letter: char, row: usize, col: usize },
    /// The cells of one id are not one of the 12 shapes.
    #[error("piece {id}, first at row {row}, column {col}, is not an L, J or T tetromino; it has {}", count(*.cells, "cell"))]
    BrokenPiece { id: u8, row: usize, col: usize, cells: usize },
    /// A JSON record, a row of a table or a list is malformed, or has no board in it.
    #[error("{0}")]
    BadRecord(String),
    /// A JSON line nests too deeply.
    #[error("the JSON nests more than {MAX_NESTING} levels deep")]
    TooDeep,
    /// A line or a board goes on for too long. Nothing after it is read.
    #[error("the line or board is longer than {} MiB", MAX_RECORD >> 20)]
    TooLong,
}

impl Cause {
    /// The row of the board that is at fault, counted from 1, if there is one.
    #[must_use]
    pub fn row(&self) -> Option<usize> {
        match *self {
            Self::RowLength { row, .. }
            | Self::NotATile { row, .. }
            | Self::NotAnId { row, .. }
            | Self::MixedCase { row, .. }
            | Self::BrokenPiece { row, .. } => Some(row),
            _ => None,
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
