//! What a check has found.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::diagnosis::Diagnosis;
use crate::{Pitfall, PuzzleKind};

/// What [`Job::verify`](crate::Job::verify) found. It serialises as JSON, and the reports on
/// consecutive parts of an input [add up](Report::append).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The valid boards.
    pub checked: u64,
    /// Those whose claim is their answer.
    pub right: u64,
    /// All the others.
    pub wrong: u64,
    /// The faults among the boards, which the job went on past.
    pub invalid: u64,
    /// The first [`Report::MAX_MISMATCHES`] wrong claims, in the order of the boards.
    pub mismatches: Vec<Mismatch>,
    /// The field that held the claims, unless they were bare values.
    pub answer_field: Option<String>,
    /// Whether claims were joined to boards by id.
    pub joined: bool,
    /// The wrong claims that are absent, blank or null.
    pub missing: u64,
    /// The wrong claims that are something, but no number.
    pub non_numeric: u64,
    /// Claims that come after the last board.
    pub surplus_claims: Strays,
    /// Claims whose id no board has.
    pub unknown_ids: Strays,
    /// Claims whose id an earlier claim has. The earlier one is checked.
    pub duplicate_ids: Strays,
    /// Claims whose id more than one board has. Each of those is checked against it.
    pub shared_ids: Strays,
    /// The claims by the rows and then the columns of their boards.
    pub by_size: BTreeMap<u8, BTreeMap<u8, Score>>,
    /// The claims by the rounds of their boards. It may cover only a
    /// [sample](super::Verify::all_rounds) of them.
    pub by_rounds: BTreeMap<u16, Score>,
    pub(super) diagnosis: Diagnosis,
}

/// How a check has ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every board has one claim, and it is right.
    Right,
    /// A claim is wrong or missing, or has no board of its own.
    Wrong,
    /// Some boards could not be checked: they are invalid, or share an id.
    Incomplete,
}

impl Report {
    /// The most mismatches that a report lists.
    pub const MAX_MISMATCHES: usize = 100;

    /// How the check has ended.
    #[must_use]
    pub fn verdict(&self) -> Verdict {
        if self.invalid > 0 || self.shared_ids.count > 0 || self.checked == 0 {
            Verdict::Incomplete
        } else if self.wrong + self.surplus_claims.count + self.unknown_ids.count + self.duplicate_ids.count
            > 0
        {
            Verdict::Wrong
        } else {
            Verdict::Right
        }
    }

    /// The wrong claims that are numbers.
    #[must_use]
    pub fn wrong_numbers(&self) -> u64 {
        self.wrong.saturating_sub(self.missing + self.non_numeric)
    }

    /// How many of the [wrong numbers](Self::wrong_numbers), from the first on, [`Self::pitfalls`] rests on.
    #[must_use]
    pub fn compared_with_pitfalls(&self) -> u64 {
        self.wrong_numbers().min(Diagnosis::MAX_COMPARED)
    }

    /// The known mistakes that would give every one of the [compared](Self::compared_with_pitfalls) claims.
    pub fn pitfalls(&self) -> impl Iterator<Item = Pitfall> {
        self.diagnosis.fitting(self.compared_with_pitfalls())
    }

    /// The puzzle of the boards, if any were read.
    #[must_use]
    pub fn puzzle(&self) -> Option<PuzzleKind> {
        self.diagnosis.puzzle
    }

    /// Adds the report on the boards that follow. Its indices and lines are taken as they are.
    pub fn append(&mut self, later: Self) {
        self.diagnosis.append(self.compared_with_pitfalls(), later.diagnosis);
        self.checked += later.checked;
        self.right += later.right;
        self.wrong += later.wrong;
        self.invalid += later.invalid;
        self.missing += later.missing;
        self.non_numeric += later.non_numeric;
        self.mismatches.extend(later.mismatches);
        self.mismatches.truncate(Self::MAX_MISMATCHES);
        self.answer_field = self.answer_field.take().or(later.answer_field);
        self.joined |= later.joined;
        self.surplus_claims.append(later.surplus_claims);
        self.unknown_ids.append(later.unknown_ids);
        self.duplicate_ids.append(later.duplicate_ids);
        self.shared_ids.append(later.shared_ids);
        for (rows, by_cols) in later.by_size {
            add_scores(self.by_size.entry(rows).or_default(), by_cols);
        }
        add_scores(&mut self.by_rounds, later.by_rounds);
    }
}

pub(super) fn add_scores<K: Ord>(
    scores: &mut BTreeMap<K, Score>,
    more: impl IntoIterator<Item = (K, Score)>,
) {
    for (key, score) in more {
        *scores.entry(key).or_default() += score;
    }
}

/// The claims on some boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// The boards.
    pub checked: u64,
    /// Those whose claim is right.
    pub right: u64,
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.checked += other.checked;
        self.right += other.right;
    }
}

/// A wrong claim.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The boards before this one, valid or not.
    pub index: u64,
    /// The board's id.
    pub id: Option<Json>,
    /// The right answer.
    pub expected: u16,
    /// The answer that was claimed or, if it can be none, the value as it was written.
    pub claimed: Option<Json>,
    /// The board's first line, or its row in a Parquet file, counted from 1. A packed file or a job
    /// folder has neither.
    pub line: Option<u64>,
    /// In a [`Shard`](crate::Shard) of a text file, the bytes before that line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
}

/// Claims of one kind that have no board of their own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strays {
    /// How many there are.
    pub count: u64,
    /// The first [`Strays::MAX_LISTED`].
    pub first: Vec<Stray>,
}

/// A claim that has no board of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stray {
    /// Its id.
    pub id: Option<Json>,
    /// Its line among the claims, or its row in a binary file, counted from 1.
    pub line: u64,
}

impl Strays {
    /// The most that are listed.
    pub const MAX_LISTED: usize = 10;

    pub(super) fn push(&mut self, stray: impl FnOnce() -> Stray) {
        self.count += 1;
        if self.first.len() < Self::MAX_LISTED {
            self.first.push(stray());
        }
    }

    fn append(&mut self, later: Self) {
        self.count += later.count;
        self.first.extend(later.first);
        self.first.truncate(Self::MAX_LISTED);
    }
}

/// A JSON value as it was written, so that a long id keeps every digit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Json(Box<RawValue>);

impl Json {
    /// `None` for `null`. What is no JSON, as only a forged packed file can hold, becomes a string.
    pub(super) fn new(json: &[u8]) -> Option<Self> {
        let as_string = |_| serde_json::value::to_raw_value(&String::from_utf8_lossy(json));
        (json != b"null").then(|| serde_json::from_slice(json).or_else(as_string).ok().map(Self))?
    }

    /// Its JSON.
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Json {}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
