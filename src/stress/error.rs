//! Why a solution could not be tested.

use std::io;

use crate::dataset::RecipeError;
use crate::{Error, PuzzleKind};

/// Why a stress test could not be done in full. A solution's own faults are [verdicts](super::Verdict).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum StressError {
    /// A file could not be read or written, or holds an invalid board.
    #[error(transparent)]
    Job(#[from] Error),
    /// What kept a solution from being tested in a [`Part`](super::Part).
    #[error("{0}")]
    Recorded(String),
    /// No board has the sizes, or there are too many to go through.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// The solutions were not to be trusted, and this system cannot contain them.
    #[error("solutions cannot be isolated on this system: {0}")]
    NoIsolation(&'static str),
    /// The temporary folder is unusable.
    #[error("cannot use the temporary folder {}: {}", std::env::temp_dir().display(), .0)]
    Scratch(io::Error),
    /// A compiler, an interpreter or a built solution did not start.
    #[error("cannot start {program}: {error}")]
    Start { program: String, error: io::Error },
    /// A language's toolchain is not installed, or does not work.
    #[error("{language} needs `{program}`, {problem}; install {package}")]
    NoToolchain {
        language: &'static str,
        program: &'static str,
        problem: &'static str,
        package: &'static str,
    },
    /// A file's extension is of no known language.
    #[error("the file's extension is none of {known}; other programs can be tested as commands")]
    UnknownLanguage { known: String },
    /// The shell could not run a command.
    #[error("the command did not start: {0}")]
    Command(String),
    /// A command has no signature to tell its puzzle by.
    #[error("a command needs to be told its puzzle")]
    NoPuzzle,
    /// The sizes or the boards are for one puzzle, and a solution is for the other.
    #[error("it solves {solves}, but the {what} given are for the other puzzle")]
    OtherPuzzle { solves: PuzzleKind, what: &'static str },
    /// A board of a file does not keep to the sizes in force. It is counted from 1.
    #[error("{file}: board {board}: {fault}")]
    OutOfBounds { file: String, board: u64, fault: String },
    /// There is no board to test with.
    #[error("there are no boards to test with")]
    NoBoards,
    /// The job was [told to stop](super::Stress::stop_when).
    #[error("stopped before the end")]
    Stopped,
}
