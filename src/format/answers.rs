//! Answers, one a line.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::decimal::{LANES, LIMIT, ROOM, write_numbers};
use crate::Backend;
use crate::buffer::Buffer;
use crate::simd::{dispatch, has_byte_shuffle};

/// What stands on the line of a board that has no answer.
pub(crate) const INVALID: &[u8] = b"invalid\n";

pub(crate) fn write(backend: Backend, answers: &[u16], out: &mut Buffer) {
    dispatch!(backend, simd => {
        let (groups, rest) = answers.as_chunks::<LANES>();
        for group in groups {
            let numbers = u16x32::from_slice(simd, group);
            if has_byte_shuffle(simd) && numbers.simd_lt(LIMIT).all_true() {
                let len = write_numbers(numbers, LANES, b'\n', out.room(ROOM));
                out.advance(len);
            } else {
                write_each(group, out);
            }
        }
        write_each(rest, out);
    });
}

fn write_each(answers: &[u16], out: &mut Buffer) {
    for &answer in answers {
        out.push_decimal(answer.into());
        out.push(b"\n");
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    #[test]
    fn every_answer_is_written_as_the_standard_library_would() {
        let answers: Vec<u16> = (0..=4096).chain((0..1000).rev()).collect();
        let mut expected = String::new();
        for answer in &answers {
            writeln!(expected, "{answer}").unwrap();
        }
        for backend in Backend::available() {
            let mut out = Buffer::default();
            write(backend, &answers, &mut out);
            assert_eq!(String::from_utf8_lossy(&out), expected, "{backend}");
        }
    }
}
