//! What a record holds beside its board, kept exactly as it was written.

use std::ops::Range;

use serde_json::value::RawValue;

use super::places::Places;
pub(crate) use super::selection::{Claims, Fate, Selection};
use crate::buffer::Buffer;
use crate::{Outcome, Unheld};

/// The fields that bitfall knows by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Id,
    Answer,
    Rounds,
}

impl Field {
    pub(crate) const ALL: [Self; 3] = [Self::Id, Self::Answer, Self::Rounds];

    pub(crate) const fn name(self) -> &'static str {
        ["id", "answer", "rounds"][self as usize]
    }
}

/// The value of a known field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value<'a> {
    Absent,
    Integer(u64),
    /// Any other value, as JSON.
    Json(&'a [u8]),
}

impl<'a> Value<'a> {
    /// The value of valid JSON, or of no text at all.
    #[inline]
    pub(crate) fn from_json(json: &'a [u8]) -> Self {
        let integer = json.iter().try_fold(0_u64, |number, &digit| {
            number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
        });
        match integer {
            _ if json.is_empty() => Self::Absent,
            Some(integer) => Self::Integer(integer),
            None => Self::Json(json),
        }
    }

    /// Appends the value as JSON. An absent one appends nothing.
    #[inline(always)]
    pub(crate) fn write(self, out: &mut Buffer) {
        match self {
            Self::Absent => {}
            Self::Integer(integer) => out.push_decimal(integer),
            Self::Json(json) => out.push(json),
        }
    }

    #[inline(always)]
    pub(crate) fn write_or_null(self, out: &mut Buffer) {
        if self == Self::Absent { out.push(b"null") } else { self.write(out) }
    }

    /// Whether it is neither absent nor `null`.
    pub(crate) fn is_given(self) -> bool {
        !matches!(self, Self::Absent | Self::Json(b"null"))
    }
}

/// How a column's number is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Absent,
    Integer,
    /// The start (low half) and the end of a value in [`Fields::json`].
    Json,
}

/// One known field of the first boards of a batch. Those after them do not have it.
#[derive(Debug, Default)]
struct Column {
    kinds: Vec<Kind>,
    numbers: Vec<u64>,
}

impl Column {
    #[inline(always)]
    fn resize(&mut self, len: usize) {
        self.kinds.resize(len, Kind::Absent);
        self.numbers.resize(len, 0);
    }

    #[inline(always)]
    fn truncate(&mut self, len: usize) {
        self.kinds.truncate(len);
        self.numbers.truncate(len);
    }
}

/// The fields of a batch of boards, by column, so that a column of integers is a plain slice.
#[derive(Debug, Default)]
pub(crate) struct Fields {
    known: [Column; 3],
    json: Vec<u8>,
    /// Other fields, each as `,"name":value`.
    others: Vec<u8>,
    /// Each board's part of `others`.
    spans: Vec<Range<u32>>,
    pub(crate) places: Places,
}

impl Fields {
    pub(crate) fn clear(&mut self) {
        self.truncate(0);
        self.json.clear();
        self.others.clear();
        self.places.clear();
    }

    /// Forgets the fields of every board from `board` on.
    #[inline(always)]
    pub(super) fn truncate(&mut self, board: usize) {
        self.known.iter_mut().for_each(|column| column.truncate(board));
        self.spans.truncate(board);
    }

