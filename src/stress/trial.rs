//! One solution's test: build, search, shrink, diagnose.

use std::time::Instant;

use super::arena::Arena;
use super::course::Course;
use super::program::Program;
use super::response::{Fault, Response};
use super::runner::{Runner, State};
use super::search::Search;
use super::session::Session;
use super::site::Site;
use super::{Counterexample, Event, Report, Solution, StressError, Verdict};
use crate::puzzle::with_puzzle;
use crate::{Board, PuzzleKind};

/// A solution that has been built, and whose puzzle is known.
pub(super) struct Trial<'a, P: Arena> {
    pub(super) site: &'a Site<'a>,
    /// The solution's place among all of them.
    pub(super) place: usize,
    pub(super) program: &'a Program,
    pub(super) course: Course<'a, P>,
    /// What comes before `solution` in a call.
    receiver: String,
}

/// A solution that has failed on a board, kept so that it can meet the boards that others failed on.
pub(super) struct Culprit {
    pub(super) program: Program,
    pub(super) state: State,
    pub(super) counterexample: Counterexample,
}

/// Tests a solution on so many threads.
pub(super) fn run(
    site: &Site<'_>,
    place: usize,
    solution: &Solution,
    lanes: usize,
) -> (Report, Option<Culprit>) {
    let (mut report, started) = (Report::new(solution, site.puzzle, site.settings.seed), Instant::now());
    let culprit = test(site, place, solution, lanes, &mut report).unwrap_or_else(|error| {
        report.verdict = Err(error);
        None
    });
    report.elapsed = started.elapsed();
    (report, culprit)
}

fn test(
    site: &Site<'_>,
    place: usize,
    solution: &Solution,
    lanes: usize,
    report: &mut Report,
) -> Result<Option<Culprit>, StressError> {
    let (program, puzzle, receiver) = match load(site, solution)? {
        Ok(loaded) => loaded,
        Err(fault) => {
            report.verdict = Ok(fault.verdict);
            (report.message, report.output) = (Some(fault.message), fault.output);
            return Ok(None);
        }
    };
    report.puzzle = Some(puzzle);
    let state = with_puzzle!(puzzle, P => {
        Trial::<P> { site, place, program: &program, course: site.course()?, receiver }.run(lanes, report)?
    });
    Ok(report.counterexample.clone().map(|counterexample| Culprit { program, state, counterexample }))
}

/// Builds a solution and asks its driver what it has found to call.
fn load(
    site: &Site<'_>,
    solution: &Solution,
) -> Result<Result<(Program, PuzzleKind, String), Fault>, StressError> {
    let program = match Program::build(site, solution)? {
        Ok(program) => program,
        Err(fault) => return Ok(Err(fault)),
    };
    let found = match &program.source {
        None => Ok((site.puzzle.ok_or(StressError::NoPuzzle)?, String::new())),
        Some(source) => Session::start(&site.sandbox, &program.launch, source, site.settings.limits)?
            .map(|session| (session.puzzle, session.receiver.clone()))
            .map_err(|fault| match fault.verdict {
                Verdict::CompileError => fault,
                _ => Fault { message: format!("on loading: {}", fault.message), ..fault },
            }),
    };
    Ok(found.map(|(puzzle, receiver)| (program, puzzle, receiver)))
}

impl<P: Arena> Trial<'_, P> {
    pub(super) fn runner(&self) -> Runner<'_, P> {
        Runner::new(&self.site.sandbox, self.program)
    }

    /// Returns the state that the solution could be trusted with.
    fn run(&self, lanes: usize, report: &mut Report) -> Result<State, StressError> {
        let Search { passed, failure, state } = self.search(lanes)?;
        report.cases = passed - self.indices().start + u64::from(failure.is_some());
        report.keeps_state = self.program.source.is_some() && state >= State::Renewed;
        let Some((board, response)) = failure else { return Ok(state) };
        let failure = &self.counterexample(&board, &response);
        (self.site.settings.on_event)(Event::Failed { solution: self.place, index: passed, failure });

        let (board, response) = self.shrink(&board, response, state)?;
        report.pitfall = self.diagnose(&board, &response, state)?;
        report.counterexample = Some(self.counterexample(&board, &response));
        report.verdict = Ok(response.verdict(board.solve().answer));
        (report.message, report.output) = match response {
            Response::Answer(_, output) => (None, output),
            Response::Fault(Fault { message, output, .. }) => (Some(message), output),
        };
        Ok(state)
    }

    fn counterexample(&self, board: &Board<P>, response: &Response) -> Counterexample {
        let call = self.program.source.as_ref().map(|source| source.language.call(&self.receiver, board));
        Counterexample::new(board, response.actual().clone(), call)
    }
}
