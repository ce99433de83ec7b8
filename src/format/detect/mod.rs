//! Recognising the format and the puzzle from the first bytes of an input.

mod dialect;
mod start;

pub(super) use dialect::Spelling;
pub(crate) use dialect::{Count, Dialect, Style};

use super::lines::{Lines, Stop};
use super::{csv, jsonl, packed, pasted, text};
use crate::cause::MAX_RECORD;
use crate::{Damage, PuzzleKind};

/// What an input holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Detected {
    pub(crate) dialect: Dialect,
    /// `None` if no board shows it: there is none, or the first ones are invalid for both puzzles.
    pub(crate) puzzle: Option<PuzzleKind>,
}

/// How far to look for the puzzle when the first record is no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patience {
    /// No further: the job ends at that record.
    None,
    /// No further: the puzzle has been given.
    ForFormat,
    /// Until a board shows it.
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
    let Some(line_end) = line_end(bytes, is_last) else { return Ok(None) };
    let mut lines = Lines::new(bytes, is_last, line_end);
    let Some(style) = start::find_style(lines) else { return Ok(None) };
    lines.at = style.preamble;
    let puzzle = loop {
        match next_puzzle(&style.spelling, &mut lines) {
            Ok(None) if patience == Patience::ForPuzzle && lines.at <= MAX_RECORD => {}
            Ok(puzzle) => break puzzle,
            Err(Stop::Pending) => return Ok(None),
            Err(Stop::End | Stop::TooLong) => break None,
        }
    };
    Ok(Some(Detected { dialect: Dialect::Written(style), puzzle }))
}

/// CR if that is all that parts the first line from the second, and otherwise LF. Returns `None`
/// if more must arrive to tell.
pub(super) fn line_end(bytes: &[u8], is_last: bool) -> Option<u8> {
    let start = bytes[..bytes.len().min(MAX_RECORD)].trim_ascii_start();
    let rest = &start[memchr::memchr2(b'\n', b'\r', start).unwrap_or(start.len())..];
    match rest.iter().find(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace()) {
        Some(b'\n') => Some(b'\n'),
        Some(_) => Some(b'\r'),
        None => (is_last || bytes.len() >= MAX_RECORD).then_some(b'\n'),
    }
}

/// What the next record shows of the puzzle.
fn next_puzzle(spelling: &Spelling, lines: &mut Lines<'_>) -> Result<Option<PuzzleKind>, Stop> {
    match spelling {
        Spelling::Text => text::puzzle_of(lines.next()?, *lines),
        Spelling::Jsonl => Ok(jsonl::puzzle_of(lines.next()?.text)),
        Spelling::Objects { .. } => Ok(jsonl::puzzle_of(jsonl::objects::next(lines)?.text)),
        Spelling::Table(header) => csv::next_puzzle(header, lines),
        Spelling::Rows => pasted::rows::next_puzzle(lines),
        Spelling::Lists => Ok(Some(pasted::lists::Found::next(lines)?.puzzle)),
    }
}
