//! What a stress test does differently for each puzzle.

use super::bounds::Bounds;
use super::course::{Leg, Pick};
use crate::dataset::{Profile, Recipe, Span};
use crate::{Blocks, Board, Friends, Puzzle, blocks, friends};

pub(super) trait Arena: Puzzle {
    /// A change that may make a board simpler.
    type Step: Copy;

    fn recipe(bounds: &Bounds) -> Recipe<Self>;

    /// The default boards. Small ones find most bugs and cost a solution least, so they come first
    /// and are the many; each kind of large one is there for the bugs that only it can show.
    fn tour(bounds: &Bounds) -> Vec<Leg>;

    /// The steps to try on a board, the boldest first.
    fn steps(board: &Board<Self>) -> Vec<Self::Step>;

    /// The rows after a step. They need not make a valid board, or a simpler one.
    fn take(step: Self::Step, board: &Board<Self>) -> Vec<Vec<u8>>;
}

impl Arena for Friends {
    type Step = friends::shrink::Step;

    fn recipe(bounds: &Bounds) -> Recipe<Self> {
        bounds
            .variety
            .into_iter()
            .fold(Recipe::<Self>::new().rows(bounds.rows).cols(bounds.cols), Recipe::tiles)
    }

    fn tour(bounds: &Bounds) -> Vec<Leg> {
        let mut legs = vec![
            Leg::new(36, Profile::Pitfalls, bounds.up_to(3)),
            Leg::new(72, Profile::Pitfalls, bounds.up_to(5)),
            Leg::new(148, Profile::Pitfalls, bounds.up_to(7)),
            Leg::new(1000, Profile::Edge, bounds.up_to(6)),
            Leg::new(4000, Profile::Mixed, bounds.up_to(8)).picking(Pick::EveryLabel),
            Leg::new(2000, Profile::Edge, bounds.clone()),
            Leg::new(1500, Profile::Deep, bounds.up_to(12)).picking(Pick::EveryLabel),
            Leg::new(8, Profile::Deep, bounds.largest()).picking(Pick::Longest),
        ];
        let tiles = bounds.variety.unwrap_or(Span::new(2, 26));
        for size in bounds.each_size() {
            // Few letters make many squares.
            legs.push(Leg::new(
                3,
                Profile::Uniform,
                Bounds { variety: Some(tiles.up_to(3)), ..size.clone() },
            ));
            legs.push(Leg::new(3, Profile::Edge, size));
        }
        legs.push(Leg::new(400, Profile::Mixed, bounds.largest()).picking(Pick::EveryLabel));
        legs
    }

    fn steps(board: &Board<Self>) -> Vec<Self::Step> {
        friends::shrink::steps(board)
    }

    fn take(step: Self::Step, board: &Board<Self>) -> Vec<Vec<u8>> {
        step.take(board)
    }
}

impl Arena for Blocks {
    type Step = blocks::shrink::Step;

    fn recipe(bounds: &Bounds) -> Recipe<Self> {
        bounds.variety.into_iter().fold(Recipe::<Self>::new().side(bounds.rows), Recipe::pieces)
    }

    fn tour(bounds: &Bounds) -> Vec<Leg> {
        let mut legs = vec![
            Leg::new(72, Profile::Pitfalls, bounds.up_to(4)),
            Leg::new(184, Profile::Pitfalls, bounds.up_to(6)),
            Leg::new(1000, Profile::Edge, bounds.up_to(6)),
            Leg::new(4000, Profile::Mixed, bounds.up_to(8)).picking(Pick::EveryLabel),
            Leg::new(3600, Profile::Pitfalls, bounds.up_to(9)),
            Leg::new(400, Profile::Edge, bounds.largest()),
            Leg::new(1000, Profile::Deep, bounds.up_to(14)).picking(Pick::EveryLabel),
            Leg::new(8, Profile::Deep, bounds.largest()).picking(Pick::Longest),
        ];
        for size in bounds.each_size() {
            legs.push(Leg::new(4, Profile::Mixed, size.clone()));
            legs.push(Leg::new(4, Profile::Edge, size));
        }
        legs
    }

    fn steps(board: &Board<Self>) -> Vec<Self::Step> {
        blocks::shrink::steps(board)
    }

    fn take(step: Self::Step, board: &Board<Self>) -> Vec<Vec<u8>> {
        step.take(board)
    }
}
