//! One thread's way of putting boards to one program.

use std::marker::PhantomData;

use super::StressError;
use super::deck::Deck;
use super::program::{Program, Source};
use super::response::{Actual, Fault, Response, excerpt};
use super::sandbox::{Ending, Limits, Sandbox, Wiring};
use super::session::{GoesOn, Session};
use crate::{Board, Puzzle};

/// The shell's statuses for a program that it cannot run or cannot find.
const NOT_STARTED: [i32; 2] = [126, 127];

/// What one board can leave behind for the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    /// Anything, within a run of so many boards.
    Shared(usize),
    /// None of the solution's variables, though the runtime stays.
    Renewed,
    /// Nothing: each gets a new process and a new scratch folder.
    Fresh,
}

pub(super) struct Runner<'a, P> {
    sandbox: &'a Sandbox<'a>,
    program: &'a Program,
    session: Option<Session<'a>>,
    puzzle: PhantomData<P>,
}

impl<'a, P: Puzzle> Runner<'a, P> {
    pub(super) fn new(sandbox: &'a Sandbox<'a>, program: &'a Program) -> Self {
        Self { sandbox, program, session: None, puzzle: PhantomData }
    }

    pub(super) fn ask(
        &mut self,
        board: &Board<P>,
        state: State,
        limits: Limits,
    ) -> Result<Response, StressError> {
        let Some(source) = &self.program.source else { return self.run_command(board, limits) };
        let (mut deck, mut fresh) = (Deck::of(board), None);
        let (session, stride) = if state == State::Fresh { (&mut fresh, 0) } else { (&mut self.session, 1) };
        let driver = Driver { sandbox: self.sandbox, program: self.program, source, limits };
        Ok(driver.play(session, &mut deck, stride, &mut |_, _| true)?.1)
    }

    /// Plays a deck until `goes_on` or a fault ends it. Returns the last board's place and response.
    pub(super) fn play(
        &mut self,
        deck: &mut Deck,
        state: State,
        limits: Limits,
        goes_on: &mut GoesOn<'_>,
    ) -> Result<(usize, Response), StressError> {
        if let Some(source) = self.program.source.as_ref().filter(|_| state != State::Fresh) {
            let stride = if let State::Shared(stride) = state { stride } else { 1 };
            let driver = Driver { sandbox: self.sandbox, program: self.program, source, limits };
            return driver.play(&mut self.session, deck, stride, goes_on);
        }
        let mut place = 0;
        loop {
            match self.ask(&deck.board(place), State::Fresh, limits)? {
                Response::Answer(actual, _) if place + 1 < deck.len() && goes_on(place, &actual) => {
                    place += 1;
                }
                response => return Ok((place, response)),
            }
        }
    }

    /// The answer is the last line that the command prints.
    fn run_command(&self, board: &Board<P>, limits: Limits) -> Result<Response, StressError> {
        let mut process =
            self.sandbox.start(&self.program.launch, self.sandbox.folder()?, Wiring::Standard)?;
        let ending = process.finish(board.to_string().as_bytes(), limits)?;
        let (log, printed) = (process.take_log(), process.replies().trim_ascii_end());
        match ending {
            Ending::Exit(status) if status.success() => {
                let (before, last) = printed.split_at(memchr::memrchr(b'\n', printed).unwrap_or(0));
                let output = format!("{log}{}", String::from_utf8_lossy(before));
                Ok(Response::Answer(Actual::parse(last.trim_ascii()), excerpt(&output)))
            }
            Ending::Exit(status) if status.code().is_some_and(|code| NOT_STARTED.contains(&code)) => {
                Err(StressError::Command(excerpt(&log)))
            }
            ending => Ok(Response::Fault(Fault::ended(ending, limits, &log))),
        }
    }
}

struct Driver<'a> {
    sandbox: &'a Sandbox<'a>,
    program: &'a Program,
    source: &'a Source,
    limits: Limits,
}

impl<'a> Driver<'a> {
    /// Plays in the session of `slot`, which is started if need be and ended if it is of no more use.
    fn play(
        self,
        slot: &mut Option<Session<'a>>,
        deck: &mut Deck,
        stride: usize,
        goes_on: &mut GoesOn<'_>,
    ) -> Result<(usize, Response), StressError> {
        let started = || Session::start(self.sandbox, &self.program.launch, self.source, self.limits);
        let mut session = match slot.take().map_or_else(started, |session| Ok(Ok(session)))? {
            Ok(session) => session,
            Err(fault) => return Ok((0, Response::Fault(fault))),
        };
        let last = session.play(deck, stride, self.limits, goes_on)?;
        *slot = Some(session).filter(|session| session.is_ready);
        Ok(last)
    }
}
