//! Where the boards of a batch stand in their input.

/// The lines are kept as runs, so that a fast reader notes many boards at once.
#[derive(Debug, Default)]
pub(crate) struct Places {
    runs: Vec<Run>,
    /// The index of the first board, in a packed file. Such a file has no lines.
    pub(crate) first_index: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    board: usize,
    line: u64,
    step: u64,
}

impl Places {
    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.first_index = None;
    }

    /// Notes that a board starts at `line` of its chunk, and each later one `step` lines further.
    /// It overrules earlier notes on those boards.
    #[inline(always)]
    pub(super) fn note(&mut self, board: usize, line: u64, step: u64) {
        while self.runs.pop_if(|run| run.board >= board).is_some() {}
        self.runs.push(Run { board, line, step });
    }

    /// Moves every board down by some lines.
    #[cfg(feature = "parquet")]
    pub(crate) fn shift(&mut self, lines: u64) {
        self.runs.iter_mut().for_each(|run| run.line += lines);
    }

    /// The lines of its chunk before a board.
    pub(crate) fn line(&self, board: usize) -> Option<u64> {
        let run = self.runs[..self.runs.partition_point(|run| run.board <= board)].last()?;
        Some(run.line + run.step * (board - run.board) as u64)
    }
}
