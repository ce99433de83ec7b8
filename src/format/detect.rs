//! Recognising the format and the puzzle from the first bytes of an input.

use super::lines::{Line, Lines, Stop};
use super::{jsonl, packed, text};
use crate::cause::MAX_RECORD;
use crate::{Damage, PuzzleKind};

/// How an input spells its boards: all that a thread needs to know to read any chunk of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Text,
    Jsonl,
    Packed,
}

/// What an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detected {
    pub(crate) dialect: Dialect,
    /// `None` if no board shows it: there is none, or the first ones are invalid for both puzzles.
    pub(crate) puzzle: Option<PuzzleKind>,
}

/// How far to look when the first record is no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patience {
    /// No further: the job ends at that record.
    None,
    /// Until a line shows the format. The puzzle has been given.
    ForFormat,
    /// Until a board shows both.
    ForPuzzle,
}

/// Looks at the start of an input. Returns `None` if more of it must arrive first.
pub(crate) fn detect(bytes: &[u8], is_last: bool, patience: Patience) -> Result<Option<Detected>, Damage> {
    if packed::may_start(bytes) {
        let puzzle = packed::read_header(bytes);
        return match puzzle {
            Err(Damage::Truncated) if !is_last => Ok(None),
            _ => Ok(Some(Detected { dialect: Dialect::Packed, puzzle: puzzle? })),
        };
    }
    let (mut lines, mut likely) = (Lines::new(bytes, is_last), None);
    loop {
        let (dialect, puzzle) = match lines.next().and_then(|line| examine(line, lines)) {
            Ok(found) => found,
            Err(Stop::Pending) => return Ok(None),
            Err(Stop::End | Stop::TooLong) => break,
        };
        if let (Some(dialect), Some(_)) = (dialect, puzzle) {
            return Ok(Some(Detected { dialect, puzzle }));
        }
        likely = likely.or(dialect);
        if patience == Patience::None
            || patience == Patience::ForFormat && likely.is_some()
            || lines.at > MAX_RECORD
        {
            break;
        }
    }
    Ok(Some(Detected { dialect: likely.unwrap_or(Dialect::Text), puzzle: None }))
}

/// What one line shows of the format and the puzzle. `after` stands just past it.
fn examine(line: Line<'_>, after: Lines<'_>) -> Result<(Option<Dialect>, Option<PuzzleKind>), Stop> {
    if line.text.trim_ascii_start().starts_with(b"{") {
        return Ok((Some(Dialect::Jsonl), jsonl::puzzle_of(line.text)));
    }
    Ok((text::is_numbers(line.text).then_some(Dialect::Text), text::puzzle_of(line, after)?))
}
