//! The letters of one board, and the short codes that stand for them in its planes.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32, u8x64, u32x16};

use crate::buffer::Buffer;
use crate::draw::Dice;
use crate::simd::{VECTOR, first_bytes, load};

pub(super) const LETTERS: u8 = 26;

/// The bit that makes an ASCII letter lower case.
pub(super) const CASE_BIT: u8 = b'a' ^ b'A';

const EVERY_LETTER: u32 = (1 << LETTERS) - 1;
/// In a label: every letter is in lower case.
const ALL_LOWER: u32 = 1 << 30;
/// In a label: a second word follows, with the letters that are in lower case.
const SOME_LOWER: u32 = 1 << 31;

/// A set of letters, with A at bit 0. A letter's code is its rank in the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alphabet {
    letters: u32,
    /// The letters that are written in lower case.
    lower: u32,
}

impl Alphabet {
    /// All 26 letters in the case of `a`, which is `b'A'` or `b'a'`.
    #[inline(always)]
    pub(super) fn whole(a: u8) -> Self {
        Self::in_case_of(a, EVERY_LETTER)
    }

    #[inline(always)]
    fn in_case_of(a: u8, letters: u32) -> Self {
        Self { letters, lower: if a == b'a' { letters } else { 0 } }
    }

    /// The letters in the case of `a` among the first `len` bytes. It reads `vectors` whole vectors.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(simd: S, a: u8, bytes: &[u8], len: usize, vectors: usize) -> Self {
        let mut seen = Seen::new(simd);
        for start in (0..vectors).map(|vector| vector * VECTOR) {
            let outside = !first_bytes(simd, len.saturating_sub(start));
            seen.add(((load(simd, &bytes[start..]) - a) | outside).min(31));
        }
        seen.alphabet(a)
    }

    /// The first `len` capitals.
    #[inline(always)]
    pub(super) fn first(len: usize) -> Self {
        Self::in_case_of(b'A', (1 << len) - 1)
    }

    /// The alphabet of cells that are all letters.
    pub(super) fn of_letters(cells: &[u8]) -> Self {
        let bit = |cell: &u8| 1 << (cell.to_ascii_uppercase() - b'A');
        let lower = cells.iter().filter(|cell| cell.is_ascii_lowercase());
        Self {
            letters: cells.iter().fold(0, |all, cell| all | bit(cell)),
            lower: lower.fold(0, |all, cell| all | bit(cell)),
        }
    }

    /// `len` random capitals, by Floyd's algorithm. For more than half, it chooses those to leave out.
    #[inline(always)]
    pub(super) fn random(len: usize, dice: &mut Dice) -> Self {
        let (all, mut roll, mut chosen) = (usize::from(LETTERS), dice.roll(), 0_u32);
        for newest in len.max(all - len)..all {
            let letter = 1 << roll.below(newest + 1);
            chosen |= select_unpredictable(chosen & letter == 0, letter, 1 << newest);
        }
        Self::in_case_of(b'A', if 2 * len > all { EVERY_LETTER ^ chosen } else { chosen })
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.letters.count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn to_bytes(self) -> [u8; 8] {
        (u64::from(self.letters) | u64::from(self.lower) << 32).to_le_bytes()
    }

    /// The planes that the codes need.
    #[inline(always)]
    pub(super) fn depth(self) -> usize {
        (self.letters.count_ones().max(2) - 1).ilog2() as usize + 1
    }

    /// Each letter's code, by its distance from A. Other entries are too large to be a code.
    #[inline(always)]
    pub(super) fn codes<S: Simd>(self, simd: S) -> u8x32<S> {
        let present = mask8x32::from_bitmask(simd, self.letters.into());
        counting(simd).expand_merge(present, u8x32::splat(simd, u8::MAX))
    }

    /// Each code's letter. Codes that the alphabet lacks give `A`.
    #[inline(always)]
    pub(super) fn letters<S: Simd>(self, simd: S) -> u8x32<S> {
        let lower = mask8x32::from_bitmask(simd, self.lower.into());
        let distances = lower.select(counting(simd) | CASE_BIT, counting(simd));
        distances.compress(mask8x32::from_bitmask(simd, self.letters.into())) + b'A'
    }

    /// Appends the alphabet as the label of `count` boards.
    #[inline(always)]
    pub(super) fn write(self, count: usize, labels: &mut Buffer) {
        if self.lower == 0 || self.lower == self.letters {
            labels.push_repeated(
                (self.letters | if self.lower == 0 { 0 } else { ALL_LOWER }).to_le_bytes(),
                count,
            );
        } else {
            labels.push_repeated(
                (u64::from(self.letters | SOME_LOWER) | u64::from(self.lower) << 32).to_le_bytes(),
                count,
            );
        }
    }

    pub(super) fn remove_last(labels: &mut Buffer) {
        // A second word never has this bit.
        let has_two_words =
            matches!(labels.as_chunks().0, [.., first, _] if u32::from_le_bytes(*first) & SOME_LOWER != 0);
        labels.set_len(labels.len() - if has_two_words { 8 } else { 4 });
    }

    /// Reads the label at `at` and steps past it. After the last label it starts over, which is
    /// how one label serves a whole strip.
    #[inline(always)]
    pub(super) fn read(labels: &[u8], at: &mut usize) -> Self {
        let mut word = || {
            let bytes = labels.get(*at..).and_then(<[u8]>::first_chunk);
            *at = if *at + 4 < labels.len() { *at + 4 } else { 0 };
            bytes.map_or(0, |&bytes| u32::from_le_bytes(bytes))
        };
        let first = word();
        let letters = first & EVERY_LETTER;
        let all_lower = if first & ALL_LOWER == 0 { 0 } else { letters };
        Self { letters, lower: if first & SOME_LOWER == 0 { all_lower } else { word() & letters } }
    }
}

/// The letters met so far, as a set in each lane.
pub(super) struct Seen<S: Simd>(u32x16<S>);

impl<S: Simd> Seen<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self(u32x16::splat(simd, 0))
    }

    /// Takes each cell's distance from A, or 31 where it is no letter.
    #[inline(always)]
    pub(super) fn add(&mut self, distances: u8x64<S>) {
        let (one, distances): (_, u32x16<S>) = (u32x16::splat(distances.token(), 1), distances.bitcast());
        for shift in [0, 8, 16, 24] {
            self.0 |= one << ((distances >> shift) & 31);
        }
    }

    #[inline(always)]
    pub(super) fn alphabet(self, a: u8) -> Alphabet {
        Alphabet::in_case_of(a, self.0.to_array().into_iter().fold(0, |all, some| all | some) & EVERY_LETTER)
    }
}

/// One label, if all are the same single word.
pub(super) fn shortest_labels(labels: &[u8]) -> &[u8] {
    let is_repeated = labels[4..] == labels[..labels.len() - 4];
    if is_repeated { &labels[..4] } else { labels }
}

#[inline(always)]
fn counting<S: Simd>(simd: S) -> u8x32<S> {
    u8x32::simd_from(simd, std::array::from_fn(|index| index as u8))
}
