//! A recipe that has been checked.

use std::ops::Range;

use super::recipe::Filter;
use super::{Profile, Recipe, RecipeError};
use crate::batch::share::parts_for;
use crate::draw::Seed;
use crate::strip::BATCH_LEN;
use crate::{Error, Outcome, Puzzle, Shard, Undivided};

const DEFAULT_COUNT: u64 = 10;

/// The most boards that `exhaustive` goes through. A thousand cores would need hours for them.
pub(super) const MAX_LISTED: u64 = 1 << 50;

/// About the cells in each part of a job that divides itself, were all boards of the largest size.
const PART_CELLS: u64 = 1 << 30;

/// How to get from an index to a board.
pub(crate) struct Plan<P: Puzzle> {
    pub(super) sizes: P::Sizes,
    pub(super) profile: Profile,
    pub(super) seed: Seed,
    pub(super) filter: Filter,
    /// For the exhaustive profile.
    pub(super) census: Option<P::Census>,
    /// The boards that there are to choose from, or for a random profile the count.
    listed: u64,
    /// The indices to go through.
    pub(super) len: u64,
    /// The most boards to keep.
    pub(super) count: u64,
    /// Whether boards can be rejected, so that they must be chosen before they are written.
    pub(super) is_sifted: bool,
}

impl<P: Puzzle> Plan<P> {
    pub(crate) fn new(recipe: &Recipe<P>) -> Result<Self, RecipeError> {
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
        let mut outcomes = (0..=most.answer).flat_map(|answer| {
            P::rounds_for(answer.into()).map(move |rounds| Outcome { answer, rounds: rounds as u16 })
        });
        if !outcomes.any(|outcome| filter.keeps(outcome)) {
            return Err(RecipeError::Contradiction);
        }
        let is_filtered = filter != Filter::default() || !recipe.excluded.is_empty();
        let (census, listed, len, is_sifted) = if profile == Profile::Exhaustive {
            let (census, listed) = P::census(&sizes).map_err(too_many)?;
            let len = count.filter(|_| !is_filtered).map_or(listed, |count| count.min(listed));
            if len > MAX_LISTED {
                return Err(too_many(Some((listed as f64).log10())));
            }
            (Some(census), listed, len, is_filtered)
        } else {
            let count = count.unwrap_or(DEFAULT_COUNT);
            (None, count, count, is_filtered || recipe.is_unique)
        };
        let count = count.map_or(len, |count| count.min(len));
        Ok(Self {
            sizes,
            profile,
            seed: Seed::new(recipe.seed),
            filter,
            census,
            listed,
            len,
            count,
            is_sifted,
        })
    }

    /// Refuses a job in which a board depends on boards before it.
    pub(super) fn check_divisible(&self, recipe: &Recipe<P>) -> crate::Result<()> {
        let reason =
            match (recipe.is_minimal || self.count < self.len, recipe.is_unique && self.census.is_none()) {
                (true, _) => Undivided::Chosen,
                (false, true) => Undivided::Unique,
                (false, false) => return Ok(()),
            };
        Err(Error::Undivided { what: "this dataset".into(), reason })
    }

    /// A shard's indices. A large one starts with a whole block, so that merging packed parts only
    /// copies them.
    pub(super) fn share(&self, shard: Shard) -> Range<u64> {
        let unit =
            if self.len / u64::from(shard.count()) >= 64 * BATCH_LEN as u64 { BATCH_LEN as u64 } else { 1 };
        let Range { start, end } = shard.range(self.len.div_ceil(unit));
        start * unit..end.saturating_mul(unit).min(self.len)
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
            Profile::Deep => 100_000,
            Profile::Pitfalls => 10_000,
            Profile::Exhaustive => 1,
        }
    }
}

fn too_many(magnitude: Option<f64>) -> RecipeError {
    let about = |log: f64| format!("about {:.1}e{}", 10_f64.powf(log.fract()), log.trunc());
    RecipeError::TooMany { boards: magnitude.map_or_else(|| "too many to count".into(), about) }
}

impl<P: Puzzle> Recipe<P> {
    /// Checks the recipe, and tells its count or, for [`Profile::Exhaustive`], how many boards there
    /// are of its sizes.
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
        Plan::new(self).map(|plan| plan.listed)
    }

    /// A number of [parts](crate::parts) for the job, such that an interruption loses little.
    ///
    /// # Errors
    ///
    /// [`Error::Undivided`] if a board depends on those before it, and as [`Recipe::check`].
    pub fn parts(&self) -> crate::Result<u32> {
        let plan = Plan::new(self)?;
        plan.check_divisible(self)?;
        Ok(parts_for(u128::from(plan.len) * P::limits(&plan.sizes).0.max(64) as u128, PART_CELLS))
    }
}
