//! Takes the blanks out of JSON with vectors.

use fearless_simd::prelude::*;

use crate::Backend;
use crate::simd::{VECTOR, compress_into, dispatch, load};

/// Fills `out` with what [`compact`](super::compact) makes of `json`. Returns false if that is needed:
/// for an escape, a string that is not closed, or two words with only blanks between them.
pub(super) fn compact_fast(backend: Backend, json: &[u8], out: &mut Vec<u8>) -> bool {
    let (whole, rest) = json.as_chunks::<VECTOR>();
    let mut last = [b' '; VECTOR];
    last[..rest.len()].copy_from_slice(rest);
    out.resize(json.len() + VECTOR, 0);
    let (mut len, mut odd, mut was_in_string, mut was_word, mut carry) = (0, 0, 0, 0, false);
    dispatch!(backend, simd => for bytes in whole.iter().chain([&last]) {
        let text = load(simd, bytes);
        let (quotes, line_ends) = (text.simd_eq(b'"').to_bitmask(), text.simd_eq(b'\n').to_bitmask());
        let in_string = running_parity(quotes) ^ was_in_string;
        let spaces = (text.simd_eq(b' ') | text.simd_eq(b'\t') | text.simd_eq(b'\r') | text.simd_eq(0x0c)).to_bitmask();
        let blanks = (spaces | line_ends) & !in_string;
        let brackets = (text | 0x20).simd_eq(b'{') | (text | 0x20).simd_eq(b'}');
        let marks = (brackets | text.simd_eq(b',') | text.simd_eq(b':')).to_bitmask();
        let words = !(in_string | quotes | blanks | marks);
        // A carry runs through the blanks after a word.
        //   text    1 _ _ 2 _ ]
        //   starts  . 1 . . 1 .
        //   sum     . . . 1 . 1
        let sum;
        (sum, carry) = blanks.carrying_add((words << 1 | was_word) & blanks, carry);
        odd |= sum & words | line_ends & in_string | text.simd_eq(b'\\').to_bitmask();
        (was_in_string, was_word) = ((in_string >> 63).wrapping_neg(), words >> 63);
        len += compress_into(text, !blanks, &mut out[len..]);
    });
    out.truncate(len);
    odd | was_in_string == 0
}

/// Sets each bit that has an odd number of set bits at or below it.
#[inline(always)]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;

    use super::super::compact;
    use super::*;

    #[test]
    fn it_agrees_with_the_plain_way_on_every_back_end() {
        const RARE: [&str; 5] = ["\"", "\\", "1", "\"\n\"", "\u{b};"];
        const COMMON: [&str; 11] =
            ["1,", "é \n ]", "true:", "\"a [ b\"", "{", "}", "[", " ", "\r\n\t\u{c}", "     ", "2    ,"];
        let (mut rng, mut taken) = (Pcg32::new(1, 1), 0);
        for len in (0..90).cycle().take(3000) {
            let mut pick = |_| match rng.next_u32() as usize {
                number if number % 50 == 0 => RARE[number / 50 % RARE.len()],
                number => COMMON[number % COMMON.len()],
            };
            let (json, mut plain) = ((0..len).map(&mut pick).collect::<String>(), Vec::new());
            compact(json.as_bytes(), &mut plain);
            for backend in Backend::available() {
                let mut fast = vec![b'?'; len];
                if compact_fast(backend, json.as_bytes(), &mut fast) {
                    assert_eq!(fast, plain, "{backend:?} {json:?}");
                    taken += 1;
                }
            }
        }
        assert!(taken > 1000);
    }
}
