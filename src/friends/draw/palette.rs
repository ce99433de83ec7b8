//! The letters of one board, and the grounds that can be painted with them.

use crate::draw::Dice;
use crate::friends::alphabet::LETTERS;
use crate::friends::sketch::{Column, Sketch};
use crate::grid::Size;

pub(super) const EVEN_HEIGHTS: u64 = u64::MAX / 0b11;

/// Distinct letters in random order.
pub(super) struct Palette {
    letters: [u8; LETTERS as usize],
    len: usize,
}

impl Palette {
    pub(super) fn new(len: usize, dice: &mut Dice) -> Self {
        let mut letters = *b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        dice.choose(&mut letters, len);
        Self { letters, len }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Makes `letter` the first.
    pub(super) fn lead_with(&mut self, letter: u8) {
        let place = self.letters.iter().position(|&other| other == letter);
        self.letters.swap(0, place.expect("all letters are there, in use or not"));
    }

    /// A column of one letter. After the last letter it starts over.
    #[inline]
    pub(super) fn tile(&self, index: usize) -> Column {
        Column::of(self.letters[if index < self.len { index } else { index % self.len }])
    }

    /// Fills a board at random with the first two or three letters, which gives many squares.
    pub(super) fn speckle(&self, size: Size, dice: &mut Dice, sketch: &mut Sketch) {
        let has_third = dice.below(size.cells()) >= 32;
        sketch.fill(size, |_| self.speckled(has_third, dice));
    }

    #[inline]
    pub(super) fn speckled(&self, has_third: bool, dice: &mut Dice) -> Column {
        let two = self.tile(0).with(dice.word(), self.tile(1));
        if has_third { two.with(dice.word() & dice.word(), self.tile(2)) } else { two }
    }

    /// Fills a board so that no tile matches the one above it. Given two letters, it has no
    /// square however its columns are shifted.
    pub(super) fn weave(&self, size: Size, dice: &mut Dice, sketch: &mut Sketch) {
        sketch.fill(size, |_| {
            let (first, coins) = (dice.below(self.len), dice.word());
            let tile = |offset: usize| {
                self.tile(if first + offset < self.len { first + offset } else { first + offset - self.len })
            };
            let stripes = tile(0).with(EVEN_HEIGHTS, tile(1));
            if self.len < 4 { stripes } else { stripes.with(coins, tile(2).with(EVEN_HEIGHTS, tile(3))) }
        });
    }
}
