//! The kinds of dataset.

use std::fmt;

/// What kind of boards to draw. Each keeps to the sizes asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Profile {
    /// A blend of the next four, with a wide spread of answers
    #[default]
    Mixed,
    /// Sizes, letters, shapes and places by plain chance
    Uniform,
    /// The extremes of every constraint
    Edge,
    /// Built backwards, so that play takes anything up to the most rounds possible
    Deep,
    /// Mined to tell the rules from each known mistake in turn
    Pitfalls,
    /// Every board of the sizes, once each and in a fixed order
    Exhaustive,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mixed => "mixed",
            Self::Uniform => "uniform",
            Self::Edge => "edge",
            Self::Deep => "deep",
            Self::Pitfalls => "pitfalls",
            Self::Exhaustive => "exhaustive",
        })
    }
}
