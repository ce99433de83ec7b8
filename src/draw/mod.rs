//! What drawing boards takes, in either puzzle.
//!
//! A seed keeps giving the same boards in every release, so each use of [`Dice`] in a puzzle's
//! `draw` module is fixed for good, down to its order. Golden hashes guard that.

mod dice;
mod noise;
mod profile;
mod span;

use std::fmt;
use std::ops::RangeInclusive;

use fearless_simd::Simd;

pub(crate) use dice::{Dice, Seed};
pub(crate) use noise::Noise;
pub use profile::Profile;
pub use span::{Span, SpanError};

use crate::Outcome;
use crate::pitfall::Mistakes;
use crate::strip::Batch;

/// A puzzle's generators. Like [`Rules`](crate::puzzle::Rules), it cannot be named outside the crate.
/// Boards are added to a batch in the form that packed files store.
pub trait Draw: Mistakes {
    /// The size options. They display as they are typed, each after a space.
    type Sizes: Clone + fmt::Debug + Default + fmt::Display + Send + Sync;
    /// A thread's working memory.
    type Easel: Default + Send;
    /// Every board of some sizes, in a fixed order.
    type Census: Send + Sync;

    /// Refuses sizes that no board has, drops the part of a range that none has, and closes an open
    /// range at the official limit.
    fn fit(sizes: &Self::Sizes) -> Result<Self::Sizes, SizeError>;

    /// The part of `sizes` in which boards can be taken in at a glance.
    fn smallest(sizes: &Self::Sizes) -> Self::Sizes;

    /// The cells of the largest board, and an answer and a number of rounds that none exceeds.
    fn limits(sizes: &Self::Sizes) -> (usize, Outcome);

    /// The numbers of rounds in which a game might come to this answer.
    fn rounds_for(answer: usize) -> RangeInclusive<usize>;

    /// Adds board `index` of a random profile.
    fn draw_random<S: Simd>(
        simd: S,
        sizes: &Self::Sizes,
        profile: Profile,
        index: u64,
        dice: &mut Dice,
        easel: &mut Self::Easel,
        batch: &mut Batch,
    );

    /// Lists the boards of these sizes and counts them. Where they are too many for that, it gives
    /// the base-10 logarithm of their number, if that is known.
    fn census(sizes: &Self::Sizes) -> Result<(Self::Census, u64), Option<f64>>;

    /// Adds board `index` of a census.
    fn draw_listed<S: Simd>(
        simd: S,
        census: &Self::Census,
        index: u64,
        easel: &mut Self::Easel,
        batch: &mut Batch,
    );
}

/// Why no board has the sizes asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum SizeError {
    /// A size is outside what bitfall handles.
    #[error("{option} must lie within {allowed}, and {given} does not")]
    OutOfRange { option: &'static str, given: Span, allowed: Span },
    /// The pieces do not fit on the largest board.
    #[error("{pieces} pieces cannot be placed on a board of side {side}, which holds at most {most}")]
    TooManyPieces { pieces: usize, side: usize, most: usize },
}

impl SizeError {
    pub(crate) fn check(option: &'static str, given: Span, allowed: Span) -> Result<(), Self> {
        if given.low() <= given.high() && allowed.contains(given.low()) && allowed.contains(given.high()) {
            return Ok(());
        }
        Err(Self::OutOfRange { option, given, allowed })
    }
}

/// Draws with `bait` until the board tells the rules from pitfall `target`, or `tries` times.
pub(crate) fn mine<P: Mistakes>(
    target: usize,
    tries: usize,
    sketch: &mut P::Sketch,
    mut bait: impl FnMut(&mut P::Sketch),
) {
    for _ in 0..tries {
        bait(sketch);
        if P::play(sketch, Some(target)) != P::play(sketch, None) {
            return;
        }
    }
}
