//! Placing pieces at random, without overlap.

use std::hint::{black_box, select_unpredictable};

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::patchwork;
use crate::MAX_SIDE;
use crate::blocks::sketch::{Placed, Shape, Sketch};
use crate::draw::{Dice, Noise, Span};
use crate::grid::Size;
use crate::simd::{VECTOR, dispatch, lookup32, outlined};

/// The most pieces that fit on a square board, ids aside.
#[inline(always)]
pub(super) fn capacity(side: usize) -> usize {
    if side < 3 { 0 } else { side * side / 4 }
}

/// The most pieces that random throws place quickly: they cover half of the board.
#[inline(always)]
pub(super) fn roomy(side: usize) -> usize {
    capacity(side).div_ceil(2)
}

/// The most pieces that are worth throwing for: near two thirds of the board, nearly every throw misses.
#[inline(always)]
fn crowded(side: usize) -> usize {
    (capacity(side) * 13).div_ceil(20)
}

/// The throws allowed for each piece.
const THROWS: usize = 24;

/// The moves tried for each piece of a thinned tiling.
const SHAKES: usize = 2;

/// The cells that no piece may take, by row.
struct Taken([u64; MAX_SIDE]);

impl Taken {
    #[inline(always)]
    fn is_free(&self, piece: Placed) -> bool {
        let ([top, middle, bottom], rows) = (piece.rows(), piece.row_numbers());
        self.0[rows[0]] & top | self.0[rows[1]] & middle | self.0[rows[2]] & bottom == 0
    }

    /// Takes a piece's cells, or frees them again.
    #[inline(always)]
    fn toggle(&mut self, piece: Placed) {
        let (cells, rows) = (piece.rows(), piece.row_numbers());
        (0..3).for_each(|row| self.0[rows[row]] ^= cells[row]);
    }
}

/// Pieces of these shapes, of which there may be 32, anywhere on the board.
#[inline(always)]
fn volley<S: Simd>(simd: S, side: usize, shapes: &[Shape], noise: &mut Noise<S>) -> [Placed; VECTOR] {
    let mut table = [0; 32];
    table[..shapes.len()].copy_from_slice(bytemuck::cast_slice(shapes));
    let shapes = lookup32(table.simd_into(simd), noise.below(shapes.len() as u8));
    // Where a box starts on the axis on which it is three cells long, and on the other.
    let (long, short) = (noise.below(side as u8 - 2), noise.below(side as u8 - 1));
    let is_lying = shapes.simd_lt(Shape::LYING);
    let (rows, cols) = (is_lying.select(short, long), is_lying.select(long, short));
    let (fronts, backs) = (shapes.interleave(rows), cols.interleave(u8x64::splat(simd, 0)));
    let (first, second) = fronts.0.bitcast::<u16x32<S>>().interleave(backs.0.bitcast::<u16x32<S>>());
    let (third, fourth) = fronts.1.bitcast::<u16x32<S>>().interleave(backs.1.bitcast::<u16x32<S>>());
    bytemuck::cast([first.to_array(), second.to_array(), third.to_array(), fourth.to_array()])
}

/// Places the first `wanted` pieces that hit free cells. Returns the pieces that did, a bit each.
#[inline(always)]
fn land(volley: &[Placed; VECTOR], mut wanted: usize, taken: &mut Taken) -> u64 {
    let mut hits = 0;
    for (index, &piece) in volley.iter().enumerate() {
        // A hit is as unpredictable as a coin. Hiding it from the compiler keeps it out of branches.
        let (cells, rows) = (piece.rows(), piece.row_numbers());
        let before = [taken.0[rows[0]], taken.0[rows[1]], taken.0[rows[2]]];
        let hit = black_box(u64::from(taken.is_free(piece)));
        (0..3).for_each(|row| taken.0[rows[row]] = before[row] | cells[row] & hit.wrapping_neg());
        (hits, wanted) = (hits | hit << index, wanted - hit as usize);
        if wanted == 0 {
            break;
        }
    }
    hits
}

/// A square board being filled.
pub(super) struct Floor<'a> {
    pub(super) side: usize,
    taken: Taken,
    pub(super) pieces: &'a mut Vec<Placed>,
}

