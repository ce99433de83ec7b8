//! Claims that belong to the boards in the same order.

use super::claim::Claim;
use super::findings::{Judge, Solved};
use super::stage::Sheet;
use super::{Stray, Strays};
use crate::Puzzle;
use crate::batch::records::{RecordFile, Unread};
use crate::format::fields::{Field, Fields};
use crate::strip::BATCH_LEN;

/// The claims that no board has taken yet.
pub(super) struct Ordered<'a> {
    file: RecordFile<'a>,
    claims: Fields,
}

impl<'a> Ordered<'a> {
    pub(super) fn new(file: RecordFile<'a>) -> Self {
        Self { file, claims: Fields::default() }
    }

    /// Compares the boards on a sheet's shelf with the next claims. An invalid board uses one up.
    pub(super) fn compare<P: Puzzle>(&mut self, judge: &Judge, sheet: &mut Sheet) -> Result<(), Unread> {
        let (mut passed, mut valid) = (0, 0);
        for batch in sheet.shelf.batches() {
            self.file.read(&mut self.claims, (batch.first - passed) as usize)?;
            self.file.read(&mut self.claims, batch.len)?;
            let solved = Solved {
                first: batch.first,
                boards: &batch.boards(),
                fields: &batch.fields,
                answers: &sheet.answers[valid..][..batch.len],
                rounds: &sheet.rounds[valid..][..batch.len],
            };
            judge.compare::<P>(solved, &self.claims, &mut sheet.findings);
            (passed, valid) = (batch.first + batch.len as u64, valid + batch.len);
        }
        sheet.answers.clear();
        sheet.rounds.clear();
        self.file.read(&mut self.claims, (sheet.shelf.boards - passed) as usize).map(drop)
    }

    /// The claims that are left over. Blank lines at the end are none.
    pub(super) fn surplus(mut self) -> Result<Strays, Unread> {
        let (mut surplus, mut len) = (Strays::default(), BATCH_LEN);
        while len == BATCH_LEN {
            len = self.file.read(&mut self.claims, BATCH_LEN)?;
            let is_claim =
                |&place: &usize| Claim::read(self.claims.get(place, Field::Answer), false) != Claim::MISSING;
            for place in (0..len).filter(is_claim) {
                surplus.push(|| Stray { id: None, line: self.claims.places.line(place).unwrap_or(0) + 1 });
            }
        }
        Ok(surplus)
    }
}
