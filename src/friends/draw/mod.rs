//! Friends boards for each [`Profile`].

mod census;
mod codes;
mod deep;
mod edge;
mod palette;

use std::fmt;
use std::ops::RangeInclusive;

use fearless_simd::Simd;

use census::{Census, Odometer};
use codes::Codes;
use palette::Palette;

use super::Friends;
use super::alphabet::LETTERS;
use super::pitfalls::Mistake;
use super::sketch::Sketch;
use crate::draw::{Dice, Draw, Profile, SizeError, Span, mine};
use crate::grid::Size;
use crate::strip::Batch;
use crate::{MAX_SIDE, Outcome};

const OFFICIAL_SIDES: Span = Span::new(2, 30);

/// The boards that `pitfalls` draws for each one that it keeps, at most.
const TRIES: usize = 24;

#[derive(Clone, Debug)]
pub struct Sizes {
    pub(crate) rows: Span,
    pub(crate) cols: Span,
    pub(crate) tiles: Option<Span>,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { rows: OFFICIAL_SIDES, cols: OFFICIAL_SIDES, tiles: None }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " --rows {} --cols {}", self.rows, self.cols)?;
        self.tiles.map_or(Ok(()), |tiles| write!(f, " --tiles {tiles}"))
    }
}

impl Sizes {
    #[inline(always)]
    fn tiles(&self) -> Span {
        self.tiles.unwrap_or(Span::new(2, LETTERS as usize))
    }

    /// A size, and a number of letters from `tiles`.
    #[inline(always)]
    fn draw(&self, tiles: Span, dice: &mut Dice) -> (Size, usize) {
        let mut roll = dice.roll();
        (Size::from_bytes([roll.within(self.rows) as u8, roll.within(self.cols) as u8]), roll.within(tiles))
    }
}

#[derive(Debug, Default)]
pub struct Easel {
    codes: Codes,
    sketch: Sketch,
    odometer: Odometer,
}

#[derive(Clone, Copy)]
enum Style {
    Uniform(Span),
    Edge,
    Deep,
    Pitfall(usize),
}

impl Draw for Friends {
    type Sizes = Sizes;
    type Easel = Easel;
    type Census = Census;

    fn fit(sizes: &Sizes) -> Result<Sizes, SizeError> {
        let [rows, cols] = [sizes.rows, sizes.cols].map(|side| side.closed_at(OFFICIAL_SIDES.high()));
        let sizes = Sizes { rows, cols, tiles: sizes.tiles.map(|tiles| tiles.closed_at(LETTERS.into())) };
        SizeError::check("rows", sizes.rows, Span::new(1, MAX_SIDE))?;
        SizeError::check("cols", sizes.cols, Span::new(1, MAX_SIDE))?;
        SizeError::check("tiles", sizes.tiles(), Span::new(1, LETTERS.into()))?;
        Ok(sizes)
    }

    fn smallest(sizes: &Sizes) -> Sizes {
        Sizes { rows: sizes.rows.up_to(6), cols: sizes.cols.up_to(6), ..*sizes }
    }

    fn limits(sizes: &Sizes) -> (usize, Outcome) {
        let (rows, cols) = (sizes.rows.high(), sizes.cols.high());
        (rows * cols, Outcome { answer: (rows * cols) as u16, rounds: deep::round_limit(rows, cols) as u16 })
    }

    fn rounds_for(answer: usize) -> RangeInclusive<usize> {
        // A round takes a square of four, or two that overlap in six or seven.
        usize::from(answer > 0)..=if answer == 5 { 0 } else { answer / 4 }
    }

