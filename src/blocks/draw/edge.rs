//! Boards at the extremes of size, crowding, shapes and ids.

use super::floor::{Floor, roomy};
use super::ids::Numbering;
use super::{MOSTLY_REMOVABLE, Sizes, deep};
use crate::blocks::sketch::{Shape, Sketch};
use crate::draw::{Dice, Span};

pub(super) fn draw(sizes: &Sizes, dice: &mut Dice, sketch: &mut Sketch) {
    let side = dice.extreme(sizes.side);
    let allowed = sizes.pieces(side, 0);
    let most_thrown = allowed.up_to(roomy(side));
    let mut floor = Floor::new(side, sketch);
    match dice.below(8) {
        // The fewest pieces or the most, from an empty board to a full one.
        0 | 1 => floor.fill(dice.extreme(allowed).into(), &Shape::ALL, dice),
        2 => floor.fill(most_thrown, &Shape::REMOVABLE, dice),
        3 if dice.one_in(3) => floor.fill(most_thrown, &Shape::STUCK, dice),
        3 => floor.fill(most_thrown, &[dice.pick(&MOSTLY_REMOVABLE)], dice),
        4..7 => {
            let count = dice.within(allowed.at_least(1).up_to(8));
            hug_the_walls(&mut floor, count, dice);
            floor.fill(Span::new(allowed.low(), count), &MOSTLY_REMOVABLE, dice);
        }
        _ => deep::draw(side, allowed, allowed.high().min(side - 1), dice, sketch),
    }
    dice.pick(&Numbering::ALL).apply(dice, sketch);
}

/// Places up to `count` pieces in the corners and along the walls.
fn hug_the_walls(floor: &mut Floor<'_>, count: usize, dice: &mut Dice) {
    for _ in 0..count.min(8) {
        let shape = dice.pick(&MOSTLY_REMOVABLE);
        let mut place = [shape.outline().height, shape.outline().width].map(|len| floor.side - len);
        let along = dice.below(4);
        for (axis, last) in place.iter_mut().enumerate() {
            *last = if axis == along { dice.below(*last + 1) } else { dice.pick(&[0, *last]) };
        }
        floor.at(shape, place[0], place[1]).map(|piece| floor.place(piece));
    }
}
