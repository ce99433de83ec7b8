//! Compares a batch of claims with the answers.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Report;
use super::claim::Claim;
use super::diagnosis::{Diagnosis, Suspect};
use super::tally::Tally;
use crate::buffer::Buffer;
use crate::format::fields::{Field, Fields};
use crate::simd::dispatch;
use crate::strip::{BATCH_LEN, Boards};
use crate::{Backend, Puzzle};

/// A batch of boards that have been solved.
#[derive(Clone, Copy)]
pub(super) struct Solved<'a> {
    /// The boards of its part of the input, valid or not, before it.
    pub(super) first: u64,
    pub(super) boards: &'a Boards<'a>,
    pub(super) fields: &'a Fields,
    pub(super) answers: &'a [u16],
    /// None, if the batch is not in the sample.
    pub(super) rounds: &'a [u16],
}

/// What has been found in part of an input. It keeps its memory when emptied.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) counts: Counts,
    pub(super) tally: Tally,
    pub(super) misses: Vec<Miss>,
    /// The id and then the claim of each miss, as JSON.
    pub(super) text: Buffer,
    pub(super) suspects: Vec<Suspect>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub(super) right: u64,
    pub(super) wrong: u64,
    pub(super) missing: u64,
    pub(super) non_numeric: u64,
}

/// A wrong claim whose place in the whole input is not known yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    pub(super) index: u64,
    pub(super) line: Option<u64>,
    pub(super) expected: u16,
    /// Where its id and its claim end in [`Findings::text`].
    pub(super) ends: [usize; 2],
}

/// How claims are compared, on any thread.
///
/// The ordered end turns the two wishes off once it has had enough. Whatever it does take was found
/// before that, so the report does not depend on when a thread notices.
#[derive(Debug)]
pub(super) struct Judge {
    pub(super) backend: Backend,
    last_number: bool,
    /// Whether every miss is written out.
    pub(super) lists_all: bool,
    pub(super) wants_misses: AtomicBool,
    pub(super) wants_suspects: AtomicBool,
}

impl Judge {
    pub(super) fn new(backend: Backend, last_number: bool, lists_all: bool) -> Self {
        Self { backend, last_number, lists_all, wants_misses: true.into(), wants_suspects: true.into() }
    }

    /// `claims` has each board's claim for its answer.
    pub(super) fn compare<P: Puzzle>(&self, solved: Solved<'_>, claims: &Fields, found: &mut Findings) {
        let (mut read, mut is_right) = ([Claim(0); BATCH_LEN], [0; BATCH_LEN]);
        let read = &mut read[..solved.answers.len()];
        let wrong = dispatch!(self.backend, _simd => {
            self.read_claims(claims, read);
            found.count(solved, read, &mut is_right)
        });
        if wrong > 0 && self.wants_misses.load(Ordering::Relaxed) {
            let most = if self.lists_all { usize::MAX } else { Report::MAX_MISMATCHES - found.misses.len() };
            let places = (0..read.len()).filter(|&place| is_right[place] == 0);
            places.take(most).for_each(|place| found.list(solved, place, read[place], claims));
        }
        let room = Diagnosis::MAX_COMPARED as usize - found.suspects.len();
        if wrong > 0 && room > 0 && self.wants_suspects.load(Ordering::Relaxed) {
            let is_suspect = |place: usize| is_right[place] == 0 && read[place].is_number();
            let Some(last) = (0..read.len()).filter(|&place| is_suspect(place)).take(room).last() else {
                return;
            };
            solved.boards.for_each_grid::<P>(
                self.backend,
                &mut |place| place <= last && is_suspect(place),
                &mut |place, grid| {
                    found.suspects.push(Suspect {
                        size: grid.size,
                        cells: grid.to_padded(),
                        claim: read[place],
                    });
                },
            );
        }
    }

    #[inline(always)]
    fn read_claims(&self, claims: &Fields, read: &mut [Claim]) {
        if let Some(integers) = claims.integers(Field::Answer, read.len()) {
            for (claim, &integer) in read.iter_mut().zip(integers) {
                *claim = Claim::of_integer(integer);
            }
        } else {
            for (place, claim) in read.iter_mut().enumerate() {
                *claim = Claim::read(claims.get(place, Field::Answer), self.last_number);
            }
        }
    }
}

impl Findings {
    /// Counts a batch in, marks its right claims and returns the number of wrong ones.
    #[inline(always)]
    fn count(&mut self, solved: Solved<'_>, claims: &[Claim], is_right: &mut [u8; BATCH_LEN]) -> u64 {
        let [mut right, mut missing, mut non_numeric] = [0_u16; 3];
        for ((is_right, &claim), &answer) in is_right.iter_mut().zip(claims).zip(solved.answers) {
            *is_right = (claim.0 == answer).into();
            right += u16::from(claim.0 == answer);
            missing += u16::from(claim == Claim::MISSING);
            non_numeric += u16::from(claim == Claim::NO_NUMBER);
        }
        self.tally.count_sizes(solved.boards, is_right, right.into());
        self.tally.count_rounds(solved.rounds, is_right);
        let wrong = claims.len() as u64 - u64::from(right);
        self.counts.right += u64::from(right);
        self.counts.wrong += wrong;
        self.counts.missing += u64::from(missing);
        self.counts.non_numeric += u64::from(non_numeric);
        wrong
    }

    fn list(&mut self, solved: Solved<'_>, place: usize, claim: Claim, claims: &Fields) {
        solved.fields.get(place, Field::Id).write_or_null(&mut self.text);
        let id_end = self.text.len();
        claim.write(claims.get(place, Field::Answer), &mut self.text);
        self.misses.push(Miss {
            index: solved.first + place as u64,
            line: solved.fields.places.line(place),
            expected: solved.answers[place],
            ends: [id_end, self.text.len()],
        });
    }

    pub(super) fn weight(&self) -> usize {
        size_of_val(&self.misses[..]) + self.text.len()
    }
}
