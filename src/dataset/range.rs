//! The boards of a range of indices, for a caller that runs its own threads.

use std::ops::Range;

use super::plan::Plan;
use super::studio::{Pick, Studio};
use crate::grid::Grid;
use crate::strip::BATCH_LEN;
use crate::{Backend, Puzzle};

impl<P: Puzzle> Plan<P> {
    /// The number of indices.
    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// Shows `each` the index, the cells and the answer of every board, in order. No filter applies.
    pub(crate) fn draw(
        &self,
        backend: Backend,
        indices: Range<u64>,
        each: &mut dyn FnMut(u64, Grid<'_>, u16),
    ) {
        let mut studio = Studio::new(self, backend);
        for first in indices.clone().step_by(BATCH_LEN) {
            studio.draw((first..indices.end).take(BATCH_LEN).map(Pick::first));
            let boards = studio.batch.boards();
            let answers = studio.solver.answers::<P>(&boards);
            boards.for_each_grid::<P>(backend, &mut |_| true, &mut |place, grid| {
                each(first + place as u64, grid, answers[place]);
            });
        }
    }
}
