//! The boards of a file, to test with.

use super::StressError;
use super::bounds::Sizes;
use super::deck::Deck;
use crate::batch::feed::Feed;
use crate::batch::scan::Scan;
use crate::batch::stage::Stage;
use crate::format::fields::{Fields, Selection};
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Backend, Input, Job, Puzzle, PuzzleKind};

pub(super) struct Listed {
    pub(super) puzzle: PuzzleKind,
    pub(super) deck: Deck,
}

impl Listed {
    /// Reads and solves every board. Any answers in the file are ignored.
    pub(super) fn read(job: &Job<'_>, input: Input<'_>, sizes: Sizes) -> Result<Self, StressError> {
        let (mut deck, mut source) = (Deck::default(), None);
        Scan::new(job, [input]).run(&Deal(job.backend), |origin, some| {
            source.get_or_insert_with(|| (origin.file.to_owned(), origin.puzzle));
            (0..some.len()).for_each(|place| deck.push_from(some, place));
            some.clear();
            Ok(())
        })?;
        let (file, puzzle) = source.filter(|_| deck.len() > 0).ok_or(StressError::NoBoards)?;
        let bounds = sizes.bounds(puzzle);
        for place in 0..deck.len() {
            let (size, cells) = deck.cells(place);
            if let Err(fault) = bounds.check(size, cells) {
                return Err(StressError::OutOfBounds { file, board: place as u64 + 1, fault });
            }
        }
        Ok(Self { puzzle, deck })
    }
}

struct Deal(Backend);

impl Stage for Deal {
    type Product = Deck;

    fn selection(&self) -> &Selection {
        Selection::nothing()
    }

    fn needs_canonical(&self) -> bool {
        true
    }

    fn process<P: Puzzle>(&self, solver: &mut Solver, boards: &Boards<'_>, _: &mut Fields, deck: &mut Deck) {
        let answers = solver.answers::<P>(boards);
        boards.for_each_grid::<P>(self.0, &mut |_| true, &mut |place, grid| deck.push(grid, answers[place]));
    }

    fn weight(deck: &Deck) -> usize {
        deck.weight()
    }
}
