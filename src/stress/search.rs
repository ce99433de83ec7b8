//! Finds the first board that a solution fails in a fresh process, without a process for each.
//!
//! Boards are played in runs that share the solution's state. Runs begin at fixed indices, so what a
//! board inherits never depends on the threads. A fresh process checks every failure and some of the
//! passes; if it disagrees, the search starts again with less shared.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::arena::Arena;
use super::deck::Deck;
use super::response::{Actual, Response};
use super::runner::{Runner, State};
use super::site::on_threads;
use super::trial::Trial;
use super::{Event, StressError, Verdict};
use crate::Board;

/// Up to each index: the boards that a thread takes at a time, and those in a run.
const PACES: [(u64, u64, usize); 4] =
    [(128, 16, 1), (4096, 64, 64), (65_536, 256, 256), (u64::MAX, 1024, 1024)];

pub(super) struct Search<P: Arena> {
    /// The boards that were passed, which is also the index of the failure.
    pub(super) passed: u64,
    pub(super) failure: Option<(Board<P>, Response)>,
    /// What the solution could be trusted with in the end.
    pub(super) state: State,
}

/// Why a pass over the course has gone no further than some index.
enum Halt<P: Arena> {
    Suspect(Board<P>, Response),
    /// A board that was passed has failed in a fresh process.
    Disagreement,
    Deadline,
    Error(StressError),
}

impl<P: Arena> Trial<'_, P> {
    /// The boards of this shard.
    pub(super) fn indices(&self) -> Range<u64> {
        self.site.cases.range(self.course.len.unwrap_or(u64::MAX))
    }

    pub(super) fn search(&self, lanes: usize) -> Result<Search<P>, StressError> {
        let mut state = if self.program.source.is_some() { State::Shared(0) } else { State::Fresh };
        let (mut indices, limits) = (self.indices(), self.site.settings.limits);
        loop {
            let (passed, halt) = Pass::new(self, indices.clone(), state).run(lanes);
            let (board, seen) = match halt {
                None | Some(Halt::Deadline) => return Ok(Search { passed, failure: None, state }),
                Some(Halt::Error(error)) => return Err(error),
                Some(Halt::Suspect(board, seen)) => (board, seen),
                Some(Halt::Disagreement) => {
                    state = less_shared(state);
                    continue;
                }
            };
            let (fresh, expected) = (self.runner().ask(&board, State::Fresh, limits)?, board.solve().answer);
            let failure = match (fresh.verdict(expected), state) {
                // Time is measured, and so may fall on either side of a limit.
                (Verdict::Passed, State::Fresh) if seen.verdict(expected) == Verdict::TimeLimit => {
                    indices.start = passed + 1;
                    continue;
                }
                // It depends on chance, but has failed in a fresh process.
                (Verdict::Passed, State::Fresh) => seen,
                (_, State::Shared(_)) if fresh.actual() != seen.actual() => {
                    state = State::Renewed;
                    continue;
                }
                (Verdict::Passed, _) => {
                    state = less_shared(state);
                    continue;
                }
                _ => fresh,
            };
            return Ok(Search { passed, failure: Some((board, failure)), state });
        }
    }
}

/// The passes that are confirmed: 3, 15, 63, 255 and so on. From 255 on, each is the last of a run.
fn is_sampled(index: u64) -> bool {
    index > 0 && (index + 1).is_power_of_two() && index.trailing_ones().is_multiple_of(2)
}

fn less_shared(state: State) -> State {
    if matches!(state, State::Shared(_)) { State::Renewed } else { State::Fresh }
}

/// One go over the course, by several threads.
struct Pass<'a, P: Arena> {
    trial: &'a Trial<'a, P>,
    state: State,
    deadline: Option<Instant>,
    /// The boards that no thread has taken.
    untaken: Mutex<Range<u64>>,
    /// The index of `halt`, from which nothing more need be played.
    horizon: AtomicU64,
    halt: Mutex<Option<Halt<P>>>,
    passed: AtomicU64,
}

impl<'a, P: Arena> Pass<'a, P> {
    fn new(trial: &'a Trial<'a, P>, indices: Range<u64>, state: State) -> Self {
        let deadline = trial.site.settings.time.and_then(|time| Instant::now().checked_add(time));
        let (horizon, passed) = (indices.end.into(), indices.start.into());
        Self { trial, state, deadline, untaken: indices.into(), horizon, halt: None.into(), passed }
    }

    /// Returns the lowest index that was not passed, and why.
    fn run(self, lanes: usize) -> (u64, Option<Halt<P>>) {
        on_threads(lanes, || self.lane());
        (self.horizon.into_inner(), self.halt.into_inner().expect("a lane's panic has been passed on"))
    }

    fn lane(&self) {
        let (mut runner, mut deck, mut answers) = (self.trial.runner(), Deck::default(), Vec::new());
        while let Some((indices, stride)) = self.take() {
            self.trial.course.deal(indices.clone(), &mut deck);
            answers.clone_from(&deck.answers);
            let state = self.state.max(State::Shared(stride));
            if let Err(error) = self.play(&mut runner, indices.start, &mut deck, &answers, state) {
                self.halt_at(indices.start, Halt::Error(error));
            }
        }
    }

    fn take(&self) -> Option<(Range<u64>, usize)> {
        let mut untaken = self.untaken.lock().expect("no lane panics");
        let start = Some(untaken.start).filter(|&start| start < self.horizon.load(Relaxed))?;
        let (_, len, stride) = PACES.into_iter().find(|&(end, ..)| start < end)?;
        untaken.start = untaken.end.min((start - start % len).saturating_add(len));
        Some((start..untaken.start, stride))
    }

    fn play(
        &self,
        runner: &mut Runner<'_, P>,
        first: u64,
        deck: &mut Deck,
        answers: &[u16],
        state: State,
    ) -> Result<(), StressError> {
        let limits = self.trial.site.settings.limits;
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let (last, response) = runner.play(deck, state, limits, &mut |place, actual| {
            let is_wanted = first + (place as u64) < self.horizon.load(Relaxed);
            *actual == Actual::Number(answers[place].into()) && is_wanted && !is_late()
        })?;
        let has_failed = response.verdict(answers[last]) != Verdict::Passed;
        let passed = last + usize::from(!has_failed);
        if has_failed {
            self.halt_at(first + last as u64, Halt::Suspect(deck.board(last), response));
        } else if is_late() {
            self.halt_at(first + passed as u64, Halt::Deadline);
        }
        let own = self.trial.indices();
        for (place, index) in (0..passed).zip(first..).filter(|&(_, index)| is_sampled(index - own.start)) {
            if state != State::Fresh
                && index < self.horizon.load(Relaxed)
                && runner.ask(&deck.board(place), State::Fresh, limits)?.verdict(answers[place])
                    != Verdict::Passed
            {
                self.halt_at(index, Halt::Disagreement);
            }
        }
        let boards = self.passed.fetch_add(passed as u64, Relaxed) + passed as u64;
        (self.trial.site.settings.on_event)(Event::Progress {
            solution: self.trial.place,
            boards: boards - own.start,
            total: self.trial.course.len.map(|_| own.end - own.start),
        });
        Ok(())
    }

    fn halt_at(&self, index: u64, halt: Halt<P>) {
        let mut first = self.halt.lock().expect("no lane panics");
        // A failure on the very board that there was no time for still counts.
        let horizon = self.horizon.fetch_min(index, Relaxed);
        if index < horizon || index == horizon && matches!(*first, Some(Halt::Deadline)) {
            *first = Some(halt);
        }
    }
}
