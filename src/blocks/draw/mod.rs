//! Block Game boards for each [`Profile`].

mod census;
mod deep;
mod edge;
mod floor;
mod ids;
mod patchwork;

use std::fmt;
use std::ops::RangeInclusive;

use fearless_simd::Simd;

use census::Census;
use floor::{Floor, capacity, roomy};
use ids::Numbering;

use super::Blocks;
use super::pitfalls::Mistake;
use super::planes;
use super::sketch::{Shape, Sketch};
use crate::draw::{Dice, Draw, Profile, SizeError, Span, mine};
use crate::strip::Batch;
use crate::{MAX_SIDE, Outcome};

const OFFICIAL_SIDES: Span = Span::new(4, 50);

/// The boards that `pitfalls` draws for each one that it keeps, at most.
const TRIES: usize = 48;

/// Three shapes in four can go. With all 12 equally likely, few pieces do.
const MOSTLY_REMOVABLE: [Shape; 27] = {
    let (mut shapes, mut index) = ([Shape::UPWARD_T; 27], 0);
    while index < 27 {
        shapes[index] = if index < 20 { Shape::REMOVABLE[index % 5] } else { Shape::STUCK[index - 20] };
        index += 1;
    }
    shapes
};

#[derive(Clone, Debug)]
pub struct Sizes {
    pub(crate) side: Span,
    pub(crate) pieces: Option<Span>,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { side: OFFICIAL_SIDES, pieces: None }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " --side {}", self.side)?;
        self.pieces.map_or(Ok(()), |pieces| write!(f, " --pieces {pieces}"))
    }
}

impl Sizes {
    /// The numbers of pieces that fit on this side. Unless some were asked for, they start at `fewest`.
    #[inline(always)]
    fn pieces(&self, side: usize, fewest: usize) -> Span {
        let most = capacity(side);
        self.pieces.unwrap_or(Span::new(fewest.min(most), ids::OFFICIAL_MAX)).up_to(most)
    }
}

impl Draw for Blocks {
    type Sizes = Sizes;
    type Easel = Sketch;
    type Census = Vec<(Census, u64)>;

    fn fit(sizes: &Sizes) -> Result<Sizes, SizeError> {
        let sizes = Sizes {
            side: sizes.side.closed_at(OFFICIAL_SIDES.high()),
            pieces: sizes.pieces.map(|pieces| pieces.closed_at(ids::OFFICIAL_MAX)),
        };
        SizeError::check("side", sizes.side, Span::new(1, MAX_SIDE))?;
        let Some(pieces) = sizes.pieces else { return Ok(sizes) };
        SizeError::check("pieces", pieces, Span::new(0, u8::MAX.into()))?;
        let (pieces, side) = (pieces.low(), sizes.side.high());
        let smallest = sizes.side.iter().find(|&side| capacity(side) >= pieces);
        let smallest = smallest.ok_or(SizeError::TooManyPieces { pieces, side, most: capacity(side) })?;
        Ok(Sizes { side: sizes.side.at_least(smallest), ..sizes })
    }

    fn smallest(sizes: &Sizes) -> Sizes {
        Sizes { side: sizes.side.up_to(7), ..*sizes }
    }

    fn limits(sizes: &Sizes) -> (usize, Outcome) {
        let side = sizes.side.high();
        let pieces = sizes.pieces(side, 0).high();
        // A piece waits only for pieces whose bottom row is higher than its own.
        (side * side, Outcome { answer: pieces as u16, rounds: pieces.min(side - 1) as u16 })
    }

    fn rounds_for(answer: usize) -> RangeInclusive<usize> {
        usize::from(answer > 0)..=answer
    }

    #[inline(always)]
    fn draw_random<S: Simd>(
        _: S,
        sizes: &Sizes,
        profile: Profile,
        index: u64,
        dice: &mut Dice,
        sketch: &mut Sketch,
        batch: &mut Batch,
    ) {
        match profile {
            Profile::Uniform => draw_uniform(sizes, dice, sketch),
            Profile::Edge => edge::draw(sizes, dice, sketch),
            Profile::Deep => draw_deep(sizes, dice, sketch),
            Profile::Pitfalls => {
                draw_pitfall(sizes, (index % Mistake::ALL.len() as u64) as usize, dice, sketch);
            }
            Profile::Mixed | Profile::Exhaustive => draw_blend(sizes, dice, sketch),
        }
        planes::add_sketch(sketch, batch);
    }

