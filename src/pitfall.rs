//! Known mistakes, as small variations on the rules.

use std::fmt;

use crate::grid::Grid;
use crate::{Board, Puzzle};

/// A mistake that solutions make.
///
/// ```
/// use bitfall::{Board, Friends};
///
/// let board: Board<Friends> = "XX/XX".parse()?;
/// let (pitfall, answer) = board.mistaken_answers().next().unwrap();
/// assert_eq!((pitfall.name, answer), ("tile-as-empty-marker", Some(0)));
/// # Ok::<(), bitfall::Cause>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pitfall {
    /// A name for programs, which stays the same in every release.
    pub name: &'static str,
    /// A sentence on what to check in a solution.
    pub advice: &'static str,
}

impl Pitfall {
    /// Every known mistake in one puzzle.
    #[must_use]
    pub fn all<P: Puzzle>() -> &'static [Self] {
        P::PITFALLS
    }
}

impl fmt::Display for Pitfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl<P: Puzzle> Board<P> {
    /// What a solution with each [`Pitfall`] would answer. `None` stands for a crash or an endless loop.
    pub fn mistaken_answers(&self) -> impl Iterator<Item = (Pitfall, Option<u16>)> + use<P> {
        let sketch = P::sketch(self.grid());
        P::PITFALLS.iter().enumerate().map(move |(index, &pitfall)| (pitfall, P::play(&sketch, Some(index))))
    }
}

/// A puzzle's pitfalls. Like [`Rules`](crate::puzzle::Rules), it cannot be named outside the crate.
pub trait Mistakes {
    /// The `pitfalls` profile takes these in turn, so their number and order are part of every seed.
    const PITFALLS: &'static [Pitfall];

    /// A board in a form that is quick to change and to play.
    type Sketch;

    /// The sketch of a valid board.
    fn sketch(grid: Grid<'_>) -> Self::Sketch;

    /// The answer of a solution with the pitfall of this index, or with none. `None` if it gives no answer.
    fn play(sketch: &Self::Sketch, pitfall: Option<usize>) -> Option<u16>;
}

/// Declares a puzzle's `Mistake` enum and its `PITFALLS` from one table, so that they cannot drift apart.
macro_rules! catalogue {
    ($($mistake:ident, $name:literal, $advice:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Mistake {
            $($mistake),*
        }

        impl Mistake {
            pub(super) const ALL: &[Self] = &[$(Self::$mistake),*];
        }

        const PITFALLS: &[$crate::Pitfall] = &[$($crate::Pitfall { name: $name, advice: $advice }),*];
    };
}
pub(crate) use catalogue;
