//! A byte for each cell, in the order of the bits of a plane, so that no transposition is needed.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::MAX_SIDE;
use crate::draw::{Dice, Noise};
use crate::friends::alphabet::{Alphabet, LETTERS, Seen};
use crate::friends::sketch::Sketch;
use crate::grid::Size;
use crate::simd::{Lanes, VECTOR, first_bits, load, lookup32};
use crate::strip::{Batch, MAX_DEPTH, word_for};

/// The code of a place that is no cell: above the top row, or after the last column.
pub(super) const OUTSIDE: u8 = 31;

/// So many vectors of random codes nearly always show them all.
const GLANCE: usize = 5;

/// The columns from left to right, each from the floor up and padded to a word. A code is below 26.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Codes([[u8; VECTOR]; MAX_SIDE]);

impl Default for Codes {
    fn default() -> Self {
        Self([[OUTSIDE; VECTOR]; MAX_SIDE])
    }
}

/// The places that each column takes.
#[inline(always)]
pub(super) fn column_len(size: Size) -> usize {
    8 * word_for(size.rows())
}

#[inline(always)]
fn vectors(size: Size) -> usize {
    (size.cols() * column_len(size)).div_ceil(VECTOR)
}

impl Codes {
    #[inline(always)]
    pub(super) fn places(&mut self) -> &mut [u8] {
        self.0.as_flattened_mut()
    }

    /// Adds a board whose cells are drawn independently from `tiles` random letters.
    #[inline(always)]
    pub(super) fn add_random<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        tiles: usize,
        dice: &mut Dice,
        batch: &mut Batch,
    ) {
        const IN_EVERY_COLUMN: [u64; 4] = [u64::MAX / 0xFF, u64::MAX / 0xFFFF, u64::MAX / 0xFFFF_FFFF, 1];
        let whole = first_bits(size.rows()) * IN_EVERY_COLUMN[word_for(size.rows()).ilog2() as usize % 4];
        let (mut noise, mut places_left) = (Noise::new(simd, dice), size.cols() * column_len(size));
        // All but small boards use every code, and then codes are ranks: the planes are written in the
        // same pass.
        let (hoped_for, mut seen) = (Alphabet::first(tiles), Seen::new(simd));
        let mut planes = room(size, hoped_for, batch);
        for (index, into) in self.0[..vectors(size)].iter_mut().enumerate() {
            let inside = mask8x64::from_bitmask(simd, whole & first_bits(places_left.min(VECTOR)));
            let codes = noise.below(tiles as u8);
            write_planes(inside.select(codes, u8x64::splat(simd, 0)), index, &mut planes);
            let codes = inside.select(codes, u8x64::splat(simd, OUTSIDE));
            codes.write(into);
            if index < GLANCE {
                seen.add(codes);
            }
            places_left = places_left.wrapping_sub(VECTOR);
        }
        let used =
            if seen.alphabet(b'A').len() >= tiles { hoped_for } else { self.write_ranks(simd, size, batch) };
        // Letters are interchangeable, so it is as good to choose them for only the codes that came up.
        commit(size, used.depth(), Alphabet::random(used.len(), dice), batch);
    }

    #[inline(always)]
    pub(super) fn add_sketch<S: Simd>(&mut self, simd: S, sketch: &Sketch, batch: &mut Batch) {
        let len = column_len(sketch.size);
        for (into, columns) in self.0.iter_mut().zip(sketch.columns().chunks(VECTOR / len)) {
            let mut planes = [0; MAX_DEPTH];
            for (index, column) in columns.iter().enumerate() {
                planes = std::array::from_fn(|bit| planes[bit] | column.0[bit] << (index * len));
            }
            let mut letters = u8x64::splat(simd, 0);
            for (bit, plane) in planes.into_iter().enumerate() {
                letters = mask8x64::from_bitmask(simd, plane).select(letters | 1 << bit, letters);
            }
            ((letters - 1) & OUTSIDE).write(into);
        }
        self.add_letters(simd, sketch.size, batch);
    }

    /// Adds the board in which code 0 is A.
    #[inline(always)]
    pub(super) fn add_letters<S: Simd>(&self, simd: S, size: Size, batch: &mut Batch) {
        let used = self.write_ranks(simd, size, batch);
        commit(size, used.depth(), used, batch);
    }

    /// Writes the planes of each code's rank among those used, and returns those as letters from A.
    #[inline(always)]
    fn write_ranks<S: Simd>(&self, simd: S, size: Size, batch: &mut Batch) -> Alphabet {
        let mut seen = Seen::new(simd);
        for codes in &self.0[..vectors(size)] {
            seen.add(load(simd, codes));
        }
        let used = seen.alphabet(b'A');
        let (ranks, mut planes) = (used.codes(simd), room(size, used, batch));
        for (index, codes) in self.0[..vectors(size)].iter().enumerate() {
            let codes = load(simd, codes);
            write_planes(
                codes.simd_lt(LETTERS).select(lookup32(ranks, codes), u8x64::splat(simd, 0)),
                index,
                &mut planes,
            );
        }
        used
    }
}

/// Where a board of this alphabet goes in each plane: eight bytes for each vector of codes.
#[inline(always)]
fn room(size: Size, alphabet: Alphabet, batch: &mut Batch) -> [&mut [[u8; 8]]; MAX_DEPTH] {
    let (planes, len) = (&mut batch.strip(word_for(size.rows()), alphabet.depth()).planes, vectors(size));
    let mut words: [&mut [[u8; 8]]; MAX_DEPTH] = Default::default();
    for (words, plane) in words.iter_mut().zip(planes.windows::<MAX_DEPTH>(planes.len, 8 * len)) {
        *words = &mut plane.as_chunks_mut().0[..len];
    }
    words
}

#[inline(always)]
fn write_planes<S: Simd>(ranks: u8x64<S>, index: usize, planes: &mut [&mut [[u8; 8]]; MAX_DEPTH]) {
    for (bit, plane) in planes.iter_mut().enumerate() {
        plane[index] = (ranks & 1 << bit).nonzero_lanes().to_le_bytes();
    }
}

/// Keeps the board whose planes have been written.
#[inline(always)]
fn commit(size: Size, depth: usize, alphabet: Alphabet, batch: &mut Batch) {
    let word = word_for(size.rows());
    let strip = batch.strip(word, depth);
    strip.planes.len += size.cols() * word;
    alphabet.write(1, &mut strip.labels);
    batch.commit(word, depth, size);
}
