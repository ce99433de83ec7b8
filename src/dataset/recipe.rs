//! Everything that decides a dataset's boards.

use std::fmt;
use std::path::PathBuf;

use super::{Profile, Span};
use crate::{Blocks, Friends, Outcome, Puzzle};

/// Which boards to generate.
///
/// Board `i` depends only on the recipe and on `i`: not on the count, the threads, the back end, the
/// machine or the release. Sizes default to the official constraints.
///
/// It displays as the options of `bitfall gen` that give the same boards, but for `--exclude`.
///
/// ```
/// use bitfall::Blocks;
/// use bitfall::dataset::{Profile, Recipe};
///
/// let recipe = Recipe::<Blocks>::new().profile(Profile::Deep).side(20..=50).seed(7).count(1000);
/// assert_eq!(recipe.to_string(), "blocks --side 20..50 --profile deep --count 1000 --seed 7");
/// ```
#[derive(Clone, Debug)]
pub struct Recipe<P: Puzzle> {
    pub(super) sizes: P::Sizes,
    pub(super) profile: Profile,
    pub(super) seed: u64,
    pub(super) count: Option<u64>,
    pub(super) filter: Filter,
    pub(super) is_unique: bool,
    pub(super) excluded: Vec<PathBuf>,
    pub(super) is_minimal: bool,
}

/// The outcomes to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Filter {
    pub(super) answer: Option<Span>,
    pub(super) rounds: Option<Span>,
}

impl Filter {
    #[inline]
    pub(super) fn keeps(self, outcome: Outcome) -> bool {
        self.answer.is_none_or(|span| span.contains(outcome.answer.into()))
            && self.rounds.is_none_or(|span| span.contains(outcome.rounds.into()))
    }
}

impl<P: Puzzle> Default for Recipe<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Puzzle> Recipe<P> {
    /// Ten boards of the [mixed](Profile::Mixed) profile, from seed 0.
    #[must_use]
    pub fn new() -> Self {
        Self {
            sizes: P::Sizes::default(),
            profile: Profile::default(),
            seed: 0,
            count: None,
            filter: Filter::default(),
            is_unique: false,
            excluded: Vec::new(),
            is_minimal: false,
        }
    }

    /// Draws this kind of board.
    #[must_use]
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Draws from this seed. Different seeds are independent, however close.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes this many boards. For [`Profile::Exhaustive`] it is a limit, and by default there is none.
    #[must_use]
    pub fn count(self, count: u64) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Keeps only boards with such an answer. A random profile draws the others again.
    #[must_use]
    pub fn answer(self, answer: impl Into<Span>) -> Self {
        Self { filter: Filter { answer: Some(answer.into()), ..self.filter }, ..self }
    }

    /// Keeps only boards with so many rounds. A random profile draws the others again.
    #[must_use]
    pub fn rounds(self, rounds: impl Into<Span>) -> Self {
        Self { filter: Filter { rounds: Some(rounds.into()), ..self.filter }, ..self }
    }

    /// Draws a board again if it repeats an earlier one. This takes memory for every board.
    #[must_use]
    pub fn unique(self) -> Self {
        Self { is_unique: true, ..self }
    }

    /// Keeps out the boards of a file, in any format. This takes memory for each of them.
    #[must_use]
    pub fn exclude(mut self, path: impl Into<PathBuf>) -> Self {
        self.excluded.push(path.into());
        self
    }

    /// Makes a smallest suite of small boards that catches every [`Pitfall`](crate::Pitfall), in
    /// place of a profile and a count.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self { is_minimal: true, ..self }
    }
}

impl Recipe<Friends> {
    /// The number of rows, 2 to 30 by default.
    #[must_use]
    pub fn rows(mut self, rows: impl Into<Span>) -> Self {
        self.sizes.rows = rows.into();
        self
    }

    /// The number of columns, 2 to 30 by default.
    #[must_use]
    pub fn cols(mut self, cols: impl Into<Span>) -> Self {
        self.sizes.cols = cols.into();
        self
    }

    /// The size of a board's alphabet, not all of which need appear: 2 to 26 by default, and 2 for
    /// [`Profile::Exhaustive`].
    #[must_use]
    pub fn tiles(mut self, tiles: impl Into<Span>) -> Self {
        self.sizes.tiles = Some(tiles.into());
        self
    }
}

impl Recipe<Blocks> {
    /// The number of rows and of columns, 4 to 50 by default.
    #[must_use]
    pub fn side(mut self, side: impl Into<Span>) -> Self {
        self.sizes.side = side.into();
        self
    }

    /// The exact number of pieces. A range is cut to what fits on each board. The default is 1 to
    /// 200; [`Profile::Edge`] and [`Profile::Exhaustive`] then include the empty board too.
    #[must_use]
    pub fn pieces(mut self, pieces: impl Into<Span>) -> Self {
        self.sizes.pieces = Some(pieces.into());
        self
    }
}

impl<P: Puzzle> fmt::Display for Recipe<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", P::KIND, self.sizes)?;
        if self.is_minimal {
            f.write_str(" --minimal")?;
        } else {
            write!(f, " --profile {}", self.profile)?;
            self.count.map_or(Ok(()), |count| write!(f, " --count {count}"))?;
        }
        write!(f, " --seed {}", self.seed)?;
        self.filter.answer.map_or(Ok(()), |span| write!(f, " --answer {span}"))?;
        self.filter.rounds.map_or(Ok(()), |span| write!(f, " --rounds {span}"))?;
        if self.is_unique { f.write_str(" --unique") } else { Ok(()) }
    }
}
