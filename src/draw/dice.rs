//! Random choices that are the same on every machine.

use fearless_simd::Level;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

use super::Span;

/// 2^64 over the golden ratio: its multiples are spread evenly.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// A bijection in which every bit of the result depends on every bit of `word` (Stafford's mix 13).
#[inline(always)]
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

/// A user's seed, hashed so that neighbouring seeds have nothing in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed([u64; 2]);

impl Seed {
    pub(crate) fn new(seed: u64) -> Self {
        let first = mix(seed.wrapping_add(GOLDEN));
        Self([first, mix(first.wrapping_add(GOLDEN))])
    }

    /// The dice of one attempt at one board.
    #[inline(always)]
    pub(crate) fn dice(self, index: u64, attempt: u32, level: Level) -> Dice {
        let of_board = mix(index.wrapping_add(self.0[0]));
        let of_attempt = mix(of_board ^ self.0[1].wrapping_add(GOLDEN.wrapping_mul(attempt.into())));
        let state = u128::from(of_attempt) << 64 | u128::from(of_board ^ of_attempt.rotate_left(32));
        Dice { stream: Pcg64Mcg::new(state), level }
    }
}

/// One board's stream of random choices.
#[derive(Clone, Debug)]
pub struct Dice {
    stream: Pcg64Mcg,
    /// Lets code that is not generic [dispatch](crate::simd::dispatch) to make [`Noise`](super::Noise).
    pub(crate) level: Level,
}

/// One random word, spent on several small choices. The product of their bounds should stay far below 2^64.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Roll(u64);

impl Roll {
    /// Reads the word as a fraction: its product with `bound` is the choice, and then a new fraction.
    #[inline(always)]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let product = u128::from(self.0) * bound as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }

    #[inline(always)]
    fn choose<T>(mut self, items: &mut [T], count: usize) {
        for front in 0..count {
            items.swap(front, front + self.below(items.len() - front));
        }
    }

    #[inline(always)]
    pub(crate) fn within(&mut self, span: Span) -> usize {
        span.low() + self.below(span.high() - span.low() + 1)
    }
}

impl Dice {
    #[inline(always)]
    pub(crate) fn word(&mut self) -> u64 {
        self.stream.next_u64()
    }

    #[inline(always)]
    pub(crate) fn roll(&mut self) -> Roll {
        Roll(self.word())
    }

    #[inline(always)]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.roll().below(bound)
    }

    #[inline(always)]
    pub(crate) fn within(&mut self, span: Span) -> usize {
        self.roll().within(span)
    }

    pub(crate) fn one_in(&mut self, bound: usize) -> bool {
        self.below(bound) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// An end of the span or, one time in four, the number next to it.
    pub(crate) fn extreme(&mut self, span: Span) -> usize {
        let inward = usize::from(self.one_in(4) && span.low() < span.high());
        self.pick(&[span.low() + inward, span.high() - inward])
    }

    /// Moves `count` random items to the front, in random order. There may be 1,024 items at most.
    #[inline(always)]
    pub(crate) fn choose<T>(&mut self, items: &mut [T], count: usize) {
        const PER_ROLL: usize = 5;
        let whole = count - count % PER_ROLL;
        for first in (0..whole).step_by(PER_ROLL) {
            self.roll().choose(&mut items[first..], PER_ROLL);
        }
        self.roll().choose(&mut items[whole..], count - whole);
    }
}
