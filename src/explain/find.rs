//! Finds one board of an input, and plays it.

use std::sync::OnceLock;

use super::{ExplainError, Game};
use crate::batch::feed::Feed;
use crate::batch::scan::Scan;
use crate::batch::shelf::{KeptBatch, Shelf};
use crate::batch::stage::Stage;
use crate::format::fields::{Fate, Field, Fields, Selection, Value};
use crate::puzzle::with_puzzle;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Cause, Error, Input, InvalidBoard, Job, Puzzle};

/// Why a scan for one board ends before its input does.
enum Stop {
    /// Nothing that follows can matter.
    Settled,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The game of the board at `index`, and whether more boards follow.
///
/// In a stream, a surplus row comes to light only after its board has been delivered. So the scan
/// goes on until the next board shows that there is none, the input ends, or a pipe runs dry.
pub(super) fn find(job: &Job<'_>, input: Input<'_>, index: u64) -> Result<(Game, bool), ExplainError> {
    let (game, fault, first_fault) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
    let on_invalid = |board: &InvalidBoard| {
        first_fault.get_or_init(|| board.clone());
        // A fault counts boards from 1.
        if board.board - 1 == index {
            fault.get_or_init(|| board.clone());
        }
    };
    let (is_pipe, mut boards) = (input.is_pipe(), 0_u64);
    let has_enough = || fault.get().is_some() || is_pipe && game.get().is_some();
    let scan = Scan { on_invalid: Some(&on_invalid), has_enough: &has_enough, ..Scan::new(job, [input]) };
    let scanned = scan.try_run(&Shelve::new(), |origin, shelf| {
        let mut is_settled = fault.get().is_some() || origin.boards_before.saturating_sub(1) > index;
        if let Some((batch, place)) = index.checked_sub(origin.boards_before).and_then(|at| shelf.get(at)) {
            game.get_or_init(|| with_puzzle!(origin.puzzle, P => play::<P>(job, batch, place, index)));
            is_settled |= place + 1 < batch.len;
        }
        boards = origin.boards_before + shelf.boards;
        shelf.clear();
        if is_settled { Err(Stop::Settled) } else { Ok(()) }
    });
    // An input that is no boards at all has a better cause to give than their number.
    if let Some(board) = fault.into_inner().or(first_fault.into_inner().filter(|_| boards == 0)) {
        return Err(Error::from(Box::new(board)).into());
    }
    let game = game.into_inner();
    let has_more = match scanned {
        Err(Stop::Failed(Error::Invalid(later))) if game.is_some() && later.board - 1 > index => true,
        Err(Stop::Failed(error)) => return Err(error.into()),
        Ok(_) | Err(Stop::Settled) => boards.saturating_sub(1) > index,
    };
    let game = game.ok_or(ExplainError::NoSuchBoard { index, boards })?;
    Ok((game.map_err(|cause| ExplainError::Forged { index, cause })?, has_more))
}

fn play<P: Puzzle>(job: &Job<'_>, batch: &KeptBatch, place: usize, index: u64) -> Result<Game, Cause> {
    let mut game = Game::play(&batch.board::<P>(job.backend, place)?).with_detail("index", index);
    for (field, name) in [(Field::Id, "id"), (Field::Answer, "answer in the input")] {
        game = match batch.fields.get(place, field) {
            Value::Absent => game,
            Value::Integer(integer) => game.with_detail(name, integer),
            // Many writers spell every character outside ASCII as an escape.
            Value::Json(json) => match serde_json::from_slice::<String>(json) {
                Ok(text) => game.with_detail(name, format_args!("\"{text}\"")),
                Err(_) => game.with_detail(name, String::from_utf8_lossy(json)),
            },
        };
    }
    Ok(game)
}

/// The stage that puts every batch aside, with its ids and answers.
struct Shelve(Selection);

impl Shelve {
    fn new() -> Self {
        let known = Field::ALL.map(|field| if field == Field::Rounds { Fate::Drop } else { Fate::Keep });
        Self(Selection { known, longest: usize::MAX, ..Selection::NOTHING })
    }
}

impl Stage for Shelve {
    type Product = Shelf;

    fn selection(&self) -> &Selection {
        &self.0
    }

    fn process<P: Puzzle>(&self, _: &mut Solver, boards: &Boards<'_>, fields: &mut Fields, kept: &mut Shelf) {
        kept.push(boards, fields);
    }

    fn mark_invalid(&self, _: &[u8], _: &Cause, kept: &mut Shelf) {
        kept.boards += 1;
    }

    fn weight(kept: &Shelf) -> usize {
        kept.bytes
    }
}
