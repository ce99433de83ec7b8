//! Ids, and the compact form in which a join holds them.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

use crate::format::fields::Value;
use crate::format::jsonl::unquoted;

/// An id in the one form that all its spellings share: `7`, `7.0`, `"7"` and `"7.0"` are the same.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Id<'a> {
    Integer(u64),
    Text(Cow<'a, str>),
}

impl<'a> Id<'a> {
    pub(super) fn of(value: Value<'a>) -> Option<Self> {
        let text = match value {
            Value::Integer(integer) if integer < Stored::TEXT => return Some(Self::Integer(integer)),
            Value::Integer(integer) => integer.to_string().into(),
            Value::Json(json) if value.is_given() => {
                let json = str::from_utf8(json).ok()?;
                let whole = json.trim_matches('"').strip_suffix(".0");
                whole
                    .filter(|whole| is_natural(whole.strip_prefix('-').unwrap_or(whole)))
                    .map_or_else(|| unquoted(json), Cow::from)
            }
            _ => return None,
        };
        Some(match Value::from_json(text.as_bytes()) {
            Value::Integer(integer) if integer < Stored::TEXT && is_natural(&text) => Self::Integer(integer),
            _ => Self::Text(text),
        })
    }

    /// Its value, if it could be a place in a table.
    pub(super) fn number(&self) -> Option<usize> {
        if let Self::Integer(integer) = *self { integer.try_into().ok() } else { None }
    }

    pub(super) fn hash(&self) -> u64 {
        match self {
            Self::Integer(integer) => xxh3_64(&integer.to_le_bytes()),
            Self::Text(text) => xxh3_64(text.as_bytes()),
        }
    }
}

/// Whether text is digits as JSON writes them, which `07` is not.
fn is_natural(text: &str) -> bool {
    matches!(text.as_bytes(), b"0" | [b'1'..=b'9', ..]) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// An integer or, from [`Stored::TEXT`] on, the number of a piece of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stored(pub(super) u64);

impl Stored {
    const TEXT: u64 = 1 << 63;
    pub(super) const ABSENT: Self = Self(u64::MAX);
}

/// Pieces of text, one after another.
#[derive(Debug, Default)]
pub(super) struct Texts {
    all: String,
    ends: Vec<usize>,
}

impl Texts {
    pub(super) fn store(&mut self, text: &str) -> Stored {
        self.all.push_str(text);
        self.ends.push(self.all.len());
        Stored(Stored::TEXT + self.ends.len() as u64 - 1)
    }

    pub(super) fn get(&self, Stored(stored): Stored) -> Option<&str> {
        let piece = usize::try_from(stored.checked_sub(Stored::TEXT)?).ok()?;
        let end = *self.ends.get(piece)?;
        Some(&self.all[piece.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    pub(super) fn id(&self, stored: Stored) -> Option<Id<'_>> {
        if stored.0 < Stored::TEXT {
            Some(Id::Integer(stored.0))
        } else {
            Some(Id::Text(self.get(stored)?.into()))
        }
    }
}
