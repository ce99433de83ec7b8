//! The part of a check that runs on every thread.

use super::findings::{Findings, Judge, Solved};
use super::join::Join;
use crate::batch::shelf::Shelf;
use crate::batch::stage::Stage;
use crate::format::fields::{Field, Fields, Selection, Value};
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Cause, Outcome, Puzzle};

/// Of a packed file, the rounds are counted for this many boards, and then in one block of `SAMPLE_STEP`.
const UNSAMPLED_BOARDS: u64 = 20_000;
const SAMPLE_STEP: u64 = 32;

/// Where the claim on a board is.
#[derive(Clone, Copy)]
pub(super) enum Pairing<'a> {
    /// In its own record.
    Own,
    ById(&'a Join),
    /// At the same place in another input, which only the ordered end can tell.
    InOrder,
}

pub(super) struct Check<'a> {
    pub(super) selection: Selection,
    pub(super) pairing: Pairing<'a>,
    pub(super) judge: &'a Judge,
    pub(super) by_reference: bool,
    pub(super) all_rounds: bool,
}

/// What a thread has made of part of an input.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) findings: Findings,
    /// The batches that wait for their claims. It counts all boards, whether they are on it or not.
    pub(super) shelf: Shelf,
    /// The outcomes of the boards on the shelf.
    pub(super) answers: Vec<u16>,
    pub(super) rounds: Vec<u16>,
    /// Whether a join has seen a board with an id.
    pub(super) has_ids: bool,
    pub(super) forged: Option<Cause>,
    /// The reference solver's answers and rounds for one batch.
    played: [Vec<u16>; 2],
}

impl Check<'_> {
    /// Counting rounds can take longer than all else that is done with a packed file. Its blocks are the
    /// same in every run, so they make a sample that is too.
    fn counts_rounds(&self, fields: &Fields) -> bool {
        let is_drawn =
            |first: u64| xxhash_rust::xxh3::xxh3_64(&first.to_le_bytes()).is_multiple_of(SAMPLE_STEP);
        self.all_rounds
            || fields.places.first_index.is_none_or(|first| first < UNSAMPLED_BOARDS || is_drawn(first))
    }

    fn play<'p, P: Puzzle>(
        &self,
        boards: &Boards<'_>,
        [answers, rounds]: &'p mut [Vec<u16>; 2],
        forged: &mut Option<Cause>,
    ) -> (&'p [u16], &'p [u16]) {
        answers.clear();
        rounds.clear();
        boards.for_each_grid::<P>(self.judge.backend, &mut |_| true, &mut |_, grid| {
            let outcome = match P::check(grid) {
                Ok(()) => P::reference(grid),
                Err(cause) => {
                    forged.get_or_insert(cause);
                    Outcome::default()
                }
            };
            answers.push(outcome.answer);
            rounds.push(outcome.rounds);
        });
        (answers, rounds)
    }
}

impl Stage for Check<'_> {
    type Product = Sheet;

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        sheet: &mut Sheet,
    ) {
        let (answers, rounds) = if self.by_reference {
            self.play::<P>(boards, &mut sheet.played, &mut sheet.forged)
        } else {
            solver.columns::<P>(boards, self.counts_rounds(fields))
        };
        match self.pairing {
            Pairing::Own => {}
            Pairing::ById(join) => {
                sheet.has_ids =
                    sheet.has_ids || (0..boards.len).any(|board| fields.get(board, Field::Id).is_given());
                join.fill_in(fields, boards.len);
            }
            Pairing::InOrder => {
                sheet.answers.extend_from_slice(answers);
                sheet.rounds.extend_from_slice(rounds);
                return sheet.shelf.push(boards, fields);
            }
        }
        let batch = Solved { first: sheet.shelf.boards, boards, fields, answers, rounds };
        self.judge.compare::<P>(batch, fields, &mut sheet.findings);
        sheet.shelf.boards += boards.len as u64;
    }

    fn mark_invalid(&self, id: &[u8], _: &Cause, sheet: &mut Sheet) {
        if let Pairing::ById(join) = self.pairing {
            join.take(Value::from_json(id));
        }
        sheet.shelf.boards += 1;
    }

    fn weight(sheet: &Sheet) -> usize {
        sheet.findings.weight() + sheet.shelf.bytes + 2 * size_of_val(&sheet.answers[..])
    }
}
