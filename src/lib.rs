//! Solves two Kakao coding-test puzzles, [Friends 4 Block](Friends) and [Block Game](Blocks), by
//! the million. Boards are bit planes, the rules are vector operations on them, and the instruction
//! set is chosen at run time.
//!
//! # One board
//!
//! ```
//! use bitfall::{Board, Friends};
//!
//! let board: Board<Friends> = "CCBDE/AAADE/AAABF/CCBBF".parse()?;
//! let outcome = board.solve();
//! assert_eq!((outcome.answer, outcome.rounds), (14, 2));
//! # Ok::<(), bitfall::Cause>(())
//! ```
//!
//! # Many boards
//!
//! A [`Job`] works through a slice, a file or a stream on all cores. It recognises the puzzle and
//! the [`Format`] from the content.
//!
//! ```
//! use bitfall::Job;
//!
//! let answers = Job::new().answers("data/blocks.txt")?;
//! assert_eq!(answers[..2], [2, 3]);
//! # Ok::<(), bitfall::Error>(())
//! ```
//!
//! # Other jobs
//!
//! [`dataset`] generates and measures boards, [`verify`] checks claimed answers, [`explain`] plays a
//! game out, `stress` tests solutions, and [`parts`] makes any of the long ones resumable.
//!
//! # Errors
//!
//! An invalid board comes back with its place and a [`Cause`].
//!
//! ```
//! use bitfall::{Cause, Error, Input, Job};
//!
//! let input = Input::reader("typed", "2 2\nAA\nAAA\n".as_bytes());
//! let Err(Error::Invalid(board)) = Job::new().answers(input) else { panic!("the rows are ragged") };
//! assert_eq!((board.line, board.cause), (3, Cause::RowLength { row: 2, expected: 2, found: 3 }));
//! ```
//!
//! The library never prints or exits, and leaves rayon's global pool alone. On Unix, the first file
//! that it maps installs a `SIGBUS` handler, so that a file which shrinks is an [`Error`] and not a
//! crash; other `SIGBUS` signals go to the handler that was there before.
//!
//! # Features
//!
//! All are on by default, and the solvers need none.
//!
//! - `cli` builds the `bitfall` binary.
//! - `compression` reads and writes gzip and zstd.
//! - `parquet` reads and writes Parquet. The first file that it reads installs a panic hook, because
//!   the decoder panics at some damage, which is to be an [`Error`] with nothing printed. Other panics
//!   go to the hook that was there before.
//! - `stress` tests other people's solutions in a sandbox, on Unix.

mod batch;
mod blocks;
mod board;
mod buffer;
mod cause;
pub mod dataset;
mod draw;
mod error;
pub mod explain;
mod format;
mod friends;
mod grid;
mod pitfall;
mod puzzle;
pub mod shell;
mod simd;
mod solver;
#[cfg(all(feature = "stress", unix))]
pub mod stress;
mod strip;
pub mod verify;

pub use batch::{Convert, Input, Job, Output, Progress, Shard, ShardError, Solve, Summary, Undivided, parts};
pub use blocks::Blocks;
pub use board::Board;
pub use cause::Cause;
pub use error::{Damage, Error, InvalidBoard, Result, Unheld};
pub use format::Format;
pub use friends::Friends;
pub use grid::MAX_SIDE;
pub use pitfall::Pitfall;
pub use puzzle::{Outcome, Puzzle, PuzzleKind};
pub use simd::{Backend, BackendError};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
