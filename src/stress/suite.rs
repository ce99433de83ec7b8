//! A smallest suite of boards that fails every wrong solution.

use std::path::{Path, PathBuf};

use bitvec::vec::BitVec;

use super::arena::Arena;
use super::runner::{Runner, State};
use super::shrink::{complexity, hasty};
use super::site::Site;
use super::trial::Culprit;
use super::{StressError, Verdict, cover};
use crate::batch::export::Export;
use crate::batch::formatter::Content;
use crate::batch::scan::Scan;
use crate::dataset::Profile;
use crate::{Blocks, Board, Format, Friends, Input, Job, Output, PuzzleKind};

/// Boards of this side, and so many of them, are tried beside the counterexamples. A smallest board
/// shows one mistake, where a larger one may show several.
const BUSY: (usize, u64) = (10, 72);

/// A solution that has passed a limit on so many boards is put to no more.
const MOST_BREACHES: usize = 24;

/// A file of boards that together fail every solution that failed on any board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suite {
    /// The path asked for. A file holds one puzzle, so where solutions of both are wrong there are
    /// two, with `friends-` and `blocks-` before the name.
    pub path: PathBuf,
    /// How many boards it holds.
    pub boards: usize,
    /// How many solutions they fail.
    pub solutions: usize,
}

pub(super) fn save(
    job: &Job<'_>,
    site: &Site<'_>,
    culprits: &[Culprit],
    path: &Path,
    format: Format,
) -> Result<Vec<Suite>, StressError> {
    let (friends, blocks): (Vec<_>, Vec<_>) =
        culprits.iter().partition(|it| it.counterexample.puzzle() == PuzzleKind::Friends);
    let write = |prefix: &str, boards: Vec<String>, solutions: usize| {
        let mut name = std::ffi::OsString::from(prefix);
        name.push(path.file_name().unwrap_or_default());
        let (path, text) = (path.with_file_name(name), boards.concat());
        let export = Export::new(Output::path(&path), Content::Solved(format));
        export.run(job, Scan::new(job, [Input::reader("the suite", text.as_bytes())]))?;
        Ok::<_, StressError>(Suite { path, boards: boards.len(), solutions })
    };
    let (of_friends, of_blocks) = (choose::<Friends>(site, &friends)?, choose::<Blocks>(site, &blocks)?);
    Ok(match (friends.len(), blocks.len()) {
        (count, 0) => vec![write("", of_friends, count)?],
        (0, count) => vec![write("", of_blocks, count)?],
        (first, second) => vec![write("friends-", of_friends, first)?, write("blocks-", of_blocks, second)?],
    })
}

/// The boards, in the text format.
fn choose<P: Arena>(site: &Site<'_>, culprits: &[&Culprit]) -> Result<Vec<String>, StressError> {
    let own: Vec<Board<P>> =
        culprits.iter().map(|it| it.counterexample.to_board().expect("it is of this puzzle")).collect();
    let mut boards = own.clone();
    if own.iter().any(|board| *board != own[0]) {
        let course = site.course::<P>()?;
        boards.extend(course.sample(Profile::Pitfalls, &course.bounds.up_to(BUSY.0), BUSY.1));
    }
    boards.sort_by_cached_key(complexity);
    boards.dedup();
    let failed = site.map(culprits, |place, culprit| failures(site, culprit, &own[place], &boards));
    let failed = failed.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut catches: Vec<BitVec> =
        (0..boards.len()).map(|board| failed.iter().map(|row| row[board]).collect()).collect();
    // As everywhere, only a failure in a fresh process counts.
    loop {
        let chosen = cover::smallest(&catches);
        let unconfirmed = site.map(culprits, |place, culprit| {
            let failing = chosen.iter().copied().filter(|&board| catches[board][place]);
            let Some(board) = failing.min_by_key(|&board| boards[board] != own[place]) else {
                return Ok(None);
            };
            let mut runner = Runner::new(&site.sandbox, &culprit.program);
            let passes = boards[board] != own[place]
                && runner
                    .ask(&boards[board], State::Fresh, site.settings.limits)?
                    .verdict(boards[board].solve().answer)
                    == Verdict::Passed;
            Ok::<_, StressError>(passes.then_some((board, place)))
        });
        let unconfirmed: Vec<_> =
            unconfirmed.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;
        if unconfirmed.is_empty() {
            return Ok(chosen.into_iter().map(|board| boards[board].to_string()).collect());
        }
        for (board, place) in unconfirmed {
            catches[board].set(place, false);
        }
    }
}

/// Which of the boards a solution fails.
fn failures<P: Arena>(
    site: &Site<'_>,
    culprit: &Culprit,
    own: &Board<P>,
    boards: &[Board<P>],
) -> Result<BitVec, StressError> {
    let (mut runner, mut breaches) = (Runner::new(&site.sandbox, &culprit.program), 0);
    let fails = |board: &Board<P>| {
        if board == own || breaches == MOST_BREACHES {
            return Ok(board == own);
        }
        let response = runner.ask(board, culprit.state.max(State::Renewed), hasty(site.settings.limits))?;
        let verdict = response.verdict(board.solve().answer);
        breaches +=
            usize::from(matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit));
        Ok(verdict != Verdict::Passed)
    };
    boards.iter().map(fails).collect()
}