    #[inline(always)]
    pub(crate) fn get(&self, board: usize, field: Field) -> Value<'_> {
        let column = &self.known[field as usize];
        match column.kinds.get(board).zip(column.numbers.get(board)) {
            None | Some((Kind::Absent, _)) => Value::Absent,
            Some((Kind::Integer, &integer)) => Value::Integer(integer),
            Some((Kind::Json, &ends)) => Value::Json(&self.json[ends as u32 as usize..(ends >> 32) as usize]),
        }
    }

    /// A field of the first `boards` boards, if it is an integer in all of them.
    #[expect(clippy::needless_bitwise_bool, reason = "without a branch, the loop runs on vectors")]
    #[inline(always)]
    pub(crate) fn integers(&self, field: Field, boards: usize) -> Option<&[u64]> {
        let column = &self.known[field as usize];
        let kinds = column.kinds.get(..boards)?;
        kinds.iter().fold(true, |all, &kind| all & (kind == Kind::Integer)).then(|| &column.numbers[..boards])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, board: usize, field: Field, value: Value<'_>) {
        let (kind, number) = match value {
            Value::Absent => return,
            Value::Integer(integer) => (Kind::Integer, integer),
            Value::Json(json) => {
                let start = self.json.len() as u64;
                self.json.extend_from_slice(json);
                (Kind::Json, start | (self.json.len() as u64) << 32)
            }
        };
        let column = &mut self.known[field as usize];
        if board == column.kinds.len() {
            column.kinds.push(kind);
            column.numbers.push(number);
        } else {
            column.resize(column.kinds.len().max(board + 1));
            (column.kinds[board], column.numbers[board]) = (kind, number);
        }
    }

    /// Replaces a field of every board.
    #[inline(always)]
    pub(crate) fn set_integers(&mut self, field: Field, integers: impl Iterator<Item = u64>) {
        let column = &mut self.known[field as usize];
        column.truncate(0);
        column.numbers.extend(integers);
        column.kinds.resize(column.numbers.len(), Kind::Integer);
    }

    /// Makes a field an integer in each of `boards` boards, for the caller to fill in.
    #[inline(always)]
    pub(super) fn integers_mut(&mut self, field: Field, boards: usize) -> &mut [u64] {
        let column = &mut self.known[field as usize];
        column.kinds.clear();
        column.kinds.resize(boards, Kind::Integer);
        column.numbers.resize(boards, 0);
        &mut column.numbers
    }

    pub(crate) fn remove(&mut self, field: Field) {
        self.known[field as usize].truncate(0);
    }

    pub(crate) fn set_outcomes(&mut self, outcomes: impl Iterator<Item = Outcome> + Clone) {
        self.set_integers(Field::Answer, outcomes.clone().map(|outcome| outcome.answer.into()));
        self.set_integers(Field::Rounds, outcomes.map(|outcome| outcome.rounds.into()));
    }

    /// A board's other fields, each as `,"name":value`.
    #[inline(always)]
    pub(super) fn others(&self, board: usize) -> &[u8] {
        self.spans.get(board).map_or(&[], |span| &self.others[span.start as usize..span.end as usize])
    }

    /// The key and the value of each of a board's other fields, both as JSON.
    pub(super) fn each_other(&self, board: usize) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut rest = self.others(board);
        let mut after_mark = move || {
            let mut values = serde_json::Deserializer::from_slice(rest.get(1..)?).into_iter::<&RawValue>();
            let json = values.next()?.expect("fields hold valid JSON").get().as_bytes();
            rest = rest[1 + values.byte_offset()..].trim_ascii_start();
            Some(json)
        };
        std::iter::from_fn(move || after_mark().zip(after_mark()))
    }

    /// Adds a field to the last board. Both `key` and `value` are JSON.
    pub(crate) fn push_other(&mut self, board: usize, key: &[u8], value: &[u8]) {
        self.extend_others(board, &[b",", key, b":", value]);
    }

    /// Keeps a field that is not known, if the job needs it. Both `key` and `value` are JSON.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        board: usize,
        selection: &Selection,
        (key, name): (&[u8], &[u8]),
        value: &[u8],
    ) -> Result<(), Unheld> {
        if selection.has_claims_in(name) {
            self.claim(board, name, value)?;
        } else if selection.keeps_other(name)? {
            self.push_other(board, key, value);
        }
        Ok(())
    }

    /// Keeps the value of the field that was named for the claims, as the answer.
    #[inline(always)]
    pub(super) fn claim(&mut self, board: usize, name: &[u8], json: &[u8]) -> Result<(), Unheld> {
        if self.get(board, Field::Answer) != Value::Absent {
            return Err(Unheld::Repeated { field: String::from_utf8_lossy(name).into() });
        }
        self.set(board, Field::Answer, Value::from_json(json));
        Ok(())
    }

    /// Gives the last board every field of the board `from` of another batch.
    pub(crate) fn copy(&mut self, board: usize, source: &Self, from: usize) {
        for field in Field::ALL {
            self.set(board, field, source.get(from, field));
        }
        self.extend_others(board, &[source.others(from)]);
    }

    fn extend_others(&mut self, board: usize, parts: &[&[u8]]) {
        let start = self.others.len() as u32;
        for part in parts {
            self.others.extend_from_slice(part);
        }
        self.spans.resize(board + 1, start..start);
        self.spans[board].end = self.others.len() as u32;
    }
}
