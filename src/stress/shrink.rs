//! Makes a failing board as small and plain as it can be while it fails in the same way.

use std::collections::HashSet;
use std::time::Duration;

use super::arena::Arena;
use super::deck::{labels, with_labels_swapped};
use super::response::Response;
use super::runner::{Runner, State};
use super::sandbox::Limits;
use super::trial::Trial;
use super::{StressError, Verdict};
use crate::Board;
use crate::dataset::Profile;

/// Counted in small boards, so that the result is the same on any machine.
const BUDGET: u64 = 20_000;

/// Cells times rounds that cost as much as starting on a board does.
const WORK_PER_UNIT: usize = 2000;
/// What a new process costs.
const PROCESS_COST: u64 = 10;

/// A board of up to so many cells takes a solution no time to speak of.
const SMALL: usize = 100;

/// The new boards that are tried at each smaller size, once no step helps.
const LEAPS: u64 = 72;

/// Short limits for boards that a solution either answers at once or never does.
pub(super) fn hasty(limits: Limits) -> Limits {
    let cut = |limit: Duration| (limit / 10).max(Duration::from_millis(100)).min(limit);
    Limits { processor: cut(limits.processor), idle: cut(limits.idle), ..limits }
}

impl<P: Arena> Trial<'_, P> {
    /// The result has failed in a fresh process, under the full limits.
    pub(super) fn shrink(
        &self,
        board: &Board<P>,
        response: Response,
        state: State,
    ) -> Result<(Board<P>, Response), StressError> {
        let (verdict, limits) = (response.verdict(board.solve().answer), self.site.settings.limits);
        let quick = (state.max(State::Renewed), hasty(limits));
        for (state, small_limits) in [quick, (State::Fresh, limits)] {
            let (runner, best, tried) = (self.runner(), board.clone(), HashSet::new());
            let mut shrinker =
                Shrinker { trial: self, runner, state, small_limits, verdict, best, tried, budget: BUDGET };
            while shrinker.descend()? || shrinker.leap()? {}
            if shrinker.best == *board {
                break;
            }
            let confirmed = shrinker.runner.ask(&shrinker.best, State::Fresh, limits)?;
            if confirmed.verdict(shrinker.best.solve().answer) == verdict {
                return Ok((shrinker.best, confirmed));
            }
        }
        Ok((board.clone(), response))
    }
}

struct Shrinker<'a, P: Arena> {
    trial: &'a Trial<'a, P>,
    runner: Runner<'a, P>,
    state: State,
    small_limits: Limits,
    verdict: Verdict,
    best: Board<P>,
    tried: HashSet<Board<P>>,
    budget: u64,
}

impl<P: Arena> Shrinker<'_, P> {
    /// Tries each step once. Returns whether any helped.
    fn descend(&mut self) -> Result<bool, StressError> {
        let (mut steps, mut next, mut has_helped) = (P::steps(&self.best), 0, false);
        while let Some(&step) = steps.get(next).filter(|_| self.budget > 0) {
            let cells = self.best.grid().size.cells();
            if Board::from_rows(P::take(step, &self.best)).map_or(Ok(false), |board| self.offer(board))? {
                (steps, has_helped) = (P::steps(&self.best), true);
                // On a smaller board the bold steps are worth another try, and there are few such boards.
                next = if self.best.grid().size.cells() < cells { 0 } else { next };
            } else {
                next += 1;
            }
        }
        Ok(has_helped)
    }

    /// Tries unrelated boards with fewer cells, and the same letters or ids, since no chain of steps
    /// may lead to the smallest.
    fn leap(&mut self) -> Result<bool, StressError> {
        let (course, cells) = (&self.trial.course, self.best.grid().size.cells());
        let kept: Vec<u8> = labels(self.best.rows().flatten()).collect();
        let sizes = course.bounds.each_size().into_iter();
        for size in sizes.take_while(|size| size.rows.low() * size.cols.low() < cells.min(SMALL / 2)) {
            for (board, &label) in
                course.sample(Profile::Pitfalls, &size, LEAPS).iter().zip(kept.iter().cycle())
            {
                let own = board.rows().flatten().find(|&&cell| cell != 0).unwrap_or(&label);
                if self.offer(with_labels_swapped(board, [*own, label]))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Keeps a board if it is simpler, within the bounds, and fails in the same way.
    fn offer(&mut self, board: Board<P>) -> Result<bool, StressError> {
        let (size, rank) = (board.grid().size, complexity(&board));
        if self.budget == 0
            || rank >= complexity(&self.best)
            || self.trial.course.bounds.check(size, &rank.3).is_err()
            || !self.tried.insert(board.clone())
        {
            return Ok(false);
        }
        let full = self.trial.site.settings.limits;
        let limits = if size.cells() <= SMALL || self.verdict == Verdict::TimeLimit {
            self.small_limits
        } else {
            full
        };
        let outcome = board.solve();
        let verdict = self.runner.ask(&board, self.state, limits)?.verdict(outcome.answer);
        let work = (size.cells() * (usize::from(outcome.rounds) + 1) / WORK_PER_UNIT) as u64;
        let cost = match verdict {
            Verdict::TimeLimit if limits == full => BUDGET / 8,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => BUDGET / 50,
            _ if self.state == State::Fresh => PROCESS_COST + work,
            _ => 1 + work,
        };
        self.budget = self.budget.saturating_sub(cost);
        if verdict == self.verdict {
            self.best = board;
        }
        Ok(verdict == self.verdict)
    }
}

/// Fewer cells come first, then fewer letters or pieces, then lower ones. The cells break ties.
pub(super) fn complexity<P: Arena>(board: &Board<P>) -> (usize, usize, u32, Vec<u8>) {
    let cells: Vec<u8> = board.rows().flatten().copied().collect();
    let (variety, sum) = (labels(&cells).count(), cells.iter().copied().map(u32::from).sum());
    (cells.len(), variety, sum, cells)
}
