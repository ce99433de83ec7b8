//! Chains of pieces, each with a hole under the one before. A link needs only one more row:
//!
//! ```text
//! . 1 . . .
//! 2 1 1 1 .
//! 2 2 2 3 .
//! . 3 3 3 .
//! ```

use super::MOSTLY_REMOVABLE;
use super::floor::{Floor, roomy};
use crate::blocks::sketch::{Placed, Shape, Sketch};
use crate::draw::{Dice, Span};

/// Draws a chain of `links` pieces, and others around it that are in the way of none of them.
/// Where `pieces` asks for a board too crowded to throw pieces at, the count wins over the chain.
pub(super) fn draw(side: usize, pieces: Span, links: usize, dice: &mut Dice, sketch: &mut Sketch) {
    let mut floor = Floor::new(side, sketch);
    if pieces.high() == 0 {
        return;
    }
    let (mut last, mut bottom) = (None, 0);
    for links_left in (1..=links).rev() {
        let spare_rows = side - 1 - bottom - links_left;
        bottom += 1 + dice.below(2 * spare_rows / (links_left + 1) + 1);
        last = add_link(&mut floor, last, bottom, dice);
        if last.is_none() {
            break;
        }
    }
    floor.keep_holes_open();
    let chain = floor.pieces.len();
    let count = dice.within(pieces.at_least(chain).up_to(chain + roomy(side) / 4));
    floor.throw(count, &MOSTLY_REMOVABLE, dice);
    if floor.pieces.len() < pieces.low() {
        // Removable pieces may lie anywhere: they delay the chain, but never stop it.
        floor.keep_first(chain);
        floor.fill(pieces.low().into(), &Shape::REMOVABLE, dice);
    }
}

/// Places a removable piece that ends in row `bottom` and waits for `last`.
fn add_link(floor: &mut Floor<'_>, last: Option<Placed>, bottom: usize, dice: &mut Dice) -> Option<Placed> {
    /// The boxes that overlap a run of three columns start in this many.
    const OFFSETS: usize = 5;
    const CHOICES: usize = Shape::REMOVABLE.len() * OFFSETS;
    let around = last.map_or_else(|| dice.below(floor.side - 1), Placed::col);
    // A stride that shares no factor with the choices visits each of them.
    let (first, stride) = (dice.below(CHOICES), dice.pick(&[3, 7, 11, 18]));
    (0..CHOICES).map(|step| (first + step * stride) % CHOICES).find_map(|choice| {
        let shape = Shape::REMOVABLE[choice / OFFSETS];
        let (row, col) =
            ((bottom + 1).checked_sub(shape.outline().height)?, (around + choice % OFFSETS).checked_sub(2)?);
        let piece = floor.at(shape, row, col)?;
        let waits = last.is_none_or(|last| piece.holes()[0] & last.cols() != 0);
        (waits && floor.place(piece)).then_some(piece)
    })
}
