//! Why a job fails.

use std::{fmt, io};

use crate::dataset::{LayoutError, RecipeError};
use crate::parts::FolderError;
use crate::{Cause, Format, PuzzleKind, Undivided};

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done in full. Files are named as the caller named them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum Error {
    /// A board is invalid.
    #[error(transparent)]
    Invalid(#[from] Box<InvalidBoard>),
    /// A packed file is not as it was written.
    #[error("{file}: byte {offset}: {damage}")]
    Damaged { file: String, offset: u64, damage: Damage },
    /// An input could not be opened or read. Damage to gzip, zstd or Parquet is of the kind
    /// [`InvalidData`](io::ErrorKind::InvalidData).
    #[error("cannot read {file}: {error}")]
    Read { file: String, error: io::Error },
    /// An output could not be created or written.
    #[error("cannot write {file}: {error}")]
    Write { file: String, error: io::Error },
    /// An input was cut or written to while it was being read.
    #[error("{file}: the file shrank, changed or became unreadable while it was being read")]
    Changed { file: String },
    /// An output is also an input, or the job's other output.
    #[error("{file} is both an output and {}; write to another file", if *.is_input { "an input" } else { "the other output" })]
    SameFile { file: String, is_input: bool },
    /// A dataset cannot be generated as asked.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// A folder cannot be written as asked.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// A job was given a [`Shard`](crate::Shard), but cannot be divided.
    #[error("{what} cannot be divided into shards: {reason}")]
    Undivided { what: String, reason: Undivided },
    /// A job folder cannot be read or written.
    #[error("{folder}: {problem}")]
    Folder { folder: String, problem: FolderError },
    /// An input holds one puzzle, where the job or its earlier inputs call for the other.
    #[error("{file} holds {found} boards, but this job is for {expected} boards; it cannot mix the two")]
    WrongPuzzle { file: String, expected: PuzzleKind, found: PuzzleKind },
    /// The output format cannot hold a field of the input. The line is not always known.
    #[error("{file}{}: {unheld}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    Unheld { file: String, line: Option<u64>, unheld: Unheld },
    /// A file of answers was asked for, but no board has one.
    #[error("no board of the input has an answer to copy")]
    NoAnswers,
    /// Invalid boards were to be marked, but the output format cannot mark one.
    #[error("the {0} format cannot mark an invalid board, so the job cannot keep going past one")]
    CannotKeepGoing(Format),
    /// An output's name asks for gzip or zstd around a binary format.
    #[error("cannot write {file}: .gz and .zst are for the text formats, not for {format}")]
    CannotCompress { file: String, format: Format },
    /// A file needs a cargo feature that was left out.
    #[error("{file} needs a bitfall that is built with the `{feature}` feature")]
    NotBuilt { file: String, feature: &'static str },
}

/// An invalid board and its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct InvalidBoard {
    /// The input's name.
    pub file: String,
    /// The line at fault, or the row of a Parquet file, counted from 1.
    pub line: u64,
    /// The board's number in its input, counted from 1.
    pub board: u64,
    /// What is wrong.
    pub cause: Cause,
    /// The offending row or line, cut short if it is long. It may hold control characters.
    pub row: String,
    /// In a [`Shard`](crate::Shard) of a text file, the bytes before the line at fault. The line and
    /// the board then count from the shard's start, since it has not read what is before that.
    pub offset: Option<u64>,
}

impl fmt::Display for InvalidBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, board, cause, .. } = self;
        match self.offset {
            Some(offset) => write!(f, "{file}: byte {offset}: board {board} of the shard: {cause}"),
            None => write!(f, "{file}:{line}: board {board}: {cause}"),
        }
    }
}

/// What is wrong with a packed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// The file ends before its last block does.
    #[error("the packed file is cut short")]
    Truncated,
    /// The header or a block does not match its checksum.
    #[error("the packed file is damaged: a checksum does not match")]
    Checksum,
    /// The parts of a block do not fit together.
    #[error("the packed file is damaged: a block is malformed")]
    Malformed,
    /// A block is missing, repeated, out of order or from another file.
    #[error("the packed file is damaged: a block is missing, out of order or from another file")]
    Sequence,
    /// Something follows the last block.
    #[error("more bytes follow the end of the packed file")]
    TrailingBytes,
    /// A later release wrote the file.
    #[error("the packed file has format version {0}, which needs a newer bitfall")]
    UnknownVersion(u16),
}

/// Why an output cannot hold a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum Unheld {
    /// The format has no place for it.
    NoPlace { field: String },
    /// Its value is too long.
    TooLong { field: String, limit: usize },
    /// The first records of a table lack it. Boards count from 1.
    Late { field: String, board: u64 },
    /// It has another type in the first records of a table.
    OtherType { field: String, board: u64 },
    /// A record of a table has it twice.
    Repeated { field: String },
    /// Its Parquet type, such as raw bytes, has no form in JSON.
    Opaque { field: String },
    /// A table has too many columns already.
    TooMany { field: String, limit: usize },
}

impl Unheld {
    /// The field's name.
    #[must_use]
    pub fn field(&self) -> &str {
        let (Self::NoPlace { field }
        | Self::TooLong { field, .. }
        | Self::Late { field, .. }
        | Self::OtherType { field, .. }
        | Self::Repeated { field }
        | Self::Opaque { field }
        | Self::TooMany { field, .. }) = self;
        field
    }
}

impl fmt::Display for Unheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the output format cannot hold the field {:?}", self.field())?;
        match self {
            Self::NoPlace { .. } => Ok(()),
            Self::TooLong { limit, .. } => write!(f, " when it is longer than {limit} bytes"),
            Self::Late { board, .. } => {
                write!(f, " of board {board}: the first records fix a table's columns, and they lack it")
            }
            Self::OtherType { board, .. } => {
                write!(f, " of board {board}: the first records fix a column's type, and theirs is another")
            }
            Self::Repeated { .. } => write!(f, " twice in one record"),
            Self::Opaque { .. } => {
                write!(f, ": bitfall carries only what JSON can spell, and its type is none of that")
            }
            Self::TooMany { limit, .. } => write!(f, " beside {limit} others"),
        }
    }
}
