//! What a record holds beside its board, kept exactly as it was written.

use std::ops::Range;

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

    pub(crate) fn name(self) -> &'static str {
        ["id", "answer", "rounds"][self as usize]
    }
}

/// What becomes of a field of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Keep,
    Drop,
    /// The output cannot hold it, and the user has not agreed to lose it.
    Refuse,
}

/// The fate of every field.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub(crate) known: [Fate; 3],
    /// The fate of other fields, unless `dropped` names them.
    pub(crate) others: Fate,
    pub(crate) dropped: Vec<String>,
    /// The most bytes that the output can hold in a known field.
    pub(crate) longest: usize,
}

impl Selection {
    /// For jobs that need only the boards.
    pub(crate) const NOTHING: Self =
        Self { known: [Fate::Drop; 3], others: Fate::Drop, dropped: Vec::new(), longest: 0 };

    /// Whether to keep a known field that the input has, with a value of `len` bytes.
    #[inline(always)]
    pub(super) fn keeps(&self, field: Field, len: usize) -> Result<bool, Unheld> {
        match self.known[field as usize] {
            Fate::Keep if len > self.longest => {
                Err(Unheld::TooLong { field: field.name().into(), limit: self.longest })
            }
            Fate::Keep => Ok(true),
            Fate::Drop => Ok(false),
            Fate::Refuse => Err(Unheld::NoPlace { field: field.name().into() }),
        }
    }

    #[inline(always)]
    pub(super) fn keeps_other(&self, name: &[u8]) -> Result<bool, Unheld> {
        match self.others {
            Fate::Drop => Ok(false),
            _ if self.dropped.iter().any(|dropped| dropped.as_bytes() == name) => Ok(false),
            Fate::Keep => Ok(true),
            Fate::Refuse => Err(Unheld::NoPlace { field: String::from_utf8_lossy(name).into() }),
        }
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
    pub(super) fn from_json(json: &'a [u8]) -> Self {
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
    #[inline]
    pub(crate) fn write(self, out: &mut Buffer) {
        match self {
            Self::Absent => {}
            Self::Integer(integer) => out.push_decimal(integer),
            Self::Json(json) => out.push(json),
        }
    }
}

/// A [`Value`] that points into [`Fields::json`].
#[derive(Clone, Debug, Default)]
enum Stored {
    #[default]
    Absent,
    Integer(u64),
    Json(Range<u32>),
}

#[derive(Clone, Debug, Default)]
struct Record {
    known: [Stored; 3],
    others: Range<u32>,
}

/// The fields of a batch of boards. A board without a record here has none.
#[derive(Debug, Default)]
pub(crate) struct Fields {
    records: Vec<Record>,
    json: Vec<u8>,
    /// Other fields, each as `,"name":value`.
    others: Vec<u8>,
}

impl Fields {
    pub(crate) fn clear(&mut self) {
        self.records.clear();
        self.json.clear();
        self.others.clear();
    }

    /// Forgets the fields of every board from `board` on.
    #[inline(always)]
    pub(super) fn truncate(&mut self, board: usize) {
        self.records.truncate(board);
    }

    #[inline(always)]
    pub(crate) fn get(&self, board: usize, field: Field) -> Value<'_> {
        match self.records.get(board).map(|record| &record.known[field as usize]) {
            None | Some(Stored::Absent) => Value::Absent,
            Some(&Stored::Integer(integer)) => Value::Integer(integer),
            Some(Stored::Json(range)) => Value::Json(&self.json[range.start as usize..range.end as usize]),
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, board: usize, field: Field, value: Value<'_>) {
        let stored = match value {
            Value::Absent => return,
            Value::Integer(integer) => Stored::Integer(integer),
            Value::Json(json) => {
                let start = self.json.len() as u32;
                self.json.extend_from_slice(json);
                Stored::Json(start..self.json.len() as u32)
            }
        };
        self.record(board).known[field as usize] = stored;
    }

    pub(crate) fn remove(&mut self, field: Field) {
        self.records.iter_mut().for_each(|record| record.known[field as usize] = Stored::Absent);
    }

    pub(crate) fn set_outcome(&mut self, board: usize, outcome: Outcome) {
        self.set(board, Field::Answer, Value::Integer(outcome.answer.into()));
        self.set(board, Field::Rounds, Value::Integer(outcome.rounds.into()));
    }

    /// A board's other fields, each as `,"name":value`.
    #[inline(always)]
    pub(super) fn others(&self, board: usize) -> &[u8] {
        self.records
            .get(board)
            .map_or(&[], |record| &self.others[record.others.start as usize..record.others.end as usize])
    }

    /// Adds a field to the last board. Both `key` and `value` are JSON.
    pub(super) fn push_other(&mut self, board: usize, key: &[u8], value: &[u8]) {
        let start = self.others.len() as u32;
        for part in [b",", key, b":", value] {
            self.others.extend_from_slice(part);
        }
        let end = self.others.len() as u32;
        let others = &mut self.record(board).others;
        *others = if Range::is_empty(others) { start..end } else { others.start..end };
    }

    #[inline(always)]
    fn record(&mut self, board: usize) -> &mut Record {
        if self.records.len() <= board {
            self.records.resize_with(board + 1, Record::default);
        }
        &mut self.records[board]
    }
}