impl<'a> Floor<'a> {
    /// Empties `sketch`, to fill it anew.
    #[inline(always)]
    pub(super) fn new(side: usize, sketch: &'a mut Sketch) -> Self {
        sketch.size = Size::from_bytes([side as u8; 2]);
        sketch.pieces.clear();
        Self { side, taken: Taken([0; MAX_SIDE]), pieces: &mut sketch.pieces }
    }

    /// The piece with its box at this place, if that is on the board.
    #[inline(always)]
    pub(super) fn at(&self, shape: Shape, row: usize, col: usize) -> Option<Placed> {
        let fits = |at: usize, len: usize| at < self.side && at + len <= self.side;
        (fits(row, shape.outline().height) && fits(col, shape.outline().width))
            .then(|| Placed::new(shape, row, col))
    }

    /// Places the piece if its cells are free.
    pub(super) fn place(&mut self, piece: Placed) -> bool {
        let is_free = self.taken.is_free(piece);
        if is_free {
            self.taken.toggle(piece);
            self.pieces.push(piece);
        }
        is_free
    }

    /// Keeps later pieces from the holes of those placed so far, and from the sky above them.
    pub(super) fn keep_holes_open(&mut self) {
        let mut holes = [0; MAX_SIDE + 2];
        for piece in &*self.pieces {
            holes[piece.row()..].iter_mut().zip(piece.holes()).for_each(|(holes, more)| *holes |= more);
        }
        let mut sky = 0;
        for (taken, holes) in self.taken.0[..self.side].iter_mut().zip(holes).rev() {
            sky |= holes;
            *taken |= sky;
        }
    }

    /// Frees every cell but those of the first `count` pieces.
    pub(super) fn keep_first(&mut self, count: usize) {
        self.pieces.truncate(count);
        self.taken.0.fill(0);
        self.pieces.iter().for_each(|&piece| self.taken.toggle(piece));
    }

    /// Adds pieces of these shapes, aiming at the top of `count`. If there is no room for even the
    /// bottom of it, the board is started over with any shapes.
    #[inline(always)]
    pub(super) fn fill(&mut self, count: Span, shapes: &[Shape], dice: &mut Dice) {
        if count.low() <= crowded(self.side) {
            self.throw(count.high(), shapes, dice);
        }
        if self.pieces.len() < count.low() {
            self.pack(count.low(), dice);
        }
    }

    /// Throws pieces at random places until the board has `count`, or too many have missed.
    #[inline(never)]
    pub(super) fn throw(&mut self, count: usize, shapes: &[Shape], dice: &mut Dice) {
        let Self { side, taken, pieces } = self;
        let mut volleys = (THROWS * count.saturating_sub(pieces.len())).div_ceil(VECTOR);
        dispatch!(dice, simd => {
            let mut noise = Noise::new(simd, dice);
            while pieces.len() < count && volleys > 0 {
                let volley = volley(simd, *side, shapes, &mut noise);
                let mut hits = outlined!(simd, land(&volley, count - pieces.len(), taken));
                pieces.extend((0..hits.count_ones()).map(|_| {
                    let first = hits.trailing_zeros() as usize;
                    hits &= hits - 1;
                    volley[first % VECTOR]
                }));
                volleys -= 1;
            }
        });
    }

    /// Makes a board too crowded for throwing: tiles it, keeps `count` pieces, and shakes them.
    fn pack(&mut self, count: usize, dice: &mut Dice) {
        patchwork::tile(self.side, dice, self.pieces);
        let surplus = self.pieces.len() - count;
        dice.choose(self.pieces, surplus);
        self.pieces.drain(..surplus);
        self.keep_first(count);
        for index in (0..SHAKES).flat_map(|_| 0..count) {
            let (old, mut roll) = (self.pieces[index], dice.roll());
            let shape = Shape::ALL[roll.below(Shape::ALL.len())];
            let mut near =
                |at: usize, len: usize| (at + roll.below(3)).saturating_sub(1).min(self.side - len);
            let new = Placed::new(
                shape,
                near(old.row(), shape.outline().height),
                near(old.col(), shape.outline().width),
            );
            self.taken.toggle(old);
            self.pieces[index] = select_unpredictable(self.taken.is_free(new), new, old);
            self.taken.toggle(self.pieces[index]);
        }
    }
}
