//! Recognising the format and the puzzle from the first bytes of an input.

use super::lines::{Lines, Stop};
use super::{Format, jsonl, packed, text};
use crate::cause::MAX_RECORD;
use crate::{Damage, PuzzleKind};

/// What an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detected {
    pub(crate) format: Format,
    /// `None` if no board shows it: there is none, or the first ones are invalid for both puzzles.
    pub(crate) puzzle: Option<PuzzleKind>,
}

/// Looks at the start of an input. Returns `None` if more of it must arrive first.
///
/// With `look_past_faults`, a first record that is no board leaves the decision to a later one.
pub(crate) fn detect(
    bytes: &[u8],
    is_last: bool,
    look_past_faults: bool,
) -> Result<Option<Detected>, Damage> {
    if packed::may_start(bytes) {
        let puzzle = packed::read_header(bytes);
        return match puzzle {
            Err(Damage::Truncated) if !is_last => Ok(None),
            _ => Ok(Some(Detected { format: Format::Packed, puzzle: puzzle? })),
        };
    }
    let mut lines = Lines::new(bytes, is_last);
    let (mut format, mut puzzle) = (None, None);
    while puzzle.is_none() && (format.is_none() || look_past_faults && lines.at < MAX_RECORD) {
        let found = lines.next().and_then(|line| {
            let is_json = line.text.trim_ascii_start().starts_with(b"{");
            match format.get_or_insert(if is_json { Format::Jsonl } else { Format::Text }) {
                Format::Jsonl => Ok(jsonl::puzzle_of(line.text)),
                _ => text::puzzle_of(line, lines),
            }
        });
        match found {
            Ok(found) => puzzle = found,
            Err(Stop::Pending) => return Ok(None),
            Err(Stop::End | Stop::TooLong) => break,
        }
    }
    Ok(Some(Detected { format: format.unwrap_or(Format::Text), puzzle }))
}
