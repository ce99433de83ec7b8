//! Keeping some bytes of a vector, and closing the gaps between them.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u64x2};

use super::{VECTOR, has_byte_shuffle, is_one_register};

/// For each 8-bit mask, the indices of its set bits, a byte each.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 1_usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

/// The same for the high byte of a 16-bit mask, with eight zeros on both sides of each entry.
static HIGH_SET_BITS: [[u8; 8]; 2 * 256 + 1] = {
    let mut table = [[0; 8]; _];
    let mut mask = 0;
    while mask < 256 {
        table[2 * mask + 1] = (SET_BITS[mask] | u64::from_le_bytes([8; 8])).to_le_bytes();
        mask += 1;
    }
    table
};

/// The indices of the set bits. Reading the high byte's entry early moves it into place.
///
/// ```text
/// low    1 4 6 . . . . .
/// high   . . . 9 A F . .     read three bytes early
/// ```
#[inline(always)]
fn set_bits<S: Simd>(simd: S, mask: u16) -> u8x16<S> {
    let [low, high] = mask.to_le_bytes();
    let entry = &HIGH_SET_BITS.as_flattened()[16 * usize::from(high)..][..24];
    let high = &entry[low.count_zeros() as usize..][..16];
    u64x2::simd_from(simd, [SET_BITS[usize::from(low)], 0]).to_bytes() | u8x16::from_slice(simd, high)
}

/// Writes the bytes that `keep` selects to the start of `out`, and returns how many there are.
/// It may overwrite a whole vector of `out`.
#[inline(always)]
pub(crate) fn compress_into<S: Simd>(bytes: u8x64<S>, keep: u64, out: &mut [u8]) -> usize {
    let (simd, out) = (bytes.token(), &mut out[..VECTOR]);
    if is_one_register::<S>() {
        bytes.compress(mask8x64::from_bitmask(simd, keep)).store_slice(out);
        return keep.count_ones() as usize;
    }
    let mut count = 0;
    if has_byte_shuffle(simd) {
        // Close up each block of sixteen in place, then store the blocks overlapping.
        for (index, block) in bytes.as_chunks::<16>().0.iter().enumerate() {
            let keep = (keep >> (16 * index)) as u16;
            let kept = u8x16::from_slice(simd, block).swizzle_dyn_within_blocks(set_bits(simd, keep));
            kept.store_slice(&mut out[count..count + 16]);
            count += keep.count_ones() as usize;
        }
    } else {
        let (bytes, mut rest) = (bytes.to_array(), keep);
        while rest != 0 {
            out[count % VECTOR] = bytes[rest.trailing_zeros() as usize];
            (rest, count) = (rest & (rest - 1), count + 1);
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;
    use crate::simd::{dispatch, load};

    #[test]
    fn every_mask_of_a_block_keeps_its_bytes() {
        let bytes: [u8; VECTOR] = std::array::from_fn(|index| !(index as u8));
        for backend in Backend::available() {
            for mask in 0..=u16::MAX {
                // An odd factor gives every block each mask once, beside other neighbours.
                let blocks = [1, 3, 0x9E37, u16::MAX].map(|factor| mask.wrapping_mul(factor));
                let keep = blocks.into_iter().fold(0, |keep, block| keep << 16 | u64::from(block));
                let mut out = [0; VECTOR];
                let count = dispatch!(backend, simd => compress_into(load(simd, &bytes), keep, &mut out));
                let kept = (0..VECTOR).filter(|index| keep >> index & 1 == 1).map(|index| &bytes[index]);
                assert!(kept.eq(&out[..count]), "{keep:#x} {backend}");
            }
        }
    }
}
