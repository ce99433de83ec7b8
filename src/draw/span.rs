//! Inclusive ranges of sizes, answers and rounds.

use std::fmt;
use std::ops::{RangeFrom, RangeInclusive};
use std::str::FromStr;

/// A number, or an inclusive range of them. As text it is `7`, `2..30`, `200..` or `..5`.
///
/// ```
/// use bitfall::dataset::Span;
///
/// assert_eq!("2..30".parse(), Ok(Span::from(2..=30)));
/// assert_eq!(Span::from(200..).to_string(), "200..");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    low: usize,
    high: usize,
}

/// Why text is no [`Span`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpanError {
    /// It is neither a number nor a range.
    #[error("expected a whole number, or an inclusive range such as 2..30")]
    Malformed,
    /// The larger end comes first.
    #[error("the range is empty; give the smaller number first")]
    Backwards,
}

impl Span {
    pub(crate) const fn new(low: usize, high: usize) -> Self {
        Self { low, high }
    }

    /// The lowest number.
    #[inline(always)]
    #[must_use]
    pub fn low(self) -> usize {
        self.low
    }

    /// The highest number.
    #[inline(always)]
    #[must_use]
    pub fn high(self) -> usize {
        self.high
    }

    #[inline(always)]
    pub(crate) fn contains(self, number: usize) -> bool {
        self.iter().contains(&number)
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> RangeInclusive<usize> {
        self.low..=self.high
    }

    /// The part up to `limit`, or else just the lowest number.
    #[inline(always)]
    pub(crate) fn up_to(self, limit: usize) -> Self {
        Self { high: limit.min(self.high).max(self.low), ..self }
    }

    /// Ends an open range at `limit`, or else at its lowest number.
    pub(crate) fn closed_at(self, limit: usize) -> Self {
        if self.high == usize::MAX { self.up_to(limit) } else { self }
    }

    /// The part from `limit` on, or else just the highest number.
    pub(crate) fn at_least(self, limit: usize) -> Self {
        Self { low: limit.clamp(self.low, self.high), ..self }
    }
}

impl From<usize> for Span {
    fn from(number: usize) -> Self {
        Self::new(number, number)
    }
}

impl From<RangeInclusive<usize>> for Span {
    fn from(range: RangeInclusive<usize>) -> Self {
        Self::new(*range.start(), *range.end())
    }
}

impl From<RangeFrom<usize>> for Span {
    fn from(range: RangeFrom<usize>) -> Self {
        Self::new(range.start, usize::MAX)
    }
}

impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Self, SpanError> {
        let number = |text: &str| text.trim().parse().map_err(|_| SpanError::Malformed);
        let Some((low, high)) = text.split_once("..") else { return number(text).map(Self::from) };
        let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { number(text) };
        let span = Self::new(end(low, 0)?, end(high.strip_prefix('=').unwrap_or(high), usize::MAX)?);
        if span.low <= span.high { Ok(span) } else { Err(SpanError::Backwards) }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { low, high } if low == high => write!(f, "{low}"),
            Self { low, high: usize::MAX } => write!(f, "{low}.."),
            Self { low, high } => write!(f, "{low}..{high}"),
        }
    }
}
