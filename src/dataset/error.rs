//! Why a dataset cannot be generated.

use super::plan::MAX_LISTED;
use super::{Profile, SizeError, Span};
use crate::{Format, Pitfall};

/// Why a [`Recipe`](super::Recipe) cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum RecipeError {
    /// No board has the sizes.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// A filter asks for more than the largest board can give.
    #[error("no board of these sizes has {field} {wanted}; the most is {most}")]
    OutOfReach { field: &'static str, wanted: Span, most: u16 },
    /// The rules allow no outcome that the filters keep.
    #[error("the rules allow no game with the answer and the rounds asked for")]
    Contradiction,
    /// Prompts were asked for in a format without fields for them.
    #[error("the {0} format has no place for prompts; use jsonl, csv or parquet")]
    NoPlaceForPrompts(Format),
    /// Going through every board would take for ever.
    #[error(
        "the boards of these sizes are {boards}, so going through them would never finish; the limit is {MAX_LISTED:.1e}"
    )]
    TooMany { boards: String },
    /// Every attempt at a board was filtered out, excluded or a repeat.
    #[error(
        "gave up on board {index} after {attempts} attempts: boards that {wanted} are too rare in the {profile} profile at these sizes, or there are none"
    )]
    TooRare { index: u64, attempts: u32, profile: Profile, wanted: &'static str },
    /// No board of an exhaustive list is left.
    #[error("all {boards} boards of these sizes are filtered out")]
    NoneKept { boards: u64 },
    /// A minimal suite would miss these pitfalls.
    #[error("no board was found, within these options, that catches {}", .0.iter().map(|it| it.name).collect::<Vec<_>>().join(", "))]
    Uncaught(Vec<Pitfall>),
}
