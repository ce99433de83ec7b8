//! What the two puzzles have in common. Everything outside `friends` and `blocks` is generic over it.

use std::fmt;
use std::hash::Hash;

use fearless_simd::Simd;

use crate::Cause;
use crate::draw::Draw;
use crate::grid::{Canvas, Grid, Size};
use crate::strip::{Batch, Cursor, Strip};

/// One of the two puzzles, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PuzzleKind {
    /// Friends 4 Block: 2x2 matches and gravity.
    Friends,
    /// Block Game: tetrominoes cleared from above.
    Blocks,
}

impl fmt::Display for PuzzleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Friends => "friends",
            Self::Blocks => "blocks",
        })
    }
}

/// How a game ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// The cells removed (Friends 4 Block) or the pieces removed (Block Game).
    pub answer: u16,
    /// The rounds that removed something.
    pub rounds: u16,
}

/// One of the two puzzles, as a type: [`Friends`](crate::Friends) or [`Blocks`](crate::Blocks).
pub trait Puzzle: Rules + Draw + Copy + fmt::Debug + Eq + Hash + Send + Sync + 'static {
    /// The same puzzle as a value.
    const KIND: PuzzleKind;
}

/// The working half of [`Puzzle`]. It cannot be named outside the crate, which seals that trait.
pub trait Rules {
    /// Validates a board cell by cell, and says what is wrong with it.
    fn check(grid: Grid<'_>) -> Result<(), Cause>;

    /// Plays the rules out literally on a valid board.
    fn reference(grid: Grid<'_>) -> Outcome;

    /// Validates a board and adds its bit planes to `batch`. It adds nothing, and returns false,
    /// exactly when [`Rules::check`] fails. Block Game rows may be a byte apart. Friends rows may be eight
    /// apart, with no letters between them, and the board is also refused if those gaps differ.
    fn encode<S: Simd>(simd: S, grid: Grid<'_>, batch: &mut Batch) -> bool;

    /// Draws the board at `cursor` and steps past it.
    fn decode<S: Simd>(simd: S, strip: &Strip<'_>, cursor: &mut Cursor, canvas: &mut Canvas) -> Size;

    /// Adds the board at `cursor` to `batch` as it is, and steps past it.
    fn copy(strip: &Strip<'_>, cursor: &mut Cursor, batch: &mut Batch);

    /// Hashes the board at `cursor` and steps past it. Equal boards in [canonical](Batch::canonical)
    /// form have equal hashes, in every release.
    fn fingerprint(strip: &Strip<'_>, cursor: &mut Cursor) -> u64;

    /// Whether the parts of a strip from a file fit together, so that the other methods stay in bounds.
    fn is_consistent(strip: &Strip<'_>) -> bool;

    /// The labels of a strip in their shortest form.
    fn shortest_labels(labels: &[u8]) -> &[u8] {
        labels
    }

    /// Solves every board of a strip. Rounds are counted unless `rounds` is empty.
    fn solve<S: Simd>(simd: S, strip: &Strip<'_>, answers: &mut [u16], rounds: &mut [u16]);
}

/// Evaluates `$body` with `$puzzle` naming the type of a [`PuzzleKind`].
macro_rules! with_puzzle {
    ($kind:expr, $puzzle:ident => $body:expr) => {
        match $kind {
            $crate::PuzzleKind::Friends => {
                type $puzzle = $crate::Friends;
                $body
            }
            $crate::PuzzleKind::Blocks => {
                type $puzzle = $crate::Blocks;
                $body
            }
        }
    };
}
pub(crate) use with_puzzle;
