//! A table's columns and their types, which its first records fix.

use std::borrow::Cow;

use super::Table;
use crate::PuzzleKind;
use crate::format::fields::{Field, Value};
use crate::format::jsonl::unquote;

/// The columns of a CSV or Parquet file.
#[derive(Debug)]
pub(crate) struct Schema {
    pub(in crate::format) puzzle: PuzzleKind,
    pub(in crate::format) headings: Vec<Heading>,
}

#[derive(Debug)]
pub(in crate::format) enum Heading {
    Rows,
    Cols,
    Board,
    Field(String, Kind),
}

impl Heading {
    pub(in crate::format) fn name(&self) -> &str {
        match self {
            Self::Rows => "m",
            Self::Cols => "n",
            Self::Board => "board",
            Self::Field(name, _) => name,
        }
    }
}

impl Schema {
    /// The columns that hold these records, in the order of JSON Lines.
    pub(crate) fn of(table: &Table, puzzle: PuzzleKind) -> Self {
        let mut headings: Vec<_> = match puzzle {
            PuzzleKind::Friends => vec![Heading::Rows, Heading::Cols, Heading::Board],
            PuzzleKind::Blocks => vec![Heading::Board],
        };
        let names = table.columns.iter().map(|column| &column.name);
        headings.extend(names.map(|name| Heading::Field(name.clone(), Kind::of(table, name))));
        let order = [Field::Id.name(), "m", "n", "board", Field::Answer.name(), Field::Rounds.name()];
        headings.sort_by_key(|heading| order.iter().take_while(|&&name| name != heading.name()).count());
        Self { puzzle, headings }
    }

    /// The columns of a file without records.
    pub(crate) fn bare() -> Self {
        Self { puzzle: PuzzleKind::Friends, headings: vec![Heading::Board] }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.headings.iter().any(|heading| heading.name() == name)
    }
}

/// The type of a field's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Kind {
    Integer,
    Float,
    Boolean,
    Text,
    /// Holds any value.
    Json,
}

/// A value in a column of some [`Kind`].
#[derive(Debug, PartialEq)]
pub(in crate::format) enum Scalar<'a> {
    Null,
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Text(Cow<'a, str>),
}

impl Kind {
    /// The narrowest type that holds all of a column. Nulls alone say nothing of what may follow.
    fn of(table: &Table, name: &str) -> Self {
        let values = || table.values(name).filter(|&value| !is_null(value));
        // The ids 1.1 and 1.10 would be one float.
        let suits = |kind: &Self| *kind != Self::Float || name != Field::Id.name();
        let holds_all = |kind: &Self| suits(kind) && values().all(|value| kind.read(value).is_some());
        let narrowest = [Self::Integer, Self::Float, Self::Boolean, Self::Text].into_iter().find(holds_all);
        narrowest.filter(|_| values().next().is_some()).unwrap_or(Self::Json)
    }

    /// The value as this type, if it is one.
    #[inline]
    pub(in crate::format) fn read(self, value: Value<'_>) -> Option<Scalar<'_>> {
        let json = match (self, value) {
            _ if is_null(value) => return Some(Scalar::Null),
            (Self::Integer, Value::Integer(integer)) => return integer.try_into().ok().map(Scalar::Integer),
            (_, Value::Integer(integer)) => Cow::Owned(integer.to_string()),
            (Self::Text, Value::Json(json)) => return unquote(json).map(Scalar::Text),
            (_, Value::Json(json)) => String::from_utf8_lossy(json),
            (_, Value::Absent) => return None,
        };
        match self {
            Self::Integer => json.parse().ok().map(Scalar::Integer),
            Self::Float => float(&json).map(Scalar::Float),
            Self::Boolean => json.parse().ok().map(Scalar::Boolean),
            Self::Text => None,
            Self::Json => Some(Scalar::Text(json)),
        }
    }
}

#[inline]
fn is_null(value: Value<'_>) -> bool {
    matches!(value, Value::Absent | Value::Json(b"null"))
}

/// A number, unless it is too large for a float, or an integer that a float might round.
fn float(json: &str) -> Option<f64> {
    let limit =
        if json.contains(['.', 'e', 'E']) { f64::INFINITY } else { (1_u64 << f64::MANTISSA_DIGITS) as f64 };
    json.parse().ok().filter(|number: &f64| number.abs() < limit)
}
