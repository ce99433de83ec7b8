//! One of several equal parts of a job.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// Part `I` of `N`, counted from 1. Parts 1 to `N` in order make up the whole job.
///
/// ```
/// use bitfall::{Job, Shard};
///
/// let half = |shard: &str| Ok::<_, Box<dyn std::error::Error>>(Job::new().shard(shard.parse()?).answers("data/blocks.txt")?);
/// assert_eq!([half("1/2")?, half("2/2")?].concat(), Job::new().answers("data/blocks.txt")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

/// Why text is no [`Shard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected I/N, such as 3/8, with I from 1 to N and N up to {}", Shard::MAX_COUNT)]
#[non_exhaustive]
pub struct ShardError;

/// Why a job cannot be divided, and what to do instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Undivided {
    /// The input is a pipe, or is compressed or in UTF-16.
    #[error(
        "it can only be read from its start, as it is a pipe, or is compressed or in UTF-16; convert it to a .bfb or .jsonl file first"
    )]
    Stream,
    /// The input's records cannot be found from its middle.
    #[error(
        "its boards are pasted lists or a JSON array, which can only be found from its start; convert it to a .bfb or .jsonl file first"
    )]
    Pasted,
    /// The input starts with the number of its boards.
    #[error("no shard could check the count on its first line; convert it to a .bfb or .jsonl file first")]
    Counted,
    /// Claims are matched to boards by their order.
    #[error(
        "its claims are in order in another file, and a shard does not know its first board's number; give the claims ids, or put them in the boards' file"
    )]
    OrderedClaims,
    /// Whether a board is a repeat depends on all boards before it.
    #[error(
        "whether a board is a repeat depends on all those before it; leave out --unique, or run the job as one part"
    )]
    Unique,
    /// A stress test is to run for a time.
    #[error("its number of cases is not known beforehand; give --cases in place of --time")]
    Timed,
    /// Which boards are written depends on all of them.
    #[error("which boards it writes depends on all of them; run the job as one part")]
    Chosen,
}

impl Shard {
    /// The most parts of a job.
    pub const MAX_COUNT: u32 = 99_999;

    /// The only part of a job that is not divided.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// A part with nothing in it. Running it shows whether a job can be divided.
    pub(crate) const EMPTY: Self = Self { number: 0, count: 2 };

    /// Part `number` of `count`.
    ///
    /// # Errors
    ///
    /// Unless `1 <= number <= count <= MAX_COUNT`.
    pub fn new(number: u32, count: u32) -> Result<Self, ShardError> {
        ((1..=count).contains(&number) && count <= Self::MAX_COUNT)
            .then_some(Self { number, count })
            .ok_or(ShardError)
    }

    pub(crate) fn nth(number: u32, count: u32) -> Self {
        Self::new(number, count).expect("the number of parts has been checked")
    }

    /// `I`.
    #[must_use]
    pub fn number(self) -> u32 {
        self.number
    }

    /// `N`.
    #[must_use]
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its share of `len` items.
    pub(crate) fn range(self, len: u64) -> Range<u64> {
        let end_of = |number: u32| (u128::from(len) * u128::from(number) / u128::from(self.count)) as u64;
        end_of(self.number.saturating_sub(1))..end_of(self.number)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let number = |text: &str| text.trim().parse().map_err(|_| ShardError);
        let (first, second) = text.split_once('/').ok_or(ShardError)?;
        Self::new(number(first)?, number(second)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
