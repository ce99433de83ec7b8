//! Which known mistakes would give the wrong claims.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use crate::grid::{Grid, Size};
use crate::puzzle::with_puzzle;
use crate::{Pitfall, Puzzle, PuzzleKind};

/// A board with a wrong number for its claim.
#[derive(Debug)]
pub(super) struct Suspect {
    pub(super) size: Size,
    /// See [`Grid::to_padded`].
    pub(super) cells: Vec<u8>,
    pub(super) claim: Claim,
}

/// For each pitfall, how many wrong numbers it gives before the first that it does not. Unlike a list
/// of those that fit, that can be joined with the diagnosis of later boards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Diagnosis {
    pub(super) puzzle: Option<PuzzleKind>,
    streaks: BTreeMap<String, u64>,
}

impl Diagnosis {
    /// Playing a mistake is slow, and chance does not fit this many.
    pub(super) const MAX_COMPARED: u64 = 200;

    /// The pitfalls that give each of the first `compared` wrong numbers.
    pub(super) fn fitting(&self, compared: u64) -> impl Iterator<Item = Pitfall> {
        let all = self.puzzle.map_or(&[][..], |puzzle| with_puzzle!(puzzle, P => Pitfall::all::<P>()));
        all.iter().copied().filter(move |pitfall| self.streaks.get(pitfall.name) == Some(&compared))
    }

    /// Whether another wrong number could change anything, after `compared` of them.
    pub(super) fn is_open(&self, compared: u64) -> bool {
        compared == 0 || compared < Self::MAX_COMPARED && self.fitting(compared).next().is_some()
    }

    /// Takes in the wrong number that follows `compared` others.
    pub(super) fn compare<P: Puzzle>(&mut self, compared: u64, suspect: &Suspect) {
        let grid = Grid::dense(suspect.size, &suspect.cells);
        // Only a forged packed file holds an invalid board.
        if !self.is_open(compared) || suspect.claim.answer().is_none() || P::check(grid).is_err() {
            return;
        }
        let sketch = P::sketch(grid);
        for (index, pitfall) in P::PITFALLS.iter().enumerate() {
            if self.streak(pitfall.name) == compared
                && P::play(&sketch, Some(index)) == suspect.claim.answer()
            {
                self.streaks.insert(pitfall.name.into(), compared + 1);
            }
        }
    }

    /// Takes in the diagnosis of the wrong numbers that follow `compared` others.
    pub(super) fn append(&mut self, compared: u64, later: Self) {
        self.puzzle = self.puzzle.or(later.puzzle);
        for (name, streak) in later.streaks {
            if self.streak(&name) == compared {
                self.streaks.insert(name, (compared + streak).min(Self::MAX_COMPARED));
            }
        }
    }

    fn streak(&self, name: &str) -> u64 {
        self.streaks.get(name).copied().unwrap_or(0)
    }
}
