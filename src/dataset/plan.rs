//! A recipe that has been checked.

use super::recipe::Filter;
use super::{Profile, Recipe, SizeError, Span};
use crate::draw::Seed;
use crate::{Pitfall, Puzzle};

const DEFAULT_COUNT: u64 = 10;

/// The most boards that `exhaustive` goes through. A thousand cores would need hours for them.
const MAX_LISTED: u64 = 1 << 50;

/// Why a [`Recipe`] cannot be followed.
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

/// How to get from an index to a board.
pub(super) struct Plan<P: Puzzle> {
    pub(super) sizes: P::Sizes,
    pub(super) profile: Profile,
    pub(super) seed: Seed,
    pub(super) filter: Filter,
    /// For the exhaustive profile.
    pub(super) census: Option<P::Census>,
    /// The indices to go through.
    pub(super) len: u64,
    /// The most boards to keep.
    pub(super) count: u64,
    /// Whether boards can be rejected, so that they must be chosen before they are written.
    pub(super) is_sifted: bool,
}

impl<P: Puzzle> Plan<P> {
    pub(super) fn new(recipe: &Recipe<P>) -> Result<Self, RecipeError> {
        let Recipe { filter, profile, count, .. } = *recipe;
        let sizes = P::fit(&recipe.sizes)?;
        let (sizes, profile) =
            if recipe.is_minimal { (P::smallest(&sizes), Profile::Pitfalls) } else { (sizes, profile) };
        let (_, most) = P::limits(&sizes);
        for (field, wanted, most) in
            [("answer", filter.answer, most.answer), ("rounds", filter.rounds, most.rounds)]
        {
            if let Some(wanted) = wanted.filter(|wanted| wanted.low() > wanted.high().min(most.into())) {
                return Err(RecipeError::OutOfReach { field, wanted, most });
            }
        }
        let is_filtered = filter != Filter::default() || !recipe.excluded.is_empty();
        let (census, len, is_sifted) = if profile == Profile::Exhaustive {
            let (census, listed) = P::census(&sizes).map_err(too_many)?;
            let len = count.filter(|_| !is_filtered).map_or(listed, |count| count.min(listed));
            if len > MAX_LISTED {
                return Err(too_many(Some((listed as f64).log10())));
            }
            (Some(census), len, is_filtered)
        } else {
            (None, count.unwrap_or(DEFAULT_COUNT), is_filtered || recipe.is_unique)
        };
        let count = count.map_or(len, |count| count.min(len));
        Ok(Self { sizes, profile, seed: Seed::new(recipe.seed), filter, census, len, count, is_sifted })
    }

    /// Whether exactly [`Plan::count`] boards come of it.
    pub(super) fn is_exact(&self) -> bool {
        self.census.is_none() || !self.is_sifted
    }

    /// How often a board is drawn before the request counts as impossible: seconds of work at most.
    /// Raising it changes no board.
    pub(super) fn max_attempts(&self) -> u32 {
        match self.profile {
            Profile::Uniform | Profile::Mixed | Profile::Edge => 500_000,
            Profile::Deep | Profile::Pitfalls => 100_000,
            Profile::Exhaustive => 1,
        }
    }
}

fn too_many(magnitude: Option<f64>) -> RecipeError {
    let about = |log: f64| format!("about {:.1}e{}", 10_f64.powf(log.fract()), log.trunc());
    RecipeError::TooMany { boards: magnitude.map_or_else(|| "too many to count".into(), about) }
}

impl<P: Puzzle> Recipe<P> {
    /// Checks the recipe, and tells how many boards it goes through: its count or, for
    /// [`Profile::Exhaustive`], the boards there are before any is filtered out.
    ///
    /// # Errors
    ///
    /// If it is plain without drawing a board that the recipe cannot be followed.
    ///
    /// ```
    /// use bitfall::Friends;
    /// use bitfall::dataset::{Profile, Recipe};
    ///
    /// let every = Recipe::<Friends>::new().profile(Profile::Exhaustive);
    /// assert_eq!(every.clone().rows(3).cols(3).check(), Ok(512));
    /// assert!(every.rows(30).cols(30).check().is_err());
    /// ```
    pub fn check(&self) -> Result<u64, RecipeError> {
        Plan::new(self).map(|plan| plan.len)
    }
}
