//! A board that a solution fails on.

use crate::explain::Game;
use crate::puzzle::with_puzzle;
use crate::stress::Actual;
use crate::{Board, Puzzle, PuzzleKind};

/// A board that a solution has failed on in a fresh process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The right answer.
    pub expected: u16,
    /// The solution's.
    pub actual: Actual,
    /// A call of the solution on this board, in its language. A command has none.
    pub call: Option<String>,
    puzzle: PuzzleKind,
    pub(super) rows: Vec<Vec<u8>>,
}

impl Counterexample {
    pub(in crate::stress) fn new<P: Puzzle>(board: &Board<P>, actual: Actual, call: Option<String>) -> Self {
        let rows = board.rows().map(<[u8]>::to_vec).collect();
        Self { expected: board.solve().answer, actual, call, puzzle: P::KIND, rows }
    }

    /// The board's puzzle.
    #[must_use]
    pub fn puzzle(&self) -> PuzzleKind {
        self.puzzle
    }

    /// The board, if it is of puzzle `P`.
    #[must_use]
    pub fn to_board<P: Puzzle>(&self) -> Option<Board<P>> {
        (self.puzzle == P::KIND).then(|| self.known_board())
    }

    fn known_board<P: Puzzle>(&self) -> Board<P> {
        Board::from_rows(&self.rows).expect("the rows came from a board of this puzzle")
    }

    /// Its rows and columns.
    #[must_use]
    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    /// The board in the text format.
    #[must_use]
    pub fn text(&self) -> String {
        with_puzzle!(self.puzzle, P => self.known_board::<P>().to_string())
    }

    /// The board on one line, with a slash between rows.
    #[must_use]
    pub fn board(&self) -> String {
        self.text().lines().skip(1).collect::<Vec<_>>().join("/")
    }

    /// The board, played out.
    #[must_use]
    pub fn game(&self) -> Game {
        with_puzzle!(self.puzzle, P => Game::play(&self.known_board::<P>()))
    }
}
