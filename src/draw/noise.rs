//! Random cells, 64 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};

use super::Dice;

/// Hashes a counter in each lane, under a key of 96 bits, so that a trillion boards share no stream.
pub(crate) struct Noise<S: Simd> {
    counter: u32x16<S>,
    keys: [u32; 2],
}

impl<S: Simd> Noise<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, dice: &mut Dice) -> Self {
        let (start, keys) = (dice.word() as u32, dice.word());
        Self {
            counter: u32x16::from_fn(simd, |lane| lane as u32) + start,
            keys: [keys as u32, (keys >> 32) as u32],
        }
    }

    /// Numbers below `bound`. Two share 16 random bits, so with 26 letters no pair of them is
    /// more than about 1% likelier than another.
    #[inline(always)]
    pub(crate) fn below(&mut self, bound: u8) -> u8x64<S> {
        let mut bits = self.counter;
        self.counter += 16;
        // The multipliers and shifts of Wellons's `triple32`.
        bits = ((bits ^ bits >> 17) * 0xED5A_D4BB) ^ self.keys[0];
        bits = ((bits ^ bits >> 11) * 0xAC4C_1B51) ^ self.keys[1];
        bits = (bits ^ bits >> 15) * 0x3184_8BAB;
        let fractions: u16x32<S> = (bits ^ bits >> 14).bitcast();
        let bound = u16::from(bound);
        (whole_parts(fractions, bound) | whole_parts(fractions * bound, bound) << 8).to_bytes()
    }
}

/// The high halves of the products. The loop compiles to one instruction.
#[inline(always)]
fn whole_parts<S: Simd>(fractions: u16x32<S>, bound: u16) -> u16x32<S> {
    let mut lanes = fractions.to_array();
    for lane in &mut lanes {
        *lane = ((u32::from(*lane) * u32::from(bound)) >> 16) as u16;
    }
    lanes.simd_into(fractions.token())
}