    #[inline(always)]
    fn draw_random<S: Simd>(
        simd: S,
        sizes: &Sizes,
        profile: Profile,
        index: u64,
        dice: &mut Dice,
        Easel { codes, sketch, .. }: &mut Easel,
        batch: &mut Batch,
    ) {
        let style = match profile {
            Profile::Uniform => Style::Uniform(sizes.tiles()),
            Profile::Edge => Style::Edge,
            Profile::Deep => Style::Deep,
            Profile::Pitfalls => Style::Pitfall((index % Mistake::ALL.len() as u64) as usize),
            Profile::Mixed | Profile::Exhaustive => blend(sizes.tiles(), dice),
        };
        match style {
            Style::Uniform(tiles) => {
                let (size, tiles) = sizes.draw(tiles, dice);
                return codes.add_random(simd, size, tiles, dice, batch);
            }
            Style::Edge => edge::draw(sizes, dice, sketch),
            Style::Deep => draw_deep(sizes, dice, sketch),
            Style::Pitfall(target) => draw_pitfall(sizes, target, dice, sketch),
        }
        codes.add_sketch(simd, sketch, batch);
    }

    fn census(sizes: &Sizes) -> Result<(Census, u64), Option<f64>> {
        Census::new(sizes.rows, sizes.cols, sizes.tiles.map_or(2, Span::high)).map_err(Some)
    }

    #[inline(always)]
    fn draw_listed<S: Simd>(simd: S, census: &Census, index: u64, easel: &mut Easel, batch: &mut Batch) {
        let size = easel.odometer.turn_to(census, index, &mut easel.codes);
        easel.codes.add_letters(simd, size, batch);
    }
}

/// Most of the uniform boards get the smallest alphabets, since larger ones seldom make a square.
#[inline(always)]
fn blend(tiles: Span, dice: &mut Dice) -> Style {
    match dice.below(32) {
        0..17 => Style::Uniform(tiles.up_to(tiles.low() + 1)),
        17..22 => Style::Uniform(tiles.up_to(tiles.low() + 3)),
        22 => Style::Uniform(tiles),
        23..27 => Style::Edge,
        27..31 => Style::Deep,
        _ => Style::Pitfall(dice.below(Mistake::ALL.len())),
    }
}

fn draw_deep(sizes: &Sizes, dice: &mut Dice, sketch: &mut Sketch) {
    let (size, tiles) = sizes.draw(sizes.tiles(), dice);
    let rounds = 1 + dice.below(deep::round_limit(size.rows(), size.cols()));
    deep::draw(size, &Palette::new(tiles, dice), rounds, dice, sketch);
}

fn draw_pitfall(sizes: &Sizes, target: usize, dice: &mut Dice, sketch: &mut Sketch) {
    let mistake = Mistake::ALL[target];
    // Where these sizes cannot show the mistake, one try does as well as many.
    let is_hopeless = match mistake {
        Mistake::SizesSwapped => sizes.rows == sizes.cols && sizes.rows.low() == sizes.rows.high(),
        _ => sizes.rows.high() < 2 || sizes.cols.high() < 2 || sizes.tiles().high() < 2,
    };
    mine::<Friends>(target, if is_hopeless { 1 } else { TRIES }, sketch, |sketch| {
        let (size, tiles) = sizes.draw(sizes.tiles(), dice);
        let mut palette = Palette::new(tiles, dice);
        match mistake {
            Mistake::TileAsEmptyMarker => palette.lead_with(b'X'),
            Mistake::LetterZOutOfRange => palette.lead_with(b'Z'),
            _ => {}
        }
        match mistake {
            Mistake::RoundsCapped => deep::draw(size, &palette, size.rows() + 1, dice, sketch),
            Mistake::SingleRound => deep::draw(size, &palette, 2 + dice.below(4), dice, sketch),
            _ => palette.speckle(size, dice, sketch),
        }
        if mistake == Mistake::TopRowNotCleared && size.rows() >= 5 {
            // It shows only where a square in the top rows lands on its own letter.
            let col = dice.below(size.cols() - 1);
            let top_down = |cells: u64| cells.reverse_bits() >> (MAX_SIDE - size.rows());
            sketch.paint(col..=col + 1, top_down(0b1_0011), palette.tile(0));
            sketch.paint(col..=col + 1, top_down(0b0_1100), palette.tile(1));
        }
    });
}
