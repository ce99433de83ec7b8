//! JSON Lines: an object a line, with the board in `board`.

mod fast;
mod plain;
mod write;

pub(super) use fast::read_fast;
pub(super) use plain::{puzzle_of, read_plain};
pub(super) use write::write_rows;
pub(crate) use write::{write, write_invalid};

use super::fields::Field;
use super::lines::{Lines, Stop};
use crate::cause::MAX_NESTING;

/// A key that means something to bitfall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Board,
    /// `m` (0) or `n` (1).
    Side(usize),
    Field(Field),
}

impl Key {
    const ALL: [(&'static str, Self); 6] = [
        ("board", Self::Board),
        ("m", Self::Side(0)),
        ("n", Self::Side(1)),
        ("id", Self::Field(Field::Id)),
        ("answer", Self::Field(Field::Answer)),
        ("rounds", Self::Field(Field::Rounds)),
    ];

    /// The key with this name in any letter case, and a bit of its own for spotting repeats.
    #[inline(always)]
    fn named(name: &[u8]) -> Option<(Self, u8)> {
        let index = Self::ALL.iter().position(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name))?;
        Some((Self::ALL[index].1, 1 << index))
    }
}

/// Whether `json`, found `depth` levels down, takes the nesting past the limit.
fn nests_too_deep(json: &[u8], mut depth: usize) -> bool {
    let (mut bytes, mut in_string) = (json.iter(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if in_string => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return true;
        }
    }
    false
}

/// See [`Cutter::cut`](super::Cutter::cut).
pub(super) fn cut(bytes: &[u8], target: usize, is_last: bool) -> usize {
    if let Some(newline) = memchr::memrchr(b'\n', &bytes[..target.min(bytes.len())]) {
        return newline + 1;
    }
    let mut lines = Lines::new(bytes, is_last);
    // A line that is too long gets a chunk of one byte, which leads the reader to it.
    let is_too_long = lines.next_within(0).is_err_and(|stop| stop == Stop::TooLong);
    lines.at.max(is_too_long.into())
}