    fn census(sizes: &Sizes) -> Result<(Self::Census, u64), Option<f64>> {
        let (mut listed, mut total) = (Vec::new(), 0_u64);
        for side in sizes.side.iter() {
            let census = Census::new(side, side, sizes.pieces(side, 0)).ok_or(None)?;
            let first = total;
            total = total.checked_add(census.len()).filter(|&total| total < u64::MAX).ok_or(None)?;
            listed.push((census, first));
        }
        Ok((listed, total))
    }

    #[inline(always)]
    fn draw_listed<S: Simd>(_: S, sides: &Self::Census, index: u64, sketch: &mut Sketch, batch: &mut Batch) {
        let (census, first) = &sides[sides.partition_point(|&(_, first)| first <= index) - 1];
        census.draw(index - first, sketch);
        sketch.pieces.iter_mut().zip(1..=u8::MAX).for_each(|(piece, id)| piece.id = id);
        planes::add_sketch(sketch, batch);
    }
}

#[inline(always)]
fn draw_uniform(sizes: &Sizes, dice: &mut Dice, sketch: &mut Sketch) {
    let mut roll = dice.roll();
    let side = roll.within(sizes.side);
    let pieces = roll.within(sizes.pieces(side, 1));
    Floor::new(side, sketch).fill(pieces.into(), &Shape::ALL, dice);
    Numbering::Scattered.apply(dice, sketch);
}

/// A board on which much can go, and much is in the way.
fn draw_lively(sizes: &Sizes, fewest: impl Fn(usize) -> usize, dice: &mut Dice, sketch: &mut Sketch) {
    let side = dice.within(sizes.side);
    let allowed = sizes.pieces(side, 1);
    let pieces = dice.within(allowed.up_to(roomy(side)).at_least(fewest(side)));
    let shapes =
        dice.pick::<&[Shape]>(&[&Shape::REMOVABLE, &MOSTLY_REMOVABLE, &MOSTLY_REMOVABLE, &MOSTLY_REMOVABLE]);
    Floor::new(side, sketch).fill(Span::new(allowed.low(), pieces), shapes, dice);
}

fn draw_deep(sizes: &Sizes, dice: &mut Dice, sketch: &mut Sketch) {
    let side = dice.within(sizes.side);
    let pieces = sizes.pieces(side, 1);
    deep::draw(side, pieces, 1 + dice.below(pieces.high().min(side - 1)), dice, sketch);
    dice.pick(&Numbering::ALL).apply(dice, sketch);
}

fn draw_blend(sizes: &Sizes, dice: &mut Dice, sketch: &mut Sketch) {
    match dice.below(32) {
        0..13 => {
            draw_lively(sizes, |_| 0, dice, sketch);
            dice.pick(&Numbering::ALL).apply(dice, sketch);
        }
        13..16 => draw_uniform(sizes, dice, sketch),
        16..19 => edge::draw(sizes, dice, sketch),
        19..31 => draw_deep(sizes, dice, sketch),
        _ => draw_pitfall(sizes, dice.below(Mistake::ALL.len()), dice, sketch),
    }
}

fn draw_pitfall(sizes: &Sizes, target: usize, dice: &mut Dice, sketch: &mut Sketch) {
    let mistake = Mistake::ALL[target];
    mine::<Blocks>(target, TRIES, sketch, |sketch| {
        draw_lively(sizes, |side| roomy(side) / 2, dice, sketch);
        sketch.sort();
        match mistake {
            Mistake::Id200OutOfRange => Numbering::Highest,
            Mistake::IdsAssumedContiguous | Mistake::IdInSignedByte => Numbering::Scattered,
            _ => dice.pick(&Numbering::ALL),
        }
        .apply(dice, sketch);
    });
}
